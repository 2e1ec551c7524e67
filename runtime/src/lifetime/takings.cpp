#include "genbindings/takings.h"

#include <algorithm>

#include "disturbances.h"
#include "genbindings/effects.h"
#include "genbindings/rechecks.h"
#include "loans.h"
#include "places.h"
#include "records.h"

namespace genbindings {

void detail::leaveOwner(Call& call, int position, const char* place, const void* owner, TypeKey ownerType) {
    const auto isIt = [&](const Record& found) { return partOfType(*found.handle, ownerType) == owner; };
    const Record* record = owner != nullptr ? call.state->identity.find<Record>(owner, isIt) : nullptr;
    if (record == nullptr) return;
    call.reserveStack(2);
    const Effect effects[] = {disowns(kResult, position, place)};
    if (pushHandle(*call.state, call.L, *record)) applyWithHolder(call, effects);
    lua_pop(call.L, 1);
}

Taking::Taking(Call& call, bool isStill, const detail::Member& member) : call_(call), member_(member) {
    if (member.address != nullptr && member.shape->walk == nullptr) member_.address = nullptr;
    if (member_.address != nullptr && isStill) before_ = landmarks();
}

Taking::Landmarks Taking::landmarks() const {
    const detail::Shape& shape = *member_.shape;
    const detail::Ends ends = detail::endsOf(shape, member_.address);
    detail::PartKey key;
    const bool hasKey = detail::isKeyed(shape) && detail::argumentAsKey(call_, shape, 1, key);
    return {ends.first, ends.last, hasKey ? shape.find(member_.address, key) : nullptr};
}

bool Taking::hasLeft(const void* object) const {
    if (object == nullptr || member_.address == nullptr) return false;
    const detail::Shape& shape = *member_.shape;
    const auto isAmong = [&](const Landmarks& some) { return std::count(some.begin(), some.end(), object) != 0; };
    bool isThere = isAmong(landmarks());
    if (!isThere && !isAmong(before_)) {
        detail::walkParts(shape, member_.address, false, [&](const detail::PartKey&, void* part) {
            isThere = part == object;
            return !isThere;
        });
    }
    const detail::Record* place = isThere ? nullptr : detail::findPlace(*call_.state, member_.address, shape);
    if (place == nullptr) return !isThere;
    const auto [first, end] = placeIn(*place)->parts.equal_range(detail::numberOf(object));
    const auto isIt = [&](const auto& entry) { return entry.second->handle->cls->ancestor(shape.part) != nullptr; };
    if (const auto lent = std::find_if(first, end, isIt); lent != end) endLoan(*lent->second);
    return true;
}

}  // namespace genbindings

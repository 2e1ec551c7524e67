#include "pacing.h"

#include <algorithm>

#include "../core/protect.h"
#include "collector.h"
#include "genbindings/weights.h"
#include "ownership.h"
#include "records.h"

namespace genbindings {
namespace detail {
namespace {

constexpr std::size_t kMostCharged = std::size_t{1} << 30U;

struct Weighed {
    RecordId id;
    std::size_t before;
};

void chargeGrowth(Call& call, void* note, bool /*succeeded*/) {
    const Weighed& weighed = *static_cast<Weighed*>(note);
    if ((call.flags & kDestroying) != 0) settleDestroyed(call);
    const Record* record = call.state->find(weighed.id);
    if (record == nullptr || !record->handle->alive()) return;
    const std::size_t now = weightOf(*record);
    if (now > weighed.before) chargeFor(*call.state, now - weighed.before);
}

}  // namespace

GB_NOINLINE void payCharges(State& state, lua_State* L) {
    if (state.deferring > 0 && state.current != nullptr) return catchUp(state);  // where finalizers can do their work
    const auto kilobytes = [](std::size_t& bytes) { return static_cast<int>(std::exchange(bytes, 0) >> 10U); };
    const int weight = kilobytes(state.unchargedWeight);
    lua::chargeCollector(L, kilobytes(state.uncharged), weight);
}

void chargeFor(State& state, std::size_t weight) noexcept {
    weight = std::min(weight, kMostCharged - state.unchargedWeight);
    state.unchargedWeight += weight;
    state.uncharged += weight;
}

}  // namespace detail

void mayGrow(Call& call) {
    detail::Record* record = call.state->recordOf(call.selfHandle);
    if (record == nullptr || !record->ownsOrAdopted()) return;
    detail::atEndOfCall(call, detail::Weighed{detail::idOf(*record), detail::weightOf(*record)}, detail::chargeGrowth);
}

}  // namespace genbindings

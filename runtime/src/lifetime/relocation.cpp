#include "relocation.h"

#include "../core/protect.h"
#include "genbindings/ownership.h"
#include "keep.h"
#include "records.h"

namespace genbindings::detail {
namespace {

struct Move {
    void* from;
    std::size_t size;
    void* to;

    bool covers(const void* address) const { return numberOf(address) - numberOf(from) < size; }
    void* apply(const void* address) const { return static_cast<char*>(to) + (numberOf(address) - numberOf(from)); }
};

/// Whether its handle waits for its finalizer, and a new one stands for the object.
bool isSuperseded(State& state, const Record& record) {
    return !state.identity.has(record.handle->object, record) && !isReachable(state, record);
}

/// Also moves the handles of its members. Any other borrower is left behind, unless its place can look for it.
void relocate(State& state, Record& record, const Move& move, std::vector<RecordId>& leftBehind) {
    const bool isCurrent = !isSuperseded(state, record);
    unindex(state, record);
    void* object = record.handle->object = move.apply(record.handle->object);
    if (isCurrent) {
        state.identity.insert(object, &record);
        if ((record.handle->cls->flags & kHasAliases) != 0) indexAliases(state, record);
    }
    if (Loan* loan = loanOf(record); loan != nullptr && loan->place != nullptr) {
        auto entry = loan->place->parts.extract(loan->entry);
        entry.key() += numberOf(move.to) - numberOf(move.from);
        loan->entry = loan->place->parts.insert(std::move(entry));
    }
    Place* place = placeIn(record);
    if (place != nullptr) place->changes.note(kOverwrites, ++state.clock);
    for (Record* child = record.firstChild(); child != nullptr; child = child->details->nextSibling) {
        const Loan* loan = loanOf(*child);
        if (!child->owns() && move.covers(child->handle->object)) {
            relocate(state, *child, move, leftBehind);
        } else if (loan == nullptr || loan->place == nullptr) {
            leftBehind.push_back(idOf(*child));
        }
    }
}

void endAll(State& state, const std::vector<RecordId>& leftBehind) {
    for (const RecordId id : leftBehind) {
        if (Record* record = state.find(id)) endPart(state, *record);
    }
}

void relocateAll(State& state, const std::vector<Record*>& records, const Move& move) {
    std::vector<RecordId> leftBehind;
    if (!records.empty()) moveKeepers(rootOf(*records.front()), move.from, move.size, move.to);
    for (Record* record : records) relocate(state, *record, move, leftBehind);
    endAll(state, leftBehind);
}

/// What its pointers point to is kept by its old owner, so it has to keep that.
void holdOwner(Call& call, Record& record, Record& owner) {
    const int top = lua_gettop(call.L);
    if (pushHandle(*call.state, call.L, record)) {
        protectWith(call, -1, [&] { setParent(*call.state, call.L, record, owner); });
    }
    lua_settop(call.L, top);
}

/// Whether the handle could go where the last write has copied its value.
bool followDuplicate(State& state, Record& lender, Record& whole, void* part) {
    Place& place = *placeIn(lender);
    const Duplicate duplicate = std::exchange(place.duplicate, {});
    if (state.find(duplicate.source) != &whole || duplicate.time != place.changes.any) return false;
    if (duplicate.part == part) return true;  // a pointer
    if (wholePartAt(lender, duplicate.part) != nullptr) return false;
    Loan& loan = *loanOf(whole);
    loan.located = false;
    const RecordId id = idOf(whole);
    relocateAll(state, {&whole}, {part, place.shape->partSize, duplicate.part});
    if (state.find(id) != nullptr && place.shape->find != nullptr) search(lender, loan, true);
    return true;
}

}  // namespace

void relocateElements(State& state, Record& place, void* from, std::size_t size, void* to) {
    const Move move{from, size, to};
    std::vector<Record*> moved;
    for (const auto& [address, part] : placeIn(place)->parts) {
        if (move.covers(part->handle->object)) moved.push_back(part);
    }
    relocateAll(state, moved, move);
}

void swapParts(State& state, Record& place, Record& first, Record* second, void* secondPart) {
    const std::size_t size = placeIn(place)->shape->partSize;
    void* firstPart = first.handle->object;
    std::vector<RecordId> leftBehind;
    for (void* part : {firstPart, secondPart}) {
        moveKeepers(rootOf(place), part, size, nullptr);
        const PartsByAddress& parts = placeIn(place)->parts;
        for (auto at = parts.lower_bound(numberOf(part)); at != parts.end() && at->first - numberOf(part) < size;
             ++at) {
            if (at->second != &first && at->second != second) leftBehind.push_back(idOf(*at->second));
        }
    }
    relocate(state, first, {firstPart, size, secondPart}, leftBehind);
    if (second != nullptr) relocate(state, *second, {secondPart, size, firstPart}, leftBehind);
    endAll(state, leftBehind);
}

void relocateWhole(State& state, Record& record, void* to) {
    relocateAll(state, {&record}, {record.handle->object, record.handle->cls->size, to});
}

Record* wholePartAt(const Record& place, const void* part) {
    const Shape& shape = *placeIn(place)->shape;
    for (auto [entry, end] = placeIn(place)->parts.equal_range(numberOf(part)); entry != end; ++entry) {
        // A handle that waits for its finalizer may have a live successor at the same address.
        if (!isReachable(*place.handle->cls->state, *entry->second)) continue;
        const Place* inner = placeIn(*entry->second);
        if (inner != nullptr ? *inner->shape->type == *shape.part
                             : entry->second->handle->cls->ancestor(shape.part) != nullptr) {
            return entry->second;
        }
    }
    return nullptr;
}

void vacatePart(Call& call, Record& lender, void* part, void* element, Extracted (*extract)(void*)) {
    State& state = *call.state;
    Place& place = *placeIn(lender);
    const RecordId id = idOf(lender);
    const std::size_t size = place.shape->partSize;
    const bool isRawPointer = (place.how & kOwnsPointees) != 0 && extract == nullptr;
    Record* whole = wholePartAt(lender, part);
    if (whole != nullptr && !followDuplicate(state, lender, *whole, part)) {
        Record& owner = rootOf(lender);
        place.displaced = idOf(*whole);
        if (extract != nullptr) {
            const Extracted value = extract(element);
            if (value.object != part) moveKeepers(owner, part, size, nullptr);
            giveObject(call, *whole, value.object, value.destroy);
            if (keepsAnything(owner)) holdOwner(call, *whole, owner);
            if (value.object != part) {
                relocateAll(state, {whole}, {part, size, value.object});
            }
        } else if (isRawPointer) {
            detachFromParent(state, *whole);
        }
    }
    if (!isRawPointer) endPartsAt(state, id, part, size);
}

void notePlacement(Call& call, Record& lender, RecordId sourceId, void* part, const PartKey& key) {
    State& state = *call.state;
    Place& place = *placeIn(lender);
    Record* source = state.find(sourceId);
    if (source == nullptr || part == nullptr || !source->handle->alive()) return;
    if (const Loan* loan = loanOf(*source); loan != nullptr && loan->place == &place) {
        place.duplicate = {sourceId, part, place.changes.any};
    } else if ((place.shape->flags & kByPointer) != 0) {
        lendElement(call, lender, source, key, true);
    } else if (state.find(place.displaced) == source && source->ownership == Ownership::Heap &&
               whoNeeds(state, *source, &call) == nullptr && !keepsAnything(*source)) {
        const std::unique_ptr<void, void (*)(void*)> value(source->details->owned,
                                                           std::exchange(source->destroy(), nullptr));
        source->ownership = Ownership::Borrowed;
        relocateAll(state, {source}, {value.get(), place.shape->partSize, part});
        lendElement(call, lender, state.find(sourceId), key);
    }
}

}  // namespace genbindings::detail

#include "disturbances.h"

#include <cstring>

#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/protect.h"
#include "objects.h"
#include "ownership.h"
#include "places.h"
#include "records.h"
#include "relocation.h"

namespace genbindings::detail {
namespace {

/// Up to this size, a container is searched right after each call that may free a part.
constexpr std::size_t kSmallPlace = 32;

/// What a call has left to settle.
struct Disturbed {
    RecordId holder;
    bool anyHolder;
    Stamp stamp;
    unsigned change;  // 0 once it is settled
    void* member;     // null if it cannot be looked into
    const Shape* shape;
    RecordId running;
    Outline before;
};

void addStamp(std::vector<Stamp>& stamps, const Stamp& stamp, unsigned change, std::uint64_t time) {
    auto same = std::find_if(stamps.begin(), stamps.end(), [&](const Stamp& other) {
        return other.within == stamp.within && other.size == stamp.size && other.deep == stamp.deep &&
               (other.name == stamp.name || std::strcmp(other.name, stamp.name) == 0);
    });
    if (same == stamps.end()) same = stamps.insert(same, stamp);
    same->changes.note(change, time);
}

/// For elements that lie in the container itself, where one may take the address of another.
void settleElements(State& state, Record& lender, const Outline& before, const Ends& now, unsigned change) {
    const Shape& shape = *placeIn(lender)->shape;
    const unsigned ways = change & ~kOverwrites;
    if (ways != kAppends && ways != kTruncates && ways != 0) return endAllParts(state, idOf(lender));
    if (before.place.slot == 0) return;
    if (now.size < before.ends.size) {
        sweepParts(state, lender);
    } else if ((shape.flags & kContiguous) != 0 && now.first != before.ends.first && before.ends.size != 0) {
        relocateElements(state, lender, before.ends.first, before.ends.size * shape.partSize, now.first);
    }
}

/// An argument that is a key shows which entry was erased or replaced. One that is an index, which has moved there.
void settleAtArguments(Call& call, RecordId id, const Outline& before) {
    for (int position = 0; position <= Outline::kKeys; ++position) {
        const Record* lender = call.state->find(id);
        if (lender == nullptr) return;
        const Place& place = *placeIn(*lender);
        const Shape& shape = *place.shape;
        PartKey key{place.recentKey, {}};
        if (position == 0 ? (shape.flags & kIndexed) == 0 : !argumentAsKey(call, shape, position, key)) continue;
        void* part = shape.find(lender->handle->object, key);
        if (!isKeyed(shape)) {
            const auto entry = place.parts.find(numberOf(part));
            if (entry != place.parts.end()) locate(*loanOf(*entry->second), key);
        } else if (void* old = before.atArguments[static_cast<std::size_t>(position - 1)]; old != part) {
            const std::uint64_t freed = place.changes.freed;
            endPartsAt(*call.state, id, old, shape.partSize);
            endPartsAt(*call.state, id, part, shape.partSize, freed);
        }
    }
}

/// For parts that stay where they are. A use finds out whether one is gone, unless another has got its address by then.
void settleNodes(Call& call, Record& lender, const Outline& before, const Ends& now, unsigned change) {
    State& state = *call.state;
    Place& place = *placeIn(lender);
    const RecordId id = idOf(lender);
    const Shape& shape = *place.shape;
    const Ends& old = before.ends;
    const bool sameEnds = now.first == old.first && now.last == old.last;
    const bool searched = (shape.flags & kIndexed) != 0 && sameEnds && now.size < old.size;  // by C++ too, most likely
    const bool sweeps =
        place.changes.freed > place.swept && (now.size <= kSmallPlace || ++place.changesSinceSweep > now.size ||
                                              now.size + 1 < old.size || (searched && change != kMoves));
    if (now.size > old.size || (now.size == old.size && (change & kAppends) != 0)) {
        void* added =
            now.last != old.last ? now.last : (now.first != old.first && !isKeyed(shape) ? now.first : nullptr);
        // A part that has been seen during the call may well be the one that was added.
        const std::uint64_t doubt =
            place.changes.freed > place.swept ? std::min(place.changes.freed, before.time + 1) : 0;
        if ((change & kAppends) != 0 || (change & kFrees) == 0) endPartsAt(state, id, added, shape.partSize, doubt);
    }
    settleAtArguments(call, id, before);
    if (sweeps && state.find(id) != nullptr) sweepParts(state, lender);
}

void finishDisturbed(Call& call, void* note, bool /*succeeded*/) {
    Disturbed& disturbed = *static_cast<Disturbed*>(note);
    State& state = *call.state;
    if ((call.flags & kDestroying) != 0) settleDestroyed(call);  // the holder may be gone
    const unsigned change = std::exchange(disturbed.change, 0);
    if (change == 0) return;
    if (const Record* running = state.find(disturbed.running)) --placeIn(*running)->running;
    try {
        Record* holder = state.find(disturbed.holder);
        if (holder != nullptr || disturbed.anyHolder) stampHolders(state, holder, disturbed.stamp, change);
        Record* place = disturbed.member != nullptr ? findPlace(state, disturbed.member, *disturbed.shape) : nullptr;
        if (place != nullptr) settleChange(call, *place, disturbed.before, change);
    } catch (const std::bad_alloc&) {
        reportError(state, std::current_exception());
    }
}

Disturbed& beginDisturbance(Call& call, int position, const Stamp& stamp, unsigned change) {
    State& state = *call.state;
    Record* holder = state.recordOf(holderAt(call, position));
    const bool anyHolder = position == kState;
    if (holder != nullptr || anyHolder) stampHolders(state, holder, stamp, change);  // for callbacks in its midst
    call.flags |= kDestroying;
    const Disturbed note{
        holder != nullptr ? idOf(*holder) : RecordId{}, anyHolder, stamp, change, nullptr, nullptr, {}, {}};
    return atEndOfCall(call, note, finishDisturbed, NoteKind::Disturbed);
}

/// An argument that the place has adopted may be given back to Lua, which its absence must not forestall.
void spareAdopted(Call& call, const Member& member, const Record& place) {
    for (int position = 1; position <= call.count && call.operandMask != 0; ++position) {
        Record* argument = call.state->recordOf(holderAt(call, position));
        if (argument == nullptr || !argument->adopted || argument->parent() != &place) continue;
        endLoan(*argument);
        lendArgument(call, member, position);
    }
}

/// The part of the place that the object is, or that would take it along. Null if there is none.
const Record* partAround(const Record* record, const Record& place) {
    for (; record != nullptr; record = record->parent()) {
        const Loan* loan = loanOf(*record);
        const bool isPart = loan != nullptr && loan->place != nullptr;
        if (record->parent() == &place) return isPart ? record : nullptr;
        if (!isPart && !record->adopted && placeIn(*record) == nullptr && !isMember(*record)) break;
    }
    return nullptr;
}

/// Whether an argument is the part, or the first is its key in a map.
bool isNamedBy(Call& call, const Record& place, const Record& part) {
    for (int position = 1; position <= call.count; ++position) {
        if (holderAt(call, position) == part.handle) return true;
    }
    const Shape& shape = *placeIn(place)->shape;
    PartKey key;
    if (!isKeyed(shape) || (shape.flags & kShifts) != 0 || !argumentAsKey(call, shape, 1, key)) return false;
    if ((shape.flags & kNumberKeys) != 0 && key.number == 0) return false;  // a lone pointer has that key too
    return numberOf(shape.find(place.handle->object, key)) == loanOf(part)->entry->first;
}

/// A change that only may free some part is given the benefit of the doubt, since it usually means another.
bool endangers(Call& call, const Record& place, const Record& part, unsigned change) {
    const unsigned flags = placeIn(place)->shape->flags;
    if ((change & kClears) != 0 || ((change & kAppends) != 0 && (flags & kContiguous) != 0)) return true;
    if ((change & (kMoves | kFrees)) != 0 && (flags & kShifts) != 0 && (flags & kIndexed) != 0) return true;
    return (change & kFrees) != 0 && isNamedBy(call, place, part);
}

/// Refuses a callback's call that would pull a part from under the C++ function that has called it.
void requirePartsIdle(Call& call, const Record& place, unsigned change) {
    for (const Call* outer = call.outer; outer != nullptr; outer = outer->outer) {
        if ((outer->flags & kInvocation) != 0) continue;  // a callback's own arguments are handles, which notice
        anyOperand(*outer, [&](const Handle* handle) {
            const Record* part = partAround(call.state->recordOf(handle), place);
            if (part == nullptr || !endangers(call, place, *part, change)) return false;
            refuseCall({"cannot move or free the ", part->handle->cls->name, ": ", kInUseProblem,
                        "; do it after that call has returned"});
        });
    }
}

}  // namespace

bool argumentAsKey(const Call& call, const Shape& shape, int position, PartKey& key) {
    const int index = call.stackIndex(position);
    if (position > call.count || shape.find == nullptr) return false;
    key = {};
    if ((shape.flags & kTextKeys) == 0) return lua::readWholeNumber(call.L, index, key.number);
    if (lua_type(call.L, index) != LUA_TSTRING) return false;
    key.text = {lua_tostring(call.L, index), lua::rawLength(call.L, index)};
    return true;
}

Outline outlineOf(Call& call, Record& lender) {
    const Place& place = *placeIn(lender);
    const RecordId id = idOf(lender);
    if (place.parts.empty()) return {};
    noticeChanges(*call.state, lender);
    if (call.state->find(id) == nullptr) return {};
    Outline outline{id, endsOf(lender), {}, call.state->clock};
    for (int position = 1; position <= Outline::kKeys && isKeyed(*place.shape); ++position) {
        if (PartKey key; argumentAsKey(call, *place.shape, position, key)) {
            outline.atArguments[static_cast<std::size_t>(position - 1)] = place.shape->find(lender.handle->object, key);
        }
    }
    return outline;
}

void settleChange(Call& call, Record& lender, const Outline& before, unsigned change) {
    State& state = *call.state;
    Place& place = *placeIn(lender);
    if (place.parts.empty()) return place.changes.note(change, ++state.clock);
    const Ends now = place.ends = endsOf(lender);
    const Ends& old = before.ends;
    const bool isKnown = before.place.slot == lender.slot;
    const bool atFront = now.first != old.first && now.last == old.last;
    if (isKnown && atFront && (place.shape->flags & kIndexed) != 0) {
        place.origin += static_cast<std::int64_t>(old.size - now.size);
    }
    const bool isOnePop = isKnown && change == kTruncates && now.size + 1 == old.size && old.last != nullptr;
    place.changes.note(isOnePop ? kAppends : change, ++state.clock);
    if (isOnePop) {
        place.popped = state.clock;
        void* gone = atFront ? old.first : old.last;
        if (gone != now.last)
            endPartsAt(state, idOf(lender), gone, place.shape->partSize);  // a pointer may stand twice
    } else if ((change & kClears) != 0) {
        endAllParts(state, idOf(lender));
    } else if ((place.shape->flags & kShifts) != 0) {
        settleElements(state, lender, before, now, change);
    } else if (isKnown) {
        settleNodes(call, lender, before, now, change);
    }
}

void stampHolders(State& state, Record* holder, const Stamp& stamp, unsigned change) {
    const std::uint64_t now = ++state.clock;
    if (holder == nullptr) {
        if (state.anyHolder == nullptr) state.anyHolder = std::make_shared<Lending>();
        return addStamp(state.anyHolder->stamps, stamp, change, now);
    }
    if (state.everyHolder != nullptr && *stamp.name != '\0')
        addStamp(state.everyHolder->stamps, {stamp.name, nullptr, 0, false, {}}, change, now);
    if (stamp.deep && holder->firstChild() != nullptr) addStamp(lendingOf(*holder).stamps, stamp, change, now);
    for (; holder != nullptr && state.watchers != 0 && *stamp.name != '\0'; holder = holder->parent()) {
        if (holder->firstChild() != nullptr)
            addStamp(lendingOf(*holder).stamps, {stamp.name, nullptr, 0, false, {}}, change, now);
    }
}

void settleDisturbed(Call& call) noexcept {
    anyNote<Disturbed>(call, NoteKind::Disturbed, [&](const Disturbed& note) {
        finishDisturbed(call, const_cast<Disturbed*>(&note), true);
        return false;
    });
}

void requireDisturbable(Call& call, const Member& member, unsigned change) {
    if (member.address == nullptr || member.shape->walk == nullptr) return;
    if (const Record* place = findPlace(*call.state, member.address, *member.shape))
        requirePartsIdle(call, *place, change);
}

void disturb(Call& call, const Member& member, unsigned change) {
    if (call.outer != nullptr) requireDisturbable(call, member, change);
    const bool looks = member.address != nullptr && member.shape->walk != nullptr;
    Record* place = looks ? findPlace(*call.state, member.address, *member.shape) : nullptr;
    if (place != nullptr) spareAdopted(call, member, *place);
    const Outline before = place != nullptr ? outlineOf(call, *place) : Outline{};
    Disturbed& note =
        beginDisturbance(call, member.holder, {member.name, nullptr, 0, member.address == nullptr, {}}, change);
    if (!looks) {  // it may be an object, with members of its own
        if (member.address != nullptr)
            beginDisturbance(call, member.holder, {"", member.address, member.size, true, {}}, change);
        return;
    }
    note.member = member.address;
    note.shape = member.shape;
    note.before = before;
    place = findPlace(*call.state, member.address, *member.shape);
    if (place == nullptr) return;
    ++placeIn(*place)->running;
    // A part that a pop may have taken is looked for while the call runs.
    placeIn(*place)->changes.note(change == kTruncates ? kAppends : change, ++call.state->clock);
    if (change == kTruncates) placeIn(*place)->popped = call.state->clock;
    note.running = idOf(*place);
}

}  // namespace genbindings::detail

#include "loans.h"

#include <algorithm>
#include <cstring>

#include "keep.h"
#include "records.h"

namespace genbindings::detail {
namespace {

/// Up to this length, a list that a script can see is searched on each use of an element.
constexpr std::size_t kShortList = 256;
/// Lenders that are further up than this are looked at only after a disturbance.
constexpr int kNearLenders = 16;

bool isLent(const Record& record) { return (record.handle->tag & kLentHandle) != 0; }

template <class Visit>
void walkParts(const Record& place, bool lastOnly, Visit visit) {
    walkParts(*placeIn(place)->shape, place.handle->object, lastOnly, visit);
}

bool liesIn(const Loan& loan, const void* part) {
    return part != nullptr && loan.entry->first - numberOf(part) < loan.place->shape->partSize;
}

/// In a map, another key is another part.
bool fitsKey(const Loan& loan, const PartKey& key) {
    return !loan.located || !isKeyed(*loan.place->shape) || (loan.number == key.number && loan.text == key.text);
}

bool loanShifts(const Loan& loan) {
    return loan.place != nullptr ? (loan.place->shape->flags & kShifts) != 0 : loan.movable;
}

bool isInDoubt(const Loan& loan) {
    const Place& place = *loan.place;
    return (loan.movable ? place.changes.any : place.changes.freed) > loan.seen ||
           (!loan.found && place.popped > loan.seen);
}

void gatherStamps(Changes& into, const std::vector<Stamp>& stamps, const char* name, const void* child, bool deepOnly) {
    for (const Stamp& stamp : stamps) {
        if (deepOnly && !stamp.deep) continue;
        if (stamp.within != nullptr && child != nullptr && numberOf(child) - numberOf(stamp.within) >= stamp.size)
            continue;
        if (*stamp.name == '\0' ? child == nullptr : name == nullptr || std::strcmp(stamp.name, name) != 0) continue;
        into = {std::max(into.any, stamp.changes.any), std::max(into.shifted, stamp.changes.shifted),
                std::max(into.freed, stamp.changes.freed)};
    }
}

/// What the holders above the record say of that name. A place hears of its own holder's changes directly.
Changes changesAbove(const State& state, const Record& record, const char* name, bool isPlace) {
    Changes changes;
    if (state.anyHolder != nullptr) gatherStamps(changes, state.anyHolder->stamps, name, nullptr, false);
    for (const Record* child = &record; child->parent() != nullptr; child = child->parent()) {
        const Ties* ties = child->parent()->ties();
        if (ties == nullptr || ties->lending == nullptr) continue;
        const bool direct = child == &record && !isPlace;
        gatherStamps(changes, ties->lending->stamps, name, direct ? nullptr : child->handle->object, !direct);
    }
    return changes;
}

bool escapesNotice(const State& state, const Record& record, const Loan& loan) {
    return loan.seen == state.clock || std::none_of(loan.watched.begin(), loan.watched.end(), [&](const Watch& watch) {
               Changes changes = changesAbove(state, record, watch.name, false);
               if (watch.inAnyHolder) gatherStamps(changes, state.everyHolder->stamps, watch.name, nullptr, false);
               return (watch.movable ? changes.any : changes.freed) > loan.seen;
           });
}

/// Another object may have been made at the same address within one call.
bool keepsItsClass(const Record& record, const Loan& loan) {
    if (!record.dynamicType() || !loan.found) return true;
    const Ancestor* part = record.handle->cls->ancestor(loan.place->shape->part);
    if (part == nullptr || part->cls->info == nullptr || part->cls->info->identify == nullptr) return true;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return !part->cls->info->identify(reinterpret_cast<void*>(loan.entry->first))
                .type.contradicts(record.dynamicType());
}

bool isInItsPlace(State& state, Record& record, Loan& loan) {
    const RecordId id = idOf(record);
    Record& lender = *record.parent();
    const Place& place = *loan.place;
    noticeChanges(state, lender);
    if (state.find(id) == nullptr || loan.place != &place) return false;
    if (loan.located) {
        if (liesIn(loan, place.shape->find(lender.handle->object, keyOf(loan)))) return true;
        if (isKeyed(*place.shape)) return false;
    } else if (!isInDoubt(loan)) {
        const bool exposed = place.view != nullptr && place.ends.size <= kShortList;
        return !loan.found || !(exposed || place.running > 0) || search(lender, loan, true);
    }
    if (search(lender, loan, place.running > 0)) return true;
    sweepParts(state, lender);
    return state.find(id) != nullptr && loan.place == &place;
}

/// Hands the parts that have moved on to the place's heir over to that.
GB_COLD void bequeath(State& state, const Record& lender) noexcept {
    PartsByAddress& parts = placeIn(lender)->parts;
    Record* heir = state.find(placeIn(lender)->heir);
    if (heir == nullptr || !heir->handle->alive() || heir->parent() != lender.parent()) return;
    Place& place = *placeIn(*heir);
    const auto take = [&](const PartKey& key, void* address) {
        for (auto entry = parts.lower_bound(numberOf(address)); entry != parts.end();) {
            Record& part = *entry->second;
            Loan& loan = *loanOf(part);
            if (!liesIn(loan, address) || !pushHandle(state, state.spare, part)) break;
            loan.entry = place.parts.insert(parts.extract(entry++));
            loan.place = nullptr;                        // or a new parent would end the loan
            setParent(state, state.spare, part, *heir);  // it has had one, so nothing is allocated
            lua_settop(state.spare, 0);
            loan.place = &place;
            loan.located = false;
            loan.seen = ++state.clock;
            locate(loan, key);
        }
        lua_settop(state.spare, 0);
        return !parts.empty();
    };
    try {
        walkParts(*heir, false, take);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the rest will raise
    }
}

/// The record's own loan, once its lenders have been confirmed.
bool confirmLoan(State& state, RecordId id) {
    Record* record = state.find(id);
    if (record == nullptr || !record->handle->alive()) return false;
    Loan* loan = loanOf(*record);
    if (loan == nullptr) return true;
    if (loan->place != nullptr && loan->place->duplicate.source.slot == id.slot) loan->place->duplicate = {};
    const Place* place = loan->place;
    if (loan->follower != nullptr) {
        if (catchUp(state, *record)) return true;
    } else if (loan->place != nullptr ? isInItsPlace(state, *record, *loan) && keepsItsClass(*record, *loan)
                                      : escapesNotice(state, *record, *loan)) {
        loan->seen = state.clock;
        return true;
    }
    if (state.find(id) == nullptr || !record->handle->alive()) return false;
    if (place != nullptr && loan->place == place) bequeath(state, *record->parent());
    if (loan->place != nullptr && loan->place != place) return true;
    endPart(state, *record);
    return false;
}

GB_COLD bool confirmFarLenders(State& state, const Record& nearest) {
    std::vector<RecordId> lenders;
    for (const Record* record = &nearest; record != nullptr && isLent(*record); record = record->parent()) {
        if (const Loan* loan = loanOf(*record); loan != nullptr && loan->seen == state.clock) break;
        lenders.push_back(idOf(*record));
    }
    return std::all_of(lenders.rbegin(), lenders.rend(), [&](RecordId id) { return confirmLoan(state, id); });
}

/// From the top down, since a place can be looked into only while its holder stands.
bool confirmChain(State& state, Record& record, int depth) {
    if (depth == kNearLenders) return confirmFarLenders(state, record);
    const RecordId id = idOf(record);
    Record* parent = record.parent();
    return (parent == nullptr || !isLent(*parent) || confirmChain(state, *parent, depth + 1)) && confirmLoan(state, id);
}

/// Another element may take its address, and must not let go of what this one has taken along.
void unsettleKeepers(Record& part) noexcept {
    const Loan* loan = loanOf(part);
    const Place* inner = placeIn(part);
    const std::size_t size = inner != nullptr && loan != nullptr && loan->place != nullptr
                                 ? loan->place->shape->partSize
                                 : part.handle->cls->size;
    moveKeepers(rootOf(part), part.handle->object, size, nullptr);
}

template <class Test>
void endPartsIf(State& state, RecordId id, std::uintptr_t first, std::uintptr_t last, Test test) noexcept {
    for (bool isFirst = true; const Record* lender = state.find(id); isFirst = false) {
        const PartsByAddress& parts = placeIn(*lender)->parts;
        auto entry = parts.lower_bound(first);
        while (entry != parts.end() && entry->first <= last && !test(*loanOf(*entry->second))) ++entry;
        if (entry == parts.end() || entry->first > last) return;
        first = entry->first;
        if (isFirst && placeIn(*lender)->heir.slot != 0) {
            bequeath(state, *lender);
        } else {
            endPart(state, *entry->second);
        }
    }
}

}  // namespace

void Changes::note(unsigned change, std::uint64_t time) {
    any = time;
    if ((change & (kMoves | kFrees | kClears)) != 0) shifted = time;
    if ((change & (kTruncates | kFrees | kClears | kOverwrites)) != 0) freed = time;
}

Lending& lendingOf(Record& record) {
    Ties& ties = tiesOf(record);
    if (ties.lending == nullptr) ties.lending = std::make_unique<Lending>();
    return *ties.lending;
}

Loan* loanOf(const Record& record) {
    Lending* lending = record.ties() != nullptr ? record.ties()->lending.get() : nullptr;
    return lending != nullptr && lending->loan.isActive() ? &lending->loan : nullptr;
}

Place* placeIn(const Record& record) {
    return record.ties() != nullptr && record.ties()->lending != nullptr ? record.ties()->lending->place.get()
                                                                         : nullptr;
}

void markLent(Record& record) noexcept {
    for (Record* at = &record; at != nullptr;) {
        Record* next = isLent(*at) ? nullptr : at->firstChild();
        at->handle->tag |= kLentHandle;
        for (; next == nullptr && at != &record; at = at->parent()) next = at->details->nextSibling;
        at = next;
    }
}

void endLoan(Record& record) noexcept {
    Loan* loan = loanOf(record);
    if (loan == nullptr) return;
    if (loan->place != nullptr) {
        const bool isCollected = (record.handle->tag & kDeathMask) == static_cast<std::uint32_t>(Death::Finalized);
        if (loan->located && !isCollected) loan->place->recentKey = keyOf(*loan).number;
        loan->place->parts.erase(loan->entry);
    } else if (!loan->watched.empty()) {
        --record.handle->cls->state->watchers;
    }
    *loan = {};
}

bool mayShift(const Record& record) {
    for (const Record* at = &record; at != nullptr && isLent(*at); at = at->parent()) {
        const Loan* loan = loanOf(*at);
        if (loan != nullptr && (loan->follower != nullptr || loanShifts(*loan))) return true;
    }
    return false;
}

Ends endsOf(const Shape& shape, void* member) {
    Ends ends{shape.size(member)};
    for (void** end : {&ends.first, &ends.last}) {
        walkParts(shape, member, end == &ends.last, [&](const PartKey&, void* part) {
            *end = part;
            return false;
        });
    }
    return ends;
}

void locate(Loan& loan, const PartKey& key) {
    loan.found = true;
    if (loan.place->shape->find == nullptr) return;
    loan.text = key.text;
    loan.number = key.number + loan.place->origin;
    loan.located = true;
}

bool tryKey(const Record& place, Loan& loan, const PartKey& key) {
    const auto find = loan.place->shape->find;
    if (find == nullptr || !liesIn(loan, find(place.handle->object, key))) return false;
    locate(loan, key);
    return true;
}

bool search(const Record& place, Loan& loan, bool everywhere) {
    const Shape& shape = *loan.place->shape;
    bool found = false;
    bool goesOn = false;
    const auto look = [&](const PartKey& key, void* part) {
        if ((shape.flags & kContiguous) != 0) {
            const auto index = static_cast<std::int64_t>((loan.entry->first - numberOf(part)) / shape.partSize);
            found = tryKey(place, loan, {key.number + index, {}});
            return false;
        }
        found = liesIn(loan, part);
        if (found) locate(loan, key);
        return goesOn && !found;
    };
    walkParts(place, false, look);
    if ((shape.flags & kContiguous) != 0) return found;
    if (!found) walkParts(place, true, look);
    for (const unsigned step : {0U, 1U}) {
        const auto number = static_cast<std::int64_t>(static_cast<std::uint64_t>(loan.place->recentKey) + step);
        found = found || ((shape.flags & kTextKeys) == 0 && tryKey(place, loan, {number, {}}));
    }
    goesOn = true;
    if (!found && everywhere) walkParts(place, false, look);
    return found;
}

void endPart(State& state, Record& part) noexcept {
    if (!part.ownsOrAdopted() && mayShift(part)) unsettleKeepers(part);
    endLoan(part);
    if (part.heldByOwner) detachFromParent(state, part);
    if (part.owns()) return destroyRecord(state, part, Death::Displaced);
    abandonRecord(state, part, Death::Displaced);  // the object may live on elsewhere, and need what it keeps
}

void endPartsAt(State& state, RecordId place, const void* address, std::size_t size, std::uint64_t before) noexcept {
    if (address == nullptr) return;
    endPartsIf(state, place, numberOf(address), numberOf(address) + size - 1,
               [&](const Loan& loan) { return loan.seen < before; });
}

void endAllParts(State& state, RecordId place) noexcept {
    endPartsIf(state, place, 0, UINTPTR_MAX, [](const Loan&) { return true; });
}

void sweepParts(State& state, Record& lender) {
    Place& place = *placeIn(lender);
    const std::uint64_t now = place.swept = ++state.clock;
    place.changesSinceSweep = 0;
    walkParts(lender, false, [&](const PartKey& key, void* part) {
        for (auto entry = place.parts.lower_bound(numberOf(part)); entry != place.parts.end(); ++entry) {
            Loan& loan = *loanOf(*entry->second);
            if (!liesIn(loan, part)) break;
            if (!fitsKey(loan, key)) continue;
            locate(loan, key);
            loan.seen = now;
        }
        return true;
    });
    endPartsIf(state, idOf(lender), 0, UINTPTR_MAX,
               [&](const Loan& loan) { return loan.seen < now && (loan.found || isInDoubt(loan)); });
}

void noticeChanges(State& state, Record& lender) {
    Place& place = *placeIn(lender);
    const Shape& shape = *place.shape;
    unsigned change = 0;
    if (place.stampsSeen != state.clock) {
        const Changes above = changesAbove(state, lender, place.name, true);
        change |= above.any > place.stampsSeen ? kAppends : 0;
        change |= above.shifted > place.stampsSeen ? kMoves : 0;
        change |= above.freed > place.stampsSeen ? kTruncates : 0;
    }
    Ends ends = place.ends;
    ends.size = shape.size(lender.handle->object);
    if (shape.find == nullptr && place.view != nullptr && ends.size > kShortList) ends = endsOf(lender);
    if (ends.size != place.ends.size || ends.first != place.ends.first || ends.last != place.ends.last) {
        const bool grew =
            ends.size > place.ends.size && (ends.first == place.ends.first || ends.last == place.ends.last);
        change |= grew ? kAppends : (ends.size < place.ends.size && place.running == 0 ? kFrees : kOverwrites);
        place.ends = ends;
    }
    if (change != 0) place.changes.note(change, ++state.clock);
    place.stampsSeen = state.clock;
    if ((change & (kMoves | kFrees)) != 0 && (shape.flags & kShifts) != 0) endAllParts(state, idOf(lender));
}

bool confirmSlowly(State& state, Record& record) { return confirmChain(state, record, 0); }

}  // namespace genbindings::detail

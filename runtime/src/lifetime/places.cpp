#include "places.h"

#include <algorithm>
#include <cstring>

#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/protect.h"
#include "adoption.h"
#include "disturbances.h"
#include "genbindings/lasting.h"
#include "genbindings/rechecks.h"
#include "identity.h"
#include "objects.h"
#include "ownership.h"
#include "records.h"

namespace genbindings {
namespace detail {
namespace {

/// A member, and how something depends on it.
struct Lender : Member {
    Lender(const Member& member, unsigned dependence) : Member(member), how(dependence) {
        if (address != nullptr && shape->walk == nullptr) address = nullptr;
    }
    unsigned how;
    const Member* pointer = nullptr;  // to the object that has the member, if that is not the holder
};

struct Offered {
    Lender lender;
    RecordId place;
    int ref;  // holds the place
};

struct Received {
    Lender lender;
    int position;
    unsigned how;
    std::size_t size;  // of the member, before the call
    unsigned invocations;
};

Record* holderRecord(Call& call, int position) {
    Handle* handle = holderAt(call, position);
    if (handle == nullptr || !handle->alive()) return nullptr;
    return &recordAt(call, *handle, position == 0 ? 1 : call.stackIndex(position));
}

void expirePlace(Call& call, void* id, bool /*succeeded*/) {
    Record* record = call.state->find(*static_cast<RecordId*>(id));
    if (record == nullptr || !record->scoped) return;
    unindex(*call.state, *record);
    abandonRecord(*call.state, *record, Death::Expired);
}

/// Needs Lua errors to be allowed.
Record& createPlace(Call& call, Class& cls, void* member, const Shape& shape) {
    State& state = *call.state;
    paceCollector(state, call.L, sizeof(Place));
    auto* handle = ::new (lua_newuserdata(call.L, sizeof(Handle))) Handle{kHandleTag | kConstHandle, 0, &cls, member};
    if (Record* known = findPlace(state, member, shape)) {  // a finalizer has made it, or its own is due
        if (pushHandle(state, call.L, *known)) {
            lua_replace(call.L, -2);
            return *known;
        }
        lua_pop(call.L, 1);
        unindex(state, *known);
        endAllParts(state, idOf(*known));
    }
    Record& record = attachRecord(state, call.L, *handle);
    auto& place = lendingOf(record).place = std::make_unique<Place>();
    place->shape = &shape;
    place->stampsSeen = state.clock;
    state.identity.insert(member, &record);
    return record;
}

/// Makes `part` a borrower of `parent`, unless that would close a circle.
bool adoptPart(Call& call, Record& part, Record& parent) {
    if (part.parent() == &parent) return true;
    if (&part == &parent || (part.firstChild() != nullptr && descendsFrom(&parent, part))) return false;
    if (part.heldByOwner && &rootOf(part) != &rootOf(parent)) return false;
    const int top = lua_gettop(call.L);
    const bool reachable = pushHandle(*call.state, call.L, part);
    if (reachable) protectWith(call, -1, [&] { setParent(*call.state, call.L, part, parent); });
    lua_settop(call.L, top);
    return reachable;
}

/// Null if the part cannot be tied to the place.
Loan* beginLoan(Call& call, Record& lender, Record& part) {
    Place& place = *placeIn(lender);
    if (Loan* known = loanOf(part); known != nullptr && known->place == &place) return known;
    const RecordId id = idOf(part);
    noticeChanges(*call.state, lender);
    if (call.state->find(id) == nullptr || !adoptPart(call, part, lender)) return nullptr;
    endLoan(part);
    Loan& loan = lendingOf(part).loan;
    loan.entry = place.parts.emplace_hint(place.parts.end(), addressIn(*place.shape, *part.handle), &part);
    loan.place = &place;
    loan.seen = call.state->clock;
    markLent(part);
    return &loan;
}

bool findByArguments(Call& call, const Record& lender, Loan& loan) {
    for (int position = 1; position <= Outline::kKeys; ++position) {
        PartKey key;
        if (!argumentAsKey(call, *loan.place->shape, position, key)) continue;
        if (tryKey(lender, loan, key)) return true;
        if (key.number > 0 && tryKey(lender, loan, {key.number - 1, {}})) return true;  // as `[]` counts
    }
    return false;
}

bool holdsPart(const Call& call, const Lender& from, const Handle& handle) {
    const Shape& shape = *from.shape;
    const std::uintptr_t address = addressIn(shape, handle);
    const auto isIt = [&](const void* part) { return part != nullptr && address - numberOf(part) < shape.partSize; };
    if ((shape.flags & kContiguous) != 0) {
        return address - numberOf(shape.find(from.address, {})) < shape.size(from.address) * shape.partSize;
    }
    if (PartKey key; argumentAsKey(call, shape, 1, key) && isIt(shape.find(from.address, key))) return true;
    if (const Record* place = (shape.flags & kIndexed) != 0 ? findPlace(*call.state, from.address, shape) : nullptr) {
        if (isIt(shape.find(from.address, {placeIn(*place)->recentKey + 1, {}}))) return true;  // as in a loop
    }
    bool found = false;
    walkParts(shape, from.address, false, [&](const PartKey&, void* part) { return !(found = isIt(part)); });
    return found;
}

void lendResult(Call& call, const Lender& from, int index);

/// Pushes what a member points to, as a getter of that member would. Null if that gives no handle.
Record* pushPointee(Call& call, const Member& pointer) {
    call.reserveStack(2);
    void* object = pointer.shape->find(pointer.address, {});
    const auto isIt = [&](const Record& found) { return partOfType(*found.handle, pointer.shape->part) == object; };
    const bool wasKnown = call.state->identity.find<Record>(object, isIt) != nullptr;
    const Record* record = call.pushObject(object, pointer.shape->part, kInPlace | kUnrooted);
    if (record == nullptr) return nullptr;
    const RecordId id = idOf(*record);
    if (*pointer.name != '\0') lendResult(call, {pointer, 0}, lua_gettop(call.L));
    if (*pointer.name != '\0' || !wasKnown) borrows(call, 1, pointer.holder);
    return call.state->find(id);
}

Record& pushLender(Call& call, const Lender& from) {
    Record* holder = from.pointer != nullptr ? pushPointee(call, *from.pointer) : holderRecord(call, from.holder);
    Record& lender = *pushPlace(call, from.address, *from.shape, kUnrooted, from.name);
    if (holder != nullptr && loanOf(lender) == nullptr && adoptPart(call, lender, *holder)) lender.scoped = false;
    if (from.pointer != nullptr) lua_remove(call.L, -2);
    return lender;
}

void lendFromPlace(Call& call, Record& lender, unsigned how, Record& part) {
    Loan* loan = beginLoan(call, lender, part);
    if (loan == nullptr) return;
    loan->movable = loan->movable || (how & kMovable) != 0;
    if (!findByArguments(call, lender, *loan)) search(lender, *loan, (how & kPerhaps) != 0);
    if (loan->located) loan->place->recentKey = keyOf(*loan).number;
}

/// Whether the object's end is known anyway, or it is evidently something else than a part.
bool isIndependent(Call& call, const Lender& from, const Record& record) {
    const Handle& handle = *record.handle;
    if (record.subclassed || record.reports || record.scoped || (handle.cls->flags & kTracked) != 0) return true;
    if (record.owns()) return (from.how & kPointsInto) == 0 || record.ownership >= Ownership::Shared;
    const Handle* holder = holderAt(call, from.holder);
    const bool isMember = holder != nullptr && numberOf(handle.object) - numberOf(holder->object) < holder->cls->size;
    return isMember && (from.address == nullptr || !holdsPart(call, from, handle));
}

void lendResult(Call& call, const Lender& from, int index) {
    Handle* handle = findHandle(call, index);
    if (handle == nullptr || !handle->alive() || (handle->slot == 0 && (from.how & kPointsInto) == 0)) return;
    Record& record = recordAt(call, *handle, index);
    const Loan* known = loanOf(record);
    if ((known != nullptr && known->found) || handle == holderAt(call, from.holder)) return;
    const Handle* lender = holderAt(call, from.holder);
    if ((lender != nullptr && !lender->alive()) || isIndependent(call, from, record)) return;
    const bool looks = from.address != nullptr && !record.owns();
    if ((from.how & kPerhaps) != 0 && !(looks && holdsPart(call, from, *handle))) return;
    if (looks) {
        const RecordId id = idOf(record);
        Record& place = pushLender(call, from);
        if (call.state->find(id) != nullptr) lendFromPlace(call, place, from.how, record);
        return lua_pop(call.L, 1);
    }
    Record* holder = holderRecord(call, from.holder);
    if (known != nullptr ? known->place == nullptr : holder == nullptr || adoptPart(call, record, *holder)) {
        watchName(record, {from.name, (from.how & kMovable) != 0, from.holder == kState}, call.state->clock);
    }
}

template <class Visit>
int forEachResult(Call& call, int results, Visit visit) {
    if ((call.flags & kDestroying) != 0) settleDestroyed(call);
    if ((call.flags & kDeferredText) != 0) return results;
    call.reserveStack(4);
    const int top = lua_gettop(call.L);
    for (int index = top - results + 1; index <= top; ++index) {
        lua_type(call.L, index) == LUA_TTABLE ? forEachHandleIn(call, index, index, visit) : visit(index);
    }
    return results;
}

/// Whether the call has left the argument where it was, as a full inventory does. A callback may have freed it instead.
bool isDeclined(Call& call, const Received& received, const Record& argument) {
    const Lender& into = received.lender;
    if ((received.how & kDeclines) == 0 || into.address == nullptr || !argument.ties()->wasLuas) return false;
    if (received.invocations != call.state->invocations || into.shape->size(into.address) != received.size)
        return false;
    return !holdsPart(call, into, *argument.handle);
}

void finishReceived(Call& call, void* note, bool /*succeeded*/) {
    const Received& received = *static_cast<Received*>(note);
    const Handle* holder = holderAt(call, received.lender.holder);
    Record* argument = call.state->recordOf(holderAt(call, received.position));
    if (argument == nullptr || !argument->adopted) return;
    if (received.lender.holder != kState && (holder == nullptr || !holder->alive())) return;
    if (isDeclined(call, received, *argument)) return regainRecord(*call.state, *argument);
    const int top = lua_gettop(call.L);
    try {
        const RecordId id = idOf(*argument);
        lendResult(call, received.lender, call.stackIndex(received.position));
        Record* part = (received.how & kInsists) != 0 ? call.state->find(id) : nullptr;
        Loan* loan = part != nullptr ? loanOf(*part) : nullptr;
        if (loan != nullptr && loan->place != nullptr && !loan->found && !search(*part->parent(), *loan, true))
            endPart(*call.state, *part);
    } catch (...) {
        reportError(*call.state, std::current_exception());
    }
    lua_settop(call.L, top);
}

}  // namespace

void watchName(Record& part, const Watch& watch, std::uint64_t seen) {
    State& state = *part.handle->cls->state;
    if (watch.inAnyHolder && state.everyHolder == nullptr) state.everyHolder = std::make_shared<Lending>();
    Loan& loan = lendingOf(part).loan;
    const auto isSame = [&](const Watch& other) {
        return other.movable == watch.movable && other.inAnyHolder == watch.inAnyHolder &&
               std::strcmp(other.name, watch.name) == 0;
    };
    if (std::none_of(loan.watched.begin(), loan.watched.end(), isSame)) {
        loan.watched.push_back(watch);
        if (loan.watched.size() == 1) ++state.watchers;
    }
    loan.movable = loan.movable || watch.movable;
    loan.seen = seen;
    markLent(part);
}

std::uintptr_t addressIn(const Shape& shape, const Handle& handle) {
    const Ancestor* base = handle.cls->ancestor(shape.part);
    return numberOf(base != nullptr ? base->locate(handle.object) : handle.object);
}

Handle* holderAt(Call& call, int position) {
    if (position == 0) return call.selfHandle;
    return position > 0 && position <= call.count ? findHandle(call, call.stackIndex(position)) : nullptr;
}

Record* findPlace(State& state, const void* member, const Shape& shape) {
    const auto isIt = [&](const Record& found) {
        const Place* place = placeIn(found);
        return place != nullptr && found.handle->alive() &&
               (place->shape == &shape || *place->shape->type == *shape.type);
    };
    while (auto* record = state.identity.find<Record>(member, isIt)) {
        if (confirm(*record->handle) && record->handle->object == member) return record;
    }
    return nullptr;
}

void inheritLoan(Record& copy, const Record& original) {
    const Loan* loan = loanOf(original);
    if (loan == nullptr || copy.parent() != original.parent()) return;
    for (const Watch& watch : loan->watched) watchName(copy, watch, loan->seen);
}

Record* pushPlace(Call& call, void* box, const Shape& shape, unsigned how, const char* name) {
    State& state = *call.state;
    if ((call.flags & kDestroying) != 0) settleDestroyed(call);
    call.reserveStack(4);
    if ((how & (kUnrooted | kScoped)) == 0 && call.selfHandle != nullptr) holderRecord(call, 0);
    Record* record = findPlace(state, box, shape);
    const bool isKnown = record != nullptr && pushHandle(state, call.L, *record);
    if (!isKnown) {
        if (record != nullptr) lua_pop(call.L, 1);
        Class& cls = classFor(call, typeKey<Container>);
        RecordId* scope = (how & kScoped) != 0 ? &atEndOfCall(call, RecordId{0, 0}, expirePlace) : nullptr;
        call.protect([&] { record = &createPlace(call, cls, box, shape); });
        record->scoped = scope != nullptr;
        if (scope != nullptr) *scope = idOf(*record);
    }
    Place& place = *placeIn(*record);
    if (name != nullptr) place.name = name;
    place.how |= how & (kKeepsNothing | kOwnsPointees);
    if ((how & kMutable) != 0) record->handle->tag &= ~kConstHandle;
    const bool isTied =
        record->parent() != nullptr && (record->parent()->handle == call.selfHandle || loanOf(*record) != nullptr);
    if (!isTied && (how & (kUnrooted | kScoped)) == 0) {
        protectWith(call, -1, [&] { tieToOwner(call, *record, how, state.recordOf(call.selfHandle)); });
        if (record->parent() != nullptr) record->scoped = false;
    }
    return record;
}

unsigned accessTo(const Record& place) {
    return (place.handle->isConst() ? 0 : kMutable) | placeIn(place)->how | kUnrooted;
}

void lendElement(Call& call, Record& place, Record* part, const PartKey& key, bool isPointee) {
    const Shape& shape = *placeIn(place)->shape;
    if (part == nullptr || part->owns() || part->subclassed) return;
    if (isPointee && (placeIn(place)->how & kOwnsPointees) == 0) return;
    if (shape.walk == nullptr) {
        if (!isPointee) adoptPart(call, *part, place);
    } else if (Loan* loan = beginLoan(call, place, *part)) {
        loan->found = true;
        part->scoped = false;
        PartKey given;
        const bool byArgument =
            isKeyed(shape) && placeIn(place)->view != nullptr && argumentAsKey(call, shape, 1, given);
        if (!tryKey(place, *loan, byArgument ? given : key) && shape.find != nullptr) search(place, *loan, true);
    }
}

void* holderAs(Call& call, int holder, TypeKey key) {
    const Handle* handle = holderAt(call, holder);
    return handle != nullptr ? partOfType(*handle, key) : nullptr;
}

int lend(Call& call, const Member& member, unsigned how, int results, const Member* pointer) {
    Lender from(member, how);
    from.pointer = pointer;
    return forEachResult(call, results, [&](int index) { lendResult(call, from, index); });
}

int lendFromArgument(Call& call, int results, const void* container, TypeKey type, TypeKey lasting) {
    const auto isIt = [&](const Record& found) {
        const Place* place = placeIn(found);
        return found.handle->alive() &&
               (place != nullptr ? *place->shape->type == *type : found.handle->cls->key == lasting);
    };
    return forEachResult(call, results, [&](int index) {
        Record* part = call.state->recordOf(findHandle(call, index));
        Record* lender = call.state->identity.find<Record>(container, isIt);
        if (part == nullptr || lender == nullptr || part->ownsOrAdopted() || loanOf(*part) != nullptr) return;
        const Place* place = placeIn(*lender);
        if (place != nullptr && place->shape->walk != nullptr &&
            holdsPart(call, {{kState, "", lender->handle->object, place->shape}, 0}, *part->handle)) {
            return lendFromPlace(call, *lender, kMovable, *part);
        }
        protectWith(call, index, [&] { tieToOwner(call, *part, 0, lender); });
    });
}

int tieToWhole(Call& call, int results, TypeKey whole, std::size_t size, std::size_t alignment) {
    return forEachResult(call, results, [&](int index) {
        Record* part = call.state->recordOf(findHandle(call, index));
        if (part == nullptr || part->ownsOrAdopted() || isMember(*part)) return;
        const auto* member = static_cast<const char*>(part->handle->object);
        for (std::size_t offset = numberOf(member) % alignment; offset < size; offset += alignment) {
            const char* start = member - offset;
            const auto isIt = [&](const Record& found) {
                return &found != part && partOfType(*found.handle, whole) == start;
            };
            if (Record* owner = call.state->identity.find<Record>(start, isIt)) {
                adoptPart(call, *part, *owner);
                return;
            }
        }
    });
}

void offer(Call& call, const Member& member, unsigned how) {
    const Lender from(member, how);
    if (from.address == nullptr) return;
    const auto release = [](Call& ended, void* note, bool) {
        if (const int ref = static_cast<Offered*>(note)->ref; ref != LUA_NOREF) releaseRef(*ended.state, ref);
    };
    const RecordId place = idOf(pushLender(call, from));
    atEndOfCall(call, Offered{from, place, LUA_NOREF}, release, NoteKind::Offered).ref =
        tryAcquireRef(*call.state, call.L, -1);
    lua_pop(call.L, 1);
}

void lendOffered(Call& call, Record& record) {
    const Handle& handle = *record.handle;
    if (record.owns() || record.subclassed || record.scoped || (handle.cls->flags & kTracked) != 0) return;
    anyNote<Offered>(*call.outer, NoteKind::Offered, [&](const Offered& offered) {
        const Lender& from = offered.lender;
        Record* place = call.state->find(offered.place);
        if (loanOf(record) != nullptr) return true;
        if (place == nullptr || handle.cls->ancestor(from.shape->part) == nullptr || !confirm(*place->handle))
            return false;
        if ((from.how & kPerhaps) != 0 && !holdsPart(call, from, handle)) return false;
        lendFromPlace(call, *place, from.how, record);
        return true;
    });
}

void lendArgument(Call& call, const Member& member, int position, unsigned how) {
    const Lender lender(member, 0);
    if (Record* argument = (how & kOnce) != 0 ? call.state->recordOf(holderAt(call, position)) : nullptr) {
        const bool wasReceived = std::exchange(tiesOf(*argument).received, true);
        if (wasReceived && lender.address != nullptr && holdsPart(call, lender, *argument->handle))
            call.refuse(call.stackIndex(position),
                        join({"it is in ", member.name, " already, and would be deleted twice"}));
    }
    const std::size_t size =
        (how & kDeclines) != 0 && lender.address != nullptr ? lender.shape->size(lender.address) : 0;
    atEndOfCall(call, Received{lender, position, how, size, call.state->invocations}, finishReceived);
}

}  // namespace detail

void bequeaths(Call& call, const detail::Member& member, const detail::Member& heir) {
    const detail::Lender from(member, 0);
    const detail::Lender to(heir, 0);
    if (from.address == nullptr || to.address == nullptr) return;
    const detail::RecordId successor = idOf(pushLender(call, to));
    detail::Record& place = pushLender(call, from);
    if (call.state->find(placeIn(place)->heir) == nullptr) {
        detail::protectWith(call, -1, [&] {
            pushTableOf(*call.state, call.L, place, 1);
            if (const detail::Record* found = call.state->find(successor)) pushHandle(*call.state, call.L, *found);
            if (lua_gettop(call.L) == 3) lua_rawseti(call.L, 2, detail::kPeerKey);
            lua_settop(call.L, 1);
        });
        placeIn(place)->heir = successor;
    }
    detail::pin(call, lua_gettop(call.L), nullptr, 0);  // until it has lent its part
    lua_pop(call.L, 2);
}

int borrows(Call& call, int results, int holder) {
    return detail::forEachResult(call, results, [&](int index) {
        detail::Record* record = call.state->recordOf(detail::toHandle(call.L, index));
        detail::Record* owner = record != nullptr && !record->owns() ? detail::holderRecord(call, holder) : nullptr;
        if (owner != nullptr) detail::protectWith(call, index, [&] { detail::tieToOwner(call, *record, 0, owner); });
    });
}

}  // namespace genbindings

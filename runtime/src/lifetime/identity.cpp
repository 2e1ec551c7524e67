#include "identity.h"

#include "../convert/tables.h"
#include "../convert/write_back.h"
#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/protect.h"
#include "../core/stack.h"
#include "adoption.h"
#include "creation.h"
#include "genbindings/genbindings.h"
#include "genbindings/view_elements.h"
#include "objects.h"
#include "ownership.h"
#include "places.h"
#include "records.h"

namespace genbindings {
namespace detail {
namespace {

/// An object as its most derived bound class.
struct Target {
    Class* cls;
    void* object;
    ClassToken dynamicType;
};

/// Whether the record's object has a part of that type at that address. It reads nothing of the object.
GB_NOINLINE const Ancestor* partAt(const Record& record, void* address, TypeKey key) {
    const Ancestor* part = record.handle->cls->ancestor(key);
    if (part != nullptr) record.handle->cls->rememberCast(key, *part);
    return part != nullptr && (part->isVirtual || part->locate(record.handle->object) == address) ? part : nullptr;
}

/// Like partAt, but it may miss one.
GB_INLINE bool isKnownAs(const Handle& handle, void* address, TypeKey key) {
    if (handle.cls->key == key) return handle.object == address;
    const Cast& cast = handle.cls->recentCast(key);
    return cast.key == key && cast.apply(handle.object) == address;
}

inline Record* findRecord(const State& state, void* address, TypeKey key) {
    return state.identity.find<Record>(address, [&](const Record& found) {
        return GB_LIKELY(isKnownAs(*found.handle, address, key)) || partAt(found, address, key) != nullptr;
    });
}

std::ptrdiff_t offsetIn(const DynamicType& whole, void* part) {
    return static_cast<char*>(part) - static_cast<char*>(whole.object);
}

GB_COLD Target deepestDescendant(Class& base, void* object) {
    Target best{&base, object, {}};
    for (Class* candidate : base.descendants) {
        if ((candidate->flags & (kUnselected | kLuaSubclass)) != 0) continue;
        if (best.cls != &base && candidate->ancestors.size() <= best.cls->ancestors.size()) continue;
        const Ancestor* link = candidate->ancestor(base.key);
        void* derived = link != nullptr && link->info->down != nullptr ? link->info->down(object) : nullptr;
        // The cast may have crossed over to another copy of the base.
        if (derived != nullptr && link->locate(derived) == object) best = {candidate, derived, {}};
    }
    return best;
}

GB_COLD Target searchDescendants(Class& base, void* object, ClassToken type) {
    Target best = deepestDescendant(base, object);
    // A class that holds the base twice cannot stand for either copy, so each keeps a handle of its own.
    if (deepestDescendant(*best.cls, best.object).cls != best.cls) best = {&base, object, {}};
    const bool isSettled = best.cls != &base || base.descendants.empty();
    best.dynamicType = !type && isSettled ? ClassToken(ClassToken::kBoundClass, best.cls) : type;
    return best;
}

Target mostDerived(Class& cls, void* object) {
    if (cls.info == nullptr || cls.info->identify == nullptr) return {&cls, object, {}};
    const DynamicType dynamic = cls.info->identify(object);
    if (!dynamic.type) return dynamic.byRule ? searchDescendants(cls, object, {}) : Target{&cls, object, {}};
    if (cls.descendants.empty()) return {&cls, object, dynamic.type};
    Descent* descent = cls.descents;
    const std::ptrdiff_t origin = offsetIn(dynamic, object);
    while (descent != nullptr && !(descent->type == dynamic.type && descent->origin == origin)) descent = descent->next;
    if (descent == nullptr) {
        const Target best = searchDescendants(cls, object, dynamic.type);
        descent = cls.descents =
            new Descent{dynamic.type, origin, best.cls, offsetIn(dynamic, best.object), cls.descents};
    }
    if (descent->cls == &cls) return {&cls, object, dynamic.type};
    if (dynamic.byRule && descent->cls->ancestor(cls.key)->info->down(object) == nullptr) {
        return searchDescendants(cls, object, dynamic.type);
    }
    return {descent->cls, static_cast<char*>(dynamic.object) + descent->offset, dynamic.type};
}

bool isReplaced(const Record& record, ClassToken type) {
    return record.dynamicType().contradicts(type) && !record.owns() && !record.subclassed;
}

/// A handle made when the object was known only as one of its bases.
Record* findAsBase(State& state, const Target& target) {
    for (const Ancestor& ancestor : target.cls->ancestors) {
        void* address = ancestor.locate(target.object);
        const auto isBase = [&](const Record& found) {
            return found.handle->cls == ancestor.cls && found.handle->object == address &&
                   found.ownership != Ownership::Inline && found.ownership != Ownership::Counted &&
                   !isReplaced(found, target.dynamicType);
        };
        if (auto* record = state.identity.find<Record>(address, isBase)) return record;
    }
    return nullptr;
}

/// Whether it stood for a part that has gone from this address. If so, it has just been ended, or has followed.
bool isOutdated(const Record& record) {
    const void* address = record.handle->object;
    return record.handle->alive() && (!confirm(*record.handle) || record.handle->object != address);
}

/// Forgets handles of objects that evidently used to be here, and finds the object's own.
Record* findCurrent(State& state, const Target& target) {
    const auto isAny = [](const Record&) { return true; };
    if ((target.cls->flags & kHasAliases) == 0 && state.identity.find<Record>(target.object, isAny) == nullptr) {
        return nullptr;
    }
    const auto isStale = [&](const Record& found) {
        return isReplaced(found, target.dynamicType) &&
               (found.handle->object == target.object || partAt(found, target.object, target.cls->key) != nullptr);
    };
    while (auto* stale = state.identity.find<Record>(target.object, isStale)) {
        destroyRecord(state, *stale, Death::Destroyed);
    }
    Record* record = findRecord(state, target.object, target.cls->key);
    if (record == nullptr) record = findAsBase(state, target);
    return record != nullptr && isOutdated(*record) ? findCurrent(state, target) : record;
}

bool contains(const void* start, std::size_t size, const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(start) < size;
}

/// The argument or `self` of which the object is a member.
Record* containerOf(const Call& call, void* object, const Record* except) {
    Record* found = nullptr;
    anyOperand(call, [&](const Handle* handle) {
        Record* record = call.state->recordOf(handle);
        if (record != nullptr && record != except && handle->alive() &&
            contains(handle->object, handle->cls->size, object)) {
            found = record;
        }
        return found != nullptr;
    });
    return found;
}

/// The nearest record, from this one up, whose end the runtime will see.
Record* lifetimeRoot(Record* record) {
    while (record != nullptr && !record->ownsOrAdopted() && !record->scoped && !record->subclassed &&
           loanOf(*record) == nullptr) {
        record = record->parent();
    }
    return record;
}

struct Owner {
    Record* record;
    bool contains;
};

/// What a borrowed result has yet to be tied to, if anything.
Owner missingOwner(const Call& call, const Record& record, unsigned how, Record* source) {
    if (record.ownsOrAdopted() || record.subclassed || (how & (kUnrooted | kScoped)) != 0) return {};
    Record* container = containerOf(call, record.handle->object, &record);
    const bool independent = (record.handle->cls->flags & kTracked) != 0 || record.handle->cls->counted != nullptr;
    Record* owner = container != nullptr || independent ? container : lifetimeRoot(source);
    if (owner == nullptr || descendsFrom(record.parent(), *owner) || descendsFrom(owner, record)) return {};
    if (loanOf(record) != nullptr && record.parent() == nullptr) return {};
    return {owner, container != nullptr};
}

void index(State& state, Record& record, const Target& target) {
    record.handle->cls = target.cls;
    record.handle->object = target.object;
    detailsOf(record).dynamicType = target.dynamicType;
    state.identity.insert(target.object, &record);
    if ((target.cls->flags & kHasAliases) != 0) indexAliases(state, record);
}

/// Makes the handle on top of the stack take over from one that is dead or finalized.
GB_COLD void reattach(State& state, lua_State* L, Record& record, Handle& handle) {
    state.identity.separate(record);
    pushHandle(state, L, record);
    lua::pushUserValue(L, -1);
    lua::setUserValue(L, -3);
    lua_pop(L, 1);
    lua::pushRef(L, state.handles);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, static_cast<int>(record.slot));
    lua_pop(L, 1);
    Handle& old = *std::exchange(record.handle, &handle);
    handle = {kHandleTag | (old.tag & kConstHandle), std::exchange(old.slot, 0), old.cls, old.object};
    if (old.alive()) old.kill(Death::Finalized);
    lua::pushRef(L, handle.cls->metatable);
    lua_setmetatable(L, -2);
    lua::pushRef(L, state.anchors);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, static_cast<int>(record.slot));
    lua_pop(L, 1);
    record.anchored = record.anchorReserved = true;
    record.orphan = record.finalized = false;
    if (record.hasDetails) record.details->cached = 0;
    if (record.adopted) holdNewHandle(state, L, record);
    updateAnchor(state, record);
}

bool needsNewHandle(const Record& record) {
    if (record.orphan) return isReachable(*record.handle->cls->state, record);
    return record.finalized && record.ownership != Ownership::Inline;
}

/// `dying` is the object's old record, whose handle the collector has found but not yet finalized.
Record& createRecord(Call& call, Handle& handle, const Target& target, unsigned how, Record* dying) {
    State& state = *call.state;
    if (dying != nullptr) unindex(state, *dying);
    Record& record = attachRecord(state, call.L, handle);
    index(state, record, target);
    record.scoped = (how & kScoped) != 0;
    if (dying != nullptr && dying->ownership == Ownership::Shared) {
        giveShare(call, record, std::shared_ptr<void>(*static_cast<std::shared_ptr<void>*>(dying->details->owned)),
                  dying->boxed);
    } else if (dying != nullptr && dying->owns() && dying->ownership != Ownership::Counted) {
        setParent(state, call.L, record, *dying);
    } else if (target.cls->counted != nullptr && countingOf(*target.cls).retain != nullptr && !record.scoped &&
               containerOf(call, target.object, &record) == nullptr) {
        const CountInfo& counting = countingOf(*target.cls);
        record.details->owned = target.cls->counted->locate(target.object);
        counting.retain(record.details->owned);
        record.ownership = Ownership::Counted;
        record.destroy() = counting.release;
    } else if (const ClassInfo* info = target.cls->info;
               info != nullptr && info->findShare != nullptr && !record.scoped) {
        std::shared_ptr<void> share;
        info->findShare(target.object, &share);
        if (share != nullptr) giveShare(call, record, std::move(share));
    }
    return record;
}

/// Needs Lua errors to be allowed.
Record& pushTarget(Call& call, const Target& target, unsigned how) {
    State& state = *call.state;
    lua_State* L = call.L;
    Record* record = findCurrent(state, target);
    if (record == nullptr || needsNewHandle(*record) || !pushHandle(state, L, *record)) {
        if (record != nullptr && !needsNewHandle(*record)) lua_pop(L, 1);
        paceCollector(state, L, 0);
        auto* handle =
            ::new (lua_newuserdata(L, sizeof(Handle))) Handle{kHandleTag | kConstHandle, 0, target.cls, nullptr};
        record = findCurrent(state, target);  // finalizers may have run
        if (record != nullptr && needsNewHandle(*record)) {
            reattach(state, L, *record, *handle);
        } else if (record != nullptr && pushHandle(state, L, *record)) {
            lua_replace(L, -2);
        } else {
            if (record != nullptr) lua_pop(L, 1);
            return createRecord(call, *handle, target, how, record);
        }
    }
    if (record->handle->cls->ancestor(target.cls->key) == nullptr) {
        unindex(state, *record);
        index(state, *record, target);
        lua::pushRef(L, target.cls->metatable);
        lua_setmetatable(L, -2);
    }
    return *record;
}

void expireScoped(Call& call, void* id, bool /*succeeded*/) {
    Record* record = call.state->find(*static_cast<RecordId*>(id));
    if (record != nullptr && record->scoped) abandonRecord(*call.state, *record, Death::Expired);
}

/// Pushes the handle of a borrowed object if nothing about it has changed, which takes no allocation.
bool pushUnchanged(Call& call, Record& record, const Target& target, unsigned how) {
    const Handle& handle = *record.handle;
    if (record.owns() || record.finalized || (handle.tag & ~kConstHandle) != kHandleTag) return false;
    if (handle.cls != target.cls || handle.object != target.object || !(record.dynamicType() == target.dynamicType))
        return false;
    if (missingOwner(call, record, how, call.state->recordOf(call.selfHandle)).record != nullptr) return false;
    if (pushHandle(*call.state, call.L, record)) return true;
    lua_pop(call.L, 1);
    return false;
}

Record* finishPush(Call& call, Record& record, unsigned how) {
    if ((how & kMutable) != 0) record.handle->tag &= ~kConstHandle;
    if ((call.flags & kInvocation) != 0 && call.outer != nullptr) lendOffered(call, record);
    presentHandle(call, record);
    return &record;
}

GB_NOINLINE Record* pushObjectSlowly(Call& call, void* object, TypeKey key, unsigned how) {
    State& state = *call.state;
    Class& cls = classFor(call, key);
    if ((cls.flags & kTableForm) != 0 && (how & kInPlace) == 0) {
        const bool isLent =
            (call.flags & (kInvocation | kInTable)) == kInvocation && (how & (kMutable | kUnrooted)) == kMutable;
        isLent ? lendAsTable(call, cls, object) : pushAsTable(call, cls, object);
        return nullptr;
    }
    if ((how & (kUnrooted | kScoped)) == 0 && call.ownsTemporary(object)) {
        call.fail("the result refers to a copy made from an argument; pass an object rather than a table");
    }
    const Target target = mostDerived(cls, object);
    Record* known = findRecord(state, object, key);
    if (known != nullptr && pushUnchanged(call, *known, target, how)) return finishPush(call, *known, how);
    if (known != nullptr && isOutdated(*known)) return pushObjectSlowly(call, object, key, how);
    RecordId* scope = nullptr;
    if (known == nullptr || known->orphan) {
        Call* lender = (how & kScoped) != 0 ? &call : nullptr;
        if (lender == nullptr && state.callbackDepth != 0) lender = callbackAbove(call, object);
        if (lender != nullptr) scope = &atEndOfCall(*lender, RecordId{0, 0}, expireScoped);
        if (lender != nullptr) how |= kScoped;
    }
    if (known != nullptr && known->owns()) call.flags |= kHoldsObjects;  // so that its finalizer has to wait
    if (known != nullptr && isReplaced(*known, target.dynamicType)) {
        destroyRecord(state, *known, Death::Destroyed);
        return pushObjectSlowly(call, object, key, how);
    }
    Record* record = nullptr;
    allocating(call, [&] {
        record = &pushTarget(call, target, scope != nullptr ? how : how & ~kScoped);
        if (scope != nullptr) *scope = idOf(*record);
        if (scope != nullptr && known != nullptr) record->scoped = !record->ownsOrAdopted();
        tieToOwner(call, *record, how, state.recordOf(call.selfHandle));
    });
    return finishPush(call, *record, how);
}

}  // namespace

void tieToOwner(Call& call, Record& record, unsigned how, Record* source) {
    State& state = *call.state;
    const auto [owner, contains] = missingOwner(call, record, how, source);
    if (owner == nullptr) return;
    if ((contains && loanOf(record) == nullptr) || (record.parent() == nullptr && !record.scoped && !record.anchored)) {
        if (!record.heldByOwner) setParent(state, call.L, record, *owner);
    } else if (record.parent() != nullptr) {  // either may be its real owner
        pushTableOf(state, call.L, record, -1);
        pushHandle(state, call.L, *owner);
        lua_rawseti(call.L, -2, kOtherOwnerKey);
        lua_pop(call.L, 1);
    }
}

void forgetObject(State& state, void* object, TypeKey key) {
    while (Record* record = findRecord(state, object, key)) forgetRecord(state, *record);
}

void requireUnused(Call& call, void* object, TypeKey key) {
    const Record* record = findRecord(*call.state, object, key);
    if (record != nullptr && inUse(*call.state, *record, &call)) {
        refuseCall({"cannot replace the ", record->handle->cls->name, ": a running call is using it"});
    }
}

}  // namespace detail

GB_DIRECT detail::Record* Call::pushObject(void* object, TypeKey key, unsigned how) {
    if (GB_UNLIKELY(flags & detail::kDestroying)) detail::settleDestroyed(*this);
    if (object == nullptr) {
        lua_pushnil(L);
        return nullptr;
    }
    detail::Record* record = detail::findRecord(*state, object, key);
    if (GB_LIKELY(record != nullptr && record->owns() && !record->finalized && !record->exposed)) {
        if (GB_LIKELY(detail::pushHandle(*state, L, *record))) {
            if ((how & detail::kMutable) != 0) record->handle->tag &= ~detail::kConstHandle;
            return record;
        }
        lua_pop(L, 1);
    }
    return detail::pushObjectSlowly(*this, object, key, how);
}

GB_DIRECT int Call::returnObject(void* object, TypeKey key, unsigned how) {
    // Lua takes a call's result from the top of the stack, so the table that holds the handle may stay below it.
    if (GB_LIKELY((flags & (detail::kDefersText | detail::kProtected | detail::kDestroying)) == detail::kDefersText)) {
        const auto isIt = [&](const detail::Record& found) { return detail::isKnownAs(*found.handle, object, key); };
        const auto* record = state->identity.find<detail::Record>(object, isIt);
        if (record != nullptr && record->owns() && !record->finalized && !record->exposed &&
            !record->handle->isConst()) {
            lua::pushRef(L, record->anchored ? state->anchors : state->handles);
            if (GB_LIKELY(lua::rawGetIndex(L, -1, record->slot) == LUA_TUSERDATA)) return 1;
            lua_pop(L, 2);
        }
    }
    pushObject(object, key, how);
    return 1;
}

bool Call::ownsTemporary(const void* address) const {
    const detail::Temporary* temporary = (flags & detail::kNeedsFinish) != 0 ? temporaries : nullptr;
    while (temporary != nullptr && !detail::contains(temporary->object, temporary->size, address)) {
        temporary = temporary->next;
    }
    return temporary != nullptr;
}

int Call::view(int position, int results) {
    detail::Handle* source = position == 0 ? selfHandle : detail::findHandle(*this, stackIndex(position));
    const int top = lua_gettop(L);
    detail::forEachHandleIn(*this, top - results + 1, top, [&](int index) {
        detail::Handle& handle = *detail::toHandle(L, index);
        if (source == nullptr || &handle == source || !source->alive() || !handle.alive()) return;
        detail::Record* owner = &detail::recordAt(*this, *source, position == 0 ? 1 : stackIndex(position));
        // A small view passes on its own owner, or walking a list would build a chain.
        const detail::Record& given = *owner;
        const bool passesOn = given.small && given.parent() != nullptr;
        if (passesOn) owner = given.parent();
        if (!passesOn || detail::loanOf(given) == nullptr) owner = detail::lifetimeRoot(owner);
        if (owner == nullptr) return;
        detail::Record& record = detail::recordAt(*this, handle, index);
        if (detail::descendsFrom(owner, record) || detail::loanOf(record) != nullptr) return;
        detail::protectWith(*this, index, [&] { detail::setParent(*state, L, record, *owner); });
        if (passesOn) detail::inheritLoan(record, given);
    });
    return results;
}

}  // namespace genbindings

#include "records.h"

#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/protect.h"
#include "adoption.h"
#include "collector.h"
#include "listeners.h"
#include "objects.h"
#include "ownership.h"

namespace genbindings::detail {
namespace {

void unlink(Record& record) noexcept {
    if (GB_UNLIKELY(record.ties() != nullptr)) endLoan(record);
    if (record.parent() == nullptr) return;
    Details& own = *record.details;
    (own.previousSibling != nullptr ? own.previousSibling->details->nextSibling : own.parent->details->firstChild) =
        own.nextSibling;
    if (own.nextSibling != nullptr) own.nextSibling->details->previousSibling = own.previousSibling;
    own.parent = own.nextSibling = own.previousSibling = nullptr;
    own.cached = 0;
}

/// Whether the table on top of the stack is the one that holds the record.
bool isHeldIn(lua_State* L, const Record& record) {
    lua_rawgeti(L, -1, kHeldKey + static_cast<int>(record.details->heldAt));
    const bool held = record.heldByOwner && lua_touserdata(L, -1) == record.handle;
    lua_pop(L, 1);
    return held;
}

GB_NOINLINE void leaveOwnersTable(State& state, Record& record) noexcept {
    lua_State* spare = state.spare;
    const Record& root = rootOf(*record.parent());
    if (root.hasTable && pushTableOnSpare(state, root) && isHeldIn(spare, record)) {
        const int position = static_cast<int>(record.details->heldAt);
        lua_rawgeti(spare, -1, kHeldKey);
        lua_rawseti(spare, -2, kHeldKey + position);
        lua_pushinteger(spare, position);
        lua_rawseti(spare, -2, kHeldKey);
    }
    lua_settop(spare, 0);
    record.heldByOwner = false;
}

/// Puts the handle on top of the stack into the table below it, and returns its position.
int holdInTable(lua_State* L) {
    const auto freeAfter = [L](int position) {
        lua_rawgeti(L, -2, kHeldKey + position);
        const int next = lua_isnil(L, -1) ? position + 1 : static_cast<int>(lua_tointeger(L, -1));
        lua_pop(L, 1);
        return next;
    };
    const int position = freeAfter(0);
    lua_pushinteger(L, freeAfter(position));
    lua_rawseti(L, -3, kHeldKey);
    lua_rawseti(L, -2, kHeldKey + position);
    return position;
}

/// Leaves first, without recursion: a chain of views can be long.
GB_NOINLINE void endBorrowers(State& state, Record& record, Death death, bool objectLives) noexcept {
    const RecordId id = idOf(record);
    RecordId resume = id;
    while (record.generation == id.generation && record.firstChild() != nullptr) {
        Record* leaf = state.find(resume);
        if (leaf == nullptr) leaf = &record;
        const auto reportsItsEnd = [&] { return leaf != &record && leaf->adopted && leaf->subclassed; };
        while (leaf->firstChild() != nullptr && !reportsItsEnd()) leaf = leaf->firstChild();
        resume = leaf->parent() != nullptr ? idOf(*leaf->parent()) : id;
        if (reportsItsEnd()) {
            detachFromParent(state, *leaf);
        } else if (leaf->adopted || (objectLives && !leaf->owns())) {  // its adopter's destructor is yet to run
            abandonRecord(state, *leaf, death);
        } else {
            destroyRecord(state, *leaf, death);
        }
    }
}

/// A destructor called back into Lua, and may have shown it the dying object.
GB_COLD void forgetLateHandles(State& state, void* object) noexcept {
    const auto isBorrowed = [](const Record& record) { return !record.owns() && record.parent() == nullptr; };
    while (auto* late = state.identity.find<Record>(object, isBorrowed)) destroyRecord(state, *late, Death::Destroyed);
}

inline void freeSlot(State& state, Record& record) noexcept {
    if (GB_UNLIKELY(record.anchored)) setAnchor(state, record, false);
    recycleRecord(state, record);
}

/// `object` is null if others may have a share in it.
GB_INLINE void callDestructor(State& state, Destructor destroy, void* owned, void* object) noexcept {
    const unsigned invocations = state.invocations;
    try {
        destroy(owned);
    } catch (...) {
        reportError(state, std::current_exception());
    }
    if (GB_UNLIKELY(state.listening) && state.ledger->traceDue) traceDetached(state);
    if (GB_UNLIKELY(invocations != state.invocations) && object != nullptr) forgetLateHandles(state, object);
}

void runDestructor(State& state, Record& record, void* object) noexcept {
    const auto destroy = std::exchange(record.destroy(), nullptr);
    const bool unique = record.ownership == Ownership::Inline || record.ownership == Ownership::Heap;
    record.ownership = Ownership::Borrowed;
    if (destroy == nullptr) return;
    const UnwindBarrier barrier(state);
    callDestructor(state, destroy, record.hasDetails ? record.details->owned : object, unique ? object : nullptr);
}

GB_COLD void releaseEdges(State& state, Record& record) noexcept {
    Edges& edges = record.ties()->edges;
    for (std::uint32_t at = 0; at < edges.end(); ++at) {
        if (edges[at].kind != EdgeKind::Free) eraseEdge(state, record, at);
    }
}

}  // namespace

GB_NOINLINE void setAnchor(State& state, Record& record, bool anchored) noexcept {
    lua_State* spare = state.spare;
    lua::pushRef(spare, state.anchors);
    if (!anchored) {
        lua_pushboolean(spare, 0);
    } else if (!pushHandle(state, spare, record)) {
        return lua_pop(spare, 2);
    }
    lua_rawseti(spare, -2, static_cast<int>(record.slot));
    lua_pop(spare, 1);
    record.anchored = anchored;
    record.anchorReserved = true;
}

bool descendsFrom(const Record* record, const Record& ancestor) {
    while (record != nullptr && record != &ancestor) record = record->parent();
    return record != nullptr;
}

bool isMember(const Record& record) {
    if (record.parent() == nullptr) return false;
    const Handle& whole = *record.parent()->handle;
    return reinterpret_cast<std::uintptr_t>(record.handle->object) - reinterpret_cast<std::uintptr_t>(whole.object) <
           whole.cls->size;
}

GB_NOINLINE void reserveAnchor(State& state, lua_State* L, Record& record) {
    if (record.anchorReserved) return;
    lua::pushRef(L, state.anchors);
    lua_pushboolean(L, 0);
    lua_rawseti(L, -2, static_cast<int>(record.slot));
    lua_pop(L, 1);
    record.anchorReserved = true;
}

void pushTableOf(State& state, lua_State* L, Record& record, int index, int edges) {
    if (record.hasTable) return lua::pushUserValue(L, index);
    index = lua::absoluteIndex(L, index);
    reserveAnchor(state, L, record);
    lua_createtable(L, kPeerKey + edges, 0);
    if (GB_UNLIKELY(record.hasTable)) {  // a script's finalizer has just given it one
        lua_pop(L, 1);
        return lua::pushUserValue(L, index);
    }
    if (lua::kAnyUserValue) {  // until now the user value was the parent itself
        lua::pushUserValue(L, index);
        lua_rawseti(L, -2, kParentKey);
    }
    lua_pushvalue(L, -1);
    lua::setUserValue(L, index);
    record.hasTable = true;
    chargeForTable(state);
}

void holdByOwner(State& state, lua_State* L, Record& record) {
    const RecordId id = idOf(record);
    const int top = lua_gettop(L);
    if (pushHandle(state, L, rootOf(record))) {
        pushTableOf(state, L, rootOf(record), -1);
        if (state.find(id) != nullptr && !isHeldIn(L, record) && pushHandle(state, L, record)) {
            record.details->heldAt = static_cast<std::uint32_t>(holdInTable(L)) & ((1U << kIdSlotBits) - 1);
            record.heldByOwner = true;
        }
    }
    lua_settop(L, top);
}

void setParent(State& state, lua_State* L, Record& record, Record& parent) {
    const RecordId parentId = idOf(parent);
    const bool needsTable = record.hasTable || !lua::kAnyUserValue;
    if (needsTable) pushTableOf(state, L, record, -1);
    if (state.find(parentId) == nullptr) throw std::runtime_error("the result's owner was destroyed meanwhile");
    Details& own = detailsOf(record);
    Details& parents = detailsOf(parent);
    pushHandle(state, L, parent);
    if (needsTable) {
        lua_rawseti(L, -2, kParentKey);
        lua_pop(L, 1);
    } else {
        lua::setUserValue(L, -2);
    }
    unlink(record);
    own.parent = &parent;
    own.nextSibling = std::exchange(parents.firstChild, &record);
    if (own.nextSibling != nullptr) own.nextSibling->details->previousSibling = &record;
    if ((parent.handle->tag & kLentHandle) != 0) markLent(record);
}

void detachFromParent(State& state, Record& record) noexcept {
    if (record.parent() == nullptr) return;
    lua_State* spare = state.spare;
    if (record.heldByOwner) leaveOwnersTable(state, record);
    unlink(record);
    if (pushHandle(state, spare, record)) {
        if (record.hasTable) {
            lua::pushUserValue(spare, -1);
            for (const int key : {kParentKey, kOtherOwnerKey}) {
                lua_pushinteger(spare, key);
                lua::eraseKey(spare, -2);
            }
        } else if (lua::kAnyUserValue) {
            lua_pushnil(spare);
            lua::setUserValue(spare, -2);
        }
    }
    lua_settop(spare, 0);
}

GB_DIRECT bool pushHandle(State& state, lua_State* L, const Record& record) {
    const bool found = pushHandleOverTable(state, L, record);
    lua_replace(L, -2);
    return found;
}

GB_DIRECT bool pushTableOnSpare(State& state, const Record& record) {
    if (!pushHandleOverTable(state, state.spare, record)) return false;
    lua::pushUserValue(state.spare, -1);
    return true;
}

GB_DIRECT bool isReachable(State& state, const Record& record) {
    if (record.anchored) return true;
    const bool reachable = pushHandleOverTable(state, state.spare, record);
    lua_pop(state.spare, 2);
    return reachable;
}

void indexAliases(State& state, Record& record) {
    void* object = record.handle->object;
    for (const Ancestor& ancestor : record.handle->cls->ancestors) {
        void* address = ancestor.locate(object);
        if (!state.identity.has(address, record)) {
            tiesOf(record).aliases.push_back(address);
            state.identity.insert(address, &record);
        }
    }
}

GB_DIRECT void unindex(State& state, Record& record) noexcept {
    if (record.handle->object != nullptr) state.identity.erase(record.handle->object, &record);
    if (record.ties() == nullptr) return;
    for (void* address : record.ties()->aliases) state.identity.erase(address, &record);
    record.ties()->aliases.clear();
}

bool hasUnseenHolders(const Record& record) {
    if (record.ownership == Ownership::Counted) return countingOf(*record.handle->cls).count == nullptr;
    const Box* box = boxOf(record);
    return box != nullptr && box->holders == nullptr;
}

bool sharedElsewhere(const Record& record) {
    if (record.ownership == Ownership::Shared) {
        if (static_cast<std::shared_ptr<void>*>(record.details->owned)->use_count() > 1) return true;
        const Box* box = boxOf(record);
        return box != nullptr && box->holders != nullptr && box->holders(*box) > 1;
    }
    if (record.ownership != Ownership::Counted) return false;
    return !hasUnseenHolders(record) && countingOf(*record.handle->cls).count(record.details->owned) > 1;
}

void updateAnchor(State& state, Record& record) noexcept {
    bool wanted = record.finalized || (record.orphan && !record.adopted) || record.exposed || record.lingering;
    if (!wanted && !record.adopted && (record.hasPeer || keepsAnything(record))) {
        // What Lua attached to an object must last as long as C++ may have the object.
        wanted = record.owns() ? sharedElsewhere(record) : !record.heldByOwner || keepsAnything(record);
    }
    if (wanted != record.anchored) setAnchor(state, record, wanted);
    if (wanted && record.ownership >= Ownership::Shared && !record.exposed) armSweep(state);  // to look again
}

GB_DIRECT bool inUse(const State& state, const Record& record, const Call* except) {
    const auto uses = [&](const Handle* handle) { return descendsFrom(state.recordOf(handle), record); };
    for (const Call* call = state.current; call != nullptr; call = call->outer) {
        if (call != except && (call->created == &record || anyOperand(*call, uses))) return true;
    }
    return false;
}

const char* whoNeeds(const State& state, const Record& record, const Call* except) {
    if (record.owns() && outsideKeepers(state, record) != 0) return kKeptProblem;
    return inUse(state, record, except) ? kInUseProblem : nullptr;
}

void destroyWhenUnwatched(State& state, Record& record) noexcept {
    record.handle->kill(Death::Destroyed);
    record.finalized = true;
    armSweep(state);
}

void queueReleased(State& state, const Record& record) noexcept {
    try {
        state.released.push_back(idOf(record));
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): a sweep is armed while anything is finalized
    }
}

void destroyReleased(State& state) noexcept {
    if (state.ledger != nullptr && state.ledger->traceDue) traceDetached(state);
    if (state.draining) return;  // a loop, not recursion: chains of keepers can be long
    state.draining = true;
    while (!state.released.empty()) {
        Record* record = state.find(state.released.back());
        state.released.pop_back();
        if (record == nullptr) continue;
        if (!record->ownsOrAdopted() && !record->handle->alive() && !record->orphan) {
            destroyRecord(state, *record, Death::Destroyed);  // see endAdoptee
        } else if ((record->finalized || record->bundle) && record->owns() && !mustWait(state, *record)) {
            releaseRecord(state, *record, Death::Finalized);
        }
    }
    state.draining = false;
}

GB_DIRECT void destroyRecord(State& state, Record& record, Death death) noexcept {
    Handle& handle = *record.handle;
    const RecordId id = idOf(record);
    if (handle.alive()) handle.kill(death);
    unindex(state, record);
    if (GB_UNLIKELY(record.firstChild() != nullptr)) {
        endBorrowers(state, record, death, false);
        if (state.find(id) == nullptr) return;  // a view's destructor ended it
    }
    if (GB_UNLIKELY(record.adopted)) leaveAdopter(state, record);
    // A script may hold on to the dead handle, which must not keep the owner alive.
    if (GB_UNLIKELY(death != Death::Finalized) && !record.owns()) detachFromParent(state, record);
    if (GB_UNLIKELY(record.heldByOwner) && record.parent() != nullptr) leaveOwnersTable(state, record);
    unlink(record);
    // The record is out of reach from here on, but an anchor still holds the memory that the object may be in.
    record.handle = nullptr;
    handle.slot = 0;
    // A callback from the destructor may start a sweep, which cannot see what this record needs.
    const int defers = keepsAnything(record) ? 1 : 0;
    state.deferring += defers;
    runDestructor(state, record, handle.object);
    state.deferring -= defers;
    if (GB_LIKELY(defers == 0)) return freeSlot(state, record);
    releaseEdges(state, record);
    freeSlot(state, record);
    destroyReleased(state);
}

GB_DIRECT void destroyLoneRecord(State& state, Record& record) noexcept {
    Handle& handle = *record.handle;
    const Destructor destroy = record.destroy();
    state.identity.erase(handle.object, &record);
    recycleRecord(state, record);
    handle.kill(Death::Finalized);
    handle.slot = 0;
    if (destroy != nullptr) callDestructor(state, destroy, handle.object, handle.object);
}

GB_COLD void abandonRecord(State& state, Record& record, Death death) noexcept {
    const RecordId id = idOf(record);
    record.handle->kill(death);
    endBorrowers(state, record, death, true);
    if (state.find(id) == nullptr) return;
    const bool holdsAdopter = record.adopted && record.keepers() > 1;  // for those that keep it
    if (!keepsAnything(record) && !holdsAdopter) return destroyRecord(state, record, death);
    detachFromParent(state, record);
    record.orphan = true;
    record.scoped = record.exposed = false;
    updateAnchor(state, record);
    // Its finalizer is due, and would free it.
    if (!record.anchored && !record.adopted) return destroyRecord(state, record, death);
    runDestructor(state, record, nullptr);
}

GB_DIRECT void releaseRecord(State& state, Record& record, Death death) noexcept {
    if (GB_UNLIKELY(record.ownership >= Ownership::Shared) && (keepsAnything(record) || record.subclassed)) {
        const bool uncounted = hasUnseenHolders(record);
        if (record.subclassed && (uncounted || sharedElsewhere(record)) && record.anchored) {
            return runDestructor(state, record, nullptr);  // borrowed from now on, until it reports its death
        }
        if (uncounted || sharedElsewhere(record)) return abandonRecord(state, record, death);
    }
    destroyRecord(state, record, death);
}

void forgetRecord(State& state, Record& record) noexcept {
    if (record.ownership != Ownership::Shared) record.destroy() = nullptr;
    destroyRecord(state, record, Death::Destroyed);
}

}  // namespace genbindings::detail

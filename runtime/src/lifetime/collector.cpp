#include "collector.h"

#include "../core/link.h"
#include "../core/protect.h"
#include "records.h"

namespace genbindings::detail {
namespace {

bool hasLuaHalf(const Record& record) { return record.hasPeer || keepsAnything(record); }

/// Whether a borrower's finalizer is still to come. If Lua has skipped it for lack of memory, its handle is freed
/// memory, so the owner waits rather than touch it.
GB_COLD bool awaitsBorrower(State& state, const Record& owner) {
    for (const Record* borrower = owner.firstChild; borrower != nullptr;) {
        const bool reachable = pushHandle(state, state.spare, *borrower);
        lua_pop(state.spare, 1);
        if (!reachable) return true;
        const Record* next = borrower->firstChild;
        for (; next == nullptr && borrower != &owner; borrower = borrower->parent) next = borrower->nextSibling;
        borrower = next;
    }
    return false;
}

/// Whether something other than a keeper needs a finalized object.
inline bool isNeeded(const State& state, const Record& record) {
    if (state.closing) return false;
    if (GB_UNLIKELY(record.firstChild != nullptr) && awaitsBorrower(*record.handle->cls->state, record)) return true;
    if (state.deferring > 0 && (record.destroy != nullptr || keepsAnything(record))) return true;
    if (record.ownership >= Ownership::Shared && hasLuaHalf(record) && sharedElsewhere(record)) return true;
    return state.current != nullptr && inUse(state, record);
}

/// Anchors the handle at index 1, whose weak entry is gone.
GB_COLD bool resurrect(State& state, lua_State* L, Record& record) {
    const auto anchor = [&] {
        lua::pushRef(L, state.anchors);
        lua_pushvalue(L, 1);
        lua_rawseti(L, -2, static_cast<int>(record.slot));
        lua_pop(L, 1);
    };
    lua::pushRef(L, state.anchors);
    const bool reserved = lua::rawGetIndex(L, -1, record.slot) != LUA_TNIL;
    lua_pop(L, 2);
    if (reserved) anchor();  // without a protected call, which itself needs memory
    record.anchored = reserved || tryLua(state, L, 1, anchor);
    record.finalized = record.anchored;
    return record.anchored;
}

/// lua_close runs finalizers from no function, and without clearing weak tables first.
GB_COLD void noticeClosing(State& state, lua_State* L, const Record& record) {
    lua_Debug caller;
    if (lua_getstack(L, 1, &caller) == 0) {
        if (pushHandle(state, L, record)) releaseWaiters(*state.link);  // a destructor may join their threads
        lua_pop(L, 1);
    }
}

/// Follows edges depth first from `start`, marks what it reaches, and lists each record after all that it keeps.
GB_COLD void visitKept(State& state, Record& start, std::vector<RecordId>* finished) {
    struct Step {
        Record* record;
        Edges::iterator next;
    };
    std::vector<Step> path;
    const auto enter = [&](Record& record) {
        if (record.marked) return;
        record.marked = true;
        path.push_back({&record, record.ties != nullptr ? record.ties->edges.begin() : Edges::iterator()});
    };
    for (enter(start); !path.empty();) {
        Step& step = path.back();
        if (step.record->ties == nullptr || step.next == step.record->ties->edges.end()) {
            if (finished != nullptr) finished->push_back(idOf(*step.record));
            path.pop_back();
        } else if (Record* kept = state.find((step.next++)->second.owner)) {
            enter(*kept);
        }
    }
}

template <class Visit>
void forEachRecord(State& state, Visit visit) {
    for (std::uint32_t slot = 1; slot < state.slotCount; ++slot) {
        if (state.record(slot).handle != nullptr) visit(state.record(slot));
    }
}

bool isGarbage(const State& state, const Record& record) {
    return record.finalized && (record.owns() || !(record.orphan || record.subclassed)) && !isNeeded(state, record);
}

/// Destroys the finalized objects that only other finalized objects keep, keepers first.
GB_COLD void destroyGarbage(State& state) noexcept {
    std::vector<RecordId> order;
    try {
        forEachRecord(state, [](Record& record) { record.marked = false; });
        forEachRecord(state, [&](Record& record) {
            if (keepsAnything(record) && !isGarbage(state, record)) visitKept(state, record, nullptr);
        });
        forEachRecord(state, [&](Record& record) {
            if (isGarbage(state, record)) visitKept(state, record, &order);
        });
    } catch (const std::bad_alloc&) {
        return;
    }
    for (auto id = order.rbegin(); id != order.rend(); ++id) {
        Record* record = state.find(*id);
        if (record != nullptr && isGarbage(state, *record)) releaseRecord(state, *record, Death::Finalized);
    }
}

/// Lua frees a handle unfinalized if it lacks the memory to call the finalizer. Such a record gets a stand-in.
GB_COLD void replaceLostHandles(State& state, Handle& standIn) {
    forEachRecord(state, [&](Record& record) {
        const bool reachable = pushHandle(state, state.spare, record);
        lua_pop(state.spare, 1);
        if (reachable) return;
        record.handle = &standIn;
        if (record.ownership == Ownership::Inline) record.destroy = nullptr;  // it was in the handle's memory
        if (record.owns()) record.ownership = Ownership::Heap;
    });
}

GB_COLD int sweep(lua_State* L) {
    auto& state = upvalue<State>(L);
    state.sweepArmed = false;
    if (state.closing) return 0;
    claimThread(*state.link);
    destroyGarbage(state);
    forEachRecord(state, [&](Record& record) {
        if (record.ownership >= Ownership::Shared) updateAnchor(state, record);
        if (record.finalized && !record.orphan) armSweep(state);
    });
    return 0;
}

}  // namespace

GB_DIRECT bool mustWait(const State& state, const Record& record) {
    return record.keepers != 0 || isNeeded(state, record);
}

int finalizeHandle(lua_State* L) {
    Handle* handle = toHandle(L, 1);
    if (handle == nullptr) return 0;
    if (handle->slot == 0) {
        if (handle->alive()) handle->kill(Death::Finalized);
        return 0;
    }
    State& state = *handle->cls->state;
    Record& record = state.record(handle->slot);
    if (record.anchored) return 0;  // the state is closing, and will see to it last
    if (GB_UNLIKELY(state.link->hasCallbacks) && record.destroy != nullptr) {
        claimThread(*state.link);
        noticeClosing(state, L, record);
    }
    if (GB_LIKELY(isLone(record) && state.current == nullptr && state.deferring == 0)) {
        destroyLoneRecord(state, record);
        return 0;
    }
    if (GB_UNLIKELY(mustWait(state, record)) && (resurrect(state, L, record) || lua::finalizeAgain(L, 1))) {
        armSweep(state);
        return 0;
    }
    if (GB_UNLIKELY(record.ownership == Ownership::Counted) && (keepsAnything(record) || record.subclassed)) {
        resurrect(state, L, record);  // it may live on in C++
    }
    releaseRecord(state, record, Death::Finalized);
    return 0;
}

/// Leaves a piece of garbage whose finalizer sweeps.
GB_COLD void armSweep(State& state) noexcept {
    if (state.sweepArmed || state.closing) return;
    state.sweepArmed = true;
    lua_State* L = state.mainThread;
    ++state.deferring;  // allocating may run finalizers, in the middle of the caller's bookkeeping
    state.sweepArmed = tryLua(state, L, kPassNothing, [&] {
        lua_newuserdata(L, 1);
        lua_createtable(L, 0, 1);
        pushClosure(L, sweep, &state);
        lua_setfield(L, -2, "__gc");
        lua_setmetatable(L, -2);
        lua_pop(L, 1);
    });
    --state.deferring;
}

GB_COLD void destroyAllRecords(State& state) noexcept {
    Handle standIn{kHandleTag, 0, state.classes.empty() ? nullptr : state.classes.front(), nullptr};
    replaceLostHandles(state, standIn);
    // What C++ owns keeps its objects to the last, since Lua's objects may own it.
    for (bool any = true; any;) {
        forEachRecord(state, [](Record& record) { record.finalized = record.finalized || record.owns(); });
        destroyGarbage(state);
        forEachRecord(state, [&](Record& record) {
            if (!record.owns()) destroyRecord(state, record, Death::Finalized);
        });
        destroyGarbage(state);
        any = false;
        forEachRecord(state, [&](Record& record) { any = any || !record.finalized || !record.owns(); });
    }
    forEachRecord(state, [&](Record& record) { destroyRecord(state, record, Death::Finalized); });
}

}  // namespace genbindings::detail

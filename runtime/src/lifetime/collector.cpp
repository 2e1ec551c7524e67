#include "collector.h"

#include "../core/link.h"
#include "../core/protect.h"
#include "../core/slots.h"
#include "edge_walk.h"
#include "listeners.h"
#include "records.h"

namespace genbindings::detail {
namespace {

bool hasLuaHalf(const Record& record) { return record.hasPeer || keepsAnything(record); }

/// Whether a borrower's finalizer is still to come. If Lua has skipped it for lack of memory, its handle is freed
/// memory, so the owner waits rather than touch it. One that is cached lasts as long as its parent's.
GB_COLD bool awaitsBorrower(State& state, const Record& owner) {
    for (const Record* borrower = owner.firstChild(); borrower != nullptr;) {
        if (borrower->details->cached == 0 && !isReachable(state, *borrower)) return true;
        const Record* next = borrower->firstChild();
        for (; next == nullptr && borrower != &owner; borrower = borrower->parent())
            next = borrower->details->nextSibling;
        borrower = next;
    }
    return false;
}

/// Whether something other than a keeper needs a finalized object.
inline bool isNeeded(const State& state, const Record& record) {
    if (state.closing) return false;
    if (record.lingering || record.spared || record.wasSpared) return true;
    if (GB_UNLIKELY(record.firstChild() != nullptr) && awaitsBorrower(*record.handle->cls->state, record)) return true;
    if (state.deferring > 0 && (record.destroy() != nullptr || keepsAnything(record))) return true;
    if (record.ownership >= Ownership::Shared && hasLuaHalf(record) && sharedElsewhere(record)) return true;
    return state.current != nullptr && inUse(state, record);
}

/// lua_close runs finalizers from no function, and without clearing weak tables first.
GB_COLD void noticeClosing(State& state, lua_State* L, const Record& record) {
    lua_Debug caller;
    if (lua_getstack(L, 1, &caller) == 0) {
        if (pushHandle(state, L, record)) releaseWaiters(*state.link);  // a destructor may join their threads
        lua_pop(L, 1);
    }
}

bool isGarbage(const State& state, const Record& record) {
    return record.finalized && (record.ownsOrAdopted() || !(record.orphan || record.subclassed)) &&
           !isNeeded(state, record);
}

/// Each keeper stands after all that it keeps. What leads to a listener is `early`, since that may need the rest.
GB_COLD std::vector<RecordId> garbageInOrder(State& state) {
    std::vector<RecordId> order;
    EdgeWalk walk(state, &order);
    forEachRecord(state, [&](Record& record) {
        const std::size_t first = order.size();
        if (!isGarbage(state, record) || !walk.from(record)) return;
        for (std::size_t i = first; i < order.size(); ++i) state.find(order[i])->early = true;
    });
    return order;
}

/// Lua frees a handle unfinalized if it lacks the memory to call the finalizer. Such a record gets a stand-in.
GB_COLD void replaceLostHandles(State& state, Handle& standIn) {
    forEachRecord(state, [&](Record& record) {
        if (isReachable(state, record)) return;
        state.identity.leaveBucket(record);
        record.handle = &standIn;
        if (record.ownership == Ownership::Inline) record.destroy() = nullptr;  // it was in the handle's memory
        if (record.owns()) record.ownership = Ownership::Heap;
    });
}

GB_COLD int sweep(lua_State* L) {
    auto& state = upvalue<State>(L);
    state.sweepArmed = false;
    if (state.closing) return 0;
    claimThread(*state.link);
    state.sweepDue = true;
    if (state.listening) noticeCycle(state);
    catchUp(state);
    forEachRecord(state, [&](Record& record) {
        if (record.ownership >= Ownership::Shared) updateAnchor(state, record);
        if (record.finalized && !record.orphan) armSweep(state);
    });
    return 0;
}

/// False if that has dealt with the handle.
GB_NOINLINE bool lookOutForListeners(State& state, lua_State* L, const Handle& handle) {
    claimThread(*state.link);
    noticeCycle(state);
    if (state.ledger->traceDue) traceDetached(state);
    Record* record = state.recordOf(&handle);
    if (record == nullptr || record->anchored) return false;
    if (hasListeners(*record) && !isReachable(state, *record) && resurrect(state, L, 1, *record)) {
        endDeadHolders(state);
        armSweep(state);
        return false;
    }
    if (state.sparesAll) state.ledger->sparing = record->spared = true;
    return true;
}

GB_NOINLINE int finalizeTied(State& state, lua_State* L, Record& record) {
    if (GB_UNLIKELY(mustWait(state, record)) && (resurrect(state, L, 1, record) || lua::finalizeAgain(L, 1))) {
        if (state.deferring > 0) {
            queueReleased(state, record);
            catchUp(state);
        }
        armSweep(state);
        return 0;
    }
    if (GB_UNLIKELY(record.ownership == Ownership::Counted) && (keepsAnything(record) || record.subclassed)) {
        resurrect(state, L, 1, record);  // it may live on in C++
    }
    releaseRecord(state, record, Death::Finalized);
    return 0;
}

template <class Stack>
int finalizeHandle(lua_State* L) {
    Handle* handle = ifTagged(Stack(L).possibleHandle(1));
    if (handle == nullptr) return 0;
    if (handle->slot == 0) {
        if (handle->alive()) handle->kill(Death::Finalized);
        return 0;
    }
    State& state = *handle->cls->state;
    if (GB_UNLIKELY(state.listening) && !lookOutForListeners(state, L, *handle)) return 0;
    Record& record = state.record(handle->slot);
    if (record.anchored) return 0;  // the state is closing, and will see to it last
    if (GB_UNLIKELY(record.hasTable)) noteDeadTable(state);
    if (GB_UNLIKELY(state.link->hasCallbacks) && record.destroy() != nullptr) {
        claimThread(*state.link);
        noticeClosing(state, L, record);
    }
    if (GB_LIKELY(isLone(record) && state.current == nullptr && state.deferring == 0 && !record.spared)) {
        destroyLoneRecord(state, record);
        return 0;
    }
    return finalizeTied(state, L, record);
}

}  // namespace

GB_DIRECT bool mustWait(const State& state, const Record& record) {
    if (record.ties() != nullptr && record.ties()->adoptees != 0) return true;
    return (record.keepers() != 0 && record.ownsOrAdopted()) || isNeeded(state, record);
}

GB_COLD bool resurrect(State& state, lua_State* L, int index, Record& record) {
    const auto anchor = [&](int handle) {
        lua::pushRef(L, state.anchors);
        lua_pushvalue(L, handle);
        lua_rawseti(L, -2, static_cast<int>(record.slot));
        lua_pop(L, 1);
    };
    const bool reserved = record.anchorReserved;
    if (reserved) anchor(index);  // without a protected call, which itself needs memory
    record.anchored = reserved || tryLua(state, L, index, [&] { anchor(1); });
    record.finalized = record.anchorReserved = record.anchored;
    return record.anchored;
}

GB_COLD bool markNeeded(State& state) noexcept {
    bool mayBeKept = false;
    forEachRecord(state, [&](Record& record) {
        record.marked = !isGarbage(state, record);
        record.early = false;
        if (record.marked) return;
        mayBeKept = mayBeKept || record.keepers() != 0 || (record.hasTies && record.ties()->adoptees != 0);
    });
    if (!mayBeKept) return true;  // no walk could reach any garbage
    forEachRecord(state, [](Record& record) { record.marked = false; });
    try {
        EdgeWalk walk(state, nullptr);
        forEachRecord(state, [&](Record& record) {
            const bool keeps = record.adopted ? !record.orphan : keepsAnything(record);
            if (keeps && !isGarbage(state, record)) walk.from(record);
        });
    } catch (const std::bad_alloc&) {
        return false;
    }
    return true;
}

GB_COLD void destroyGarbage(State& state) noexcept {
    state.sweepDue = false;
    std::vector<RecordId> order;
    try {
        if (markNeeded(state)) order = garbageInOrder(state);
    } catch (const std::bad_alloc&) {
        return;
    }
    for (const bool early : {true, false}) {
        for (auto id = order.rbegin(); id != order.rend(); ++id) {
            Record* record = state.find(*id);
            if (record != nullptr && record->early != early) continue;
            if (record != nullptr && !record->adopted && isGarbage(state, *record))
                releaseRecord(state, *record, Death::Finalized);
        }
    }
}

void catchUp(State& state) noexcept {
    if (state.deferring == 0) {
        if (state.listening && state.ledger->holdersDue) endDeadHolders(state);
        if (state.listening && state.ledger->reviewDue) reviewSpared(state);
        if (state.sweepDue) destroyGarbage(state);
        return destroyReleased(state);
    }
    if (state.current == nullptr || hasLatestNote(*state.current, NoteKind::CatchUp)) return;
    const auto finish = [](Call& call, void*, bool) {
        State& ended = *call.state;
        if (ended.deferring != 0 || ended.closing) return;
        if (ended.uncharged >= kChargeBatch) tryLua(ended, call.L, kPassNothing, [&] { payCharges(ended, call.L); });
        catchUp(ended);
    };
    try {
        atEndOfCall(*state.current, 0, finish, NoteKind::CatchUp);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the next sweep does it
    }
}

lua_CFunction finalizerFor(const State& state) {
    return readsSlots(state) ? finalizeHandle<DirectStack> : finalizeHandle<ApiStack>;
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
        forEachRecord(state, [](Record& record) { record.finalized = record.finalized || record.ownsOrAdopted(); });
        destroyGarbage(state);
        forEachRecord(state, [&](Record& record) {
            if (!record.ownsOrAdopted()) destroyRecord(state, record, Death::Finalized);
        });
        destroyGarbage(state);
        any = false;
        forEachRecord(state, [&](Record& record) { any = any || !record.finalized || !record.ownsOrAdopted(); });
    }
    forEachRecord(state, [&](Record& record) { destroyRecord(state, record, Death::Finalized); });
}

}  // namespace genbindings::detail

#include "listeners.h"

#include <algorithm>

#include "../core/link.h"
#include "captures.h"
#include "collector.h"
#include "genbindings/listener.h"
#include "keep.h"
#include "operands.h"
#include "pacing.h"
#include "records.h"

namespace genbindings::detail {
namespace {

int usesOf(const Slot& callback) { return callback.uses.load(std::memory_order_acquire); }
bool isHung(const Slot& callback) { return callback.hung.load(std::memory_order_relaxed); }
template <class SlotOrListed>
Record* holderOf(const State& state, const SlotOrListed& callback) {
    return callback.holder != 0 ? &state.record(callback.holder) : nullptr;
}

/// `visit` may run Lua code, which may drop callbacks, and so move the entry.
template <class Visit>
void forEachListener(Ledger& ledger, Visit visit) {
    for (std::size_t i = ledger.listeners.size(); i-- > 0;) {
        if (i < ledger.listeners.size()) visit(ledger.listeners[i]);
    }
}

Listed& entryOf(const State& state, const Slot& callback) { return state.ledger->listeners[callback.listed - 1]; }

void setHung(const State& state, Slot& callback, bool hung) {
    callback.hung.store(hung, std::memory_order_relaxed);
    entryOf(state, callback).hung = hung;
}

void unlist(Ledger& ledger, Slot& callback) noexcept {
    (ledger.listeners[callback.listed - 1] = ledger.listeners.back()).callback->listed = callback.listed;
    ledger.listeners.pop_back();
    callback.listed = 0;
}

/// For a callback of which C++ has one copy, which is then the holder's own.
void leaveRegistry(State& state, Slot& callback) noexcept {
    const Record* holder = isHung(callback) ? nullptr : holderOf(state, callback);
    if (holder == nullptr || holder->finalized || holder->handle == nullptr || !isReachable(state, *holder)) return;
    callback.settled.store(true, std::memory_order_relaxed);
    setHung(state, callback, true);
    lua_pushboolean(state.spare, 0);
    lua_rawseti(state.spare, LUA_REGISTRYINDEX, callback.ref);
}

void enterRegistry(State& state, const Record& holder, Slot& callback) noexcept {
    if (pushKept(state, state.spare, holder, callback.edge)) {
        lua_rawseti(state.spare, LUA_REGISTRYINDEX, callback.ref);
        setHung(state, callback, false);
    }
    lua_settop(state.spare, 0);
}

/// A copy may go anywhere. For a holder that is dead already, this comes too late, and a trace follows.
void onCopied(State& state, Slot& callback) noexcept {
    const Record* holder = holderOf(state, callback);
    if (holder != nullptr && !holder->finalized) enterRegistry(state, *holder, callback);
}

/// Weak keys outlast weak values, so a holder can still be found while its finalizer is due.
void anchorDeadHolders(State& state) noexcept {
    lua_State* spare = state.spare;
    lua::pushRef(spare, state.handles);
    lua::pushRef(spare, state.ledger->holders);
    for (lua_pushnil(spare); lua_next(spare, 2) != 0; lua_settop(spare, 3)) {
        lua_rawget(spare, 1);  // the value is the slot that the handle had, and spares a look at each
        if (lua_rawequal(spare, 3, 4) != 0) continue;
        Record* record = state.recordOf(toHandle(spare, 3));
        if (record != nullptr && !record->anchored && hasListeners(*record)) {
            noteDeadTable(state);
            resurrect(state, spare, 3, *record);  // its anchor is reserved, so nothing is allocated
        }
    }
    lua_settop(spare, 0);
}

void onDropped(State& state, Slot& callback) noexcept {
    Record* holder = holderOf(state, callback);
    if (holder == nullptr) return unlist(*state.ledger, callback);
    if (usesOf(callback) > 0 && !isReachable(state, *holder)) anchorDeadHolders(state);
    eraseEdge(state, *holder, callback.edge);
    settleHolder(state, *holder);
}

int finalizeSentinel(lua_State* L) {
    auto& state = upvalue<State>(L);
    if (!state.closing && state.listening) {
        claimThread(*state.link);
        noticeCycle(state);
    }
    return 0;
}

/// Needs Lua errors to be allowed.
void leaveSentinel(State& state, lua_State* L) {
    leaveWitness(state, L, Witness::OfListeners, state.ledger->sentinelMetatable);
}

/// Needs Lua errors to be allowed.
void startListening(State& state, lua_State* L) {
    static constexpr ListenerHooks kHooks{pushCallback, onCopied, leaveRegistry, onDropped};
    Ledger& ledger = *state.ledger;
    if (state.listenerHooks == nullptr) {
        ledger.holders = newTableRef(L, "k");
        ledger.traced = newTableRef(L, "k");
        lua_createtable(L, 0, 1);
        pushClosure(L, finalizeSentinel, &state);
        lua_setfield(L, -2, "__gc");
        ledger.sentinelMetatable = luaL_ref(L, LUA_REGISTRYINDEX);
        state.listenerHooks = &kHooks;
        forgetTraces(state);
    }
    // If making the first runs the collector, that may see it on the stack and let it outlive the cycle.
    for (int made = 0; made < 2; ++made) leaveSentinel(state, L);
    state.listening = true;
}

/// Whether the runtime will see the object's end.
bool canHoldListeners(Record& record) {
    const Record* link = &record;
    while (!link->ownsOrAdopted() && isMember(*link)) link = link->parent();
    return link->ownsOrAdopted() && !link->finalized && !hasUnseenHolders(*link);
}

void hangFrom(Call& call, Record& record, const Reference& function) {
    State& state = *call.state;
    Ledger& ledger = ledgerOf(state);
    Slot& callback = *function.slot();
    const Keeper keeper = keeperOf(record);
    call.reserveStack(1);
    call.temporary<Reference>([&] { return function; });  // it leaves the registry once the call's copies are gone
    if (!state.listening || !hasListeners(rootOf(record))) {
        call.protect([&, L = call.L] {
            if (!state.listening) startListening(state, L);
            lua::pushRef(L, ledger.holders);
            if (pushHandle(state, L, rootOf(record))) {
                lua_pushinteger(L, static_cast<int>(keeper.holder.slot));
                lua_rawset(L, 1);
            }
            lua_settop(L, 0);
        });
    }
    if (ledger.listeners.size() == ledger.listeners.capacity())
        ledger.listeners.reserve(2 * ledger.listeners.size() + 8);
    lua::pushRef(call.L, callback.ref);
    const Kept kept{&callback, {0, 0}, {0, 0}, lua_gettop(call.L)};
    callback.edge = storeEdge(call, keeper, {nullptr, {0, 0}}, kept, EdgeKind::Listener);
    lua_pop(call.L, 1);
    if (callback.edge == kNoEdge) return;
    callback.holder = keeper.holder.slot;
    ledger.listeners.push_back({&callback, callback.holder, false, false});
    callback.listed = static_cast<std::uint32_t>(ledger.listeners.size());
    Record& holder = state.record(callback.holder);
    holder.ties()->edges[callback.edge].count = 1;
    updateAnchor(state, holder);
}

/// Moves the marks of the cycle that has ended to where the review will clear them.
void ageSpared(State& state) noexcept {
    state.sparesAll = state.ledger->holderWaits = false;
    if (std::exchange(state.ledger->holdersDue, false)) {  // they are no younger than what they captured
        state.ledger->sparing = true;
        forEachListener(*state.ledger, [&](Listed& entry) {
            if (const Record* holder = holderOf(state, entry)) entry.noticed = holder->finalized;
        });
    }
    if (!std::exchange(state.ledger->sparing, false)) return;
    state.ledger->reviewDue = true;
    forEachRecord(state, [](Record& record) {
        record.wasSpared = record.wasSpared || record.spared;
        record.spared = false;
    });
}

std::vector<RecordId> newlyDeadHolders(State& state) {
    std::vector<RecordId> dead;
    forEachListener(*state.ledger, [&](Listed& entry) {
        const Record* holder = holderOf(state, entry);
        if (holder == nullptr || std::exchange(entry.noticed, holder->finalized) || !holder->finalized) return;
        dead.push_back(idOf(*holder));
        if (entry.hung && usesOf(*entry.callback) > 1) spareCaptured(state, *entry.callback);
    });
    return dead;
}

}  // namespace

void hangListener(Call& call, int holder, const Reference& function) {
    // A coroutine that waits for a completion is held by nothing else.
    if (!belongsTo(function, *call.state) || function.slot()->copiesArguments || call.state->closing) return;
    forEachOperand(call, holder, 0, [&](int index) {
        Record* record = call.state->recordOf(liveHandleAt(call, index));
        if (record != nullptr && function.slot()->listed == 0 && canHoldListeners(*record))
            hangFrom(call, *record, function);
    });
}

GB_DIRECT void pushCallback(State& state, lua_State* L, const Slot& callback) noexcept {
    const Record* holder = isHung(callback) ? holderOf(state, callback) : nullptr;
    if (holder == nullptr) return lua::pushRef(L, callback.ref);
    if (GB_LIKELY(pushKept(state, L, *holder, callback.edge))) return;
    lua_pop(L, 1);
    anchorDeadHolders(state);
    pushKept(state, L, *holder, callback.edge);
}

void detachListener(State& state, Record& holder, Slot& callback) noexcept {
    const bool survives = isHung(callback) && usesOf(callback) > 0;
    if (survives) enterRegistry(state, holder, callback);
    setHung(state, callback, false);
    callback.holder = entryOf(state, callback).holder = 0;
    if (!survives || !holder.finalized) return unlist(*state.ledger, callback);
    entryOf(state, callback).noticed = false;
    state.ledger->traceDue = state.ledger->sparing = true;
}

GB_COLD void traceDetached(State& state) noexcept {
    state.ledger->traceDue = false;
    forEachListener(*state.ledger, [&](Listed& entry) {
        if (entry.holder == 0 && !std::exchange(entry.noticed, true)) spareCaptured(state, *entry.callback);
    });
}

void noticeCycle(State& state) noexcept {
    if (state.closing || !cycleHasPassed(state, state.spare, Witness::OfListeners)) return;
    Ledger& ledger = *state.ledger;
    state.listening = !ledger.listeners.empty() || ledger.sparing || ledger.reviewDue || state.deferring > 0;
    if (state.listening) tryLua(state, state.mainThread, kPassNothing, [&] { leaveSentinel(state, state.mainThread); });
    forgetTraces(state);
    ageSpared(state);
    freeDropped(*state.link);
    endDeadHolders(state);
    forEachListener(ledger, [&](Listed& entry) {  // other threads may have dropped their copies
        if (!entry.hung && usesOf(*entry.callback) == 1) leaveRegistry(state, *entry.callback);
    });
    if (ledger.reviewDue) catchUp(state);
}

void endDeadHolders(State& state) noexcept {
    anchorDeadHolders(state);
    Ledger& ledger = *state.ledger;
    state.sparesAll = true;  // also meanwhile, since a destructor's callback may run the collector
    ledger.holdersDue = state.deferring > 0;
    if (ledger.holdersDue) return catchUp(state);
    try {
        const std::vector<RecordId> dead = newlyDeadHolders(state);
        const auto canEnd = [&](RecordId id) {
            const Record* holder = state.find(id);
            return holder != nullptr && holder->finalized && holder->owns() && !mustWait(state, *holder);
        };
        const bool allCanEnd = std::all_of(dead.begin(), dead.end(), canEnd);  // or one may have captured another
        for (const RecordId id : dead) {
            if (allCanEnd && canEnd(id)) releaseRecord(state, *state.find(id), Death::Finalized);
        }
        for (const RecordId id : dead) {
            if (Record* holder = state.find(id)) ledger.holderWaits = holder->spared = true;
        }
    } catch (const std::bad_alloc&) {
        ledger.holderWaits = true;
    }
    state.sparesAll = ledger.holderWaits;
    if (!ledger.holderWaits) return;
    ledger.sparing = true;
    armSweep(state);
}

GB_COLD void reviewSpared(State& state) noexcept {
    Ledger& ledger = *state.ledger;
    ledger.reviewDue = false;
    forEachListener(ledger, [&](Listed& entry) {
        const Record* holder = holderOf(state, entry);
        if (holder == nullptr || (holder->finalized && entry.hung && usesOf(*entry.callback) > 1)) {
            spareCaptured(state, *entry.callback);
        }
    });
    forEachRecord(state, [](Record& record) { record.wasSpared = false; });
    for (bool found = true; found;) {
        if (!markNeeded(state)) return;
        found = false;
        forEachListener(ledger, [&](Listed& entry) {
            const Record* holder = holderOf(state, entry);
            if (holder != nullptr && holder->finalized && holder->marked && !holder->spared) {
                found = spareCaptured(state, *entry.callback) || found;
            }
        });
    }
    forEachListener(ledger, [&](Listed& entry) {
        if (entry.holder == 0 && !ledger.traceFound) unlist(ledger, *entry.callback);
    });
    destroyGarbage(state);
}

}  // namespace genbindings::detail

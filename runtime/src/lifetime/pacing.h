// Tells Lua's collector of the memory that it cannot see, so that dead objects do not pile up.
#pragma once

#include <algorithm>

#include "../core/classes.h"

namespace genbindings::detail {

inline constexpr std::size_t kRecordCharge = 88;
inline constexpr std::size_t kSurcharge = 4 * kRecordCharge;  // at half of this, Lua 5.3's heap still creeps up
inline constexpr std::size_t kChargeBatch = std::size_t{256} << 10U;

/// Garbage whose end shows that a cycle has passed, by its key in State::handles, where no record has that slot.
enum class Witness { OfListeners = 0, OfPacing = -1 };

/// `metatable` is a reference in the registry. Needs Lua errors to be allowed.
void leaveWitness(State& state, lua_State* L, Witness which, int metatable = LUA_NOREF);
bool cycleHasPassed(State& state, lua_State* L, Witness which);

/// Lets the collector work off what has been charged. Needs Lua errors to be allowed.
void payCharges(State& state, lua_State* L);

/// Lua sets its pace as if the objects that it has just finalized were alive, so these cost more while objects die.
inline bool objectsDie(const State& state) { return state.freeRecords != nullptr && state.freeRecords->generation > 1; }

/// Goes before the allocation of a handle that will have a record. Needs Lua errors to be allowed.
inline void paceCollector(State& state, lua_State* L, std::size_t objectSize) {
    state.uncharged += objectsDie(state) ? kSurcharge + objectSize : kRecordCharge;
    if (GB_UNLIKELY(state.uncharged >= kChargeBatch)) payCharges(state, L);
}

void chargeFor(State& state, std::size_t weight) noexcept;

/// For a record's Lua table, and all that hangs from it and so outlives its finalizer.
inline void chargeForTable(State& state) {
    constexpr std::size_t kTableCharge = 32 * kRecordCharge;
    if (state.tablesToCharge == 0) return;
    --state.tablesToCharge;
    chargeFor(state, kTableCharge);
}

/// Tables cost more for a while after some have died, so that a heap which only grows pays nothing.
inline void noteDeadTable(State& state) {
    state.tablesToCharge = std::min(state.tablesToCharge + 4, 2 * state.slotCount);
}

/// The bytes that the object holds outside itself, as far as its class can tell.
inline std::size_t weightOf(const Record& record) {
    const ClassInfo* info = record.handle->cls->info;
    return info != nullptr && info->weigh != nullptr ? info->weigh(record.handle->object) : 0;
}

}  // namespace genbindings::detail

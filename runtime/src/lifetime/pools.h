// Where records and their details come from, and go back to.
#pragma once

#include "../core/classes.h"
#include "../core/handles.h"

namespace genbindings::detail {

void addSlot(State& state);
Details& addDetails(Record& record);
/// Moves the details. With `toKeep`, the first edges lie behind them, where they cost no further cache miss.
Ties& addTies(Record& record, bool toKeep);
void freeDetails(State& state, Record& record) noexcept;

/// Only a record whose object is in its userdata may be without them so far.
inline Details& detailsOf(Record& record) { return record.hasDetails ? *record.details : addDetails(record); }

/// Gives the handle on top of the stack a record, and with it a finalizer. Needs Lua errors to be allowed.
Record& attachRecord(State& state, lua_State* L, Handle& handle);

/// The same for an object that is in the handle's userdata.
GB_INLINE Record& attachInlineRecord(State& state, lua_State* L, Handle& handle) {
    if (GB_UNLIKELY(state.freeRecords == nullptr)) addSlot(state);
    Record& record = *state.freeRecords;
    lua::pushRef(L, state.handles);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, static_cast<int>(record.slot));  // the last step that can fail; it runs no finalizers
    lua::pushRef(L, handle.cls->metatable);
    lua_setmetatable(L, -3);
    lua_pop(L, 1);
    state.freeRecords = record.nextFree;
    record.destructor = nullptr;
    record.handle = &handle;
    record.ownership = Ownership::Inline;
    handle.slot = record.slot;
    return record;
}

GB_INLINE void recycleRecord(State& state, Record& record) noexcept {
    constexpr std::uint32_t kLastGeneration = (1U << (53 - kIdSlotBits)) - 1;  // so that an id fits a double
    if (record.hasDetails) freeDetails(state, record);
    RecordFlags flags{};
    flags.anchorReserved = record.anchorReserved;
    static_cast<RecordFlags&>(record) = flags;
    record.handle = nullptr;
    // At the last generation it retires, or an old id would come back to life.
    if (GB_LIKELY(record.generation++ != kLastGeneration)) record.nextFree = std::exchange(state.freeRecords, &record);
}

}  // namespace genbindings::detail

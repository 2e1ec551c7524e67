// What happens when Lua's collector lets go of a handle, and when the state closes.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

lua_CFunction finalizerFor(const State& state);
bool mustWait(const State& state, const Record& record);
/// Anchors the handle at an index, whose weak entry is gone.
bool resurrect(State& state, lua_State* L, int index, Record& record);
/// Marks all that is kept by what is no garbage. False for lack of memory.
bool markNeeded(State& state) noexcept;
/// Destroys the finalized objects that only other finalized objects keep, keepers first.
void destroyGarbage(State& state) noexcept;
/// Does what the collector has left while it was deferring: now, or else when the running call ends.
void catchUp(State& state) noexcept;
void armSweep(State& state) noexcept;
void destroyAllRecords(State& state) noexcept;

}  // namespace genbindings::detail

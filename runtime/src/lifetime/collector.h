// What happens when Lua's collector lets go of a handle, and when the state closes.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

int finalizeHandle(lua_State* L);
bool mustWait(const State& state, const Record& record);
void armSweep(State& state) noexcept;
void destroyAllRecords(State& state) noexcept;

}  // namespace genbindings::detail

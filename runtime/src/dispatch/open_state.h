// Finds a lua_State's State. It is made on first use, and emptied when Lua closes.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// Creates the state on first use, which may raise a Lua error.
State& stateOf(lua_State* L);

}  // namespace genbindings::detail

// Counterparts of Lua's `table` library that respect metamethods, which those of 5.1 and LuaJIT do not.
#pragma once

#include "genbindings/lua_api.h"

namespace genbindings::detail {

/// Adds them to the table on top of the stack.
void addTableFunctions(lua_State* L);

}  // namespace genbindings::detail

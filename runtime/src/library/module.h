// Writing to a module's tables.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// Pops a key and a value into a plain table or a class's table.
void store(State& state, lua_State* L, int table);

}  // namespace genbindings::detail

// The Lua module `genbindings`.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// Makes `require("genbindings")` work. Needs Lua errors to be allowed.
void openLibrary(lua_State* L);

}  // namespace genbindings::detail

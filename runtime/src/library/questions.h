// The functions of `genbindings` that tell a script what is there.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

int nameOfEnumerator(lua_State* L);
int listStatistics(lua_State* L);
int listKeepers(lua_State* L);

}  // namespace genbindings::detail

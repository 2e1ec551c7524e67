// What the Lua module `genbindings` needs of Lua subclasses.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

int extendClass(lua_State* L);
/// Whether the object at index 1 is an instance of the Lua subclass at index 2.
bool isInstanceOfSubclass(lua_State* L, const Handle& handle);

}  // namespace genbindings::detail

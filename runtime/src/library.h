// The Lua module `genbindings`.
#pragma once

#include "classes.h"

namespace genbindings::detail {

/// Makes `require("genbindings")` work. Needs Lua errors to be allowed.
void openLibrary(lua_State* L);
/// Pops a key and a value into a plain table or a class's table. In module.cpp.
void store(State& state, lua_State* L, int table);

// In subclass.cpp.
int extendClass(lua_State* L);
/// Whether the object at index 1 is an instance of the Lua subclass at index 2.
bool isInstanceOfSubclass(lua_State* L, const Handle& handle);

}  // namespace genbindings::detail

// What the Lua module `genbindings` needs of Lua subclasses.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

inline constexpr int kMaxSubclassLevels = 100;
/// Where the metatable of an instance's peer table has the subclass, besides `__index`.
inline constexpr int kSubclassKey = 1;

/// `extend(parent, name)`. Under a name that is in use, it defines that subclass anew.
int extendClass(lua_State* L);
/// Whether the object at index 1 is an instance of the Lua subclass at index 2.
bool isInstanceOfSubclass(lua_State* L, const Handle& handle);

}  // namespace genbindings::detail

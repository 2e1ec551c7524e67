// Making a module read-only.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// Notes that the namespace, class or enum on top of the stack is frozen with the table at an absolute index.
void addPart(lua_State* L, int whole);
/// Raises if the value at an absolute index named a Lua subclass when its class was frozen.
void refuseFrozenName(lua_State* L, int index);
/// `genbindings.freeze(module)`. Its upvalue is the table `genbindings`.
int freezeModule(lua_State* L);

}  // namespace genbindings::detail

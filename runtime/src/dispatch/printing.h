// Values as text for people.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// Pushes the name of the object's Lua subclass, if that has one, or else of its class.
const char* pushTitle(lua_State* L, const Handle& handle, int index);
/// The `__tostring` of an object that has no other: a small value's fields, or else its address.
int printObject(lua_State* L);
/// `genbindings.dump(value, depth)`.
int dumpValue(lua_State* L);

}  // namespace genbindings::detail

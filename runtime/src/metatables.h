// Field access, for the parts of the runtime that offer it.
#pragma once

#include "classes.h"

namespace genbindings::detail {

/// Each is the whole of a Lua call, with the object at index 1 and the new value on top.
int getField(lua_State* L, FieldBinding& field, Handle* handle);
int setField(lua_State* L, FieldBinding& field, Handle* handle);

/// `object[key]` and `object[key] = value` for any form of object.
int indexAnyObject(lua_State* L);
int assignAnyObject(lua_State* L);
/// Runs a class's operator on the whole stack.
int runOperator(lua_State* L, std::size_t which);

/// Raises an error that names the script's position.
[[noreturn]] void raise(lua_State* L, const char* first, const char* second = "", const char* third = "",
                        const char* fourth = "");
/// A key as text, for messages.
const char* keyText(lua_State* L, int index);

}  // namespace genbindings::detail

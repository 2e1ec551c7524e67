// The metatables of objects and classes, and the field access and operators behind them.
#pragma once

#include "../core/classes.h"

namespace genbindings::detail {

/// Each is the whole of a Lua call, with the object at index 1 and the new value on top.
int getField(lua_State* L, FieldBinding& field, Handle* handle);
int setField(lua_State* L, FieldBinding& field, Handle* handle);

/// `object[key]` and `object[key] = value` for any form of object.
int indexAnyObject(lua_State* L);
int assignAnyObject(lua_State* L);
/// Runs a class's operator on the whole stack.
int runOperator(lua_State* L, std::size_t which);

// These need Lua errors to be allowed.

void createClassTables(Class& cls, lua_State* L);
void fillMetatables(Class& cls, lua_State* L);
void createValueMetatable(Class& cls, lua_State* L);

}  // namespace genbindings::detail

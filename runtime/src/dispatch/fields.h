// Reads and writes the fields of objects, and static variables.
#pragma once

#include "../core/classes.h"

namespace genbindings::detail {

/// Each is the whole of a Lua call, with the object at index 1 and the new value on top.
int getField(lua_State* L, FieldBinding& field, Handle* handle);
int setField(lua_State* L, FieldBinding& field, Handle* handle);

/// Each pushes a metamethod for the class's objects. What it does not find goes to indexAnyObject or assignAnyObject.
void pushIndexer(lua_State* L, Class& cls);
void pushAssigner(lua_State* L, Class& cls);

}  // namespace genbindings::detail

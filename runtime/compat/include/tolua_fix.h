// Lua functions as integer handlers, and objects whose death is reported by an integer id.
#pragma once

#include "tolua++.h"

extern "C++" {

void toluafix_open(lua_State* L);

int toluafix_isfunction(lua_State* L, int index, const char* type, int optional, tolua_Error* error);
int toluafix_istable(lua_State* L, int index, const char* type, int optional, tolua_Error* error);
int toluafix_totable(lua_State* L, int index, int fallback);
/// Prints the type of each value on the stack.
void toluafix_stack_dump(lua_State* L, const char* label);

/// A new handler for the function at an index, or 0 for any other value. No handler is ever given out twice.
int toluafix_ref_function(lua_State* L, int index, int fallback);
/// Pushes a handler's function, or nil once it is removed.
void toluafix_get_function_by_refid(lua_State* L, int handler);
void toluafix_remove_function_by_refid(lua_State* L, int handler);

/// Pushes an object whose handle lasts until it is removed by its id. `*knownAs` becomes `id` if it is 0.
int toluafix_pushusertype_ccobject(lua_State* L, int id, int* knownAs, void* object, const char* type);
/// Tells Lua that the object is gone. Returns 0, or a negative number if Lua does not know the id.
int toluafix_remove_ccobject_by_refid(lua_State* L, int id);
}

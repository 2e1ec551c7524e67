// The tolua++ calls that hand-written bindings make, served by the genbindings runtime.
#pragma once

#ifdef GENBINDINGS_LUA_CXX_LINKAGE
extern "C++" {
#else
extern "C" {
#endif
#include <lauxlib.h>
#include <lua.h>
}

extern "C++" {  // old code includes this header inside extern "C"

#ifndef TOLUA_API
#define TOLUA_API extern
#endif

using lua_Object = int;

/// Filled by a check that fails, for tolua_error.
struct tolua_Error {
    int index;
    int array;
    const char* type;
};

// Registration. The current module or class is the table on top of the stack.

void tolua_open(lua_State* L);
/// Makes a table in the current module, unless it is there. A null name stands for the globals.
void tolua_module(lua_State* L, const char* name, int hasVariables);
void tolua_beginmodule(lua_State* L, const char* name);
void tolua_endmodule(lua_State* L);
void tolua_usertype(lua_State* L, const char* type);
/// Puts a class into the current module. `base` is a type name or "". `collector` deletes an object that Lua owns.
void tolua_cclass(lua_State* L, const char* name, const char* type, const char* base, lua_CFunction collector);
void tolua_function(lua_State* L, const char* name, lua_CFunction function);
void tolua_constant(lua_State* L, const char* name, lua_Number value);
/// Both find the object at index 1, and `set` the new value at index 2. `set` may be null.
void tolua_variable(lua_State* L, const char* name, lua_CFunction get, lua_CFunction set);

// Checks. With `optional`, an absent argument passes. Nil passes for a boolean, a string and an object.

int tolua_isnoobj(lua_State* L, int index, tolua_Error* error);
int tolua_isvalue(lua_State* L, int index, int optional, tolua_Error* error);
/// Unlike the others, fills `error` when it is true.
int tolua_isvaluenil(lua_State* L, int index, tolua_Error* error);
int tolua_isboolean(lua_State* L, int index, int optional, tolua_Error* error);
int tolua_isnumber(lua_State* L, int index, int optional, tolua_Error* error);
int tolua_isstring(lua_State* L, int index, int optional, tolua_Error* error);
int tolua_istable(lua_State* L, int index, int optional, tolua_Error* error);
int tolua_isuserdata(lua_State* L, int index, int optional, tolua_Error* error);
/// The table of that class or of a subclass.
int tolua_isusertable(lua_State* L, int index, const char* type, int optional, tolua_Error* error);
int tolua_isusertype(lua_State* L, int index, const char* type, int optional, tolua_Error* error);

/// Raises a Lua error. A message that starts with "#f" or "#v" also tells what the failed check found.
void tolua_error(lua_State* L, const char* message, tolua_Error* error);
/// Pushes the name of a value's type, and returns it.
const char* tolua_typename(lua_State* L, int index);

// Reading. `fallback` stands in for an absent argument.

lua_Number tolua_tonumber(lua_State* L, int index, lua_Number fallback);
const char* tolua_tostring(lua_State* L, int index, const char* fallback);
int tolua_toboolean(lua_State* L, int index, int fallback);
int tolua_tovalue(lua_State* L, int index, int fallback);
void* tolua_touserdata(lua_State* L, int index, void* fallback);
/// The object's address as its most derived bound class. One whose death the host has reported gives null
/// as an argument, and raises as `self`.
void* tolua_tousertype(lua_State* L, int index, void* fallback);
lua_Number tolua_tofieldnumber(lua_State* L, int table, int position, lua_Number fallback);
const char* tolua_tofieldstring(lua_State* L, int table, int position, const char* fallback);
void* tolua_tofieldusertype(lua_State* L, int table, int position, void* fallback);

// Pushing. A null pointer becomes nil.

void tolua_pushvalue(lua_State* L, int index);
void tolua_pushboolean(lua_State* L, int value);
/// A whole number becomes an integer, where Lua has them.
void tolua_pushnumber(lua_State* L, lua_Number value);
void tolua_pushstring(lua_State* L, const char* value);
void tolua_pushuserdata(lua_State* L, void* value);
void tolua_pushusertype(lua_State* L, void* object, const char* type);
void tolua_pushusertype_and_takeownership(lua_State* L, void* object, const char* type);
/// Also keeps the handle until tolua_remove_value_from_root is given the same address.
void tolua_pushusertype_and_addtoroot(lua_State* L, void* object, const char* type);
void tolua_remove_value_from_root(lua_State* L, void* object);
/// Makes Lua the owner of the object at an index. 0 if it cannot, or already is.
int tolua_register_gc(lua_State* L, int index);

inline const char* tolua_tocppstring(lua_State* L, int index, const char* fallback) {
    const char* text = tolua_tostring(L, index, fallback);
    return text != nullptr ? text : "";
}

inline int tolua_iscppstring(lua_State* L, int index, int optional, tolua_Error* error) {
    return tolua_isstring(L, index, optional, error);
}

template <class String>
void tolua_pushcppstring(lua_State* L, const String& text) {
    lua_pushlstring(L, text.data(), text.size());
}

#define Mtolua_new(expression) new expression
#define Mtolua_delete(expression) delete expression
}

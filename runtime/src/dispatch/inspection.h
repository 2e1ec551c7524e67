// What a value holds, for loops and for printing: its keys, its entries, and the names of an enum's values.
#pragma once

#include "../core/classes.h"

namespace genbindings::detail {

// These need Lua errors to be allowed.

/// Pushes a table that all modules share in the registry under that name. `mode` is its `__mode`.
void pushWeakRegister(lua_State* L, const char* name, const char* mode = "k");

/// Enters the value on top of the stack as that enum.
void registerEnum(lua_State* L, const TableInfo& info);
/// Pops an enum or its type name. Null for anything else.
const TableInfo* popEnum(lua_State* L);
/// The first constant that equals the number at an index, or null.
const char* enumeratorAt(lua_State* L, int index, const TableInfo& info);

/// Replaces an id or a light userdata at an index by its handle. Null for what is no object.
Handle* resolveHandle(lua_State* L, int index);
/// Appends the raw keys of the table on top of the stack to the list below it, and pops that table.
void appendKeys(lua_State* L);
/// Copies the entries of the table on top of the stack to the one at an absolute index, and pops it.
void popEntriesInto(lua_State* L, int target);
/// Pops a value and a list of its keys, and pushes a function for a `for` loop, which skips the keys that give nil.
void pushWalk(lua_State* L);
/// The `__pairs` of an object that is no container: its fields and properties, and then a script's own.
int pairsOfFields(lua_State* L);
/// Like `pairs`, for any value that has `__pairs`, on any version.
int pairsOfAnything(lua_State* L);

/// Calls `visit` with each key and value on top of the stack, which it may use up, for as long as it returns true.
template <class Visit>
void forEachPair(lua_State* L, int index, Visit visit) {
    const int top = lua_gettop(L);
    lua_pushcfunction(L, pairsOfAnything);
    lua_pushvalue(L, index);
    lua_call(L, 1, 3);
    do {
        lua_settop(L, top + 3);
        for (int part = 1; part <= 3; ++part) lua_pushvalue(L, top + part);
        lua_call(L, 2, 2);
        lua_pushvalue(L, -2);
        lua_replace(L, top + 3);
    } while (!lua_isnil(L, -2) && visit());
    lua_settop(L, top);
}

}  // namespace genbindings::detail

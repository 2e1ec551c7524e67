#include "guards.h"

#include "../core/errors.h"
#include "../dispatch/class_writes.h"
#include "../dispatch/inspection.h"
#include "../dispatch/members.h"
#include "../dispatch/metatables.h"

namespace genbindings::detail {
namespace {

// Keys of a guard, which is the table's metatable.
constexpr const char* kGuardVariables = "genbindings variables";  // a name -> FieldBinding
constexpr const char* kGuardFixed = "genbindings fixed";          // the entries behind __index
constexpr const char* kGuardClosed = "genbindings closed";        // why it takes no new key

// The upvalues of its metamethods: the variables, the metamethod that the table had before, and the table.

FieldBinding* findVariable(lua_State* L) {
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(1));
    auto* variable = static_cast<FieldBinding*>(lua_touserdata(L, -1));
    lua_pop(L, 1);
    return variable;
}

/// Hands an access with that many operands on to the former metamethod.
int accessAsBefore(lua_State* L, int operands) {
    if (!lua_isfunction(L, lua_upvalueindex(2))) {
        operands == 2 ? static_cast<void>(lua_gettable(L, lua_upvalueindex(2))) : lua_settable(L, lua_upvalueindex(2));
        return 1;
    }
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_insert(L, 1);
    lua_call(L, operands, 1);
    return 1;
}

int indexGuarded(lua_State* L) {
    lua_settop(L, 2);
    if (FieldBinding* variable = findVariable(L)) return getField(L, *variable, nullptr);
    if (lua_isnil(L, lua_upvalueindex(2))) return 0;
    lua_pushvalue(L, lua_upvalueindex(3));  // rather than its fixed entries, which ask too
    lua_replace(L, 1);
    return accessAsBefore(L, 2);
}

int assignGuarded(lua_State* L) {
    lua_settop(L, 3);
    if (FieldBinding* variable = findVariable(L)) return setField(L, *variable, nullptr);
    if (luaL_getmetafield(L, lua_upvalueindex(3), kGuardClosed) != 0) {
        raise(L, "cannot set '", keyText(L, 2), lua_tostring(L, -1));
    }
    if (luaL_getmetafield(L, lua_upvalueindex(3), kGuardFixed) != 0) {
        lua_pushvalue(L, 2);
        if (lua::rawGet(L, -2) != LUA_TNIL) raise(L, "cannot set '", keyText(L, 2), kIsConstant);
        lua_settop(L, 3);
    }
    if (!lua_isnil(L, lua_upvalueindex(2))) return accessAsBefore(L, 3);
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_rawset(L, 1);
    return 0;
}

GB_COLD int pairsOfGuarded(lua_State* L) {
    lua_settop(L, 0);
    lua_pushvalue(L, lua_upvalueindex(3));
    lua_newtable(L);
    if (lua_istable(L, 1)) {
        lua_pushvalue(L, 1);
        appendKeys(L);
    }
    if (luaL_getmetafield(L, 1, kGuardFixed) != 0) appendKeys(L);
    lua_pushvalue(L, lua_upvalueindex(1));
    appendKeys(L);
    pushWalk(L);
    return 1;
}

/// Pushes the table's guard, which starts as a copy of the metatable that it has.
GB_COLD void pushGuard(lua_State* L, int table) {
    luaL_checkstack(L, 8, nullptr);
    if (luaL_getmetafield(L, table, kGuardVariables) != 0) {
        lua_pop(L, 1);
        lua_getmetatable(L, table);
        return;
    }
    lua_newtable(L);
    const int guard = lua_gettop(L);
    if (lua_getmetatable(L, table) != 0) popEntriesInto(L, guard);
    lua_newtable(L);
    const luaL_Reg metamethods[] = {
        {"__index", indexGuarded}, {"__newindex", assignGuarded}, {"__pairs", pairsOfGuarded}};
    for (const luaL_Reg& metamethod : metamethods) {
        lua_pushvalue(L, -1);
        lua_getfield(L, guard, metamethod.name);
        lua_pushvalue(L, table);
        lua_pushcclosure(L, metamethod.func, 3);
        lua_setfield(L, guard, metamethod.name);
    }
    lua_setfield(L, guard, kGuardVariables);
    lua_pushvalue(L, guard);
    lua_setmetatable(L, table);
}

/// Pushes the table of fixed entries. It is the __index itself, so that reading one calls no function.
GB_COLD void pushFixed(lua_State* L, int table) {
    if (luaL_getmetafield(L, table, kGuardFixed) != 0) return;
    pushGuard(L, table);
    lua_newtable(L);
    lua_createtable(L, 0, 1);
    lua_getfield(L, -3, "__index");
    lua_setfield(L, -2, "__index");
    lua_setmetatable(L, -2);
    for (const char* key : {"__index", kGuardFixed}) {
        lua_pushvalue(L, -1);
        lua_setfield(L, -3, key);
    }
    lua_pushboolean(L, 0);
    lua_setfield(L, -3, "__metatable");  // another would lose the entries
    lua_remove(L, -2);
}

GB_COLD void storeFixed(lua_State* L, int table) {
    if (lua_istable(L, table)) {
        lua_pushvalue(L, -2);
        lua::eraseKey(L, table);
    }
    pushFixed(L, table);
    lua_insert(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

}  // namespace

GB_COLD void addVariable(lua_State* L, int table, FieldBinding& variable) {
    pushGuard(L, table);
    lua_getfield(L, -1, kGuardVariables);
    lua_pushlightuserdata(L, &variable);
    lua_setfield(L, -2, variable.key);
    lua_pop(L, 2);
}

GB_COLD void storeConstant(State& state, lua_State* L, int table) {
    Class* cls = classOfTable(state, L, table);
    if (cls == nullptr) return storeFixed(L, table);
    if (cls->constants == LUA_NOREF) cls->constants = newTableRef(L);
    lua::pushRef(L, cls->constants);
    lua_pushvalue(L, -3);
    lua_pushboolean(L, 1);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    setMember(*cls, L);
}

GB_COLD void store(State& state, lua_State* L, int table) {
    if (Class* cls = classOfTable(state, L, table)) return setMember(*cls, L);
    if (luaL_getmetafield(L, table, kGuardClosed) == 0) return lua_rawset(L, table);
    lua_pop(L, 1);
    storeFixed(L, table);
}

GB_COLD void fetch(State& state, lua_State* L, int table) {
    if (const Class* cls = classOfTable(state, L, table)) {
        lua::pushRef(L, cls->own);
    } else if (luaL_getmetafield(L, table, kGuardClosed) != 0) {
        lua_pop(L, 1);
        pushFixed(L, table);
    } else {
        lua_pushvalue(L, table);
    }
    lua_insert(L, -2);
    lua_rawget(L, -2);
    lua_remove(L, -2);
}

GB_COLD void closeTable(lua_State* L, int table, const char* reason) {
    pushFixed(L, table);
    if (lua_istable(L, table)) {
        lua_pushvalue(L, table);
        popEntriesInto(L, lua_gettop(L) - 1);
        for (lua_pushnil(L); lua_next(L, table) != 0; lua::eraseKey(L, table)) {
            lua_pop(L, 1);
            lua_pushvalue(L, -1);
        }
    }
    lua_getmetatable(L, table);
    lua_pushstring(L, reason);
    lua_setfield(L, -2, kGuardClosed);
    lua_pop(L, 2);
}

}  // namespace genbindings::detail

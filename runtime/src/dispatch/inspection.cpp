#include "inspection.h"

#include "../core/errors.h"
#include "../core/handles.h"
#include "../lifetime/objects.h"
#include "../lifetime/records.h"
#include "scope.h"

namespace genbindings::detail {
namespace {

constexpr const char* kEnumRegister = "genbindings enums";

/// Upvalues: the value, its keys, and how many of those have been visited.
int nextInWalk(lua_State* L) {
    for (lua_Integer position = lua_tointeger(L, lua_upvalueindex(3)) + 1;; ++position) {
        lua_settop(L, 0);
        if (lua::rawGetIndex(L, lua_upvalueindex(2), position) == LUA_TNIL) return 0;
        lua_pushinteger(L, position);
        lua_replace(L, lua_upvalueindex(3));
        lua_pushvalue(L, 1);
        lua_gettable(L, lua_upvalueindex(1));
        if (!lua_isnil(L, 2)) return 2;
    }
}

int nextInTable(lua_State* L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 2);
    return lua_next(L, 1) != 0 ? 2 : 0;
}

}  // namespace

GB_COLD void pushWeakRegister(lua_State* L, const char* name, const char* mode) {
    lua_getfield(L, LUA_REGISTRYINDEX, name);
    if (!lua_isnil(L, -1)) return;
    lua_pop(L, 1);
    lua::pushRef(L, newTableRef(L, mode));
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, name);
}

GB_COLD void registerEnum(lua_State* L, const TableInfo& info) {
    pushWeakRegister(L, kEnumRegister);
    lua_pushvalue(L, -2);
    lua_pushlightuserdata(L, const_cast<TableInfo*>(&info));
    lua_pushvalue(L, -1);
    lua_setfield(L, -4, info.enumType);
    lua_rawset(L, -3);
    lua_pop(L, 1);
}

const TableInfo* popEnum(lua_State* L) {
    pushWeakRegister(L, kEnumRegister);
    lua_insert(L, -2);
    lua_rawget(L, -2);
    const auto* info = static_cast<const TableInfo*>(lua_touserdata(L, -1));
    lua_pop(L, 2);
    return info;
}

const char* enumeratorAt(lua_State* L, int index, const TableInfo& info) {
    std::int64_t value = 0;
    const bool isWhole = lua::readWholeNumber(L, index, value);
    for (const Constant& constant : info.constants) {
        const bool matches =
            constant.isLarge && !lua::kHasIntegers
                ? lua_tonumber(L, index) == static_cast<lua_Number>(static_cast<std::uint64_t>(constant.value))
                : isWhole && constant.value == value;
        if (matches) return constant.name;
    }
    return nullptr;
}

Handle* resolveHandle(lua_State* L, int index) {
    if (lua_type(L, index) == LUA_TUSERDATA) return toHandle(L, index);
    Scope scope(L);
    if (const Record* record = scope.state->recordOf(findHandle(scope, index))) {
        pushHandle(*scope.state, L, *record) ? lua_replace(L, index) : lua_pop(L, 1);
    }
    return toHandle(L, index);
}

void appendKeys(lua_State* L) {
    auto count = static_cast<lua_Integer>(lua::rawLength(L, -2));
    for (lua_pushnil(L); lua_next(L, -2) != 0; lua::rawSetIndex(L, -4, ++count)) {
        lua_pop(L, 1);
        lua_pushvalue(L, -1);
    }
    lua_pop(L, 1);
}

void popEntriesInto(lua_State* L, int target) {
    for (lua_pushnil(L); lua_next(L, -2) != 0; lua_rawset(L, target)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    lua_pop(L, 1);
}

void pushWalk(lua_State* L) {
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, nextInWalk, 3);
}

int pairsOfFields(lua_State* L) {
    lua_settop(L, 1);
    const Handle& handle = *toHandle(L, 1);
    if (!handle.alive()) raise(L, "cannot walk the fields of a dead ", handle.cls->name);
    const std::vector<FieldBinding*>& fields = handle.cls->allFields;
    lua_newtable(L);
    lua_Integer count = 0;
    for (std::size_t i = 0; i < fields.size(); ++i) {  // NOLINT(modernize-loop-convert): Lua code may run
        if ((fields[i]->getter.flags & kMethod) == 0) continue;
        lua_pushstring(L, fields[i]->key);
        lua::rawSetIndex(L, 2, ++count);
    }
    if (pushPeerIfAny(L, handle, 1)) appendKeys(L);
    pushWalk(L);
    return 1;
}

int pairsOfAnything(lua_State* L) {
    lua_settop(L, 1);
    if (!lua_istable(L, 1)) resolveHandle(L, 1);
    if (luaL_getmetafield(L, 1, "__pairs") != 0) {
        lua_insert(L, 1);
        lua_call(L, 1, 3);
        return 3;
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_pushcfunction(L, nextInTable);
    lua_insert(L, 1);
    return 2;
}

}  // namespace genbindings::detail

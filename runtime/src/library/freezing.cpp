#include "freezing.h"

#include "../core/errors.h"
#include "../dispatch/class_writes.h"
#include "../dispatch/inspection.h"
#include "../dispatch/members.h"
#include "../dispatch/metatables.h"
#include "../dispatch/open_state.h"
#include "guards.h"

namespace genbindings::detail {
namespace {

// A table -> the set of its parts. Those that a script has taken out are still there, since objects lead to them.
constexpr const char* kPartsRegister = "genbindings parts";
constexpr const char* kFrozenNames = "genbindings frozen names";  // of Lua subclasses

GB_COLD void pushParts(lua_State* L, int whole) {
    pushWeakRegister(L, kPartsRegister);
    lua_pushvalue(L, whole);
    if (lua::rawGet(L, -2) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_newtable(L);
        lua_pushvalue(L, whole);
        lua_pushvalue(L, -2);
        lua_rawset(L, -4);
    }
    lua_remove(L, -2);
}

/// Empties the table that scripts see, since a write under a key that it has would go unnoticed.
GB_COLD void sealClass(Class& cls, lua_State* L) {
    lua::pushRef(L, cls.table);
    const int table = lua_gettop(L);
    lua::pushRef(L, cls.own);
    if (lua_rawequal(L, -1, table) != 0) cls.own = newTableRef(L);  // as it is for tolua++
    for (lua_pushnil(L); lua_next(L, table) != 0; lua::eraseKey(L, table)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
        setMember(cls, L);
        lua_pushvalue(L, -1);
    }
    if (lua_getmetatable(L, table) == 0) {
        fillMetatables(cls, L);
    } else {
        lua_pushboolean(L, 0);
        lua_setfield(L, -2, "__metatable");
    }
    lua_settop(L, table - 1);
}

/// Freezes the value on top of the stack, and appends what must follow to the list below it. Pops the value.
GB_COLD void freezeOne(State& state, lua_State* L) {
    const int value = lua_gettop(L);
    const int pending = value - 1;
    if (Class* cls = classOfTable(state, L, value)) {
        cls->frozen = true;
        for (std::size_t i = 0; i < cls->ancestors.size(); ++i) {  // NOLINT(modernize-loop-convert): Lua code may run
            lua::pushRef(L, cls->ancestors[i].cls->table);
            lua::rawSetIndex(L, pending, static_cast<lua_Integer>(lua::rawLength(L, pending)) + 1);
        }
    } else {
        closeTable(L, value, "': the module is frozen");
    }
    pushParts(L, value);
    lua_remove(L, value);
    appendKeys(L);
}

/// Extending under the name of a subclass would hand that subclass to whoever asks.
GB_COLD void freezeSubclassNames(State& state, lua_State* L) {
    pushWeakRegister(L, kFrozenNames);
    const int names = lua_gettop(L);
    lua::pushRef(L, state.subclasses);
    for (lua_pushnil(L); lua_next(L, names + 1) != 0; lua_settop(L, names + 2)) {
        if (!static_cast<Class*>(lua_touserdata(L, -1))->frozen || luaL_getmetafield(L, -2, "__name") == 0) continue;
        lua_pushboolean(L, 1);
        lua_rawset(L, names);
    }
    lua_settop(L, names - 1);
}

}  // namespace

GB_COLD void refuseFrozenName(lua_State* L, int index) {
    pushWeakRegister(L, kFrozenNames);
    lua_pushvalue(L, index);
    if (lua::rawGet(L, -2) != LUA_TNIL) raise(L, "extend: the name '", keyText(L, index), "' is frozen");
    lua_pop(L, 2);
}

GB_COLD void addPart(lua_State* L, int whole) {
    luaL_checkstack(L, 8, nullptr);
    pushParts(L, lua_gettop(L));  // which marks it as something that can be frozen
    pushParts(L, whole);
    lua_pushvalue(L, -3);
    lua_pushboolean(L, 1);
    lua_rawset(L, -3);
    lua_pop(L, 2);
}

GB_COLD int freezeModule(lua_State* L) {
    State& state = stateOf(L);
    lua_settop(L, 1);
    pushWeakRegister(L, kPartsRegister);
    lua_pushvalue(L, 1);
    if (lua::rawGet(L, 2) == LUA_TNIL) {
        raise(L, "freeze: expected a bound module, namespace or class, got ", luaL_typename(L, 1));
    }
    lua_settop(L, 1);
    constexpr int kDone = 2;
    constexpr int kPending = 3;
    lua_newtable(L);
    lua_newtable(L);
    for (const int start : {1, lua_upvalueindex(1)}) {
        lua_pushvalue(L, start);
        lua_rawseti(L, kPending, start == 1 ? 1 : 2);
    }
    for (lua_Integer next = 1; lua::rawGetIndex(L, kPending, next) != LUA_TNIL; lua_settop(L, kPending), ++next) {
        lua_pushvalue(L, -1);
        if (lua::rawGet(L, kDone) != LUA_TNIL) continue;
        lua_pop(L, 1);
        lua_pushvalue(L, -1);
        lua_pushboolean(L, 1);
        lua_rawset(L, kDone);
        freezeOne(state, L);
    }
    freezeSubclassNames(state, L);
    state.hasFrozen = true;
    for (std::size_t i = 0; i < state.classes.size(); ++i) {  // NOLINT(modernize-loop-convert): finalizers may add some
        if (isFrozen(*state.classes[i])) sealClass(*state.classes[i], L);
    }
    lua_settop(L, 1);
    return 1;
}

}  // namespace genbindings::detail

#include "tolua_classes.h"

#include <cstring>

#include "../../src/dispatch/class_writes.h"
#include "../../src/dispatch/open_state.h"
#include "tolua_lookup.h"

namespace genbindings::compat {
namespace {

using detail::Class;

/// Moves the class's own members into the table that scripts see, which holds them from now on.
void exposeOwnMembers(lua_State* L, const Class& cls) {
    lua::pushRef(L, cls.table);
    lua::pushRef(L, cls.own);
    if (lua_rawequal(L, -1, -2) != 0) return lua_pop(L, 2);
    for (lua_pushnil(L); lua_next(L, -2) != 0; lua_pop(L, 1)) {
        if (lua_type(L, -1) == LUA_TLIGHTUSERDATA) continue;  // a hidden name; tolua++ hid none
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, -6);
    }
    lua_pop(L, 1);
    lua_pushliteral(L, ".isclass");
    lua_pushboolean(L, 1);
    lua_rawset(L, -3);
    lua_rawseti(L, LUA_REGISTRYINDEX, cls.own);
}

/// A selected class takes the name from one that is only mentioned. What others keep in the registry stays.
void enterInRegistry(lua_State* L, const Class& cls) {
    lua_getfield(L, LUA_REGISTRYINDEX, cls.name);
    const Class* holder = detail::classOfTable(*cls.state, L, -1);
    const bool vacant = lua_isnil(L, -1) || (holder != nullptr && (holder->flags & ~cls.flags & kUnselected) != 0);
    lua_pop(L, 1);
    if (!vacant) return;
    lua::pushRef(L, cls.table);
    lua_setfield(L, LUA_REGISTRYINDEX, cls.name);
}

}  // namespace

Class* classNamed(lua_State* L, const char* type) {
    if (type == nullptr) return nullptr;
    constexpr std::size_t kConstLength = sizeof "const " - 1;
    lua_getfield(L, LUA_REGISTRYINDEX, std::strncmp(type, "const ", kConstLength) == 0 ? type + kConstLength : type);
    Class* cls = detail::classOfTable(detail::stateOf(L), L, -1);
    lua_pop(L, 1);
    return cls;
}

void publishClass(lua_State* L, Class& cls) {
    if (cls.info == nullptr || (cls.flags & kLuaSubclass) != 0) return;
    luaL_checkstack(L, 12, nullptr);
    enterInRegistry(L, cls);
    if ((cls.flags & (kExtensible | kTableForm | kIdForm | kLightForm)) != kExtensible) return;
    cls.flags |= detail::kNeedsRecord;  // a small value would get a metatable of its own
    if (!detail::isFrozen(cls)) exposeOwnMembers(L, cls);
    installLookup(L, cls);
}

void pushSubtable(lua_State* L, int table, const char* key) {
    table = lua::absoluteIndex(L, table);
    lua_pushstring(L, key);
    if (lua::rawGet(L, table) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushstring(L, key);
    lua_pushvalue(L, -2);
    lua_rawset(L, table);
}

void open(lua_State* L) {
    const detail::State& state = detail::stateOf(L);
    // NOLINTNEXTLINE(modernize-loop-convert): finalizers may add classes
    for (std::size_t i = 0; i < state.classes.size(); ++i) publishClass(L, *state.classes[i]);
    openScriptLibrary(L);
}

}  // namespace genbindings::compat

// A raw write cannot be noticed, so these classes look members up through their bases rather than in a flattened copy.
#include "tolua_classes.h"

#include <cstring>

#include "../../src/core/classes.h"
#include "../../src/core/errors.h"
#include "../../src/dispatch/members.h"
#include "../../src/dispatch/metatables.h"
#include "../../src/dispatch/open_state.h"
#include "../../src/lifetime/objects.h"

namespace genbindings::compat {
namespace {

using detail::Class;
using detail::Handle;

/// Asks `found` about the own table of the class and then of each base, with that table on top of the stack.
template <class Found>
bool searchTables(lua_State* L, const Class& cls, Found found) {
    const int top = lua_gettop(L);
    const std::size_t bases = (cls.flags & kNoParents) != 0 ? 0 : cls.ancestors.size();
    for (std::size_t i = 0; i <= bases; ++i) {
        lua::pushRef(L, i == 0 ? cls.own : cls.ancestors[i - 1].cls->own);
        if (found()) return true;
        lua_settop(L, top);
    }
    return false;
}

/// Pushes what the table on top of the stack has under the key at index 2.
bool pushEntry(lua_State* L) {
    lua_pushvalue(L, 2);
    return lua::rawGet(L, -2) != LUA_TNIL;
}

bool pushAccessor(lua_State* L, const char* kind) {
    lua_pushstring(L, kind);
    return lua::rawGet(L, -2) == LUA_TTABLE && pushEntry(L);
}

/// Calls the function on top of the stack with the object and the value at an index.
int callAccessor(lua_State* L, int second) {
    lua_pushvalue(L, 1);
    lua_pushvalue(L, second);
    lua_call(L, 2, 1);
    return 1;
}

bool pushMember(lua_State* L, const Class& cls) {
    if (searchTables(L, cls, [&] { return pushEntry(L); })) return true;
    return searchTables(L, cls, [&] { return pushAccessor(L, kGetters); }) && callAccessor(L, 2) != 0;
}

/// Runs the setter if the key is a variable. `search` pushes an accessor of the kind that it is given.
template <class Search>
bool assignVariable(lua_State* L, Search search) {
    if (search(kSetters)) return callAccessor(L, 3) != 0;
    if (search(kGetters)) detail::raise(L, "'", detail::keyText(L, 2), "' is read-only");
    return false;
}

bool assignVariableOf(lua_State* L, const Class& cls) {
    return assignVariable(
        L, [&](const char* kind) { return searchTables(L, cls, [&] { return pushAccessor(L, kind); }); });
}

int indexObject(lua_State* L) {
    lua_settop(L, 2);
    const Handle* handle = detail::toHandle(L, 1);
    if (handle == nullptr) return detail::indexAnyObject(L);
    if (detail::pushPeerIfAny(L, *handle, 1)) {
        lua_pushvalue(L, 2);
        lua_gettable(L, -2);
        if (!lua_isnil(L, -1)) return 1;
    }
    const Class& cls = *handle->cls;
    if (pushMember(L, cls)) return 1;
    return cls.allFields.empty() && !cls.hasOperator(detail::kGetElement) ? 0 : detail::indexAnyObject(L);
}

int assignObject(lua_State* L) {
    lua_settop(L, 3);
    const Handle* handle = detail::toHandle(L, 1);
    return handle != nullptr && assignVariableOf(L, *handle->cls) ? 0 : detail::assignAnyObject(L);
}

/// The static variable that the key at index 2 names, or null.
detail::FieldBinding* staticVariable(lua_State* L, const Class& cls) {
    if (lua_type(L, 2) != LUA_TSTRING) return nullptr;
    detail::FieldBinding* field = cls.field(lua_tostring(L, 2), lua::rawLength(L, 2));
    return field != nullptr && (field->getter.flags & kMethod) == 0 ? field : nullptr;
}

int indexClass(lua_State* L) {
    const auto& cls = detail::upvalue<Class>(L);
    lua_settop(L, 2);
    if (detail::FieldBinding* variable = staticVariable(L, cls)) return detail::getField(L, *variable, nullptr);
    if (lua_type(L, 2) == LUA_TSTRING && std::strcmp(lua_tostring(L, 2), "new") == 0) return 0;  // not a base's
    return pushMember(L, cls) ? 1 : 0;
}

int assignClass(lua_State* L) {
    auto& cls = detail::upvalue<Class>(L);
    lua_settop(L, 3);
    if (detail::FieldBinding* variable = staticVariable(L, cls)) return detail::setField(L, *variable, nullptr);
    if (!assignVariableOf(L, cls)) detail::setMember(cls, L);
    return 0;
}

bool pushModuleAccessor(lua_State* L, const char* kind) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 3);
    lua_pushvalue(L, 1);
    return pushAccessor(L, kind);
}

int indexModule(lua_State* L) { return pushModuleAccessor(L, kGetters) ? callAccessor(L, 2) : 0; }

int assignModule(lua_State* L) {
    if (assignVariable(L, [&](const char* kind) { return pushModuleAccessor(L, kind); })) return 0;
    lua_settop(L, 3);
    lua_rawset(L, 1);
    return 0;
}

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

void installMetamethods(lua_State* L, Class& cls) {
    lua::pushRef(L, cls.metatable);
    lua_pushcfunction(L, indexObject);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, assignObject);
    lua_setfield(L, -2, "__newindex");
    lua::pushRef(L, cls.table);
    lua_getmetatable(L, -1);
    detail::pushClosure(L, indexClass, &cls);
    lua_setfield(L, -2, "__index");
    detail::pushClosure(L, assignClass, &cls);
    lua_setfield(L, -2, "__newindex");
    lua_pop(L, 3);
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
    luaL_checkstack(L, 8, nullptr);
    enterInRegistry(L, cls);
    if ((cls.flags & (kExtensible | kTableForm | kIdForm | kLightForm)) != kExtensible) return;
    cls.flags |= detail::kNeedsRecord;  // a small value would get a metatable of its own
    exposeOwnMembers(L, cls);
    installMetamethods(L, cls);
}

void serveVariables(lua_State* L) {
    if (lua_getmetatable(L, -1) == 0) lua_newtable(L);
    lua_getfield(L, -1, "__index");
    if (!lua_isnil(L, -1) && lua_tocfunction(L, -1) != indexModule) {
        luaL_error(L, "tolua_variable: the module's table has an __index already");
    }
    lua_pop(L, 1);
    lua_pushcfunction(L, indexModule);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, assignModule);
    lua_setfield(L, -2, "__newindex");
    lua_setmetatable(L, -2);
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

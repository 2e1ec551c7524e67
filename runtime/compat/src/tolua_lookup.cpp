// A raw write cannot be noticed, so these classes look members up through their bases rather than in a flattened copy.
#include "tolua_lookup.h"

#include <cstring>

#include "../../src/core/errors.h"
#include "../../src/dispatch/class_writes.h"
#include "../../src/dispatch/members.h"
#include "../../src/dispatch/metatables.h"
#include "../../src/lifetime/objects.h"
#include "tolua_classes.h"

namespace genbindings::compat {
namespace {

using detail::Class;
using detail::Handle;

constexpr int kKey = 2;  // where __index and __newindex find it
constexpr const char* kSharedOperators = "genbindings.compat.operators";
constexpr const char* kGeneratedCall = ".construct";  // in the metatable of a class's table
constexpr const char* kLatePeer = ".late";            // in the user value of a dead handle

/// Asks `found` about the tables of the class and then of each base, with that table on top of the stack.
/// For tolua++, a class and the metatable of its objects were one table, so old code writes to either.
template <class Found>
bool searchTables(lua_State* L, const Class& cls, Found found) {
    const int top = lua_gettop(L);
    const std::size_t bases = (cls.flags & kNoParents) != 0 ? 0 : cls.ancestors.size();
    for (std::size_t i = 0; i <= bases; ++i) {
        const Class& one = i == 0 ? cls : *cls.ancestors[i - 1].cls;
        lua::pushRef(L, one.metatable);
        if (found(true)) return true;
        lua::pushRef(L, one.own);
        if (found(false)) return true;
        lua_settop(L, top);
    }
    return false;
}

/// Pushes what the table on top of the stack has under the key at an index.
bool pushEntry(lua_State* L, int key) {
    lua_pushvalue(L, key);
    return lua::rawGet(L, -2) != LUA_TNIL;
}

/// Whether the entry of a metatable that is on top of the stack is the runtime's own.
bool isMetamethod(lua_State* L, int key) {
    const char* name = lua_type(L, key) == LUA_TSTRING ? lua_tostring(L, key) : "";
    if (std::strncmp(name, "__", 2) != 0) return false;
    return lua_iscfunction(L, -1) != 0 || std::strcmp(name, "__name") == 0 || std::strcmp(name, "__metatable") == 0 ||
           std::strcmp(name, "__index") == 0;
}

bool pushStored(lua_State* L, const Class& cls, int key) {
    return searchTables(L, cls,
                        [&](bool inMetatable) { return pushEntry(L, key) && !(inMetatable && isMetamethod(L, key)); });
}

/// Calls the class's function of that name, if it has one, with the first values of the stack.
bool callNamed(lua_State* L, const Class& cls, const char* name, int arguments) {
    lua_pushstring(L, name);
    if (!pushStored(L, cls, lua_gettop(L))) return false;
    for (int index = 1; index <= arguments; ++index) lua_pushvalue(L, index);
    lua_call(L, arguments, 1);
    return true;
}

bool pushAccessor(lua_State* L, const char* kind) {
    lua_pushstring(L, kind);
    return lua::rawGet(L, -2) == LUA_TTABLE && pushEntry(L, kKey);
}

bool pushAccessorOf(lua_State* L, const Class& cls, const char* kind) {
    return searchTables(L, cls, [&](bool) { return pushAccessor(L, kind); });
}

/// Calls the function on top of the stack with the object and the value at an index.
int callAccessor(lua_State* L, int second) {
    lua_pushvalue(L, 1);
    lua_pushvalue(L, second);
    lua_call(L, 2, 1);
    return 1;
}

bool pushMember(lua_State* L, const Class& cls) {
    return pushStored(L, cls, kKey) || (pushAccessorOf(L, cls, kGetters) && callAccessor(L, kKey) != 0);
}

/// Runs the setter if the key is a variable. `search` pushes an accessor of the kind that it is given.
template <class Search>
bool assignVariable(lua_State* L, Search search) {
    if (search(kSetters)) return callAccessor(L, 3) != 0;
    if (search(kGetters)) detail::raise(L, "'", detail::keyText(L, kKey), "' is read-only");
    return false;
}

bool assignVariableOf(lua_State* L, const Class& cls) {
    return assignVariable(L, [&](const char* kind) { return pushAccessorOf(L, cls, kind); });
}

bool hasNumberKey(lua_State* L) { return lua_type(L, kKey) == LUA_TNUMBER; }

int indexObject(lua_State* L) {
    lua_settop(L, 2);
    const Handle* handle = detail::toHandle(L, 1);
    if (handle == nullptr) return detail::indexAnyObject(L);
    if (pushPeerOf(L, *handle, 1)) {
        lua_pushvalue(L, kKey);
        lua_gettable(L, -2);
        if (!lua_isnil(L, -1)) return 1;
    }
    const Class& cls = *handle->cls;
    if (pushMember(L, cls) || (hasNumberKey(L) && callNamed(L, cls, ".geti", 2))) return 1;
    return cls.allFields.empty() && !cls.hasOperator(detail::kGetElement) ? 0 : detail::indexAnyObject(L);
}

int assignObject(lua_State* L) {
    lua_settop(L, 3);
    const Handle* handle = detail::toHandle(L, 1);
    if (handle == nullptr) return detail::assignAnyObject(L);
    const Class& cls = *handle->cls;
    if (assignVariableOf(L, cls) || (hasNumberKey(L) && callNamed(L, cls, ".seti", 3))) return 0;
    const bool isField =
        lua_type(L, kKey) == LUA_TSTRING && cls.field(lua_tostring(L, kKey), lua::rawLength(L, kKey)) != nullptr;
    if (!isGone(*handle) || isField || cls.hasOperator(detail::kSetElement)) return detail::assignAnyObject(L);
    lua_settop(L, 3);
    if (!pushPeerOf(L, *handle, 1)) {
        lua_newtable(L);
        setLatePeer(L, 1, 4);
    }
    lua_insert(L, kKey);
    lua_settable(L, kKey);
    return 0;
}

/// The upvalue is the name under which a class has the operator: ".add".
int runNamedOperator(lua_State* L) {
    lua_settop(L, 2);
    const char* name = lua_tostring(L, lua_upvalueindex(1));
    const Handle* left = detail::toHandle(L, 1);
    if (left != nullptr && callNamed(L, *left->cls, name, 2)) return 1;
    if (std::strcmp(name, ".eq") != 0) detail::raise(L, tolua_typename(L, 1), " has no operator '", name + 1, "'");
    return 0;
}

/// Fills the metatable on top of the stack. Lua 5.1 compares only operands that have the very same metamethod.
void installOperators(lua_State* L) {
    pushSubtable(L, LUA_REGISTRYINDEX, kSharedOperators);
    const int shared = lua_gettop(L);
    for (const char* event : {"__add", "__sub", "__mul", "__div", "__lt", "__le", "__eq"}) {
        lua_pushstring(L, event);
        if (lua::rawGet(L, shared - 1) == LUA_TNIL) {
            lua_getfield(L, shared, event);
            if (lua_isnil(L, -1)) {
                lua_pushfstring(L, ".%s", event + 2);
                lua_pushcclosure(L, runNamedOperator, 1);
                lua_pushvalue(L, -1);
                lua_setfield(L, shared, event);
            }
            lua_setfield(L, shared - 1, event);
        }
        lua_settop(L, shared);
    }
    lua_pop(L, 1);
}

/// The static variable that the key names, or null.
detail::FieldBinding* staticVariable(lua_State* L, const Class& cls) {
    if (lua_type(L, kKey) != LUA_TSTRING) return nullptr;
    detail::FieldBinding* field = cls.field(lua_tostring(L, kKey), lua::rawLength(L, kKey));
    return field != nullptr && (field->getter.flags & kMethod) == 0 ? field : nullptr;
}

int indexClass(lua_State* L) {
    const auto& cls = detail::upvalue<Class>(L);
    lua_settop(L, 2);
    if (detail::FieldBinding* variable = staticVariable(L, cls)) return detail::getField(L, *variable, nullptr);
    const bool isNew = lua_type(L, kKey) == LUA_TSTRING && std::strcmp(lua_tostring(L, kKey), "new") == 0;
    if (!isNew) return pushMember(L, cls) ? 1 : 0;
    lua::pushRef(L, cls.own);  // a base's constructor is not inherited
    return pushEntry(L, kKey) ? 1 : 0;
}

int assignClass(lua_State* L) {
    auto& cls = detail::upvalue<Class>(L);
    lua_settop(L, 3);
    if (detail::FieldBinding* variable = staticVariable(L, cls)) return detail::setField(L, *variable, nullptr);
    if (assignVariableOf(L, cls)) return 0;
    if (detail::isFrozen(cls)) detail::requireWritable(cls, L);
    lua::pushRef(L, cls.metatable);
    if (pushEntry(L, kKey) && !isMetamethod(L, kKey)) {  // it would hide the new value
        lua_pushvalue(L, kKey);
        lua::eraseKey(L, 4);
    }
    lua_settop(L, 3);
    detail::setMember(cls, L);
    return 0;
}

/// A hand-written `.call` comes before the generated constructors.
int callClass(lua_State* L) {
    const int arguments = lua_gettop(L);
    lua::pushRef(L, detail::upvalue<Class>(L).table);
    lua_pushliteral(L, ".call");
    if (lua::rawGet(L, -2) == LUA_TNIL) luaL_getmetafield(L, -2, kGeneratedCall);
    lua_insert(L, 1);
    lua_settop(L, arguments + 1);
    lua_call(L, arguments, LUA_MULTRET);
    return lua_gettop(L);
}

bool pushModuleAccessor(lua_State* L, const char* kind) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 3);
    lua_pushvalue(L, 1);
    return pushAccessor(L, kind);
}

int indexModule(lua_State* L) { return pushModuleAccessor(L, kGetters) ? callAccessor(L, kKey) : 0; }

int assignModule(lua_State* L) {
    if (assignVariable(L, [&](const char* kind) { return pushModuleAccessor(L, kind); })) return 0;
    lua_settop(L, 3);
    lua_rawset(L, 1);
    return 0;
}

}  // namespace

void installLookup(lua_State* L, Class& cls) {
    const int top = lua_gettop(L);
    lua::pushRef(L, cls.metatable);
    lua_pushcfunction(L, indexObject);
    lua_setfield(L, -2, "__index");
    lua_pushcfunction(L, assignObject);
    lua_setfield(L, -2, "__newindex");
    installOperators(L);
    lua::pushRef(L, cls.table);
    lua_getmetatable(L, -1);
    const int metatable = lua_gettop(L);
    detail::pushClosure(L, indexClass, &cls);
    lua_setfield(L, metatable, "__index");
    detail::pushClosure(L, assignClass, &cls);
    lua_setfield(L, metatable, "__newindex");
    lua_getfield(L, metatable, kGeneratedCall);
    if (lua_isnil(L, -1)) {
        lua_getfield(L, metatable, "__call");
        lua_setfield(L, metatable, kGeneratedCall);
        detail::pushClosure(L, callClass, &cls);
        lua_setfield(L, metatable, "__call");
    }
    lua_settop(L, top);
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

bool pushPeerOf(lua_State* L, const Handle& handle, int index) {
    if (!isGone(handle)) return detail::pushPeerIfAny(L, handle, index);
    const int top = lua_gettop(L);
    lua::pushUserValue(L, index);
    lua_pushstring(L, kLatePeer);
    const bool found = lua_istable(L, -2) && lua::rawGet(L, -2) == LUA_TTABLE;
    if (found) lua_replace(L, top + 1);
    lua_settop(L, found ? top + 1 : top);
    return found;
}

void setLatePeer(lua_State* L, int index, int peer) {
    lua_newtable(L);
    lua_pushvalue(L, peer);
    lua_setfield(L, -2, kLatePeer);
    lua::setUserValue(L, index);
}

}  // namespace genbindings::compat

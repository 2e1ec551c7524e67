#include "library.h"

#include "../callback/subclass.h"
#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../dispatch/class_writes.h"
#include "../dispatch/closing.h"
#include "../dispatch/inspection.h"
#include "../dispatch/metatables.h"
#include "../dispatch/open_state.h"
#include "../dispatch/printing.h"
#include "../dispatch/scope.h"
#include "../lifetime/identity.h"
#include "../lifetime/objects.h"
#include "../lifetime/records.h"
#include "freezing.h"
#include "genbindings/genbindings.h"
#include "questions.h"
#include "table_functions.h"

namespace genbindings::detail {
namespace {

Handle* firstArgument(lua_State* L) {
    Scope scope(L);
    return findHandle(scope, 1);
}

int typeOf(lua_State* L) {
    const Handle* handle = firstArgument(L);
    handle != nullptr ? static_cast<void>(lua_pushstring(L, handle->cls->name)) : lua_pushnil(L);
    return 1;
}

int isA(lua_State* L) {
    bool result = false;
    lua_settop(L, 2);
    guarded(L, [&](Call& call) {
        Handle* handle = findHandle(call, 1);
        if (const Class* cls = classOfTable(*call.state, L, 2)) {
            result = handle != nullptr && handle->cls->ancestor(cls->key) != nullptr;
        } else if (extendedClass(*call.state, call.L, 2) != nullptr) {
            result = toHandle(L, 1) != nullptr && isInstanceOfSubclass(L, *handle);
        } else {
            call.mismatch(2, "a class for is_a");
        }
    });
    lua_pushboolean(L, static_cast<int>(result));
    return 1;
}

int isAlive(lua_State* L) {
    bool alive = false;
    guarded(L, [&](Call& call) {
        Handle* handle = findHandle(call, 1);
        alive = handle != nullptr && confirm(*handle);
    });
    lua_pushboolean(L, static_cast<int>(alive));
    return 1;
}

GB_COLD int listFields(lua_State* L) {
    const Handle* handle = firstArgument(L);
    const Class* cls = handle != nullptr ? handle->cls : classOfTable(stateOf(L), L, 1);
    if (cls == nullptr) raise(L, "fields: expected an object or a class, got ", luaL_typename(L, 1));
    lua_newtable(L);
    int count = 0;
    for (std::size_t i = 0; i < cls->allFields.size(); ++i) {  // NOLINT(modernize-loop-convert): Lua code may run
        const FieldBinding& field = *cls->allFields[i];
        if ((field.getter.flags & kMethod) == 0) continue;
        lua_createtable(L, 0, 3);
        lua_pushstring(L, field.key);
        lua_setfield(L, -2, "name");
        lua_pushstring(L, field.field->type);
        lua_setfield(L, -2, "type");
        lua_pushboolean(L,
                        static_cast<int>(field.setter.wrapper != nullptr && (handle == nullptr || !handle->isConst())));
        lua_setfield(L, -2, "writable");
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

GB_COLD int extendAndWatch(lua_State* L) {
    lua_settop(L, 2);
    refuseFrozenName(L, 2);
    extendClass(L);
    watchSubclass(*extendedClass(stateOf(L), L, -1), L);
    return 1;
}

}  // namespace

void objectDestroyed(lua_State* L, void* object, TypeKey key) { forgetObject(stateOf(L), object, key); }

GB_COLD void openLibrary(lua_State* L) {
    const int top = lua_gettop(L);
    lua_getfield(L, LUA_REGISTRYINDEX, "_LOADED");
    if (!lua_istable(L, -1)) {
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, "_LOADED");
    }
    lua_getfield(L, -1, "genbindings");
    if (!lua_istable(L, -1)) {
        const luaL_Reg functions[] = {{"type", typeOf},
                                      {"is_a", isA},
                                      {"is_alive", isAlive},
                                      {"destroy", destroyObject},
                                      {"extend", extendAndWatch},
                                      {"fields", listFields},
                                      {"get", indexAnyObject},
                                      {"set", assignAnyObject},
                                      {"pairs", pairsOfAnything},
                                      {"dump", dumpValue},
                                      {"enum_name", nameOfEnumerator},
                                      {"stats", listStatistics},
                                      {"keepers", listKeepers}};
        lua_newtable(L);
        for (const luaL_Reg& function : functions) {
            lua_pushcfunction(L, function.func);
            lua_setfield(L, -2, function.name);
        }
        lua_pushlightuserdata(L, nullptr);
        lua_setfield(L, -2, "null");
        lua_pushvalue(L, -1);
        lua_pushcclosure(L, freezeModule, 1);
        lua_setfield(L, -2, "freeze");
        addTableFunctions(L);
        lua_setfield(L, -3, "genbindings");
    }
    lua_settop(L, top);
}

}  // namespace genbindings::detail

namespace genbindings {

std::vector<FieldDescription> fieldsOf(lua_State* L, int index) {
    std::vector<FieldDescription> fields;
    index = lua::absoluteIndex(L, index);
    detail::Scope scope(L);
    if (const detail::Handle* handle = detail::findHandle(scope, index)) {
        for (const detail::FieldBinding* field : handle->cls->allFields) {
            if ((field->getter.flags & kMethod) == 0) continue;
            fields.push_back({field->key, field->field->type, field->setter.wrapper != nullptr && !handle->isConst()});
        }
    }
    return fields;
}

bool getField(lua_State* L, int index, const char* name) {
    index = lua::absoluteIndex(L, index);
    lua_pushcfunction(L, detail::indexAnyObject);
    lua_pushvalue(L, index);
    lua_pushstring(L, name);
    return lua_pcall(L, 2, 1, 0) == 0;
}

bool setField(lua_State* L, int index, const char* name) {
    index = lua::absoluteIndex(L, index);
    lua_pushcfunction(L, detail::assignAnyObject);
    lua_pushvalue(L, index);
    lua_pushstring(L, name);
    lua_pushvalue(L, -4);
    lua_remove(L, -5);
    return lua_pcall(L, 3, 0, 0) == 0;
}

}  // namespace genbindings

#include "questions.h"

#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/link.h"
#include "../dispatch/inspection.h"
#include "../dispatch/scope.h"
#include "../lifetime/census.h"
#include "../lifetime/records.h"

namespace genbindings::detail {
namespace {

/// Pushes the object in the form in which scripts know it, or nil.
void pushAsKnown(State& state, lua_State* L, const Record* record) {
    if (record == nullptr || !record->handle->alive()) return lua_pushnil(L);
    const unsigned form = record->exposed ? record->handle->cls->flags : 0;
    if ((form & kIdForm) != 0) {
        pushId(L, *record);
    } else if ((form & kLightForm) != 0) {
        lua_pushlightuserdata(L, record->handle->object);
    } else {
        pushHandle(state, L, *record);
    }
}

}  // namespace

int nameOfEnumerator(lua_State* L) {
    lua_settop(L, 2);
    lua_pushvalue(L, 1);
    const TableInfo* info = lua_type(L, 1) != LUA_TSTRING ? popEnum(L) : nullptr;
    if (info == nullptr) raise(L, "enum_name: expected an enum, got ", luaL_typename(L, 1));
    if (lua_type(L, 2) != LUA_TNUMBER) raise(L, "enum_name: expected a number, got ", luaL_typename(L, 2));
    lua_pushstring(L, enumeratorAt(L, 2, *info));
    return 1;
}

GB_COLD int listStatistics(lua_State* L) {
    guarded(L, [L](Call& call) {
        freeDropped(*call.state->link);
        const auto counts = countObjects(*call.state);
        call.protect([&] {
            lua_newtable(L);
            lua_newtable(L);
            for (const auto& [cls, count] : counts) {  // Lua subclasses have a class of their own, with the same name
                lua_getfield(L, 2, cls->name);
                lua_pushinteger(L, lua_tointeger(L, 3) + static_cast<lua_Integer>(count));
                lua_setfield(L, 2, cls->name);
                lua_pop(L, 1);
            }
            lua_setfield(L, 1, "objects");
            lua_pushinteger(L, static_cast<lua_Integer>(call.state->callbacks));
            lua_setfield(L, 1, "callbacks");
        });
    });
    return 1;
}

GB_COLD int listKeepers(lua_State* L) {
    guarded(L, [L](Call& call) {
        State& state = *call.state;
        const Handle* handle = findHandle(call, 1);
        if (handle == nullptr) call.mismatch(1, "an object for keepers");
        const Record* record = handle->alive() ? state.recordOf(handle) : nullptr;
        const std::vector<Keeping> keepers = record != nullptr ? keepersOf(state, *record) : std::vector<Keeping>();
        call.protect([&] {
            lua_newtable(L);
            lua_Integer count = 0;
            for (const Keeping& keeping : keepers) {
                lua_createtable(L, 0, 2);
                pushAsKnown(state, L, state.find(keeping.keeper));
                lua_setfield(L, 2, "object");
                lua_pushstring(L, keeping.by.c_str());
                lua_setfield(L, 2, "by");
                lua::rawSetIndex(L, 1, ++count);
            }
        });
    });
    return 1;
}

}  // namespace genbindings::detail

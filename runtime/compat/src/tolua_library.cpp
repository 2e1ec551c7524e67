// The table `tolua` that scripts use.
#include "../../src/core/classes.h"
#include "../../src/core/errors.h"
#include "../../src/core/link.h"
#include "../../src/dispatch/scope.h"
#include "../../src/lifetime/objects.h"
#include "../../src/lifetime/records.h"
#include "tolua_classes.h"
#include "tolua_lookup.h"

namespace genbindings::compat {
namespace {

using detail::Class;
using detail::Handle;

int typeName(lua_State* L) {
    tolua_typename(L, 1);
    return 1;
}

/// A polymorphic object has its most derived bound class already, so only the other kinds can change.
int cast(lua_State* L) {
    const char* type = luaL_checkstring(L, 2);
    const Handle* handle = detail::toHandle(L, 1);
    if (lua_islightuserdata(L, 1)) {
        tolua_pushusertype(L, lua_touserdata(L, 1), type);
        return 1;
    }
    if (handle == nullptr || !handle->alive()) {
        lua_pushnil(L);
        return 1;
    }
    Class* wanted = classNamed(L, type);
    const detail::Ancestor* link = wanted != nullptr ? wanted->ancestor(handle->cls->key) : nullptr;
    const bool uncheckable =
        link != nullptr && link->info != nullptr && link->info->down == nullptr && !link->isVirtual;
    const detail::Record* record = handle->cls->state->recordOf(handle);
    if (uncheckable && record != nullptr && record->ownership != detail::Ownership::Inline) {
        tolua_pushusertype(L, static_cast<char*>(handle->object) - link->offset, type);
    } else {
        lua_pushvalue(L, 1);
    }
    return 1;
}

int isNull(lua_State* L) {
    const Handle* handle = detail::toHandle(L, 1);
    lua_pushboolean(L, static_cast<int>(handle != nullptr ? !handle->alive() : lua_touserdata(L, 1) == nullptr));
    return 1;
}

int isKindOf(lua_State* L) {
    const char* type = luaL_checkstring(L, 2);
    const bool isObject = !lua_isnil(L, 1) && tolua_isusertype(L, 1, type, 0, nullptr) != 0;
    lua_pushboolean(L, static_cast<int>(isObject || tolua_isusertable(L, 1, type, 0, nullptr) != 0));
    return 1;
}

int getPeer(lua_State* L) {
    const Handle* handle = detail::toHandle(L, 1);
    if (handle == nullptr || !pushPeerOf(L, *handle, 1)) lua_pushnil(L);
    return 1;
}

int setPeer(lua_State* L) {
    lua_settop(L, 2);
    const Handle* handle = detail::toHandle(L, 1);
    if (handle == nullptr || !(handle->alive() || isGone(*handle))) {
        detail::raise(L, "tolua.setpeer: expected a live object");
    }
    const bool clears = lua_isnil(L, 2);
    if (!clears) luaL_checktype(L, 2, LUA_TTABLE);
    if (isGone(*handle)) {
        setLatePeer(L, 1, 2);
        return 0;
    }
    detail::guarded(L, [](Call& call) { detail::pushPeer(call, 1); });
    detail::State& state = *handle->cls->state;
    detail::Record* record = state.recordOf(handle);
    if (record == nullptr) return 0;  // a finalizer destroyed it
    lua::pushUserValue(L, 1);
    lua_pushvalue(L, 2);
    lua_rawseti(L, -2, detail::kPeerKey);
    record->hasPeer = !clears;
    detail::updateAnchor(state, *record);
    return 0;
}

}  // namespace

void openScriptLibrary(lua_State* L) {
    const luaL_Reg functions[] = {{"type", typeName},     {"cast", cast},       {"isnull", isNull},
                                  {"iskindof", isKindOf}, {"getpeer", getPeer}, {"setpeer", setPeer}};
    lua::pushGlobals(L);
    pushSubtable(L, -1, "tolua");
    for (const luaL_Reg& function : functions) {
        lua_getfield(L, -1, function.name);
        const bool replaced = !lua_isnil(L, -1);  // scripts wrap these, and modules may open later
        lua_pop(L, 1);
        if (!replaced) tolua_function(L, function.name, function.func);
    }
    lua_pop(L, 2);
}

}  // namespace genbindings::compat

/// No header declares it, because old code declares it for itself.
extern "C" int tolua_bnd_cast(lua_State* L) { return genbindings::compat::cast(L); }

// Lua functions that C++ knows by an integer, and where their errors go.
#include <cstdio>

#include "../../src/core/protect.h"
#include "../../src/dispatch/open_state.h"
#include "../../src/lifetime/objects.h"
#include "tolua_classes.h"

namespace genbindings::compat {
namespace {

// Keys in the registry.
constexpr const char* kHandlers = "genbindings.compat.handlers";
constexpr const char* kLastHandler = "genbindings.compat.last handler";
constexpr const char* kReporter = "genbindings.compat.reporter";

/// Pushes the global function that takes errors, if there is one.
bool pushReporter(lua_State* L) {
    lua::pushGlobals(L);
    lua_getfield(L, LUA_REGISTRYINDEX, kReporter);
    const bool found = lua::rawGet(L, -2) == LUA_TFUNCTION;
    lua_remove(L, -2);
    if (!found) lua_pop(L, 1);
    return found;
}

/// A message handler, so that the reporter sees the stack on which the error happened.
int reportHandlerError(lua_State* L) {
    if (pushReporter(L)) {
        lua_insert(L, 1);
        lua_call(L, 1, 0);
    } else {
        lua::pushTraceback(L, lua_isstring(L, 1) != 0 ? lua_tostring(L, 1) : luaL_typename(L, 1));
        std::fprintf(stderr, "%s\n", lua_tostring(L, -1));
    }
    return 0;
}

void reportCallbackError(detail::State& state, const std::string& message) {
    lua_State* L = state.mainThread;
    bool reported = false;
    detail::tryLua(state, L, detail::kPassNothing, [&] {
        if (!pushReporter(L)) return;
        lua_pushlstring(L, message.data(), message.size());
        lua_call(L, 1, 0);
        reported = true;
    });
    if (!reported) std::fprintf(stderr, "%s\n", message.c_str());
}

/// Old hosts empty the stack after running a handler, even under a generated function that is using its arguments.
/// They also call Lua behind the runtime's back, so no exception may head for that function any more.
void shieldRunningCall(lua_State* L) {
    Call* call = detail::stateOf(L).current;
    if (call == nullptr || (call->flags & detail::kCatches) == 0) return;
    call->flags &= ~detail::kCatches;
    if (call->L != L) return;
    const int last = std::min(call->base + call->count, lua_gettop(L));
    for (int index = 1; index <= last; ++index) detail::pin(*call, index, nullptr, index);
}

}  // namespace

void reportErrorsTo(lua_State* L, const char* globalName) {
    lua_pushstring(L, globalName);
    lua_setfield(L, LUA_REGISTRYINDEX, kReporter);
    detail::State& state = detail::stateOf(L);
    if (state.errorHandler) return;  // the host's own
    state.errorHandler = [&state](const std::string& message) { reportCallbackError(state, message); };
}

int runHandler(lua_State* L, int handler, int arguments) {
    const int below = lua_gettop(L) - arguments;
    int result = 0;
    if (detail::hasStack(L, 4)) {
        toluafix_get_function_by_refid(L, handler);
        const bool callable = lua_isfunction(L, -1);
        lua_insert(L, below + 1);
        lua_pushcfunction(L, reportHandlerError);
        lua_insert(L, below + 1);
        if (callable && lua_pcall(L, arguments, 1, below + 1) == 0) {
            const lua_Number number = lua_isboolean(L, -1) ? lua_toboolean(L, -1) : lua_tonumber(L, -1);
            if (number >= INT32_MIN && number <= INT32_MAX) result = static_cast<int>(number);
        }
    }
    lua_settop(L, below);
    return result;
}

}  // namespace genbindings::compat

using namespace genbindings;

void toluafix_open(lua_State* L) { tolua_open(L); }

int toluafix_ref_function(lua_State* L, int index, int /*fallback*/) {
    if (!lua_isfunction(L, index)) return 0;
    index = lua::absoluteIndex(L, index);
    lua_getfield(L, LUA_REGISTRYINDEX, compat::kLastHandler);
    const int handler = static_cast<int>(lua_tointeger(L, -1)) + 1;
    lua_pushinteger(L, handler);
    lua_setfield(L, LUA_REGISTRYINDEX, compat::kLastHandler);
    compat::pushSubtable(L, LUA_REGISTRYINDEX, compat::kHandlers);
    lua_pushvalue(L, index);
    lua_rawseti(L, -2, handler);
    lua_pop(L, 2);
    return handler;
}

void toluafix_get_function_by_refid(lua_State* L, int handler) {
    compat::shieldRunningCall(L);
    compat::pushSubtable(L, LUA_REGISTRYINDEX, compat::kHandlers);
    lua_rawgeti(L, -1, handler);
    lua_remove(L, -2);
}

void toluafix_remove_function_by_refid(lua_State* L, int handler) {
    compat::pushSubtable(L, LUA_REGISTRYINDEX, compat::kHandlers);
    lua_pushinteger(L, handler);
    lua::eraseKey(L, -2);
    lua_pop(L, 1);
}

#include "await.h"

#include "../core/errors.h"

namespace genbindings::detail {
namespace {

// The upvalues of the completion function. They are all that refers to a waiting coroutine.
constexpr int kThread = 1;   // nil once it has completed, or the coroutine has gone on
constexpr int kResults = 2;  // of a completion that came before the wait: a table, with its length at 0
constexpr int kWaiter = 3;   // the function in which the coroutine is suspended

bool isSuspendedIn(lua_State* thread, lua_State* L, int function) {
    lua_Debug frame;
    if (lua_status(thread) != LUA_YIELD || lua_getstack(thread, 0, &frame) == 0) return false;
    if (!hasStack(thread, 1)) return false;
    lua_getinfo(thread, "f", &frame);
    lua_xmove(thread, L, 1);
    const bool same = lua_rawequal(L, -1, function) != 0;
    lua_pop(L, 1);
    return same;
}

int complete(lua_State* L) {
    const int count = lua_gettop(L);
    lua_State* thread = lua_tothread(L, lua_upvalueindex(kThread));
    if (thread == nullptr) return 0;
    if (lua_isnil(L, lua_upvalueindex(kWaiter))) {
        lua_createtable(L, count, 1);
        lua_insert(L, 1);
        for (int i = count; i > 0; --i) lua_rawseti(L, 1, i);
        lua_pushinteger(L, count);
        lua_rawseti(L, 1, 0);
        lua_replace(L, lua_upvalueindex(kResults));
    } else {
        lua_pushvalue(L, lua_upvalueindex(kThread));  // which must not be collected while it runs
        lua_insert(L, 1);
    }
    lua_pushnil(L);
    lua_replace(L, lua_upvalueindex(kThread));
    if (lua_gettop(L) == 0 || !isSuspendedIn(thread, L, lua_upvalueindex(kWaiter))) return 0;
    if (!hasStack(thread, count + 1)) raise(L, "too many results for the waiting coroutine");
    lua_xmove(L, thread, count);
    const int status = lua::resume(thread, L, count);
    if (status == 0 || status == LUA_YIELD) return 0;
    lua_xmove(thread, L, 1);
    return lua_error(L);
}

/// The completion function is at index 1, and what the coroutine was resumed with stands above it.
int resumed(lua_State* L) {
    lua_getupvalue(L, 1, kThread);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        return lua_gettop(L) - 1;
    }
    lua_pushnil(L);
    lua_setupvalue(L, 1, kThread);
    raise(L, "the coroutine was resumed while it was waiting for a completion");
}

}  // namespace

void prepareWait(Call& call) {
    lua_State* L = call.L;
    if (!lua::isYieldable(L) || L == call.state->mainThread) {
        call.fail("only a coroutine can wait for the completion; call it in one, or pass a callback");
    }
    call.count = call.overload->maxArguments;
    lua_settop(L, call.stackIndex(call.count) - 1);
    call.flags |= kAwaiting;
    call.protect([&] {
        lua_pushthread(L);
        lua_pushnil(L);
        lua_pushnil(L);
        lua_pushcclosure(L, complete, 3);
    });
}

int waitForCompletion(lua_State* L, int callbackIndex) {
    lua_settop(L, callbackIndex);
    lua_insert(L, 1);
    lua_settop(L, 1);
    lua_getupvalue(L, 1, kResults);
    if (lua_istable(L, 2)) {
        lua_rawgeti(L, 2, 0);
        const int count = static_cast<int>(lua_tointeger(L, -1));
        luaL_checkstack(L, count, nullptr);
        for (int i = 1; i <= count; ++i) lua_rawgeti(L, 2, i);
        return count;
    }
    lua_pop(L, 1);
    lua_Debug frame;
    lua_getstack(L, 0, &frame);
    lua_getinfo(L, "f", &frame);
    lua_setupvalue(L, 1, kWaiter);
    return lua::yield<resumed>(L);
}

}  // namespace genbindings::detail

// For functions that take the calling lua_State, and so may use its stack and raise Lua errors.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/call.h"

namespace genbindings {

/// Runs the wrapper of such a function in a protected call.
int lendState(Call& call, Wrapper body);
/// Keeps the calling coroutine until the state closes, for a function that stores it.
void keepThread(Call& call);

/// For a function that pushes its result itself: the last value that `function` leaves on the stack, or nil.
template <class Function>
int leftOnStack(Call& call, Function function) {
    const int top = lua_gettop(call.L);
    function();
    if (lua_gettop(call.L) <= top) lua_pushnil(call.L);
    return 1;
}

/// Drops what a function leaves on the stack, above the object that is being made.
struct LentStack {
    explicit LentStack(Call& call) : L(call.L), top(lua_gettop(call.L)) {}
    LentStack(const LentStack&) = delete;
    LentStack& operator=(const LentStack&) = delete;
    ~LentStack() {
        if (lua_gettop(L) > top) lua_settop(L, top);
    }

    lua_State* const L;
    const int top;
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"

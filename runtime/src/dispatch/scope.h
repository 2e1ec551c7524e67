// Calls that no wrapper started.
#pragma once

#include "../core/catching.h"
#include "../core/state.h"
#include "genbindings/callback.h"

namespace genbindings::detail {

/// Runs C++ from a plain lua_CFunction, and raises its exception as a Lua error.
template <class Body>
void guarded(lua_State* L, Body body) {
    {
        Scope scope(L);
        const auto run = [&] {
            body(scope);
            return 1;
        };
        const auto pushError = [&] {
            scope.pushCurrentError();
            return 0;
        };
        if (catchAll(run, pushError) != 0) return;
    }
    lua_error(L);
}

}  // namespace genbindings::detail

// Calls that no wrapper started.
#pragma once

#include "../core/state.h"
#include "genbindings/callback.h"

namespace genbindings::detail {

/// Runs C++ from a plain lua_CFunction, and raises its exception as a Lua error.
template <class Body>
void guarded(lua_State* L, Body body) {
    {
        Scope scope(L);
        try {
            return body(scope);
        } catch (...) {
            scope.pushCurrentError();
        }
    }
    lua_error(L);
}

}  // namespace genbindings::detail

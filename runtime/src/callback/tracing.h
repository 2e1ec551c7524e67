// Adds to an error the frames in which it was raised, before they are gone.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// The message handler of every Invocation.
int traceError(lua_State* L);

}  // namespace genbindings::detail

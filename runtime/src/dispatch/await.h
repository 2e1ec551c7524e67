// Lets a coroutine wait for a completion callback.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// Pushes the completion callback that the script left out.
void prepareWait(Call& call);
/// Returns the completion's arguments, at once or after yielding.
int waitForCompletion(lua_State* L, int callbackIndex);

}  // namespace genbindings::detail

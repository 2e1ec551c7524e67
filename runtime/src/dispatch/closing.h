// Ending an object before the collector would.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// `genbindings.destroy`.
int destroyObject(lua_State* L);
/// The __close metamethod. It leaves alone an object that is borrowed or gone.
int closeObject(lua_State* L);

}  // namespace genbindings::detail

// Objects on their way from C++ to Lua: one handle each, of the most derived class, tied to its owner.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// Kills the handles of an object that C++ has destroyed.
void forgetObject(State& state, void* object, TypeKey key);

}  // namespace genbindings::detail

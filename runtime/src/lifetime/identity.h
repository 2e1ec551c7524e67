// Objects on their way from C++ to Lua: one handle each, of the most derived class, tied to its owner.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// Makes the borrowed handle on top of the stack keep the object that it came from. Lua may raise.
void tieToOwner(Call& call, Record& record, unsigned how, Record* source);
/// Kills the handles of an object that C++ has destroyed.
void forgetObject(State& state, void* object, TypeKey key);

}  // namespace genbindings::detail

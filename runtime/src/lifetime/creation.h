// Objects that Lua owns from birth.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// Enters a new Lua-owned object under its address. Whatever was known at that address is gone.
void indexOwned(State& state, Record& record);
/// Turns the handle on top of the stack into an id or a light userdata, if its class has that form.
void presentHandle(Call& call, Record& record);
/// Ends the object whose constructor threw.
void abandonCreated(Call& call) noexcept;

}  // namespace genbindings::detail

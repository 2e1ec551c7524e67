// Objects that change owner, and objects that a function destroys.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// Turns a Heap record into a Shared one.
void convertToShared(State& state, Record& record);
/// Kills what the running function was marked as destroying.
void settleDestroyed(Call& call) noexcept;

}  // namespace genbindings::detail

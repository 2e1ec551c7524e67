// Keeps alive what C++ may have stored a pointer to.
#pragma once

#include "../core/state.h"

namespace genbindings::detail {

/// For a keeper that is gone, although its holder is not.
void releaseKeptBy(State& state, Record& holder, const void* keeper) noexcept;

}  // namespace genbindings::detail

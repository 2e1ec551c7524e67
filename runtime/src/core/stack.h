// Which callback an address on the C stack lasts for.
#pragma once

#include "state.h"

namespace genbindings::detail {

/// The end of this thread's stack that its oldest frames are at, or 0 where the platform does not tell.
std::uintptr_t stackBase() noexcept;
/// The running callback whose C++ callers have the object in their frames, or null. Where the host itself has called
/// it, those frames may well be main's, so that only what the callback is given counts.
Call* callbackAbove(const Call& pushing, const void* object) noexcept;

}  // namespace genbindings::detail

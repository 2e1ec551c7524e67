// The ends of objects that C++ owns, as their destructors report them.
#pragma once

#include "../core/link.h"

namespace genbindings::detail {

/// May be called on any thread. On another than the state's, the pump passes it on.
void reportEnd(Link& link, RecordId id) noexcept;

}  // namespace genbindings::detail

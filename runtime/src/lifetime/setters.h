// The commonest effects in fewer steps: one object that Lua owns stores another, replaces it, or lets go of it.
#pragma once

#include "ledger.h"

namespace genbindings::detail {

/// For a call's only effect. False, with nothing done, unless all is as usual.
bool applyAsUsual(Call& call, const Effect& effect);

}  // namespace genbindings::detail

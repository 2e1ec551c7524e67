// The commonest effect in fewer steps: one object that Lua owns takes the place of another.
#pragma once

#include "ledger.h"

namespace genbindings::detail {

/// For a lone `replaces` of `self`, without keys. False, with nothing done, unless all is as usual.
bool replaceAsUsual(Call& call, const Effect& effect);

}  // namespace genbindings::detail

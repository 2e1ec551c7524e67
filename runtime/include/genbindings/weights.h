// What objects hold outside themselves, for the collector's pace. A weight is an estimate that takes constant time.
#pragma once

#include "genbindings/call.h"

namespace genbindings {

/// Charges the collector for what `self` gains during this call. It goes before the C++ call.
void mayGrow(Call& call);

}  // namespace genbindings

// The arguments that choose an element of a place, as bytes that can be compared.
#pragma once

#include "ledger.h"

namespace genbindings::detail {

/// Appends them to Ledger::keys. The span is empty without keys, and if a value cannot be one.
KeySpan appendKey(Call& call, const Effect::Keys& keys);

}  // namespace genbindings::detail

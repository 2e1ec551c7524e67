// Finds the objects that a callback has captured, after the collector has taken it for dead.
#pragma once

#include "ledger.h"

namespace genbindings::detail {

/// Spares each finalized object that the callback reaches, in this cycle. True if one is new. All the traces of a
/// cycle together visit a value once.
bool spareCaptured(State& state, const Slot& callback) noexcept;
/// Begins the next cycle's traces.
void forgetTraces(State& state) noexcept;

}  // namespace genbindings::detail

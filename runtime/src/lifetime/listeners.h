// Callbacks that hang from their holder instead of the registry.
//
// Such a callback dies in the same cycle as its holder, and so does all that it captured. So the first finalizer of
// each cycle ends the dead holders ahead of their turn, while their destructors still find those objects alive. If a
// holder has to wait, the whole cycle's objects are spared until the next. If a callback turns out to live on, what
// it captured is traced and spared for as long as it does.
#pragma once

#include "ledger.h"

namespace genbindings::detail {

/// Pushes a callback's function, wherever it is held. Needs three slots.
void pushCallback(State& state, lua_State* L, const Slot& callback) noexcept;
/// For a callback whose edge is being erased. If C++ still has it, the registry holds it again.
void detachListener(State& state, Record& holder, Slot& callback) noexcept;
/// Spares what such callbacks have captured.
void traceDetached(State& state) noexcept;
/// Goes first in every finalizer, while State::listening.
void noticeCycle(State& state) noexcept;
/// Ends the holders that have been finalized since the last time, or else spares the cycle's objects.
void endDeadHolders(State& state) noexcept;
/// Ends what earlier cycles have spared, unless a living callback has captured it.
void reviewSpared(State& state) noexcept;

}  // namespace genbindings::detail

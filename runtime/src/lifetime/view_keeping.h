// Keeps what a script stores in a container through its view.
#pragma once

#include "loans.h"

namespace genbindings::detail {

/// For the key and the value that a write has just read.
void keepWritten(Call& call, Record& view);
/// For the table of copies on top of the stack, which has just been made of the call's view.
void keepInCopies(Call& call, Record& view);
/// After a write: lets go of the objects that the field no longer points to. A long one is searched less often.
void releaseAbsent(State& state, Record& view);

}  // namespace genbindings::detail

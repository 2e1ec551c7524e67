// Letting go, once the call that takes things out has succeeded.
#pragma once

#include "ledger.h"

namespace genbindings::detail {

/// Where one table of effects starts in the ledger's stacks.
struct Mark {
    std::size_t pending;
    std::size_t keys;
    std::uint64_t serial;
};

/// Whatever the ledger is given from here on is settled when the call ends.
const Mark& beginRemovals(Call& call);
/// How many of the edges that outsideKeepers() counts will be gone by then.
std::uint32_t edgesLeaving(State& state, const Mark& mark, const Record& record);
bool isBeingDisowned(State& state, const Mark& mark, const Record& record);

}  // namespace genbindings::detail

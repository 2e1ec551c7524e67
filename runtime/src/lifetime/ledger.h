// What a state needs only once something is kept.
#pragma once

#include <stdexcept>
#include <unordered_set>

#include "edges.h"
#include "genbindings/effects.h"

namespace genbindings::detail {

/// The bytes of a key, in Ledger::keys.
struct KeySpan {
    std::uint32_t start;
    std::uint32_t size;
};

/// What a running call has stored, or will let go of if it succeeds.
struct Pending {
    Effect::Kind kind;  // Add for the first
    RecordId holder;
    EdgeName name;
    KeySpan key;
    std::uint32_t edge;  // that was stored
};

/// Released during a callback: an object, or with an index, that holder's edge to a string.
struct Lingerer {
    RecordId record;
    std::uint32_t edge;
};

/// With a copy of what each cycle asks about the callback, whose own memory is far away.
struct Listed {
    Slot* callback;
    std::uint32_t holder;
    bool hung;
    bool noticed;  // its holder's death has been dealt with
};

struct Ledger {
    // Equal names are one place, which goes by the address of the first. They are literals, and so last.
    std::unordered_set<std::string_view> places;
    PointerMap placeByLiteral;

    std::vector<Pending> pending;  // a stack, as is `keys`
    std::string keys;
    std::uint64_t serial = 0;
    std::vector<Lingerer> lingerers;
    RecordId stateKeeper{0, 0};
    std::size_t stepsOwed = 0;  // see rechecks.cpp

    // See listeners.cpp.
    std::vector<Listed> listeners;
    int holders = LUA_NOREF;            // weak keys: a handle that has had a listener -> its slot
    int sentinelMetatable = LUA_NOREF;  // of the garbage that shows when a cycle has ended
    int traced = LUA_NOREF;             // weak keys: what this cycle's traces have seen; or false
    bool holderWaits = false;           // one that has died in this cycle
    bool holdersDue = false;
    bool sparing = false;  // this cycle has left something to review
    bool reviewDue = false;
    bool traceFound = false;
    bool traceDue = false;

    std::string_view key(KeySpan span) const { return {keys.data() + span.start, span.size}; }
};

inline Ledger& ledgerOf(State& state) {
    if (GB_LIKELY(state.ledger != nullptr)) return *state.ledger;
    if (state.closed) throw std::runtime_error("the Lua state is closing");
    return *(state.ledger = std::make_shared<Ledger>());
}

}  // namespace genbindings::detail

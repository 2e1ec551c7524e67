// Keeps alive what C++ may have stored a pointer to. Each edge has its Lua value in its holder's table.
#pragma once

#include "ledger.h"
#include "records.h"

namespace genbindings::detail {

/// Who keeps: the object itself, and the record that stands in for it if it is borrowed.
struct Keeper {
    const void* object;
    RecordId holder;
};

/// Where in its keeper something is kept.
struct Spot {
    const char* place;
    KeySpan key;
};

/// An object, or the string or function at a stack index. Without an address it needs no keeping.
struct Kept {
    const void* address;
    RecordId owner;
    RecordId part;
    int index;
};

inline int keyOfEdge(std::uint32_t edge) { return kFirstEdgeKey + static_cast<int>(edge); }

/// Whether the record has room to count a keeper, and to be anchored while it waits for one.
inline bool canBeKept(const Record& record) { return record.hasDetails && record.anchorReserved; }

const char* placeNamed(Ledger& ledger, const char* literal);
Keeper keeperOf(Record& record);
Kept keptOf(Record& record);
/// Finds or makes the edge, which has no occurrence if it is new. kNoEdge if none is needed.
std::uint32_t storeEdge(Call& call, const Keeper& keeper, const Spot& spot, const Kept& kept, EdgeKind kind);
/// The same for what another holder's edge keeps.
std::uint32_t copyEdge(Call& call, RecordId source, std::uint32_t edge, const Keeper& keeper, const Spot& spot,
                       EdgeKind kind);
/// The edges of the keepers inside an object, without its listeners.
std::vector<std::uint32_t> edgesInside(Record& holder, const Handle& object);
/// For an object that has become a root: takes over what its old root kept for it.
void takeOverEdges(Call& call, RecordId oldRoot, Record& record);

// These never raise.

inline void dropKeeper(State& state, RecordId id) noexcept {
    Record* kept = state.find(id);
    if (kept == nullptr || --kept->details->keepers != 0) return;
    if (GB_UNLIKELY(kept->finalized || kept->bundle)) queueReleased(state, *kept);
}
/// Pushes what an edge holds, or nil and false if the collector has let go of the holder. Needs three slots.
bool pushKept(State& state, lua_State* L, const Record& holder, std::uint32_t edge);
/// Runs no Lua code and no destructor. settleHolder and destroyReleased must follow.
void eraseEdge(State& state, Record& holder, std::uint32_t edge) noexcept;
/// The same for what C++ has taken out. During a callback it lingers, since a caller may still be using it.
void releaseEdge(State& state, Record& holder, std::uint32_t edge) noexcept;
void settleHolder(State& state, Record& holder) noexcept;
/// For the keepers in that memory, which are gone although their holder is not.
void releaseKeptBy(State& state, Record& holder, const void* start, std::size_t size) noexcept;
/// For the keepers in that memory, which have moved. If `to` is null, what they keep stays as long as the holder.
void moveKeepers(Record& holder, const void* start, std::size_t size, const void* to) noexcept;

}  // namespace genbindings::detail

// The life of an object that Lua knows: its identity, what it is tied to, and its end.
//
// Lua runs finalizers in an order of its own, so the order of destruction is kept here: an object that is finalized
// while something still keeps it is anchored, and waits. Sweeps, one per collection cycle, break cycles of those.
#pragma once

#include "../core/classes.h"
#include "edges.h"
#include "loans.h"
#include "pacing.h"
#include "pools.h"

namespace genbindings::detail {

/// What the copies of one object share; see bundles.h.
struct Bundling {
    const void* object;
    std::size_t size;
    RecordId bundle;
    std::vector<std::uint32_t> loose;  // the holder's edges that the bundle may lack
};

struct Ties : Details {
    Ties(const Details& details, Edge* room) : Details(details), edges(room), hasRoom(room != nullptr) {}

    // A setter needs no more than the cache line that starts here.
    std::uint32_t reservedEdges = 0;  // that have an entry in the record's Lua table
    std::uint32_t adoptees = 0;       // among the edges
    std::shared_ptr<Bundling> bundling;
    Edges edges;
    std::vector<void*> aliases;  // its other addresses in State::identity
    std::unique_ptr<Lending> lending;
    std::uint32_t listeners = 0;
    bool hasRoom;  // for its first edges, behind it
    bool hasBundles = false;
    bool unsettled = false;  // some edges are of elements that have moved, to where is not known
    bool received = false;   // by a member that takes it only once

    // While it is adopted.
    bool wasLuas = false;  // just before its adoption
    bool wanders = false;  // it may outlive its adopter in another
    std::uint32_t adoptingEdge = 0;
    RecordId adopter{0, 0};
    Destructor laterDestroy = nullptr;  // for when it is Lua's again
};

// Keys of a record's Lua table. An edge's part is under the negative of its key.
inline constexpr int kParentKey = 1;
inline constexpr int kOtherOwnerKey = 2;
inline constexpr int kPeerKey = 3;
inline constexpr int kFirstEdgeKey = 4;
// Above it are the handles that are heldByOwner. It starts a list of the free entries among them, which are never
// removed: Lua rehashes a full table for each key that takes the place of another.
inline constexpr int kHeldKey = 1 << 29;

inline constexpr const char* kKeptProblem = "another object keeps it";
inline constexpr const char* kOwnedProblem = "another object owns it";
inline constexpr const char* kInUseProblem = "a running call is using it";

inline bool hasListeners(const Record& record) { return record.ties() != nullptr && record.ties()->listeners != 0; }
inline bool keepsAnything(const Record& record) { return record.ties() != nullptr && !record.ties()->edges.empty(); }
/// Whether the object lives in its userdata, and has nothing to do with any other.
inline bool isLone(const Record& record) {
    return record.ownership == Ownership::Inline &&
           (GB_LIKELY(!record.hasDetails) || (record.keepers() == 0 && record.ties() == nullptr &&
                                              record.parent() == nullptr && record.firstChild() == nullptr));
}
inline Ties& tiesOf(Record& record, bool toKeep = false) {
    return GB_LIKELY(record.hasTies) ? *record.ties() : addTies(record, toKeep);
}

/// The first record up the chain of borrowing that Lua owns or that is adopted, or else the chain's end.
inline Record& rootOf(Record& record) {
    Record* root = &record;
    while (!root->ownsOrAdopted() && root->parent() != nullptr) root = root->parent();
    return *root;
}
bool descendsFrom(const Record* record, const Record& ancestor);
/// Whether the object lies inside the one that it is borrowed from.
bool isMember(const Record& record);

template <class Visit>
void forEachRecord(State& state, Visit visit) {
    for (std::uint32_t slot = 1; slot < state.slotCount; ++slot) {
        if (state.record(slot).handle != nullptr) visit(state.record(slot));
    }
}

// These need Lua errors to be allowed.

/// Pushes the Lua table of the record whose handle is at `index`.
void pushTableOf(State& state, lua_State* L, Record& record, int index, int edges = 0);
/// Makes a borrowed record, with its fields, last as long as its root.
void holdByOwner(State& state, lua_State* L, Record& record);
/// Makes sure that the record can be anchored without allocating.
void reserveAnchor(State& state, lua_State* L, Record& record);
/// Makes the handle on top of the stack a borrower of `parent`.
void setParent(State& state, lua_State* L, Record& record, Record& parent);

// These never raise.

/// Pushes nil, and is false, if the collector has let go of the handle and its finalizer is yet to run.
bool pushHandle(State& state, lua_State* L, const Record& record);
/// The same in fewer steps, which leave a table below the handle.
inline bool pushHandleOverTable(const State& state, lua_State* L, const Record& record) {
    lua::pushRef(L, record.anchored ? state.anchors : state.handles);
    return lua::rawGetIndex(L, -1, record.slot) == LUA_TUSERDATA;
}
/// Pushes the table of a record that has one, above other values. False if its handle is out of reach.
bool pushTableOnSpare(State& state, const Record& record);
bool isReachable(State& state, const Record& record);
void indexAliases(State& state, Record& record);
void unindex(State& state, Record& record) noexcept;
void detachFromParent(State& state, Record& record) noexcept;
void setAnchor(State& state, Record& record, bool anchored) noexcept;
/// Anchors the record or lets it go, as its state now requires.
void updateAnchor(State& state, Record& record) noexcept;
/// Whether C++ may share the object without Lua being able to tell.
bool hasUnseenHolders(const Record& record);
bool sharedElsewhere(const Record& record);
bool inUse(const State& state, const Record& record, const Call* except = nullptr);
/// Why the object cannot be destroyed or moved now, or null.
const char* whoNeeds(const State& state, const Record& record, const Call* except = nullptr);

/// Destroys what Lua owns of the object, kills its borrowers, and releases what it keeps.
void destroyRecord(State& state, Record& record, Death death) noexcept;
/// The same in fewer steps, from its finalizer, for a record that isLone() while no call is running.
void destroyLoneRecord(State& state, Record& record) noexcept;
/// Kills the handle of an object that lives on in C++. It goes on keeping what it kept.
void abandonRecord(State& state, Record& record, Death death) noexcept;
/// Gives up Lua's part in an object, which ends it unless others have a share.
void releaseRecord(State& state, Record& record, Death death) noexcept;
/// For an object that C++ has destroyed.
void forgetRecord(State& state, Record& record) noexcept;
/// Kills the handle of an object that a running call is watching. The object ends after that call.
void destroyWhenUnwatched(State& state, Record& record) noexcept;
/// Leaves it to destroyReleased, or for lack of memory to a sweep.
void queueReleased(State& state, const Record& record) noexcept;
void destroyReleased(State& state) noexcept;

}  // namespace genbindings::detail

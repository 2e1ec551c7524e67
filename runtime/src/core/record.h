// What the runtime knows of each object. Like State, it is shared between modules.
#pragma once

#include <cstdint>

#include "genbindings/description.h"

namespace genbindings::detail {

struct Handle;
struct Record;
struct Ties;

inline constexpr std::size_t kHandleSize = 8 + 2 * sizeof(void*);

using Destructor = void (*)(void*);

enum class Ownership : std::uint8_t { Borrowed, Inline, Heap, Shared, Counted };

/// The part of a record that an object does without while it lives in its userdata and has nothing to do with others.
struct Details {
    void* owned;  // what `destroy` is given
    Destructor destroy;
    ClassToken dynamicType;
    Record* parent;  // what it is borrowed from, or a view into
    Record* firstChild;
    Record* nextSibling;
    Record* previousSibling;
    std::uint32_t keepers;
    std::uint32_t heldAt : 28;  // with heldByOwner: where in the owner's table
    std::uint32_t cached : 1;   // its parent's table has its handle
    std::uint32_t bundled : 1;  // a bundle has kept it; see bundles.h
};

/// One word, so that a single store clears it.
struct RecordFlags {
    Ownership ownership : 3;
    std::uint8_t memberReads : 2;  // counts towards caching the handles of its members
    bool hasDetails : 1;
    bool hasTies : 1;  // its details are the start of those
    bool inBucket : 1;
    bool anchorReserved : 1;  // the slot has an entry in State::anchors, which outlasts the record
    bool anchored : 1;        // held in State::anchors, out of the collector's reach
    bool finalized : 1;       // Lua has let go of it, but something still needs it
    bool orphan : 1;          // its handle is dead, yet the object lives on and still keeps others
    bool scoped : 1;
    bool exposed : 1;  // scripts know it by an id or a light userdata
    bool hasTable : 1;
    bool hasPeer : 1;
    bool heldByOwner : 1;
    bool subclassed : 1;
    bool small : 1;
    bool marked : 1;
    bool announced : 1;  // State::onTracked has seen it
    bool adopted : 1;    // borrowed from a holder that will delete it; see adoption.h
    bool reports : 1;    // its destructor will tell of its end
    bool inferred : 1;   // Lua's only because a body showed it to be fresh
    bool boxed : 1;      // its share is of a Box
    bool foreign : 1;    // a function frees it, and `delete` must not
    bool lingering : 1;  // released during a callback
    bool watched : 1;    // and a running call may be going through the place that held it
    bool spared : 1;     // a callback may have captured it; see listeners.h
    bool wasSpared : 1;
    bool bundle : 1;  // see bundles.h
    bool early : 1;   // a sweep ends it before those that a listener may need
};

/// The identity and the lifetime of an object that Lua knows.
struct Record : RecordFlags {
    static constexpr std::uint32_t kPerChunk = 256;

    std::uint32_t nextInBucket;  // see AddressIndex
    Handle* handle;              // null while the slot is free
    union {
        Details* details;       // with hasDetails; see detailsOf
        Destructor destructor;  // without
        Record* nextFree;
    };
    std::uint32_t slot;
    std::uint32_t generation;

    bool owns() const { return ownership != Ownership::Borrowed; }
    bool ownsOrAdopted() const { return owns() || adopted; }

    Destructor& destroy() { return hasDetails ? details->destroy : destructor; }
    Destructor destroy() const { return hasDetails ? details->destroy : destructor; }
    ClassToken dynamicType() const { return hasDetails ? details->dynamicType : ClassToken(); }
    Record* parent() const { return hasDetails ? details->parent : nullptr; }
    Record* firstChild() const { return hasDetails ? details->firstChild : nullptr; }
    template <class Complete = Ties>
    Complete* ties() const {
        return hasTies ? static_cast<Complete*>(details) : nullptr;
    }
    std::uint32_t keepers() const { return hasDetails ? details->keepers : 0; }
};

/// Names a record without keeping its slot from being used again.
struct RecordId {
    std::uint32_t slot;
    std::uint32_t generation;
};

inline RecordId idOf(const Record& record) { return {record.slot, record.generation}; }

}  // namespace genbindings::detail

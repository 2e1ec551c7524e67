// What is lent from where, and whether a lent handle still stands for its part.
//
// A member that holds parts has a record of its own, its place, between the holder's record and those of the parts.
// A disturbance only notes the time. The parts are looked for when they are next used, which keeps both cheap.
#pragma once

#include <map>

#include "../core/classes.h"
#include "components.h"
#include "genbindings/parts.h"
#include "genbindings/view_elements.h"

namespace genbindings::detail {

/// A script has replaced one element, and no other has moved.
inline constexpr unsigned kOverwrites = 1U << 5U;

/// By State::clock, when each kind of change happened last.
struct Changes {
    std::uint64_t any = 0;
    std::uint64_t shifted = 0;
    std::uint64_t freed = 0;

    void note(unsigned change, std::uint64_t time);
};

/// What has happened to the members of one name that belong to a holder.
struct Stamp {
    const char* name;
    const void* within;  // the holder's member that they are in, or null for any
    std::size_t size;
    bool deep;  // also to those of what is borrowed from the holder
    Changes changes;
};

using PartsByAddress = std::multimap<std::uintptr_t, Record*>;

/// The outline of a container.
struct Ends {
    std::size_t size = 0;
    void* first = nullptr;
    void* last = nullptr;
};

/// An element that a script has assigned to another position, where its handle follows if its own is overwritten next.
struct Duplicate {
    RecordId source;
    void* part;
    std::uint64_t time;
};

struct Place {
    const Shape* shape = nullptr;
    const ViewOps* view = nullptr;  // null until a script has seen it
    const char* name = nullptr;
    const char* keptAs = nullptr;  // see live()
    unsigned how = 0;
    PartsByAddress parts;
    Changes changes;
    Ends ends;
    std::uint64_t stampsSeen = 0;
    std::uint64_t swept = 0;
    std::size_t changesSinceSweep = 0;
    std::size_t writesSinceRelease = 0;
    std::uint64_t popped = 0;    // when one end last went, which leaves no doubt about the parts that have been found
    std::int64_t origin = 0;     // how many elements have left at the front, less those that have come
    std::int64_t recentKey = 0;  // the next part is often at this key or the next
    int running = 0;             // calls that disturb it
    RecordId heir{};             // the place to which its parts may move on, which its Lua table holds
    Duplicate duplicate{};
    RecordId displaced{};  // the last element that a write has made the script's own
};

struct Watch {
    const char* name;
    bool movable;
    bool inAnyHolder;
};

struct Loan {
    Place* place = nullptr;  // null where it cannot be looked into
    PartsByAddress::iterator entry;
    std::vector<Watch> watched;          // without a place: the names whose disturbance ends the loan
    std::unique_ptr<Follower> follower;  // or, for a component, what finds it
    std::int64_t number = 0;
    std::string text;
    std::uint64_t seen = 0;
    bool located = false;  // `number` or `text` is its key
    bool found = false;    // it has been seen in an element, rather than in what one owns
    bool movable = false;

    bool isActive() const { return place != nullptr || !watched.empty() || follower != nullptr; }
};

/// All that one record has to do with parts.
struct Lending {
    Loan loan;
    std::vector<Stamp> stamps;
    std::unique_ptr<Place> place;
    std::shared_ptr<Followers> followers;
};

Lending& lendingOf(Record& record);
/// Each is null if the record has none.
Loan* loanOf(const Record& record);
Place* placeIn(const Record& record);

inline std::uintptr_t numberOf(const void* address) { return reinterpret_cast<std::uintptr_t>(address); }
inline bool isKeyed(const Shape& shape) { return (shape.flags & (kNumberKeys | kTextKeys)) != 0; }

inline PartKey keyOf(const Loan& loan) { return {loan.number - loan.place->origin, loan.text}; }

template <class Visit>
void walkParts(const Shape& shape, void* member, bool lastOnly, Visit visit) {
    const auto each = [](void* context, const PartKey& key, void* part) {
        return (*static_cast<Visit*>(context))(key, part);
    };
    shape.walk(member, lastOnly, each, &visit);
}

/// Has the record and its borrowers checked on each use.
void markLent(Record& record) noexcept;
void endLoan(Record& record) noexcept;
/// Whether the object is in an element that may take another's address.
bool mayShift(const Record& record);

Ends endsOf(const Shape& shape, void* member);
inline Ends endsOf(const Record& place) { return endsOf(*placeIn(place)->shape, place.handle->object); }
/// Notes the key of the loan's element.
void locate(Loan& loan, const PartKey& key);
/// Looks for the loan's element where that is cheap, or with `everywhere` through the whole place.
bool search(const Record& place, Loan& loan, bool everywhere);
/// Whether the element at that key is the loan's, which is then located.
bool tryKey(const Record& place, Loan& loan, const PartKey& key);

// Each of these may run destructors, and so end any record.

void endPart(State& state, Record& part) noexcept;
/// Ends the parts in that many bytes, if they were last seen before that time.
void endPartsAt(State& state, RecordId place, const void* address, std::size_t size,
                std::uint64_t before = UINT64_MAX) noexcept;
void endAllParts(State& state, RecordId place) noexcept;
/// Looks for all parts at once, and ends those that are gone.
void sweepParts(State& state, Record& place);
/// Catches up with what has happened to the place without its being told.
void noticeChanges(State& state, Record& place);
bool confirmSlowly(State& state, Record& record);

/// Whether the handle is alive. It dies here if its part, or one that it is borrowed from, has moved or been freed.
inline bool confirm(Handle& handle) {
    if (GB_LIKELY((handle.tag & kLentHandle) == 0) || !handle.alive()) return handle.alive();
    State& state = *handle.cls->state;
    return confirmSlowly(state, state.record(handle.slot));
}

}  // namespace genbindings::detail

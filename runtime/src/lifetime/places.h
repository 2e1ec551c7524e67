// Records for the members that hold parts, and the lending of those parts.
#pragma once

#include "loans.h"

namespace genbindings::detail {

/// The class of every place.
struct Container {};

/// The address that the place knows the object by, which is that of a base if it holds pointers to bases.
std::uintptr_t addressIn(const Shape& shape, const Handle& handle);
/// The handle of `self` or an argument, or null.
Handle* holderAt(Call& call, int position);
/// Null unless the place is known and still stands.
Record* findPlace(State& state, const void* member, const Shape& shape);
/// For a callback's argument: makes it a part of the member that the calling function has offered, if there is one.
void lendOffered(Call& call, Record& record);
/// Makes a copy of a view depend on all that the original does.
void inheritLoan(Record& copy, const Record& original);
/// Makes the part last until a member of that name is disturbed, after the time `seen`.
void watchName(Record& part, const Watch& watch, std::uint64_t seen);

}  // namespace genbindings::detail

// Handles that follow their element: when its vector grows, and when a script moves it through a view.
#pragma once

#include "loans.h"

namespace genbindings::detail {

/// The place's elements, which took that many bytes, have moved as one block.
void relocateElements(State& state, Record& place, void* from, std::size_t size, void* to);
/// The values of two elements have changed places. `second` is null if that one has no handle.
void swapParts(State& state, Record& place, Record& first, Record* second, void* secondPart);
/// The record's object has moved, with its members.
void relocateWhole(State& state, Record& record, void* to);
/// The handle of a whole element, rather than of one of its members, or null.
Record* wholePartAt(const Record& place, const void* part);
/// Before an element is overwritten or erased. Its handle goes on with the value, as it would in a table.
void vacatePart(Call& call, Record& place, void* part, void* element, Extracted (*extract)(void*));
/// After the value of `source` has been assigned to the element that is `part`.
void notePlacement(Call& call, Record& place, RecordId source, void* part, const PartKey& key);

}  // namespace genbindings::detail

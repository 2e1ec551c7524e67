// What a call that may move or free parts does to their handles.
#pragma once

#include <array>

#include "loans.h"

namespace genbindings::detail {

/// A place as it was before a change.
struct Outline {
    static constexpr int kKeys = 3;

    RecordId place{};  // slot 0 if it had lent nothing
    Ends ends;
    std::array<void*, kKeys> atArguments{};  // the parts whose keys are the call's first arguments
    std::uint64_t time = 0;
};

/// The key that the argument at a position would be in that place.
bool argumentAsKey(const Call& call, const Shape& shape, int position, PartKey& key);
Outline outlineOf(Call& call, Record& place);
/// After the change: ends the handles that would otherwise come to stand for another part.
void settleChange(Call& call, Record& place, const Outline& before, unsigned change);
/// Tells the loans that cannot look into their place, from the holder upwards. A null holder stands for any.
void stampHolders(State& state, Record* holder, const Stamp& stamp, unsigned change);
/// Settles the call's disturbances early, so that its result is not taken for an older part.
void settleDisturbed(Call& call) noexcept;

}  // namespace genbindings::detail

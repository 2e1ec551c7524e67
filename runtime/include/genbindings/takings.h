// Finds out whether a call has taken its result out of the member that owned it.
#pragma once
#include "genbindings/hide_macros.h"

#include <array>

#include "genbindings/ownership.h"
#include "genbindings/parts.h"

namespace genbindings {

/// Goes before C++ is called. `isStill` says that what stays in the member stays at its end or under its key, which
/// spares a search.
class Taking {
public:
    Taking(Call& call, bool isStill, const detail::Member& member);

    /// If so, a handle that the script has of it goes on, rather than ending as that of a freed part.
    bool hasLeft(const void* object) const;

private:
    /// The first part, the last, and the one under the call's first argument.
    using Landmarks = std::array<const void*, 3>;
    Landmarks landmarks() const;

    Call& call_;
    detail::Member member_;
    Landmarks before_{};
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"

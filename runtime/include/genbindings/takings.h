// For calls that take an object out of the member that owned it, which makes it Lua's.
#pragma once
#include "genbindings/hide_macros.h"

#include <array>

#include "genbindings/ownership.h"
#include "genbindings/parts.h"

namespace genbindings {
namespace detail {
void leaveOwner(Call& call, int position, const char* place, const void* owner, TypeKey ownerType);
}

/// Says that the object at a position is about to leave that place in the object to which the holder points.
template <class Owner, class Class>
void leavesOwner(Call& call, int position, const char* place, int holder, Owner* Class::* pointer) {
    const auto* owner = detail::firstOnPath(call, holder, pointer);
    if (owner != nullptr) detail::leaveOwner(call, position, place, *owner, typeKey<std::remove_cv_t<Owner>>);
}

/// Finds out whether the result has left. It goes before C++ is called. `isStill` says that what stays in the member
/// stays at its end or under its key, which spares a search.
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

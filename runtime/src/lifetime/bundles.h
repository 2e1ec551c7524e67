// A copy keeps what its original keeps. Where that is much, the copies share it, so that each takes constant time.
//
// A bundle is a hidden keeper that never changes, and that ends with the last edge to it. What the original has
// gained since goes into a new bundle, together with the old one. A holder that has to tell its objects apart, as
// when it lets go of one, first exchanges its bundles for edges of its own.
#pragma once

#include "keep.h"

namespace genbindings::detail {

/// What the keepers inside an object keep, while that object is being copied.
class Contents {
public:
    /// In place of a size: only a part is being copied, so this is what the object may have stored in its parts.
    static constexpr std::size_t kForParts = 0;
    /// With a null object: all that the source keeps.
    static constexpr std::size_t kForAll = SIZE_MAX;

    Contents(Call& call, RecordId source, const void* object, std::size_t size)
        : call_(call), source_(source), object_(object), size_(size) {}
    Contents(const Contents&) = delete;
    Contents& operator=(const Contents&) = delete;
    ~Contents() { letGo(); }

    /// Goes first.
    void gather();
    bool empty() const { return rest_.empty() && bundle_.slot == 0; }
    /// What that holder is to keep in place of most edges. It may have no address.
    Kept bundleFor(RecordId holder);
    /// The source's edges which that leaves out.
    const std::vector<std::uint32_t>& rest() const { return rest_; }

private:
    bool covers(const Edge& edge) const;
    void listAll(Record& source);
    void use(Record& bundle);
    void letGo() noexcept;
    void pack();

    Call& call_;
    RecordId source_;
    const void* object_;
    std::size_t size_;
    RecordId bundle_{0, 0};
    int ref_ = LUA_NOREF;  // holds the bundle until an edge does
    std::vector<std::uint32_t> rest_;
};

void unbundle(Call& call, RecordId holder);

}  // namespace genbindings::detail

#include "edges.h"

#include <algorithm>

namespace genbindings::detail {

std::uint32_t Edges::insert(const Edge& edge, std::string_view key) {
    const std::uint32_t at = next();
    if (!key.empty() && at >= keys_.size()) keys_.resize(std::size_t{at} + 1);
    if (at < keys_.size()) keys_[at] = key;
    if (!hasRoom()) grow();
    takeFree() = edge;
    if (indices_ != nullptr) linkEverywhere(at);
    return at;
}

GB_NOINLINE void Edges::grow() {
    const std::uint32_t capacity = std::max(2 * capacity_, kUsual);
    std::unique_ptr<Edge[]> grown(new Edge[capacity]);
    std::copy_n(edges_, end_, grown.get());
    grown_ = std::move(grown);
    edges_ = grown_.get();
    capacity_ = capacity;
    indices_.reset();
}

void Edges::erase(std::uint32_t index) noexcept {
    if (used_ == 1 && end_ > kMostScanned) {
        *this = Edges(nullptr);
        return;
    }
    if (indices_ != nullptr) unlinkEverywhere(index);
    giveBack(index);
}

void Edges::setKeeper(std::uint32_t index, const void* keeper) noexcept {
    unlinkEverywhere(index);
    edges_[index].name.keeper = keeper;
    linkEverywhere(index);
}

GB_DIRECT bool Edges::belongs(std::uint32_t at, Group group, const EdgeName& name, std::string_view key) const {
    if (edges_[at].kind == EdgeKind::Free) return false;
    const EdgeName& own = edges_[at].name;
    if (group == Group::Region) {
        return reinterpret_cast<std::uintptr_t>(own.keeper) / kRegionSize ==
               reinterpret_cast<std::uintptr_t>(name.keeper) / kRegionSize;
    }
    if (own.keeper != name.keeper) return false;
    if (group == Group::Kept) return own.kept == name.kept;
    if (own.place != name.place) return false;
    return group == Group::Place || ((group == Group::Key || own.kept == name.kept) && keyOf(at) == key);
}

std::size_t Edges::bucket(const Index& index, Group group, const EdgeName& name, std::string_view key) {
    std::uint64_t hash = 0;
    const auto mix = [&hash](std::uint64_t value) {
        hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32U;
    };
    mix(reinterpret_cast<std::uintptr_t>(name.keeper) / (group == Group::Region ? kRegionSize : 1));
    if (group != Group::Region && group != Group::Kept) mix(reinterpret_cast<std::uintptr_t>(name.place));
    if (group == Group::Kept || group == Group::Exact) mix(reinterpret_cast<std::uintptr_t>(name.kept));
    if ((group == Group::Key || group == Group::Exact) && !key.empty()) mix(std::hash<std::string_view>()(key));
    return static_cast<std::size_t>((hash & UINT32_MAX) * index.heads.size() >> 32U);
}

const Edges::Index* Edges::indexFor(Group group) noexcept {
    try {
        if (indices_ == nullptr) indices_ = std::make_unique<Indices>();
        Index& index = (*indices_)[static_cast<std::size_t>(group)];
        if (!index.heads.empty()) return &index;
        index.links.resize(capacity_);
        index.heads.resize(capacity_, kNoEdge);
        for (std::uint32_t at = 0; at < end(); ++at) {
            if (edges_[at].kind != EdgeKind::Free) link(index, group, at);
        }
        return &index;
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

void Edges::link(Index& index, Group group, std::uint32_t at) noexcept {
    if (index.heads.empty()) return;
    const std::uint32_t next = std::exchange(index.heads[bucket(index, group, edges_[at].name, keyOf(at))], at);
    index.links[at] = {kNoEdge, next};
    if (next != kNoEdge) index.links[next].previous = at;
}

void Edges::linkEverywhere(std::uint32_t at) noexcept {
    for (std::size_t group = 0; indices_ != nullptr && group < indices_->size(); ++group) {
        link((*indices_)[group], static_cast<Group>(group), at);
    }
}

void Edges::unlinkEverywhere(std::uint32_t at) noexcept {
    for (std::size_t group = 0; indices_ != nullptr && group < indices_->size(); ++group) {
        Index& index = (*indices_)[group];
        if (index.heads.empty()) continue;
        const auto [previous, next] = index.links[at];
        if (next != kNoEdge) index.links[next].previous = previous;
        if (previous != kNoEdge) {
            index.links[previous].next = next;
        } else {
            index.heads[bucket(index, static_cast<Group>(group), edges_[at].name, keyOf(at))] = next;
        }
    }
}

}  // namespace genbindings::detail

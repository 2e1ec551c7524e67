// The pointers that one holder's objects store, and the ways to find them in constant time.
#pragma once

#include <array>
#include <string_view>

#include "../core/state.h"

namespace genbindings::detail {

enum class EdgeKind : std::uint8_t { Free, Added, Latest, Owning, Listener };

inline constexpr std::uint32_t kNoEdge = UINT32_MAX;
inline constexpr std::uint32_t kAnyNumber = UINT32_MAX;

/// A keeper (the holder, or an object borrowed from it) stores a pointer in one of its places.
struct EdgeName {
    const void* keeper;
    const char* place;  // see Ledger::places
    const void* kept;
};

struct Edge {
    EdgeName name;
    RecordId owner;              // the root that must wait; slot 0 for a string or a listener
    RecordId part;               // what is borrowed from that root, since Lua may come to own it
    std::uint64_t serial;        // of the last call that stored it
    std::uint32_t count;         // of occurrences, never too low; in a free edge, the next free one
    std::uint32_t storing : 28;  // how many of those come from calls that are still running
    EdgeKind kind : 3;
    bool bundled : 1;   // its holder's Bundling::bundle has it too
    const Binding* by;  // of the call that made it, or null; see census.h
};

/// What the edges of a search have in common. All but Region share their keeper.
enum class Group : std::uint8_t { Region, Place, Key, Kept, Exact };

class Edges {
public:
    static constexpr std::uint32_t kUsual = 3;

    /// `room` is null, or has space for kUsual edges.
    explicit Edges(Edge* room) : edges_(room), capacity_(room != nullptr ? kUsual : 0) {}

    bool empty() const { return used_ == 0; }
    /// Above every index. Some edges below it are free.
    std::uint32_t end() const { return end_; }
    /// The index that the next edge will get.
    std::uint32_t next() const { return firstFree_ != kNoEdge ? firstFree_ : end(); }
    Edge& operator[](std::uint32_t index) { return edges_[index]; }
    std::string_view keyOf(std::uint32_t index) const {
        return index < keys_.size() ? keys_[index] : std::string_view();
    }

    /// Whether they are few and have no keys, so that takeFree and giveBack can stand in for insert and erase.
    bool areFew() const { return end_ <= kMostScanned && keys_.empty(); }
    bool hasRoom() const { return used_ < capacity_; }
    /// The next edge, for the caller to fill in. There must be room.
    Edge& takeFree() noexcept {
        ++used_;
        if (firstFree_ == kNoEdge) return *::new (edges_ + end_++) Edge;
        return edges_[std::exchange(firstFree_, edges_[firstFree_].count)];
    }
    void giveBack(std::uint32_t index) noexcept {
        --used_;
        edges_[index].kind = EdgeKind::Free;
        edges_[index].count = std::exchange(firstFree_, index);
    }

    std::uint32_t insert(const Edge& edge, std::string_view key);
    void erase(std::uint32_t index) noexcept;
    void setKeeper(std::uint32_t index, const void* keeper) noexcept;

    /// `visit` gets each index. It may erase or move that edge, and must change no other.
    template <class Visit>
    void forEach(Group group, const EdgeName& name, std::string_view key, Visit visit) {
        const Index* index = end_ > kMostScanned ? indexFor(group) : nullptr;
        std::uint32_t at = index != nullptr ? index->heads[bucket(*index, group, name, key)] : 0;
        while (at < end()) {
            const std::uint32_t current = std::exchange(at, index != nullptr ? index->links[at].next : at + 1);
            if (belongs(current, group, name, key)) visit(current);
        }
    }

    /// Likewise for the keepers in that memory.
    template <class Visit>
    void forEachWithin(const void* start, std::size_t size, Visit visit) {
        const auto first = reinterpret_cast<std::uintptr_t>(start);
        const auto visitIfWithin = [&](std::uint32_t at) {
            if (reinterpret_cast<std::uintptr_t>(edges_[at].name.keeper) - first < size) visit(at);
        };
        if (size / kRegionSize >= end_) {
            for (std::uint32_t at = 0; at < end(); ++at) {
                if (edges_[at].kind != EdgeKind::Free) visitIfWithin(at);
            }
            return;
        }
        const char* region = static_cast<const char*>(start);
        for (std::size_t done = 0; done < size + first % kRegionSize; done += kRegionSize) {
            forEach(Group::Region, {region + done, nullptr, nullptr}, {}, visitIfWithin);
        }
    }

private:
    static constexpr std::size_t kMostScanned = 8;
    static constexpr std::size_t kRegionSize = 128;

    /// A hash table whose chains run through the edges' indices. Each is built when it is first needed.
    struct Index {
        struct Link {
            std::uint32_t previous;
            std::uint32_t next;
        };
        std::vector<std::uint32_t> heads;
        std::vector<Link> links;
    };
    using Indices = std::array<Index, static_cast<std::size_t>(Group::Exact) + 1>;

    void grow();
    bool belongs(std::uint32_t at, Group group, const EdgeName& name, std::string_view key) const;
    static std::size_t bucket(const Index& index, Group group, const EdgeName& name, std::string_view key);
    /// Null for lack of memory.
    const Index* indexFor(Group group) noexcept;
    void link(Index& index, Group group, std::uint32_t at) noexcept;
    void linkEverywhere(std::uint32_t at) noexcept;
    void unlinkEverywhere(std::uint32_t at) noexcept;

    Edge* edges_;
    std::uint32_t end_ = 0;
    std::uint32_t capacity_;
    std::uint32_t firstFree_ = kNoEdge;
    std::uint32_t used_ = 0;
    std::vector<std::string> keys_;  // as far as any edge has one
    std::unique_ptr<Indices> indices_;
    std::unique_ptr<Edge[]> grown_;  // once there is no room for them
};

}  // namespace genbindings::detail

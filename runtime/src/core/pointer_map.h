// A hash table from addresses to pointers. One address may have several entries.
#pragma once

#include <cstddef>
#include <cstdint>

#include "genbindings/platform.h"

namespace genbindings::detail {

class PointerMap {
public:
    PointerMap() = default;
    PointerMap(const PointerMap&) = delete;
    PointerMap& operator=(const PointerMap&) = delete;
    ~PointerMap() { clear(); }

    /// The first value for `key` that `accept` likes, or null. `accept` must not change the map.
    template <class T, class Accept>
    T* find(const void* key, Accept accept) const {
        for (std::size_t i = home(key); GB_LIKELY(entries_[i].key != nullptr); i = (i + 1) & mask_) {
            if (GB_LIKELY(entries_[i].key == key && accept(*static_cast<T*>(entries_[i].value)))) {
                return static_cast<T*>(entries_[i].value);
            }
        }
        return nullptr;
    }
    template <class T>
    T* find(const void* key) const {
        return find<T>(key, [](const T&) { return true; });
    }

    void insert(const void* key, void* value);
    void erase(const void* key, const void* value) noexcept;
    void clear() noexcept;

private:
    struct Entry {
        const void* key;
        void* value;
    };

    /// Keys are often a few words apart, which the highest bits of this product spread best.
    std::size_t home(const void* key) const {
        const auto address = static_cast<std::uint64_t>(reinterpret_cast<std::uintptr_t>(key));
        return static_cast<std::size_t>(((address >> 3U) * 0x9E3779B97F4A7C15U) >> shift_) & mask_;
    }
    void grow();

    Entry none_{};  // stands in for an empty table, so that a look-up needs no special case
    Entry* entries_ = &none_;
    std::size_t mask_ = 0;
    std::size_t size_ = 0;
    unsigned shift_ = 63;
};

}  // namespace genbindings::detail

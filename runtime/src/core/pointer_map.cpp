#include "pointer_map.h"

namespace genbindings::detail {

GB_DIRECT void PointerMap::insert(const void* key, void* value) {
    if (2 * (size_ + 1) > mask_) grow();
    std::size_t i = home(key);
    while (entries_[i].key != nullptr) i = (i + 1) & mask_;
    entries_[i] = {key, value};
    ++size_;
}

GB_DIRECT void PointerMap::erase(const void* key, const void* value) noexcept {
    std::size_t hole = home(key);
    for (; entries_[hole].key != key || entries_[hole].value != value; hole = (hole + 1) & mask_) {
        if (entries_[hole].key == nullptr) return;
    }
    // Later entries of the run move up, so that no tombstones pile up.
    for (std::size_t i = (hole + 1) & mask_; entries_[i].key != nullptr; i = (i + 1) & mask_) {
        if (((i - home(entries_[i].key)) & mask_) >= ((i - hole) & mask_)) {
            entries_[hole] = entries_[i];
            hole = i;
        }
    }
    entries_[hole] = {};
    --size_;
}

void PointerMap::clear() noexcept {
    if (entries_ != &none_) delete[] entries_;
    entries_ = &none_;
    mask_ = size_ = 0;
}

GB_NOINLINE void PointerMap::grow() {
    Entry* old = entries_;
    const std::size_t oldCapacity = mask_ + 1;
    const std::size_t capacity = old == &none_ ? 8 : 2 * oldCapacity;
    entries_ = new Entry[capacity]();
    mask_ = capacity - 1;
    shift_ = old == &none_ ? 61 : shift_ - 1;
    for (std::size_t from = 0; from < oldCapacity; ++from) {
        if (old[from].key == nullptr) continue;
        std::size_t to = home(old[from].key);
        while (entries_[to].key != nullptr) to = (to + 1) & mask_;
        entries_[to] = old[from];
    }
    if (old != &none_) delete[] old;
}

}  // namespace genbindings::detail

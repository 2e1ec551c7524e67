#include "address_index.h"

namespace genbindings::detail {

GB_COLD void AddressIndex::separate(Record& record) {
    if (record.inBucket) insert(objectAfter(record), &record);
    leaveBucket(record);
}

void AddressIndex::reserve(std::uint32_t slots) {
    if (slots <= mask_) return;
    const std::size_t count = buckets_ == &none_ ? Record::kPerChunk : 2 * (mask_ + 1);
    const std::uint32_t* old = std::exchange(buckets_, new std::uint32_t[count]());
    if (old != &none_) delete[] old;
    mask_ = count - 1;
    for (std::uint32_t slot = 1; slot < slots; ++slot) {
        if (Record& record = at(slot); record.inBucket) enterBucket(record);
    }
}

void AddressIndex::clear() noexcept {
    if (buckets_ != &none_) delete[] buckets_;
    buckets_ = &none_;
    mask_ = 0;
    outsiders_.clear();
}

}  // namespace genbindings::detail

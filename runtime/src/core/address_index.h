// Finds the records of the objects at an address.
//
// Most objects follow their handle in one userdata. The handle's address is then the key, and a bucket's chain runs
// through the records, so such an entry costs four bytes. A PointerMap has all others.
#pragma once

#include <utility>
#include <vector>

#include "pointer_map.h"
#include "record.h"

namespace genbindings::detail {

class AddressIndex {
public:
    explicit AddressIndex(const std::vector<Record*>& chunks) : chunks_(chunks) {}
    AddressIndex(const AddressIndex&) = delete;
    AddressIndex& operator=(const AddressIndex&) = delete;
    ~AddressIndex() { clear(); }

    /// The first record at the address that `accept` likes, or null. `accept` must not change the index.
    template <class T, class Accept>
    T* find(const void* address, Accept accept) const {
        const std::uintptr_t handle = reinterpret_cast<std::uintptr_t>(address) - kHandleSize;
        for (std::uint32_t slot = bucket(handle); slot != 0;) {
            Record& record = at(slot);
            if (keyOf(record) == handle && accept(record)) return &record;
            slot = record.nextInBucket;
        }
        return outsiders_.find<T>(address, accept);
    }
    bool has(const void* address, const Record& record) const {
        return find<Record>(address, [&](const Record& found) { return &found == &record; }) != nullptr;
    }
    /// Whether an object that does not follow its handle is known there.
    bool hasOutsider(const void* address) const { return outsiders_.find<Record>(address) != nullptr; }

    void insert(const void* address, Record* record) { outsiders_.insert(address, record); }
    /// For an object's own address. One on the heap may follow its handle by chance, and is an outsider all the same.
    void insertOwned(const void* address, Record& record) {
        if (GB_UNLIKELY(address != objectAfter(record) || record.ownership != Ownership::Inline))
            return insert(address, &record);
        enterBucket(record);
    }
    /// A record's own address goes before its others.
    void erase(const void* address, Record* record) noexcept {
        record->inBucket ? leaveBucket(*record) : outsiders_.erase(address, record);
    }
    void leaveBucket(Record& record) noexcept {
        if (!record.inBucket) return;
        std::uint32_t* link = &bucket(keyOf(record));
        while (*link != record.slot) link = &at(*link).nextInBucket;
        *link = record.nextInBucket;
        record.inBucket = false;
    }
    /// Goes before the record gets another handle.
    void separate(Record& record);
    /// Goes before a slot is added.
    void reserve(std::uint32_t slots);
    void clear() noexcept;

private:
    static std::uintptr_t keyOf(const Record& record) { return reinterpret_cast<std::uintptr_t>(record.handle); }
    static const void* objectAfter(const Record& record) {
        return reinterpret_cast<const char*>(record.handle) + kHandleSize;
    }
    void enterBucket(Record& record) noexcept {
        record.nextInBucket = std::exchange(bucket(keyOf(record)), record.slot);
        record.inBucket = true;
    }
    Record& at(std::uint32_t slot) const { return chunks_[slot / Record::kPerChunk][slot % Record::kPerChunk]; }
    /// Neighbours in memory tend to come and go together, so those of one page get neighbouring buckets.
    std::uint32_t& bucket(std::uint64_t handle) const {
        return buckets_[((handle >> 6U) + ((handle >> 12U) * 0x9E3779B97F4A7C15U >> 32U)) & mask_];
    }

    const std::vector<Record*>& chunks_;
    std::uint32_t none_ = 0;  // stands in for no buckets
    std::uint32_t* buckets_ = &none_;
    std::size_t mask_ = 0;
    PointerMap outsiders_;
};

}  // namespace genbindings::detail

#include "pools.h"

#include <stdexcept>

#include "records.h"

namespace genbindings::detail {
namespace {

constexpr std::size_t inLines(std::size_t size) {
    return (size + BlockPool::kAlignment - 1) / BlockPool::kAlignment * BlockPool::kAlignment;
}

enum Pool : std::uint8_t { kDetailPool, kTiePool, kKeeperPool };

/// One must be free.
void giveDetails(State& state, Record& record, void* owned) noexcept {
    record.details = ::new (state.pools[kDetailPool].take())
        Details{owned, record.destructor, {}, nullptr, nullptr, nullptr, nullptr, 0, 0, 0, 0};
    record.hasDetails = true;
}

}  // namespace

GB_COLD void addSlot(State& state) {
    constexpr std::uint32_t kLastSlot = (1U << kIdSlotBits) - 1;
    if (state.closed) throw std::runtime_error("the Lua state is closing");
    if (state.slotCount > kLastSlot) throw std::runtime_error("too many live objects");
    if (state.slotCount / Record::kPerChunk == state.chunks.size()) {
        auto chunk = std::make_unique<Record[]>(Record::kPerChunk);
        state.chunks.push_back(chunk.get());
        static_cast<void>(chunk.release());
    }
    state.identity.reserve(state.slotCount);
    Record& record = state.record(state.slotCount);
    record.slot = state.slotCount++;
    record.generation = 1;
    record.nextFree = nullptr;
    state.freeRecords = &record;
}

GB_NOINLINE GB_DIRECT Details& addDetails(Record& record) {
    State& state = *record.handle->cls->state;
    state.pools[kDetailPool].reserve(sizeof(Details));
    giveDetails(state, record, record.handle->object);
    return *record.details;
}

GB_NOINLINE GB_DIRECT Ties& addTies(Record& record, bool toKeep) {
    Details& details = detailsOf(record);
    State& state = *record.handle->cls->state;
    BlockPool& pool = state.pools[toKeep ? kKeeperPool : kTiePool];
    pool.reserve(toKeep ? inLines(sizeof(Ties) + Edges::kUsual * sizeof(Edge)) : sizeof(Ties));
    auto* ties = static_cast<Ties*>(pool.take());
    record.details = ::new (ties) Ties(details, toKeep ? reinterpret_cast<Edge*>(ties + 1) : nullptr);
    record.hasTies = true;
    state.pools[kDetailPool].give(&details);
    return *ties;
}

GB_NOINLINE GB_DIRECT void freeDetails(State& state, Record& record) noexcept {
    Ties* ties = record.ties();
    if (ties == nullptr) return state.pools[kDetailPool].give(record.details);
    BlockPool& pool = state.pools[ties->hasRoom ? kKeeperPool : kTiePool];
    ties->~Ties();
    pool.give(ties);
}

GB_DIRECT Record& attachRecord(State& state, lua_State* L, Handle& handle) {
    if (GB_LIKELY(!state.closed)) state.pools[kDetailPool].reserve(sizeof(Details));  // or no record is to be had
    Record& record = attachInlineRecord(state, L, handle);
    record.ownership = Ownership::Borrowed;
    giveDetails(state, record, nullptr);
    return record;
}

}  // namespace genbindings::detail

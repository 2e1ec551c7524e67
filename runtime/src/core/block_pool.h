// Memory in blocks of one size. They lie closer together than malloc's would, and are quicker to get.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>
#include <vector>

#include "genbindings/platform.h"

namespace genbindings::detail {

class BlockPool {
public:
    static constexpr std::size_t kAlignment = 64;  // of each chunk: a cache line

    /// So that the next take() cannot fail. The size is always the same.
    void reserve(std::size_t size) {
        if (GB_UNLIKELY(free_ == nullptr)) grow(size);
    }
    void* take() noexcept { return std::exchange(free_, free_->next); }
    void give(void* block) noexcept { free_ = ::new (block) Free{free_}; }
    void clear() noexcept { *this = BlockPool(); }

private:
    struct Free {
        Free* next;
    };

    GB_COLD void grow(std::size_t size) {
        constexpr std::size_t kBlocksPerChunk = 32;
        char* chunk = chunks_.emplace_back(std::make_unique<char[]>(kBlocksPerChunk * size + kAlignment)).get();
        chunk += -reinterpret_cast<std::uintptr_t>(chunk) & (kAlignment - 1);
        for (std::size_t i = kBlocksPerChunk; i-- > 0;) give(chunk + i * size);
    }

    Free* free_ = nullptr;
    std::vector<std::unique_ptr<char[]>> chunks_;
};

}  // namespace genbindings::detail

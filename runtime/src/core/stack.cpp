#include "stack.h"

#if defined(__linux__) || defined(__APPLE__)
#include <pthread.h>
#endif

#include "link.h"

#ifdef __ELF__
// NOLINTBEGIN(bugprone-reserved-identifier): AddressSanitizer's, if the program has it
extern "C" [[gnu::weak]] void* __asan_get_current_fake_stack();
extern "C" [[gnu::weak]] void* __asan_addr_is_in_fake_stack(void* stack, void* address, void** begin, void** end);
// NOLINTEND(bugprone-reserved-identifier)
#endif

namespace genbindings::detail {
namespace {

/// AddressSanitizer may keep a frame's variables elsewhere.
std::uintptr_t positionOf(const void* address) {
#ifdef __ELF__
    if (void* stack = __asan_get_current_fake_stack != nullptr ? __asan_get_current_fake_stack() : nullptr) {
        if (void* real = __asan_addr_is_in_fake_stack(stack, const_cast<void*>(address), nullptr, nullptr))
            address = real;
    }
#endif
    return reinterpret_cast<std::uintptr_t>(address);
}

std::uintptr_t findStackBase() {
#if defined(__APPLE__)
    return reinterpret_cast<std::uintptr_t>(pthread_get_stackaddr_np(pthread_self()));
#elif defined(__linux__)
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
    void* lowest = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    const auto start = reinterpret_cast<std::uintptr_t>(lowest);
    return positionOf(__builtin_frame_address(0)) - start < size ? start + size : 0;  // or else this is a fiber
#else
    return 0;
#endif
}

}  // namespace

std::uintptr_t stackBase() noexcept {
    static thread_local const std::uintptr_t base = findStackBase();
    return base;
}

[[gnu::noinline]] Call* callbackAbove(const Call& pushing, const void* object) noexcept {
    const State& state = *pushing.state;
    const std::uintptr_t position = positionOf(object);
    const Waiter* waiter = state.link->served;
    const bool isWaiters = waiter != nullptr && position >= waiter->stackEnd && position < waiter->stackBase;
    if (!isWaiters && position < positionOf(__builtin_frame_address(0))) return nullptr;
    Call* callback = nullptr;
    bool belowScript = false;
    for (Call* call = state.current; call != nullptr; call = call->outer) {
        if ((call->flags & kInvocation) != 0) {
            callback = call;
        } else if (!isWaiters && position <= positionOf(call) + sizeof(Call)) {
            return callback;
        }
        belowScript = call->binding != nullptr;
    }
    if ((pushing.flags & kInvocation) == 0) return nullptr;
    // The frames above the outermost bound call are those that run the script itself.
    return isWaiters || (!belowScript && position < stackBase()) ? callback : nullptr;
}

}  // namespace genbindings::detail

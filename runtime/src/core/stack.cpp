#include "stack.h"

#include "link.h"
#include "system.h"

namespace genbindings::detail {

std::uintptr_t stackBase() noexcept {
    static thread_local const std::uintptr_t base = platform::findStackBase();
    return base;
}

GB_NOINLINE Call* callbackAbove(const Call& pushing, const void* object) noexcept {
    const State& state = *pushing.state;
    const std::uintptr_t position = platform::stackPosition(object);
    const Waiter* waiter = state.link->served;
    const bool isWaiters = waiter != nullptr && position >= waiter->stackEnd && position < waiter->stackBase;
    if (!isWaiters && position < platform::stackPosition(GB_FRAME_ADDRESS())) return nullptr;
    Call* callback = nullptr;
    bool belowScript = false;
    for (Call* call = state.current; call != nullptr; call = call->outer) {
        if ((call->flags & kInvocation) != 0) {
            callback = call;
        } else if (!isWaiters && position <= platform::stackPosition(call) + sizeof(Call)) {
            return callback;
        }
        belowScript = call->binding != nullptr;
    }
    if ((pushing.flags & kInvocation) == 0) return nullptr;
    // The frames above the outermost bound call are those that run the script itself.
    return isWaiters || (!belowScript && position < stackBase()) ? callback : nullptr;
}

}  // namespace genbindings::detail

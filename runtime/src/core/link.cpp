// References to Lua values, and the queue through which other threads reach the state.
#include "link.h"

#include "stack.h"

namespace genbindings {
namespace detail {
namespace {

GB_COLD std::exception_ptr closedError() {
    return std::make_exception_ptr(ScriptError("the Lua state closed before the callback could run"));
}

void release(State& state, Slot& slot) noexcept {
    if (slot.listed != 0) state.listenerHooks->dropped(state, slot);
    releaseRef(state, slot.ref);
    state.callbacks -= slot.isFunction ? 1 : 0;
}

void drop(Slot* slot) noexcept {
    Link& link = *slot->link;
    if (!onStateThread(link)) {
        const std::lock_guard lock(link.mutex);
        if (link.state.load(std::memory_order_relaxed) != nullptr) {
            slot->nextDropped = std::exchange(link.dropped, slot);
            return;
        }
    } else if (State* state = link.state.load(std::memory_order_relaxed)) {
        release(*state, *slot);
    }
    delete slot;
}

}  // namespace

bool openLink(State& state) noexcept {
    try {
        state.sharedLink = std::make_shared<Link>();
    } catch (const std::bad_alloc&) {
        return false;
    }
    state.link = state.sharedLink.get();
    state.link->state = &state;
    claimThread(*state.link);
    return true;
}

GB_COLD void releaseWaiters(Link& link) noexcept {
    const std::lock_guard lock(link.mutex);
    link.refusesWaiters = true;
    link.queue.remove_if([](const QueuedJob& entry) {
        if (entry.waiter != nullptr) *entry.waiter = {true, closedError()};
        return entry.waiter != nullptr;
    });
    link.jobDone.notify_all();
}

void freeDropped(Link& link) {
    std::unique_lock lock(link.mutex);
    Slot* slot = std::exchange(link.dropped, nullptr);
    lock.unlock();
    while (slot != nullptr) {
        if (State* state = link.state.load(std::memory_order_relaxed)) release(*state, *slot);
        delete std::exchange(slot, slot->nextDropped);
    }
}

GB_COLD void closeLink(Link& link) noexcept {
    std::list<QueuedJob> unrun;
    {
        const std::lock_guard lock(link.mutex);
        link.state = nullptr;
        unrun.swap(link.queue);
    }
    freeDropped(link);
}

Link& closedLink() {
    static Link link;
    return link;
}

GB_DIRECT Link& linkOf(const Reference& reference) { return *reference.slot()->link; }

GB_DIRECT bool onStateThread(const Link& link) { return link.thread.load(std::memory_order_relaxed) == thisThread(); }

GB_DIRECT bool onStateThread(const Reference& reference) { return onStateThread(linkOf(reference)); }

void enqueue(Link& link, std::unique_ptr<Job> job) {
    std::list<QueuedJob> entry;  // dropped after the lock, since dropping a reference takes it
    Job* pending = job.get();
    entry.push_back({std::move(job), pending, nullptr});
    const std::lock_guard lock(link.mutex);
    if (link.state.load(std::memory_order_relaxed) != nullptr) link.queue.splice(link.queue.end(), entry);
}

void runAtPump(Link& link, Job& job) {
    Waiter waiter{false, nullptr, reinterpret_cast<std::uintptr_t>(GB_FRAME_ADDRESS()), stackBase()};
    std::unique_lock lock(link.mutex);
    if (link.refusesWaiters) std::rethrow_exception(closedError());
    link.queue.push_back({nullptr, &job, &waiter});
    link.jobDone.wait(lock, [&] { return waiter.done; });
    lock.unlock();
    if (waiter.failure) std::rethrow_exception(waiter.failure);
}

void forbidUnwinding(const Reference& function) { function.slot()->mayUnwind = false; }

void setResultFate(const Reference& function, unsigned fate) {
    function.slot()->resultFate = static_cast<std::uint8_t>(fate);
}

Reference tryReference(Call& call, int index) noexcept {
    try {
        return {call, index};
    } catch (const std::bad_alloc&) {
        return {};
    }
}

bool belongsTo(const Reference& reference, const State& state) {
    return reference && linkOf(reference).state.load(std::memory_order_relaxed) == &state;
}

}  // namespace detail

Reference::Reference(Call& call, int index) {
    detail::State& state = *call.state;
    if (state.closed) throw std::bad_alloc();
    state.link->hasCallbacks = true;
    detail::freeDropped(*state.link);
    const bool copies = (call.flags & detail::kAwaiting) != 0;
    std::unique_ptr<detail::Slot> slot(new detail::Slot{
        {1}, state.sharedLink, LUA_NOREF, true, copies, (call.flags & kCopiesContainers) != 0, nullptr});
    slot->ref = detail::tryAcquireRef(state, call.L, index);
    if (slot->ref == LUA_NOREF) throw std::bad_alloc();
    slot->isFunction = lua_isfunction(call.L, index);
    state.callbacks += slot->isFunction ? 1 : 0;
    slot_ = slot.release();
}

Reference::Reference(const Reference& other) noexcept : slot_(other.slot_) {
    if (slot_ == nullptr) return;
    slot_->uses.fetch_add(1, std::memory_order_relaxed);
    extra_ = slot_->settled.load(std::memory_order_relaxed);
    if (!slot_->hung.load(std::memory_order_relaxed) || !detail::onStateThread(*slot_->link)) return;
    if (detail::State* state = slot_->link->state.load(std::memory_order_relaxed))
        state->listenerHooks->copied(*state, *slot_);
}

Reference::~Reference() {
    if (slot_ == nullptr) return;
    const bool isListener = detail::onStateThread(*slot_->link) && slot_->holder != 0;
    const int left = slot_->uses.fetch_sub(1, std::memory_order_acq_rel) - 1;
    if (left == 0) detail::drop(slot_);
    detail::State* state = isListener && left != 0 ? slot_->link->state.load(std::memory_order_relaxed) : nullptr;
    if (state == nullptr) return;
    if (!extra_ && slot_->settled.load(std::memory_order_relaxed)) {
        state->listenerHooks->dropped(*state, *slot_);
    } else if (left == 1) {
        state->listenerHooks->alone(*state, *slot_);
    }
}

void Reference::push(Call& call) const {
    const bool held = detail::belongsTo(*this, *call.state) && slot_->ref != LUA_REFNIL;
    if (held && slot_->listed != 0) {
        call.reserveStack(3);
        return call.state->listenerHooks->push(*call.state, call.L, *slot_);
    }
    held ? lua::pushRef(call.L, slot_->ref) : lua_pushnil(call.L);
}

}  // namespace genbindings

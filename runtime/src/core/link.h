// The part of a state that other threads see, and that outlives it.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>

#include "genbindings/callback.h"
#include "state.h"
#include "system.h"

namespace genbindings::detail {

struct Slot {
    std::atomic<int> uses;
    std::shared_ptr<Link> link;
    int ref;
    bool mayUnwind;
    bool copiesArguments;
    bool copiesContainers;
    Slot* nextDropped;

    std::uint8_t resultFate = 0;

    // For a listener; see listeners.h.
    std::atomic<bool> hung{false};     // only its holder has the function, and `ref` leads to false
    std::atomic<bool> settled{false};  // it has been hung before
    std::uint32_t listed = 0;          // its position from 1 in Ledger::listeners
    std::uint32_t holder = 0;          // the slot of that record
    std::uint32_t edge = 0;

    bool isFunction = false;                      // and so counted in State::callbacks
    std::unique_ptr<std::string> name = nullptr;  // for errors, if the host has found it by one
};

/// A thread that is blocked until its job has run.
struct Waiter {
    bool done = false;
    std::exception_ptr failure;
    std::uintptr_t stackEnd = 0;  // its frames lie between these
    std::uintptr_t stackBase = 0;
};

struct QueuedJob {
    std::unique_ptr<Job> owned;  // null if a Waiter has it
    Job* job;
    Waiter* waiter;
};

using platform::thisThread;
using platform::ThreadId;

struct Link {
    std::atomic<State*> state{nullptr};
    std::atomic<ThreadId> thread{};  // the last to have run a bound function or the pump
    bool hasCallbacks = false;
    const Waiter* served = nullptr;  // whose job the pump is running
    PointerMap literals;             // the name of a virtual method -> a registry reference to it as a string

    std::mutex mutex;  // for the rest
    std::condition_variable jobDone;
    std::list<QueuedJob> queue;
    Slot* dropped = nullptr;  // by other threads
    bool refusesWaiters = false;
};

inline void claimThread(Link& link) { link.thread.store(thisThread(), std::memory_order_relaxed); }

bool openLink(State& state) noexcept;
/// Wakes every waiting thread with an error, and turns away those that come later.
void releaseWaiters(Link& link) noexcept;
/// Frees the references that other threads have let go of.
void freeDropped(Link& link);
void closeLink(Link& link) noexcept;
/// Stands in after a state has closed.
Link& closedLink();

/// An empty reference for lack of memory.
Reference tryReference(Call& call, int index) noexcept;
bool belongsTo(const Reference& reference, const State& state);

}  // namespace genbindings::detail

// Runs what other threads have queued, and takes the errors that no script can catch.
#include "../core/errors.h"
#include "../core/link.h"
#include "../dispatch/open_state.h"
#include "genbindings/genbindings.h"

namespace genbindings {
namespace detail {
namespace {

void runQueued(State& state, Link& link, const QueuedJob& entry) {
    std::exception_ptr failure;
    const Waiter* outer = std::exchange(link.served, entry.waiter);
    try {
        entry.job->run();
    } catch (...) {
        failure = std::current_exception();
    }
    link.served = outer;
    if (entry.waiter == nullptr) {
        if (failure) reportError(state, failure);
        return;
    }
    const std::lock_guard lock(link.mutex);
    *entry.waiter = {true, std::move(failure)};
    link.jobDone.notify_all();
}

}  // namespace
}  // namespace detail

std::size_t pump(lua_State* L) {
    const detail::Scope scope(L);  // which keeps the jobs' errors from a script that called the pump
    detail::Link& link = *scope.state->link;
    std::list<detail::QueuedJob> jobs;
    {
        const std::lock_guard lock(link.mutex);
        jobs.swap(link.queue);
    }
    const std::size_t count = jobs.size();
    for (; !jobs.empty(); jobs.pop_front()) detail::runQueued(*scope.state, link, jobs.front());
    detail::freeDropped(link);
    return count;
}

void setErrorHandler(lua_State* L, std::function<void(const std::string&)> handler) {
    detail::State& state = detail::stateOf(L);
    if (!state.closed) state.errorHandler = std::move(handler);
}

}  // namespace genbindings

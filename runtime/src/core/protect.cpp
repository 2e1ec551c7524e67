#include "protect.h"

#include "errors.h"

namespace genbindings {
namespace detail {

int runProtectedJob(lua_State* L) {
    static constexpr int kRaised = -1;
    ProtectedJob& job = *upvalue<State>(L).job;
    const int passed = lua_gettop(L);
    const auto run = [&] {
        job.body(job.context);
        const int pushed = lua_gettop(L) - passed;
        return pushed > 0 ? pushed : 0;
    };
    const auto note = [&]() -> int {
        if (caughtForeignError()) return kRaised;
        if (platform::caughtLuaJump()) throw;
        job.exception = std::current_exception();
        return 0;
    };
    const int results = catchAll(run, note, lua::kIs51 ? std::uncaught_exceptions() : 0);
    return results == kRaised ? lua_error(L) : results;
}

bool runJob(State& state, lua_State* L, ProtectedJob& job, int first, int passed) noexcept {
    if (!hasStack(L, passed + 4)) {
        job.exception = std::make_exception_ptr(std::bad_alloc());
        return true;
    }
    if (passed != 0) first = lua::absoluteIndex(L, first);
    lua::pushRef(L, state.protector);
    for (int i = 0; i < passed; ++i) lua_pushvalue(L, first + i);
    ProtectedJob* outer = std::exchange(state.job, &job);  // a finalizer or a hook may run another before this starts
    const bool succeeded = lua_pcall(L, passed, LUA_MULTRET, 0) == 0;
    state.job = outer;
    return succeeded;
}

bool tryJob(State& state, lua_State* L, int passedIndex, void (*body)(void*), void* context) noexcept {
    ProtectedJob job{body, context, nullptr};
    if (runJob(state, L, job, passedIndex, passedIndex != kPassNothing ? 1 : 0)) return !job.exception;
    lua_pop(L, 1);
    return false;
}

GB_DIRECT void finishTemporaries(Call& call, bool succeeded) noexcept { endTemporaries(call, succeeded); }

}  // namespace detail

void Call::protect(void (*body)(Call&, void*), void* context, int passedIndex) {
    struct Bound {
        Call& call;
        void (*body)(Call&, void*);
        void* context;
    } bound{*this, body, context};
    const auto run = [](void* erased) {
        const Bound& work = *static_cast<Bound*>(erased);
        work.body(work.call, work.context);
    };
    detail::ProtectedJob job{run, &bound, nullptr};
    const unsigned wasProtected = flags & detail::kProtected;
    flags |= detail::kProtected;
    ++state->deferring;  // a destructor might change or free what the body is pushing
    const bool succeeded = detail::runJob(*state, L, job, passedIndex, passedIndex != detail::kPassNothing ? 1 : 0);
    --state->deferring;
    flags = (flags & ~detail::kProtected) | wasProtected;
    if (!succeeded) detail::throwScriptError(*this);
    if (job.exception) std::rethrow_exception(job.exception);
}

GB_DIRECT detail::Temporary& Call::addTemporary(std::size_t size, std::size_t alignment) {
    return detail::beginTemporary(*this, size, alignment);
}

void Call::pushLightPointer(void* pointer) {
    // LuaJIT numbers the regions that such pointers lie in, which allocates, and fails when there are too many.
    if (lua::kIs51 && (flags & detail::kProtected) == 0) return protect([&] { lua_pushlightuserdata(L, pointer); });
    lua_pushlightuserdata(L, pointer);
}

void Call::reserveStack(int slots) {
    if (!detail::hasStack(L, slots + 4)) fail("stack overflow");
}

}  // namespace genbindings

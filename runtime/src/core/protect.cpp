#include "protect.h"

#include <cxxabi.h>

#include <cstring>

#include "errors.h"

namespace genbindings {
namespace detail {

bool handlingLuaError() noexcept {
    if (!std::current_exception()) return true;  // not C++'s own, so LuaJIT's
    return std::strstr(abi::__cxa_current_exception_type()->name(), "lua_longjmp") != nullptr;
}

int runProtectedJob(lua_State* L) {
    auto& job = *static_cast<ProtectedJob*>(lua_touserdata(L, -1));
    lua_pop(L, 1);
    const int passed = lua_gettop(L);
    try {
        job.body(job.context);
    } catch (const ScriptError&) {  // by name, for scriptErrorCanUnwind
        job.exception = std::current_exception();
        return 0;
    } catch (...) {
        if (handlingLuaError()) throw;
        job.exception = std::current_exception();
        return 0;
    }
    const int pushed = lua_gettop(L) - passed;
    return pushed > 0 ? pushed : 0;
}

bool runJob(State& state, lua_State* L, ProtectedJob& job, int first, int passed) noexcept {
    if (lua_checkstack(L, passed + 4) == 0) {
        job.exception = std::make_exception_ptr(std::bad_alloc());
        return true;
    }
    if (passed != 0) first = lua::absoluteIndex(L, first);
    lua::pushRef(L, state.protector);
    for (int i = 0; i < passed; ++i) lua_pushvalue(L, first + i);
    lua_pushlightuserdata(L, &job);
    return lua_pcall(L, passed + 1, LUA_MULTRET, 0) == 0;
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

void Call::reserveStack(int slots) {
    if (lua_checkstack(L, slots + 4) == 0) fail("stack overflow");
}

}  // namespace genbindings

// Catches C++ exceptions where an error of LuaJIT may pass too.
//
// That error is a foreign exception, which `catch (...)` takes. Throwing it on would leave std::uncaught_exceptions()
// raised for good, so a handler lets it end, and raises its value anew. Catching it while another exception is being
// handled would end the process, so those are set aside meanwhile.
#pragma once

#include <exception>

#include "genbindings/callback.h"
#include "system.h"
#include "unwinding.h"

namespace genbindings::detail {

/// Inside a catch block: whether the exception is LuaJIT's. Its value is then on top of Lua's stack.
inline bool caughtForeignError() noexcept { return !std::current_exception(); }

class ForeignErrorWatch {
public:
    ForeignErrorWatch(void*& setAside, int uncaught) : setAside_(setAside), uncaught_(uncaught) {}
    ForeignErrorWatch(const ForeignErrorWatch&) = delete;
    ForeignErrorWatch& operator=(const ForeignErrorWatch&) = delete;
    GB_INLINE ~ForeignErrorWatch() {
        // What unwinds this frame without being counted is not C++'s own.
        if (armed && std::uncaught_exceptions() <= uncaught_) setAside_ = platform::exchangeCaughtExceptions(nullptr);
    }

    bool armed = lua::kIs51;

private:
    void*& setAside_;
    int uncaught_;
};

/// Returns what `body` does, or else `handler` from inside a catch block. `uncaught` is how many exceptions are in
/// flight already, for a caller that has the time to ask.
template <class Body, class Handler>
GB_INLINE int catchAll(Body body, Handler handler, int uncaught = 0) {
    void* setAside = nullptr;
    int result = 0;
    try {
        ForeignErrorWatch watch(setAside, uncaught);
        result = body();
        watch.armed = false;
        return result;
    } catch (const Boundary&) {  // for canUnwind
        result = handler();
    } catch (...) {
        result = handler();
    }
    if (setAside != nullptr) platform::exchangeCaughtExceptions(setAside);
    return result;
}

}  // namespace genbindings::detail

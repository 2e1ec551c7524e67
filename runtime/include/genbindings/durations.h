// Lua sees a std::chrono::duration as a number of seconds.
#pragma once
#include "genbindings/hide_macros.h"

#include <chrono>
#include <cmath>

#include "genbindings/convert.h"

namespace genbindings {

template <class Count, class Period>
struct Converter<std::chrono::duration<Count, Period>> : detail::Infallible {
    using Duration = std::chrono::duration<Count, Period>;
    using Limits = std::numeric_limits<Count>;

    static Duration get(Call& call, int index) {
        const long double seconds = call.number(index);
        const long double ticks = seconds * Period::den / Period::num;
        if (!fits(ticks)) call.mismatch(index, "a number of seconds that the duration can hold");
        return Duration(static_cast<Count>(Limits::is_integer ? std::round(ticks) : ticks));
    }
    /// After plain numbers, and the finest first.
    static int match(Call& call, int index) {
        constexpr int kCoarseness =
            (Period::den <= 1) + (Period::den <= 1000) + (Period::den <= 1000000) + (Period::num > 1);
        return call.matchNumber(index, 30 + (Limits::is_integer ? 1 + kCoarseness : 0));
    }
    static void push(Call& call, Duration duration) {
        lua_pushnumber(call.L, static_cast<lua_Number>(duration.count()) * Period::num / Period::den);
    }

private:
    static bool fits(long double ticks) {
        if (!Limits::is_integer) return std::isinf(ticks) || std::fabs(ticks) <= (Limits::max)();
        return std::round(ticks) >= Limits::lowest() && std::round(ticks) < std::ldexp(1.0L, Limits::digits);
    }
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"

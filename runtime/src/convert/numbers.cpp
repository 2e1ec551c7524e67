// Narrows numbers, and moves lists of them with no call per element but Lua's own.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "../core/slots.h"
#include "genbindings/containers.h"

namespace genbindings::detail {
namespace {

GB_INLINE bool fits(double value, double& into) {
    into = value;
    return true;
}

GB_INLINE bool fits(double value, float& into) {
    into = GB_LIKELY(!(std::fabs(value) > FLT_MAX)) ? static_cast<float>(value) : (value > 0 ? HUGE_VALF : -HUGE_VALF);
    return true;
}

GB_INLINE bool fits(double value, int& into) {
    into = value >= INT32_MIN && value <= INT32_MAX ? static_cast<int>(value) : 0;
    return into == value;
}

template <class Number>
GB_INLINE bool readTable(Call& call, int index, Number* numbers, std::size_t count) {
    const Nested nested(call, index);
    lua_State* L = call.L;
    bool plain = true;
    if (readsSlots(call)) {
        for (std::size_t i = 0; i < count && GB_LIKELY(plain); ++i) {
            lua::rawGetIndex(L, index, static_cast<lua_Integer>(i) + 1);
            double value = 0;
            plain = SlotsOf<ThisLayout>(L).last().number(value) && fits(value, numbers[i]);
            moveTop<ThisLayout>(L, -1);
        }
        return plain;
    }
    const int top = lua_gettop(L);
    for (std::size_t i = 0; i < count && GB_LIKELY(plain); ++i) {
        plain = lua::rawGetIndex(L, index, static_cast<lua_Integer>(i) + 1) == LUA_TNUMBER &&
                fits(static_cast<double>(lua_tonumber(L, -1)), numbers[i]);
        if (i % kListBatch == kListBatch - 1) lua_settop(L, top);
    }
    lua_settop(L, top);
    return plain;
}

template <class Number>
GB_INLINE void fillTable(Call& call, const Number* numbers, std::size_t count) {
    using Scalar = std::conditional_t<std::is_integral_v<Number>, lua_Integer, lua_Number>;
    lua_State* L = call.L;
    const int table = lua_gettop(L);
    const bool isDirect = readsSlots(call);
    for (std::size_t i = 0; i < count; ++i) {
        if (isDirect) {
            pushScalar<ThisLayout>(L, static_cast<Scalar>(numbers[i]));
        } else if constexpr (std::is_integral_v<Number>) {
            lua::pushInteger(L, numbers[i]);
        } else {
            lua_pushnumber(L, static_cast<Scalar>(numbers[i]));
        }
        lua::rawSetIndex(L, table, static_cast<lua_Integer>(i) + 1);
    }
}

}  // namespace

GB_DIRECT float narrowToFloat(Call& call, int index) {
    float value = 0;
    fits(call.number(index), value);
    return value;
}

bool readNumbers(Call& call, int index, double* numbers, std::size_t count) {
    return readTable(call, index, numbers, count);
}

bool readNumbers(Call& call, int index, float* numbers, std::size_t count) {
    return readTable(call, index, numbers, count);
}

bool readNumbers(Call& call, int index, int* numbers, std::size_t count) {
    return readTable(call, index, numbers, count);
}

void fillWithNumbers(Call& call, const double* numbers, std::size_t count) { fillTable(call, numbers, count); }

void fillWithNumbers(Call& call, const float* numbers, std::size_t count) { fillTable(call, numbers, count); }

void fillWithNumbers(Call& call, const int* numbers, std::size_t count) { fillTable(call, numbers, count); }

}  // namespace genbindings::detail

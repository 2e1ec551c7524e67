// What nil and `genbindings.null` mean for a pointer.
#include "genbindings/nulls.h"

#include "../core/errors.h"

namespace genbindings {
namespace detail {
namespace {

bool allowsNull(const Call& call, int index, unsigned how) {
    if ((how & kNullable) != 0) return true;
    return (how & kTakesNull) != 0 && (!call.isNil(index) || (call.flags & kLenient) != 0);
}

bool standsForEmptyText(const Call& call, int index, unsigned how) {
    return (how & (kText | kNullable)) == kText && (call.flags & kLenient) != 0 && call.isNil(index);
}

[[noreturn]] GB_COLD void refuseNull(Call& call, int index, unsigned how, const char* expected) {
    const char* remedy = kIfNullIsMeant;
    if ((how & kNeverNull) != 0) {
        remedy = " (C++ needs one that is not nil or null; if it does not, add the rule nullable)";
    } else if (call.path != nullptr) {
        remedy = " (to pass null on purpose, use genbindings.null)";
    }
    call.refuse(index, join({"expected ", expected, ", got ", describe(call, index), remedy}));
}

}  // namespace

int matchNull(Call& call, int index, unsigned how, int cost) {
    if (standsForEmptyText(call, index, how)) return call.matchString(index, cost);
    if (!allowsNull(call, index, how)) return kNoMatch;
    return cost + ((how & kNullable) != 0 ? 0 : kCostOfCoercion);  // an overload that welcomes it comes first
}

GB_COLD void refuseNul(Call& call, int index) {
    call.refuse(index,
                "the string holds a NUL, where C++ would cut it off (if a length goes with it, add the rule bytes)");
}

}  // namespace detail

bool Call::isNull(int index) const {
    const int type = lua_type(L, index);
    return type <= LUA_TNIL || (type == LUA_TLIGHTUSERDATA && lua_touserdata(L, index) == nullptr);
}

bool Call::passesNull(int index, unsigned how, const char* expected) {
    if (!isNull(index) || detail::standsForEmptyText(*this, index, how)) return false;
    if (!detail::allowsNull(*this, index, how)) detail::refuseNull(*this, index, how, expected);
    return true;
}

void Call::refuseNil(int position) { passesNull(stackIndex(position), detail::kNeverNull); }

}  // namespace genbindings

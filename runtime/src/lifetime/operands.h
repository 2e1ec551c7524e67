// The values that a holder or a value of an effect stands for.
#pragma once

#include "../core/handles.h"
#include "genbindings/effects.h"
#include "objects.h"

namespace genbindings::detail {

/// Calls `visit` with the stack index of each. An object that is only a temporary has none.
template <class Visit>
void forEachOperand(Call& call, int position, int results, Visit visit) {
    lua_State* L = call.L;
    if (position == kSelf) {
        if ((call.flags & (kIntoScratch | kInScratch | kInTable)) != 0) return;
        if ((call.flags & (kConstructor | kMethod)) != 0) visit((call.flags & kConstructor) != 0 ? lua_gettop(L) : 1);
    } else if (position == kResult) {
        const int top = lua_gettop(L);
        for (int index = top - results + 1; index <= top; ++index) {
            lua_type(L, index) == LUA_TTABLE ? forEachHandleIn(call, index, index, visit) : visit(index);
        }
    } else if (position != kState) {
        const int index = call.stackIndex(position);
        if (position <= call.count) visit(index);
        anyPin(call, [&](const Pin& held) {
            if (held.argumentIndex != index) return false;
            call.reserveStack(1);
            lua::pushRef(L, held.ref);
            const bool isArgument = position <= call.count && lua_rawequal(L, -1, index) != 0;
            if (!isArgument) visit(lua_gettop(L));
            lua_pop(L, 1);
            return false;
        });
    }
}

/// The handle of the live object at a stack index, or null.
inline Handle* liveHandleAt(Call& call, int index) {
    Handle* handle = index == 1 && call.selfHandle != nullptr ? call.selfHandle : findHandle(call, index);
    return handle != nullptr && handle->alive() ? handle : nullptr;
}

}  // namespace genbindings::detail

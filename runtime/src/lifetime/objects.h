// Objects on their way from Lua to C++: their records, a script's own fields, and which of them a call is using.
#pragma once

#include "../core/protect.h"

namespace genbindings::detail {

/// Gives the small value at an index a record.
Record& registerValue(Call& call, int index);
/// The record of the live object at an index, which gets one if it has none.
Record& recordAt(Call& call, Handle& handle, int index);

/// A value from inside a table argument, held because a callback might take it out.
struct Pin {
    int ref;
    int argumentIndex;
    Handle* handle;  // null for a string
};
/// Holds the value at `index`, which belongs to the argument at `within`, or to the table that is being read.
/// Gives its reference in the registry, which lasts until the call ends.
int pin(Call& call, int index, Handle* handle, int within);

template <class Visit>
bool anyPin(const Call& call, Visit visit) {
    return anyNote<Pin>(call, NoteKind::Pin, visit);
}

/// Whether `test` is true for any handle that the call was given.
template <class Test>
bool anyOperand(const Call& call, Test test) {
    if (call.selfHandle != nullptr && test(call.selfHandle)) return true;
    for (unsigned mask = call.operandMask; mask != 0; mask &= mask - 1) {
        if (test(call.operands[platform::lowestBit(mask)])) return true;
    }
    return anyPin(call, [&](const Pin& held) { return held.handle != nullptr && test(held.handle); });
}

/// Calls `visit` with the stack index of each of our userdata from `first` to `last`, also inside tables.
template <class Visit>
void forEachHandleIn(Call& call, int first, int last, const Visit& visit) {
    for (int index = first; index <= last; ++index) {
        if (toHandle(call.L, index) != nullptr) visit(index);
        if (lua_type(call.L, index) != LUA_TTABLE) continue;
        const Nested nested(call, index);
        const int top = lua_gettop(call.L);
        for (lua_pushnil(call.L); lua_next(call.L, index) != 0; lua_pop(call.L, 1)) {
            forEachHandleIn(call, top + 1, top + 2, visit);
        }
    }
}

/// Pushes the table of a script's own fields for the handle at an index, making it if need be.
void pushPeer(Call& call, int index);
/// Pushes that table and is true, if there is one. Never raises.
bool pushPeerIfAny(lua_State* L, const Handle& handle, int index);

}  // namespace genbindings::detail

// From a Lua call to the right wrapper, and from its end back to Lua.
#pragma once

#include "../core/catching.h"
#include "../core/classes.h"
#include "../core/link.h"

namespace genbindings::detail {

inline bool takes(const Overload& overload, int count) {
    return count >= overload.minArguments && count <= overload.maxArguments;
}

/// Runs a hand-written body, which may raise Lua errors, where they can do the runtime no harm.
int runHandWritten(Call& call, Wrapper body);

inline void beginCall(Call& call, lua_State* L, const Binding& binding) {
    call.L = L;
    call.state = binding.state;
    call.binding = &binding;
    call.selfHandle = nullptr;
    call.path = nullptr;
    call.operandMask = 0;
    call.checkedIndex = 0;
    call.created = nullptr;
}

/// `slotAccess` is the state's.
inline void useOverload(Call& call, const Overload& overload, int base, int count, unsigned slotAccess) {
    call.overload = &overload;
    call.base = base;
    call.count = count;
    call.firstArgument = base + 1;
    call.flags = overload.flags | kCatches | kDefersText | slotAccess;
}

inline void useOverload(Call& call, const Overload& overload, int base, int count) {
    useOverload(call, overload, base, count, call.state->slotAccess);
}

// In place of a number of results. Either goes with requireFinish().
inline constexpr int kFailed = -1;
inline constexpr int kMustWait = -2;

/// Inside a catch block: pushes the error for the exception, and returns kFailed.
int captureFailure(Call& call);
int finishCall(Call& call, int results);
/// `handle` is that of the value at index 1, if the caller knows it.
void bindSelfSlowly(Call& call, Binding& binding, Handle* handle = nullptr);

/// Null unless the handle is live and mutable, and its class has lately been cast to the binding's owner.
GB_INLINE const Cast* usualCast(const Handle* handle, const Binding& binding, unsigned flags) {
    if (GB_UNLIKELY(handle == nullptr) || GB_UNLIKELY(handle->tag != kHandleTag)) return nullptr;
    const Cast& cast = handle->cls->recentCast(binding.selfKey);
    if (GB_UNLIKELY(cast.key != binding.selfKey)) return nullptr;
    return GB_UNLIKELY((flags & kSelfEscapes) != 0 && handle->slot == 0) ? nullptr : &cast;
}

/// A `self` that has passed usualCast, or none.
struct UsualSelf {
    Handle* handle;
    const Cast* cast;
};

GB_INLINE void bindUsualSelf(Call& call, UsualSelf self) {
    call.selfHandle = self.handle;
    call.selfObject = self.cast->apply(self.handle->object);
}

/// Checks the value at index 1, and makes it the call's object.
inline void bindSelf(Call& call, Binding& binding, Handle* handle) {
    if (const Cast* cast = usualCast(handle, binding, call.flags)) return bindUsualSelf(call, {handle, cast});
    bindSelfSlowly(call, binding, handle);
}

/// Runs `body`, which returns the number of results, as the innermost call.
template <class Body>
GB_INLINE int runCall(Call& call, Body body) {
    State& state = *call.state;
    call.outer = state.current;
    state.current = &call;
    claimThread(*state.link);
    const int results = catchAll(body, [&] { return captureFailure(call); });
    if (GB_UNLIKELY(call.flags & kNeedsFinish)) return finishCall(call, results);
    call.state->current = call.outer;
    return results;
}

/// The whole of a call whose object and number of arguments have been checked.
template <class Stack>
GB_INLINE int runChecked(lua_State* L, const Binding& binding, const Overload& overload, UsualSelf self, int base,
                         int count, Handle* firstArgument = nullptr) {
    Call call;
    beginCall(call, L, binding);
    useOverload(call, overload, base, count, Stack::kAccess);
    if (self.handle != nullptr) bindUsualSelf(call, self);
    if (firstArgument != nullptr) {
        call.checkedIndex = base + 1;
        call.checkedHandle = firstArgument;
    }
    return runCall(call, [&] { return overload.wrapper(call); });
}

/// Like runChecked, but checks the number of arguments, and for a method `self`, its tag included.
int runUnchecked(lua_State* L, Binding& binding, const Overload& overload, Handle* self, int base, int count);

/// The best overload so far.
struct Choice {
    Binding* binding;
    const Overload* overload;  // null for none
    int base;
    int cost;
};

/// Chooses among the overloads of some bindings for the whole stack. Unless `mustMatch`, the only overload with the
/// right number of parameters wins unseen, because converting its arguments gives the better message.
Choice choose(Call& call, Binding* const* bindings, std::size_t count, bool mustMatch);
int runChoice(Call& call, const Choice& choice);
/// The cost of the arguments above `base`, for an overload that takes that many.
int rankArguments(Call& call, const Overload& overload, int base, int count);

}  // namespace genbindings::detail

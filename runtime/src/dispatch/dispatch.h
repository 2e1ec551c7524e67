// From a Lua call to the right wrapper, and from its end back to Lua.
#pragma once

#include "../core/catching.h"
#include "../core/classes.h"
#include "../core/link.h"

namespace genbindings::detail {

/// The C function for a binding, which must be its first upvalue.
lua_CFunction entryFor(const Binding& binding);
/// Likewise for the constructors as a class's __call, which Lua gives the class first.
lua_CFunction entryForClassCall(const Binding& binding);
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

inline void useOverload(Call& call, const Overload& overload, int base, int count) {
    call.overload = &overload;
    call.base = base;
    call.count = count;
    call.firstArgument = base + 1;
    call.flags = overload.flags | kCatches | kDefersText;
}

// In place of a number of results. Either goes with requireFinish().
inline constexpr int kFailed = -1;
inline constexpr int kMustWait = -2;

/// Inside a catch block: pushes the error for the exception, and returns kFailed.
int captureFailure(Call& call);
int finishCall(Call& call, int results);
/// `handle` is that of the value at index 1, if the caller knows it.
void bindSelfSlowly(Call& call, Binding& binding, Handle* handle = nullptr);

/// Whether a handle is live, mutable, and of the class that the binding saw last.
inline bool isUsualSelf(const Handle* handle, const Binding& binding, unsigned flags) {
    return GB_LIKELY(handle != nullptr) && GB_LIKELY(handle->tag == kHandleTag) &&
           GB_LIKELY(handle->cls == binding.lastClass) && GB_LIKELY((flags & kSelfEscapes) == 0 || handle->slot != 0);
}

inline void bindUsualSelf(Call& call, const Binding& binding, Handle* handle) {
    call.selfHandle = handle;
    call.selfObject = static_cast<char*>(handle->object) + binding.lastOffset;
}

/// Checks the value at index 1, and makes it the call's object.
inline void bindSelf(Call& call, Binding& binding, Handle* handle) {
    if (GB_LIKELY(isUsualSelf(handle, binding, call.flags))) return bindUsualSelf(call, binding, handle);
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

/// The whole of a call whose object and number of arguments have been checked. Each handle may be null.
GB_INLINE int runChecked(lua_State* L, const Binding& binding, const Overload& overload, Handle* self, int base,
                         int count, Handle* firstArgument = nullptr) {
    Call call;
    beginCall(call, L, binding);
    useOverload(call, overload, base, count);
    if (self != nullptr) bindUsualSelf(call, binding, self);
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

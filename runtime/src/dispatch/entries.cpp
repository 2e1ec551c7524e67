#include "entries.h"

#include "../core/errors.h"
#include "../core/slots.h"
#include "dispatch.h"
#include "metatables.h"

namespace genbindings::detail {
namespace {

constexpr unsigned kOverloadFlags = std::numeric_limits<decltype(Overload::flags)>::max();

/// Like takes(), in one comparison for a function without optional parameters.
inline bool usuallyTakes(const Overload& overload, int count) {
    return GB_LIKELY(count == overload.minArguments) || takes(overload, count);
}

template <class Stack, int Base>
GB_NOINLINE int callFunction(lua_State* L) {
    const Stack stack(L);
    auto& binding = stack.template upvalue<Binding>();
    const int count = stack.top() - Base;
    const Overload& overload = *binding.overloads.first;
    if (!usuallyTakes(overload, count)) return runUnchecked(L, binding, overload, nullptr, Base, count);
    return runChecked<Stack>(L, binding, overload, {}, Base, count);
}

template <class Stack>
GB_NOINLINE int callMethod(lua_State* L) {
    const Stack stack(L);
    auto& binding = stack.template upvalue<Binding>();
    Handle* self = stack.possibleHandle(1);
    const int count = stack.top() - 1;
    const Overload& overload = *binding.overloads.first;
    const Cast* cast = usualCast(self, binding, overload.flags);
    if (cast != nullptr && usuallyTakes(overload, count))
        return runChecked<Stack>(L, binding, overload, {self, cast}, 1, count);
    return runUnchecked(L, binding, overload, self, 1, count);
}

/// The commonest calls of all, with as much as can be left to the compiler.
template <bool IsMethod, int Count>
int callFixed(lua_State* L) {
    constexpr int kBase = IsMethod ? 1 : 0;
    constexpr lua_CFunction kOtherwise = IsMethod ? callMethod<DirectStack> : callFunction<DirectStack, 0>;
    const DirectStack stack(L);
    if (GB_UNLIKELY(!stack.hasTop(kBase + Count))) return kOtherwise(L);
    const auto& binding = stack.upvalue<Binding>();
    UsualSelf self{};
    if constexpr (IsMethod) {
        self.handle = stack.possibleHandle(1);
        self.cast = usualCast(self.handle, binding, 0);
        if (GB_UNLIKELY(self.cast == nullptr)) return kOtherwise(L);
    }
    return runChecked<DirectStack>(L, binding, *binding.overloads.first, self, kBase, Count);
}

template <class Stack, int Base>
int callSoleOperator(lua_State* L) {
    const Stack stack(L);
    auto& binding = stack.template upvalue<Binding>();
    Handle* left = stack.possibleHandle(1);
    Handle* right = ifTagged(stack.possibleHandle(2));
    const Overload& overload = *binding.overloads.first;
    if (GB_UNLIKELY(left == nullptr) || GB_UNLIKELY(left->tag != kHandleTag) ||
        GB_UNLIKELY(left->cls != binding.owner) || GB_UNLIKELY(right != nullptr && right->cls != left->cls) ||
        GB_UNLIKELY(!stack.hasTop(2)) || GB_UNLIKELY((overload.flags & kSelfEscapes) != 0 && left->slot == 0)) {
        return runOperator(L, static_cast<std::size_t>(lua_tointeger(L, lua_upvalueindex(2))));
    }
    Call call;
    beginCall(call, L, binding);
    useOverload(call, overload, Base, 2 - Base, Stack::kAccess);
    call.selfHandle = Base != 0 ? left : nullptr;
    call.selfObject = left->object;
    call.checkedIndex = 2;
    call.checkedHandle = right;
    return runCall(call, [&] { return overload.wrapper(call); });
}

/// Says as exactly as it can why nothing was chosen.
[[noreturn]] GB_COLD void refuseChoice(Call& call, Binding& binding) {
    const Overload& first = *binding.overloads.first;
    const int top = lua_gettop(call.L);
    unsigned shared = ~0U;
    unsigned any = 0;
    for (const Overload& overload : binding.overloads) {
        shared &= overload.flags;
        any |= overload.flags;
    }
    const bool colon = (shared & (kStatic | kConstructor)) != 0 && classOfTable(*call.state, call.L, 1) != nullptr;
    const int base = (shared & kMethod) != 0 || colon ? 1 : 0;
    useOverload(call, first, base, top - base);
    call.flags |= any & kConst;
    if ((shared & kMethod) != 0) bindSelfSlowly(call, binding);
    if (binding.overloads.count == 1) refuseArity(call);
    const Binding* bindings = &binding;
    refuseOverloads(call, &bindings, 1);
}

GB_NOINLINE int callOverloaded(lua_State* L) {
    Binding* binding = &upvalue<Binding>(L);
    Call call;
    beginCall(call, L, *binding);
    useOverload(call, *binding->overloads.first, 0, 0);
    return runCall(call, [&] {
        const Choice choice = choose(call, &binding, 1, false);
        if (GB_UNLIKELY(choice.overload == nullptr)) refuseChoice(call, *binding);
        return runChoice(call, choice);
    });
}

/// Whether the arguments alone decide among the overloads, because all have these flags and the same `self`.
bool areAlike(const Binding& binding, unsigned kind) {
    const unsigned wanted = kind | (binding.overloads.first->flags & kConst);
    for (const Overload& overload : binding.overloads) {
        if ((overload.flags & (kMethod | kStatic | kConstructor | kConst | kAwait)) != wanted) return false;
    }
    return true;
}

/// Whether the choice for a lone argument holds for every such handle of its class, now and later.
bool standsForItsClass(const Handle* handle) {
    return handle->tag == kHandleTag && handle->cls->info != nullptr && (handle->cls->flags & kUnselected) == 0;
}

/// Ranks the overloads from `first` on. Of equals the first wins, so a perfect match ends the search.
const Overload* rankAlike(Call& call, Binding& binding, const Overload* first) {
    const Overload* best = nullptr;
    int lowest = kNoMatch;
    int ranked = 0;
    call.rankedByClass = 0;
    call.flags |= kRanking;
    for (const Overload* overload = first; overload != binding.overloads.end() && lowest != 0; ++overload) {
        if (!takes(*overload, call.count)) continue;
        const int cost = rankArguments(call, *overload, call.base, call.count);
        ++ranked;
        if (cost < lowest) {
            lowest = cost;
            best = overload;
        }
    }
    call.flags &= ~kRanking;
    const bool byClass = call.count == 1 && call.rankedByClass == ranked && call.checkedIndex == call.base + 1;
    if (best != nullptr && byClass && standsForItsClass(call.checkedHandle)) {
        binding.lastArgument = call.checkedHandle->cls;
        binding.lastChoice = best;
    }
    return best;
}

/// What choose() would pick, for overloads that are alike.
const Overload* chooseAlike(Call& call, Binding& binding) {
    const Overload* fitting = nullptr;
    for (const Overload& overload : binding.overloads) {
        if (!takes(overload, call.count)) continue;
        if (fitting != nullptr) return rankAlike(call, binding, fitting);
        fitting = &overload;
    }
    const auto count = static_cast<std::size_t>(call.count);
    if (fitting != nullptr && count < binding.onlyFitting.size() && binding.overloads.count <= UINT8_MAX) {
        binding.onlyFitting[count] = static_cast<std::uint8_t>(fitting - binding.overloads.first + 1);
    }
    return fitting;
}

GB_NOINLINE int chooseAndRun(lua_State* L, Binding& binding, Handle* self, int base, int count) {
    Call call;
    beginCall(call, L, binding);
    useOverload(call, *binding.overloads.first, base, count);
    return runCall(call, [&] {
        const Overload* overload = chooseAlike(call, binding);
        if (GB_UNLIKELY(overload == nullptr)) refuseChoice(call, binding);
        call.overload = overload;
        call.flags = (call.flags & ~kOverloadFlags) | overload->flags;
        if ((overload->flags & kMethod) != 0) bindSelf(call, binding, ifTagged(self));
        return overload->wrapper(call);
    });
}

template <class Stack, int Base, bool IsMethod>
GB_NOINLINE int callAlike(lua_State* L) {
    const Stack stack(L);
    auto& binding = stack.template upvalue<Binding>();
    Handle* self = IsMethod ? stack.possibleHandle(1) : nullptr;
    const int count = stack.top() - Base;
    const auto slot = static_cast<std::size_t>(count);
    const Overload* known = nullptr;
    Handle* argument = nullptr;
    if (slot < binding.onlyFitting.size() && binding.onlyFitting[slot] != 0) {
        known = binding.overloads.first + binding.onlyFitting[slot] - 1;
    } else if (count == 1 && binding.lastArgument != nullptr) {
        argument = stack.possibleHandle(Base + 1);
        if (argument != nullptr && argument->tag == kHandleTag && argument->cls == binding.lastArgument) {
            known = binding.lastChoice;
        }
    }
    const Cast* cast = IsMethod && known != nullptr ? usualCast(self, binding, known->flags) : nullptr;
    if (GB_LIKELY(IsMethod ? cast != nullptr : known != nullptr)) {
        return runChecked<Stack>(L, binding, *known, {self, cast}, Base, count, argument);
    }
    return chooseAndRun(L, binding, self, Base, count);
}

/// For statics or constructors that are alike. The first value usually shows whether a dot or a colon was used.
template <class Stack, lua_CFunction afterDot, lua_CFunction afterColon>
int callStatic(lua_State* L) {
    const int type = Stack(L).type(1);
    if (type != LUA_TTABLE && type != LUA_TUSERDATA) return afterDot(L);
    const auto& binding = upvalue<Binding>(L);
    if (classOfTable(*binding.state, L, 1) != nullptr) return afterColon(L);
    const bool fits = binding.overloads.count == 1 && takes(*binding.overloads.first, lua_gettop(L));
    return fits ? afterDot(L) : callOverloaded(L);
}

template <class Stack>
GB_COLD lua_CFunction chooseEntry(const Binding& binding, bool isClassCall) {
    const bool single = binding.overloads.count == 1;
    if (isClassCall && areAlike(binding, kConstructor))
        return single ? callFunction<Stack, 1> : callAlike<Stack, 1, false>;
    if (areAlike(binding, kMethod)) return single ? callMethod<Stack> : callAlike<Stack, 1, true>;
    if (areAlike(binding, 0)) return single ? callFunction<Stack, 0> : callAlike<Stack, 0, false>;
    if (!areAlike(binding, kStatic) && !areAlike(binding, kConstructor)) return callOverloaded;
    return single ? callStatic<Stack, callFunction<Stack, 0>, callFunction<Stack, 1>>
                  : callStatic<Stack, callAlike<Stack, 0, false>, callAlike<Stack, 1, false>>;
}

}  // namespace

lua_CFunction entryFor(const Binding& binding) {
    static constexpr lua_CFunction kFixed[][2] = {{callFixed<false, 0>, callFixed<true, 0>},
                                                  {callFixed<false, 1>, callFixed<true, 1>},
                                                  {callFixed<false, 2>, callFixed<true, 2>}};
    const Overload& first = *binding.overloads.first;
    const bool isPlain = (first.flags & (kStatic | kConstructor | kAwait | kSelfEscapes)) == 0;
    if (readsSlots(*binding.state) && binding.overloads.count == 1 && isPlain &&
        first.minArguments == first.maxArguments && first.maxArguments < std::size(kFixed)) {
        return kFixed[first.maxArguments][(first.flags & kMethod) != 0 ? 1 : 0];
    }
    return (readsSlots(*binding.state) ? chooseEntry<DirectStack> : chooseEntry<ApiStack>)(binding, false);
}

lua_CFunction entryForClassCall(const Binding& binding) {
    return (readsSlots(*binding.state) ? chooseEntry<DirectStack> : chooseEntry<ApiStack>)(binding, true);
}

lua_CFunction entryForSoleOperator(const Binding& binding) {
    const bool isMethod = (binding.overloads.first->flags & kMethod) != 0;
    if (readsSlots(*binding.state))
        return isMethod ? callSoleOperator<DirectStack, 1> : callSoleOperator<DirectStack, 0>;
    return isMethod ? callSoleOperator<ApiStack, 1> : callSoleOperator<ApiStack, 0>;
}

}  // namespace genbindings::detail

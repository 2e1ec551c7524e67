#include "dispatch.h"

#include "../convert/tables.h"
#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/protect.h"
#include "../lifetime/creation.h"
#include "../lifetime/loans.h"
#include "../lifetime/objects.h"
#include "await.h"
#include "genbindings/calling_state.h"

namespace genbindings::detail {
namespace {

constexpr unsigned kOverloadFlags = std::numeric_limits<decltype(Overload::flags)>::max();

bool takes(const Overload& overload, int count) {
    return count >= overload.minArguments && count <= overload.maxArguments;
}

/// The same, in one comparison for a function without optional parameters.
inline bool usuallyTakes(const Overload& overload, int count) {
    return GB_LIKELY(count == overload.minArguments) || takes(overload, count);
}

template <int Base>
GB_NOINLINE int callFunction(lua_State* L) {
    auto& binding = upvalue<Binding>(L);
    const int count = lua_gettop(L) - Base;
    const Overload& overload = *binding.overloads.first;
    if (!usuallyTakes(overload, count)) return runUnchecked(L, binding, overload, nullptr, Base, count);
    return runChecked(L, binding, overload, nullptr, Base, count);
}

int callMethod(lua_State* L) {
    auto& binding = upvalue<Binding>(L);
    Handle* self = toPossibleHandle(L, 1);
    const int count = lua_gettop(L) - 1;
    const Overload& overload = *binding.overloads.first;
    if (isUsualSelf(self, binding, overload.flags) && usuallyTakes(overload, count)) {
        return runChecked(L, binding, overload, self, 1, count);
    }
    return runUnchecked(L, binding, overload, self, 1, count);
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

GB_INLINE int sumCosts(Call& call, const Overload& overload, int base, int count) {
    int total = 0;
    for (int i = 0; i < count && total < kNoMatch; ++i) {
        int cost = overload.matchers[i](call, base + 1 + i);
        if (cost >= kNoMatch && i >= overload.minArguments) {
            call.base = base;
            call.count = count;
            if (call.onlyNilFrom(i + 1)) return total + kCostOfTable;
        }
        total += cost;
    }
    return total;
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
        const int cost = sumCosts(call, *overload, call.base, call.count);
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

template <int Base, bool IsMethod>
GB_NOINLINE int callAlike(lua_State* L) {
    auto& binding = upvalue<Binding>(L);
    Handle* self = IsMethod ? toPossibleHandle(L, 1) : nullptr;
    const int count = lua_gettop(L) - Base;
    const auto slot = static_cast<std::size_t>(count);
    const Overload* known = nullptr;
    Handle* argument = nullptr;
    if (slot < binding.onlyFitting.size() && binding.onlyFitting[slot] != 0) {
        known = binding.overloads.first + binding.onlyFitting[slot] - 1;
    } else if (count == 1 && binding.lastArgument != nullptr) {
        argument = toPossibleHandle(L, Base + 1);
        if (argument != nullptr && argument->tag == kHandleTag && argument->cls == binding.lastArgument) {
            known = binding.lastChoice;
        }
    }
    if (GB_LIKELY(known != nullptr && (!IsMethod || isUsualSelf(self, binding, known->flags)))) {
        return runChecked(L, binding, *known, self, Base, count, argument);
    }
    return chooseAndRun(L, binding, self, Base, count);
}

/// Whether the first value only says where a static function was found: `Class:make()` or `object:make()`.
bool startsWithReceiver(Call& call, const Binding& binding, const Overload& overload, int top) {
    if (top == 0) return false;
    if (classOfTable(*call.state, call.L, 1) != nullptr) return true;
    if (takes(overload, top) || !takes(overload, top - 1)) return false;
    if (lua_type(call.L, 1) == LUA_TTABLE)
        return (overload.flags & kLenient) != 0 || extendedClass(*call.state, call.L, 1) != nullptr;
    Handle* handle = toHandle(call.L, 1);
    return (overload.flags & kStatic) != 0 && handle != nullptr && handle->cls->ancestor(binding.owner->key) != nullptr;
}

/// For statics or constructors that are alike. The first value usually shows whether a dot or a colon was used.
template <lua_CFunction afterDot, lua_CFunction afterColon>
int callStatic(lua_State* L) {
    const int type = lua_type(L, 1);
    if (type != LUA_TTABLE && type != LUA_TUSERDATA) return afterDot(L);
    const auto& binding = upvalue<Binding>(L);
    if (classOfTable(*binding.state, L, 1) != nullptr) return afterColon(L);
    const bool fits = binding.overloads.count == 1 && takes(*binding.overloads.first, lua_gettop(L));
    return fits ? afterDot(L) : callOverloaded(L);
}

/// The stack index below the overload's first argument.
int baseFor(Call& call, const Binding& binding, const Overload& overload, int top) {
    if ((overload.flags & kMethod) != 0) return 1;
    return (overload.flags & (kStatic | kConstructor)) != 0 && startsWithReceiver(call, binding, overload, top) ? 1 : 0;
}

int rankSelf(Call& call, const Binding& binding, const Overload& overload, int base) {
    constexpr int kCostOfIgnoredObject = 1 << 16;  // so that an overload which takes it wins
    if ((overload.flags & kMethod) == 0) {
        return base != 0 && classOfTable(*call.state, call.L, 1) == nullptr ? kCostOfIgnoredObject : 0;
    }
    const unsigned access = (overload.flags & kConst) != 0 ? 0 : kMutable;
    return call.matchObject(1, binding.owner->key, access);
}

}  // namespace

lua_CFunction entryFor(const Binding& binding) {
    const bool single = binding.overloads.count == 1;
    if (areAlike(binding, kMethod)) return single ? callMethod : callAlike<1, true>;
    if (areAlike(binding, 0)) return single ? callFunction<0> : callAlike<0, false>;
    if (!areAlike(binding, kStatic) && !areAlike(binding, kConstructor)) return callOverloaded;
    return single ? callStatic<callFunction<0>, callFunction<1>> : callStatic<callAlike<0, false>, callAlike<1, false>>;
}

lua_CFunction entryForClassCall(const Binding& binding) {
    if (!areAlike(binding, kConstructor)) return entryFor(binding);
    return binding.overloads.count == 1 ? callFunction<1> : callAlike<1, false>;
}

GB_NOINLINE GB_DIRECT int runUnchecked(lua_State* L, Binding& binding, const Overload& overload, Handle* self, int base,
                                       int count) {
    Call call;
    beginCall(call, L, binding);
    useOverload(call, overload, base, count);
    return runCall(call, [&] {
        if ((overload.flags & kMethod) != 0) bindSelf(call, binding, ifTagged(self));
        if (GB_UNLIKELY(!takes(overload, count))) refuseArity(call);
        return overload.wrapper(call);
    });
}

GB_DIRECT int rankArguments(Call& call, const Overload& overload, int base, int count) {
    return sumCosts(call, overload, base, count);
}

GB_DIRECT Choice choose(Call& call, Binding* const* bindings, std::size_t count, bool mustMatch) {
    constexpr std::size_t kListed = 64;
    const int top = lua_gettop(call.L);
    Choice fitting[kListed];
    std::size_t listed = 0;
    Choice best{nullptr, nullptr, 0, kNoMatch};
    const auto rankListed = [&] {
        for (std::size_t i = 0; i < listed; ++i) {
            Choice& choice = fitting[i];
            const int given = top - choice.base;
            choice.cost = rankArguments(call, *choice.overload, choice.base, given);
            if (choice.cost >= best.cost) continue;
            choice.cost += rankSelf(call, *choice.binding, *choice.overload, choice.base);
            if (choice.cost < best.cost) best = choice;
        }
        listed = 0;
    };
    for (std::size_t i = 0; i < count; ++i) {
        for (const Overload& overload : bindings[i]->overloads) {
            const int base = baseFor(call, *bindings[i], overload, top);
            if (!takes(overload, top - base)) continue;
            if (listed == kListed) {
                mustMatch = true;
                rankListed();
            }
            fitting[listed++] = {bindings[i], &overload, base, 0};
        }
    }
    if (listed == 1 && !mustMatch) return fitting[0];
    rankListed();
    return best;
}

GB_DIRECT int runChoice(Call& call, const Choice& choice) {
    const Overload& overload = *choice.overload;
    const unsigned pending = call.flags & kNeedsFinish;
    call.binding = choice.binding;
    useOverload(call, overload, choice.base, lua_gettop(call.L) - choice.base);
    call.flags |= pending;
    if ((overload.flags & kMethod) != 0) bindSelf(call, *choice.binding, toHandle(call.L, 1));
    if (GB_LIKELY((overload.flags & kAwait) == 0) || !call.omits(overload.maxArguments)) return overload.wrapper(call);
    prepareWait(call);
    call.flags &= ~kDefersText;
    overload.wrapper(call);
    requireFinish(call);
    return kMustWait;
}

GB_DIRECT void bindSelfSlowly(Call& call, Binding& binding, Handle* handle) {
    const TypeKey key = binding.owner->key;
    const bool isConst = (call.flags & kConst) != 0;
    if ((binding.owner->flags & kTableForm) != 0 && lua_type(call.L, 1) == LUA_TTABLE) {
        call.selfObject = call.object(1, key, kConvertible);
        if (!isConst) writeBackAtEnd(call, *binding.owner, call.selfObject, 1);
        return;
    }
    if (handle == nullptr) handle = findHandle(call, 1);
    const Ancestor* ancestor = handle != nullptr ? handle->cls->ancestor(key) : nullptr;
    if (ancestor == nullptr || !confirm(*handle)) {
        const char* hint = handle == nullptr && (binding.owner->flags & (kIdForm | kLightForm | kTableForm)) == 0
                               ? " (call a method with a colon)"
                               : "";
        call.refuse(1, join({"expected ", binding.owner->name, ", got ", describe(call, 1), hint}));
    }
    if (handle->isConst() && !isConst) call.refuse(1, join({"the ", handle->cls->name, " is const"}));
    if (handle->slot == 0 && (call.flags & kSelfEscapes) != 0) registerValue(call, 1);
    if (!ancestor->isVirtual) {
        binding.lastClass = handle->cls;
        binding.lastOffset = ancestor->offset;
    }
    call.selfHandle = handle;
    call.selfObject = ancestor->locate(handle->object);
}

GB_COLD int captureFailure(Call& call) {
    if (call.created != nullptr) abandonCreated(call);
    const bool isPushed = caughtForeignError();
    if (!isPushed && platform::caughtLuaJump()) {
        finishTemporaries(call, false);
        call.state->current = call.outer;
        throw;
    }
    call.path = nullptr;
    if (!isPushed && !hasStack(call.L, 8)) lua_settop(call.L, 0);
    if (!isPushed) pushError(call, std::current_exception());
    requireFinish(call);
    return kFailed;
}

GB_DIRECT int finishCall(Call& call, int results) {
    endTemporaries(call, results != kFailed);
    call.state->current = call.outer;
    if (results == kFailed) return lua_error(call.L);
    if (results == kMustWait) return waitForCompletion(call.L, call.base + call.count);
    if ((call.flags & kDeferredText) != 0) lua_pushlstring(call.L, call.text, call.textSize);
    return results;
}

int runHandWritten(Call& call, Wrapper body) {
    struct Work {
        Call& call;
        Wrapper body;
        int results;
    } work{call, body, 0};
    const auto run = [](void* context) {
        Work& self = *static_cast<Work*>(context);
        const int passed = lua_gettop(self.call.L);
        self.results = self.body(self.call);
        // Results may be the arguments themselves, but only what stands above those comes back.
        const int top = lua_gettop(self.call.L);
        luaL_checkstack(self.call.L, self.results + passed, nullptr);
        lua_settop(self.call.L, top > passed ? top : passed);
        for (int i = self.results; i > 0; --i) lua_pushvalue(self.call.L, top - i + 1);
    };
    call.count = lua_gettop(call.L) - call.base;
    call.flags &= ~kDefersText;
    ProtectedJob job{run, &work, nullptr};
    if (!runJob(*call.state, call.L, job, 1, lua_gettop(call.L))) throwScriptError(call);
    if (job.exception) std::rethrow_exception(job.exception);
    return work.results;
}

}  // namespace genbindings::detail

namespace genbindings {

int lendState(Call& call, Wrapper body) { return detail::runHandWritten(call, body); }

void keepThread(Call& call) {
    call.protect([L = call.L] {
        lua_pushlightuserdata(L, L);
        lua_pushthread(L);
        lua_rawset(L, LUA_REGISTRYINDEX);
    });
}

}  // namespace genbindings

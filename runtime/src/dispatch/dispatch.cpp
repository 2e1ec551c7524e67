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

GB_COLD const char* hintAboutSelf(Call& call, const Binding& binding) {
    if ((binding.owner->flags & (kIdForm | kLightForm | kTableForm)) != 0) return "";
    if (nameIn(binding.overloads.first->signature).substr(0, 2) == "__") return " (the object goes on the left)";
    return classOfTable(*call.state, call.L, 1) != nullptr ? " (call it on an object)"
                                                           : " (call a method with a colon)";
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
        const char* hint = handle == nullptr ? hintAboutSelf(call, binding) : "";
        call.refuse(1, join({"expected ", binding.owner->name, ", got ", describe(call, 1), hint}));
    }
    if (handle->isConst() && !isConst) call.refuse(1, join({"the ", handle->cls->name, " is const"}));
    if (handle->slot == 0 && (call.flags & kSelfEscapes) != 0) registerValue(call, 1);
    binding.selfKey = key;
    handle->cls->rememberCast(key, *ancestor);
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

// Calls from C++ into Lua.
#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/link.h"
#include "../core/protect.h"
#include "../core/unwinding.h"
#include "../dispatch/dispatch.h"
#include "../lifetime/listeners.h"
#include "../lifetime/objects.h"
#include "../lifetime/records.h"

namespace genbindings::detail {
namespace {

// Under Lua's own limit of 200 C levels, of which each round takes up to two. LuaJIT has no limit.
constexpr int kMaxCallbackDepth = 90;

int addTraceback(lua_State* L) {
    const char* message = lua_isstring(L, 1) != 0 ? lua_tostring(L, 1) : nullptr;
    if (message == nullptr && luaL_callmeta(L, 1, "__tostring") != 0) message = lua_tostring(L, -1);
    lua::pushTraceback(L, message != nullptr ? message : lua_pushfstring(L, "error with a %s", luaL_typename(L, 1)));
    return 1;
}

/// Whether an exception thrown now would reach a wrapper, and through it a script.
bool scriptIsWaiting(const State& state) {
    const Call* call = state.current;
    return call != nullptr && (call->flags & (kCatches | kNoUnwind)) == kCatches;
}

}  // namespace

GB_DIRECT void Invocation::start(Link& link, bool mayUnwind) {
    State* owner = link.state.load(std::memory_order_relaxed);
    state = nullptr;
    if (GB_UNLIKELY(owner == nullptr)) return;
    const bool waiting = scriptIsWaiting(*owner);
    unwinds_ = mayUnwind && waiting && owner->unwindsCallers;
    enter(*owner, waiting ? owner->current->L : owner->mainThread);
    flags = kHoldsObjects | kInvocation;
    ++owner->invocations;
    const bool usual = ++owner->callbackDepth <= kMaxCallbackDepth && unwinds_;
    base = top_ = lua_gettop(L);
    // A script that waits is inside a C function, which Lua has given LUA_MINSTACK slots.
    if (GB_LIKELY(usual)) sureSlots_ = LUA_MINSTACK - top_;
}

Invocation::Invocation(Link& link, bool mayUnwind) { start(link, mayUnwind); }

GB_FLATTEN GB_DIRECT Invocation::Invocation(const Reference& function)
    : copiesContainers(function.slot()->copiesContainers),
      function_(function.slot()->ref),
      copiesArguments_(function.slot()->copiesArguments) {
    start(*function.slot()->link, function.slot()->mayUnwind);
    if (function.slot()->hung.load(std::memory_order_relaxed)) {
        listener_ = function.slot();
        sureSlots_ = 0;
    }
}

GB_DIRECT Invocation::~Invocation() {
    if (state == nullptr) return;
    operandMask = 0;
    lua_settop(L, top_);
    --state->callbackDepth;
}

void Invocation::prepareSlowly(int slots) {
    if (GB_UNLIKELY(state->callbackDepth > kMaxCallbackDepth)) fail("callbacks are nested too deeply (stack overflow)");
    if (GB_UNLIKELY(!hasStack(L, slots))) fail("stack overflow");
    if (!unwinds_) {
        if (state->tracer == LUA_NOREF) {
            protect([&] {
                lua_pushcfunction(L, addTraceback);
                state->tracer = luaL_ref(L, LUA_REGISTRYINDEX);
            });
        }
        lua::pushRef(L, state->tracer);
    }
    base = top_ + (unwinds_ ? 0 : 1);
    if (listener_ != nullptr) return pushCallback(*state, L, *listener_);
    if (function_ != LUA_NOREF) lua::pushRef(L, function_);
}

GB_COLD void Invocation::throwError() { throwScriptError(*this); }

GB_COLD void Invocation::recover() {
    // A destructor cannot be unwound, least of all one that is running during unwinding.
    const bool unwinds = unwinds_ && std::uncaught_exceptions() == 0 && scriptErrorCanUnwind();
    if (caughtForeignError()) {
        if (unwinds) throwScriptError(*this);
        return reportError(*state, std::make_exception_ptr(ScriptError(keyText(L, -1))));
    }
    if (unwinds || platform::caughtLuaJump()) throw;
    reportError(*state, std::current_exception());
}

void Invocation::holdResult(int position) {
    protectWith(*this, stackIndex(position), [&] {
        Record* holder = method_ != nullptr ? state->find({holder_.first, holder_.second}) : nullptr;
        if (holder != nullptr && pushHandle(*state, L, *holder)) {
            pushTableOf(*state, L, *holder, -1);
            if (position == 1) {
                lua_pushlightuserdata(L, const_cast<char*>(method_));
            } else {
                lua_pushfstring(L, "%s %d", method_, position);
            }
        } else {
            lua::pushRef(L, state->heldResults);
            lua_pushinteger(L, function_);
        }
        lua_pushvalue(L, 1);
        lua_rawset(L, -3);
        lua_settop(L, 1);
    });
}

void Invocation::holdIfPointedInto(int position) {
    Record* original = state->recordOf(findHandle(*this, stackIndex(position)));
    const auto isInside = [&](const Pin& held) { return held.argumentIndex == stackIndex(position); };
    if (original != nullptr ? keepsAnything(rootOf(*original)) : anyPin(*this, isInside)) holdResult(position);
}

bool hasFunction(Call& call, int index) {
    if (lua_type(call.L, index) == LUA_TFUNCTION) return true;
    if (!call.isNull(index)) call.mismatch(index, "function");
    return false;
}

int matchFunction(Call& call, int index) {
    return lua_type(call.L, index) == LUA_TFUNCTION ? 0 : (call.isNull(index) ? 2 : kNoMatch);
}

void pushCallable(Call& call, const Overload& overload) {
    auto* binding = ::new (lua_newuserdata(call.L, sizeof(Binding))) Binding{call.state, nullptr, 0, {}, nullptr, ""};
    binding->overloads.first = &overload;
    binding->overloads.count = 1;
    lua_insert(call.L, -2);
    lua_pushcclosure(call.L, entryFor(*binding), 2);
}

void tieToSelf(Call& call) {
    if (call.selfHandle != nullptr && call.selfHandle->slot != 0) call.view(0, 1);
}

void* heldObject(Call& call, TypeKey key) {
    Handle* handle = toHandle(call.L, lua_upvalueindex(2));
    if (handle == nullptr || !handle->alive() || handle->cls->ancestor(key) == nullptr)
        call.fail("it was finalized, or the object that it came from is gone");
    call.selfHandle = handle;  // so that a pointer into its captures keeps it alive
    return handle->object;
}

}  // namespace genbindings::detail

// Calls from C++ into Lua.
#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/link.h"
#include "../core/passage.h"
#include "../core/protect.h"
#include "../core/slots.h"
#include "../core/unwinding.h"
#include "../dispatch/dispatch.h"
#include "../dispatch/entries.h"
#include "../lifetime/listeners.h"
#include "../lifetime/objects.h"
#include "../lifetime/ownership.h"
#include "../lifetime/records.h"
#include "genbindings/effects.h"
#include "genbindings/ownership.h"
#include "tracing.h"

namespace genbindings::detail {
namespace {

// Under Lua's own limit of 200 C levels, of which each round takes up to two. LuaJIT has no limit.
constexpr int kMaxCallbackDepth = 90;

/// Whether an exception thrown now would reach a wrapper, and through it a script.
bool scriptIsWaiting(const State& state) {
    const Call* call = state.current;
    return call != nullptr && (call->flags & (kCatches | kNoUnwind)) == kCatches;
}

/// Apart, so that other callbacks save no registers for it.
GB_NOINLINE GB_FLATTEN void pushListener(State& state, lua_State* L, const Slot& function) {
    pushCallback(state, L, function);
}

/// Inside a catch block: the error, if a C++ exception has caused it.
std::optional<ScriptError> caughtWithCause() {
    try {
        throw;
    } catch (const ScriptError& error) {
        return error.cause() ? std::optional(error) : std::nullopt;
    } catch (...) {
        return std::nullopt;
    }
}

}  // namespace

GB_INLINE void Invocation::pushHandler() {
    base = top_ + 1;
    if (readsSlots(*this)) return pushScalar<ThisLayout>(L, traceError);
    // A C function is an object in Lua 5.1, and a plain value after that.
    lua::kIs51 ? lua::pushRef(L, state->tracer) : lua_pushcfunction(L, traceError);
}

GB_INLINE void Invocation::pushFunction(const Slot& function) {
    if (function.hung.load(std::memory_order_relaxed)) return pushListener(*state, L, function);
    lua::pushRef(L, function.ref);
}

/// Whether the message handler has been pushed.
GB_INLINE bool Invocation::begin(Link& link, OnError onError) {
    State* owner = link.state.load(std::memory_order_relaxed);
    if (GB_UNLIKELY(owner == nullptr)) return false;
    const bool waiting = scriptIsWaiting(*owner);
    const unsigned slotAccess = owner->slotAccess;
    onError_ = onError == OnError::Unwind && !(waiting && owner->unwindsCallers) ? OnError::Report : onError;
    enter(*owner, waiting ? owner->current->L : owner->mainThread);
    flags = kHoldsObjects | kInvocation | slotAccess;
    top_ = GB_LIKELY(readsSlots(*this)) ? DirectStack(L).top() : lua_gettop(L);
    ++state->invocations;
    const bool isShallow = ++state->callbackDepth <= kMaxCallbackDepth;
    // Lua gives LUA_MINSTACK slots to the host, and to each C function.
    const int room = LUA_MINSTACK - top_;
    if (GB_UNLIKELY(!isShallow || room < kSpareSlots || (lua::kIs51 && state->tracer == LUA_NOREF))) {
        base = top_;
        return false;
    }
    sureSlots_ = room;
    pushHandler();
    return true;
}

GB_FLATTEN GB_DIRECT void Invocation::start(Link& link, OnError onError) { begin(link, onError); }

GB_FLATTEN GB_DIRECT Invocation::Invocation(const Reference& function) : function_(function.slot()) {
    const Slot& slot = *function_;
    state = nullptr;
    if (GB_UNLIKELY(!onStateThread(*slot.link))) return;
    copiesContainers = slot.copiesContainers;
    resultFate = slot.resultFate;
    resultKey_ = slot.ref;
    copiesArguments_ = slot.copiesArguments;
    if (GB_LIKELY(begin(*slot.link, slot.mayUnwind ? OnError::Unwind : OnError::Report))) pushFunction(slot);
}

GB_DIRECT Invocation::~Invocation() {
    if (state == nullptr) return;
    operandMask = 0;
    --state->callbackDepth;
    const int surplus = readsSlots(*this) ? DirectStack(L).top() - top_ : -1;
    GB_LIKELY(surplus >= 0) ? moveTop<ThisLayout>(L, -surplus) : lua_settop(L, top_);
}

GB_NOINLINE void Invocation::openSlowly() {
    if (GB_UNLIKELY(!hasStack(L, kSpareSlots))) fail("stack overflow");
    if (lua::kIs51 && state->tracer == LUA_NOREF) {
        protect([&] {
            lua_pushcfunction(L, traceError);
            state->tracer = luaL_ref(L, LUA_REGISTRYINDEX);
        });
    }
    pushHandler();
    if (function_ != nullptr) pushFunction(*function_);
}

void Invocation::prepareSlowly(int slots) {
    if (GB_UNLIKELY(state->callbackDepth > kMaxCallbackDepth)) fail("callbacks are nested too deeply (stack overflow)");
    if (GB_UNLIKELY(!hasStack(L, slots))) fail("stack overflow");
    open();
}

GB_COLD void Invocation::throwError() { throwScriptError(*this); }

GB_COLD void Invocation::recoverFrom(const ScriptError& error) {
    callerRecovers_ = false;
    try {
        throw error;
    } catch (...) {
        recover();
    }
}

GB_COLD void Invocation::recover() {
    if (callerRecovers_) {
        if (caughtForeignError()) throwScriptError(*this);
        throw;
    }
    // A destructor cannot be unwound, least of all one that is running during unwinding.
    const bool mayUnwind = onError_ == OnError::Unwind && std::uncaught_exceptions() == 0;
    if (caughtForeignError()) {
        if (mayUnwind && canUnwind()) throwScriptError(*this);
        return reportError(*state, std::make_exception_ptr(ScriptError(keyText(L, -1))));
    }
    if (platform::caughtLuaJump()) throw;
    const std::optional<ScriptError> error = caughtWithCause();
    if (mayUnwind && error && canUnwind(error->cause())) {
        rememberThrown(outer, error->cause(), error->what());
        std::rethrow_exception(error->cause());
    }
    if (mayUnwind && canUnwind()) throw;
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
            lua_pushinteger(L, resultKey_);
        }
        lua_pushvalue(L, 1);
        lua_rawset(L, -3);
        lua_settop(L, 1);
    });
}

void* Invocation::settlePointer(TypeKey pointee, unsigned how) {
    if (resultFate == 0) return nullptr;
    const Record* record = state->recordOf(findHandle(*this, stackIndex(1)));
    const bool isLuas = record != nullptr && (record->ownership == Ownership::Heap || isSoleShare(*record));
    if ((resultFate & kResultIsOwned) != 0 && isLuas && !inUse(*state, *record))
        return takeObject(*this, stackIndex(1), pointee, how, true);
    const Effect effects[] = {adds(kState, 1)};
    apply(*this, effects);
    return nullptr;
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
    auto* binding = ::new (lua_newuserdata(call.L, sizeof(Binding))) Binding{call.state, {}, nullptr, ""};
    binding->overloads.first = &overload;
    binding->overloads.count = 1;
    lua_pushlightuserdata(call.L, binding);  // as every entry expects; the third upvalue keeps it alive
    lua_insert(call.L, -3);
    lua_pushcclosure(call.L, entryFor(*binding), 3);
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

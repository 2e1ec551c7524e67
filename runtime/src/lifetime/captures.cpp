#include "captures.h"

#include "../core/link.h"
#include "../core/protect.h"
#include "listeners.h"
#include "records.h"

namespace genbindings::detail {
namespace {

/// Walks Lua's values as the collector would. It needs Lua errors to be allowed, and an empty stack.
class Trace {
public:
    Trace(State& state, lua_State* thread) : state_(state), L(thread) {}

    bool from(const Slot& callback) {
        pushSeen();
        lua_newtable(L);
        pushCallback(state_, L, callback);
        reach();
        while (waiting_ > 0) {
            lua_rawgeti(L, kWaiting, waiting_--);
            visit();
            lua_settop(L, kWaiting);
        }
        lua_settop(L, 0);
        return found_;
    }

private:
    static constexpr int kSeen = 1;
    static constexpr int kWaiting = 2;
    static constexpr int kValue = 3;

    /// The globals and the registry are alive, and so is all that they reach.
    void pushSeen() {
        lua::pushRef(L, state_.ledger->traced);
        if (lua_istable(L, kSeen)) return;
        lua_pop(L, 1);
        lua_newtable(L);
        lua::pushRef(L, state_.ledger->holders);
        lua_getmetatable(L, -1);  // for its weak keys
        lua_setmetatable(L, kSeen);
        lua::pushGlobals(L);
        lua_pushvalue(L, LUA_REGISTRYINDEX);
        for (int root = 0; root < 2; ++root) {
            lua_pushboolean(L, 1);
            lua_rawset(L, kSeen);
        }
        lua_settop(L, kSeen);
        lua_pushvalue(L, kSeen);
        lua_rawseti(L, LUA_REGISTRYINDEX, state_.ledger->traced);
    }

    /// Pops a value, to be visited later.
    void reach() {
        const bool refers = lua_type(L, -1) >= LUA_TTABLE && lua_type(L, -1) <= LUA_TTHREAD;
        lua_pushvalue(L, -1);
        if (!refers || lua::rawGet(L, kSeen) != LUA_TNIL) return lua_pop(L, 2);
        lua_pop(L, 1);
        lua_pushvalue(L, -1);
        lua_pushboolean(L, 1);
        lua_rawset(L, kSeen);
        lua_rawseti(L, kWaiting, ++waiting_);
    }

    void visit() {
        const int type = lua_type(L, kValue);
        if (type == LUA_TTHREAD) return visitThread(lua_tothread(L, kValue));
        if (const Handle* handle = toHandle(L, kValue)) {
            if (!spare(*handle)) return;
        } else if (lua_getmetatable(L, kValue) != 0) {
            reach();
        }
        if (type == LUA_TUSERDATA || (type == LUA_TFUNCTION && lua::kIs51)) {
            lua::pushUserValue(L, kValue);  // of a function, its environment
            reach();
        }
        for (int i = 1; type == LUA_TFUNCTION && lua_getupvalue(L, kValue, i) != nullptr; ++i) reach();
        for (lua_pushnil(L); type == LUA_TTABLE && lua_next(L, kValue) != 0;) {
            reach();
            lua_pushvalue(L, -1);
            reach();
        }
    }

    void visitThread(lua_State* thread) {
        if (thread == L || thread == state_.spare || !hasStack(thread, 1)) return;
        const auto reachTop = [&] {
            lua_xmove(thread, L, 1);
            reach();
        };
        lua_Debug frame;
        for (int level = 0; lua_getstack(thread, level, &frame) != 0; ++level) {
            lua_getinfo(thread, "f", &frame);
            reachTop();
            for (int i = 1; lua_getlocal(thread, &frame, i) != nullptr; ++i) reachTop();
        }
        for (int index = lua_gettop(thread); index > 0; --index) {
            lua_pushvalue(thread, index);
            reachTop();
        }
    }

    /// False for an object that the collector knows to be alive.
    bool spare(const Handle& handle) {
        Record* record = state_.recordOf(&handle);
        if (record == nullptr || (!record->finalized && isReachable(state_, *record))) return false;
        found_ = found_ || !record->spared;
        record->spared = state_.ledger->traceFound = true;
        return true;
    }

    State& state_;
    lua_State* L;
    int waiting_ = 0;
    bool found_ = false;
};

}  // namespace

GB_COLD bool spareCaptured(State& state, const Slot& callback) noexcept {
    if (state.closing) return false;
    state.ledger->sparing = true;
    bool found = false;
    ++state.deferring;
    const auto trace = [&] { found = Trace(state, state.mainThread).from(callback); };
    if (!tryLua(state, state.mainThread, kPassNothing, trace))
        state.sparesAll = state.ledger->holderWaits = state.ledger->traceFound = true;
    --state.deferring;
    return found;
}

void forgetTraces(State& state) noexcept {
    state.ledger->traceFound = false;
    lua_pushboolean(state.spare, 0);
    lua_rawseti(state.spare, LUA_REGISTRYINDEX, state.ledger->traced);
}

}  // namespace genbindings::detail

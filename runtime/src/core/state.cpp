#include "state.h"

#include <csetjmp>

#include "protect.h"

namespace genbindings::detail {

#if LUA_VERSION_NUM == 501
namespace {

/// Stands in for the state's allocator once. If that fails, it leaves before Lua can raise, or has changed anything.
struct Growth {
    lua_State* L;
    lua_Alloc allocator;
    void* context;
    std::jmp_buf refused;

    static void* allocate(void* erased, void* block, std::size_t oldSize, std::size_t size) {
        Growth& growth = *static_cast<Growth*>(erased);
        lua_setallocf(growth.L, growth.allocator, growth.context);
        void* grown = growth.allocator(growth.context, block, oldSize, size);
        if (grown == nullptr && size != 0) std::longjmp(growth.refused, 1);
        return grown;
    }

    GB_NOINLINE int attempt(int slots) {
        if (setjmp(refused) != 0) return 0;
        lua_setallocf(L, allocate, this);
        return lua_checkstack(L, slots);
    }
};

}  // namespace

bool growStack(lua_State* L, int slots) noexcept {
    Growth growth;
    growth.L = L;
    growth.allocator = lua_getallocf(L, &growth.context);
    const int top = lua_gettop(L);
    const auto overflowed = [&] {  // LuaJIT raises that too
        lua_settop(L, top);
        return 0;
    };
    const int grown = catchAll([&] { return growth.attempt(slots); }, overflowed, std::uncaught_exceptions());
    lua_setallocf(L, growth.allocator, growth.context);
    return grown != 0;
}
#endif

int newTableRef(lua_State* L, const char* weakMode) {
    lua_newtable(L);
    if (weakMode != nullptr) {
        lua_createtable(L, 0, 1);
        lua_pushstring(L, weakMode);
        lua_setfield(L, -2, "__mode");
        lua_setmetatable(L, -2);
    }
    return luaL_ref(L, LUA_REGISTRYINDEX);
}

void* permanentMemory(lua_State* L, std::size_t size) {
    void* memory = lua_newuserdata(L, size);
    luaL_ref(L, LUA_REGISTRYINDEX);
    return memory;
}

// References are pooled, because luaL_unref may allocate, and so raise inside a destructor.
int tryAcquireRef(State& state, lua_State* L, int index) noexcept {
    if (lua_isnoneornil(L, index)) return LUA_REFNIL;
    if (state.closed || !hasStack(L, 1)) return LUA_NOREF;
    int ref = LUA_NOREF;
    if (!state.freeRefs.empty()) {
        ref = state.freeRefs.back();
        state.freeRefs.pop_back();
        lua_pushvalue(L, index);
        lua_rawseti(L, LUA_REGISTRYINDEX, ref);
        return ref;
    }
    tryLua(state, L, index, [&] {
        if (state.freeRefs.capacity() <= state.refCount) state.freeRefs.reserve(2 * state.refCount + 8);
        lua_pushvalue(L, 1);
        ref = luaL_ref(L, LUA_REGISTRYINDEX);
        ++state.refCount;
    });
    return ref;
}

void releaseRef(State& state, int ref) noexcept {
    if (ref < 0 || state.closed) return;
    lua_pushboolean(state.spare, 0);
    lua_rawseti(state.spare, LUA_REGISTRYINDEX, ref);
    lua::pushRef(state.spare, state.heldResults);
    if (lua::rawGetIndex(state.spare, -1, ref) != LUA_TNIL) {
        lua_pushboolean(state.spare, 0);  // Lua rehashes a full table for each key that takes the place of another
        lua_rawseti(state.spare, -3, ref);
    }
    lua_pop(state.spare, 2);
    state.freeRefs.push_back(ref);
}

}  // namespace genbindings::detail

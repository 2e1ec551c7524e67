#include "state.h"

#include "protect.h"

namespace genbindings::detail {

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
    if (state.closed || lua_checkstack(L, 1) == 0) return LUA_NOREF;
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
    lua_pushinteger(state.spare, ref);
    lua::eraseKey(state.spare, -2);
    lua_pop(state.spare, 1);
    state.freeRefs.push_back(ref);
}

}  // namespace genbindings::detail

// Lua's headers, and the one place that knows how LuaJIT and 5.1 to 5.5 differ.
#pragma once
#include "genbindings/hide_macros.h"

#include <cstddef>
#include <cstdint>

#include "genbindings/platform.h"

#ifdef GENBINDINGS_LUA_CXX_LINKAGE  // a Lua compiled as C++ without extern "C"
#include <lauxlib.h>
#include <lua.h>
#else
extern "C" {
#include <lauxlib.h>
#include <lua.h>
}
#endif

#ifdef GB_NO_PLT
GB_NO_PLT(lua_checkstack);
GB_NO_PLT(lua_gettop);
GB_NO_PLT(lua_pushboolean);
GB_NO_PLT(lua_pushinteger);
GB_NO_PLT(lua_pushlstring);
GB_NO_PLT(lua_pushnumber);
GB_NO_PLT(lua_pushvalue);
GB_NO_PLT(lua_rawget);
GB_NO_PLT(lua_rawgeti);
GB_NO_PLT(lua_rawseti);
GB_NO_PLT(lua_setmetatable);
GB_NO_PLT(lua_settop);
GB_NO_PLT(lua_toboolean);
GB_NO_PLT(lua_tolstring);
GB_NO_PLT(lua_touserdata);
GB_NO_PLT(lua_type);
#if LUA_VERSION_NUM >= 503
GB_NO_PLT(lua_isinteger);
#endif
#if LUA_VERSION_NUM >= 502
GB_NO_PLT(lua_copy);
GB_NO_PLT(lua_pcallk);
GB_NO_PLT(lua_rawlen);
GB_NO_PLT(lua_tointegerx);
GB_NO_PLT(lua_tonumberx);
#else
GB_NO_PLT(lua_objlen);
GB_NO_PLT(lua_pcall);
GB_NO_PLT(lua_tonumber);
#endif
#if LUA_VERSION_NUM >= 504
GB_NO_PLT(lua_newuserdatauv);
#else
GB_NO_PLT(lua_newuserdata);
#endif
#endif

namespace genbindings::lua {

/// Drops the fraction. False for a number beyond 64 bits, and for NaN.
inline bool truncate(double number, std::int64_t& value) {
    if (!(number >= -0x1p63 && number < 0x1p63)) return false;
    value = static_cast<std::int64_t>(number);
    return true;
}

/// True for a number that is whole and fits 64 bits, read as a float.
inline bool readWholeFloat(lua_State* L, int index, std::int64_t& value) {
    if (lua_type(L, index) != LUA_TNUMBER) return false;
    const auto number = static_cast<double>(lua_tonumber(L, index));
    return truncate(number, value) && static_cast<double>(value) == number;
}

/// Lua 5.1 and LuaJIT have one binary interface, so what holds for either must be assumed of both.
inline constexpr bool kIs51 = LUA_VERSION_NUM == 501;

#if LUA_VERSION_NUM >= 502

inline int absoluteIndex(lua_State* L, int index) { return lua_absindex(L, index); }
inline std::size_t rawLength(lua_State* L, int index) { return lua_rawlen(L, index); }
inline void pushGlobals(lua_State* L) { lua_pushglobaltable(L); }
inline void pushUserValue(lua_State* L, int index) { lua_getuservalue(L, index); }
inline void setUserValue(lua_State* L, int index) { lua_setuservalue(L, index); }
inline bool lessThan(lua_State* L, int left, int right) { return lua_compare(L, left, right, LUA_OPLT) != 0; }
inline void pushMainThread(lua_State* L) { lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD); }
inline void copy(lua_State* L, int from, int to) { lua_copy(L, from, to); }
/// Runs a function in a protected call, and drops its error.
inline bool succeeds(lua_State* L, lua_CFunction function) {
    lua_pushcfunction(L, function);
    const bool succeeded = lua_pcall(L, 0, 1, 0) == 0;
    lua_pop(L, 1);
    return succeeded;
}
inline void pushTraceback(lua_State* L, const char* message) { luaL_traceback(L, L, message, 1); }

#else

inline int absoluteIndex(lua_State* L, int index) {
    return index > 0 || index <= LUA_REGISTRYINDEX ? index : lua_gettop(L) + index + 1;
}
inline std::size_t rawLength(lua_State* L, int index) { return lua_objlen(L, index); }
inline void pushGlobals(lua_State* L) { lua_pushvalue(L, LUA_GLOBALSINDEX); }
inline void pushUserValue(lua_State* L, int index) { lua_getfenv(L, index); }
inline void setUserValue(lua_State* L, int index) { lua_setfenv(L, index); }
inline bool lessThan(lua_State* L, int left, int right) { return lua_lessthan(L, left, right) != 0; }
inline void copy(lua_State* L, int from, int to) {
    lua_pushvalue(L, from);
    lua_replace(L, to < 0 ? to - 1 : to);
}
inline bool succeeds(lua_State* L, lua_CFunction function) {
    const bool succeeded = lua_cpcall(L, function, nullptr) == 0;
    if (!succeeded) lua_pop(L, 1);
    return succeeded;
}
/// A coroutine cannot find the main thread here, so it gets a spare one.
inline void pushMainThread(lua_State* L) {
    if (lua_pushthread(L) != 0) return;
    lua_pop(L, 1);
    lua_newthread(L);
}
inline void pushTraceback(lua_State* L, const char* message) {
    lua_pushfstring(L, "%s\nstack traceback:", message);
    lua_Debug frame;
    for (int level = 1; level <= 20 && lua_getstack(L, level, &frame) != 0; ++level) {
        lua_getinfo(L, "Sln", &frame);
        lua_pushfstring(L, "\n\t%s:%d: in %s", frame.short_src, frame.currentline,
                        frame.name != nullptr ? frame.name : "?");
        lua_concat(L, 2);
    }
}

#endif

#if LUA_VERSION_NUM >= 503

inline constexpr bool kHasIntegers = true;
inline constexpr bool kAnyUserValue = true;
/// Whether lua_pushlstring has copied the text by the time that it runs finalizers.
inline constexpr bool kCopiesTextFirst = LUA_VERSION_NUM > 503 || LUA_VERSION_RELEASE[0] >= '3';

inline int rawGet(lua_State* L, int table) { return lua_rawget(L, table); }
inline int rawGetIndex(lua_State* L, int table, lua_Integer key) { return lua_rawgeti(L, table, key); }
inline void rawSetIndex(lua_State* L, int table, lua_Integer key) { lua_rawseti(L, table, key); }
inline bool isYieldable(lua_State* L) { return lua_isyieldable(L) != 0; }

/// True for a number that Lua itself regards as an integer. `L` by reference saves the caller a register.
inline bool readInteger(lua_State* const& L, int index, std::int64_t& value) {
    if (lua_isinteger(L, index) == 0) return false;
    value = lua_tointegerx(L, index, nullptr);
    return true;
}
inline void pushInteger(lua_State* L, std::int64_t value) { lua_pushinteger(L, static_cast<lua_Integer>(value)); }

inline int resume(lua_State* thread, lua_State* from, int arguments) {
#if LUA_VERSION_NUM >= 504
    int results = 0;
    const int status = lua_resume(thread, from, arguments, &results);
#else
    const int status = lua_resume(thread, from, arguments);
    const int results = lua_gettop(thread);
#endif
    if (status == LUA_OK || status == LUA_YIELD) lua_pop(thread, results);
    return status;
}

/// Suspends the running coroutine. `resumed` continues the function, where this Lua has continuations.
template <lua_CFunction resumed>
int yield(lua_State* L) {
    return lua_yieldk(L, 0, 0, [](lua_State* thread, int, lua_KContext) { return resumed(thread); });
}

#else

inline constexpr bool kHasIntegers = false;
inline constexpr bool kAnyUserValue = false;  // only a table
inline constexpr bool kCopiesTextFirst = false;

inline int rawGet(lua_State* L, int table) {
    lua_rawget(L, table);
    return lua_type(L, -1);
}
inline int rawGetIndex(lua_State* L, int table, lua_Integer key) {
    lua_rawgeti(L, table, static_cast<int>(key));
    return lua_type(L, -1);
}
inline void rawSetIndex(lua_State* L, int table, lua_Integer key) { lua_rawseti(L, table, static_cast<int>(key)); }
inline bool isYieldable(lua_State* L) {
    const bool isMain = lua_pushthread(L) != 0;
    lua_pop(L, 1);
    return !isMain;
}

inline bool readInteger(lua_State* L, int index, std::int64_t& value) { return readWholeFloat(L, index, value); }
inline void pushInteger(lua_State* L, std::int64_t value) { lua_pushnumber(L, static_cast<lua_Number>(value)); }

inline int resume(lua_State* thread, [[maybe_unused]] lua_State* from, int arguments) {
#if LUA_VERSION_NUM == 502
    const int status = lua_resume(thread, from, arguments);
#else
    const int status = lua_resume(thread, arguments);
#endif
    if (status == 0 || status == LUA_YIELD) lua_settop(thread, 0);
    return status;
}

template <lua_CFunction resumed>
int yield(lua_State* L) {
#if LUA_VERSION_NUM == 502
    return lua_yieldk(L, 0, 0, resumed);
#else
    return lua_yield(L, 0);
#endif
}

#endif

/// True for an integer, or a float that equals one.
inline bool readWholeNumber(lua_State* L, int index, std::int64_t& value) {
    return readInteger(L, index, value) || readWholeFloat(L, index, value);
}

/// Whether a script sees exactly this value. Without integers, 2^53 + 1 would arrive as its neighbour.
inline bool holdsExactly(std::int64_t value) {
    if constexpr (kHasIntegers) return static_cast<lua_Integer>(value) == value;
    const auto number = static_cast<lua_Number>(value);
    return number < 0x1p63 && static_cast<std::int64_t>(number) == value;
}

/// Pops a key, and removes it from a table. Storing nil under an absent key would allocate.
inline void eraseKey(lua_State* L, int table) {
    table = absoluteIndex(L, table);
    lua_pushvalue(L, -1);
    const bool present = rawGet(L, table) != LUA_TNIL;
    lua_pop(L, present ? 1 : 2);
    if (!present) return;
    lua_pushnil(L);
    lua_rawset(L, table);
}

/// Lets the collector work as if that much had been allocated, unless the host has stopped it. May raise.
inline void chargeCollector(lua_State* L, [[maybe_unused]] int kilobytes, [[maybe_unused]] int ofWhichHeld) {
#if LUA_VERSION_NUM >= 505
    if (lua_gc(L, LUA_GCISRUNNING) > 0) lua_gc(L, LUA_GCSTEP, static_cast<std::size_t>(kilobytes) << 10U);
#elif defined(LUA_GCISRUNNING)
    if (lua_gc(L, LUA_GCISRUNNING, 0) > 0) lua_gc(L, LUA_GCSTEP, kilobytes);
#else
    // A step would restart a stopped collector. Garbage paces it too, and twice the heap's size starts any cycle.
    const int enough = 2 * lua_gc(L, LUA_GCCOUNT, 0);
    for (int made = 0; made < ofWhichHeld && made < enough; ++made) {
        lua_newuserdata(L, 1024);
        lua_pop(L, 1);
    }
#endif
}

/// From a finalizer: has it run again in a later cycle, and allocates nothing. False where Lua cannot do that.
inline bool finalizeAgain(lua_State* L, int index) {
    if (LUA_VERSION_NUM < 503 || lua_getmetatable(L, index) == 0) return false;
    lua_setmetatable(L, index);
    return true;
}

inline void pushRef(lua_State* L, int ref) { lua_rawgeti(L, LUA_REGISTRYINDEX, ref); }

}  // namespace genbindings::lua

#include "genbindings/restore_macros.h"

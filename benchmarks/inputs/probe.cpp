// A Lua module that lets the benchmark's scripts read malloc's books and steer callgrind. Needs glibc.
#include <malloc.h>

#include <cstdlib>
#include <lua.hpp>

#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_ZERO_STATS
#define CALLGRIND_DUMP_STATS_AT(name) static_cast<void>(name)
#endif

namespace {

long long bytesOfLua = 0;  // since watchAllocator, with malloc's header and rounding

long long chunkSize(void* block) {
    return block != nullptr ? static_cast<long long>(malloc_usable_size(block) + sizeof(size_t)) : 0;
}

void* countingAllocator(void*, void* block, size_t, size_t size) {
    const long long before = chunkSize(block);
    if (size == 0) {
        std::free(block);
        bytesOfLua -= before;
        return nullptr;
    }
    void* resized = std::realloc(block, size);
    if (resized != nullptr) bytesOfLua += chunkSize(resized) - before;
    return resized;
}

int watchAllocator(lua_State* L) {
    lua_setallocf(L, countingAllocator, nullptr);
    return 0;
}

int bytesOutsideLua(lua_State* L) {
    const struct mallinfo2 books = mallinfo2();
    lua_pushinteger(L, static_cast<lua_Integer>(books.uordblks + books.hblkhd) - bytesOfLua);
    return 1;
}

int startProfile(lua_State*) {
    CALLGRIND_ZERO_STATS;
    return 0;
}

int dumpProfile(lua_State* L) {
    CALLGRIND_DUMP_STATS_AT(luaL_checkstring(L, 1));
    return 0;
}

}  // namespace

extern "C" int luaopen_probe(lua_State* L) {
    const luaL_Reg functions[] = {{"watchAllocator", watchAllocator},
                                  {"bytesOutsideLua", bytesOutsideLua},
                                  {"startProfile", startProfile},
                                  {"dumpProfile", dumpProfile},
                                  {nullptr, nullptr}};
    luaL_newlib(L, functions);
    return 1;
}

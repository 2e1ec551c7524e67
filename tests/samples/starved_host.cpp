// Stands in for the samples' host. It runs the script again and again, and fails the next allocation each time.
//
// The sanitizers watch for crashes and leaks. The script's output is of no interest; the counts go to stderr.
#include <genbindings/genbindings.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <lua.hpp>
#include <thread>

#include "host/script_host.h"

namespace {

/// Refuses `length` requests in a row, from the one numbered `first`.
struct Shortage {
    long first = -1;
    long length = 0;
    long requests = 0;

    bool refuses() {
        ++requests;
        return began() && requests - first <= length;
    }
    bool began() const { return first >= 0 && requests > first; }
};

// A sample's own threads are spared.
thread_local Shortage luaShortage;
thread_local Shortage cppShortage;

void* allocate(void* /*context*/, void* block, std::size_t oldSize, std::size_t size) {
    if (size == 0) {
        std::free(block);
        return nullptr;
    }
    const bool grows = block == nullptr || size > oldSize;  // Lua relies on shrinking to succeed
    return grows && luaShortage.refuses() ? nullptr : std::realloc(block, size);
}

struct Run {
    const char* script;
    int (*openBindings)(lua_State*);
    bool failed = false;
};

int play(lua_State* L) {
    Run& run = *static_cast<Run*>(lua_touserdata(L, 1));
    run.openBindings(L);
    genbindings::setErrorHandler(L, [&run](const std::string&) { run.failed = true; });
    if (luaL_loadfile(L, run.script) != 0) lua_error(L);
    lua_call(L, 0, 1);
    // A script that lost a callback to the shortage would wait for ever.
    for (int grace = 10; lua_isfunction(L, -1) && !run.failed && grace > 0;) {
        lua_pushvalue(L, -1);
        lua_pushnumber(L, 0.25);
        lua_call(L, 1, 1);
        if (lua_toboolean(L, -1) == 0) break;
        lua_pop(L, 1);
        genbindings::pump(L);
        std::this_thread::yield();
        if (luaShortage.began() || cppShortage.began()) --grace;
    }
    return 0;
}

/// Returns whether the run lasted until the shortage.
bool playWith(Shortage& shortage, const Shortage& plan, Run& run) {
    lua_State* L = lua_newstate(allocate, nullptr);
    luaL_openlibs(L);
    lua_getglobal(L, "package");
    lua_pushstring(L, std::filesystem::path(run.script).replace_filename("?.lua").c_str());
    lua_setfield(L, -2, "path");
    lua_pushcfunction(L, play);
    lua_pushlightuserdata(L, &run);
    run.failed = false;
    shortage = plan;
    if (lua_pcall(L, 1, 0, 0) != 0) run.failed = true;
    lua_close(L);
    return std::exchange(shortage, {}).began();
}

/// Returns whether the script worked once nothing failed any more.
bool starve(const char* name, Shortage& shortage, long length, Run& run) {
    long first = 0;
    while (playWith(shortage, {first, length, 0}, run)) ++first;
    std::fprintf(stderr, "%s: %ld allocations failed\n", name, first);
    return !run.failed;
}

}  // namespace

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return cppShortage.refuses() ? nullptr : std::malloc(size);
}
void* operator new(std::size_t size) {
    if (void* block = operator new(size, std::nothrow)) return block;
    throw std::bad_alloc();
}
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return operator new(size, std::nothrow); }
void* operator new[](std::size_t size) { return operator new(size); }
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t) noexcept { std::free(block); }
void operator delete[](void* block) noexcept { std::free(block); }
void operator delete[](void* block, std::size_t) noexcept { std::free(block); }

int runScript(int /*argc*/, char** argv, int (*openBindings)(lua_State*)) {
    constexpr long kForEver = 1L << 30;
    Run run{argv[1], openBindings};
    // Lua collects and tries again, so it takes two refusals to fail one of its allocations.
    const bool recovered = starve("Lua, briefly", luaShortage, 2, run) &&
                           starve("Lua, for good", luaShortage, kForEver, run) &&
                           starve("C++, briefly", cppShortage, 1, run);
    return recovered ? 0 : 1;
}

// Runs its arguments as scripts, and knows of no module.
#include <cstdio>
#include <lua.hpp>

int main(int argc, char** argv) {
    lua_State* L = luaL_newstate();
    luaL_openlibs(L);
    bool failed = false;
    for (int i = 1; i < argc && !failed; ++i) failed = luaL_dofile(L, argv[i]);
    if (failed) std::fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return failed ? 1 : 0;
}

// Like the engine, it has neither RTTI nor exceptions.
#include <genbindings/genbindings.h>

#include <cstdio>

#include "api.hpp"

extern "C" {
#include <lualib.h>
}

int main(int argc, char** argv) {
    lua_State* L = luaL_newstate();
    luaL_openlibs(L);
    luaopen_api(L);
    lua_setglobal(L, "api");
    genbindings::push(L, api::pawn());
    lua_setglobal(L, "player");
    genbindings::setErrorHandler(L, [L](const std::string& message) {
        lua_pushstring(L, message.c_str());
        lua_setglobal(L, "reported");
    });
    bool failed = false;
    for (int i = 1; i < argc && !failed; ++i) failed = luaL_dofile(L, argv[i]);
    if (failed) std::fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return failed ? 1 : 0;
}

// Runs a case's module under the starved host.
#include <lua.hpp>

#include "host/script_host.h"

extern "C" int luaopen_api(lua_State* L);

int main(int argc, char** argv) {
    return runScript(argc, argv, [](lua_State* L) {
        luaL_requiref(L, "api", luaopen_api, 0);
        return 1;
    });
}

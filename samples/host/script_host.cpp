#include "script_host.h"

#include <genbindings/genbindings.h>

#include <filesystem>
#include <iostream>
#include <lua.hpp>
#include <memory>
#include <thread>

namespace {

constexpr double kSecondsPerFrame = 1.0 / 60;

/// Lets the script `require` its neighbours.
void searchBeside(lua_State* L, const std::filesystem::path& script) {
    lua_getglobal(L, "package");
    lua_pushstring(L, (script.parent_path() / "?.lua").string().c_str());
    lua_setfield(L, -2, "path");
    lua_pop(L, 1);
}

}  // namespace

int runScript(int argc, char** argv, int (*openBindings)(lua_State*)) {
    if (argc != 2) {
        std::cerr << "usage: " << argv[0] << " SCRIPT.lua\n";
        return 2;
    }
    bool failed = false;
    const auto report = [&failed](const std::string& message) {
        std::cerr << message << '\n';
        failed = true;
    };
    const std::unique_ptr<lua_State, void (*)(lua_State*)> state(luaL_newstate(), lua_close);
    lua_State* L = state.get();
    luaL_openlibs(L);
    openBindings(L);
    genbindings::setErrorHandler(L, report);
    searchBeside(L, argv[1]);

    if (luaL_loadfile(L, argv[1]) != 0 || lua_pcall(L, 0, 1, 0) != 0) {
        report(lua_isstring(L, -1) != 0 ? lua_tostring(L, -1) : "the script failed");
    } else if (lua_isfunction(L, -1)) {
        const auto frame = genbindings::check<std::function<bool(double)>>(L, -1);
        while (!failed && frame(kSecondsPerFrame)) {
            genbindings::pump(L);       // runs the callbacks that other threads have called
            std::this_thread::yield();  // a game would wait for the display here
        }
    }
    return failed ? 1 : 0;
}

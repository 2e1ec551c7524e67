// Runs the scripts that the command line names, and fails if one raises or a Ref is left over.
#include <cstdio>

#include "LuaBasicConversions.h"
#include "game.hpp"
#include "mini.hpp"
#include "mini_ui.hpp"
#include "scene.h"

extern "C" {
#include <lualib.h>
}

int register_all_manual(lua_State* L);
int register_all_internals(lua_State* L);

namespace {

void connectEngine(lua_State* L) {
    cocos2d::ScriptHooks& hooks = cocos2d::scriptHooks();
    hooks.objectDied = [L](cocos2d::Ref* object) { toluafix_remove_ccobject_by_refid(L, object->_luaID); };
    hooks.freeHandler = [L](int handler) { toluafix_remove_function_by_refid(L, handler); };
    hooks.pushScript = [L] {
        lua_pushliteral(L, "left over");
        lua_getglobal(L, "script");
    };
    hooks.runHandler = [L](int handler, cocos2d::Ref* sender, const char* event) {
        object_to_luaval<cocos2d::Ref>(L, "cc.Ref", sender);
        tolua_pushstring(L, event);
        const int result = genbindings::compat::runHandler(L, handler, 2);
        lua_settop(L, 0);  // as the engines do
        return result;
    };
}

}  // namespace

int main(int count, char** arguments) {
    lua_State* L = luaL_newstate();
    luaL_openlibs(L);
    toluafix_open(L);
    connectEngine(L);
    lua_getglobal(L, "_G");
    register_all_mini(L);
    register_all_manual(L);
    register_all_internals(L);
    register_all_mini_ui(L);
    register_all_game(L);
    lua_pop(L, 1);

    bool failed = false;
    for (int i = 1; i < count && !failed; ++i) failed = luaL_dofile(L, arguments[i]) != 0;
    if (failed) std::fprintf(stderr, "%s\n", lua_tostring(L, -1));

    cocos2d::scriptHooks() = {};
    lua_close(L);  // before the engine, so that callbacks outlive their state
    cocos2d::drainAutoreleasePool();
    cocos2d::Director::getInstance()->end();
    if (cocos2d::liveRefs() != 0) std::fprintf(stderr, "%d objects were never freed\n", cocos2d::liveRefs());
    return failed || cocos2d::liveRefs() != 0 ? 1 : 0;
}

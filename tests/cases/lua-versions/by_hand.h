#pragma once
#include <genbindings/genbindings.h>
inline void addByHand(lua_State* L) {
    genbindings::pushFunction(L, "raises", [](genbindings::Call& call) {
        call.protect([&] { luaL_error(call.L, "refused"); });
        return 0;
    });
    lua_setfield(L, -2, "raises");
    static void* data;
    static lua_Alloc original = lua_getallocf(L, &data);
    lua_setallocf(L, [](void* d, void* block, size_t before, size_t after) -> void* {
        const bool refused = block != nullptr ? api::refuseGrowth && after > before && after > 512 : api::refuseText && after > 4000;
        return refused ? nullptr : original(d, block, before, after);
    }, data);
}

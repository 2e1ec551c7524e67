// Hand-written bindings that reach into generated code and into tolua++, as the engine's own do.
#include "LuaBasicConversions.h"
#include "scene.h"
#include "tolua_fix.h"

extern int lua_mini_Node_setColor(lua_State* L);
extern int lua_mini_Node_removeFromParentAndCleanup(lua_State* L);
extern int lua_mini_Node_constructor(lua_State* L);
extern int lua_mini_Sprite_create(lua_State* L);
extern int lua_register_mini_Stopwatch(lua_State* L);
extern "C" int tolua_bnd_cast(lua_State* L);

namespace {

/// Takes the generated method's place, and also takes one number for grey.
int node_setColor(lua_State* L) {
    if (lua_isnumber(L, 2)) {
        cocos2d::Color4B grey;
        grey.r = grey.g = grey.b = static_cast<unsigned char>(lua_tonumber(L, 2));
        color4b_to_luaval(L, grey);
        lua_replace(L, 2);
    }
    return lua_mini_Node_setColor(L);
}

/// Uses its argument after the generated function has run.
int sprite_createNamed(lua_State* L) {
    const int results = lua_mini_Sprite_create(L);
    static_cast<cocos2d::Sprite*>(tolua_tousertype(L, -1, 0))->setName(lua_tostring(L, 2));
    return results;
}

/// Lists the children that g_luaType knows, each by the address of its node.
int node_getKnownChildren(lua_State* L) {
    auto* self = static_cast<cocos2d::Node*>(tolua_tousertype(L, 1, 0));
    lua_newtable(L);
    int position = 0;
    for (cocos2d::Node* child : self->getChildren()) {
        const auto known = g_luaType.find(typeid(*child).name());
        if (known == g_luaType.end()) continue;
        toluafix_pushusertype_ccobject(L, static_cast<int>(child->_ID), &child->_luaID, child, known->second.c_str());
        lua_rawseti(L, -2, ++position);
    }
    return 1;
}

int node_addSheet(lua_State* L) {
    static_cast<cocos2d::Node*>(tolua_tousertype(L, 1, 0))->addChild(autoreleased(new cocos2d::SpriteSheet()), 6);
    return 0;
}

int node_isParentOf(lua_State* L) {
    const auto* self = static_cast<cocos2d::Node*>(tolua_tousertype(L, 1, 0));
    const auto* child = static_cast<cocos2d::Node*>(tolua_tousertype(L, 2, 0));
    tolua_pushboolean(L, child != nullptr && child->getParent() == self);
    return 1;
}

/// Takes a class's plain name too.
int castByAnyName(lua_State* L) {
    if (tolua_tousertype(L, 1, 0) == nullptr) return 0;
    if (const auto full = g_typeCast.find(lua_tostring(L, 2)); full != g_typeCast.end()) {
        tolua_pushstring(L, full->second.c_str());
        lua_replace(L, 2);
    }
    tolua_bnd_cast(L);
    lua_pushvalue(L, 2);
    return 2;
}

int copyIntoMetatable(lua_State* L) {
    lua_getmetatable(L, 1);
    for (lua_pushnil(L); lua_next(L, 2) != 0; lua_rawset(L, 3)) {
        lua_pushvalue(L, -2);
        lua_insert(L, -2);
    }
    return 0;
}

struct Score {
    double points;
};

double& pointsAt(lua_State* L, int index) { return static_cast<Score*>(tolua_tousertype(L, index, 0))->points; }

int pushScore(lua_State* L, double points) {
    tolua_pushusertype_and_takeownership(L, new Score{points}, "Score");
    return 1;
}

int score_call(lua_State* L) {
    return tolua_isusertable(L, 1, "Score", 0, nullptr) ? pushScore(L, lua_tonumber(L, 2)) : 0;
}
int score_add(lua_State* L) { return pushScore(L, pointsAt(L, 1) + pointsAt(L, 2)); }
int score_equals(lua_State* L) { return tolua_pushboolean(L, pointsAt(L, 1) == pointsAt(L, 2)), 1; }
int score_less(lua_State* L) { return tolua_pushboolean(L, pointsAt(L, 1) < pointsAt(L, 2)), 1; }
int score_get(lua_State* L) { return tolua_pushnumber(L, pointsAt(L, 1) * lua_tonumber(L, 2)), 1; }
int score_set(lua_State* L) { return pointsAt(L, 1) = lua_tonumber(L, 3) / lua_tonumber(L, 2), 0; }

}  // namespace

int register_all_internals(lua_State* L) {
    tolua_function(L, "castByAnyName", castByAnyName);
    tolua_function(L, "copyIntoMetatable", copyIntoMetatable);
    tolua_function(L, "makeNode", lua_mini_Node_constructor);
    lua_register_mini_Stopwatch(L);

    tolua_usertype(L, "Score");
    tolua_cclass(L, "Score", "Score", "", nullptr);
    tolua_beginmodule(L, "Score");
    tolua_function(L, ".call", score_call);
    tolua_function(L, ".add", score_add);
    tolua_function(L, ".eq", score_equals);
    tolua_function(L, ".lt", score_less);
    tolua_function(L, ".geti", score_get);
    tolua_function(L, ".seti", score_set);
    tolua_endmodule(L);

    luaL_getmetatable(L, "cc.Node");
    tolua_function(L, "setColor", node_setColor);
    tolua_function(L, "detach", lua_mini_Node_removeFromParentAndCleanup);
    tolua_function(L, "getKnownChildren", node_getKnownChildren);
    tolua_function(L, "addSheet", node_addSheet);
    tolua_function(L, "isParentOf", node_isParentOf);
    luaL_getmetatable(L, "cc.Sprite");
    tolua_function(L, ".call", sprite_createNamed);
    lua_pop(L, 2);
    return 1;
}

// The floor: workload.h bound by hand through Lua 5.3's public API with no checks at all.
// No argument is validated, no exception is caught, no identity is kept. Nothing safe can be faster by much.
#include <lua.hpp>
#include <new>

#include "workload.h"

using namespace wl;

namespace {

// Every function shares these upvalues: the metatables of Vec2, an owned Node, a borrowed Node, Hero and Timer.
enum Metatable { kVec2 = 1, kNode, kBorrowedNode, kHero, kTimer, kMetatableCount = kTimer };

template <class T>
T* at(lua_State* L, int index) {
    return *static_cast<T**>(lua_touserdata(L, index));
}
Vec2* vec2At(lua_State* L, int index) { return static_cast<Vec2*>(lua_touserdata(L, index)); }

int withMetatable(lua_State* L, Metatable which) {
    lua_pushvalue(L, lua_upvalueindex(which));
    lua_setmetatable(L, -2);
    return 1;
}
int pushVec2(lua_State* L, const Vec2& value) {
    new (lua_newuserdata(L, sizeof(Vec2))) Vec2(value);
    return withMetatable(L, kVec2);
}
template <class T, Metatable which>
int construct(lua_State* L) {
    auto** slot = static_cast<T**>(lua_newuserdata(L, sizeof(T*) + sizeof(T)));
    *slot = new (slot + 1) T();
    return withMetatable(L, which);
}
template <class T>
int destroy(lua_State* L) {
    at<T>(L, 1)->~T();
    return 0;
}

int addIntegers(lua_State* L) {
    lua_pushinteger(L, add(lua_tointeger(L, 1), lua_tointeger(L, 2)));
    return 1;
}
int sumValues(lua_State* L) {
    std::vector<double> values(lua_rawlen(L, 1));
    for (size_t i = 0; i < values.size(); ++i) {
        lua_rawgeti(L, 1, i + 1);
        values[i] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    lua_pushnumber(L, sum(values));
    return 1;
}
int makeRange(lua_State* L) {
    const auto values = range(lua_tointeger(L, 1));
    lua_createtable(L, values.size(), 0);
    for (size_t i = 0; i < values.size(); ++i) {
        lua_pushinteger(L, values[i]);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

int vec2New(lua_State* L) { return pushVec2(L, Vec2(lua_tonumber(L, 1), lua_tonumber(L, 2))); }
int vec2Add(lua_State* L) { return pushVec2(L, *vec2At(L, 1) + *vec2At(L, 2)); }
int vec2Dot(lua_State* L) {
    lua_pushnumber(L, vec2At(L, 1)->dot(*vec2At(L, 2)));
    return 1;
}
int vec2Index(lua_State* L) {
    switch (*lua_tostring(L, 2)) {
        case 'x':
            lua_pushnumber(L, vec2At(L, 1)->x);
            break;
        case 'y':
            lua_pushnumber(L, vec2At(L, 1)->y);
            break;
        default:
            lua_pushcfunction(L, vec2Dot);
    }
    return 1;
}
int vec2NewIndex(lua_State* L) {
    Vec2* self = vec2At(L, 1);
    (*lua_tostring(L, 2) == 'x' ? self->x : self->y) = lua_tonumber(L, 3);
    return 0;
}

int getTag(lua_State* L) {
    lua_pushinteger(L, at<Node>(L, 1)->getTag());
    return 1;
}
int setTag(lua_State* L) {
    at<Node>(L, 1)->setTag(lua_tointeger(L, 2));
    return 0;
}
int moveNode(lua_State* L) {
    if (lua_gettop(L) == 3)
        at<Node>(L, 1)->move(lua_tonumber(L, 2), lua_tonumber(L, 3));
    else
        at<Node>(L, 1)->move(*vec2At(L, 2));
    return 0;
}
int getPosition(lua_State* L) { return pushVec2(L, at<Node>(L, 1)->getPosition()); }
int setParent(lua_State* L) {
    at<Node>(L, 1)->setParent(at<Node>(L, 2));
    return 0;
}
int getParent(lua_State* L) {
    Node* parent = at<Node>(L, 1)->getParent();
    *static_cast<Node**>(lua_newuserdata(L, sizeof parent)) = parent;
    return withMetatable(L, kBorrowedNode);
}

int nameLength(lua_State* L) {
    lua_pushinteger(L, at<Hero>(L, 1)->nameLength());
    return 1;
}
int setName(lua_State* L) {
    size_t size = 0;
    const char* text = lua_tolstring(L, 2, &size);
    at<Hero>(L, 1)->setName(std::string(text, size));
    return 0;
}
int getName(lua_State* L) {
    const std::string& name = at<Hero>(L, 1)->getName();
    lua_pushlstring(L, name.data(), name.size());
    return 1;
}

int onTick(lua_State* L) {
    const int ref = luaL_ref(L, LUA_REGISTRYINDEX);
    at<Timer>(L, 1)->onTick([L, ref](int tick) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, ref);
        lua_pushinteger(L, tick);
        lua_call(L, 1, 1);
        const int result = lua_tointeger(L, -1);
        lua_pop(L, 1);
        return result;
    });
    return 0;
}
int runTimer(lua_State* L) {
    lua_pushinteger(L, at<Timer>(L, 1)->run(lua_tointeger(L, 2)));
    return 1;
}

void setFunctions(lua_State* L, int table, std::initializer_list<luaL_Reg> functions) {
    for (const luaL_Reg& function : functions) {
        for (int i = 1; i <= kMetatableCount; ++i) lua_pushvalue(L, i);
        lua_pushcclosure(L, function.func, kMetatableCount);
        lua_setfield(L, table, function.name);
    }
}

}  // namespace

extern "C" int luaopen_workload(lua_State* L) {
    lua_settop(L, 0);
    for (int i = 1; i <= kMetatableCount; ++i) lua_newtable(L);
    setFunctions(L, kVec2, {{"__index", vec2Index}, {"__newindex", vec2NewIndex}, {"__add", vec2Add}});
    for (int table : {kNode, kBorrowedNode, kHero})
        setFunctions(L, table,
                     {{"getTag", getTag},
                      {"setTag", setTag},
                      {"move", moveNode},
                      {"getPosition", getPosition},
                      {"setParent", setParent},
                      {"getParent", getParent}});
    setFunctions(L, kNode, {{"__gc", destroy<Node>}});
    setFunctions(L, kHero,
                 {{"__gc", destroy<Hero>}, {"nameLength", nameLength}, {"setName", setName}, {"getName", getName}});
    setFunctions(L, kTimer, {{"__gc", destroy<Timer>}, {"onTick", onTick}, {"run", runTimer}});
    for (int table : {kNode, kBorrowedNode, kHero, kTimer}) {
        lua_pushvalue(L, table);
        lua_setfield(L, table, "__index");
    }
    lua_newtable(L);
    setFunctions(L, lua_gettop(L),
                 {{"add", addIntegers},
                  {"sum", sumValues},
                  {"range", makeRange},
                  {"Vec2", vec2New},
                  {"Node", construct<Node, kNode>},
                  {"Hero", construct<Hero, kHero>},
                  {"Timer", construct<Timer, kTimer>}});
    return 1;
}

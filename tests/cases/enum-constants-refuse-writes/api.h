#pragma once
struct lua_State;
int register_all_api(lua_State* L);

#define LIMIT 12
namespace api {
enum class State { Idle, Walk, Dead };
enum Colour { Red, Green };
inline int counter = 1;
namespace audio {
enum { Mono = 1, Stereo };
}
struct Node {
    enum Flag { Visible = 4 };
};
struct Sprite : Node {};
inline void openAsGlobals(lua_State* L) { register_all_api(L); }
}  // namespace api

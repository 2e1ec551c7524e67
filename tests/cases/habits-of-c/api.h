// Macros, names, aggregates, unions, argv and the calling state.
#pragma once
#include <cstring>
#include <string>
#include <vector>

extern "C" {
struct lua_State;
int lua_pushthread(lua_State*);
void lua_settop(lua_State*, int);
void lua_pushboolean(lua_State*, int);
int luaL_error(lua_State*, const char*, ...);
}

struct Tint {
    Tint(int value) : value(value) {}
    int value;
};
enum GFX_Key { GFX_KEY_UP = 3, GFX_1 };
inline int counter = 0;
#define GFX_KEY_UP GFX_KEY_UP
#define GFX_DEFAULT_KEY GFX_KEY_UP
#define GFX_SUM /* a ; comment */ (1 + \
                                   2)
#define GFX_HUGE 0xFFFFFFFFFFULL
#define GFX_YES true
#define GFX_LETTER 'a'
#define GFX_QUOTED "/* ; {"
#define GFX_RED Tint(7)
#define GFX_HIDDEN 1
#define GFX_NOW (++counter)
#define GFX_COUNTER counter
#define GFX_BEGIN do {
#define GFX_ALSO_BEGIN GFX_BEGIN
#define GFX_PAIR 1, 2
#define GFX_TYPE unsigned int
#define GFX_NOTHING ((void*)0)
#define GFX_GONE 1
#undef GFX_GONE
#ifdef __clang__
#define GFX_CLANG 1
#define GFX_COMPILER "clang"
#endif
#if 0
#define GFX_MODE 1
#else
#define GFX_MODE 2.5
#endif

inline int GFX_LoadURLsFrom2D() { return 1; }
inline int GFX_Init() { return 1; }
inline int init() { return 2; }
struct GFX_Sprite {
    int m_frameCount = 2;
    int size = 1;
    int Size() const { return 5; }
    virtual int GetDepth() const { return 3; }
    virtual ~GFX_Sprite() = default;
};

struct Vec2 {
    float x = 0, y = 9;
};
struct Vec3 : Vec2 {
    float z = 0;
};
struct Widget {
    std::string name = "button";
};
struct Player {
    char name[8];
    Vec2 at;
    const Widget* widget;
    unsigned level : 3;
    std::vector<int> items;
};
struct clock_time {
    int hour, minute;
};
inline int clock_time(struct clock_time) { return 0; }
struct Hit {
    const int target;
    std::string kind;
};
inline int dimensions(Vec2) { return 2; }
inline int dimensions(const Vec3&) { return 3; }
inline float heightOf(const Vec2* at) { return at ? at->y : -1; }
inline void scale(Vec2* at) { at->x *= 2; }
struct Camera {
    void follow(const Vec2* target) { target_ = target; }
    float x() const { return target_->x; }

private:
    const Vec2* target_ = nullptr;
};

struct Event {
    enum Type { Key, Click };
    struct Gui {
        Widget* caller;
        int kind;
    };
    int type;
    union {
        Gui gui;
        int code;
    };
};
union Loose {
    const char* text;
    Widget* widget;
};
inline Event click() {
    static Widget button;
    Event event{};
    event.type = Event::Click;
    event.gui = {&button, 5};
    return event;
}

inline int parse(int argc, char* argv[]) {
    if (argc) argv[0][0] = 'X';
    return argv[argc] == nullptr ? argc : -1;
}
inline int run(char* const* words) {
    int letters = 0;
    while (*words) letters += int(std::strlen(*words++));
    return letters;
}

inline bool divide(int whole, int by, int* rest) {
    if (rest) *rest = whole % by;
    return whole % by == 0;
}
inline bool isEven(int whole, int* rest) { return divide(whole, 2, rest); }
inline float twice(const float* value) { return 2 * *value; }

struct Console {
    explicit Console(lua_State* state) : state_(state) { lua_pushboolean(state, 1); }
    bool isMain(lua_State* state, int) const {
        const bool main = lua_pushthread(state) == 1;
        lua_settop(state, 0);
        return main;
    }
    bool wasMadeInMain() const { return isMain(state_, 0); }
    void fail(const std::string& why, lua_State* state) { luaL_error(state, "failed: %s", why.c_str()); }

private:
    lua_State* state_;
};

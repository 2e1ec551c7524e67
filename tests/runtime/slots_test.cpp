// The self-test that lets the runtime read Lua's stack directly. It must say no, and not crash, for any other layout.
#include <gtest/gtest.h>

#include <memory>

#include "../../runtime/src/core/slots.h"

namespace genbindings::detail {
namespace {

template <class Layout>
bool holds() {
    const std::unique_ptr<lua_State, void (*)(lua_State*)> state(luaL_newstate(), lua_close);
    const bool result = layoutHolds<Layout>(state.get());
    EXPECT_EQ(lua_gettop(state.get()), 0);
    return result;
}

struct OtherThread : ThisLayout {
    struct Thread {
        void* top;
        void* frame;
    };
};

struct OtherClosure : ThisLayout {
    struct Closure {
        void* next;
        Cell firstUpvalue;
    };
};

struct OtherText : ThisLayout {
    static constexpr Tag kShortText = LUA_TSTRING;
};

struct OtherUserdata : ThisLayout {
    struct Userdata {
        unsigned short userValues;
        std::size_t size;
    };
};

TEST(Slots, TheLayoutOfThisLuaHolds) { EXPECT_TRUE(holds<ThisLayout>()); }

TEST(Slots, TheOtherVersionIsRefused) { EXPECT_FALSE(holds<LuaLayout<LUA_VERSION_NUM == 503 ? 504 : 503>>()); }

TEST(Slots, AChangedStructIsRefused) {
    EXPECT_FALSE(holds<OtherThread>());
    EXPECT_FALSE(holds<OtherClosure>());
    EXPECT_FALSE(holds<OtherText>());
    EXPECT_FALSE(holds<OtherUserdata>());
}

}  // namespace
}  // namespace genbindings::detail

// The API of genbindings.h, on one thread.
#include <gtest/gtest.h>

#include <map>

#include "workshop_state.h"

namespace {

using genbindings::Call;
using genbindings::Reference;
using testing::IsNotSubstring;
using testing::IsSubstring;
using workshop::Hammer;
using workshop::Percent;
using workshop::Tool;

class HandWritten : public testing::Test, public WorkshopState {
    void TearDown() override { EXPECT_TRUE(L == nullptr || lua_gettop(L) == 0); }
};

TEST_F(HandWritten, CheckReadsValuesAndObjects) {
    using Stock = std::map<std::string, std::vector<int>>;
    EXPECT_EQ(value<int>("3.0"), 3);
    EXPECT_EQ(value<std::string>("'a\\0b'"), std::string("a\0b", 3));
    EXPECT_EQ(value<Stock>("{ nails = { 1, 2 } }"), (Stock{{"nails", {1, 2}}}));
    EXPECT_EQ(value<Tool*>("nil"), nullptr);
    run("hammer = Hammer()");
    EXPECT_EQ(value<const Tool&>("hammer").weight(), 5);
}

TEST_F(HandWritten, CheckRaisesInAPlainFunction) {
    lua_register(L, "weigh", [](lua_State* thread) {
        return genbindings::push(thread, genbindings::check<Tool&>(thread, 1).weight());
    });
    EXPECT_EQ(value<int>("weigh(Hammer())"), 5);
    EXPECT_PRED_FORMAT2(IsSubstring, "Tool, got string", errorOf("weigh('hammer')"));
    EXPECT_PRED_FORMAT2(IsSubstring, "Tool, got nil", errorOf("weigh(nil)"));
}

TEST_F(HandWritten, PushBorrowsAnLvalueAsItsMostDerivedClass) {
    Hammer hammer;
    set("first", static_cast<Tool&>(hammer));
    set("second", &hammer);
    run("first.name = 'mallet'");
    EXPECT_EQ(hammer.name, "mallet");
    EXPECT_TRUE(value<bool>("rawequal(first, second) and gb.is_a(first, Hammer)"));
    EXPECT_PRED_FORMAT2(IsSubstring, "borrowed", errorOf("gb.destroy(first)"));
}

TEST_F(HandWritten, APointerIntoTheHostsStackEndsWithTheCallbackUnlessItIsKnown) {
    Tool saw("saw");
    const auto show = value<std::function<void(Tool*)>>("function(tool) seen = tool end");
    show(&saw);
    EXPECT_FALSE(value<bool>("gb.is_alive(seen)"));
    set("saw", saw);
    show(&saw);
    EXPECT_TRUE(value<bool>("gb.is_alive(seen)"));
}

TEST_F(HandWritten, PushGivesLuaAnRvalue) {
    set("saw", Tool("saw"));
    EXPECT_EQ(value<std::string>("saw.name"), "saw");
    run("gb.destroy(saw)");
    EXPECT_FALSE(value<bool>("gb.is_alive(saw)"));
}

TEST_F(HandWritten, PushKeepsAnObjectConst) {
    const Tool saw("saw");
    set("saw", saw);
    EXPECT_EQ(value<int>("saw:getWear()"), 0);
    EXPECT_PRED_FORMAT2(IsSubstring, "const", errorOf("saw:setWear(1)"));
}

TEST_F(HandWritten, PushSpreadsAPair) {
    ASSERT_EQ(genbindings::push(L, std::pair<int, std::string>(1, "two")), 2);
    EXPECT_EQ(pop<std::string>(), "two");
    EXPECT_EQ(pop<int>(), 1);
}

TEST_F(HandWritten, AReferenceHoldsAndCallsAFunction) {
    const auto label =
        value<Reference>("function(tool, count) tool.wear = count; return count .. ' ' .. tool.name end");
    run("collectgarbage()");
    Tool saw("saw");
    EXPECT_EQ(label.call<std::string>(saw, 3), "3 saw");
    EXPECT_EQ(saw.getWear(), 3);
    EXPECT_THROW(value<Reference>("nil").call(), std::bad_function_call);
}

TEST_F(HandWritten, TheLastCopyOfAReferenceReleasesItsValue) {
    run("weak = setmetatable({}, { __mode = 'v' }); held = {}; weak[1] = held");
    auto first = value<Reference>("held");
    Reference second = first;
    first = {};
    run("held = nil; collectgarbage()");
    EXPECT_TRUE(value<bool>("weak[1] ~= nil"));
    second = {};
    run("collectgarbage()");
    EXPECT_TRUE(value<bool>("weak[1] == nil"));
}

TEST_F(HandWritten, AReferenceOutlivesItsState) {
    const auto answer = value<Reference>("function() return 42 end");
    close();
    EXPECT_EQ(answer.call<int>(), 0);
}

TEST_F(HandWritten, AnAddedMethodReachesSubclassesAndChecksItsObject) {
    run("hammer = Hammer()");
    genbindings::addMethod<Tool>(L, "use", [](Call& call) {
        auto& tool = call.self<Tool>();
        tool.setWear(tool.getWear() + call.arg<int>(1));
        return call.result(tool.getWear());
    });
    EXPECT_EQ(value<int>("hammer:use(2) and Tool.use(hammer, 3)"), 5);
    const std::string error = errorOf("hammer:use('hard')");
    for (const char* part : {"test:1:", "use", "#1", "expected integer, got string"}) {
        EXPECT_PRED_FORMAT2(IsSubstring, part, error);
    }
    EXPECT_PRED_FORMAT2(IsSubstring, "Tool", errorOf("Tool.use(io.stdout, 1)"));
}

TEST_F(HandWritten, OnlyAConstMethodTakesAConstObject) {
    const genbindings::Wrapper name = [](Call& call) { return call.result(call.self<const Tool>().name); };
    genbindings::addMethod<const Tool>(L, "look", name);
    genbindings::addMethod<Tool>(L, "touch", name);
    const Tool saw("saw");
    set("saw", saw);
    EXPECT_EQ(value<std::string>("saw:look()"), "saw");
    EXPECT_PRED_FORMAT2(IsSubstring, "const", errorOf("saw:touch()"));
}

TEST_F(HandWritten, AnAddedStaticTakesADotOrAColon) {
    genbindings::addStatic<Tool>(L, "forge", [](Call& call) { return call.result(Tool(call.arg<std::string>(1))); });
    EXPECT_EQ(value<std::string>("Tool.forge('axe').name .. Tool:forge('saw').name"), "axesaw");
}

TEST_F(HandWritten, AFunctionReturnsSeveralResults) {
    define("split", [](Call& call) {
        const auto& text = call.arg<std::string>(1);
        const std::size_t at = call.omits(2) ? 1 : call.arg<std::size_t>(2);
        const int first = call.push(text.substr(0, at));
        return first + call.push(text.substr(at));
    });
    EXPECT_EQ(value<std::string>("table.concat({ split('lathe') }, '|')"), "l|athe");
    EXPECT_EQ(value<std::string>("table.concat({ split('lathe', 3) }, '|')"), "lat|he");
}

TEST_F(HandWritten, AnExceptionBecomesALuaError) {
    define("jam", [](Call&) -> int { throw std::runtime_error("the lathe jammed"); });
    EXPECT_PRED_FORMAT2(IsSubstring, "the lathe jammed", errorOf("jam()"));
}

TEST_F(HandWritten, ALuaErrorUnwindsAFunctionAndKeepsItsValue) {
    static const auto guard = std::make_shared<int>();
    define("direct", [](Call& call) {
        const auto copy = guard;  // NOLINT(performance-unnecessary-copy-initialization): it counts the frames
        call.arg<Reference>(1).call();
        return 0;
    });
    define("protected", [](Call& call) {
        const auto copy = guard;  // NOLINT(performance-unnecessary-copy-initialization): likewise
        call.protect([&] { luaL_error(call.L, "raised by Lua's API"); });
        return 0;
    });
    run("problem = {}");
    EXPECT_TRUE(value<bool>("select(2, pcall(direct, function() error(problem) end)) == problem"));
    EXPECT_PRED_FORMAT2(IsSubstring, "raised by Lua's API", errorOf("protected()"));
    EXPECT_EQ(guard.use_count(), 1);
    EXPECT_TRUE(errors.empty());
}

TEST_F(HandWritten, AUserConverterServesGeneratedCodeAndContainers) {
    EXPECT_EQ(value<std::string>("half('80%')"), "40%");
    EXPECT_EQ(value<std::string>("kind('1%') .. ' ' .. kind(1)"), "percent integer");
    EXPECT_PRED_FORMAT2(IsSubstring, "it is not a percentage", errorOf("half('most')"));
    EXPECT_EQ(value<std::vector<Percent>>("{ '1%', '2%' }").at(1).value, 2);
    set("shares", std::vector<Percent>{{10}, {90}});
    EXPECT_EQ(value<std::string>("table.concat(shares, ' ')"), "10% 90%");
}

TEST_F(HandWritten, TheHostListsFieldsAndProperties) {
    push("Hammer()");
    std::map<std::string, std::pair<std::string, bool>> found;
    for (const auto& field : genbindings::fieldsOf(L, -1)) found[field.name] = {field.type, field.writable};
    const decltype(found) expected{
        {"name", {"string", true}}, {"serial", {"integer", false}}, {"wear", {"integer", true}}};
    EXPECT_EQ(found, expected);
    lua_newtable(L);
    EXPECT_TRUE(genbindings::fieldsOf(L, -1).empty());
    lua_pop(L, 2);
}

TEST_F(HandWritten, TheHostGetsAndSetsFieldsByName) {
    push("Hammer()");
    genbindings::push(L, 12);
    ASSERT_TRUE(genbindings::setField(L, -2, "wear"));
    ASSERT_TRUE(genbindings::getField(L, -1, "wear"));
    EXPECT_EQ(pop<int>(), 12);

    genbindings::push(L, 8);
    ASSERT_FALSE(genbindings::setField(L, -2, "serial"));
    EXPECT_PRED_FORMAT2(IsSubstring, "read-only", pop<std::string>());
    genbindings::push(L, "worn");
    ASSERT_FALSE(genbindings::setField(L, -2, "wear"));
    EXPECT_PRED_FORMAT2(IsSubstring, "expected integer, got string", pop<std::string>());
    lua_pop(L, 1);
}

TEST_F(HandWritten, AReportedDeathKillsTheHandleButNotItsSuccessor) {
    std::optional<Hammer> slot(std::in_place);
    set("old", &slot.value());
    genbindings::objectDestroyed<Tool>(L, &slot.value());
    set("new", &slot.emplace());
    EXPECT_FALSE(value<bool>("gb.is_alive(old) or rawequal(old, new)"));
    EXPECT_PRED_FORMAT2(IsSubstring, "Hammer", errorOf("old:weight()"));
    EXPECT_EQ(value<int>("new:weight()"), 5);
}

TEST_F(HandWritten, AnErrorWithNoScriptAboveGoesToTheHandlerWithATraceback) {
    run("function inner()\n error('snapped')\n end\n function outer()\n inner()\n return 1\n end");
    EXPECT_EQ(value<Reference>("outer").call<int>(), 0);
    ASSERT_EQ(errors.size(), 1U);
    for (const char* part : {"test:2: snapped", "stack traceback", "inner", "test:5:"}) {
        EXPECT_PRED_FORMAT2(IsSubstring, part, errors[0]);
    }
}

TEST_F(HandWritten, AWrongResultGoesToTheHandler) {
    EXPECT_EQ(value<Reference>("function() return 'many' end").call<int>(), 0);
    ASSERT_EQ(errors.size(), 1U);
    EXPECT_PRED_FORMAT2(IsSubstring, "expected integer, got string", errors[0]);
}

TEST_F(HandWritten, AKeptObjectSurvivesItsFinalizerWithoutMemory) {
    run("hook = Hook(); hook.tool = Tool('saw')");
    // This thread has a frame for the finalizer, but none for a call that the finalizer makes.
    lua_State* thread = lua_newthread(L);
    push("debug.getmetatable(hook.tool).__gc");
    push("hook.tool");
    lua_xmove(L, thread, 2);
    lua_pushcfunction(thread, lua_gettop);
    lua_call(thread, 0, 0);

    static const lua_Alloc original = lua_getallocf(L, nullptr);
    const lua_Alloc exhausted = [](void* context, void* block, std::size_t oldSize, std::size_t size) {
        return size > (block != nullptr ? oldSize : 0) ? nullptr : original(context, block, oldSize, size);
    };
    lua_setallocf(L, exhausted, nullptr);
    const int status = lua_pcall(thread, 1, 0, 0);
    lua_setallocf(L, original, nullptr);
    lua_pop(L, 1);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(value<std::string>("hook.tool.name"), "saw");
}

TEST_F(HandWritten, RunawayRecursionThroughACallbackRaises) {
    const std::string error = errorOf("local function step(n) return twice(step, n) end step(1)");
    EXPECT_PRED_FORMAT2(IsSubstring, "stack overflow", error);
    EXPECT_PRED_FORMAT2(IsNotSubstring, "error in error handling", error);
}

}  // namespace

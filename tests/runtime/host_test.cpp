// The API of host.h: reading, writing and calling Lua's values from C++.
#include <gtest/gtest.h>

#include <future>
#include <map>

#include "workshop_state.h"

namespace {

namespace gb = genbindings;
using gb::Reference;
using testing::IsSubstring;
using workshop::Hammer;
using workshop::Label;
using workshop::Tool;

class Host : public testing::Test, public WorkshopState {
    void TearDown() override { EXPECT_TRUE(L == nullptr || lua_gettop(L) == 0); }

protected:
    Reference load(const char* code) const { return gb::runString(L, code, "config"); }

    const Reference lua = gb::globals(L);
};

std::string failureOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const gb::ScriptError& error) {
        return error.what();
    }
    return "no error";
}

TEST_F(Host, ReadsNestedKeysAndDefaults) {
    const Reference config =
        load("return { window = { size = { 640, 480 }, title = 'a' }, tool = Hammer(), on = false }");
    EXPECT_EQ(config["window"]["size"][2].as<int>(), 480);
    EXPECT_EQ(config["window"]["size"].as<std::vector<int>>(), (std::vector<int>{640, 480}));
    EXPECT_EQ(config["window"]["title"].valueOr("b"), "a");
    EXPECT_EQ(config["audio"]["device"]["name"].valueOr("b"), "b");
    EXPECT_FALSE(config["on"].valueOr(true));
    EXPECT_EQ(config["tool"].as<Tool&>().weight(), 5);
    EXPECT_EQ(config["tool"]["name"].as<std::string>(), "hammer");
    EXPECT_EQ(config["none"].as<Tool*>(), nullptr);
    EXPECT_TRUE(config["on"].exists() && !config["audio"]["volume"].exists());
    EXPECT_EQ(config["window"].type(), LUA_TTABLE);
    const Reference audio = config["audio"];
    EXPECT_TRUE(!audio && !audio.exists());
    EXPECT_EQ(audio["volume"].valueOr(0.5), 0.5);
    EXPECT_EQ(gb::runString<int>(L, "return 6 * 7"), 42);
}

TEST_F(Host, AWrongValueNamesItsKey) {
    const Reference config = load("speed = {} return { window = { size = { 640, 'big' } }, title = 'a' }");
    const Reference window = config["window"];
    const auto ofInteger = [](const auto& value) { return failureOf([&] { value.template as<int>(); }); };
    EXPECT_EQ(ofInteger(window["size"][2]), "config: window.size[2]: expected integer, got string");
    EXPECT_EQ(ofInteger(window["size"].elements()[1]), "config: window.size[2]: expected integer, got string");
    EXPECT_EQ(ofInteger(window.pairs()[0].second), "config: window.size: expected integer, got table");
    EXPECT_EQ(ofInteger(config["audio"]["volume"]), "config: audio: expected table, got nil");
    EXPECT_EQ(ofInteger(config), "config: expected integer, got table");
    EXPECT_EQ(ofInteger(lua["speed"]), "speed: expected integer, got table");
    EXPECT_EQ(ofInteger(Reference()["speed"]),
              "speed: the Reference is empty, as after nil or a script that returns nothing");
    EXPECT_EQ(failureOf([&] { window["size"].as<std::vector<int>>(); }),
              "config: window.size[2]: expected integer, got string");
    EXPECT_EQ(failureOf([&] { config["title"].valueOr(1); }), "config: title: expected integer, got string");
    EXPECT_EQ(failureOf([&] { config["title"]["len"].valueOr(1); }), "config: title: expected table, got string");
    EXPECT_EQ(failureOf([&] { config["audio"]["volume"] = 1; }), "config: audio: expected table, got nil");
    EXPECT_EQ(failureOf([&] { config["title"].pairs(); }), "config: title: expected table, got string");
    EXPECT_FALSE(config["title"].tryAs<int>().ok());
}

TEST_F(Host, CheckThrowsWhileNoScriptRuns) {
    push("{ 1, 'two' }");
    EXPECT_EQ(failureOf([&] { gb::check<int>(L, -1); }), "stack[1]: expected integer, got table");
    EXPECT_EQ(failureOf([&] { gb::check<std::vector<int>>(L, 1); }), "stack[1][2]: expected integer, got string");
    lua_pop(L, 1);
}

TEST_F(Host, WritesValuesObjectsAndFunctions) {
    Label label{"copied"};
    Hammer hammer;
    lua["t"] = gb::newTable(L);
    const auto table = lua["t"];
    table["list"] = std::vector<int>{1, 2};
    table["list"][3] = 3;
    table["text"] = "a";
    table["same"] = table["list"];
    table["label"] = label;
    table["lent"] = &hammer;
    table["given"] = std::make_unique<Hammer>();
    table["add"] = [offset = 10](int n) { return n + offset; };
    table["half"] = workshop::half;
    table[gb::makeReference(L, true)] = workshop::Percent{5};
    table["text"] = nullptr;
    table["gone"] = std::nullopt;
    table["lent"]["wear"] = 3;
    run("assert(#t.list == 3 and t.same == t.list and not (t.text or t.gone) and t[true] == '5%' and t.given:weight() "
        "== 5)"
        "assert(t.add(1) == 11 and t.half('8%') == '4%') t.label.name = 'changed' t.lent.name = 'mallet'");
    EXPECT_EQ(label.name + hammer.name, "copiedmallet");
    EXPECT_EQ(hammer.getWear(), 3);
    EXPECT_PRED_FORMAT2(IsSubstring, "t.lent.serial: ", failureOf([&] { table["lent"]["serial"] = 1; }));
    const WorkshopState other;
    EXPECT_EQ(failureOf([&] { table["x"] = gb::newTable(other.L); }), "t.x: the value belongs to another Lua state");
    EXPECT_PRED_FORMAT2(IsSubstring, "nil", failureOf([&] { table[Reference()] = 1; }));
    close();
}

TEST_F(Host, WalksATableThatChangesMeanwhile) {
    const Reference table = load("return { 10, 20, a = 1, b = 2 }");
    int sum = 0;
    for (const auto& [key, value] : table.pairs()) {
        sum += value.as<int>();
        table[key] = nullptr;
        table[std::to_string(sum)] = 100;
    }
    EXPECT_EQ(sum, 33);
    const Reference proxy = load(R"(local real = { 4, 5 } return setmetatable({}, { __index = real,
        __len = function() return 2 ^ 30 end, __pairs = function() return next, real end }))");
    EXPECT_EQ(proxy.size(), 1U << 30U);
    EXPECT_EQ(proxy.elements().size(), 2U);
    EXPECT_EQ(proxy.pairs().at(1).second.as<int>(), 5);
}

TEST_F(Host, AFailedCallDiffersFromFalse) {
    run(R"(door = { open = false, isOpen = function(self) return self.open end, set = function(self, to) self.open = to end,
                    jam = function() error('jammed') end, code = function() error({ code = 7 }) end })");
    const auto door = lua["door"];
    EXPECT_FALSE(door.tryCallMethod<bool>("isOpen").value());
    door.callMethod("set", true);
    EXPECT_TRUE(door["isOpen"].call<bool>(door));
    const auto jammed = door.tryCallMethod<bool>("jam");
    ASSERT_FALSE(jammed.ok());
    EXPECT_PRED_FORMAT2(IsSubstring, "test:2: jammed\nstack traceback:", jammed.error().what());
    EXPECT_THROW(jammed.value(), gb::ScriptError);
    EXPECT_EQ(door["code"].tryCall().error().value()["code"].as<int>(), 7);
    EXPECT_STREQ(door.tryCallMethod("shut").error().what(), "door.shut: expected function, got nil");
    EXPECT_STREQ(door.tryCallMethod<int>("isOpen").error().what(),
                 "door.isOpen: bad result from a Lua function: expected integer, got boolean");
    EXPECT_FALSE(Reference().tryCall().ok());
    EXPECT_EQ(lua["Hammer"].call<Reference>().callMethod<int>("weight"), 5);
    EXPECT_EQ((lua["math"]["modf"].tryCall<std::pair<int, double>>(2.5).value()), std::pair(2, 0.5));
    EXPECT_EQ(load("return function(f) return f(2) end").call<int>([](int n) { return n * 4; }), 8);
    EXPECT_TRUE(errors.empty());
    EXPECT_FALSE(door.callMethod<bool>("jam"));
    ASSERT_EQ(errors.size(), 1U);
    EXPECT_PRED_FORMAT2(IsSubstring, "jammed\nstack traceback:", errors[0]);
}

TEST_F(Host, ErrorsPassBothWays) {
    lua["explode"] = [] { throw std::out_of_range("far"); };
    EXPECT_THROW(load("explode()"), std::out_of_range);
    EXPECT_PRED_FORMAT2(IsSubstring, "config:1: ", gb::loadString(L, "explode()", "config").tryCall().error().what());
    EXPECT_PRED_FORMAT2(IsSubstring, "config:1: ", failureOf([&] { load("return return"); }));
    EXPECT_PRED_FORMAT2(IsSubstring, "no such.lua", failureOf([&] { gb::runFile(L, "no such.lua"); }));
    lua["update"] = [](const Reference& object) { return object.callMethod<int>("update") + object["hp"].as<int>(); };
    run("local reason = {} assert(select(2, pcall(update, { update = function() error(reason) end })) == reason)");
    EXPECT_PRED_FORMAT2(IsSubstring, "hp: expected integer", errorOf("update({ update = function() return 1 end })"));
    EXPECT_EQ(
        value<int>("coroutine.wrap(function(t) return update(t) end)({ hp = 2, update = function() return 1 end })"),
        3);
}

TEST_F(Host, MetamethodsMayRaise) {
    run("local function no() error('no', 0) end bad = setmetatable({}, { __index = no, __newindex = no, __len = no, "
        "__pairs = function() return no end })");
    EXPECT_EQ(failureOf([&] { lua["bad"]["a"]["b"].valueOr(1); }), "bad.a: no");
    EXPECT_EQ(failureOf([&] { lua["bad"]["a"] = std::string(100, 'a'); }), "bad.a: no");
    EXPECT_EQ(failureOf([&] { lua["bad"].size(); }), "bad: no");
    EXPECT_EQ(failureOf([&] { lua["bad"].pairs(); }), "bad: no");
    EXPECT_STREQ(lua["bad"].tryCallMethod("a").error().what(), "bad.a: no");
    lua["peek"] = [](const Reference& table) { return table["a"].as<int>(); };
    EXPECT_PRED_FORMAT2(IsSubstring, "overflow",
                        errorOf("peek(setmetatable({}, { __index = function(t) return peek(t) end }))"));
}

TEST_F(Host, AScriptMayDropTheReferenceThatRunsIt) {
    auto held =
        std::make_unique<Reference>(load("return { update = function() drop() collectgarbage() return 'a' end }"));
    lua["drop"] = [&] { held.reset(); };
    EXPECT_PRED_FORMAT2(IsSubstring, "config: update: bad result", held->tryCallMethod<int>("update").error().what());
}

TEST_F(Host, AnotherThreadWaitsForThePump) {
    run("n = 4");
    auto worker = std::async(std::launch::async, [&] { return lua["n"].as<int>() + lua["math"]["abs"].call<int>(-1); });
    while (worker.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) gb::pump(L);
    EXPECT_EQ(worker.get(), 5);
}

TEST_F(Host, AClosedStateIsAnError) {
    close();
    EXPECT_EQ(failureOf([&] { lua["a"].valueOr(1); }), "a: the Lua state is closed");
    EXPECT_EQ(failureOf([&] { lua["a"] = 1; }), "a: the Lua state is closed");
    EXPECT_FALSE(lua.tryCallMethod("a").ok());
    EXPECT_EQ(lua["a"].call<int>(), 0);
}

/// Refuses every request for more memory once it has granted so many.
struct Ration {
    static void* allocate(void* self, void* block, std::size_t oldSize, std::size_t size) {
        Ration& ration = *static_cast<Ration*>(self);
        const bool grows = size > (block != nullptr ? oldSize : 0);
        return grows && ration.left-- <= 0 ? nullptr : ration.allocator(ration.context, block, oldSize, size);
    }

    int left = 0;
    lua_Alloc allocator = nullptr;
    void* context = nullptr;
};

int useEverything(lua_State* L) {
    const Reference lua = gb::globals(L);
    lua["t"] = gb::runString(L, "return { 1, twice = function(self, text) return { text .. text } end }");
    lua["t"]["names"] = std::map<std::string, std::string>{{"a", std::string(60, 'b')}};
    const auto texts = lua["t"].tryCallMethod<std::vector<std::string>>("twice", lua["t"]["names"]["a"]).value();
    return static_cast<int>(texts.at(0).size() + lua["t"].pairs().size() + lua["t"].elements().size());
}

TEST(HostWithoutAModule, LackOfMemoryIsAnExceptionAtEveryPoint) {
    int result = 0;
    int granted = 0;
    for (; result == 0; ++granted) {
        lua_State* L = luaL_newstate();
        Ration ration{granted};
        ration.allocator = lua_getallocf(L, &ration.context);
        lua_setallocf(L, Ration::allocate, &ration);
        try {
            result = useEverything(L);
        } catch (const std::bad_alloc&) {
            EXPECT_LT(ration.left, 0);
        } catch (const gb::ScriptError& error) {
            EXPECT_LT(ration.left, 0) << error.what();
        }
        lua_setallocf(L, ration.allocator, ration.context);
        EXPECT_EQ(lua_gettop(L), 0);
        lua_close(L);
    }
    EXPECT_EQ(result, 124);
    EXPECT_GT(granted, 20);
}

}  // namespace

// Meant for ThreadSanitizer. No test depends on how the threads are scheduled.
#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <thread>

#include "workshop_state.h"

namespace {

using genbindings::pump;
using genbindings::ScriptError;
using testing::IsSubstring;
using workshop::Tool;

template <class Work>
auto onAnotherThread(Work work) {
    return std::async(std::launch::async, std::move(work));
}

class Threads : public testing::Test, public WorkshopState {
protected:
    template <class Result>
    Result pumpUntilDone(std::future<Result> work) {
        while (work.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
            pump(L);
            std::this_thread::yield();
        }
        return work.get();
    }
};

TEST(IndependentStates, RunOnSeparateThreads) {
    const auto play = [] {
        const WorkshopState state;
        state.run(R"(
            local Anvil = gb.extend(Tool)
            function Anvil:weight() return 50 end
            total = 0
            for round = 1, 200 do
                local hammer = Hammer()
                hammer.wear = twice(function(n) return n + 1 end, round)
                total = total + hammer.wear + Anvil("anvil"):weight()
                assert(not pcall(half, hammer))
            end)");
        return state.value<int>("total");
    };
    std::future<int> players[4];
    for (auto& player : players) player = onAnotherThread(play);
    for (auto& player : players) EXPECT_EQ(player.get(), 200 * 201 / 2 + 200 * 52);
}

TEST_F(Threads, ACallWithoutAResultIsQueuedWithCopiesOfItsArguments) {
    run("log = ''");
    const auto note = value<std::function<void(const std::string&, const workshop::Label&)>>(
        "function(verb, label) log = log .. verb .. label.name; kept = label end");
    onAnotherThread([&] {
        note("take ", {"saw"});
        note(", drop ", {"axe"});
    }).get();
    EXPECT_EQ(value<std::string>("log"), "");
    EXPECT_EQ(pump(L), 2U);
    EXPECT_EQ(value<std::string>("log"), "take saw, drop axe");
    EXPECT_EQ(value<std::string>("kept.name"), "axe");
    EXPECT_EQ(pump(L), 0U);
}

TEST_F(Threads, ACallWithAResultWaitsAndRunsOnTheStatesThread) {
    static std::thread::id ranOn;
    define("mark", [](genbindings::Call&) {
        ranOn = std::this_thread::get_id();
        return 0;
    });
    const auto square = value<std::function<int(int)>>("function(n) mark() return n * n end");
    EXPECT_EQ(pumpUntilDone(onAnotherThread([&] { return square(7); })), 49);
    EXPECT_EQ(ranOn, std::this_thread::get_id());
}

TEST_F(Threads, ACallWithAPointerOrAMutableReferenceWaits) {
    const auto use = value<std::function<void(Tool&, int&)>>("function(tool, n) tool.wear = n; return n + 1 end");
    const auto rename = value<std::function<void(Tool*)>>("function(tool) tool.name = 'used' end");
    const auto work = [&] {
        Tool saw("saw");
        int count = 3;
        use(saw, count);
        rename(&saw);
        return saw.name + std::to_string(saw.getWear()) + std::to_string(count);
    };
    EXPECT_EQ(pumpUntilDone(onAnotherThread(work)), "used34");
}

TEST_F(Threads, AnOverrideWaits) {
    run("Anvil = gb.extend(Tool); function Anvil:weight() return 50 end; anvil = Anvil('anvil')");
    const auto& anvil = value<const Tool&>("anvil");
    EXPECT_EQ(pumpUntilDone(onAnotherThread([&] { return anvil.weight(); })), 50);
}

TEST_F(Threads, ManyCallersKeepTheirOwnOrder) {
    run("last = { 0, 0, 0, 0 }");
    const auto count =
        value<std::function<void(int, int)>>("function(id, n) assert(last[id] == n - 1); last[id] = n end");
    const auto callers = [&] {
        std::vector<std::future<void>> running;
        for (int id = 1; id <= 4; ++id) {
            running.push_back(onAnotherThread([count, id] {
                for (int n = 1; n <= 200; ++n) count(id, n);
            }));
        }
    };
    pumpUntilDone(onAnotherThread(callers));
    pump(L);
    EXPECT_EQ(value<std::vector<int>>("last"), std::vector<int>(4, 200));
    EXPECT_TRUE(errors.empty());
}

TEST_F(Threads, AnErrorInAPumpedCallGoesToTheHandler) {
    const auto queued = value<std::function<void()>>("function() error('queued') end");
    const auto waiting = value<std::function<int()>>("function() error('waiting') end");
    const auto work = [&] {
        queued();
        return waiting();
    };
    EXPECT_EQ(pumpUntilDone(onAnotherThread(work)), 0);
    ASSERT_EQ(errors.size(), 2U);
    EXPECT_PRED_FORMAT2(IsSubstring, "queued", errors[0]);
    EXPECT_PRED_FORMAT2(IsSubstring, "waiting", errors[1]);
}

TEST_F(Threads, ACallbackDroppedElsewhereIsReleasedAtThePump) {
    run("weak = setmetatable({}, { __mode = 'v' }); local held = {}; weak[1] = held; f = function() return held end");
    auto callback = value<std::function<void()>>("f");
    auto dropping = onAnotherThread([&] { callback = nullptr; });
    run("f = nil; collectgarbage()");
    dropping.get();
    pump(L);
    run("collectgarbage()");
    EXPECT_TRUE(value<bool>("weak[1] == nil"));
}

TEST_F(Threads, ClosingDropsQueuedCalls) {
    const auto argument = std::make_shared<Tool>("saw");
    const auto take = value<std::function<void(std::shared_ptr<Tool>)>>("function() error('it ran') end");
    onAnotherThread([&] { take(argument); }).get();
    EXPECT_EQ(argument.use_count(), 2);
    close();
    onAnotherThread([&] { take(argument); }).get();
    EXPECT_EQ(argument.use_count(), 1);
    EXPECT_TRUE(errors.empty());
}

TEST(Closing, ReleasesWaitersWithAnError) {
    // The caller may arrive before, during or after the closing, so this is repeated.
    for (int round = 0; round < 50; ++round) {
        WorkshopState state;
        std::atomic<bool> calling = false;
        auto waiter = onAnotherThread([&calling, ask = state.value<std::function<int()>>("function() return 1 end")] {
            calling = true;
            return ask();
        });
        while (!calling) std::this_thread::yield();
        state.close();
        EXPECT_THROW(waiter.get(), ScriptError);
    }
}

/// Like an object that owns a worker, its destructor joins a thread that is waiting for the pump.
class Worker {
public:
    Worker(std::function<int()> ask, std::string& outcome)
        : thread_(onAnotherThread([ask = std::move(ask), &outcome] {
              try {
                  ask();
              } catch (const ScriptError& error) {
                  outcome = error.what();
              }
          })) {}

private:
    std::future<void> thread_;
};

TEST_F(Threads, ClosingReleasesAWaiterThatAFinalizerJoins) {
    std::string outcome;
    set("worker", Worker(value<std::function<int()>>("function() return 1 end"), outcome));
    close();
    EXPECT_PRED_FORMAT2(IsSubstring, "closed", outcome);
}

TEST_F(Threads, APointerIntoAWaitersStackEndsWithTheCallback) {
    const auto show = value<std::function<void(workshop::Tool*)>>("function(tool) seen, name = tool, tool.name end");
    auto waiter = onAnotherThread([&show] {
        workshop::Tool saw("saw");
        show(&saw);
    });
    while (pump(L) == 0) std::this_thread::yield();
    waiter.get();
    EXPECT_TRUE(value<bool>("name == 'saw' and not gb.is_alive(seen)"));
}

TEST_F(Threads, AStateMayMoveToAnotherThread) {
    const auto answer = value<std::function<int()>>("function() return 42 end");
    const auto takeOver = [&] {
        pump(L);
        return answer();
    };
    EXPECT_EQ(onAnotherThread(takeOver).get(), 42);
}

}  // namespace

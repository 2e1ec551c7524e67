// Follows the host's routes through Lua's tables, to read, write or call what is there.
#include "../core/errors.h"
#include "../core/link.h"
#include "../core/protect.h"
#include "value_names.h"

namespace genbindings::detail {
namespace {

constexpr const char* kEmptyProblem = "the Reference is empty, as after nil or a script that returns nothing";

void pushStepKey(Call& call, const Key& key) {
    if (const auto* text = std::get_if<std::string>(&key)) {
        lua_pushlstring(call.L, text->data(), text->size());
    } else if (const auto* number = std::get_if<std::int64_t>(&key)) {
        lua::pushInteger(call.L, *number);
    } else {
        pushOwnValue(call, std::get<Reference>(key));
    }
}

/// One use of a route. It knows how far it got, so that an error names the right key.
class Journey {
public:
    explicit Journey(Route route) : route_(std::move(route)), at_(route_.last.get()) {}

    /// Runs `body` on the state's thread. Not for an empty root.
    template <class Body>
    Failure run(OnError onError, Body body) {
        Link& link = linkOf(route_.root);
        if (link.state.load(std::memory_order_relaxed) == nullptr || onStateThread(link)) return runHere(onError, body);
        try {
            return waitForPump<Failure>(link, [&] { return runHere(onError, body); });
        } catch (const ScriptError& closed) {
            if (onError != OnError::Return) throw;
            return closed;
        }
    }

    /// The same for what is no call: an object that it pushes outlasts it, and an error starts with the name.
    template <class Body>
    Failure access(Body body) {
        if (isEmpty()) return failure(kEmptyProblem);
        return run(OnError::Return, [&](Invocation& call) {
            call.flags = (call.flags & ~kInvocation) | kArgumentsEscape;
            call.prepare(0);
            body(call);
        });
    }

    /// Pushes the last table and the value. If a table is missing on the way, the value is nil.
    void pushEnd(Call& call) {
        const auto walk = [&] { pushUpTo(call, route_.last.get()); };
        route_.last != nullptr ? call.protect(walk) : walk();
    }

    /// Needs Lua errors to be allowed.
    void store(Call& call, const Task<Call&>& push) {
        pushUpTo(call, route_.last->before.get());
        requireTable(call);
        at_ = route_.last.get();
        pushStepKey(call, at_->key);
        push(call);
        lua_settable(call.L, -3);
    }

    /// Pushes the function, and for a method its object. Returns how many arguments that makes.
    int pushCallee(Call& call, bool isMethod) {
        pushEnd(call);
        const int type = lua_type(call.L, -1);
        if (type != LUA_TFUNCTION && type != LUA_TTABLE && type != LUA_TUSERDATA) call.mismatch(-1, "function");
        lua_insert(call.L, -2);
        if (!isMethod) lua_pop(call.L, 1);
        isCalling_ = true;
        return isMethod ? 1 : 0;
    }

    bool isEmpty() const { return !route_.root; }
    int rootRef() const { return route_.root.slot()->ref; }
    ScriptError failure(std::string_view problem) const {
        return ScriptError(followedBy(nameOf(route_.root, at_), join({": ", problem})));
    }

private:
    static void requireTable(Call& call) {
        const int type = lua_type(call.L, -1);
        const bool isObject = type == LUA_TUSERDATA || (type == LUA_TLIGHTUSERDATA && !call.isNull(-1));
        if (type != LUA_TTABLE && !isObject) call.mismatch(-1, "table");
    }

    void pushUpTo(Call& call, const Step* step) {  // NOLINT(misc-no-recursion)
        if (step == nullptr) {
            at_ = nullptr;
            lua_pushnil(call.L);
            return route_.root.push(call);
        }
        pushUpTo(call, step->before.get());
        if (call.isNull(-1)) {
            isCutShort_ = true;
            lua_pop(call.L, 1);
            return lua_pushnil(call.L);
        }
        requireTable(call);
        at_ = step;
        lua_remove(call.L, -2);
        pushStepKey(call, step->key);
        lua_gettable(call.L, -2);
    }

    template <class Body>
    Failure runHere(OnError onError, Body& body) {
        Invocation call;
        call.start(linkOf(route_.root), onError);
        if (call.state == nullptr)
            return onError == OnError::Return ? Failure(failure("the Lua state is closed")) : Failure();
        call.leaveErrorsToCaller();
        Failure failed;
        const auto attempt = [&] {
            body(call);
            return 0;
        };
        const auto note = [&] {
            failed = caught(call);
            return 0;
        };
        catchAll(attempt, note, lua::kIs51 ? std::uncaught_exceptions() : 0);
        if (!failed) return failed;
        finishTemporaries(call, false);
        if (onError == OnError::Return) return failed;
        call.recoverFrom(*failed);
        return std::nullopt;
    }

    /// Inside a catch block.
    GB_COLD ScriptError caught(Call& call) const {
        if (caughtForeignError()) return failure(keyText(call.L, -1));
        if (platform::caughtLuaJump()) throw;
        try {
            throw;
        } catch (const Refusal& refusal) {
            if (isCutShort_) return failure("expected table, got nil");
            if (isCalling_ || refusal.subject == 0) return failure(refusal.what());
            return ScriptError(followedBy(nameOf(route_.root, at_), refusal.what() + refusal.subject));
        } catch (const ScriptError& error) {
            return isCalling_ ? error : ScriptError(failure(error.what()).what(), error.value(), error.cause());
        } catch (...) {
            return ScriptError(failure(textOf(std::current_exception())).what(), {}, std::current_exception());
        }
    }

    Route route_;
    const Step* at_;
    bool isCutShort_ = false;
    bool isCalling_ = false;
};

}  // namespace

void throwFailure(const ScriptError& error) {
    if (error.cause()) std::rethrow_exception(error.cause());
    throw error;
}

Route routeTo(const Route& table, Key key) {
    return {table.root, std::make_shared<Step>(Step{table.last, std::move(key)})};
}

void pushOwnValue(Call& call, const Reference& value) {
    if (value && !belongsTo(value, *call.state)) call.fail("the value belongs to another Lua state");
    value.push(call);
}

Failure readAt(Route route, bool mayBeNil, Task<Call&, int> read) {
    Journey journey(std::move(route));
    if (journey.isEmpty() && mayBeNil) return std::nullopt;
    return journey.access([&](Call& call) {
        journey.pushEnd(call);
        read(call, lua_gettop(call.L));
    });
}

void writeAt(Route route, Task<Call&> push) {
    Journey journey(std::move(route));
    const Failure failure = journey.access([&](Call& call) { call.protect([&] { journey.store(call, push); }); });
    if (failure) throwFailure(*failure);
}

Failure callAt(Route route, bool isMethod, OnError onError, Task<Invocation&, const std::function<int()>&> call) {
    Journey journey(std::move(route));
    if (journey.isEmpty()) {
        if (onError != OnError::Return) throwNoFunction();
        return journey.failure(kEmptyProblem);
    }
    return journey.run(onError, [&](Invocation& invocation) {
        invocation.holdUnder(journey.rootRef());
        const auto pushTarget = [&] { return journey.pushCallee(invocation, isMethod); };
        call(invocation, std::cref(pushTarget));
    });
}

}  // namespace genbindings::detail

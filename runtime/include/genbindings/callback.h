// Lua functions that C++ holds and calls, and C++ functions that Lua holds.
#pragma once
#include "genbindings/hide_macros.h"

#include <functional>
#include <memory>
#include <optional>
#include <tuple>

#include "genbindings/convert.h"
#include "genbindings/reference.h"

namespace genbindings {

// What C++ does with a pointer that a callback or an override returns.
inline constexpr unsigned kResultIsStored = 1U << 5U;
inline constexpr unsigned kResultIsOwned = 1U << 6U;

namespace detail {

/// Work for the state's own thread.
struct Job {
    Job() = default;
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    virtual ~Job() = default;
    virtual void run() = 0;
};

template <class Body>
struct JobFor final : Job {
    explicit JobFor(Body&& work) : body(std::move(work)) {}
    void run() override { body(); }
    Body body;
};

Link& linkOf(const Reference& reference);
bool onStateThread(const Link& link);
bool onStateThread(const Reference& reference);
void enqueue(Link& link, std::unique_ptr<Job> job);
/// Blocks until the state's thread has run the job. Throws ScriptError if the state closes first.
void runAtPump(Link& link, Job& job);
/// For a callback whose errors go to the state's error handler, whoever calls it.
void forbidUnwinding(const Reference& function);
void setResultFate(const Reference& function, unsigned fate);

/// A call into C++ or Lua that no wrapper started.
class Scope : public Call {
public:
    explicit Scope(lua_State* thread);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

    /// Inside a catch block: pushes the Lua error for the exception.
    void pushCurrentError();

protected:
    Scope() = default;
    void enter(State& owner, lua_State* thread);
};

/// Where the error of a Lua function goes.
enum class OnError : std::uint8_t {
    Unwind,  // to the script above, if there is one, and else to the error handler
    Report,  // to the error handler
    Return   // to the C++ caller, as a value
};

/// One call of a Lua function. `state` is null until it starts, and if the state has closed.
class Invocation : public Scope {
public:
    static constexpr int kSpareSlots = 12;

    Invocation() { state = nullptr; }
    /// Starts at once, unless this is another thread than the state's.
    explicit Invocation(const Reference& function);
    Invocation(const Invocation&) = delete;
    Invocation& operator=(const Invocation&) = delete;
    ~Invocation();

    void start(Link& link, OnError onError);
    /// Makes sure of the spare slots, of the message handler at `base`, and of the function above it if it is known.
    void open() {
        if (GB_UNLIKELY(base == top_)) openSlowly();
    }
    /// The same, with room for the arguments.
    void prepare(int arguments) {
        const int slots = 2 * arguments + kSpareSlots;
        if (GB_UNLIKELY(slots > sureSlots_)) prepareSlowly(slots);
    }
    /// Calls the function below the arguments. The results become this call's arguments.
    void run(int arguments, int results) {
        count = results;
        if (GB_UNLIKELY(lua_pcall(L, arguments, results, base) != 0)) throwError();
    }
    /// Inside a catch block: throws on if a script is waiting above, or else tells the error handler.
    void recover();
    /// Makes recover() always throw on, for a caller that words the error and then may hand it to recoverFrom().
    void leaveErrorsToCaller() { callerRecovers_ = true; }
    void recoverFrom(const ScriptError& error);
    /// Holds a result until the next such call, since C++ is left with a pointer into it.
    void holdResult(int position = 1);
    /// For a pointer that C++ stores or takes over: keeps the object for good, or else gives it up and returns it.
    void* settlePointer(TypeKey pointee, unsigned how);
    /// The same as holdResult for an object that has been copied, if its members point to Lua's strings or objects.
    void holdIfPointedInto(int position);
    /// Makes holdResult() tell apart each method of each object.
    void holdIn(std::uint32_t slot, std::uint32_t generation, const char* method) {
        holder_ = {slot, generation};
        method_ = method;
    }
    void holdUnder(int ref) { resultKey_ = ref; }
    /// The overridden method's full name, or null for a callback.
    const char* method() const { return method_; }
    bool copiesArguments() const { return copiesArguments_; }
    bool reportsErrors() const { return onError_ == OnError::Report; }

    bool copiesContainers = false;
    std::uint8_t resultFate = 0;

private:
    bool begin(Link& link, OnError onError);
    void pushHandler();
    void pushFunction(const Slot& function);
    void openSlowly();
    void prepareSlowly(int slots);
    [[noreturn]] void throwError();

    const Slot* function_ = nullptr;  // it may be gone once the function runs
    int resultKey_ = LUA_NOREF;       // in State::heldResults
    int top_ = 0;
    int sureSlots_ = 0;  // of stack; none if there is more to prepare
    OnError onError_ = OnError::Report;
    bool copiesArguments_ = false;
    bool callerRecovers_ = false;
    const char* method_ = nullptr;
    std::pair<std::uint32_t, std::uint32_t> holder_;
};

template <class Parameter>
inline constexpr bool kIsInOut = std::is_lvalue_reference_v<Parameter> &&
                                 !std::is_const_v<std::remove_reference_t<Parameter>> && !kIsObject<Plain<Parameter>>;

template <class Parameter>
void pushArgument(Invocation& call, std::remove_reference_t<Parameter>& value) {
    using T = Plain<Parameter>;
    using Referent = std::remove_reference_t<Parameter>;
    if constexpr (kInfallible<T>) {
        Converter<T>::push(call, value);
    } else if constexpr (std::is_lvalue_reference_v<Parameter> && kIsObject<T> && !kComesAsCopy<Referent>) {
        if constexpr (std::is_const_v<Referent> && kCanCopy<T>) {
            if (call.copiesArguments()) return Converter<T>::push(call, value);
        }
        call.pushObject(addressOf(value), typeKey<T>, kAccess<Referent> | kScoped);
    } else {
        if constexpr (std::conjunction_v<std::bool_constant<kIsInOut<Parameter>>, Viewed<T>>) {
            if (!call.copiesContainers && !call.copiesArguments()) return Viewed<T>::push(call, value, kScoped);
        }
        call.protect([&] { Converter<T>::push(call, static_cast<Parameter&&>(value)); });
    }
}

/// A mutable reference to a copied kind of value takes the next result, if the function returned one.
template <class Parameter>
void readBack(Invocation& call, std::remove_reference_t<Parameter>& value, int& position) {
    if constexpr (kIsInOut<Parameter>) {
        const int index = call.stackIndex(++position);
        if (call.isNil(index)) return;
        if constexpr (Viewed<Plain<Parameter>>::value) call.holdResult(position);  // its elements may point
        value = fetch<Plain<Parameter>>(call, index);
    }
}

/// How an argument reaches a Lua function, and whether one of its results goes back into it.
/// override_rules.h adds the arguments that a rule speaks about.
template <class Parameter>
struct Passing {
    static constexpr int kArguments = 1;
    static constexpr int kResults = kIsInOut<Parameter> ? 1 : 0;

    static void push(Invocation& call, std::remove_reference_t<Parameter>& value) {
        pushArgument<Parameter>(call, value);
    }
    static void read(Invocation& call, std::remove_reference_t<Parameter>& value, int& position) {
        readBack<Parameter>(call, value, position);
    }
};

template <class Result>
Result readResult(Invocation& call) {
    using T = Plain<Result>;
    if constexpr (std::is_reference_v<Result> || std::is_pointer_v<T> || std::is_same_v<T, std::string_view>) {
        call.holdResult();
    }
    if constexpr (std::is_reference_v<Result>) {
        using Referent = std::remove_reference_t<Result>;
        return *static_cast<Referent*>(
            call.object(call.stackIndex(1), typeKey<T>, kAccess<Referent> | kAddressEscapes));
    } else if constexpr (std::is_pointer_v<T> && std::is_class_v<std::remove_pointer_t<T>>) {
        using Pointee = std::remove_cv_t<std::remove_pointer_t<T>>;
        void* given = call.settlePointer(typeKey<Pointee>, kAccess<std::remove_pointer_t<T>>);
        return given != nullptr ? static_cast<T>(given) : Converter<T>::get(call, call.stackIndex(1));
    } else if constexpr (kSpreads<T>) {
        return Converter<T>::gather(call);
    } else if constexpr (kIsObject<T>) {
        T copy = Converter<T>::get(call, call.stackIndex(1));
        call.holdIfPointedInto(1);
        return copy;
    } else {
        return Converter<T>::get(call, call.stackIndex(1));
    }
}

template <class Result>
constexpr int resultCount() {
    if constexpr (std::is_void_v<Result>) {
        return 0;
    } else if constexpr (kSpreads<Plain<Result>>) {
        return static_cast<int>(std::tuple_size_v<Plain<Result>>);
    } else {
        return 1;
    }
}

[[noreturn]] void throwNoResult();
[[noreturn]] void throwNoFunction();

/// What C++ gets when the Lua function gave nothing.
template <class Result>
Result fallback() {
    if constexpr (std::is_void_v<Result> || std::is_default_constructible_v<Result>) {
        return Result();
    } else {
        throwNoResult();
    }
}

/// `pushTarget` pushes the function if the invocation has none, and returns how many arguments it added.
template <class Result, class... Parameters, class PushTarget>
Result invoke(Invocation& call, PushTarget pushTarget, bool neverNil,
              std::remove_reference_t<Parameters>&... arguments) {
    if (call.state == nullptr) return fallback<Result>();
    GB_TRY(PushTarget) {
        int position = resultCount<Result>();
        call.prepare(static_cast<int>(sizeof...(Parameters)) + position / 2);
        const int leading = pushTarget();
        (Passing<Parameters>::push(call, arguments), ...);
        call.run((leading + ... + Passing<Parameters>::kArguments), (position + ... + Passing<Parameters>::kResults));
        if (neverNil) call.refuseNil(1);
        (Passing<Parameters>::read(call, arguments, position), ...);
        if constexpr (!std::is_void_v<Result>) return readResult<Result>(call);
    } GB_CATCH(...) {
        call.recover();
    }
    return fallback<Result>();
}

template <class Result, class Body>
Result waitForPump(Link& link, Body body) {
    if constexpr (std::is_void_v<Result>) {
        JobFor<Body> job(std::move(body));
        runAtPump(link, job);
    } else {
        using Stored = std::conditional_t<std::is_reference_v<Result>,
                                          std::reference_wrapper<std::remove_reference_t<Result>>, Plain<Result>>;
        std::optional<Stored> result;
        waitForPump<void>(link, std::function<void()>([&] { result.emplace(body()); }));
        return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): a job that sets none throws
    }
}

/// Nothing but its printed name tells a closure from a bound class that has an operator().
template <class T>
constexpr bool isClosure() {
    constexpr std::string_view name = GB_SIGNATURE;
    return name.find("<lambda") != std::string_view::npos || name.find("(lambda at ") != std::string_view::npos;
}

template <class T>
using FunctionFor = decltype(std::function(std::declval<T>()));

template <class T, class = void>
inline constexpr bool kBecomesFunction = false;
template <class T>
inline constexpr bool kBecomesFunction<T, std::void_t<FunctionFor<T>>> =
    std::is_pointer_v<T> || (!std::is_same_v<T, FunctionFor<T>> && isClosure<T>());

/// How an argument crosses where no signature says so.
template <class Argument, class T = std::decay_t<Argument>, bool = kBecomesFunction<T>>
struct Crossing {
    using Parameter = std::conditional_t<kIsObject<T>, Argument&&, T>;
};
template <class Argument, class T>
struct Crossing<Argument, T, true> {
    using Parameter = FunctionFor<T>;
};
template <class Argument>
using ParameterFor = typename Crossing<Argument>::Parameter;

template <class Parameter>
constexpr bool canQueue() {
    using T = Plain<Parameter>;
    if constexpr (std::is_lvalue_reference_v<Parameter> && !std::is_const_v<std::remove_reference_t<Parameter>>) {
        return false;
    } else if constexpr (kIsObject<T>) {
        return kCanCopy<T>;
    } else {
        return Detachable<T>::value;
    }
}

}  // namespace detail

/// A Lua function with a C++ signature.
template <class Signature>
class Callback;

template <class Result, class... Parameters>
class Callback<Result(Parameters...)> {
public:
    explicit Callback(Reference function) : function_(std::move(function)) {}
    const Reference& function() const { return function_; }

    Result operator()(Parameters... arguments) const { return run(function_, arguments...); }

private:
    // The Lua function may destroy this object, so nothing of it is touched once the invocation has begun.
    static Result run(const Reference& function, std::remove_reference_t<Parameters>&... arguments) {
        detail::Invocation call(function);
        if (GB_UNLIKELY(call.state == nullptr) && !detail::onStateThread(function))
            return callFromAfar(function, arguments...);
        return detail::invoke<Result, Parameters...>(call, [] { return 0; }, false, arguments...);
    }

    // NOLINTNEXTLINE(performance-unnecessary-value-param): the copy keeps the link alive while this thread waits
    GB_COLD static Result callFromAfar(Reference function, std::remove_reference_t<Parameters>&... arguments) {
        detail::Link& link = detail::linkOf(function);
        if constexpr (std::is_void_v<Result> && (detail::canQueue<Parameters>() && ...)) {
            using Copies = std::tuple<detail::Plain<Parameters>...>;
            auto body = [later = Callback<void(detail::Plain<Parameters> && ...)>(function),
                         copies = Copies(static_cast<Parameters&&>(arguments)...)]() mutable {
                std::apply(later, std::move(copies));
            };
            detail::enqueue(link, std::make_unique<detail::JobFor<decltype(body)>>(std::move(body)));
        } else {
            return detail::waitForPump<Result>(link, [&]() -> Result { return run(function, arguments...); });
        }
    }

    Reference function_;
};

template <class Result, class... Arguments>
Result Reference::call(Arguments&&... arguments) const {
    if (slot_ == nullptr) detail::throwNoFunction();
    return Callback<Result(detail::ParameterFor<Arguments>...)>(*this)(std::forward<Arguments>(arguments)...);
}

namespace detail {

#if GB_FUNCTION_TARGET
template <class Signature>
using StoredCallback = Callback<Signature>;

/// The Lua function that a std::function calls, or null.
template <class Signature>
const Reference* luaFunctionIn(const std::function<Signature>& function) {
    const auto* callback = function.template target<Callback<Signature>>();
    return callback != nullptr ? &callback->function() : nullptr;
}
#else
inline thread_local const Reference* lastCopiedFunction = nullptr;

/// Without RTTI, a std::function shows its target only by copying it.
template <class Signature>
struct StoredCallback : Callback<Signature> {
    using Callback<Signature>::Callback;
    StoredCallback(const StoredCallback& other) : Callback<Signature>(other) { lastCopiedFunction = &other.function(); }
    StoredCallback(StoredCallback&&) noexcept = default;
};

/// Right only for a function that has just been converted: a C++ lambda may have captured a Lua function.
template <class Signature>
const Reference* luaFunctionIn(const std::function<Signature>& function) {
    lastCopiedFunction = nullptr;
    const std::function<Signature> copy = function;  // NOLINT(performance-unnecessary-copy-initialization)
    return lastCopiedFunction;
}
#endif

}  // namespace detail

template <>
struct Converter<Reference> : detail::Infallible {
    static Reference get(Call& call, int index) { return call.isNil(index) ? Reference() : Reference(call, index); }
    static void push(Call& call, const Reference& reference) { reference.push(call); }
};

namespace detail {

/// Whether a function is given at a stack index, rather than nil.
bool hasFunction(Call& call, int index);
int matchFunction(Call& call, int index);
/// Wraps the object on top of the stack in a Lua function. The wrapper finds that object with heldObject().
void pushCallable(Call& call, const Overload& overload);
/// Makes the object on top of the stack keep the call's own alive, since a function may have captured `this`.
void tieToSelf(Call& call);
void* heldObject(Call& call, TypeKey key);

template <class Parameter>
decltype(auto) readArgument(Call& call, int position) {
    using T = Plain<Parameter>;
    if constexpr (kIsObject<T> && std::is_lvalue_reference_v<Parameter>) {
        return call.arg<Parameter>(position);
    } else {
        return call.temporary<T>([&] { return Converter<T>::get(call, call.stackIndex(position)); });
    }
}

/// A std::function in a box, so that it is an object rather than a function.
template <class Function>
struct Held {
    Function function;
};

template <class Result, class... Parameters>
struct Caller {
    using Function = std::function<Result(Parameters...)>;

    static int wrapper(Call& call) { return callWith(call, std::index_sequence_for<Parameters...>()); }

    template <std::size_t... I>
    static int callWith(Call& call, std::index_sequence<I...>) {
        const Function& function = static_cast<Held<Function>*>(heldObject(call, typeKey<Held<Function>>))->function;
        [[maybe_unused]] const std::tuple<std::remove_reference_t<Parameters>&...> values{
            readArgument<Parameters>(call, static_cast<int>(I) + 1)...};
        int results = 0;
        if constexpr (std::is_void_v<Result>) {
            function(static_cast<Parameters&&>(std::get<I>(values))...);
        } else {
            results = call.push(function(static_cast<Parameters&&>(std::get<I>(values))...));
        }
        ((results += pushBack<Parameters>(call, std::get<I>(values))), ...);
        return results;
    }

    template <class Parameter>
    static int pushBack(Call& call, std::remove_reference_t<Parameter>& value) {
        if constexpr (kIsInOut<Parameter>) return call.push(value);
        return 0;
    }

    static constexpr Overload kOverload{"std::function()", wrapper, sizeof...(Parameters), sizeof...(Parameters),
                                        kArgumentsEscape | kHoldsObjects};
};

}  // namespace detail

template <class Result, class... Parameters>
struct Converter<std::function<Result(Parameters...)>> {
    using Function = std::function<Result(Parameters...)>;
    using LuaFunction = detail::StoredCallback<Result(Parameters...)>;

    static Function get(Call& call, int index) {
        if (!detail::hasFunction(call, index)) return nullptr;
        return LuaFunction(Reference(call, index));
    }
    static int match(Call& call, int index) { return detail::matchFunction(call, index); }
    static void push(Call& call, const Function& function) {
        if (!function) return lua_pushnil(call.L);
        if (const Reference* original = GB_FUNCTION_TARGET ? detail::luaFunctionIn(function) : nullptr) {
            original->push(call);
            if (!call.isNil(-1)) return;
            lua_pop(call.L, 1);
        }
        ::new (call.storage<detail::Held<Function>>()) detail::Held<Function>{function};
        call.adopt();
        detail::tieToSelf(call);
        detail::pushCallable(call, detail::Caller<Result, Parameters...>::kOverload);
    }
};

template <class Signature>
void answers(const std::function<Signature>& function, unsigned fate) {
    if (const Reference* original = detail::luaFunctionIn(function)) detail::setResultFate(*original, fate);
}

/// Sends a callback's errors to the state's error handler, because its C++ caller cannot be unwound.
template <class Signature>
void noUnwind(const std::function<Signature>& function) {
    if (const Reference* original = detail::luaFunctionIn(function)) detail::forbidUnwinding(*original);
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

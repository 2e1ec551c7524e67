// Lets C++ read, write and call Lua's values without Lua's stack. See docs/runtime-api.md.
#pragma once
#include "genbindings/hide_macros.h"

#include <variant>
#include <vector>

#include "genbindings/callback.h"
#include "genbindings/containers.h"
#include "genbindings/script_result.h"

namespace genbindings {

namespace detail {

using Key = std::variant<std::string, std::int64_t, Reference>;

/// The last key of `a.b[1]`, and through `before` the others.
struct Step {
    std::shared_ptr<const Step> before;
    Key key;
};

/// The way to a value. The runtime takes it by value, because a script may destroy the C++ object that has it.
struct Route {
    Reference root;
    std::shared_ptr<const Step> last;
};

Route routeTo(const Route& table, Key key);

/// A lambda of the caller's, for the runtime to run where it is safe.
template <class... Parameters>
class Task {
public:
    template <class Body>
    explicit Task(const Body* body)
        : run_([](const void* erased, Parameters... given) { (*static_cast<const Body*>(erased))(given...); }),
          body_(body) {
        // The runtime's errors unwind the lambda, so its file needs exceptions.
        GB_TRY(Body) {
        } GB_CATCH(...) {
        }  // NOLINT(bugprone-empty-catch)
    }
    void operator()(Parameters... given) const { run_(body_, given...); }

private:
    void (*run_)(const void*, Parameters...);
    const void* body_;
};

using Failure = std::optional<ScriptError>;

/// The task gets the value's stack index. An empty root fails, unless the value `mayBeNil`: then nothing runs.
Failure readAt(Route route, bool mayBeNil, Task<Call&, int> read);
/// The task pushes the value, as a converter does.
void writeAt(Route route, Task<Call&> push);
/// The task makes the call, with a function that pushes the callee and returns how many arguments that added.
/// Only OnError::Return gives a failure. A method's last key is its name.
Failure callAt(Route route, bool isMethod, OnError onError, Task<Invocation&, const std::function<int()>&> call);
Reference referenceAt(const Route& route);
int typeAt(const Route& route);
std::size_t sizeAt(const Route& route);
std::vector<Reference> elementsAt(const Route& route);
std::vector<std::pair<Reference, Reference>> pairsAt(const Route& route);

Reference makeValue(lua_State* L, Task<Call&> push);
/// Refuses a value of another state, which would arrive as nil.
void pushOwnValue(Call& call, const Reference& value);
/// Makes errors about the value start with the name of the script that gave it.
Reference fromScript(Reference value, std::string_view script);
/// Inside a catch block: throws a ScriptError if no Lua function is running, since Lua would answer an error by
/// aborting.
void throwIfUnprotected(const Call& call, int index, int top);

}  // namespace detail

/// A place in a table, as in `config["window"]["width"]`. It is looked up each time that it is used.
class Entry : public detail::ValueOperations<Entry> {
public:
    explicit Entry(detail::Route route) : route_(std::move(route)) {}
    Entry(const Entry&) = default;
    Entry(Entry&&) noexcept = default;
    ~Entry() = default;

    /// Stores a value in the table. An object is copied or moved, and a pointer lends one. `nullptr` is nil.
    template <class T>
    Entry& operator=(T&& value);
    Entry& operator=(const Entry& other);

    /// The value that is there now. For nil, the Reference is empty.
    operator Reference() const { return detail::referenceAt(route_); }  // NOLINT(google-explicit-constructor)

private:
    friend class detail::ValueOperations<Entry>;

    detail::Route route_;
};

/// As the argument of a call, an entry stands for its value.
template <>
struct Converter<Entry> : detail::Infallible {
    static constexpr bool detachable() { return false; }
    static void push(Call& call, const Entry& entry) { detail::pushOwnValue(call, entry); }
};

namespace detail {

template <class T>
inline constexpr bool kMayBeNil = std::is_pointer_v<T>;
template <class T>
inline constexpr bool kMayBeNil<std::optional<T>> = true;

/// Gives `use` a task that pushes the value to be stored.
template <class Value, class Use>
auto storing(Value&& value, Use use) {
    using T = std::decay_t<Value>;
    if constexpr (std::is_same_v<T, Entry>) {
        return storing(value.template as<Reference>(), use);
    } else if constexpr (std::is_same_v<T, std::nullopt_t>) {
        return storing(nullptr, use);
    } else if constexpr (kBecomesFunction<T>) {
        return storing(std::function(std::forward<Value>(value)), use);
    } else {
        static_assert(
            !kIsObject<T> || (std::is_lvalue_reference_v<Value> ? kCanCopy<T> : std::is_move_constructible_v<T>),
            "this object cannot be copied to Lua: lend it by a pointer, or give it in a smart pointer");
        const auto push = [&](Call& call) {
            if constexpr (std::is_same_v<T, Reference>) {
                pushOwnValue(call, value);
            } else if constexpr (std::is_same_v<T, char*>) {
                Converter<const char*>::push(call, value);
            } else {
                Converter<T>::push(call, std::forward<Value>(value));
            }
        };
        return use(Task<Call&>(&push));
    }
}

/// What check<T> and as<T> give.
template <class T>
T readAs(Call& call, int index) {
    if constexpr (std::is_reference_v<T>) {
        using Referent = std::remove_reference_t<T>;
        static_assert(kIsObject<Plain<T>>, "ask for a converted type by value");
        return *static_cast<Referent*>(call.object(index, typeKey<Plain<T>>, kAccess<Referent> | kAddressEscapes));
    } else {
        return Converter<std::remove_cv_t<T>>::get(call, index);
    }
}

template <class Result, class... Parameters>
Failure callRoute(Route route, bool isMethod, OnError onError, ResultRoom<Result>& received, Parameters... arguments) {
    const auto run = [&](Invocation& call, const std::function<int()>& pushTarget) {
        received.receive([&]() -> Result {
            return invoke<Result, Parameters...>(call, std::cref(pushTarget), false, arguments...);
        });
    };
    return callAt(std::move(route), isMethod, onError, Task<Invocation&, const std::function<int()>&>(&run));
}

template <class Result, class... Arguments>
Result callOrReport(Route route, bool isMethod, Arguments&&... arguments) {
    ResultRoom<Result> received;
    callRoute<Result, ParameterFor<Arguments>...>(std::move(route), isMethod, OnError::Unwind, received,
                                                  std::forward<Arguments>(arguments)...);
    if constexpr (!std::is_void_v<Result>) return received.value ? received.take() : fallback<Result>();
}

template <class Result, class... Arguments>
ScriptResult<Result> callOrReturn(Route route, bool isMethod, Arguments&&... arguments) {
    ResultRoom<Result> received;
    Failure failure = callRoute<Result, ParameterFor<Arguments>...>(std::move(route), isMethod, OnError::Return,
                                                                    received, std::forward<Arguments>(arguments)...);
    return {std::move(received), std::move(failure)};
}

template <class Self>
auto ValueOperations<Self>::route() const {
    if constexpr (std::is_same_v<Self, Entry>) {
        return static_cast<const Self&>(*this).route_;
    } else {
        return Route{static_cast<const Reference&>(*this), nullptr};
    }
}

template <class Self>
template <class K>
auto ValueOperations<Self>::operator[](const K& key) const {
    if constexpr (std::is_convertible_v<const K&, std::string_view>) {
        return Entry(routeTo(route(), std::string(key)));
    } else if constexpr (std::is_convertible_v<const K&, Reference>) {
        return Entry(routeTo(route(), key.template as<Reference>()));
    } else {
        static_assert(std::is_enum_v<K> || (std::is_integral_v<K> && !std::is_same_v<K, bool>),
                      "for such a key, use makeReference(L, key)");
        return Entry(routeTo(route(), static_cast<std::int64_t>(key)));
    }
}

template <class Self>
template <class T>
auto ValueOperations<Self>::tryAs() const {
    static_assert(!kIsCString<T> && !std::is_same_v<T, std::string_view>, "Lua may free the text: ask for std::string");
    ResultRoom<T> received;
    const auto read = [&](Call& call, int index) { received.receive([&]() -> T { return readAs<T>(call, index); }); };
    Failure failure = readAt(route(), kMayBeNil<T>, Task<Call&, int>(&read));
    if constexpr (kMayBeNil<T>) {
        if (!received.value) received.value.emplace();
    }
    return ScriptResult<T>(std::move(received), std::move(failure));
}

template <class Self>
template <class T>
T ValueOperations<Self>::as() const {
    if constexpr (std::is_same_v<T, Reference>) {
        return referenceAt(route());
    } else {
        return tryAs<T>().value();
    }
}

template <class Self>
template <class T>
auto ValueOperations<Self>::valueOr(T&& fallback) const {
    using Value = std::conditional_t<kIsText<std::decay_t<T>>, std::string, std::decay_t<T>>;
    auto found = as<std::optional<Value>>();
    return found ? Value(std::move(*found)) : Value(std::forward<T>(fallback));
}

template <class Self>
auto ValueOperations<Self>::type() const {
    return typeAt(route());
}

template <class Self>
auto ValueOperations<Self>::exists() const {
    return typeAt(route()) != LUA_TNIL;
}

template <class Self>
auto ValueOperations<Self>::size() const {
    return sizeAt(route());
}

template <class Self>
auto ValueOperations<Self>::elements() const {
    return elementsAt(route());
}

template <class Self>
auto ValueOperations<Self>::pairs() const {
    return pairsAt(route());
}

template <class Self>
template <class Result, class... Arguments>
Result ValueOperations<Self>::call(Arguments&&... arguments) const {
    return callOrReport<Result>(route(), false, std::forward<Arguments>(arguments)...);
}

template <class Self>
template <class Result, class... Arguments>
Result ValueOperations<Self>::callMethod(std::string_view name, Arguments&&... arguments) const {
    return callOrReport<Result>(routeTo(route(), std::string(name)), true, std::forward<Arguments>(arguments)...);
}

template <class Self>
template <class Result, class... Arguments>
auto ValueOperations<Self>::tryCall(Arguments&&... arguments) const {
    return callOrReturn<Result>(route(), false, std::forward<Arguments>(arguments)...);
}

template <class Self>
template <class Result, class... Arguments>
auto ValueOperations<Self>::tryCallMethod(std::string_view name, Arguments&&... arguments) const {
    return callOrReturn<Result>(routeTo(route(), std::string(name)), true, std::forward<Arguments>(arguments)...);
}

/// `Chunk` is Reference. As a parameter, it lets a file without exceptions include this.
template <class Result, class Chunk>
Result runChunk(const Chunk& chunk, std::string_view name) {
    if constexpr (std::is_void_v<Result>) {
        chunk.tryCall().value();
    } else {
        return fromScript(chunk.template tryCall<Reference>().value(), name).template as<Result>();
    }
}

}  // namespace detail

template <class T>
Entry& Entry::operator=(T&& value) {
    detail::storing(std::forward<T>(value), [&](detail::Task<Call&> push) { detail::writeAt(route_, push); });
    return *this;
}

Reference globals(lua_State* L);
Reference newTable(lua_State* L);

/// A C++ value as a Lua value, made as by assigning to an Entry.
template <class T>
Reference makeReference(lua_State* L, T&& value) {
    return detail::storing(std::forward<T>(value),
                           [&](detail::Task<Call&> push) { return detail::makeValue(L, push); });
}

/// Compiles a script to a function, or throws a ScriptError. `name` stands in the positions of its errors.
Reference loadFile(lua_State* L, const std::string& path);
Reference loadString(lua_State* L, std::string_view code, const std::string& name = "string");

/// Runs a script and gives what it returns, or throws.
template <class Result = Reference>
Result runFile(lua_State* L, const std::string& path) {
    return detail::runChunk<Result>(loadFile(L, path), path);
}

template <class Result = Reference>
Result runString(lua_State* L, std::string_view code, const std::string& name = "string") {
    return detail::runChunk<Result>(loadString(L, code, name), name);
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

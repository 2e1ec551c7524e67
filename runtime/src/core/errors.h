// The text of errors, and their passage between Lua and C++.
#pragma once

#include <exception>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

#include "classes.h"

namespace genbindings::detail {

inline constexpr const char* kIfNullIsMeant =
    " (to pass null on purpose, use genbindings.null, or add the rule nullable)";

/// The runtime's own complaint. Unlike a bound function's exception, it is only a Lua error once a script has seen it.
struct Refusal : std::runtime_error {
    explicit Refusal(const std::string& message, std::size_t subjectLength = 0)
        : std::runtime_error(message), subject(subjectLength) {}
    std::size_t subject;  // the length of "bad argument #1 at " in "bad argument #1 at [2].x: expected number"
};

std::string join(std::initializer_list<std::string_view> parts);
/// The name at the start of a signature.
std::string_view nameIn(const char* signature);
/// What a script passed: "string", "number 1.5", "const game.Node".
std::string describe(Call& call, int index);
std::string describeDeath(const Handle& handle);
std::string textOf(const std::exception_ptr& exception);

/// Throws a refusal, whose Lua error will name the script's position and the function.
[[noreturn]] void refuseCall(std::initializer_list<std::string_view> parts);
[[noreturn]] void refuseArity(Call& call);
/// For a call that suits none of the binding's overloads.
[[noreturn]] void refuseOverloads(Call& call, const Binding* const* bindings, std::size_t count);

/// Pops a Lua error's value, and throws it.
[[noreturn]] void throwScriptError(Call& call);
/// Pushes the Lua error value for an exception.
void pushError(Call& call, const std::exception_ptr& exception) noexcept;
/// Gives an exception that no script can catch to the state's error handler.
void reportError(State& state, const std::exception_ptr& exception) noexcept;

/// Raises an error that names the script's position.
[[noreturn]] void raise(lua_State* L, const char* first, const char* second = "", const char* third = "",
                        const char* fourth = "");
/// A key as text, for messages.
const char* keyText(lua_State* L, int index);

}  // namespace genbindings::detail

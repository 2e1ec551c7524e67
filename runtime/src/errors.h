// The text of errors.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "state.h"

namespace genbindings::detail {

std::string join(std::initializer_list<std::string_view> parts);
/// The name at the start of a signature.
std::string_view nameIn(const char* signature);
/// What a script passed: "string", "number 1.5", "const game.Node".
std::string describe(Call& call, int index);
std::string describeDeath(const Handle& handle);

/// Throws a refusal, whose Lua error will name the script's position and the function.
[[noreturn]] void refuseCall(std::initializer_list<std::string_view> parts);
[[noreturn]] void refuseArity(Call& call);
/// For a call that suits none of the binding's overloads.
[[noreturn]] void refuseOverloads(Call& call, const Binding* const* bindings, std::size_t count);

}  // namespace genbindings::detail

// C++ exceptions on their way through a script, which sees only their message.
//
// The call that ran the script remembers which message stands for which exception, until that call ends.
#pragma once

#include <exception>
#include <string_view>

#include "state.h"

namespace genbindings::detail {

/// Between an error's message and its frames.
inline constexpr std::string_view kTracebackHeading = "\nstack traceback:";

/// The length of the "file:line: " that a message starts with, or 0.
std::size_t positionLength(std::string_view message);

/// For lack of memory it forgets, and the exception arrives as its message.
void rememberThrown(Call* call, const std::exception_ptr& exception, std::string_view message) noexcept;
/// The exception that an error's message stands for, or null. Lua may have added positions and frames to it.
std::exception_ptr thrownAs(const Call& call, std::string_view message);
/// The message that the exception had in a script that this call ran, or null.
const std::string* messageOf(const Call& call, const std::exception_ptr& exception);

}  // namespace genbindings::detail

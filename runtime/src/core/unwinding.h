// Whether an exception can get through the C++ frames that are running.
#pragma once

#include <exception>

namespace genbindings::detail {

/// Never thrown. A handler that names it is followed by one that catches everything.
struct Boundary {};

/// False if a ScriptError that leaves the caller would meet a destructor or another noexcept function before a handler
/// that names its type, and so end the process. True where the platform does not tell.
/// Given a `cause`, it speaks of that exception, and is false too if a ScriptError would be caught sooner.
bool canUnwind(const std::exception_ptr& cause = nullptr) noexcept;

}  // namespace genbindings::detail

// Whether an exception can get through the C++ frames that are running.
#pragma once

namespace genbindings::detail {

/// False if a ScriptError that leaves the caller would meet a destructor or another noexcept function before a handler
/// that names its type, and so end the process. True where the platform does not tell.
bool scriptErrorCanUnwind() noexcept;

}  // namespace genbindings::detail

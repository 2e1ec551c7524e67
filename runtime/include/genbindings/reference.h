// A Lua value that C++ holds, and a Lua error that C++ catches. Include callback.h to call one.
#pragma once
#include "genbindings/hide_macros.h"

#include <exception>
#include <stdexcept>

#include "genbindings/call.h"
#include "genbindings/value_operations.h"

namespace genbindings {

namespace detail {
struct Link;
struct Slot;
}  // namespace detail

/// Keeps a Lua value alive. It may be copied and dropped on any thread, and may outlive its state.
class Reference : public detail::ValueOperations<Reference> {
public:
    Reference() = default;
    /// Refers to the value at a stack index.
    Reference(Call& call, int index);
    Reference(const Reference& other) noexcept;
    Reference(Reference&& other) noexcept : slot_(std::exchange(other.slot_, nullptr)), extra_(other.extra_) {}
    Reference& operator=(Reference other) noexcept {
        std::swap(slot_, other.slot_);
        std::swap(extra_, other.extra_);
        return *this;
    }
    ~Reference();

    explicit operator bool() const { return slot_ != nullptr; }
    /// Pushes the value, or nil if it belongs to another state.
    void push(Call& call) const;
    /// Calls the value as a callback of that result type.
    template <class Result = void, class... Arguments>
    Result call(Arguments&&... arguments) const;

    detail::Slot* slot() const { return slot_; }

private:
    detail::Slot* slot_ = nullptr;
    bool extra_ = false;  // a copy of a listener, made after that had settled in its holder
};

/// A Lua error on its way through C++ frames. A script that catches it gets the original value.
class ScriptError : public std::runtime_error {
public:
    explicit ScriptError(const std::string& message, Reference value = {}, std::exception_ptr cause = nullptr)
        : std::runtime_error(message), value_(std::move(value)), cause_(std::move(cause)) {}
    const Reference& value() const { return value_; }
    /// The C++ exception that the script let pass, or null.
    const std::exception_ptr& cause() const { return cause_; }

private:
    Reference value_;
    std::exception_ptr cause_;
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"

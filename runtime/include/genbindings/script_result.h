// A value from Lua, or the reason why there is none.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/callback.h"

namespace genbindings {

namespace detail {

/// Throws the error's cause, or else the error.
[[noreturn]] void throwFailure(const ScriptError& error);

/// Room for a result of any type, a reference and void too.
template <class T>
struct ResultRoom {
    template <class Make>
    void receive(Make make) {
        value.emplace(make());
    }
    T take() { return std::move(*value); }  // NOLINT(bugprone-unchecked-optional-access): its callers know

    std::optional<std::conditional_t<std::is_reference_v<T>, std::reference_wrapper<std::remove_reference_t<T>>,
                                     std::remove_cv_t<T>>>
        value;
};

template <>
struct ResultRoom<void> {
    template <class Make>
    void receive(Make make) {
        make();
    }
    void take() {}
};

}  // namespace detail

template <class T = void>
class [[nodiscard]] ScriptResult {
public:
    ScriptResult(detail::ResultRoom<T>&& received, std::optional<ScriptError>&& error)
        : received_(std::move(received)), error_(std::move(error)) {}

    bool ok() const { return !error_; }
    explicit operator bool() const {
        static_assert(!std::is_same_v<T, bool>, "say ok() or value(), since either may be meant");
        return ok();
    }
    /// Only if it is not ok().
    const ScriptError& error() const { return error_.value(); }  // NOLINT(bugprone-unchecked-optional-access): throws

    /// Throws the error if there is one. A C++ exception that passed through the script has its own type.
    T value() const& { return ScriptResult(*this).value(); }
    T value() && {
        if (error_) detail::throwFailure(*error_);
        return received_.take();
    }

private:
    detail::ResultRoom<T> received_;
    std::optional<ScriptError> error_;
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"

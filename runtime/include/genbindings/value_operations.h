// What a Reference and an Entry can do. Only genbindings.h defines it, so that generated code does not pay for it.
#pragma once
#include "genbindings/hide_macros.h"

#include <string_view>

namespace genbindings::detail {

template <class Self>
class ValueOperations {
public:
    /// An Entry. The key is a string, an integer, an enum or a Reference.
    template <class K>
    auto operator[](const K& key) const;

    /// Converts the value as a parameter of that type would, or throws a ScriptError that names it.
    template <class T>
    T as() const;
    /// The same as a ScriptResult<T>.
    template <class T>
    auto tryAs() const;
    /// The value as the type of `fallback`, which stands in for nil and for a table that is missing on the way.
    template <class T>
    auto valueOr(T&& fallback) const;
    /// LUA_TNIL, LUA_TTABLE and so on.
    auto type() const;
    auto exists() const;

    /// Lua's `#`.
    auto size() const;
    /// A vector of References to the elements from 1 on.
    auto elements() const;
    /// A vector of pairs of References, in no order. The table may change while it is walked.
    auto pairs() const;

    /// Calls the value as a callback of that result type.
    template <class Result = void, class... Arguments>
    Result call(Arguments&&... arguments) const;
    /// Lua's `value:name(...)`, likewise.
    template <class Result = void, class... Arguments>
    Result callMethod(std::string_view name, Arguments&&... arguments) const;
    /// These give a ScriptResult<Result>, and tell the error handler nothing.
    template <class Result = void, class... Arguments>
    auto tryCall(Arguments&&... arguments) const;
    template <class Result = void, class... Arguments>
    auto tryCallMethod(std::string_view name, Arguments&&... arguments) const;

private:
    friend Self;
    ValueOperations() = default;

    auto route() const;
};

}  // namespace genbindings::detail

#include "genbindings/restore_macros.h"

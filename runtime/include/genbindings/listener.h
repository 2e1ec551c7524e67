// Callbacks that hang from their holder, so that one which captures its holder is collected with it.
#pragma once
#include "genbindings/hide_macros.h"

#include <iterator>

#include "genbindings/callback.h"
#include "genbindings/effects.h"

namespace genbindings {
namespace detail {

void hangListener(Call& call, int holder, const Reference& function);

/// Finds the Lua functions in a converted value.
template <class T, class = void>
struct Listeners {
    static void hang(Call& /*call*/, int /*holder*/, const T& /*value*/) {}
};

template <class T>
void hangAll(Call& call, int holder, const T& value) {
    Listeners<T>::hang(call, holder, value);
}

template <class Signature>
struct Listeners<std::function<Signature>> {
    static void hang(Call& call, int holder, const std::function<Signature>& function) {
        if (const Reference* original = luaFunctionIn(function)) hangListener(call, holder, *original);
    }
};

template <class T>
struct Listeners<std::optional<T>> {
    static void hang(Call& call, int holder, const std::optional<T>& value) {
        if (value) hangAll(call, holder, *value);
    }
};

template <class First, class Second>
struct Listeners<std::pair<First, Second>> {
    static void hang(Call& call, int holder, const std::pair<First, Second>& value) {
        hangAll(call, holder, value.first);
        hangAll(call, holder, value.second);
    }
};

template <class T>
struct Listeners<T, std::enable_if_t<std::is_class_v<typename T::value_type> && !kIsObject<T>,
                                     std::void_t<decltype(std::declval<const T&>().begin())>>> {
    static void hang(Call& call, int holder, const T& values) {
        for (const auto& value : values) hangAll(call, holder, value);
    }
};

}  // namespace detail

/// Says that the call puts the callbacks of a converted argument into a member of the holder, and that they stay
/// there. The holder is kSelf or an argument's position. It goes before the C++ call, and never refuses.
///
/// It does nothing unless Lua owns the holder. If C++ takes a callback elsewhere all the same, that still runs.
template <class T>
void listens(Call& call, int holder, const T& value) {
    detail::hangAll(call, holder, value);
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

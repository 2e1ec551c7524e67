// Converted arguments that outlast their call, because C++ stores their address.
#pragma once
#include "genbindings/hide_macros.h"

#include <memory>

#include "genbindings/convert.h"
#include "genbindings/effects.h"

namespace genbindings {
namespace detail {

template <class T>
struct Lasting {
    T value;
};
template <class T>
inline constexpr bool kIsLasting = false;
template <class T>
inline constexpr bool kIsLasting<Lasting<T>> = true;

/// Pops an object into the call's hold, as a part of that argument.
void addToArgument(Call& call, int position);

int lendFromArgument(Call& call, int results, const void* container, TypeKey type, TypeKey lasting);

/// Makes a `Made` that Lua owns, even in the midst of making a temporary.
template <class Made, class Make>
Made& makeLasting(Call& call, int position, Make make) {
    const unsigned intoScratch = call.flags & kIntoScratch;
    call.flags &= ~kIntoScratch;
    call.reserveStack(4);
    Made* made = ::new (call.storage<Made>()) Made(make());
    call.adopt();
    if constexpr (!kIsLasting<Made>) {  // a script may hold it for longer than its keeper
        const Effect effects[] = {adds(kResult, position)};
        applyToResult(call, effects, 1);
    }
    addToArgument(call, position);
    call.flags |= intoScratch;
    return *made;
}

}  // namespace detail

/// Moves a converted argument into an object that Lua owns, which is kept along with the argument.
template <class T, class Value = std::remove_reference_t<T>>
Value& lasting(Call& call, int position, T&& converted) {
    using Box = detail::Lasting<Value>;
    const bool isViewed = detail::viewedContainer(call, position, typeKey<Value>) == detail::addressOf(converted);
    if (isViewed) return converted;  // NOLINT(bugprone-return-const-ref-from-parameter): its owner is kept instead
    return detail::makeLasting<Box>(call, position, [&] { return Box{Value(static_cast<Value&&>(converted))}; }).value;
}

/// Says that the pushed results may lie in a container that `lasting` has returned.
template <class T>
int lendsFromArgument(Call& call, int results, const T& container) {
    return detail::lendFromArgument(call, results, detail::addressOf(container), typeKey<T>,
                                    typeKey<detail::Lasting<T>>);
}

/// Like `lasting` for an object, if the call has made it from a table, a string or a number. Unless it is `Boxed`, it
/// becomes an ordinary object, so that a reference which C++ gives back finds it.
template <bool Boxed = false, class T>
const T& lastingObject(Call& call, int position, const T& object) {
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is a script's object
    if (!call.ownsTemporary(std::addressof(object))) return object;
    T& temporary = const_cast<T&>(object);
    if constexpr (Boxed) {
        return lasting(call, position, temporary);
    } else {
        return detail::makeLasting<T>(call, position, [&] { return T(std::move(temporary)); });
    }
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

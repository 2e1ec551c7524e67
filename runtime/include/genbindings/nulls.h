// Pointers that refuse nil. A pointer's own converter takes both nil and `genbindings.null`.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/convert.h"

namespace genbindings {
namespace detail {

/// Stands for T where a parameter's type is asked for. `How` is of kNullable, kTakesNull, kNeverNull and kSized.
template <class T, unsigned How>
struct Screened {};

template <class T, unsigned How>
struct Reading<Screened<T, How>> {
    using Type = typename Reading<T>::Type;
};

template <class T, unsigned How>
inline constexpr bool kMatchesByClass<Screened<T, How>> = kIsObjectPointer<T>;

/// Ranks nil or null, or gives kNoMatch.
int matchNull(Call& call, int index, unsigned how, int cost);

template <class T, unsigned How, class = void>
struct ScreenedConverter {
    static auto get(Call& call, int index) {
        if constexpr (std::is_same_v<T, const char*>) {
            return call.cString(index, How);
        } else if constexpr (std::is_same_v<T, const wchar_t*>) {
            return Converter<T>::get(call, index, How);
        } else if constexpr (std::is_constructible_v<bool, T>) {
            T pointer = Converter<T>::get(call, index);
            if (!pointer) call.passesNull(index, How);
            return pointer;
        } else {
            call.passesNull(index, How);
            return Converter<T>::get(call, index);
        }
    }
    static int match(Call& call, int index) {
        const int cost = detail::match<T>(call, index);
        return cost < kNoMatch && call.isNull(index) ? matchNull(call, index, How | (kIsCString<T> ? kText : 0), cost)
                                                     : cost;
    }
};

template <class T, unsigned How>
struct ScreenedConverter<T, How, std::enable_if_t<kIsObjectPointer<T>>> {
    using Object = typename Converter<T>::Object;
    static constexpr unsigned kHow = (Converter<T>::kHow & ~kNullable) | How;

    static T get(Call& call, int index) { return static_cast<T>(call.object(index, typeKey<Object>, kHow)); }
    static int match(Call& call, int index) { return call.matchObject(index, typeKey<Object>, kHow); }
};

template <class T>
struct WithLength {
    using Type = Screened<T, kNullable | kSized>;
};
template <class T, unsigned How>
struct WithLength<Screened<T, How>> {
    using Type = Screened<T, How | kSized>;
};

}  // namespace detail

template <class T, unsigned How>
struct Converter<detail::Screened<T, How>> : detail::ScreenedConverter<T, How> {};

/// Refuses nil, and takes `genbindings.null`.
template <class Pointer>
using NoNil = detail::Screened<Pointer, detail::kTakesNull>;
/// Refuses both.
template <class Pointer>
using NoNull = detail::Screened<Pointer, detail::kNeverNull>;
/// A C string that comes with its length, and so may hold a NUL.
template <class Text>
using Sized = typename detail::WithLength<Text>::Type;

/// For a class that wraps a pointer which is never null, with a constructor from it and get().
template <class Wrapper, class Pointer>
struct NotNullConverter {
    static constexpr bool detachable() { return detail::Detachable<Pointer>::value; }

    static Wrapper get(Call& call, int index) { return Wrapper(Converter<NoNull<Pointer>>::get(call, index)); }
    static int match(Call& call, int index) { return Converter<NoNull<Pointer>>::match(call, index); }
    static void push(Call& call, const Wrapper& wrapper) { Converter<Pointer>::push(call, wrapper.get()); }
};

namespace detail {

template <class T, class = void>
inline constexpr bool kIsSmartPointer = false;
template <class T>
inline constexpr bool kIsSmartPointer<T, std::void_t<decltype(&Converter<T>::address)>> = true;

/// A std::function, told by its converter, since <functional> would slow every file down.
template <class T, class = void>
inline constexpr bool kIsFunction = false;
template <class T>
inline constexpr bool kIsFunction<T, std::void_t<typename Converter<T>::LuaFunction>> = true;

template <class T>
inline constexpr bool kIsPointerLike = kIsObjectPointer<T> || kIsCString<T> || kIsSmartPointer<T> || kIsFunction<T>;

/// How a part of a list, tuple or variant is read: nothing shows that null is welcome there.
template <class T>
using AsPart = std::conditional_t<kIsPointerLike<T>, NoNil<T>, T>;

}  // namespace detail
}  // namespace genbindings

#include "genbindings/restore_macros.h"

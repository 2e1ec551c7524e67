// What the runtime asks of a type and of its converter.
#pragma once
#include "genbindings/hide_macros.h"

#include <limits>
#include <string>

#include "genbindings/call.h"

namespace genbindings {

/// False where std::is_copy_constructible is true although a copy would not compile. Generated headers say so.
template <class T>
struct Copyable : std::is_copy_constructible<T> {};

/// The valid values of an enum without a fixed underlying type. Generated headers narrow it.
template <class Enum>
struct EnumRange : std::numeric_limits<std::underlying_type_t<Enum>> {};

template <std::int64_t Min, std::int64_t Max>
struct Range {
    static constexpr std::int64_t min() { return Min; }
    static constexpr std::int64_t max() { return Max; }
};

namespace detail {
template <class Enum, class = void>
inline constexpr bool kCombines = false;
template <class Enum>
inline constexpr bool kCombines<Enum, std::void_t<decltype(std::declval<Enum>() | std::declval<Enum>())>> = true;

template <std::int64_t Min, std::int64_t Max>
struct OnlyEnumerators : Range<Min, Max> {
    static constexpr bool closed = true;
};
}  // namespace detail

/// The range of a scoped enum that takes only its own values, unless an `operator|` makes them flags.
template <class Enum, std::int64_t Min, std::int64_t Max>
using ClosedRange = std::conditional_t<detail::kCombines<Enum>, std::numeric_limits<std::underlying_type_t<Enum>>,
                                       detail::OnlyEnumerators<Min, Max>>;

namespace detail {
/// The least and the greatest of an enum's values, and the mask of the bits that they need.
struct Spread {
    std::int64_t least = INT64_MAX;
    std::int64_t most = INT64_MIN;
    std::int64_t mask = 0;

    constexpr Spread(std::initializer_list<std::int64_t> values) {
        for (const std::int64_t value : values) {
            if (value < least) least = value;
            if (value > most) most = value;
            while (mask < (value < 0 ? ~value : value)) mask = 2 * mask + 1;
        }
    }
};
template <class Enum, Enum... Values>
inline constexpr Spread kSpread{static_cast<std::int64_t>(Values)...};
template <const Spread& Of>
using BitRange = Range<(Of.least < 0 ? ~Of.mask : 0), Of.mask>;
}  // namespace detail

/// The same ranges, from values that may differ between platforms.
template <class Enum, Enum... Values>
using RangeOf = detail::BitRange<detail::kSpread<Enum, Values...>>;
template <class Enum, Enum... Values>
using ClosedRangeOf = ClosedRange<Enum, detail::kSpread<Enum, Values...>.least, detail::kSpread<Enum, Values...>.most>;

/// Stands for a pointer that Lua sees as light userdata.
struct LightPointer {
    void* value;
};

namespace detail {

// Costs of a match, beyond the small ones of numbers and bases.
inline constexpr int kCostOfTable = 60;
inline constexpr int kCostOfCoercion = 200;
inline constexpr int kCostOfUnranked = 500;
inline constexpr int kCostOfImplicit = 1000;

/// A converter that says `infallible` pushes without allocating. One that says `isObject` makes handles.
struct Infallible {
    static constexpr bool infallible = true;
};
template <class T, class = void>
inline constexpr bool kInfallible = false;
template <class T>
inline constexpr bool kInfallible<T, std::enable_if_t<Converter<T>::infallible>> = true;
/// Whether it has give(): a push() that returns 1. One that is inherited from another type's converter does not count.
template <class T, class = void>
inline constexpr bool kGives = false;
template <class T>
inline constexpr bool kGives<T, std::enable_if_t<std::is_same_v<decltype(&Converter<T>::give), int (*)(Call&, T)>>> =
    true;
template <class T, class = void>
inline constexpr bool kIsObject = false;
template <class T>
inline constexpr bool kIsObject<T, std::enable_if_t<Converter<T>::isObject>> = true;
template <class T, class = void>
inline constexpr bool kHasMatch = false;
template <class T>
inline constexpr bool kHasMatch<T, std::void_t<decltype(&Converter<T>::match)>> = true;
/// A pointer for which no one has written a converter.
template <class T, class = void>
inline constexpr bool kIsObjectPointer = false;
template <class T>
inline constexpr bool kIsObjectPointer<T*, std::enable_if_t<std::is_same_v<typename Converter<T*>::Pointee, T>>> = true;
template <class T>
inline constexpr bool kMatchesByClass = kIsObjectPointer<T>;
template <class T>
inline constexpr bool kIsCString = std::is_same_v<T, const char*> || std::is_same_v<T, const wchar_t*>;
/// What a converter's get() gives.
template <class T>
struct Reading {
    using Type = T;
};
/// A larger value is never built on the C stack.
inline constexpr std::size_t kLargestLocal = 1024;
template <class T>
inline constexpr bool kIsLocal = std::is_trivially_destructible_v<T> && sizeof(T) <= kLargestLocal;
/// Pairs and tuples, which become several results.
template <class T, class = void>
inline constexpr bool kSpreads = false;
template <class T>
inline constexpr bool kSpreads<T, std::enable_if_t<Converter<T>::spreads>> = true;

/// Whether the type has a live view. views.h says so.
template <class T, class = void>
struct Viewed : std::false_type {};

/// Whether a copy can be made, and stays valid after the original and all that it points to are gone.
template <class T, class = void>
struct Detachable : std::bool_constant<Copyable<T>::value && !std::is_pointer_v<T>> {};
template <class T>
struct Detachable<T, std::void_t<decltype(Converter<T>::detachable())>>
    : std::bool_constant<Converter<T>::detachable()> {};

template <class T>
struct Unrestricted {
    using Type = T;
};
template <class T>
struct Unrestricted<T* __restrict> {
    using Type = T*;
};
template <class T, std::size_t N>
struct Unrestricted<T[N]> {
    using Type = typename Unrestricted<T>::Type[N];
};

template <class T>
using Plain = typename Unrestricted<std::remove_cv_t<std::remove_reference_t<T>>>::Type;

template <class T>
inline constexpr unsigned kAccess = std::is_const_v<T> ? 0 : kMutable;

/// What is borrowed from inside a callback's argument may not outlast the callback.
inline unsigned scopeOf(const Call& call) { return (call.flags & kInvocation) != 0 ? kScoped : 0; }

template <class T>
void* erased(T* pointer) {
    return (void*)pointer;  // no named cast drops __restrict on every compiler
}

template <class T>
void* addressOf(T& object) {
    return erased(GB_ADDRESS_OF(object));
}

template <class T>
int match(Call& call, int index) {
    if constexpr (kHasMatch<T>) {
        return Converter<T>::match(call, index);
    } else {
        return kCostOfUnranked;
    }
}

template <class T>
inline constexpr unsigned kReferenceAccess = std::is_const_v<T> ? kConvertible : kMutable | kAddressEscapes;

/// Call::matchObject, for a parameter that has nothing to add to it.
int matchByClass(Call& call, int index, TypeKey key, unsigned how);

template <class Parameter>
int matchParameter(Call& call, int index) {
    if constexpr (std::is_lvalue_reference_v<Parameter> && kIsObject<Plain<Parameter>>) {
        return matchByClass(call, index, typeKey<Plain<Parameter>>,
                            kReferenceAccess<std::remove_reference_t<Parameter>>);
    } else if constexpr (kMatchesByClass<Plain<Parameter>>) {
        using Pointer = Converter<Plain<Parameter>>;
        return matchByClass(call, index, typeKey<typename Pointer::Object>, Pointer::kHow);
    } else {
        return match<Plain<Parameter>>(call, index);
    }
}

}  // namespace detail
}  // namespace genbindings

#include "genbindings/restore_macros.h"

// Converters for numbers, strings and objects: all that most generated files need.
#pragma once
#include "genbindings/hide_macros.h"

#include <cstring>
#include <limits>
#include <string>
#include <string_view>

#include "genbindings/call.h"
#include "genbindings/converter_traits.h"

namespace genbindings {

namespace detail {

/// An integer prefers int, then wider signed types, then narrower ones, then unsigned ones.
template <class T>
constexpr int integerCost() {
    constexpr int width = sizeof(T) >= sizeof(int) ? (sizeof(T) > sizeof(int) ? 1 : 0) : (sizeof(T) > 1 ? 3 : 4);
    constexpr bool longest = std::is_same_v<T, long long> || std::is_same_v<T, unsigned long long>;
    return (std::is_signed_v<T> ? 0 : 5) + width + (longest ? 1 : 0);
}
inline constexpr int kCostOfEnum = 10;
inline constexpr int kCostOfFloatAsInteger = 20;

template <class Limits, class = void>
inline constexpr bool kIsClosed = false;
template <class Limits>
inline constexpr bool kIsClosed<Limits, std::enable_if_t<Limits::closed>> = true;
/// For an enum that takes only its own values, unless the call is lenient.
std::int64_t readEnumerator(Call& call, int index, std::int64_t min, std::int64_t max);
int matchEnumerator(Call& call, int index, std::int64_t min, std::int64_t max);

template <class T, class Number, class Limits, int Cost>
struct IntegerConverter : Infallible {
    static constexpr bool kWraps = static_cast<std::uint64_t>((Limits::max)()) > INT64_MAX;
    static constexpr std::int64_t kMin = kWraps ? INT64_MIN : static_cast<std::int64_t>((Limits::min)());
    static constexpr std::int64_t kMax = kWraps ? INT64_MAX : static_cast<std::int64_t>((Limits::max)());

    static T get(Call& call, int index) {
        if constexpr (kIsClosed<Limits>) {
            return static_cast<T>(readEnumerator(call, index, kMin, kMax));
        } else if constexpr (kWraps) {
            return static_cast<T>(call.uint64(index));
        } else if constexpr (kMin == INT32_MIN && kMax == INT32_MAX) {
            return static_cast<T>(call.int32(index));
        } else {
            return static_cast<T>(call.integer(index, kMin, kMax));
        }
    }
    static int match(Call& call, int index) {
        if constexpr (kIsClosed<Limits>) {
            return matchEnumerator(call, index, kMin, kMax);
        } else {
            return call.matchInteger(index, kMin, kMax, Cost);
        }
    }
    static void push(Call& call, T value) { give(call, value); }
    static int give(Call& call, T value) {
        if constexpr (sizeof(Number) < sizeof(std::int64_t) || lua::kHasIntegers) {
            return call.pushInteger(static_cast<std::int64_t>(value));
        } else if constexpr (std::is_signed_v<Number>) {
            call.pushInt64(static_cast<std::int64_t>(value));
            return 1;
        } else {
            call.pushUint64(static_cast<std::uint64_t>(value));
            return 1;
        }
    }
};

template <class T>
inline constexpr bool kIsText =
    std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view> || std::is_same_v<T, const char*>;

float narrowToFloat(Call& call, int index);
char readChar(Call& call, int index);
int matchChar(Call& call, int index);
/// The container itself, if the argument is a live view of that type. The call may then do anything to it.
void* viewedContainer(Call& call, int position, TypeKey type);
int returnCString(Call& call, const char* text);
[[noreturn]] void refuseNul(Call& call, int index);

/// Converter::get, except that the call owns a large value.
template <class T>
decltype(auto) fetch(Call& call, int index) {
    using Value = typename Reading<T>::Type;
    if constexpr (sizeof(Value) <= kLargestLocal) {
        return Converter<T>::get(call, index);
    } else {
        return std::move(call.temporary<Value>([&] { return Converter<T>::get(call, index); }));
    }
}

}  // namespace detail

/// Any class without a converter of its own is an object: a handle of a bound class, or an opaque one.
template <class T, class>
struct Converter {
    static constexpr bool isObject = true;

    static T get(Call& call, int index) {
        return T(*static_cast<const T*>(call.object(index, typeKey<T>, detail::kConvertible | detail::kCopied)));
    }
    static int match(Call& call, int index) { return call.matchObject(index, typeKey<T>, detail::kConvertible); }
    template <class Value>
    static void push(Call& call, Value&& value) {
        if constexpr (std::is_same_v<Value, T> && std::is_move_constructible_v<T>) {
            ::new (call.storage<T>()) T(std::forward<Value>(value));
            call.adopt();
        } else if constexpr (Copyable<T>::value) {
            ::new (call.storage<T>()) T(static_cast<const T&>(value));
            call.adopt();
        } else {
            call.pushObject(detail::addressOf(value), typeKey<T>,
                            detail::kAccess<std::remove_reference_t<Value>> | detail::scopeOf(call));
        }
    }
};

template <class T>
struct Converter<T*> {
    using Pointee = T;
    using Object = std::remove_cv_t<T>;
    static constexpr unsigned kHow = detail::kAccess<T> | detail::kNullable | detail::kAddressEscapes;
    static constexpr bool infallible = true;  // pushObject protects itself

    static T* get(Call& call, int index) { return static_cast<T*>(call.object(index, typeKey<Object>, kHow)); }
    static int match(Call& call, int index) { return call.matchObject(index, typeKey<Object>, kHow); }
    static void push(Call& call, T* value) {
        call.pushObject(detail::erased(value), typeKey<Object>, detail::kAccess<T>);
    }
};

template <>
struct Converter<bool> : detail::Infallible {
    static bool get(Call& call, int index) { return call.boolean(index); }
    static int match(Call& call, int index) { return call.matchBoolean(index); }
    static void push(Call& call, bool value) { give(call, value); }
    static int give(Call& call, bool value) { return call.pushBoolean(value); }
};

template <class T>
struct Converter<T, std::enable_if_t<std::is_integral_v<T>>>
    : detail::IntegerConverter<T, T, std::numeric_limits<T>, detail::integerCost<T>()> {};

/// An integer, for which a string of one byte may stand.
template <>
struct Converter<char> : detail::Infallible {
    static char get(Call& call, int index) { return detail::readChar(call, index); }
    static int match(Call& call, int index) { return detail::matchChar(call, index); }
    static void push(Call& call, char value) { call.pushInteger(value); }
};

template <class T>
struct Converter<T, std::enable_if_t<std::is_enum_v<T>>>
    : detail::IntegerConverter<T, std::underlying_type_t<T>, EnumRange<T>, detail::kCostOfEnum> {};

template <class T>
struct Converter<T, std::enable_if_t<std::is_floating_point_v<T>>> : detail::Infallible {
    static T get(Call& call, int index) {
        if constexpr (std::is_same_v<T, float>) {
            return detail::narrowToFloat(call, index);
        } else {
            return static_cast<T>(call.number(index));
        }
    }
    static int match(Call& call, int index) {
        return call.matchNumber(index, std::is_same_v<T, double> ? 0 : (std::is_same_v<T, float> ? 2 : 1));
    }
    static void push(Call& call, T value) { give(call, value); }
    static int give(Call& call, T value) { return call.pushNumber(static_cast<double>(value)); }
};

template <>
struct Converter<std::nullptr_t> : detail::Infallible {
    static std::nullptr_t get(Call& call, int index) {
        if (!call.isNull(index)) call.mismatch(index, "nil");
        return nullptr;
    }
    static int match(Call& call, int index) { return call.isNull(index) ? 0 : kNoMatch; }
    static void push(Call& call, std::nullptr_t) { lua_pushnil(call.L); }
};

template <>
struct Converter<LightPointer> : detail::Infallible {
    static constexpr bool detachable() { return false; }
    static LightPointer get(Call& call, int index) { return {call.lightPointer(index)}; }
    static int match(Call& call, int index) {
        return lua_type(call.L, index) == LUA_TLIGHTUSERDATA || call.isNil(index) ? 3 : kNoMatch;
    }
    static void push(Call& call, LightPointer pointer) {
        if (pointer.value == nullptr) return lua_pushnil(call.L);
        call.pushLightPointer(pointer.value);
    }
};

/// A `void*` is reached only where a rule allows it, as in a callback's signature.
template <class T>
struct VoidPointerConverter : Converter<LightPointer> {
    static T* get(Call& call, int index) { return call.lightPointer(index); }
    static void push(Call& call, T* pointer) { Converter<LightPointer>::push(call, {detail::erased(pointer)}); }
};
template <>
struct Converter<void*> : VoidPointerConverter<void> {};
template <>
struct Converter<const void*> : VoidPointerConverter<const void> {};

template <>
struct Converter<std::string> : detail::Infallible {
    static std::string get(Call& call, int index) {
        std::size_t size = 0;
        const char* data = call.string(index, size);
        return {data, size};
    }
    static int match(Call& call, int index) { return call.matchString(index, 0); }
    static void push(Call& call, const std::string& value) { call.pushText(value.data(), value.size()); }
};

template <>
struct Converter<std::string_view> : detail::Infallible {
    static constexpr bool detachable() { return false; }
    static std::string_view get(Call& call, int index) {
        std::size_t size = 0;
        const char* data = call.pinnedString(index, size);
        return {data, size};
    }
    static int match(Call& call, int index) { return call.matchString(index, 1); }
    static void push(Call& call, std::string_view value) { call.pushText(value.data(), value.size()); }
};

template <>
struct Converter<const char*> : detail::Infallible {
    static const char* get(Call& call, int index) { return call.cString(index, detail::kNullable); }
    static int match(Call& call, int index) { return call.isNull(index) ? 2 : call.matchString(index, 2); }
    static void push(Call& call, const char* value) {
        if (value == nullptr) return lua_pushnil(call.L);
        call.pushText(value, std::strlen(value));
    }
};

template <class... Parameters>
inline constexpr Matcher matchers[] = {detail::matchParameter<Parameters>...};

template <class Parameter>
decltype(auto) Call::arg(int position) {
    using T = detail::Plain<Parameter>;
    using Value = typename detail::Reading<T>::Type;
    const int index = base + position;
    if constexpr (std::is_lvalue_reference_v<Parameter> && detail::kIsObject<T>) {
        using Referent = std::remove_reference_t<Parameter>;
        return *static_cast<Referent*>(object(index, typeKey<T>, detail::kReferenceAccess<Referent>));
    } else if constexpr (std::is_same_v<T, std::string>) {
        return stringCopy(index);
    } else if constexpr (detail::kIsLocal<Value>) {
        return Converter<T>::get(*this, index);
    } else {
        return temporary<Value>([&] { return Converter<T>::get(*this, index); });
    }
}

namespace detail {

/// Whether an lvalue reaches Lua as a copy rather than as a borrow. An incomplete type has no size.
template <class Referent, class = void>
inline constexpr bool kComesAsCopy = false;
template <class T>
inline constexpr bool kComesAsCopy<const T, std::enable_if_t<sizeof(T) <= kSmallValueSize>> =
    std::conjunction_v<std::is_trivially_copyable<T>, std::is_copy_constructible<T>, std::is_destructible<T>>;

template <class T, class = void>
inline constexpr bool kCanCopy = false;
template <class T>
inline constexpr bool kCanCopy<T, std::void_t<decltype(sizeof(T))>> =
    std::conjunction_v<std::negation<std::is_polymorphic<T>>, Copyable<T>>;  // a copy of a base would slice

}  // namespace detail

template <class Value>
int Call::push(Value&& value) {
    using T = detail::Plain<Value>;
    using Referent = std::remove_reference_t<Value>;
    if constexpr (std::is_array_v<T> && std::is_same_v<std::decay_t<Value>, const char*>) {
        Converter<const char*>::push(*this, value);
    } else if constexpr (detail::kGives<T>) {
        return Converter<T>::give(*this, value);
    } else if constexpr (detail::kInfallible<T>) {
        Converter<T>::push(*this, std::forward<Value>(value));
    } else if constexpr (detail::kIsObject<T> && std::is_lvalue_reference_v<Value>) {
        if constexpr (detail::kComesAsCopy<Referent>) {
            Converter<T>::push(*this, T(value));  // copied first, since allocating may run finalizers
        } else {
            pushObject(detail::addressOf(value), typeKey<T>, detail::kAccess<Referent>);
        }
    } else if constexpr (detail::kSpreads<T>) {
        flags |= kHoldsObjects;
        return Converter<T>::spread(*this, std::forward<Value>(value));
    } else {
        protect([&] { Converter<T>::push(*this, std::forward<Value>(value)); });
    }
    return 1;
}

template <class Value>
int Call::result(Value&& value) {
    using T = detail::Plain<Value>;
    if constexpr (std::is_same_v<T, const char*>) {
        return detail::returnCString(*this, value);
    } else if constexpr (std::is_same_v<T, std::string> && std::is_lvalue_reference_v<Value>) {
        return returnBorrowedText(value);
    } else if constexpr (detail::kIsText<T>) {
        return returnText(value.data(), value.size());
    } else if constexpr (detail::kIsObjectPointer<T>) {
        using Pointer = Converter<T>;
        return returnObject(detail::erased(value), typeKey<typename Pointer::Object>,
                            detail::kAccess<typename Pointer::Pointee>);
    } else {
        return push(std::forward<Value>(value));
    }
}

template <class T>
int Call::member(T& value) {
    const unsigned access = selfIsConst() ? 0 : detail::kAccess<T>;
    pushObject(detail::addressOf(value), typeKey<std::remove_cv_t<T>>, access);
    return 1;
}

/// Clears memory for a constructor that may leave a pointer unset. Out of line, or the compiler would drop it.
void* zeroed(void* memory, std::size_t size);

inline LightPointer lightPointer(const volatile void* pointer) { return {const_cast<void*>(pointer)}; }

/// Makes the first argument the call's object, for a method that scripts call as a flat function.
template <class T>
void takeSelf(Call& call) {
    call.takeSelf(typeKey<std::remove_const_t<T>>, detail::kAccess<T>);
}

/// The value for a bit-field of that width.
template <class T>
T bitField(Call& call, int bits) {
    const T value = call.arg<T>(1);
    if constexpr (!std::is_same_v<T, bool>) {
        using Number = typename std::conditional_t<std::is_enum_v<T>, std::underlying_type<T>, std::decay<T>>::type;
        constexpr bool isSigned = std::is_signed_v<Number>;
        if (bits < 64) {
            const auto max = static_cast<std::int64_t>((std::uint64_t{1} << (isSigned ? bits - 1 : bits)) - 1);
            call.integer(call.stackIndex(1), isSigned ? -max - 1 : 0, max);
        }
    }
    return value;
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

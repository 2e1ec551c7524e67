// Which types have a live view, and what they hold.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/containers.h"
#include "genbindings/ownership.h"
#include "genbindings/shapes.h"

namespace genbindings::detail {

template <class C, class T>
TypeTag<T> sequenceOf(const SequenceConverter<C, T>*);
template <class C, class K, class V>
TypeTag<std::pair<K, V>> mapOf(const MapConverter<C, K, V>*);
template <class C, class K, class V>
TypeTag<V> multimapOf(const MultimapConverter<C, K, V>*);
template <class Tuple, class... Ts>
std::bool_constant<!(std::is_reference_v<Ts> || ...)> tupleOf(const TupleConverter<Tuple, Ts...>*);
template <class T>
T untag(TypeTag<T>);

template <class C>
using AsSequence = decltype(sequenceOf(std::declval<Converter<C>*>()));
template <class C>
using AsMap = decltype(mapOf(std::declval<Converter<C>*>()));
template <class C>
using AsMultimap = decltype(multimapOf(std::declval<Converter<C>*>()));
template <class C>
using AsTuple = std::enable_if_t<decltype(tupleOf(std::declval<Converter<C>*>()))::value>;

template <class T, class = void>
inline constexpr bool kIsUnique = false;
template <class T>
inline constexpr bool kIsUnique<T, std::enable_if_t<Converter<T>::isUnique>> = true;

template <class T>
inline constexpr bool kIsPlainUnique = false;
template <class T>
inline constexpr bool kIsPlainUnique<std::unique_ptr<T>> = true;

/// Whether `Test` holds for a type, or for anything that it contains.
template <template <class> class Test, class T>
constexpr bool anyWithin();
template <template <class> class Test, template <class...> class Holder, class... Ts>
constexpr bool anyArgument(TypeTag<Holder<Ts...>> /*holder*/) {
    return (anyWithin<Test, Plain<Ts>>() || ...);
}
template <template <class> class Test, class T>
constexpr bool anyWithin() {
    if constexpr (std::is_array_v<T>) {
        return anyWithin<Test, Plain<std::remove_extent_t<T>>>();
    } else if constexpr (kHas<AsSequence, T>) {
        return anyWithin<Test, Plain<decltype(untag(AsSequence<T>()))>>();
    } else if constexpr (kHas<AsMap, T>) {
        return anyArgument<Test>(AsMap<T>());
    } else if constexpr (kIsOptional<T> || kIsVariant<T> || kSpreads<T>) {
        return anyArgument<Test>(TypeTag<T>());
    } else {
        return Test<T>::value;
    }
}
template <class T>
struct CannotCopy : std::bool_constant<kIsUnique<T> || (kIsObject<T> && !Copyable<T>::value)> {};
template <class T>
struct Points : std::bool_constant<!kIsObject<T> && !kIsUnique<T> && !Detachable<T>::value> {};

template <class T>
constexpr bool hasView() {
    if constexpr (kHas<AsMultimap, T>) {
        return !anyWithin<CannotCopy, T>();
    } else if constexpr (kHas<AsMap, T>) {
        return !anyWithin<CannotCopy, typename decltype(untag(AsMap<T>()))::first_type>();
    } else {
        return std::is_array_v<T> || kHas<AsSequence, T> || kHas<AsTuple, T>;
    }
}

template <class T>
constexpr bool isLive();
template <template <class...> class Box, class... Ts>
constexpr bool holdsLive(TypeTag<Box<Ts...>> /*box*/) {
    return (isLive<Plain<Ts>>() || ...);
}
/// Whether a script can write through what it gets.
template <class T>
constexpr bool isLive() {
    if constexpr (kIsOptional<T> || kIsVariant<T>) {
        return holdsLive(TypeTag<T>());
    } else {
        return hasView<T>() || kIsObject<T> || kIsUnique<T>;
    }
}

}  // namespace genbindings::detail

#include "genbindings/restore_macros.h"

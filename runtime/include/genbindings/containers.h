// Converters for the standard containers, optional, variant, pair and tuple, and for users' own containers.
#pragma once
#include "genbindings/hide_macros.h"

#include <array>
#include <deque>
#include <forward_list>
#include <functional>
#include <iterator>
#include <list>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include "genbindings/lists.h"

namespace genbindings {
namespace detail {

template <class C>
inline constexpr bool kCopiesBase = std::is_copy_constructible_v<C> && Detachable<C>::value;

template <class C>
const C* baseToCopy(Call& call, int index) {
    return kCopiesBase<C> ? static_cast<const C*>(standardBase(call, index, typeKey<C>)) : nullptr;
}

// Overload priorities: the highest that compiles wins.
template <int N>
struct Priority : Priority<N - 1> {};
template <>
struct Priority<0> {};

template <class C, class T>
auto append(C& into, T&& value, Priority<2>) -> decltype(void(into.push_back(std::forward<T>(value)))) {
    into.push_back(std::forward<T>(value));
}
template <class C, class T>
auto append(C& into, T&& value, Priority<1>) -> decltype(void(into.pushBack(std::forward<T>(value)))) {
    into.pushBack(std::forward<T>(value));
}
template <class C, class T>
void append(C& into, T&& value, Priority<0>) {
    into.insert(std::forward<T>(value));
}

template <class C, class K, class V>
auto put(C& into, K&& key, V&& value, Priority<2>)
    -> decltype(void(into.emplace(std::forward<K>(key), std::forward<V>(value)))) {
    into.emplace(std::forward<K>(key), std::forward<V>(value));
}
template <class C, class K, class V>
auto put(C& into, K&& key, V&& value, Priority<1>)
    -> decltype(void(into.insert(std::forward<K>(key), std::forward<V>(value)))) {
    into.insert(std::forward<K>(key), std::forward<V>(value));
}
template <class C, class K, class V>
void put(C& into, K&& key, V&& value, Priority<0>) {
    into[std::forward<K>(key)] = std::forward<V>(value);
}

}  // namespace detail

/// For a container of T with begin(), end() and one of push_back(), pushBack() or insert().
template <class Container, class T>
struct SequenceConverter {
    static constexpr bool detachable() { return detail::Detachable<T>::value; }

    static Container get(Call& call, int index) {
        if constexpr (detail::kCopiesBase<Container>) {
            if (const Container* base = detail::baseToCopy<Container>(call, index)) return *base;
        }
        const std::size_t length = detail::listLength(call, index);
        Container elements;
        if constexpr (detail::kIsNumberVector<Container>) {
            elements.resize(length);
            if (GB_LIKELY(detail::readNumbers(call, index, elements.data(), length))) return elements;
            elements.clear();
        }
        if constexpr (detail::kHasReserve<Container>) elements.reserve(static_cast<decltype(elements.size())>(length));
        detail::readList<T>(call, index, length,
                            [&](T&& value) { detail::append(elements, std::move(value), detail::Priority<2>()); });
        return elements;
    }
    static int match(Call& call, int index) {
        if (detail::baseToCopy<Container>(call, index) != nullptr) return detail::kCostOfTable;
        return detail::matchList(call, index, detail::matchPart<T>);
    }
    template <class Value>
    static void push(Call& call, Value&& elements) {
        std::size_t size = 0;
        if constexpr (detail::kHasSize<Container>) size = static_cast<std::size_t>(elements.size());
        detail::pushList<T>(call, std::forward<Value>(elements), size);
    }
};

/// For a container of pairs with begin(), end() and one of emplace(k, v), insert(k, v) or operator[].
template <class Container, class K, class V>
struct MapConverter {
    static constexpr bool detachable() { return detail::Detachable<K>::value && detail::Detachable<V>::value; }

    static Container get(Call& call, int index) {
        if constexpr (detail::kCopiesBase<Container>) {
            if (const Container* base = detail::baseToCopy<Container>(call, index)) return *base;
        }
        Container entries;
        detail::readEntries<K>(call, index, [&](K&& key, int value) {
            detail::put(entries, std::move(key), detail::fetch<V>(call, value), detail::Priority<2>());
        });
        return entries;
    }
    static int match(Call& call, int index) {
        if (detail::baseToCopy<Container>(call, index) != nullptr) return detail::kCostOfTable;
        return detail::matchMap(call, index, detail::match<K>, detail::match<V>);
    }
    template <class Value>
    static void push(Call& call, Value&& entries) {
        detail::newTable(call, 0, static_cast<std::size_t>(entries.size()));
        for (auto&& entry : entries) {
            Converter<K>::push(call, entry.first);
            detail::pushElement<V, Value>(call, entry.second);
            lua_rawset(call.L, -3);
        }
    }
};

/// A table from each key to the list of its values.
template <class Container, class K, class V>
struct MultimapConverter : MapConverter<Container, K, std::vector<V>> {
    static Container get(Call& call, int index) {
        Container entries;
        detail::readEntries<K>(call, index, [&](const K& key, int list) {
            detail::readList<V>(call, list, detail::listLength(call, list),
                                [&](V&& value) { entries.emplace(key, std::move(value)); });
        });
        return entries;
    }
    template <class Value>
    static void push(Call& call, Value&& entries) {
        detail::newTable(call, 0, 0);
        for (auto entry = entries.begin(); entry != entries.end();) {
            const auto end = entries.equal_range(entry->first).second;
            Converter<K>::push(call, entry->first);
            detail::newTable(call, 0, 0);
            lua_Integer position = 0;
            do {  // at least once, since a key such as NaN has no range
                detail::pushElement<V, Value>(call, entry->second);
                lua::rawSetIndex(call.L, -2, ++position);
                ++entry;
            } while (entry != end && entry != entries.end());
            lua_rawset(call.L, -3);
        }
    }
};

template <class T, class... Rest>
struct Converter<std::vector<T, Rest...>> : SequenceConverter<std::vector<T, Rest...>, T> {};
template <class T, class... Rest>
struct Converter<std::deque<T, Rest...>> : SequenceConverter<std::deque<T, Rest...>, T> {};
template <class T, class... Rest>
struct Converter<std::list<T, Rest...>> : SequenceConverter<std::list<T, Rest...>, T> {};
template <class T, class... Rest>
struct Converter<std::set<T, Rest...>> : SequenceConverter<std::set<T, Rest...>, T> {};
template <class T, class... Rest>
struct Converter<std::multiset<T, Rest...>> : SequenceConverter<std::multiset<T, Rest...>, T> {};
template <class T, class... Rest>
struct Converter<std::unordered_set<T, Rest...>> : SequenceConverter<std::unordered_set<T, Rest...>, T> {};
template <class T, class... Rest>
struct Converter<std::unordered_multiset<T, Rest...>> : SequenceConverter<std::unordered_multiset<T, Rest...>, T> {};
template <class K, class V, class... Rest>
struct Converter<std::map<K, V, Rest...>> : MapConverter<std::map<K, V, Rest...>, K, V> {};
template <class K, class V, class... Rest>
struct Converter<std::unordered_map<K, V, Rest...>> : MapConverter<std::unordered_map<K, V, Rest...>, K, V> {};
template <class K, class V, class... Rest>
struct Converter<std::multimap<K, V, Rest...>> : MultimapConverter<std::multimap<K, V, Rest...>, K, V> {};
template <class K, class V, class... Rest>
struct Converter<std::unordered_multimap<K, V, Rest...>>
    : MultimapConverter<std::unordered_multimap<K, V, Rest...>, K, V> {};

template <class T, class Allocator>
struct Converter<std::forward_list<T, Allocator>> : SequenceConverter<std::forward_list<T, Allocator>, T> {
    static std::forward_list<T, Allocator> get(Call& call, int index) {
        std::forward_list<T, Allocator> elements;
        auto last = elements.before_begin();
        detail::readList<T>(call, index, detail::listLength(call, index),
                            [&](T&& value) { last = elements.insert_after(last, std::move(value)); });
        return elements;
    }
};

template <class T, std::size_t N>
struct Converter<std::array<T, N>> : SequenceConverter<std::array<T, N>, T> {
    static std::array<T, N> get(Call& call, int index) {
        std::array<T, N> elements{};
        auto next = elements.begin();
        detail::readList<T>(call, index, detail::listLength(call, index, N),
                            [&](T&& value) { *next++ = std::move(value); });
        return elements;
    }
    static int match(Call& call, int index) { return detail::matchList(call, index, detail::matchPart<T>, N); }
};

/// A built-in array as a value. `items` goes to C++.
template <class T, std::size_t N>
struct FixedArray {
    T items[N];
};

template <class T, class Source, std::size_t N>
void assignArray(T (&target)[N], Source (&source)[N]) {
    for (std::size_t i = 0; i < N; ++i) {
        if constexpr (std::is_array_v<T>) {
            assignArray(target[i], source[i]);
        } else {
            target[i] = std::move(source[i]);
        }
    }
}

template <class T, std::size_t N>
struct Converter<T[N]> {
    static int match(Call& call, int index) { return detail::matchList(call, index, detail::matchPart<T>, N); }
    template <class Value>
    static void push(Call& call, Value& elements) {
        detail::pushList<detail::Plain<T>>(call, elements, N);
    }
};

template <class T, std::size_t N>
struct Converter<FixedArray<T, N>> {
    static FixedArray<T, N> get(Call& call, int index) {
        FixedArray<T, N> array{};
        T* next = array.items;
        const std::size_t length = detail::listLength(call, index, N);
        if constexpr (std::is_array_v<T>) {
            using Row = FixedArray<std::remove_extent_t<T>, std::extent_v<T>>;
            detail::readList<Row>(call, index, length, [&](Row&& row) { assignArray(*next++, row.items); });
        } else {
            detail::readList<T>(call, index, length, [&](T&& value) { *next++ = std::move(value); });
        }
        return array;
    }
    static int match(Call& call, int index) { return Converter<T[N]>::match(call, index); }
    static void push(Call& call, const FixedArray<T, N>& array) { Converter<T[N]>::push(call, array.items); }
};

/// Like a pointer that refuses nil.
template <class T>
struct Converter<std::reference_wrapper<T>> : detail::Infallible {
    static constexpr unsigned kHow = detail::kAccess<T> | detail::kAddressEscapes;
    static constexpr bool detachable() { return false; }

    static std::reference_wrapper<T> get(Call& call, int index) {
        return *static_cast<T*>(call.object(index, typeKey<std::remove_cv_t<T>>, kHow));
    }
    static int match(Call& call, int index) { return call.matchObject(index, typeKey<std::remove_cv_t<T>>, kHow); }
    static void push(Call& call, std::reference_wrapper<T> reference) {
        call.pushObject(detail::addressOf(reference.get()), typeKey<std::remove_cv_t<T>>,
                        detail::kAccess<T> | detail::scopeOf(call));
    }
};

template <class T>
struct Converter<std::optional<T>> {
    using Item = std::remove_cv_t<T>;
    static constexpr bool detachable() { return detail::Detachable<Item>::value; }

    static std::optional<T> get(Call& call, int index) {
        if (call.isNull(index)) return std::nullopt;
        return std::optional<T>(std::in_place, detail::fetch<Item>(call, index));
    }
    static int match(Call& call, int index) { return call.isNull(index) ? 1 : detail::match<Item>(call, index) + 1; }
    template <class Value>
    static void push(Call& call, Value&& optional) {
        if (!optional.has_value()) return lua_pushnil(call.L);
        detail::pushElement<Item, Value>(call, *optional);
    }
};

template <>
struct Converter<std::monostate> : Converter<std::nullptr_t> {
    static std::monostate get(Call& call, int index) {
        Converter<std::nullptr_t>::get(call, index);
        return {};
    }
    static void push(Call& call, std::monostate) { lua_pushnil(call.L); }
};

template <class... Ts>
struct Converter<std::variant<Ts...>> {
    using Variant = std::variant<Ts...>;
    static constexpr bool detachable() { return (detail::Detachable<Ts>::value && ...); }

    static Variant get(Call& call, int index) { return read<0>(call, index, best(call, index).second); }
    static int match(Call& call, int index) { return best(call, index).first + 1; }
    template <class Value>
    static void push(Call& call, Value&& variant) {
        std::visit([&](auto& item) { detail::pushElement<detail::Plain<decltype(item)>, Value>(call, item); }, variant);
    }

private:
    /// The cost and the index of the alternative that suits the value best.
    static std::pair<int, std::size_t> best(Call& call, int index) {
        const int costs[] = {detail::matchPart<Ts>(call, index)...};
        std::pair<int, std::size_t> found(kNoMatch, sizeof...(Ts));
        for (std::size_t i = 0; i < sizeof...(Ts); ++i) {
            if (costs[i] < found.first) found = {costs[i], i};
        }
        return found;
    }

    template <std::size_t I>
    static Variant read(Call& call, int index, std::size_t chosen) {
        if constexpr (I == sizeof...(Ts)) {
            detail::refuseAlternatives(call, index);
        } else {
            if (chosen != I) return read<I + 1>(call, index, chosen);
            using Alternative = detail::AsPart<std::variant_alternative_t<I, Variant>>;
            return Variant(std::in_place_index<I>, detail::fetch<Alternative>(call, index));
        }
    }
};

/// A list of fixed length, except as a function's or callback's own result.
template <class Tuple, class... Ts>
struct TupleConverter {
    static constexpr bool spreads = true;
    static constexpr bool detachable() {
        return ((!std::is_reference_v<Ts> && detail::Detachable<detail::Plain<Ts>>::value) && ...);
    }

    static Tuple get(Call& call, int index) {
        if (lua_type(call.L, index) != LUA_TTABLE || lua::rawLength(call.L, index) > sizeof...(Ts)) {
            detail::listLength(call, index, sizeof...(Ts));
        }
        Nested nested(call, index);
        call.reserveStack(sizeof...(Ts));
        Tuple tuple{readNext<detail::Plain<Ts>>(call, nested)...};
        lua_pop(call.L, static_cast<int>(sizeof...(Ts)));
        return tuple;
    }
    static int match(Call& call, int index) {
        return detail::matchTuple(call, index, matchers<detail::AsPart<detail::Plain<Ts>>...>);
    }
    template <class Value>
    static void push(Call& call, Value&& tuple) {
        detail::newTable(call, sizeof...(Ts), 0);
        lua_Integer position = 0;
        const auto pushItem = [&](auto&& item) {
            Converter<detail::Plain<decltype(item)>>::push(call, std::forward<decltype(item)>(item));
            lua::rawSetIndex(call.L, -2, ++position);
        };
        std::apply([&](auto&&... items) { (pushItem(std::forward<decltype(items)>(items)), ...); },
                   std::forward<Value>(tuple));
    }
    /// From a Lua function's results: several, or else one list.
    static Tuple gather(Call& call) {
        bool alone = lua_type(call.L, call.stackIndex(1)) == LUA_TTABLE;
        for (int i = 2; i <= static_cast<int>(sizeof...(Ts)); ++i) alone = alone && call.isNil(call.stackIndex(i));
        if (alone && match(call, call.stackIndex(1)) < kNoMatch) return get(call, call.stackIndex(1));
        return readResults(call, std::index_sequence_for<Ts...>());
    }
    template <class Value>
    static int spread(Call& call, Value&& tuple) {
        call.reserveStack(sizeof...(Ts));
        std::apply([&](auto&&... items) { (pushOne<Ts>(call, std::forward<decltype(items)>(items)), ...); },
                   std::forward<Value>(tuple));
        return sizeof...(Ts);
    }

private:
    template <std::size_t... I>
    static Tuple readResults(Call& call, std::index_sequence<I...>) {
        return Tuple{Converter<detail::Plain<Ts>>::get(call, call.stackIndex(static_cast<int>(I) + 1))...};
    }

    template <class T>
    static decltype(auto) readNext(Call& call, Nested& nested) {
        nested.atElement(nested.element + 1);
        lua::rawGetIndex(call.L, nested.table, static_cast<lua_Integer>(nested.element));
        return detail::fetch<detail::AsPart<T>>(call, lua_gettop(call.L));
    }

    template <class Declared, class Item>
    static void pushOne(Call& call, Item&& item) {
        if constexpr (std::is_lvalue_reference_v<Declared> && !detail::kSpreads<detail::Plain<Item>>) {
            call.push(item);
        } else {
            call.protect([&] { Converter<detail::Plain<Item>>::push(call, std::forward<Item>(item)); });
        }
    }
};

template <class A, class B>
struct Converter<std::pair<A, B>> : TupleConverter<std::pair<A, B>, A, B> {};
template <class... Ts>
struct Converter<std::tuple<Ts...>> : TupleConverter<std::tuple<Ts...>, Ts...> {};

}  // namespace genbindings

#include "genbindings/restore_macros.h"

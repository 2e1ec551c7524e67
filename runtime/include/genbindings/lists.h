// Reads and fills the tables that stand for containers.
#pragma once
#include "genbindings/hide_macros.h"

#include <vector>

#include "genbindings/nulls.h"

namespace genbindings::detail {

/// The length of a table that holds a list. `required` is its exact length, or negative.
std::size_t listLength(Call& call, int index, std::ptrdiff_t required = -1);
/// The worst cost among a list's elements.
int matchList(Call& call, int index, Matcher element, std::ptrdiff_t required = -1);
int matchMap(Call& call, int index, Matcher key, Matcher value);
int matchTuple(Call& call, int index, List<Matcher> elements);
[[noreturn]] void refuseAlternatives(Call& call, int index);
/// Puts a table of its contents in place of a live view, and refuses anything else.
void requireView(Call& call, int index);
/// Refuses an empty table that stands for another one through its metatable.
void refuseProxy(Call& call, int index);
/// The string or container that the class of a live object derives from, or null.
const void* standardBase(Call& call, int index, TypeKey key);
void newTable(Call& call, std::size_t elements, std::size_t keys);

template <class T>
inline constexpr Matcher matchPart = match<AsPart<T>>;

template <class C, class = void>
inline constexpr bool kHasReserve = false;
template <class C>
inline constexpr bool kHasReserve<C, std::void_t<decltype(std::declval<C&>().reserve(1))>> = true;
template <class C, class = void>
inline constexpr bool kHasSize = false;
template <class C>
inline constexpr bool kHasSize<C, std::void_t<decltype(std::declval<C&>().size())>> = true;

/// An element of an expiring container is moved, and any other is copied.
template <class T, class Container, class Element>
void pushElement(Call& call, Element&& element) {
    if constexpr (!std::is_same_v<Plain<Element>, T>) {
        Converter<T>::push(call, static_cast<T>(element));  // a proxy, as in vector<bool>
    } else if constexpr (std::is_lvalue_reference_v<Container> || std::is_const_v<std::remove_reference_t<Element>>) {
        Converter<T>::push(call, element);
    } else {
        Converter<T>::push(call, static_cast<T&&>(element));
    }
}

/// These cross in bulk.
template <class C>
inline constexpr bool kIsNumberVector = std::is_same_v<C, std::vector<double>> ||
                                        std::is_same_v<C, std::vector<float>> || std::is_same_v<C, std::vector<int>>;

/// Each reads a list's first elements, and is false unless all are plain numbers that fit.
bool readNumbers(Call& call, int index, double* numbers, std::size_t count);
bool readNumbers(Call& call, int index, float* numbers, std::size_t count);
bool readNumbers(Call& call, int index, int* numbers, std::size_t count);
/// Each fills the table on top of the stack.
void fillWithNumbers(Call& call, const double* numbers, std::size_t count);
void fillWithNumbers(Call& call, const float* numbers, std::size_t count);
void fillWithNumbers(Call& call, const int* numbers, std::size_t count);

inline constexpr int kListBatch = 8;  // popped together, which saves a call per element

/// Calls `add` with each of a list's first `length` elements.
template <class T, class Add>
void readList(Call& call, int index, std::size_t length, Add add) {
    Nested nested(call, index);
    lua_State* L = call.L;
    const int top = lua_gettop(L);
    int slot = top;
    for (std::size_t position = 1; position <= length; ++position) {
        nested.atElement(position);
        lua::rawGetIndex(L, index, static_cast<lua_Integer>(position));
        add(fetch<AsPart<T>>(call, ++slot));
        if (slot == top + kListBatch) lua_settop(L, slot = top);
    }
    lua_settop(L, top);
}

/// Calls `add` with each key of a table, and the stack index of its value.
template <class K, class Add>
void readEntries(Call& call, int index, Add add) {
    if (lua_type(call.L, index) != LUA_TTABLE) requireView(call, index);
    Nested nested(call, index);
    refuseProxy(call, index);
    const int top = lua_gettop(call.L);
    nested.atKey(top + 1);
    for (lua_pushnil(call.L); lua_next(call.L, index) != 0; lua_settop(call.L, top + 1)) {
        lua_pushvalue(call.L, top + 1);  // a converter may coerce it in place, which would confuse lua_next
        add(fetch<K>(call, top + 3), top + 2);
    }
}

template <class T, class Container>
void pushList(Call& call, Container&& elements, std::size_t size) {
    newTable(call, size, 0);
    if constexpr (kIsNumberVector<Plain<Container>>) {
        return fillWithNumbers(call, elements.data(), elements.size());
    }
    lua_State* L = call.L;
    const int table = lua_gettop(L);
    lua_Integer position = 0;
    for (auto&& element : elements) {
        pushElement<T, Container>(call, element);
        lua::rawSetIndex(L, table, ++position);
    }
}

}  // namespace genbindings::detail

#include "genbindings/restore_macros.h"

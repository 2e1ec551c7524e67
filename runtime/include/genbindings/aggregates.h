// Aggregates that are made from their fields' values.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/lasting.h"

namespace genbindings {

/// Assigns the call's arguments to the fields of the object that it has just made, in their order.
int fillByPosition(Call& call, TypeKey key);

/// Stands for a pointer to a const aggregate, for which a table may be given. `Pointer` reads anything else.
template <class T, class Pointer>
struct OrTable {};

template <class T, class Pointer>
struct detail::Reading<OrTable<T, Pointer>> {
    using Type = const T*;
};

template <class T, class Pointer>
struct Converter<OrTable<T, Pointer>> {
    static const T* get(Call& call, int index) {
        if (lua_type(call.L, index) != LUA_TTABLE) return Converter<Pointer>::get(call, index);
        const int position = index - call.base;
        return std::addressof(lastingObject(call, position, call.arg<const T&>(position)));  // C++ may store it
    }
    static int match(Call& call, int index) {
        if (lua_type(call.L, index) != LUA_TTABLE) return Converter<Pointer>::match(call, index);
        return call.matchObject(index, typeKey<T>, detail::kConvertible) + 1;
    }
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"

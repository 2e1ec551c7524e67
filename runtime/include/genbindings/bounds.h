// Checks of indices, lengths and formats, for C++ that trusts its caller.
#pragma once
#include "genbindings/hide_macros.h"

#include <iterator>

#include "genbindings/nulls.h"

namespace genbindings {
namespace detail {

[[noreturn]] void refuseIndex(Call& call, int position, std::uint64_t size);
[[noreturn]] void refuseLength(Call& call, int position, std::uint64_t size);

template <class Size>
std::uint64_t nonNegative(Size size) {
    return size > 0 ? static_cast<std::uint64_t>(size) : 0;
}

}  // namespace detail

/// Whether an integer or enum picks one of `size` elements.
template <class Index, class Size>
bool isIndex(Index index, Size size) {
    return static_cast<std::uint64_t>(index) < detail::nonNegative(size);  // a negative one wraps
}

template <class Index, class Size>
void checkIndex(Call& call, int position, Index index, Size size) {
    if (!isIndex(index, size)) detail::refuseIndex(call, position, detail::nonNegative(size));
}

/// The argument at `position` says how many elements C++ may use, of `size` that there are.
template <class Length>
void checkLength(Call& call, int position, Length length, std::uint64_t size) {
    if (static_cast<std::uint64_t>(length) > size) detail::refuseLength(call, position, size);
}

template <class Length>
bool isAllBits(Length length) {
    return length == static_cast<Length>(-1);
}

/// For a string that may have come with a length, but has not.
inline void requireNoNul(Call& call, int position) { call.cString(call.stackIndex(position), detail::kNullable); }

/// The same as checkLength, for the string argument `text`. With `orAll`, -1 stands for all of it.
template <class Length>
void checkTextLength(Call& call, int position, Length length, const char* text, int textPosition, bool orAll = false) {
    if (orAll && isAllBits(length)) return requireNoNul(call, textPosition);
    if (text != nullptr) checkLength(call, position, length, lua::rawLength(call.L, call.stackIndex(textPosition)));
}

template <class Map, class Key>
bool holdsKey(const Map& map, const Key& key) {
    if constexpr (std::is_convertible_v<const Key&, const typename Map::key_type&>) {
        return map.find(key) != map.end();
    } else {
        return holdsKey(map, typename Map::key_type(key));
    }
}

/// Doubles each `%` of a string argument that has yet to be read, so that as a format it prints itself.
void escapeFormat(Call& call, int position);

}  // namespace genbindings

#include "genbindings/restore_macros.h"

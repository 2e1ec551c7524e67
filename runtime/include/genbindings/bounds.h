// Checks of indices, lengths and formats, for C++ that trusts its caller.
#pragma once

#include <iterator>

#include "genbindings/convert.h"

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

/// The bytes of the string argument at a position, which has been read.
inline std::size_t bytesAt(Call& call, int position) { return lua::rawLength(call.L, call.stackIndex(position)); }

/// Doubles each `%` of a string argument that has yet to be read, so that as a format it prints itself.
void escapeFormat(Call& call, int position);

}  // namespace genbindings

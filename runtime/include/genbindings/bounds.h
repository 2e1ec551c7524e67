// Checks of indices, lengths and formats, for C++ that trusts its caller.
#pragma once
#include "genbindings/hide_macros.h"

#include <iterator>

#include "genbindings/nulls.h"

namespace genbindings {
namespace detail {

[[noreturn]] void refuseIndex(Call& call, int position, std::uint64_t size);
[[noreturn]] void refuseElement(Call& call, int position, std::uint64_t index, std::uint64_t size);
[[noreturn]] void refuseDivision(Call& call, int position);
[[noreturn]] void refuseAsserted(Call& call, int position, const char* condition);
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

/// Sums and products of these wrap round and never overflow. One that is a valid index is what C++ reckons too.
template <class Integer>
std::uint64_t wide(Integer number) {
    return static_cast<std::uint64_t>(number);
}

// These are for a number that is reckoned from arguments, of which the last is at `position`, or from members alone,
// where that is 0.

inline void checkDivisor(Call& call, int position, std::uint64_t divisor) {
    if (divisor == 0) detail::refuseDivision(call, position);
}

inline void checkAsserted(Call& call, int position, bool holds, const char* condition) {
    if (!holds) detail::refuseAsserted(call, position, condition);
}

/// Unlike a cast, it gets no warning where a comparison is always true.
template <class Integer>
Integer as(std::uint64_t number) {
    return static_cast<Integer>(number);
}

/// An operation whose result depends on its type. `<` and `>` are the shifts.
template <class Integer>
std::uint64_t reckon(Call& call, int position, std::uint64_t left, char operation, std::uint64_t right) {
    const auto first = static_cast<Integer>(left);
    const auto second = static_cast<Integer>(right);
    const std::uint64_t bits = right % (8 * sizeof(Integer));
    if (operation == '<') return wide(static_cast<Integer>(left << bits));
    if (operation == '>') return wide(first >> bits);
    if (operation == '&') return wide(first & second);
    if (operation == '|') return wide(first | second);
    if (operation == '^') return wide(first ^ second);
    checkDivisor(call, position, wide(second));
    if (std::is_signed_v<Integer> && second == static_cast<Integer>(-1)) return operation == '/' ? 0 - left : 0;
    return wide(operation == '/' ? first / second : first % second);
}

/// The first and the last value of a loop's counter, if the loop runs. A sum of products is at its extremes there.
class Ends {
public:
    Ends(bool runs, std::uint64_t first, std::uint64_t last) : values_{first, last}, count_(runs ? 2 : 0) {}
    const std::uint64_t* begin() const { return values_; }
    const std::uint64_t* end() const { return values_ + count_; }

private:
    std::uint64_t values_[2];
    int count_;
};

template <class Size>
void checkElement(Call& call, int position, std::uint64_t index, Size size) {
    if (!isIndex(index, size)) detail::refuseElement(call, position, index, detail::nonNegative(size));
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

[[noreturn]] void refuseKey(Call& call, int position);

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

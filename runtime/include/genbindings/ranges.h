// `for`, `#`, indexing and `tostring` for classes that offer the C++ equivalents.
#pragma once
#include "genbindings/hide_macros.h"

#include <ostream>
#include <sstream>

#include "genbindings/convert.h"

namespace genbindings {
namespace detail {

template <class Iterator>
bool isInside(const Iterator& iterator, const void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(addressOf(iterator)) <
           sizeof iterator;
}

/// An object that stays where it is, is borrowed. Anything else is copied, as is what an iterator holds in itself.
template <class Element>
void pushVisited(Call& call, Element&& element, bool stays) {
    if constexpr (kIsObject<Plain<Element>> && std::is_lvalue_reference_v<Element>) {
        if (stays) return static_cast<void>(call.push(element));
        if (!Copyable<Plain<Element>>::value) call.fail("the iterator holds an element that cannot be copied");
    }
    if constexpr (std::conjunction_v<std::is_same<Element, Plain<Element>&>, Viewed<Plain<Element>>>) {
        if (stays && (call.flags & kCopiesContainers) == 0) return Viewed<Plain<Element>>::push(call, element, 0);
    }
    call.protect([&] { Converter<Plain<Element>>::push(call, std::forward<Element>(element)); });
}

struct NoTies {
    void operator()() const {}
};

template <class Key, class Value, class Tie>
void addEntry(Call& call, int table, lua_Integer entry, Key&& key, Value&& value, bool stays, bool views, Tie tie) {
    pushVisited(call, std::forward<Key>(key), stays);
    tie();
    pushVisited(call, std::forward<Value>(value), stays);
    if (views) call.view(0, 1);
    tie();
    lua::rawSetIndex(call.L, table, 2 * entry);
    lua::rawSetIndex(call.L, table, 2 * entry - 1);
}

/// Stops Lua's collector from destroying objects, whose destructors might change the range being walked.
class DeferDestruction {
public:
    explicit DeferDestruction(Call& call);
    DeferDestruction(const DeferDestruction&) = delete;
    DeferDestruction& operator=(const DeferDestruction&) = delete;
    ~DeferDestruction();

private:
    State& state_;
};

/// Pushes a table with room for that many entries, so that filling it cannot fail.
int newSnapshot(Call& call, lua_Integer entries);
void growSnapshot(Call& call, lua_Integer entries);
/// Turns the table on top of the stack, of alternating keys and values, into an iterator.
int finishSnapshot(Call& call, lua_Integer entries);

}  // namespace detail

/// The results of `__pairs`. The loop runs over a snapshot, so that a script cannot invalidate a C++ iterator.
/// `views` says that the elements point into the range. `tie` runs with each key and element on top of the stack.
template <bool HasKeys, class Range, class Tie = detail::NoTies>
int iterate(Call& call, Range& range, bool views = false, Tie tie = {}) {
    const detail::DeferDestruction defer(call);
    call.flags |= kHoldsObjects;
    lua_Integer capacity = 8;
    const int table = detail::newSnapshot(call, capacity);
    lua_Integer entries = 0;
    auto end = range.end();
    for (auto at = range.begin(); at != end; ++at) {
        auto&& element = *at;
        const bool stays =
            std::is_lvalue_reference_v<decltype(*at)> && !detail::isInside(at, detail::addressOf(element));
        if (++entries > capacity) detail::growSnapshot(call, capacity *= 2);
        if constexpr (HasKeys) {
            detail::addEntry(call, table, entries, std::as_const(element.first), element.second, stays, views, tie);
        } else {
            detail::addEntry(call, table, entries, entries, std::forward<decltype(element)>(element), stays, views,
                             tie);
        }
    }
    return detail::finishSnapshot(call, entries);
}

/// The same for a class with size() and operator[].
template <class Index, class Sequence, class Tie = detail::NoTies>
int iterateByIndex(Call& call, Sequence& sequence, bool views = false, Tie tie = {}) {
    const detail::DeferDestruction defer(call);
    call.flags |= kHoldsObjects;
    const auto entries = static_cast<lua_Integer>(sequence.size());
    const int table = detail::newSnapshot(call, entries);
    for (lua_Integer entry = 1; entry <= entries; ++entry) {
        detail::addEntry(call, table, entry, entry, sequence[static_cast<Index>(entry - 1)], true, views, tie);
    }
    return detail::finishSnapshot(call, entries);
}

/// Whether argument 1 is a position in the sequence.
template <class Size>
bool inSequence(Call& call, Size size) {
    const auto position = call.arg<std::int64_t>(1);
    return position >= 1 && position <= static_cast<std::int64_t>(size);
}

/// The C++ index for argument 1, which must be a position in the sequence.
template <class Index, class Size>
Index sequenceIndex(Call& call, Size size) {
    return static_cast<Index>(call.integer(call.stackIndex(1), 1, static_cast<std::int64_t>(size)) - 1);
}

/// What `print` writes to a stream.
template <class Print>
std::string printed(Print print) {
    std::ostringstream stream;
    print(stream);
    return stream.str();
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

// Parts that an object lends out, and the calls that may move or free them.
//
// A lent handle is checked whenever it is used. Where the member that holds the part can be named, the runtime looks
// into it. Otherwise the handle lasts until a member of that name is disturbed.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/effects.h"
#include "genbindings/shapes.h"

namespace genbindings {

// What a call may do to a member.
inline constexpr unsigned kAppends = 1U << 0U;    // at either end
inline constexpr unsigned kTruncates = 1U << 1U;  // likewise
inline constexpr unsigned kMoves = 1U << 2U;      // frees nothing, unless the runtime is told
inline constexpr unsigned kFrees = 1U << 3U;
inline constexpr unsigned kClears = 1U << 4U;  // surely leaves nothing

// How a result depends on a member.
inline constexpr unsigned kMovable = 1U << 0U;     // growth may move it
inline constexpr unsigned kPerhaps = 1U << 1U;     // it counts only if the runtime finds it there
inline constexpr unsigned kPointsInto = 1U << 2U;  // a result that Lua owns is a view

// How a member takes over an argument.
inline constexpr unsigned kInsists =
    1U << 0U;                                // its handle ends unless it is there afterwards; another may still own it
inline constexpr unsigned kOnce = 1U << 1U;  // it is refused if it is there already
inline constexpr unsigned kDeclines = 1U << 2U;  // if it is not there afterwards, nothing has taken it

namespace detail {

struct Member {
    int holder;
    const char* name;
    void* address = nullptr;  // null if it cannot be named
    const Shape* shape = nullptr;
    std::size_t size = 0;
};

/// Null unless the holder is a live object of that class.
void* holderAs(Call& call, int holder, TypeKey key);
/// With `pointer`, the member is one of the object that this points to.
int lend(Call& call, const Member& member, unsigned how, int results, const Member* pointer = nullptr);
void lendArgument(Call& call, const Member& member, int position, unsigned how = 0);
int tieToWhole(Call& call, int results, TypeKey whole, std::size_t size, std::size_t alignment);
void offer(Call& call, const Member& member, unsigned how);
void disturb(Call& call, const Member& member, unsigned change);
void requireDisturbable(Call& call, const Member& member, unsigned change);

template <class T, class Class>
const T* firstOnPath(Call& call, int holder, T Class::* member) {
    const auto* object = static_cast<const Class*>(holderAs(call, holder, typeKey<Class>));
    return object != nullptr ? std::addressof(object->*member) : nullptr;
}
template <class T>
T* firstOnPath(Call& /*call*/, int /*holder*/, T* variable) {
    return variable;
}

template <class Start, class... Rest>
Member memberFrom(const Start* start, int holder, const char* name, Rest... rest) {
    if (start == nullptr) return {holder, name};
    const auto& member = (*start.*....*rest);
    return {holder, name, addressOf(member), &shapeOf<Plain<decltype(member)>>, sizeof member};
}

}  // namespace detail

// A holder is an argument's position, kSelf, or kState for a variable and for an object that the call cannot name.
// A path is the member pointers that lead to the member, of which the first may be a variable's address instead.
// Without one, whatever has that name is meant, at any depth in the holder.

inline detail::Member memberAt(Call& /*call*/, int holder, const char* name) { return {holder, name}; }
template <class First, class... Rest>
detail::Member memberAt(Call& call, int holder, const char* name, First first, Rest... rest) {
    return detail::memberFrom(detail::firstOnPath(call, holder, first), holder, name, rest...);
}

/// Says that the pushed results, and the objects in their tables, are parts of the member or point into them.
template <class... Path>
int lends(Call& call, int results, unsigned how, int holder, const char* name, Path... path) {
    return detail::lend(call, memberAt(call, holder, name, path...), how, results);
}

/// Likewise for a member of the object that the holder's `pointer` points to. That has a name if it owns the object.
template <class Pointer, class... Path>
int lendsThrough(Call& call, int results, unsigned how, int holder, const char* pointerName, Pointer pointer,
                 const char* name, Path... path) {
    const auto* found = detail::firstOnPath(call, holder, pointer);
    if (found == nullptr) return results;
    using Pointee = detail::PartOf<detail::Plain<decltype(*found)>>;
    const auto* object = static_cast<const typename Pointee::Type*>(Pointee::in(*found));
    const detail::Member way = detail::memberFrom(found, holder, pointerName);
    return object != nullptr ? detail::lend(call, detail::memberFrom(object, holder, name, path...), how, results, &way)
                             : results;
}

/// Says that a part which has left the first member may have moved on to the second, of the same holder.
void bequeaths(Call& call, const detail::Member& member, const detail::Member& heir);

/// Says that the pushed results, where C++ owns them, last no longer than the holder.
int borrows(Call& call, int results, int holder);

/// Says that the pushed results may be members of a `Whole` that Lua knows.
template <class Whole>
int borrowsFromWhole(Call& call, int results) {
    return detail::tieToWhole(call, results, typeKey<Whole>, sizeof(Whole), alignof(Whole));
}

/// Says that the member is about to take over the argument at that position.
template <unsigned How = 0, class... Path>
void receives(Call& call, int position, int holder, const char* name, Path... path) {
    detail::lendArgument(call, memberAt(call, holder, name, path...), position, How);
}

/// Says that what callbacks get by pointer during the call, where its class fits, is a part of the member.
template <class... Path>
void offers(Call& call, unsigned how, int holder, const char* name, Path... path) {
    detail::offer(call, memberAt(call, holder, name, path...), how);
}

/// Refuses what `disturbs` would, before an argument has moved.
template <class... Path>
void rehearseDisturbing(Call& call, unsigned change, int holder, const char* name, Path... path) {
    if (call.outer != nullptr) detail::requireDisturbable(call, memberAt(call, holder, name, path...), change);
}

/// Says what the call is about to do to the member. It goes last before C++ is called.
template <class... Path>
void disturbs(Call& call, unsigned change, int holder, const char* name, Path... path) {
    detail::disturb(call, memberAt(call, holder, name, path...), change);
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

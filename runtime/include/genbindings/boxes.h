// Smart pointers that Lua holds as they are, because only they know how to free their object.
#pragma once
#include "genbindings/hide_macros.h"

#include <memory>

#include "genbindings/convert.h"

namespace genbindings::detail {

/// What Lua's share of such an object points to.
struct Box {
    TypeKey type;
    long (*holders)(const Box&);  // null if the pointer does not tell
    bool intrusive;
};

template <class Pointer>
struct Boxed : Box {
    Boxed(Box box, Pointer&& held) : Box(box), pointer(std::move(held)) {}

    Pointer pointer;
};

/// An object that counts its references. `info` is null for any other.
struct Counter {
    const CountInfo* info;
    void* object;
};

bool isOwned(const Record& record);
// These take the stack index of a live object.
Box* boxAt(Call& call, int index);
Counter counterAt(Call& call, int index);
bool isExactly(Call& call, int index, TypeKey key);
/// Refuses all but an object from `new` that is Lua's alone.
void requireNew(Call& call, int index, TypeKey key, bool deletesDerived);
/// Puts a box in charge of such an object.
void putInBox(Call& call, int index, std::shared_ptr<Box>&& box);
/// After C++ has been given a copy of the pointer.
void noteCopy(Call& call, int index);
/// Refuses unless the pointer may be moved out of its box. False while the call only rehearses.
bool mayEmptyBox(Call& call, int index);
void dropEmptyBox(Call& call, int index);
[[noreturn]] void refuseOtherPointer(Call& call, int index);

template <class Pointer>
auto holdersOf(const Pointer& pointer) -> decltype(static_cast<long>(pointer.use_count())) {
    return static_cast<long>(pointer.use_count());
}
template <class Pointer>
auto holdersOf(const Pointer& pointer, int /*other*/ = 0) -> decltype(static_cast<long>(pointer.useCount())) {
    return static_cast<long>(pointer.useCount());
}
template <class Pointer>
auto holdersOf(const Pointer& pointer, char /*other*/ = 0) -> decltype(static_cast<long>(pointer.UseCount())) {
    return static_cast<long>(pointer.UseCount());
}
template <class Pointer, class = void>
inline constexpr bool kTellsHolders = false;
template <class Pointer>
inline constexpr bool kTellsHolders<Pointer, std::void_t<decltype(holdersOf(std::declval<const Pointer&>()))>> = true;

template <class Pointer>
std::shared_ptr<Box> makeBox(Pointer pointer, bool unique, bool intrusive = false) {
    Box box{typeKey<Pointer>, nullptr, intrusive};
    if (unique) box.holders = [](const Box&) { return 1L; };
    if constexpr (kTellsHolders<Pointer>) {
        box.holders = [](const Box& full) { return holdersOf(static_cast<const Boxed<Pointer>&>(full).pointer); };
    }
    return std::make_shared<Boxed<Pointer>>(box, std::move(pointer));
}

/// Null unless the box holds that type.
template <class Pointer>
Pointer* pointerIn(Box* box) {
    const bool holds = box != nullptr && *box->type == *typeKey<Pointer>;
    return holds ? std::addressof(static_cast<Boxed<Pointer>*>(box)->pointer) : nullptr;
}

template <class Pointer>
inline constexpr bool kIsStandardUnique = false;
template <class T, class Deleter>
inline constexpr bool kIsStandardUnique<std::unique_ptr<T, Deleter>> = true;

template <class Pointer>
Pointer emptyPointer([[maybe_unused]] Call& call) {
    if constexpr (std::is_default_constructible_v<Pointer>) {
        return Pointer();
    } else if constexpr (kIsStandardUnique<Pointer> &&
                         std::is_constructible_v<Pointer, std::nullptr_t, std::nullptr_t>) {
        return Pointer(nullptr, nullptr);
    } else {
        call.fail("the smart pointer has no empty state");
    }
}

/// For a pointer that shows its object only through `->`, which may refuse to when it is null.
template <class Pointer>
auto* throughArrow(const Pointer& pointer) {
    if constexpr (std::is_constructible_v<bool, const Pointer&>) {
        return static_cast<bool>(pointer) ? pointer.operator->() : nullptr;
    } else {
        return pointer.operator->();
    }
}

}  // namespace genbindings::detail

#include "genbindings/restore_macros.h"

// Containers that a running call walks with iterators, and the calls that would pull them from under it.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/parts.h"

namespace genbindings {
namespace detail {

void noteWalk(Call& call, const void* container);
bool isWalked(const Call& call, const void* container);
/// `name` may be null.
void requireUnwalked(const Call& call, const void* container, const char* name);

template <class T>
using Pointee = decltype(*std::declval<const T&>().get());

template <class T>
const void* endOfRoute(const T* object) {
    return object;
}
/// Null if a pointer on the way is, or if the body has cast it.
template <class T, class Next, class Class, class... Rest>
const void* endOfRoute([[maybe_unused]] const T* object, [[maybe_unused]] Next Class::* member,
                       [[maybe_unused]] Rest... rest) {
    if (object == nullptr) return nullptr;
    if constexpr (std::is_convertible_v<const T*, const Class*>) {
        return detail::endOfRoute(std::addressof(static_cast<const Class*>(object)->*member), rest...);
    } else if constexpr (std::is_pointer_v<T>) {
        if constexpr (std::is_convertible_v<T, const Class*>) {
            return detail::endOfRoute(static_cast<const Class*>(*object), member, rest...);
        }
    } else if constexpr (kHas<Pointee, T>) {
        const auto pointer = object->get();
        return detail::endOfRoute(std::addressof(pointer), member, rest...);
    }
    return nullptr;
}

template <class First, class... Rest>
const void* containerAt(Call& call, int holder, First first, Rest... rest) {
    return detail::endOfRoute(detail::firstOnPath(call, holder, first), rest...);
}

/// Null if the map or the array has no such key.
template <class Key, class First, class... Rest>
const void* containerUnder(Call& call, const Key& key, int holder, First first, Rest... rest) {
    const auto* start = detail::firstOnPath(call, holder, first);
    if (start == nullptr) return nullptr;
    const auto& outer = (*start.*....*rest);
    using Outer = Plain<decltype(outer)>;
    if constexpr (kHas<MappedType, Outer>) {
        const auto found = outer.find(static_cast<typename Outer::key_type>(key));
        return found != outer.end() ? std::addressof(found->second) : nullptr;
    } else {
        const auto index = static_cast<std::size_t>(key);
        return index < std::size(outer) ? std::addressof(outer[index]) : nullptr;
    }
}

}  // namespace detail

// Holders and paths are as in parts.h, but a path may also lead through pointers.

/// Says that the call holds iterators into the member whenever it runs a script.
template <class... Path>
void walks(Call& call, int holder, const char* /*name*/, Path... path) {
    detail::noteWalk(call, detail::containerAt(call, holder, path...));
}

/// Refuses the call if one that is still running walks the member.
template <class... Path>
void resizes(Call& call, int holder, const char* name, Path... path) {
    if (call.outer != nullptr) detail::requireUnwalked(call, detail::containerAt(call, holder, path...), name);
}

// Likewise for the container that the member, a map or an array, has under a key.

template <class Key, class... Path>
void walksUnder(Call& call, const Key& key, int holder, const char* /*name*/, Path... path) {
    detail::noteWalk(call, detail::containerUnder(call, key, holder, path...));
}

template <class Key, class... Path>
void resizesUnder(Call& call, const Key& key, int holder, const char* name, Path... path) {
    if (call.outer != nullptr) detail::requireUnwalked(call, detail::containerUnder(call, key, holder, path...), name);
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

// Letting go where a body does not prove it: the members are looked at once the call has succeeded.
#pragma once
#include "genbindings/hide_macros.h"

#include <functional>
#include <tuple>
#include <vector>

#include "genbindings/parts.h"

namespace genbindings {

inline constexpr unsigned kForValue = 1U << 0U;  // only that argument may have left
inline constexpr unsigned kCalm = 1U << 1U;    // the call frees nothing, so a holder that Lua does not own will do too
inline constexpr unsigned kExact = 1U << 2U;   // each pointer leads into what is kept; otherwise all goes, or nothing
inline constexpr unsigned kSteady = 1U << 3U;  // what is absent cannot be on its way in, so a callback's call may look

/// The holder and the value are positions, and the place is named, as in effects.h.
struct Recheck {
    int holder;
    int value;
    unsigned how;
    const char* place;
};

namespace detail {

/// The pointers that a look finds.
struct Findings {
    const Handle* wanted;  // if not null, the look is only for its absence
    std::size_t stepsLeft;
    std::vector<const void*> pointers;
    bool isWhole = true;  // otherwise nothing is let go of
};

struct Look {
    const void* object;  // it may dangle, unless Lua knows it
    TypeKey objectType;
    TypeKey ownerType;  // the class that declares the members
    bool isSmall;       // they are plain pointers
    void (*search)(const void* object, const void* members, Findings& findings);
    const void* members;  // points to a tuple of pointers to members
};

void recheck(Call& call, const Recheck& what, const Look& look);
/// The address of the object as that class, or null.
void* partOfType(const Handle& handle, TypeKey type);

template <class C>
using FindsInOrder = std::enable_if_t<std::is_same_v<typename C::key_compare, std::less<typename C::value_type>>>;
template <class C>
using FindsByHash = std::enable_if_t<std::is_same_v<typename C::hasher, std::hash<typename C::value_type>>>;
template <class T>
inline constexpr bool kIsAnyPair = false;
template <class A, class B>
inline constexpr bool kIsAnyPair<std::pair<A, B>> = true;

template <class M>
void findWanted(const M& member, Findings& findings) {
    using Pointer = Plain<ElementOf<const M>>;
    const auto wanted = static_cast<Pointer>(partOfType(*findings.wanted, typeKey<typename PartOf<Pointer>::Type>));
    bool found = false;
    if constexpr (kHas<FindsInOrder, M> || kHas<FindsByHash, M>) {
        found = member.count(wanted) != 0;
    } else {
        for (const void* element : member) found = found || element == wanted;
    }
    findings.isWhole = wanted != nullptr && !found;
}

template <class M>
void findPointers([[maybe_unused]] const M& member, [[maybe_unused]] Findings& findings) {
    if constexpr (std::is_pointer_v<M>) {
        if (member != nullptr) findings.pointers.push_back(erased(member));
    } else if constexpr (kIsAnyPair<M>) {
        findPointers(member.first, findings);
        findPointers(member.second, findings);
    } else if constexpr (kIsOptional<M>) {
        if (member.has_value()) findPointers(*member, findings);
    } else if constexpr (kIsAdapter<M>) {
        findPointers(*static_cast<const typename M::container_type*>(AdapterLooker<M>::inner(addressOf(member))),
                     findings);
    } else if constexpr (kIsStandardRange<M> && Iterates<const M>::value && !kIsText<M>) {
        if constexpr (std::is_pointer_v<Plain<ElementOf<const M>>>) {
            if (findings.wanted != nullptr) return findWanted(member, findings);
        }
        for (const auto& element : member) {
            findings.isWhole = findings.stepsLeft != 0;
            if (!findings.isWhole) return;
            --findings.stepsLeft;
            findPointers(element, findings);
        }
    }
}

template <class Class, class... Ms>
void searchMembers(const void* object, const void* members, Findings& findings) {
    const auto search = [&](auto... member) {
        (findPointers(static_cast<const Class*>(object)->*member, findings), ...);
    };
    std::apply(search, *static_cast<const std::tuple<Ms Class::*...>*>(members));
}

template <class Class, class... Ms>
void recheckIn(Call& call, const Recheck& what, const void* object, TypeKey type, Ms Class::*... members) {
    const auto& kept = call.temporary<std::tuple<Ms Class::*...>>([&] { return std::tuple(members...); });
    recheck(call, what,
            {object, type, typeKey<Class>, (std::is_pointer_v<Ms> && ...), searchMembers<Class, Ms...>, &kept});
}

}  // namespace detail

/// The first member is the place, and the others are those whose pointers may come to it.
template <class Class, class... Ms>
void rechecks(Call& call, const Recheck& what, Ms Class::*... members) {
    detail::recheckIn(call, what, detail::holderAs(call, what.holder, typeKey<Class>), typeKey<Class>, members...);
}

/// For a member of the object to which the holder's member `via` points before the call.
template <class Pointer, class Holder, class M, class Class>
void rechecksVia(Call& call, const Recheck& what, Pointer Holder::* via, M Class::* member) {
    if (const Pointer* pointer = detail::firstOnPath(call, what.holder, via)) {
        detail::recheckIn(call, what, *pointer, typeKey<typename detail::PartOf<detail::Plain<Pointer>>::Type>, member);
    }
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

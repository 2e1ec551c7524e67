// How the runtime looks into a container, a pointer or an optional for the parts that it holds.
#pragma once
#include "genbindings/hide_macros.h"

#include <iterator>
#include <memory>
#include <optional>
#include <queue>
#include <stack>
#include <variant>

#include "genbindings/convert.h"

namespace genbindings::detail {

/// An index, or a map's key.
struct PartKey {
    std::int64_t number = 0;
    std::string_view text;
};

/// Returns whether to go on. `part` is null for an empty pointer.
using PartVisitor = bool (*)(void* context, const PartKey& key, void* part);

// Flags of a Shape.
inline constexpr unsigned kIndexed = 1U << 0U;
inline constexpr unsigned kNumberKeys = 1U << 1U;
inline constexpr unsigned kTextKeys = 1U << 2U;
inline constexpr unsigned kShifts = 1U << 3U;  // one element may take over the address of another
inline constexpr unsigned kContiguous = 1U << 4U;
inline constexpr unsigned kByPointer = 1U << 5U;

/// How to look into one type of member. The functions are null if it can hold no part.
struct Shape {
    TypeKey type;
    TypeKey part;
    std::uint32_t partSize;
    unsigned flags;
    std::size_t (*size)(void*);            // 0 where counting would mean walking
    void* (*find)(void*, const PartKey&);  // null without indices or keys
    void (*walk)(void*, bool lastOnly, PartVisitor, void* context);
};

template <class, template <class...> class Test, class... Ts>
inline constexpr bool kDetected = false;
template <template <class...> class Test, class... Ts>
inline constexpr bool kDetected<std::void_t<Test<Ts...>>, Test, Ts...> = true;
/// Whether `Test<Ts...>` compiles.
template <template <class...> class Test, class... Ts>
inline constexpr bool kHas = kDetected<void, Test, Ts...>;

template <class T>
using SizeOf = decltype(sizeof(T));
template <class C>
using IteratorOf = decltype(std::begin(std::declval<C&>()));
template <class C>
using ElementOf = decltype(*std::declval<IteratorOf<C>&>());
template <class C>
using Counts = decltype(std::size(std::declval<C&>()));
template <class C>
using Data = decltype(std::data(std::declval<C&>()));
template <class C>
using Jumps = decltype(std::declval<IteratorOf<C>>() + 1);
template <class C>
using StepsBack = decltype(--std::declval<decltype(std::end(std::declval<C&>()))&>());
template <class C>
using MappedType = typename C::mapped_type;
template <class C, class K>
using Finds = decltype(std::declval<C&>().find(std::declval<const K&>()) != std::declval<C&>().end());

/// The part that an element stands for: what it points to, or else itself.
template <class T, class = void>
struct PartOf {
    using Type = T;
    static void* in(const T& element) { return addressOf(element); }
};
template <class T>
struct PartOf<T*> {
    using Type = std::remove_cv_t<T>;
    static void* in(T* element) { return erased(element); }
};
template <class Pointer>
struct PartOfPointer {
    using Type = std::remove_cv_t<typename Pointer::element_type>;
    static void* in(const Pointer& element) { return erased(element.get()); }
};
template <class T, class Deleter>
struct PartOf<std::unique_ptr<T, Deleter>> : PartOfPointer<std::unique_ptr<T, Deleter>> {};
template <class T>
struct PartOf<std::shared_ptr<T>> : PartOfPointer<std::shared_ptr<T>> {};
/// An array or a function has no converter to ask.
template <class Pointer>
using ClassConverter = Converter<std::enable_if_t<std::is_class_v<Pointer>, Pointer>>;
template <class Pointer>
struct PartOf<Pointer, std::enable_if_t<ClassConverter<Pointer>::isUsersPointer>> {
    using Type = std::remove_cv_t<typename Converter<Pointer>::Element>;
    static void* in(const Pointer& element) { return erased(Converter<Pointer>::address(element)); }
};

template <class Element, class Part = typename PartOf<Element>::Type>
inline constexpr bool kHoldsPart = (std::is_class_v<Part> || std::is_union_v<Part> || std::is_array_v<Part>) &&
                                   !kIsText<Part> && kHas<SizeOf, Element>;

template <class Member, class Element, class Looker>
constexpr Shape shapeWith(unsigned flags) {
    using Part = typename PartOf<Element>::Type;
    constexpr bool byPointer = !std::is_same_v<Part, Element>;
    Shape shape{typeKey<Member>, typeKey<Part>, 1, 0, nullptr, nullptr, nullptr};
    if constexpr (kHoldsPart<Element>) {
        if constexpr (kHas<SizeOf, Part>) shape.partSize = sizeof(Part);
        shape.flags = byPointer ? (flags & ~(kShifts | kContiguous)) | kByPointer : flags;
        shape.size = Looker::size;
        shape.find = (flags & (kIndexed | kNumberKeys | kTextKeys)) != 0 ? Looker::find : nullptr;
        shape.walk = Looker::walk;
    }
    return shape;
}

template <class C, bool IsMap>
struct RangeLooker {
    static decltype(auto) valueOf(std::remove_reference_t<ElementOf<C>>& element) {
        if constexpr (IsMap) {
            return (element.second);
        } else {
            return (element);
        }
    }
    static constexpr unsigned flags() {
        if constexpr (IsMap) {
            using K = Plain<decltype(std::declval<ElementOf<C>>().first)>;
            // A number from a script may be out of range for an unscoped enum.
            constexpr bool isNumber = std::is_integral_v<K> || (std::is_enum_v<K> && !std::is_convertible_v<K, int>);
            return !kHas<Finds, C, K> ? 0 : (isNumber ? kNumberKeys : (std::is_same_v<K, std::string> ? kTextKeys : 0));
        } else {
            return kHas<Jumps, C> && kHas<Counts, C> ? kIndexed | kShifts | (kHas<Data, C> ? kContiguous : 0) : 0;
        }
    }
    static void* partIn(std::remove_reference_t<ElementOf<C>>& element) {
        return PartOf<Plain<decltype(valueOf(element))>>::in(valueOf(element));
    }
    static std::size_t size([[maybe_unused]] void* range) {
        if constexpr (kHas<Counts, C>) return static_cast<std::size_t>(std::size(*static_cast<C*>(range)));
        return 0;
    }
    static void* find(void* erasedRange, [[maybe_unused]] const PartKey& key) {
        [[maybe_unused]] C& range = *static_cast<C*>(erasedRange);
        if constexpr ((flags() & kIndexed) != 0) {
            if (static_cast<std::size_t>(key.number) < size(erasedRange))
                return partIn(*(std::begin(range) + key.number));
        } else if constexpr (flags() != 0) {
            using K = Plain<decltype(range.begin()->first)>;
            const auto found =
                range.find(static_cast<K>(std::get<flags() == kTextKeys ? 1 : 0>(std::pair(key.number, key.text))));
            if (found != range.end()) return partIn(*found);
        }
        return nullptr;
    }
    static void walk(void* erasedRange, bool lastOnly, PartVisitor visit, void* context) {
        C& range = *static_cast<C*>(erasedRange);
        auto at = std::begin(range);
        PartKey key;
        if (lastOnly) {
            if constexpr (kHas<StepsBack, C>) {
                if (at != std::end(range)) --(at = std::end(range));
                key.number = static_cast<std::int64_t>(size(erasedRange)) - 1;
            } else {
                return;
            }
        }
        for (; at != std::end(range); ++at, ++key.number) {
            if constexpr (flags() == kNumberKeys) key.number = static_cast<std::int64_t>((*at).first);
            if constexpr (flags() == kTextKeys) key = {0, (*at).first};
            if (!visit(context, key, partIn(*at)) || lastOnly) return;
            if constexpr (flags() == kNumberKeys) key.number = 0;
        }
    }
};

/// For a stack or a queue, whose container is a protected member.
template <class Adapter>
struct AdapterLooker : Adapter {
    using Looker = RangeLooker<typename Adapter::container_type, false>;

    static void* inner(void* adapter) { return addressOf(static_cast<Adapter*>(adapter)->*(&AdapterLooker::c)); }
    static std::size_t size(void* adapter) { return Looker::size(inner(adapter)); }
    static void* find(void* adapter, const PartKey& key) { return Looker::find(inner(adapter), key); }
    static void walk(void* adapter, bool lastOnly, PartVisitor visit, void* context) {
        Looker::walk(inner(adapter), lastOnly, visit, context);
    }
};

/// For a pointer, an optional or a variant, which holds one part at most.
template <class Box>
struct BoxLooker {
    template <class T>
    static std::pair<PartKey, void*> content(T& pointer) {
        return {{}, PartOf<T>::in(pointer)};
    }
    template <class T>
    static std::pair<PartKey, void*> content(std::optional<T>& box) {
        return {{}, box.has_value() ? PartOf<std::remove_cv_t<T>>::in(*box) : nullptr};
    }
    template <class... Ts>
    static std::pair<PartKey, void*> content(std::variant<Ts...>& box) {
        if (box.valueless_by_exception()) return {};
        return {{static_cast<std::int64_t>(box.index()), {}},
                std::visit([](auto& item) { return PartOf<Plain<decltype(item)>>::in(item); }, box)};
    }
    static std::size_t size(void* box) { return content(*static_cast<Box*>(box)).second != nullptr ? 1 : 0; }
    static void* find(void* box, const PartKey& wanted) {
        const auto [key, part] = content(*static_cast<Box*>(box));
        return key.number == wanted.number ? part : nullptr;
    }
    static void walk(void* box, bool /*lastOnly*/, PartVisitor visit, void* context) {
        const auto [key, part] = content(*static_cast<Box*>(box));
        visit(context, key, part);
    }
};

template <class T>
inline constexpr bool kIsOptional = false;
template <class T>
inline constexpr bool kIsOptional<std::optional<T>> = true;
template <class T>
inline constexpr bool kIsVariant = false;
template <class... Ts>
inline constexpr bool kIsVariant<std::variant<Ts...>> = true;

template <class T>
inline constexpr bool kIsAdapter = false;
template <class T, class C>
inline constexpr bool kIsAdapter<std::stack<T, C>> = true;
template <class T, class C>
inline constexpr bool kIsAdapter<std::queue<T, C>> = true;
template <class T, class C, class Order>
inline constexpr bool kIsAdapter<std::priority_queue<T, C, Order>> = true;

template <class C>
using Allocates = typename C::allocator_type;
template <class C>
using TupleSize = decltype(std::tuple_size<C>::value);
/// Any other class is looked into only if a rule says that it is a container.
template <class M>
inline constexpr bool kIsStandardRange = std::is_array_v<M> || kHas<Allocates, M> || kHas<TupleSize, M>;

template <class M>
struct Iterates : std::bool_constant<kHas<ElementOf, M>> {};

template <class M, bool IsRange, bool IsMap>
constexpr Shape makeShape() {
    if constexpr (kIsOptional<M>) {
        return shapeWith<M, std::remove_cv_t<typename M::value_type>, BoxLooker<M>>(kNumberKeys | kShifts);
    } else if constexpr (kIsVariant<M>) {
        return shapeWith<M, M, BoxLooker<M>>(kNumberKeys | kShifts);
    } else if constexpr (kIsAdapter<M>) {
        return shapeWith<M, typename M::value_type, AdapterLooker<M>>(AdapterLooker<M>::Looker::flags());
    } else if constexpr (!std::is_same_v<typename PartOf<M>::Type, M>) {
        return shapeWith<M, M, BoxLooker<M>>(kNumberKeys);
    } else if constexpr (std::conjunction_v<std::bool_constant<IsRange>, Iterates<M>>) {
        if constexpr (std::is_lvalue_reference_v<ElementOf<M>>) {
            using Looker = RangeLooker<M, IsMap>;
            return shapeWith<M, Plain<decltype(Looker::valueOf(std::declval<ElementOf<M>>()))>, Looker>(
                Looker::flags());
        }
    }
    return shapeWith<M, int, void>(0);
}

template <class M, bool IsRange = kIsStandardRange<M>, bool IsMap = kHas<MappedType, M>>
inline constexpr Shape shapeOf = makeShape<M, IsRange, IsMap>();

}  // namespace genbindings::detail

#include "genbindings/restore_macros.h"

// What a live view needs of its container, and how it hands out and replaces one element.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/ownership.h"
#include "genbindings/view_traits.h"

namespace genbindings {

// How a view is handed to Lua, beside kMutable and the like.
inline constexpr unsigned kKeepsNothing = 1U << 16U;
inline constexpr unsigned kOwnsPointees = 1U << 17U;
inline constexpr unsigned kOfSelf = 1U << 18U;  // a field, which is const if its object is

namespace detail {

/// Asks for a handle also to an object of a table class, since a write to a copy would be lost.
inline constexpr unsigned kInPlace = 1U << 19U;

enum class ViewKind : std::uint8_t { List, Fixed, Set, Map };

// Where a view's functions find what a script gave them.
inline constexpr int kKeyIndex = 2;
inline constexpr int kValueIndex = 3;

/// Gives an element's value a home of its own.
struct Extracted {
    void* object;
    void (*destroy)(void*);
};

/// `index` counts from 0, and means nothing to a map. A function is null where the container cannot do that.
struct ViewOps {
    const Shape* shape;
    ViewKind kind;
    bool jumps;  // to any index, in constant time
    bool holdsPointers;
    bool keyPoints;  // C++ stores the address of what it is given
    bool valuePoints;
    std::size_t (*size)(void*);
    void (*get)(Call&, Record& view, void*, std::size_t index);
    /// Adds the elements, or a map's keys, to the table on top of the stack, and returns how many. Lua may raise.
    lua_Integer (*list)(Call&, Record& view, void*);
    void (*copy)(Call&, void*);
    /// One past the end appends. Returns the part that was written, if it is one.
    void* (*set)(Call&, Record& view, void*, std::size_t index);
    void (*erase)(Call&, Record& view, void*, std::size_t index);
    /// For elements that cannot be copied.
    void (*swap)(void*, std::size_t, std::size_t);
};

Record* pushView(Call& call, void* container, const ViewOps& ops, unsigned how, const char* name);
/// Pushes what stands for a pointer, an optional or a variant as the lender of its part.
Record* pushPlace(Call& call, void* box, const Shape& shape, unsigned how, const char* name);
/// How the elements of a view, or the content of a box, are handed out.
unsigned accessTo(const Record& place);
/// Makes `part`, which may be null, an element of `place`.
void lendElement(Call& call, Record& place, Record* part, const PartKey& key, bool isPointee = false);
/// Goes before a write, once nothing can refuse it. If a script holds the `old` part, that gets the old value.
void beforeWrite(Call& call, Record& view, void* old, void* element, Extracted (*extract)(void* element));

template <class C, bool Readable>
constexpr ViewOps makeViewOps();
/// `Readable` says that Converter::get compiles for what the container holds.
template <class C, bool Readable>
inline constexpr ViewOps viewOpsOf = makeViewOps<C, Readable>();

template <bool Readable, class Value>
Record* pushLive(Call& call, Value& value, unsigned how, const char* name = nullptr);

/// Pushes an element or a box's content, as a part of its place.
template <bool Readable, class Value>
void pushPart(Call& call, Record& place, Value& value, const PartKey& key) {
    using T = Plain<Value>;
    if constexpr (kIsUnique<T>) {
        using Object = typename Converter<T>::Element;
        constexpr unsigned how = kAccess<Object> | kUnrooted | kInPlace;
        lendElement(call, place, call.pushObject(PartOf<T>::in(value), typeKey<std::remove_cv_t<Object>>, how), key);
    } else if constexpr (kIsObjectPointer<T>) {
        using Object = std::remove_pointer_t<T>;
        constexpr unsigned how = kAccess<Object> | kInPlace;
        lendElement(call, place, call.pushObject(erased(value), typeKey<std::remove_cv_t<Object>>, how), key, true);
    } else if constexpr (isLive<T>()) {
        lendElement(call, place, pushLive<Readable>(call, value, accessTo(place)), key);
    } else if constexpr (kInfallible<T>) {
        Converter<T>::push(call, value);
    } else {
        call.protect([&] { Converter<T>::push(call, std::as_const(value)); });
    }
}

/// Returns the record that stands for `value` itself.
template <bool Readable, class Value>
Record* pushLive(Call& call, Value& value, unsigned how, const char* name) {
    using T = Plain<Value>;
    if constexpr (std::is_const_v<std::remove_all_extents_t<Value>>) how &= ~kMutable;
    if constexpr (hasView<T>()) {
        return pushView(call, addressOf(value), viewOpsOf<T, Readable>, how, name);
    } else if constexpr (kIsObject<T>) {
        return call.pushObject(addressOf(value), typeKey<T>, (how & (kMutable | kUnrooted | kScoped)) | kInPlace);
    } else {
        Record& place = *pushPlace(call, addressOf(value), shapeOf<T>, how, name);
        if constexpr (kIsVariant<T>) {
            const PartKey key{static_cast<std::int64_t>(value.index()), {}};
            std::visit([&](auto& item) { pushPart<Readable>(call, place, item, key); }, value);
        } else if constexpr (kIsOptional<T>) {
            value.has_value() ? pushPart<Readable>(call, place, *value, {}) : lua_pushnil(call.L);
        } else {
            pushPart<Readable>(call, place, value, {});
        }
        lua_replace(call.L, -2);
        return &place;
    }
}

template <class T>
struct Movable {
    using Type = T;
    template <class Target>
    static void assign(Target& target, T& value) {
        target = std::move(value);
    }
};
template <class T, std::size_t N>
struct Movable<T[N]> {
    using Type = FixedArray<T, N>;
    static void assign(T (&target)[N], Type& value) { assignArray(target, value.items); }
};

template <class T, class Source>
using News = decltype(new T(std::declval<Source>()));

/// What can be done with one type of element.
template <class T, bool Readable>
struct Elementwise {
    using Value = typename Movable<T>::Type;

    static constexpr bool destroys() { return !kIsUnique<T> || kHas<SizeOf, typename PartOf<T>::Type>; }
    /// A move that may throw may be a copy in disguise, which would not compile.
    static constexpr bool onlyMoves() {
        if constexpr (kIsObject<T>) {
            return !Copyable<T>::value && std::is_nothrow_move_constructible_v<T> &&
                   !std::is_nothrow_copy_constructible_v<T>;
        }
        return kIsUnique<T>;
    }
    static constexpr bool reads() {
        if constexpr (kIsUnique<T>) {
            return destroys();
        } else {
            return onlyMoves() || (Readable && std::is_move_constructible_v<Value>);
        }
    }
    static constexpr bool assigns() {
        return reads() && (onlyMoves() ? std::is_nothrow_move_assignable_v<Value> : std::is_move_assignable_v<Value>);
    }

    static Value& read(Call& call, int index = kValueIndex) {
        if constexpr (kIsObject<T> && onlyMoves()) {
            return *static_cast<T*>(consumeObject(call, index, typeKey<T>));
        } else {
            return call.temporary<Value>([&] { return Converter<AsPart<Value>>::get(call, index); });
        }
    }
    /// `element` may be a proxy, or const.
    template <class Element>
    static void* partIn([[maybe_unused]] Element&& element) {
        if constexpr (std::is_lvalue_reference_v<Element> && kHoldsPart<T>) return PartOf<T>::in(element);
        return nullptr;
    }
    template <class Element>
    static void vacate(Call& call, Record& view, Element&& element) {
        using Source = std::remove_reference_t<Element>;
        void* old = partIn(std::forward<Element>(element));
        constexpr bool isFreedOtherwise = kIsUnique<T> && !kIsPlainUnique<T>;
        if constexpr (std::is_lvalue_reference_v<Element> && isLive<T>() && reads() && !isFreedOtherwise &&
                      !(onlyMoves() && std::is_const_v<Source>)) {
            beforeWrite(call, view, old, addressOf(element), extract<Source>);
        } else {
            beforeWrite(call, view, old, nullptr, nullptr);
        }
    }
    template <class Element>
    static void* assign(Call& call, Record& view, Element&& element, Value& value) {
        vacate(call, view, std::forward<Element>(element));
        if constexpr (std::is_lvalue_reference_v<Element>) {
            Movable<T>::assign(element, value);
        } else {
            element = std::move(value);
        }
        return partIn(std::forward<Element>(element));
    }
    template <class Element>
    static void push(Call& call, Record& view, Element&& element, std::size_t index) {
        if constexpr (std::is_lvalue_reference_v<Element> && std::is_same_v<Plain<Element>, T>) {
            pushPart<Readable>(call, view, element, {static_cast<std::int64_t>(index), {}});
        } else {
            call.protect([&] { Converter<T>::push(call, static_cast<T>(element)); });
        }
    }

private:
    template <class Source>
    static Extracted extract(void* element) {
        Source& old = *static_cast<Source*>(element);
        if constexpr (kIsUnique<T>) {
            return {erased(old.release()), deleteObject<typename PartOf<T>::Type>};
        } else if constexpr (std::is_array_v<T>) {
            auto copy = std::make_unique<Value>();
            assignArray(copy->items, old);
            return {copy.release(), deleteObject<Value>};
        } else if constexpr (kHas<News, T, T>) {
            return {new T(std::move(old)), deleteObject<T>};
        } else {
            return {new FixedArray<T, 1>{{T(std::move(old))}}, deleteObject<FixedArray<T, 1>>};
        }
    }
};

}  // namespace detail
}  // namespace genbindings

#include "genbindings/restore_macros.h"

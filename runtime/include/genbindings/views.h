// Live views of containers. Each type has one table of functions, and the runtime does the rest.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/view_elements.h"

namespace genbindings {
namespace detail {

template <class C, class T>
using PushesBack = decltype(std::declval<C&>().push_back(std::declval<T>()));
template <class C, class T>
using PushesBackInCamelCase = decltype(std::declval<C&>().pushBack(std::declval<T>()));
template <class C, class T>
using Inserts = decltype(std::declval<C&>().insert(std::declval<T>()));
template <class C, class T>
using Replaces = decltype(std::declval<C&>().replace(0, std::declval<T>()));
template <class C>
using PopsBack = decltype(std::declval<C&>().pop_back());
template <class C>
using PopsBackInCamelCase = decltype(std::declval<C&>().popBack());
template <class C, class What>
using Erases = decltype(std::declval<C&>().erase(std::declval<What>()));
template <class C>
using LinksForward = decltype(std::declval<C&>().before_begin());

template <class C>
std::size_t countOf(void* container) {
    C& elements = *static_cast<C*>(container);
    if constexpr (kHas<Counts, C>) {
        return static_cast<std::size_t>(std::size(elements));
    } else {
        std::size_t count = 0;
        for (auto at = std::begin(elements); at != std::end(elements); ++at) ++count;
        return count;
    }
}

template <class C>
void copyOf(Call& call, void* container) {
    Converter<C>::push(call, *static_cast<C*>(container));
}

template <class C, class T, bool Readable>
struct SequenceView {
    using Each = Elementwise<T, Readable>;
    static constexpr bool kLinked = kHas<LinksForward, C>;
    static constexpr bool kGrowsAtEnd = kLinked || kHas<PushesBack, C, T> || kHas<PushesBackInCamelCase, C, T>;
    static constexpr bool kIsSet = !kGrowsAtEnd && kHas<Inserts, C, T>;
    static constexpr bool kPops = kHas<PopsBack, C> || kHas<PopsBackInCamelCase, C>;
    static constexpr bool kAssigns =
        !kIsSet && Each::assigns() && !std::is_const_v<std::remove_reference_t<ElementOf<C>>> &&
        (std::is_lvalue_reference_v<ElementOf<C>> || !std::is_same_v<Plain<ElementOf<C>>, T>);

    static auto at(void* container, std::size_t index) {
        C& elements = *static_cast<C*>(container);
        if constexpr (kHas<Jumps, C>) {
            return std::begin(elements) + static_cast<std::ptrdiff_t>(index);
        } else {
            auto found = std::begin(elements);
            if constexpr (kHas<StepsBack, C> && kHas<Counts, C>) {
                if (std::size_t left = countOf<C>(container) - index; left < index) {
                    for (found = std::end(elements); left != 0; --left) --found;
                    return found;
                }
            }
            for (; index != 0; --index) ++found;
            return found;
        }
    }
    static auto before(C& elements, std::size_t index) {
        return std::next(elements.before_begin(), static_cast<std::ptrdiff_t>(index));
    }

    static void get(Call& call, Record& view, void* container, std::size_t index) {
        Each::push(call, view, *at(container, index), index);
    }
    static lua_Integer list(Call& call, Record& view, void* container) {
        std::size_t count = 0;
        for (auto&& element : *static_cast<C*>(container)) {
            Each::push(call, view, std::forward<decltype(element)>(element), count);
            lua::rawSetIndex(call.L, -2, static_cast<lua_Integer>(++count));
        }
        return static_cast<lua_Integer>(count);
    }
    static void* set(Call& call, Record& view, void* container, std::size_t index) {
        [[maybe_unused]] C& elements = *static_cast<C*>(container);
        auto& value = Each::read(call);
        const std::size_t size = countOf<C>(container);  // reading may have run a script
        if constexpr (kGrowsAtEnd || kIsSet) {
            if (index == size) {
                beforeWrite(call, view, nullptr, nullptr, nullptr);
                if constexpr (kLinked) {
                    elements.insert_after(before(elements, index), std::move(value));
                } else {
                    append(elements, std::move(value), Priority<2>());
                }
                return kIsSet ? nullptr : Each::partIn(*at(container, index));
            }
        }
        if (index >= size) call.fail("the container has changed meanwhile");
        if constexpr (kHas<Replaces, C, T> && std::is_pointer_v<T>) {  // it may count references
            Each::vacate(call, view, *at(container, index));
            elements.replace(static_cast<int>(index), value);
            return nullptr;
        } else if constexpr (kAssigns) {
            return Each::assign(call, view, *at(container, index), value);
        } else {
            call.fail("its elements cannot be assigned");
        }
    }
    static void erase(Call& call, Record& view, void* container, std::size_t index) {
        C& elements = *static_cast<C*>(container);
        Each::vacate(call, view, *at(container, index));
        if constexpr (kLinked) {
            elements.erase_after(before(elements, index));
        } else if constexpr (kIsSet || !kPops) {
            elements.erase(at(container, index));
        } else if constexpr (kHas<PopsBack, C>) {
            elements.pop_back();
        } else {
            elements.popBack();
        }
    }
    static void swap(void* container, std::size_t first, std::size_t second) {
        std::swap(*at(container, first), *at(container, second));
    }

    static constexpr void fill(ViewOps& ops) {
        ops.kind = kIsSet ? ViewKind::Set : (kGrowsAtEnd ? ViewKind::List : ViewKind::Fixed);
        ops.holdsPointers = kIsPointerLike<T>;
        ops.jumps = kHas<Jumps, C>;
        ops.valuePoints = anyWithin<Points, T>();
        ops.size = countOf<C>;
        ops.get = get;
        ops.list = list;
        constexpr bool erases = kHas<Erases, C, IteratorOf<C>> && (kIsSet || kAssigns);
        if constexpr (Each::reads()) ops.set = set;
        if constexpr (Each::destroys() && (kIsSet ? erases : kGrowsAtEnd && (kLinked || kPops || erases))) {
            ops.erase = erase;
        }
        if constexpr (Each::onlyMoves() && kAssigns) ops.swap = swap;
    }
};

template <class C, class K, class V, bool Readable>
struct MapView {
    using Each = Elementwise<V, Readable>;
    using Keys = Elementwise<K, true>;
    static constexpr bool kErases = kHas<Erases, C, const K&> || kHas<Erases, C, IteratorOf<C>>;

    static auto find(C& entries, const K& key) {
        if constexpr (kHas<Finds, C, K>) {
            return entries.find(key);
        } else {
            auto at = entries.begin();
            while (at != entries.end() && !((*at).first == key)) ++at;
            return at;
        }
    }
    static void remove(C& entries, const K& key) {
        if constexpr (kHas<Erases, C, const K&>) {
            entries.erase(key);
        } else {
            entries.erase(find(entries, key));
        }
    }

    static void get(Call& call, Record& view, void* container, std::size_t /*index*/) {
        C& entries = *static_cast<C*>(container);
        if (match<K>(call, kKeyIndex) >= kNoMatch) return lua_pushnil(call.L);
        const K& key = Keys::read(call, kKeyIndex);
        auto found = find(entries, key);
        if (found == entries.end()) return lua_pushnil(call.L);
        if constexpr (kHas<AsMultimap, C>) {  // a copy, so it must refuse writes
            auto values = std::make_unique<V>();
            for (auto [at, end] = entries.equal_range(key); at != end; ++at) values->push_back(at->second);
            Record& copy = *pushLive<Readable>(call, *values, kUnrooted);
            giveObject(call, copy, values.release(), deleteObject<V>);
        } else {
            Each::push(call, view, (*found).second, 0);
        }
    }
    static lua_Integer list(Call& call, Record& /*view*/, void* container) {
        C& entries = *static_cast<C*>(container);
        lua_Integer count = 0;
        for (auto at = entries.begin(); at != entries.end(); ++at) {
            if constexpr (kHas<AsMultimap, C>) {
                if (entries.equal_range(at->first).first != at) continue;
            }
            Converter<K>::push(call, std::as_const((*at).first));
            lua::rawSetIndex(call.L, -2, ++count);
        }
        return count;
    }
    static void* set(Call& call, Record& view, void* container, std::size_t /*index*/) {
        C& entries = *static_cast<C*>(container);
        const K& key = Keys::read(call, kKeyIndex);
        auto& value = Each::read(call);
        if constexpr (kHas<AsMultimap, C>) {
            beforeWrite(call, view, nullptr, nullptr, nullptr);
            entries.erase(key);
            for (auto&& item : value) entries.emplace(key, std::move(item));
            return nullptr;
        } else {
            if (auto found = find(entries, key); found == entries.end()) {
                beforeWrite(call, view, nullptr, nullptr, nullptr);
            } else if constexpr (Each::assigns() && (kHas<MappedType, C> || !kErases)) {
                return Each::assign(call, view, (*found).second, value);
            } else if constexpr (kErases) {  // a user's map may count references
                Each::vacate(call, view, (*found).second);
                remove(entries, key);
            } else {
                call.fail("its values cannot be assigned");
            }
            put(entries, K(key), std::move(value), Priority<2>());
            const auto added = find(entries, key);
            return added != entries.end() ? Each::partIn((*added).second) : nullptr;
        }
    }
    static void erase(Call& call, Record& view, void* container, std::size_t /*index*/) {
        C& entries = *static_cast<C*>(container);
        const K& key = Keys::read(call, kKeyIndex);
        auto found = find(entries, key);
        if (found == entries.end()) return;
        if constexpr (kHas<AsMultimap, C>) {
            beforeWrite(call, view, nullptr, nullptr, nullptr);
        } else {
            Each::vacate(call, view, (*found).second);
        }
        remove(entries, key);
    }

    static constexpr void fill(ViewOps& ops) {
        ops.shape = &shapeOf<C, true, true>;
        ops.kind = ViewKind::Map;
        ops.keyPoints = anyWithin<Points, K>();
        ops.valuePoints = anyWithin<Points, V>();
        ops.size = countOf<C>;
        ops.get = get;
        ops.list = list;
        if constexpr (Each::reads() && !std::is_array_v<V>) ops.set = set;
        if constexpr (Each::destroys() && kErases) ops.erase = erase;
    }
};

/// A pair or a tuple.
template <class C, bool Readable, class = std::make_index_sequence<std::tuple_size_v<C>>>
struct TupleView;
template <class C, bool Readable, std::size_t... I>
struct TupleView<C, Readable, std::index_sequence<I...>> {
    template <class Visit>
    static void at(void* tuple, std::size_t index, Visit visit) {
        ((index == I ? visit(std::get<I>(*static_cast<C*>(tuple))) : void()), ...);
    }

    static void get(Call& call, Record& view, void* tuple, std::size_t index) {
        at(tuple, index, [&](auto& item) {
            using T = Plain<decltype(item)>;
            if constexpr (kIsUnique<T>) {
                lendElement(call, view, pushLive<Readable>(call, item, accessTo(view)), {});
            } else {
                pushPart<Readable>(call, view, item, {});
            }
        });
    }
    static lua_Integer list(Call& call, Record& view, void* tuple) {
        for (std::size_t index = 0; index != sizeof...(I); ++index) {
            get(call, view, tuple, index);
            lua::rawSetIndex(call.L, -2, static_cast<lua_Integer>(index + 1));
        }
        return sizeof...(I);
    }
    static void* set(Call& call, Record& view, void* tuple, std::size_t index) {
        void* written = nullptr;
        at(tuple, index, [&](auto& item) {
            using Each = Elementwise<Plain<decltype(item)>, Readable>;
            if constexpr (Each::assigns() && !std::is_const_v<std::remove_reference_t<decltype(item)>>) {
                written = Each::assign(call, view, item, Each::read(call));
            } else {
                call.fail("that element cannot be assigned");
            }
        });
        return written;
    }

    static constexpr void fill(ViewOps& ops) {
        ops.kind = ViewKind::Fixed;
        ops.valuePoints = anyWithin<Points, C>();
        ops.size = [](void*) { return sizeof...(I); };
        ops.get = get;
        ops.list = list;
        ops.set = set;
    }
};

template <class C, bool Readable>
constexpr ViewOps makeViewOps() {
    ViewOps ops{};
    if constexpr (std::is_array_v<C>) {
        SequenceView<C, Plain<std::remove_extent_t<C>>, Readable>::fill(ops);
    } else if constexpr (kHas<AsSequence, C>) {
        SequenceView<C, std::remove_cv_t<decltype(untag(AsSequence<C>()))>, Readable>::fill(ops);
    } else if constexpr (kHas<AsMap, C>) {
        using Entry = decltype(untag(AsMap<C>()));
        MapView<C, typename Entry::first_type, typename Entry::second_type, Readable>::fill(ops);
    } else {
        TupleView<C, Readable>::fill(ops);
    }
    if constexpr (!kHas<AsMap, C>) ops.shape = &shapeOf<C, true, false>;
    if constexpr (!anyWithin<CannotCopy, C>()) ops.copy = copyOf<C>;
    return ops;
}

template <class T>
struct Viewed<T, std::enable_if_t<hasView<T>()>> : std::true_type {
    static void push(Call& call, T& container, unsigned how) { pushLive<true>(call, container, kMutable | how); }
};

/// Whether a view of it could outlast what it looks at.
bool isTransient(Call& call, const void* address);
void prepareAssignment(Call& call, void* container, TypeKey type);
void keepAs(Record& view, const char* place);

}  // namespace detail

/// Pushes a container, or a box such as an optional, so that writes reach it. `name` is the member's, if it is one.
/// Unless it is `Readable`, a script can change the elements but not replace them. `keptAs` is the place, as in
/// effects.h, of a field that lets go of what it no longer points to.
template <bool Readable = true, class Value>
int live(Call& call, Value& value, const char* name = nullptr, unsigned how = 0, const char* keptAs = nullptr) {
    if constexpr (detail::isLive<detail::Plain<Value>>()) {
        if (!detail::isTransient(call, detail::addressOf(value))) {
            const bool isConst = (how & kOfSelf) != 0 && call.selfIsConst();
            // GCC casts no void* to an array of restricted pointers.
            auto& plain = *static_cast<typename detail::Unrestricted<Value>::Type*>(detail::addressOf(value));
            detail::Record* view =
                detail::pushLive<Readable>(call, plain, isConst ? how : how | detail::kMutable, name);
            if (keptAs != nullptr) detail::keepAs(*view, keptAs);
            return 1;
        }
    }
    call.protect([&] { Converter<detail::Plain<Value>>::push(call, value); });
    return 1;
}

/// Goes first in the setter of a field that has a view, so that `a.x, a.y = a.y, a.x` swaps.
template <class Container>
void beforeAssigning(Call& call, Container& field) {
    detail::prepareAssignment(call, detail::addressOf(field), typeKey<Container>);
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

// Smart pointers, and raw pointers that carry ownership.
#pragma once
#include "genbindings/hide_macros.h"

#include <memory>

#include "genbindings/boxes.h"

namespace genbindings {
namespace detail {

/// Takes an object away from Lua. Null for nil, and while the call only rehearses.
void* takeObject(Call& call, int index, TypeKey key, unsigned how, bool deletesDerived);
/// Checks that a script's object may be moved from, and destroys what is left of it after the call.
void* consumeObject(Call& call, int index, TypeKey key);
/// Lua's share of the object at a stack index. Empty for an object that C++ owns.
std::shared_ptr<void> shareOf(Call& call, int index);
[[noreturn]] void refuseBorrowed(Call& call, int index);
/// Gives Lua an object that it has just been shown.
void giveObject(Call& call, Record& record, void* object, void (*destroy)(void*), bool inferred = false);
/// Likewise for one that `delete` must not free.
void giveForeign(Call& call, Record& record, void* object, void (*destroy)(void*));
void giveShare(Call& call, Record& record, std::shared_ptr<void>&& share, bool isBox = false);
void requireUnused(Call& call, void* object, TypeKey key);
/// Pushes a counted object, and drops the reference that a function gave its caller.
void pushAndRelease(Call& call, void* object, TypeKey key, unsigned how);

template <class T, class = void>
inline constexpr bool kKnowsItsShare = false;
template <class T>
inline constexpr bool kKnowsItsShare<T, std::void_t<decltype(std::declval<T&>().weak_from_this().lock())>> = true;

/// A deleter that can be switched off, so that an object which only Lua shares can still be moved.
struct Disposer {
    void (*destroy)(void*);
    void operator()(void* object) const {
        if (destroy != nullptr) destroy(object);
    }
};

template <class T>
void shareNew(void* object, void* sharedPointer) {
    *static_cast<std::shared_ptr<void>*>(sharedPointer) =
        std::shared_ptr<T>(static_cast<T*>(object), Disposer{deleteObject<T>});
}

template <class T>
Record* pushUnrooted(Call& call, T* object) {
    return call.pushObject(erased(object), typeKey<std::remove_cv_t<T>>, kAccess<T> | kUnrooted);
}

}  // namespace detail

/// Objects of such a class are shared from birth, so that shared_from_this() works.
template <class T>
inline constexpr HeapInfo sharedOnHeap{detail::allocate<T>, detail::deallocate<T>, detail::deleteObject<T>,
                                       detail::shareNew<T>};

/// For ClassInfo::findShare, so that a raw pointer to such an object comes with a share.
template <class T>
void findShare(void* object, void* sharedPointer) {
    if constexpr (detail::kKnowsItsShare<T>) {
        if (auto share = static_cast<T*>(object)->weak_from_this().lock()) {
            *static_cast<std::shared_ptr<void>*>(sharedPointer) = std::shared_ptr<void>(share, object);
        }
    }
}

// A smart pointer's Converter derives from one of the next three, and adds `address(pointer)`. `Related` are the
// same template's pointers to bases and subclasses. With `TakesNew`, it frees what `new` has made.

/// For a pointer to a number or a string, which crosses as a copy of that.
template <class Pointer, class T>
struct PointeeConverter {
    using Value = std::remove_cv_t<T>;

    static Pointer get(Call& call, int index) {
        if (call.isNull(index)) return detail::emptyPointer<Pointer>(call);
        return Pointer(new Value(Converter<Value>::get(call, index)));
    }
    static int match(Call& call, int index) { return call.isNull(index) ? 1 : detail::match<Value>(call, index) + 1; }
    static void push(Call& call, const Pointer& pointer) {
        const Value* value = Converter<Pointer>::address(pointer);
        value != nullptr ? Converter<Value>::push(call, *value) : lua_pushnil(call.L);
    }
};

template <class Pointer, class T, bool TakesNew, class... Related>
struct UniqueConverter {
    using Element = T;
    using Object = std::remove_cv_t<T>;
    static constexpr bool isUnique = true;
    static constexpr bool isUsersPointer = !detail::kIsStandardUnique<Pointer>;
    static constexpr bool kIsPlain = std::is_same_v<Pointer, std::unique_ptr<T>>;
    static constexpr bool detachable() { return false; }

    static Pointer get(Call& call, int index) {
        if constexpr (kIsPlain) {
            return takeNew(call, index);
        } else {
            if (call.object(index, typeKey<Object>, Converter<T*>::kHow | detail::kCopied) == nullptr) {
                return detail::emptyPointer<Pointer>(call);
            }
            detail::Box* box = detail::boxAt(call, index);
            return box != nullptr ? unbox<Pointer, Related...>(call, index, box) : takeNew(call, index);
        }
    }
    static int match(Call& call, int index) { return Converter<T*>::match(call, index) + 2; }
    static void push(Call& call, const Pointer& pointer) {
        call.pushObject(detail::erased(Converter<Pointer>::address(pointer)), typeKey<Object>,
                        detail::kAccess<T> | detail::scopeOf(call));
    }
    static void push(Call& call, Pointer&& pointer) {
        detail::Record* record = detail::pushUnrooted<T>(call, Converter<Pointer>::address(pointer));
        if (record == nullptr) return;
        if constexpr (kIsPlain) {
            detail::giveObject(call, *record, detail::erased(pointer.release()), detail::deleteObject<Object>);
        } else {
            detail::giveShare(call, *record, detail::makeBox(std::move(pointer), true), true);
        }
    }

private:
    static Pointer takeNew(Call& call, int index) {
        if constexpr (TakesNew) {
            void* object =
                detail::takeObject(call, index, typeKey<Object>, Converter<T*>::kHow, std::has_virtual_destructor_v<T>);
            return object != nullptr ? Pointer(static_cast<T*>(object)) : detail::emptyPointer<Pointer>(call);
        } else {
            detail::refuseOtherPointer(call, index);
        }
    }

    template <class Held, class... Others>
    static Pointer unbox(Call& call, int index, detail::Box* box) {
        if constexpr (std::is_convertible_v<Held, Pointer>) {
            if (Held* held = detail::pointerIn<Held>(box)) {
                if (!detail::mayEmptyBox(call, index)) return detail::emptyPointer<Pointer>(call);
                Pointer pointer = std::move(*held);
                detail::dropEmptyBox(call, index);
                return pointer;
            }
        }
        if constexpr (sizeof...(Others) != 0) {
            return unbox<Others...>(call, index, box);
        } else {
            detail::refuseOtherPointer(call, index);
        }
    }
};

/// With `Intrusive`, the count is in the object, so any raw pointer to it makes a valid one.
template <class Pointer, class T, bool TakesNew, bool Intrusive, class... Related>
struct SharedConverter {
    using Element = T;
    static constexpr bool isUsersPointer = true;
    static constexpr bool kTakesNew = TakesNew;

    static Pointer get(Call& call, int index) {
        T* object = Converter<T*>::get(call, index);
        if (object == nullptr) return detail::emptyPointer<Pointer>(call);
        if constexpr (Intrusive) {
            if (const auto counter = detail::counterAt(call, index); counter.info != nullptr) {
                return countedPointer(object, counter);
            }
        }
        if (detail::boxAt(call, index) == nullptr && !(boxIfExactly<Related>(call, index) || ...)) {
            boxNew<Pointer>(call, index, false);
        }
        Pointer pointer = copyFromBox<Pointer, Related...>(call, index, object);
        detail::noteCopy(call, index);
        return pointer;
    }
    static int match(Call& call, int index) { return Converter<T*>::match(call, index) + 1; }
    template <class Value>
    static void push(Call& call, Value&& pointer) {
        detail::Record* record = detail::pushUnrooted<T>(call, Converter<Pointer>::address(pointer));
        if (record == nullptr || detail::isOwned(*record)) return;
        detail::giveShare(call, *record, detail::makeBox<Pointer>(std::forward<Value>(pointer), false, Intrusive),
                          true);
    }

private:
    /// Some constructors take over a reference rather than adding one.
    static Pointer countedPointer(T* object, detail::Counter counter) {
        const auto count = counter.info->retain != nullptr ? counter.info->count : nullptr;
        const long before = count != nullptr ? count(counter.object) : 0;
        Pointer pointer(object);
        if (count != nullptr && count(counter.object) == before) counter.info->retain(counter.object);
        return pointer;
    }

    template <class Held>
    static void boxNew(Call& call, int index, [[maybe_unused]] bool exact) {
        if constexpr (Converter<Held>::kTakesNew) {
            using Made = typename Converter<Held>::Element;
            detail::requireNew(call, index, typeKey<std::remove_cv_t<Made>>,
                               exact || std::has_virtual_destructor_v<Made>);
            detail::putInBox(call, index, detail::makeBox(Held(Converter<Made*>::get(call, index)), false, Intrusive));
        } else {
            detail::refuseOtherPointer(call, index);
        }
    }

    /// A pointer to the object's own class can later become one to any base.
    template <class Held>
    static bool boxIfExactly([[maybe_unused]] Call& call, [[maybe_unused]] int index) {
        if constexpr (std::is_convertible_v<const Held&, Pointer> && Converter<Held>::kTakesNew) {
            if (!detail::isExactly(call, index, typeKey<typename Converter<Held>::Element>)) return false;
            boxNew<Held>(call, index, true);
            return true;
        } else {
            return false;
        }
    }

    template <class Held, class... Others>
    static Pointer copyFromBox(Call& call, int index, T* object) {
        detail::Box* box = detail::boxAt(call, index);
        if (const Held* held = detail::pointerIn<Held>(box)) {
            if constexpr (std::is_convertible_v<typename Converter<Held>::Element*, T*> &&
                          std::is_convertible_v<const Held&, Pointer>) {
                return *held;
            } else if constexpr (!Intrusive && std::is_constructible_v<Pointer, const Held&, T*>) {
                return Pointer(*held, object);
            }
        }
        if constexpr (sizeof...(Others) != 0) {
            return copyFromBox<Others...>(call, index, object);
        } else {
            if constexpr (Intrusive) {
                if (box->intrusive) return Pointer(object);
            }
            detail::refuseOtherPointer(call, index);
        }
    }
};

namespace detail {

template <class T>
inline constexpr bool kIsPointee =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::is_same_v<std::remove_cv_t<T>, std::string>;

/// Lua's own share is a std::shared_ptr, so this one needs no box.
template <class T>
struct StandardShared {
    static std::shared_ptr<T> get(Call& call, int index) {
        T* object = Converter<T*>::get(call, index);
        if (object == nullptr) return nullptr;
        if (std::shared_ptr<void> share = shareOf(call, index)) return {share, object};
        if constexpr (kKnowsItsShare<T>) {
            if (auto share = object->weak_from_this().lock()) return {share, object};
        }
        refuseBorrowed(call, index);
    }
    static int match(Call& call, int index) { return Converter<T*>::match(call, index) + 1; }
    static void push(Call& call, const std::shared_ptr<T>& pointer) {
        if (Record* record = pushUnrooted(call, pointer.get())) {
            giveShare(call, *record, {pointer, erased(pointer.get())});
        }
    }
    static void push(Call& call, std::shared_ptr<T>&& pointer) {
        if (Record* record = pushUnrooted(call, pointer.get())) {
            std::shared_ptr<void> share(pointer, erased(pointer.get()));
            pointer.reset();  // so that the count shows whether Lua has the only share
            giveShare(call, *record, std::move(share));
        }
    }
};

}  // namespace detail

template <class T, class Deleter>
struct Converter<std::unique_ptr<T, Deleter>>
    : std::conditional_t<
          detail::kIsPointee<T>, PointeeConverter<std::unique_ptr<T, Deleter>, T>,
          UniqueConverter<std::unique_ptr<T, Deleter>, T, std::is_same_v<Deleter, std::default_delete<T>>>> {
    static T* address(const std::unique_ptr<T, Deleter>& pointer) { return pointer.get(); }
};

template <class T>
struct Converter<std::shared_ptr<T>>
    : std::conditional_t<detail::kIsPointee<T>, PointeeConverter<std::shared_ptr<T>, T>, detail::StandardShared<T>> {
    static T* address(const std::shared_ptr<T>& pointer) { return pointer.get(); }
};

template <class Pointer>
auto* addressIn(const Pointer& pointer) {
    return Converter<Pointer>::address(pointer);
}

template <class T>
struct Converter<std::weak_ptr<T>> {
    using Shared = Converter<std::shared_ptr<T>>;

    static std::weak_ptr<T> get(Call& call, int index) { return Shared::get(call, index); }
    static int match(Call& call, int index) { return Shared::match(call, index) + 1; }
    static void push(Call& call, const std::weak_ptr<T>& pointer) {
        Shared::push(call, call.temporary<std::shared_ptr<T>>([&] { return pointer.lock(); }));
    }
};

/// For a parameter that is a const reference to a unique pointer, and so can only look at the object.
template <class Pointer>
struct Lent {
    explicit Lent(const Pointer& boxed) : pointer(boxed) {}
    template <class Make>
    Lent(std::in_place_t /*tag*/, Make make) : pointer(*::new (memory_) Pointer(make())) {}
    Lent(const Lent&) = delete;
    Lent& operator=(const Lent&) = delete;
    ~Lent() {}  // NOLINT(modernize-use-equals-default): the call must own it, and the pointer must not be destroyed

    const Pointer& pointer;

private:
    alignas(Pointer) unsigned char memory_[sizeof(Pointer)];
};

template <class Pointer>
struct Converter<Lent<Pointer>> {
    using T = typename Converter<Pointer>::Element;

    static Lent<Pointer> get(Call& call, int index) {
        T* object = Converter<T*>::get(call, index);
        if (object == nullptr) return {std::in_place, [&] { return detail::emptyPointer<Pointer>(call); }};
        if (const Pointer* boxed = detail::pointerIn<Pointer>(detail::boxAt(call, index))) return Lent<Pointer>(*boxed);
        if constexpr (std::is_constructible_v<Pointer, T*>) {
            return {std::in_place, [&] { return Pointer(object); }};
        } else {
            detail::refuseOtherPointer(call, index);
        }
    }
    static int match(Call& call, int index) { return Converter<T*>::match(call, index) + 1; }
};

/// Checks an argument that moves objects, so that a refused call moves none of them.
template <class Parameter>
void rehearse(Call& call, int position) {
    call.flags |= detail::kRehearsing;
    Converter<Parameter>::get(call, call.stackIndex(position));
    call.flags &= ~detail::kRehearsing;
}

/// Refuses the call if an outer one is using the object, which this one would destroy.
template <class T>
void requireUnused(Call& call, const T* object) {
    detail::requireUnused(call, detail::erased(object), typeKey<T>);
}

/// An object that cannot be copied, for a parameter that takes it by value.
template <class T>
T& consume(Call& call, int position) {
    return *static_cast<T*>(detail::consumeObject(call, call.stackIndex(position), typeKey<T>));
}

/// A raw pointer whose ownership passes. On the way out, Lua will delete the object.
template <class T, bool Inferred = false>
struct Owned {
    T* pointer;
};

/// A result that its body shows to be the caller's alone. It is Lua's until it `escapes`.
template <class T>
using Fresh = Owned<T, true>;

template <class T, bool Inferred>
struct Converter<Owned<T, Inferred>> {
    static constexpr bool infallible = true;

    static Owned<T, Inferred> get(Call& call, int index) {
        return {Converter<std::unique_ptr<T>>::get(call, index).release()};
    }
    static int match(Call& call, int index) { return Converter<T*>::match(call, index); }
    static void push(Call& call, Owned<T, Inferred> owned) {
        std::unique_ptr<void, void (*)(void*)> guard(detail::erased(owned.pointer),
                                                     detail::deleteObject<std::remove_cv_t<T>>);
        call.flags |= kHoldsObjects;
        if (detail::Record* record = detail::pushUnrooted(call, owned.pointer)) {
            detail::giveObject(call, *record, guard.release(), guard.get_deleter(), Inferred);
        }
    }
};

/// Pushes a result that a function must free. Text is copied and freed at once, and an object is Lua's.
template <class T>
int pushFreedBy(Call& call, T* result, void (*destroy)(void*)) {
    std::unique_ptr<void, void (*)(void*)> guard(detail::erased(result), destroy);
    call.flags |= kHoldsObjects;
    if constexpr (std::is_arithmetic_v<T>) {
        call.push(reinterpret_cast<const char*>(result));
    } else if (detail::Record* record = detail::pushUnrooted(call, result)) {
        detail::giveForeign(call, *record, guard.release(), destroy);
    }
    return 1;
}

/// For a result whose elements are copied.
template <class T>
void freeAfterCall(Call& call, T* result, void (*destroy)(void*)) {
    using Guard = std::unique_ptr<void, void (*)(void*)>;
    Guard guard(detail::erased(result), destroy);
    call.temporary<Guard>([&] { return std::move(guard); });
}

/// Pushes a counted object of which the caller has been given one reference.
template <class T>
int pushRetained(Call& call, T* object) {
    detail::pushAndRelease(call, detail::erased(object), typeKey<std::remove_cv_t<T>>, detail::kAccess<T>);
    return 1;
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

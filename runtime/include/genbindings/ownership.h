// Smart pointers, and raw pointers that carry ownership.
#pragma once
#include "genbindings/hide_macros.h"

#include <memory>

#include "genbindings/convert.h"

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
void giveShare(Call& call, Record& record, std::shared_ptr<void>&& share);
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

template <class T, class Deleter>
struct Converter<std::unique_ptr<T, Deleter>> {
    using Pointer = std::unique_ptr<T, Deleter>;
    static constexpr bool detachable() { return false; }

    static Pointer get(Call& call, int index) {
        return Pointer(static_cast<T*>(detail::takeObject(call, index, typeKey<std::remove_cv_t<T>>,
                                                          Converter<T*>::kHow, std::has_virtual_destructor_v<T>)));
    }
    static int match(Call& call, int index) { return Converter<T*>::match(call, index) + 2; }
    static void push(Call& call, const Pointer& pointer) {
        call.pushObject(detail::erased(pointer.get()), typeKey<std::remove_cv_t<T>>,
                        detail::kAccess<T> | detail::scopeOf(call));
    }
    static void push(Call& call, Pointer&& pointer) {
        detail::Record* record = detail::pushUnrooted(call, pointer.get());
        if (record == nullptr) return;
        if constexpr (std::is_same_v<Deleter, std::default_delete<T>>) {
            detail::giveObject(call, *record, detail::erased(pointer.release()),
                               detail::deleteObject<std::remove_cv_t<T>>);
        } else {
            detail::giveShare(call, *record, std::make_shared<Pointer>(std::move(pointer)));
        }
    }
};

template <class T>
struct Converter<std::shared_ptr<T>> {
    static std::shared_ptr<T> get(Call& call, int index) {
        T* object = Converter<T*>::get(call, index);
        if (object == nullptr) return nullptr;
        if (std::shared_ptr<void> share = detail::shareOf(call, index)) return {share, object};
        if constexpr (detail::kKnowsItsShare<T>) {
            if (auto share = object->weak_from_this().lock()) return {share, object};
        }
        detail::refuseBorrowed(call, index);
    }
    static int match(Call& call, int index) { return Converter<T*>::match(call, index) + 1; }
    static void push(Call& call, const std::shared_ptr<T>& pointer) {
        if (detail::Record* record = detail::pushUnrooted(call, pointer.get())) {
            detail::giveShare(call, *record, {pointer, detail::erased(pointer.get())});
        }
    }
    static void push(Call& call, std::shared_ptr<T>&& pointer) {
        if (detail::Record* record = detail::pushUnrooted(call, pointer.get())) {
            std::shared_ptr<void> share(pointer, detail::erased(pointer.get()));
            pointer.reset();  // so that the count shows whether Lua has the only share
            detail::giveShare(call, *record, std::move(share));
        }
    }
};

template <class T>
struct Converter<std::weak_ptr<T>> {
    using Shared = Converter<std::shared_ptr<T>>;

    static std::weak_ptr<T> get(Call& call, int index) { return Shared::get(call, index); }
    static int match(Call& call, int index) { return Shared::match(call, index) + 1; }
    static void push(Call& call, const std::weak_ptr<T>& pointer) {
        Shared::push(call, call.temporary<std::shared_ptr<T>>([&] { return pointer.lock(); }));
    }
};

/// For a `const std::unique_ptr<T>&` parameter, which can only look at the object.
template <class Pointer>
struct Lent {
    explicit Lent(typename Pointer::pointer object) : pointer(object) {}
    Lent(const Lent&) = delete;
    Lent& operator=(const Lent&) = delete;
    ~Lent() { static_cast<void>(pointer.release()); }

    Pointer pointer;
};

template <class Pointer>
struct Converter<Lent<Pointer>> {
    using Raw = Converter<typename Pointer::pointer>;

    static Lent<Pointer> get(Call& call, int index) { return Lent<Pointer>(Raw::get(call, index)); }
    static int match(Call& call, int index) { return Raw::match(call, index) + 1; }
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

/// Pushes a counted object of which the caller has been given one reference.
template <class T>
int pushRetained(Call& call, T* object) {
    detail::pushAndRelease(call, detail::erased(object), typeKey<std::remove_cv_t<T>>, detail::kAccess<T>);
    return 1;
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

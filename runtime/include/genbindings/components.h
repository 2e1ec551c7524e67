// Components: objects that a template finds by their class and a key, in storage that may move them at any time.
#pragma once
#include "genbindings/hide_macros.h"

#include <memory>
#include <string>
#include <tuple>

#include "genbindings/convert.h"

namespace genbindings {

/// A parameter that takes the class itself, as in `world:find(Health, entity)`.
template <class T>
struct ClassOf {};

/// The holder's position, for a function that takes none.
inline constexpr int kNoHolder = -1;

namespace detail {

bool isClassAt(Call& call, int index, TypeKey key);
[[noreturn]] void refuseClass(Call& call, int index, TypeKey key);
[[noreturn]] void refuseComponent(Call& call, TypeKey key, bool exists);

/// Looks for one component again.
struct Finder {
    Finder() = default;
    Finder(const Finder&) = delete;
    Finder& operator=(const Finder&) = delete;
    virtual ~Finder() = default;
    virtual const void* find(void* holder) const = 0;

    TypeKey holder = nullptr;
    std::string name;  // equal for equal keys
};

template <class Key>
void appendKey(std::string& name, const Key& key) {
    if constexpr (std::is_same_v<Key, std::string>) {
        name.append(key).append(std::to_string(key.size()));
    } else {
        name.append(reinterpret_cast<const char*>(std::addressof(key)), sizeof key);
    }
}

template <class Holder, class Find, class... Keys>
struct FinderWith final : Finder {
    explicit FinderWith(Find function, const Keys&... given) : search(function), keys(given...) {
        holder = typeKey<Holder>;
        (appendKey(name, given), ...);
    }
    const void* find(void* object) const override {
        return std::apply([&](const Keys&... each) { return search(static_cast<Holder*>(object), each...); }, keys);
    }

    Find search;
    std::tuple<Keys...> keys;
};

int follow(Call& call, int holder, std::unique_ptr<Finder>& finder, void* component, TypeKey key, unsigned how);

}  // namespace detail

template <class T>
struct Converter<ClassOf<T>> {
    static ClassOf<T> get(Call& call, int index) {
        if (!detail::isClassAt(call, index, typeKey<T>)) detail::refuseClass(call, index, typeKey<T>);
        return {};
    }
    static int match(Call& call, int index) { return detail::isClassAt(call, index, typeKey<T>) ? 0 : kNoMatch; }
};

/// Copies the keys, so it goes before the call, which may move from them. `find` takes a `Holder*` and the keys.
template <class Holder, class Find, class... Keys>
std::unique_ptr<detail::Finder>& finder(Call& call, Find find, const Keys&... keys) {
    return call.temporary<std::unique_ptr<detail::Finder>>(
        [&] { return std::make_unique<detail::FinderWith<Holder, Find, Keys...>>(find, keys...); });
}

/// Refuses a call that needs the component to be there, or not to be there.
template <class T>
void requireComponent(Call& call, bool wanted, const void* found) {
    if (wanted != (found != nullptr)) detail::refuseComponent(call, typeKey<T>, !wanted);
}

/// Pushes a handle that looks for its component whenever it is used. `holder` is a position, and 0 is `self`.
template <class T>
int follow(Call& call, int holder, std::unique_ptr<detail::Finder>& finder, T* component) {
    return detail::follow(call, holder, finder, detail::erased(component), typeKey<std::remove_cv_t<T>>,
                          detail::kAccess<T>);
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"

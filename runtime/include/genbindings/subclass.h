// What a generated C++ subclass needs to send its virtual calls to a Lua subclass.
#pragma once
#include "genbindings/hide_macros.h"

#include <forward_list>

#include "genbindings/callback.h"

namespace genbindings {

// What holds for an overridden method as a whole.
inline constexpr unsigned kCannotUnwind = 1U << 0U;
inline constexpr unsigned kNeverNil = 1U << 1U;
inline constexpr unsigned kDestroysSelf = 1U << 2U;
inline constexpr unsigned kLeavesSelfToLua = 1U << 3U;  // it should destroy its object, but has no C++ version to do so
inline constexpr unsigned kGetsCopies = 1U << 4U;       // of containers, rather than live views

struct VirtualMethod {
    const char* title;  // "game.Brain.think"
    const char* name;
    unsigned flags = 0;
};

namespace detail {

/// Lets the override's own calls destroy the object on top of the stack, whoever else is using it.
void permitDestruction(Call& call);
/// Adds the reference to a counted object that the caller of an override is owed.
void retainForCaller(Call& call, void* object, TypeKey key);

}  // namespace detail

/// A member of the generated subclass. It finds the object's Lua half, and reports the object's death.
class Overrider {
public:
    Overrider() = default;
    Overrider(const Overrider&) = delete;
    Overrider& operator=(const Overrider&) = delete;
    ~Overrider();

    /// Takes the place of Call::adopt for the object that holds this member.
    int adopt(Call& call);

    /// False also when the script itself is calling the C++ method, as in `Base.method(self)`.
    bool overrides(const char* name) const;

    template <class Result, class... Parameters, class... Arguments>
    Result call(const VirtualMethod& method, Arguments&&... arguments) const {
        if (link_ == nullptr) return detail::fallback<Result>();
        const auto body = [&]() -> Result { return callHere<Result, Parameters...>(method, arguments...); };
        if (detail::onStateThread(*link_)) return body();
        return detail::waitForPump<Result>(*link_, body);
    }

    /// For a method that returns a reference to a copied kind. Like a member, it is one place with the latest value.
    template <class T>
    const T& hold(const char* name, T value) const {
        for (const HeldResult& held : held_) {
            if (held.name == name && held.type == typeKey<T>) {
                return *static_cast<T*>(held.value.get()) = std::move(value);
            }
        }
        held_.push_front({name, typeKey<T>, std::make_shared<T>(std::move(value))});
        return *static_cast<T*>(held_.front().value.get());
    }

private:
    struct HeldResult {
        const char* name;
        TypeKey type;
        std::shared_ptr<void> value;
    };

    // The override may destroy this object, so nothing of it is touched once that has begun.
    template <class Result, class... Parameters>
    Result callHere(const VirtualMethod& method, std::remove_reference_t<Parameters>&... arguments) const {
        detail::Invocation call(*link_, (method.flags & kCannotUnwind) == 0);
        const auto pushTarget = [&] {
            pushMethod(call, method);
            return 1;
        };
        return detail::invoke<Result, Parameters...>(call, pushTarget, (method.flags & kNeverNil) != 0, arguments...);
    }

    /// Pushes the override and the object. Throws if there is none, as for a pure virtual method.
    void pushMethod(detail::Invocation& call, const VirtualMethod& method) const;
    bool findOverride(const char* name) const;

    std::shared_ptr<detail::Link> link_;
    mutable std::forward_list<HeldResult> held_;
    std::uint32_t slot_ = 0;
    std::uint32_t generation_ = 0;
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"

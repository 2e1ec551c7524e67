// What a generated C++ subclass needs to send its virtual calls to a Lua subclass.
#pragma once

#include <forward_list>

#include "genbindings/callback.h"

namespace genbindings {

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

    template <class Result, class... Parameters>
    Result call(const char* name, bool mayUnwind, std::remove_reference_t<Parameters>&... arguments) const {
        const auto callHere = [&]() -> Result {
            detail::Invocation invocation(*link_, mayUnwind);
            invocation.holdIn(slot_, generation_, name);
            const auto pushTarget = [&] { return pushMethod(invocation, name); };
            return detail::invoke<Result, Parameters...>(invocation, pushTarget, arguments...);
        };
        if (link_ == nullptr) return detail::fallback<Result>();
        if (detail::onStateThread(*link_)) return callHere();
        return detail::waitForPump<Result>(*link_, callHere);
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

    /// Pushes the override and the object. Throws if there is none, as for a pure virtual method.
    int pushMethod(Call& call, const char* name) const;
    bool findOverride(const char* name) const;

    std::shared_ptr<detail::Link> link_;
    mutable std::forward_list<HeldResult> held_;
    std::uint32_t slot_ = 0;
    std::uint32_t generation_ = 0;
};

}  // namespace genbindings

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
// The next two are kResultIsStored and kResultIsOwned.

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
    friend class OverrideCall;

    struct HeldResult {
        const char* name;
        TypeKey type;
        std::shared_ptr<void> value;
    };

    std::shared_ptr<detail::Link> link_;
    mutable std::forward_list<HeldResult> held_;
    std::uint32_t slot_ = 0;
    std::uint32_t generation_ = 0;
};

/// One virtual call. What exists() finds stays on Lua's stack for call(), so the C++ version runs after this is gone.
class OverrideCall {
public:
    OverrideCall(const Overrider& owner, const VirtualMethod& method) : owner_(owner), method_(method) {}

    /// False also when the script itself is calling the C++ method, as in `Base.method(self)`.
    bool exists();

    /// Fails if there is no override, as for a pure virtual method.
    template <class Result, class... Parameters, class... Arguments>
    Result call(Arguments&&... arguments) {
        if (GB_LIKELY(progress_ != Progress::None) || start()) return callHere<Result, Parameters...>(arguments...);
        return detail::waitForPump<Result>(*owner_.link_, [&]() -> Result {
            OverrideCall pumped(owner_, method_);
            pumped.start();
            return pumped.callHere<Result, Parameters...>(arguments...);
        });
    }

private:
    enum class Progress : std::uint8_t { None, Found, Ready };

    // The override may destroy the owner, so nothing of that is touched once it has begun.
    template <class Result, class... Parameters>
    Result callHere(std::remove_reference_t<Parameters>&... arguments) {
        const auto pushTarget = [&] {
            if (progress_ != Progress::Ready) getReady();
            return 1;
        };
        return detail::invoke<Result, Parameters...>(call_, pushTarget, (method_.flags & kNeverNil) != 0, arguments...);
    }

    /// False on another thread than the state's.
    bool start();
    bool startHere();
    bool existsFromAfar() const;
    /// Pushes the override and the object, if there is one.
    bool find();
    void getReady();

    const Overrider& owner_;
    VirtualMethod method_;
    Progress progress_ = Progress::None;
    detail::Invocation call_;
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"

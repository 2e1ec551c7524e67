// Objects that tell Lua of their end, after C++ has taken them over.
#pragma once
#include "genbindings/hide_macros.h"

#include <atomic>
#include <memory>

#include "genbindings/call.h"

namespace genbindings {
namespace detail {

/// As the first base, it is destroyed last.
struct Reporter {
    Reporter() = default;
    Reporter(const Reporter&) = delete;
    Reporter& operator=(const Reporter&) = delete;
    ~Reporter();
};

void awaitReport(const Reporter& reporter, const State& state, Record& record) noexcept;

}  // namespace detail

/// Stands in for a class with a virtual destructor: `::new (call.storage<T>()) Reporting<T>(...)`.
template <class T>
struct Reporting final : detail::Reporter, T {  // NOLINT(cppcoreguidelines-special-member-functions)
#if GB_RTTI
    using T::T;

    static Reporting* from(T* object) { return dynamic_cast<Reporting*>(object); }
#else
    template <class... Arguments>
    explicit Reporting(Arguments&&... arguments) : T(std::forward<Arguments>(arguments)...) {
        own.store(::genbindings::identify<T>(static_cast<T*>(this)).type, std::memory_order_relaxed);
    }

    static Reporting* from(T* object) {
        const ClassToken type = ::genbindings::identify<T>(object).type;
        return type && type == own.load(std::memory_order_relaxed) ? static_cast<Reporting*>(object) : nullptr;
    }

    static inline std::atomic<ClassToken> own{ClassToken()};
#endif

    /// For ClassInfo::watch.
    static void watch(void* object, const detail::State& state, detail::Record& record) noexcept {
        static_assert(sizeof(Reporting) == sizeof(T) && std::has_virtual_destructor_v<T>);
        if (auto* reporting = from(static_cast<T*>(object))) detail::awaitReport(*reporting, state, record);
    }
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"

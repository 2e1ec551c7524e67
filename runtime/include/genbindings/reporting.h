// Objects that tell Lua of their end, after C++ has taken them over.
#pragma once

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
    using T::T;

    /// For ClassInfo::watch.
    static void watch(void* object, const detail::State& state, detail::Record& record) noexcept {
        static_assert(sizeof(Reporting) == sizeof(T) && std::has_virtual_destructor_v<T>);
        if (auto* reporting = dynamic_cast<Reporting*>(static_cast<T*>(object)))
            detail::awaitReport(*reporting, state, record);
    }
};

}  // namespace genbindings

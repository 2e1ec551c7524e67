// Concepts, spans and three-way comparison.
#pragma once
#include <compare>
#include <concepts>
#include <span>
namespace api {
struct Version { int major = 0; auto operator<=>(const Version&) const = default; };
template <class T> struct Number { T value{}; T half() const requires std::floating_point<T> { return value / 2; } };
using Whole = Number<int>;
using Real = Number<double>;
consteval int early() { return 1; }
inline int sum(std::span<const int> values) { int s = 0; for (int v : values) s += v; return s; }
inline std::span<const int> primes() { static const int all[] = {2, 3}; return all; }
inline auto generic(std::integral auto n) { return n; }
}  // namespace api

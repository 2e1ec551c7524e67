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
struct Metres { float value = 2; std::partial_ordering operator<=>(float other) const { return value <=> other; } };
class Strip { std::span<const int> all_; public: explicit Strip(std::span<const int> all) : all_(all) {} int last() const { return all_.back(); } };
consteval int early() { return 1; }
inline int sum(std::span<const int> values) { int s = 0; for (int v : values) s += v; return s; }
inline std::span<const int> primes() { static const int all[] = {2, 3}; return all; }
inline auto generic(std::integral auto n) { return n; }
}  // namespace api

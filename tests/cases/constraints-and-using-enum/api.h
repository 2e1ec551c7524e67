// Overloads that constraints choose among, constructor templates, spans in overrides, and `using enum`.
#pragma once
#include <genbindings/annotate.h>

#include <concepts>
#include <span>
#include <string>
namespace api {
template <class T>
struct Box {
    Box() = default;
    explicit Box(int n) requires std::integral<T> : value(n) {}
    explicit Box(int n) requires(!std::integral<T>) : value(static_cast<std::size_t>(n), 'x') {}
    template <class Text> Box(const Text& text, int n) : value(static_cast<T>(text.size()) + n) {}
    T twice() const requires std::integral<T> { return value * 2; }
    int twice() const requires(!std::integral<T>) { return -1; }
    int kind() const { return 0; }
    std::string kind() const requires std::integral<T> { return "integer"; }
    std::string add(int) requires std::floating_point<T> { return "never"; }
    double add(double n) { return n + 1; }
    static T zero() requires std::integral<T> { return 0; }
    static bool zero() requires(!std::integral<T>) { return false; }
    T value{};
};
using Names = Box<std::string>;
using Count = Box<int>;

struct GB_SUBCLASSABLE Vec {
    template <class... A> Vec(A... a) : size(sizeof...(a)), sum((0.0 + ... + a)) {}
    virtual ~Vec() = default;
    virtual int total(std::span<const int>) { return 0; }
    int size;
    double sum;
};
inline int totalOf(Vec& vec) { const int all[] = {1, 2, 3}; return vec.total(all); }

enum class Dir { N, S };
namespace other { enum class Dir { Up = 4 }; }
enum Plain { P = 3 };
struct Walker { using enum Dir; Dir dir = S; };
struct Climber { using other::Dir::Up; private: using enum Dir; };
template <class T> struct Rider { using enum Dir; T speed{}; };
using Cyclist = Rider<int>;
namespace compass { using enum Dir; using enum Plain; }
using enum other::Dir;
}  // namespace api

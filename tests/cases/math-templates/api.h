// A math library is templates throughout: its types, its operators and its functions.
#pragma once
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>
namespace api {
template <class T>
struct Vector2 {
    Vector2() = default;
    Vector2(T x, T y) : x(x), y(y) {}
    T x{}, y{};
};
template <class T>
struct Matrix2 {
    Matrix2(T a, T b, T c, T d) : a(a), b(b), c(c), d(d) {}
    T a, b, c, d;
};
template <class T> Vector2<T> operator+(const Vector2<T>& l, const Vector2<T>& r) { return {l.x + r.x, l.y + r.y}; }
template <class T> Vector2<T> operator*(T k, const Vector2<T>& v) { return {k * v.x, k * v.y}; }
template <class T> bool operator==(const Vector2<T>& l, const Vector2<T>& r) { return l.x == r.x && l.y == r.y; }
template <class T> Vector2<T> operator*(const Matrix2<T>& m, const Vector2<T>& v) {
    return {m.a * v.x + m.b * v.y, m.c * v.x + m.d * v.y};
}
template <class T> Matrix2<T> operator*(const Matrix2<T>& m, T k) { return {m.a * k, m.b * k, m.c * k, m.d * k}; }
template <class T> T dot(const Vector2<T>& l, const Vector2<T>& r) { return l.x * r.x + l.y * r.y; }
template <class T> Vector2<T> scale(const Vector2<T>& v, T k) { return k * v; }
template <class T> Matrix2<T> scale(const Matrix2<T>& m, const Vector2<T>& v) { return {m.a * v.x, m.b * v.y, m.c * v.x, m.d * v.y}; }
// This body compiles for floating-point elements only.
template <class T> T length(const Vector2<T>& v) {
    static_assert(T(0.5) != T(0), "needs fractions");
    return std::sqrt(dot(v, v));
}
using vec2 = Vector2<float>;
using ivec2 = Vector2<int>;
using mat2 = Matrix2<float>;

template <class T> T larger(T a, T b) { return a < b ? b : a; }
template <class T> T half(T whole) { return whole / 2; }
template <class T, class U> T blend(T from, T to, U share) { return static_cast<T>(from + share * (to - from)); }
template <class T> T total(const std::vector<T>& all) {
    T sum{};
    for (const T& one : all) sum += one;
    return sum;
}
template <class... Ts> std::size_t countOf(const Ts&...) { return sizeof...(Ts); }
template <class T> T definedElsewhere(T value);
template <class T> T needsTheUndefined(T value) { return definedElsewhere(value); }
inline const char* kindOf(float) { return "written"; }
template <class T> const char* kindOf(const T&) { return "deduced"; }

template <class T, int N>
struct Row {
    T at[N]{};
    template <class U> friend Row operator+(Row row, U step) {
        for (T& one : row.at) one += step;
        return row;
    }
    template <class U> T weighed(const Vector2<U>& by, U extra = 0) const { return static_cast<T>(at[0] * by.x + extra); }
};
using Row3 = Row<double, 3>;

struct Cat { int legs() const { return 4; } };
struct Hen { int legs() const { return 2; } };
struct Farm {
    template <class Animal> void admit(const Animal& animal) { legs += animal.legs(); }
    template <class Animal> static int legsOf(const Animal* animal) { return animal ? animal->legs() : 0; }
    int legs = 0;
};

template <class Char>
class Text {
public:
    template <class Other> Text(const Other* letters) {
        while (letters && *letters) letters_.push_back(static_cast<Char>(*letters++));
    }
    std::size_t size() const { return letters_.size(); }

private:
    std::vector<Char> letters_;
};
inline std::size_t widthOf(const Text<char16_t>& text) { return text.size(); }

class Id {
    struct Pointer {
        Pointer(const char* text) : text(text) {}
        const char* text;
    };

public:
    template <std::size_t N> Id(const char (&text)[N]) : text_(text) {}
    explicit Id(Pointer pointer) : text_(pointer.text) {}
    const char* text() const { return text_; }

private:
    const char* text_;
};
inline char initialOf(Id id) { return id.text()[0]; }

struct Angle {
    template <class Number> Angle(Number degrees) : degrees(static_cast<double>(degrees)) {}
    double degrees;
};
inline double turnsOf(const Angle& angle) { return angle.degrees / 360; }
}  // namespace api

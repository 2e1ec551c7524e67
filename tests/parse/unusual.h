// Declarations and types of every kind that clang has, which few headers use.
#pragma once
#include <compare>
#include <concepts>
#include <coroutine>
#include <utility>
#include <type_traits>
namespace api {
struct Pair { int a, b; };
auto [first, second] = Pair{1, 2};
template <class T> concept Small = sizeof(T) < 4;
template <class T> constexpr T pi = T(3);
template <> constexpr int pi<int> = 3;
template <class T> constexpr T* pi<T*> = nullptr;
static_assert(true);
asm("");
;
namespace alias = ::std;
using namespace alias;
using std::pair, std::strong_ordering, std::swap, std::is_same_v, std::integral, std::byte;
enum class Opaque : int;
enum class Dir { N };
extern "C" { enum CEnum { C1 }; }
extern "C++" { using enum Dir; }
template <class T> struct Guided { Guided(T); };
Guided(const char*) -> Guided<int>;
template <auto V> struct Valued { static constexpr auto value = V; };
template <template <class> class C> struct Higher { C<int> inner; };
template <class... B> struct Mixed : B... { using B::operator()...; };
struct Callable { int operator()(int) const; };
template <class B> struct Dependent : B { using typename B::Type; using B::member; using B::B; friend B; enum class In : int; using enum Dir; };
struct Typed { using Type = int; int member; };
inline auto lambda = [](auto x) { return x; };
inline auto local() { struct L { int x; enum class E { A }; using enum E; }; return L{}; }
using V1 = Valued<Pair{1, 2}>; using V2 = Valued<1.5>; using V3 = Valued<&Pair::a>; using V4 = Valued<nullptr>; using V5 = Valued<Dir::N>; using V6 = Valued<(__int128)1 << 100>;
using H = Higher<Guided>; using M = Mixed<Callable>; using D = Dependent<Typed>; using L = decltype(lambda); using E0 = Mixed<>;
typedef float Simd __attribute__((vector_size(16)));
typedef float Ext __attribute__((ext_vector_type(4)));
typedef float Matrix __attribute__((matrix_type(2, 2)));
struct Odd {
  using enum Dir;
  enum class Own { X }; using enum Own;
  static_assert(true);
  template <class T> static constexpr int v = 1;
  template <class T> using A = T;
  template <class T> friend struct Guided;
  friend struct Pair;
  friend consteval int fr(Odd*) { return 1; }
  consteval Odd(int) {}
  Odd() {}
  consteval int now() const { return 1; }
  void self(this Odd& me, int); void any(this auto&& me); int byValue(this Odd me);
  static int operator()(int); int operator[](int, int);
  auto operator co_await();
  template <class T> operator T() const;
  operator auto() const { return 1; }
  explicit(false) Odd(char);
  _BitInt(7) bits; _Float16 half; __bf16 brain; _Complex double z; _Atomic(int) atom; Simd simd; Ext ext; Matrix matrix;
  int (^block)(int); int __attribute__((address_space(1)))* far; int* _Nonnull sure; __typeof__(1) typed; __underlying_type(Dir) under;
  int : 3; int zero[0]; [[no_unique_address]] Callable empty; decltype(nullptr) null; int Pair::*member; char8_t c8;
  union { struct { int deep; }; };
  virtual void take(_BitInt(7), Simd, int (^)(int), int Pair::*) {}
  virtual void sized(int n, int vla[n]) {}
  virtual auto trailing() volatile & -> void (*)(int) { return nullptr; }
};
enum Wide : __int128 { W = 1 }; enum Flag : bool { Yes = true };
long double operator""_km(long double);
auto undeduced();
consteval int early() { return 1; }
template <class T> consteval int size() { return sizeof(T); }
void abbreviated(Small auto x);
void vla(int n, int (*rows)[n]);
void removed() = delete("why");
thread_local int perThread; constinit int init = 1;
template struct Guided<long>; extern template struct Guided<short>;
struct Vec { template <class... A> Vec(A&&... a); };
}

// Qualifiers, alignment, allocators, unnamed types and throwing constructors.
#pragma once
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <set>
#include <stdexcept>
#include <string>
namespace api {
struct alignas(64) Wide { float v = 1; bool aligned() const { return reinterpret_cast<std::uintptr_t>(this) % 64 == 0; } };
struct Pooled {
    inline static int blocks = 0;
    static void* operator new(std::size_t size) { ++blocks; return std::malloc(size); }
    static void operator delete(void* p) { --blocks; std::free(p); }
    explicit Pooled(bool fail) { if (fail) throw std::runtime_error("no pool"); }
};
inline void sink(std::unique_ptr<Pooled>) {}
struct NoHeap { static void* operator new(std::size_t) = delete; std::string s = "inline"; };
struct Fussy { std::string s = std::string(64, 's'); explicit Fussy(int n) { if (n) throw n; } };
struct Pinned { Pinned() = default; Pinned(Pinned&&) = delete; int n = 4; };
inline Pinned pinned() { return {}; }

struct Shape { virtual ~Shape() = default; virtual Shape* self() { return this; } virtual int sides() const { return 0; } };
struct Square : Shape { Square* self() override { return this; } int sides() const override { return 4; } int side = 2; };
inline const Shape* hidden() { struct Secret : Square {}; static Secret s; return &s; }

struct Qualified {
    int ref() & { return 1; }
    int ref() && { return 2; }
    int seen() const { return 1; }
    int seen() { return 2; }
    int change() noexcept { return ++n; }
    [[deprecated("no")]] [[nodiscard]] int old() const { return 5; }
    int end(int call = secret(), int self = 2) const { return call + self; }
    int ambiguous(int) { return 1; }
    int ambiguous(int, int = 0) { return 2; }
    Qualified* operator&() = delete;
    volatile int n = 0;
    std::string padding;
    static const int kLimit = 9;
    inline static std::string label = "l";
private:
    static int secret() { return 40; }
};
inline const Qualified& frozen() { static Qualified q; return q; }

typedef struct { int id; } Plain;
typedef enum { Red, Green } Colour;
enum { Anonymous = 7 };
struct Mixed { union { int i; unsigned u; }; struct { int x; } inner; enum Mode { On = 1 } mode; struct Nested { int deep = 3; }; };
struct __attribute__((packed)) Packed { char c = 1; int n = 2; };
struct stat { int size = 1; };
inline int counter = 0;
constexpr double kPi = 3.5;
inline int readCounter() { return counter; }
namespace deep::er { inline int then() { return 1; } }
namespace detail { struct Tool { int n = 6; }; inline int use(const Tool& tool) { return tool.n; } }
using detail::Tool;
using detail::use;
using std::abs;
inline int use(int n) { return -n; }
struct Rank {
    int n = 0;
    int operator==(const Rank& other) const { return n == other.n; }
    friend int operator<(const Rank& a, const Rank& b) { return a.n < b.n; }
};

struct Left { int id() const { return 1; } };
struct Right { int id() const { return 2; } };
struct Both : Left, Right {};
inline Right* rightOf(Both& b) { return &b; }
struct Failure : std::runtime_error { Failure() : std::runtime_error("bad") {} };
inline int hiddenByMacro(int n = 1) { return n; }
#define hiddenByMacro(a, b) not C++
inline int unordered(const std::set<Left>& all) { return static_cast<int>(all.size()); }
class Careless { int* owned_ = new int(1); public: ~Careless() { delete owned_; } };
struct Unset { Unset() {} const char* text; };
struct __attribute__((packed, aligned(4))) Snug { int a = 1; float b = 2; short ids[2] = {}; };
struct Restricted { Left* __restrict left = nullptr; const char* __restrict name = "r"; Left* __restrict all[1] = {}; static int id(const Left* __restrict one) { return one->id(); } };
struct Careful { Careless part; };
}  // namespace api

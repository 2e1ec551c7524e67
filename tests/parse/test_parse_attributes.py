"""What headers tell compilers, and what is known of default arguments."""

from genbindings.model.declarations import Default

HEADER = """
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#define NON_NULL __attribute__((__nonnull__))
#define BOUND [[clang::lifetimebound]]
#define OLD_BOUND __attribute__((lifetimebound))
#define CAPTURED(...) [[clang::lifetime_capture_by(__VA_ARGS__)]]
namespace gsl { template <class T, class = void> using owner = T; }
struct Node;
typedef Node* _Nonnull Sure;
using Mine = gsl::owner<Node*>;
struct Node {
    Node(Node* a BOUND, Node* b) __attribute__((nonnull(3)));
    void second(Node* a, Node* b) __attribute__((nonnull(3)));
    static void first(Node* a, Node* b) __attribute__((nonnull(1)));
    void all(Node* a, const char* b, std::shared_ptr<Node> c) NON_NULL;
    void own(Node* a NON_NULL, Node* b) __attribute__((deprecated("__attribute__((nonnull))")));
    void typed(Node* _Nonnull a, Node* _Nullable b, Sure c, Node* _Nonnull const& d, Node* _Nonnull* e);
    [[gnu::returns_nonnull]] Node* sure();
    std::int64_t* _Nonnull alsoSure();
    Node* part() const BOUND;
    static Node* partOf(int a, Node& b OLD_BOUND);
    void captures(Node* a CAPTURED(this), Node* b CAPTURED(c, global), Node& c);
    static void capturesToo(Node& a, Node* b CAPTURED(a));
    void log(int level, const char* format, ...) __attribute__((format(printf, 3, 4)));
    void scan(const char* format, ...) __attribute__((format(scanf, 2, 3)));
    gsl::owner<Node*> swap(Mine a, const gsl::owner<Node*>& b);
#pragma clang assume_nonnull begin
    void assumed(Node* a, Node* _Nullable b);
#pragma clang assume_nonnull end
    Node* _Nonnull field;
};
void later(Node*);
void later(Node* a) NON_NULL;
template <class T> struct Box { void put(T* _Nonnull a, T* b, T* c = nullptr) __attribute__((nonnull(3))); };
Box<Node> box();

constexpr Node* kNone = nullptr;
extern Node* current;
Node* pick(Node* = nullptr);
using Shared = std::shared_ptr<Node>;
void nulls(Node* = nullptr, Node* = 0, Node* = NULL, Node* = {}, Node* = (Node*)0, Node* = kNone, Shared = {},
           Shared = nullptr, const Shared& = Shared(), std::unique_ptr<Node> = nullptr, const char* = 0);
void others(Node* = current, Node* = pick(), Node* = (Node*)10, const char* = "", const char* = "()",
            Shared = std::make_shared<Node>(nullptr, nullptr), std::function<void()> = [] {}, int* = new int(),
            int = -10);
void whole(int = -1, std::size_t = static_cast<std::size_t>(-1), std::size_t = (std::size_t)-1,
           std::size_t = std::string::npos, unsigned = ~0u);
"""


def told(declared):
    return " ".join(one.name + f"={one.argument}" * bool(one.argument) for one in declared.attributes)


def test_attributes_and_defaults(read):
    declarations = read(HEADER)
    node, box = declarations.records["Node"], declarations.records["Box<Node>"]
    functions = {one.name: one for one in (*node.functions, *box.functions, *declarations.functions)}
    expected = {
        "Node": ["", "keep=self", "not_null"],
        "second": ["", "", "not_null"],
        "first": ["", "not_null", ""],
        "all": ["", "not_null", "not_null", ""],
        "own": ["", "not_null", ""],
        "typed": ["", "not_null", "nullable", "not_null", "not_null", ""],
        "sure": ["not_null"],
        "alsoSure": ["not_null"],
        "part": ["views"],
        "partOf": ["", "", "views"],
        "captures": ["", "keep=self", "keep=@3 keep=static", ""],
        "capturesToo": ["", "", "keep=@1"],
        "log": ["printf_like", "", ""],
        "scan": ["", ""],
        "swap": ["gives_ownership", "takes_ownership", ""],
        "assumed": ["", "not_null", "nullable"],
        "later": ["", "not_null"],
        "put": ["", "not_null", "not_null", ""],
    }
    assert {name: list(map(told, (functions[name], *functions[name].parameters))) for name in expected} == expected
    assert told(node.variables[0]) == "not_null"
    assert functions["alsoSure"].result.spelling == "std::int64_t*"

    for name, default in (("nulls", Default.NULL), ("others", Default.OTHER), ("whole", Default.ALL_BITS)):
        assert [one.default for one in functions[name].parameters] == [default] * len(functions[name].parameters)
    assert functions["put"].parameters[2].default is Default.NULL

"""The compiler is the judge: each trait must be true exactly when the operation compiles."""

CLASSES = """
    struct Plain { int x; };
    struct Text { std::string s; std::vector<int> v; Text(int); };
    struct Parts { std::vector<std::unique_ptr<int>> parts; };
    struct Deep { private: std::map<int, std::vector<Parts>> shelves; };
    struct Heir : Parts {};
    struct FallsBack { ~FallsBack(); Parts parts; };
    struct OwnCopy { OwnCopy(); OwnCopy(const OwnCopy&); Parts parts; };
    struct Tree { std::vector<Tree> children; };
    struct Ping; struct Pong { std::vector<Ping> pings; }; struct Ping { Pong pong; Parts parts; };
    struct Secret { private: struct Item { std::unique_ptr<int> p; }; std::vector<Item> items; };
    struct Leaky { std::unique_ptr<struct Impl> impl; };
    struct Pimpl { Pimpl(); ~Pimpl(); std::unique_ptr<struct Impl> impl; };
    struct Constant { const int id = 1; };
    struct Constants { std::vector<Constant> all; };
    struct Bound { int& r; };
    struct Optional { std::optional<Parts> parts; };
    struct Locked { std::mutex mutex; };
    struct MoveOnly { MoveOnly(MoveOnly&&); virtual ~MoveOnly(); };
    struct Single { static Single& get(); private: Single(); ~Single(); };
    struct Interface { virtual ~Interface() = default; virtual void run() = 0; };
    struct Concrete : Interface { void run() override; };
    struct Boxed { Box<std::unique_ptr<int>> box; };
    struct Handled { Handle<Locked> handle; };
    struct Either { union { int i; std::string s; }; };
"""
HEADER = """
    #include <map>
    #include <memory>
    #include <mutex>
    #include <optional>
    #include <string>
    #include <vector>
    template <class T> struct Box { T t; Box() {} Box(const Box& o) : t(o.t) {} };
    template <class T> struct Handle { T* t; Handle() {} Handle(const Handle& o) : t(o.t) {} };
"""
OPERATIONS = {
    "default_constructible": "inline void @(void* p) {{ ::new (p) {0}(); }}",
    "copyable": "inline void @(const {0}& x) {{ {0} copy = x; }}",
    "movable": "inline void @({0}& x) {{ {0} moved = std::move(x); }}",
    "assignable": "inline void @({0}& x, const {0}& y) {{ x = y; }}",
    "destructible": "inline void @({0}& x) {{ x.{0}::~{0}(); }}",
}


def test_traits_agree_with_the_compiler(parse):
    headers = parse(HEADER + CLASSES)
    records = [r for r in headers.declarations.records.values() if r.complete and r.key.isidentifier()]
    claims = {
        check.format(record.key): getattr(record.traits, trait)
        for record in records
        for trait, check in OPERATIONS.items()
    }
    failures = headers.failing(list(claims))
    assert len(records) == 25
    assert {check: claim for check, claim in claims.items() if claim == (check in failures)} == {}
    assert headers.declarations.records["Parts"].traits.claims_copyable


def test_derived_traits_equal_the_standard_ones(parse):
    headers = parse("""
        struct A { int x; };
        struct B : A { B(); };
        class C { int x; };
        struct D { ~D(); };
        struct E final { virtual void f(); };
        struct F { virtual ~F() = default; virtual void f() = 0; };
        struct G : F { void f() override; };
        struct H { H(const H&) = delete; virtual ~H(); };
        struct I { I() = default; A a; };
        union J { int i; float f; };
    """)
    standard = {name: f"is_{name}" for name in ("trivially_copyable", "aggregate", "polymorphic", "abstract", "final")}
    standard |= {"virtual_destructor": "has_virtual_destructor", "claims_copyable": "is_copy_constructible"}
    checks = [
        f"static_assert(std::{test}_v<{key}> == {int(getattr(record.traits, trait))});"
        for key, record in headers.declarations.records.items()
        for trait, test in standard.items()
    ]
    assert len(checks) == 70
    assert headers.failing(checks) == {}


def test_heap_allocation_follows_a_classs_own_operators(read):
    records = read("""
        using size = decltype(sizeof 0);
        struct Plain {};
        struct Own { void* operator new(size); void operator delete(void*); };
        struct NoNew { void* operator new(size) = delete; };
        struct Heir : NoNew {};
        struct NoDelete { private: void operator delete(void*); };
        struct PlacedOnly { void* operator new(size, void*); };
    """).records
    assert [key for key, record in records.items() if record.traits.heap_allocatable] == ["Plain", "Own"]
    assert records["NoNew"].traits.default_constructible


def test_a_templates_copy_may_need_more_than_a_copy_of_its_argument(read):
    records = read("""
        template <class T> struct List { List(); List(const List&) { T blank; } };
        struct Id { Id(int); };
        struct Ids { List<Id> ids; }; struct Ints { List<int> ints; };
    """).records
    assert (records["Ids"].traits.copyable, records["Ints"].traits.copyable) == (False, True)

from genbindings.model.declarations import Access, Annotation, FunctionKind


def by_name(declarations):
    return {declaration.name: declaration for declaration in declarations}


def test_inline_and_unnamed_namespaces_and_linkage_blocks_are_seen_through(read):
    found = read('namespace a { inline namespace v2 { namespace { extern "C" { int f(); struct S {}; } } } }')
    assert (found.functions[0].namespaces, found.functions[0].callee) == (("a",), "::a::v2::f")
    assert found.records["a::v2::S"].spelling == "::a::v2::S"


def test_redeclarations_are_merged(read):
    (function,) = read("""
        #include <genbindings/annotate.h>
        int f(int, int = 2);
        /// Adds.
        GB_NAME("add") int f(int a = 1, int b GB_OUT);
    """).functions
    assert [(p.name, p.has_default) for p in function.parameters] == [("a", True), ("b", True)]
    assert function.parameters[1].annotations == (Annotation("out"),)
    assert (function.comment, function.annotations) == ("/// Adds.", (Annotation("name", "add"),))


def test_an_array_length_is_not_a_default(read):
    assert not read("void f(int v[2 + 1]);").functions[0].parameters[0].has_default


def test_method_flags(read):
    found = read("""
        struct B { virtual void p() = 0; virtual void q(); };
        struct S : B {
            explicit S(int); S(const S&);
            void p() override; void q() final;
            int r() const & noexcept; static int s(int, ...);
            explicit operator bool() const;
            [[deprecated("use r")]] void old();
            void gone() = delete; void barred() __attribute__((unavailable));
            template <class T> T as();
        private: void hidden();
        };
    """)
    functions = found.records["S"].functions
    named = by_name(functions)
    assert functions[0].explicit and functions[1].copies_or_moves
    assert found.records["B"].functions[0].pure and named["p"].marked_override and named["q"].final
    assert (named["r"].const, named["r"].ref_qualifier, named["r"].noexcept) == (True, "&", True)
    assert (named["s"].kind, named["s"].callee, named["s"].variadic) == (FunctionKind.STATIC, "::S::s", True)
    assert named["operator bool"].kind is FunctionKind.CONVERSION
    assert (named["old"].deprecated, named["r"].deprecated) == ("use r", None)
    assert named["gone"].deleted and named["barred"].deleted and named["as"].is_template
    assert named["hidden"].access is Access.PRIVATE
    assert len({function.key for function in functions}) == len(functions)


def test_only_friends_that_no_namespace_declares_are_hidden(read):
    found = read("struct S { friend bool operator==(S, S) { return true; } friend void f(S); }; void f(S);")
    assert [(f.callee, f.hidden_friend) for f in found.functions] == [("::f", False), ("operator==", True)]


def test_using_declarations(read):
    found = read("""
        struct B { B(); B(const B&); B(int); void put(int); void put(double); protected: int seed; static int n(); };
        struct D : private B { using B::B; using B::put; using B::seed; using B::n; void put(double); };
    """)
    derived = found.records["D"]
    inherited = [(f.callee, [p.type.spelling for p in f.parameters]) for f in derived.functions if f.inherited_from]
    assert inherited == [("::D", ["int"]), ("put", ["int"]), ("::D::n", [])]
    assert [(v.name, v.access) for v in derived.variables] == [("seed", Access.PUBLIC)]


def test_fields(read):
    found = read("""
        struct S {
            unsigned flags : 3; unsigned : 2; mutable int cache;
            union { int i; struct { float x; }; };
            static const int limit = 3; static constexpr int count = 4;
        private: union { int secret; };
        };
        struct __attribute__((packed)) P { char c; int i; };
    """)
    fields = by_name(found.records["S"].variables)
    assert list(fields) == ["flags", "cache", "i", "x", "secret", "limit", "count"]
    assert fields["flags"].bits == 3 and fields["x"].in_union
    assert fields["secret"].access is Access.PRIVATE
    assert fields["limit"].constant_only and not fields["count"].constant_only
    assert [field.packed for field in found.records["P"].variables] == [False, True]


def test_enums(read):
    enums = read("""
        enum class Big : unsigned long long { Top = 1ULL << 63 };
        enum Small : signed char { Low = -1 };
        typedef enum { A, B } Named;
        enum { Loose = 4 };
    """).enums
    assert [(e.name, e.scoped, e.fixed, e.values[0].value) for e in enums.values()] == [
        ("Big", True, True, 2**63),
        ("Small", False, True, -1),
        ("Named", False, False, 0),
        ("", False, False, 4),
    ]


def test_a_nested_class_may_be_defined_out_of_line(read):
    inner = read("struct Outer { struct Inner; }; struct Outer::Inner { int x; };").records["Outer::Inner"]
    assert (inner.parent, inner.complete, inner.variables[0].name) == ("Outer", True, "x")


def test_a_standard_base_has_its_public_members(read):
    found = read("#include <stdexcept>\nstruct Error : std::runtime_error { using runtime_error::runtime_error; };")
    assert "what" in by_name(found.records["std::exception"].functions)
    assert [f.inherited_from for f in found.records["Error"].functions] == ["std::runtime_error"] * 2


def test_unselected_classes_are_listed_without_members(read):
    source = "struct Part { int x; }; struct Base {}; struct Other : Base { int y; }; struct Car { Part* part(); };"
    records = read(source, wanted=lambda declaration: declaration.name == "Car").records
    assert records["Part"].variables and records["Part"].traits.copyable
    assert not records["Other"].variables and records["Other"].bases[0].key == "Base"


def test_cxx20(read):
    found = read(
        """
        #include <compare>
        template <class T> concept Small = sizeof(T) < 4;
        struct S { int x; auto operator<=>(const S&) const = default; static consteval int one() { return 1; } };
        void take(Small auto x);
        """,
        extra_arguments=("-std=c++20",),
    )
    functions = by_name(found.records["S"].functions)
    assert "consteval" in functions["one"].uncallable and not functions["operator<=>"].uncallable
    assert found.functions[0].is_template

def test_only_the_failing_checks_are_returned(parse):
    headers = parse("struct S { void f(int); void f(long); };")
    good, bad = "inline void @(S& s) { s.f(1); }", "inline void @(S& s) { s.f(1u); }"
    assert headers.failing([good, bad]) == {bad: "call to member function 'f' is ambiguous"}
    assert headers.failing([]) == {}


def test_every_check_that_needs_a_failed_instantiation_fails(parse):
    headers = parse("template <class T> struct B { void bad() { T::x(); } void also() { bad(); } void fine() {} };")
    checks = [f"inline void @(B<int>& b) {{ b.{name}(); }}" for name in ("bad", "fine", "also")]
    assert set(headers.failing(checks)) == {checks[0], checks[2]}


def test_a_failure_behind_an_implicit_member_is_traced(parse):
    headers = parse("template <class T> struct B { B(const B&) { T::x(); } }; struct S { B<int> b; };")
    checks = ["int @;", "inline S @(const S& s) { return s; }", "long @;"]
    assert list(headers.failing(checks)) == [checks[1]]


def test_an_error_in_a_headers_own_body_is_not_blamed_on_a_check(parse):
    headers = parse("inline void f() { only_another_compiler_knows(); }")
    assert list(headers.failing(["int @;", "nonsense @;"])) == ["nonsense @;"]


def test_a_stream_is_included_on_demand(parse):
    assert parse("").failing(["inline void @(std::ostream& out) { out << 1; }"]) == {}

import pytest
from genbindings.errors import InputError
from genbindings.model.declarations import Annotation
from genbindings.model.settings import Assignment

VEC = """
    #include <genbindings/annotate.h>
    namespace n {
    template <class T, int N = 2> struct GB_TABLE_CLASS Vec {
        using value_type = T;
        enum Axis { X };
        /// Fills.
        Vec(T fill = T());
        auto first() const { return v[0]; }
        Vec<Vec> nest();
        friend Vec operator*(const Vec& a, T) { return a; }
        static const Vec zero;
        T v[N];
    };
    template <> struct Vec<char> { int special; };
    template <class T> struct Vec<T*> { T target; };
    template <class T> T most(T a, T b = T()) { return a < b ? b : a; }
    struct Device { template <class T> T as() const; };
    using Pair = Vec<long>;
    }
"""


def entry(name, value, **options):
    return Assignment(name, value, "api.ini:9", **options)


def test_a_mentioned_instance_has_substituted_members(read):
    found = read(VEC + "void use(n::Vec<float>&);")
    vec = found.records["n::Vec<float>"]
    constructor, first, _ = vec.functions
    assert (vec.template, vec.arguments[1], vec.annotations) == ("n::Vec", 2, (Annotation("table_classes"),))
    assert (constructor.comment, constructor.parameters[0].has_default) == ("/// Fills.", True)
    assert first.result.spelling == "float"
    assert [variable.type.display for variable in vec.variables] == ["float[2]", "const n::Vec<float>"]
    assert vec.member_types == {"value_type", "Axis"} and "n::Vec<float>::Axis" in found.enums
    assert "n::operator*(const n::Vec<float>&, float)" in [f.key for f in found.functions if f.hidden_friend]


def test_instances_are_followed_to_a_fixed_depth(read):
    records = read("template <class T> struct W { W<W> more(); }; W<int> start();").records
    assert [len(record.functions) for record in records.values()] == [1, 1, 1, 0]


def test_specializations_have_their_own_members(read):
    records = read(VEC + "void use(n::Vec<char>&, n::Vec<int*>&);").records
    assert [v.name for v in records["n::Vec<char>"].variables] == ["special"]
    assert [(v.name, v.type.spelling) for v in records["n::Vec<int*>"].variables] == [("target", "int")]


def test_an_explicit_instantiation_has_its_templates_members(read):
    records = read("template <class T> struct B { T get(); static int n; }; extern template struct B<int>;").records
    assert (records["B<int>"].functions[0].name, records["B<int>"].variables[0].name) == ("get", "n")


def test_an_instance_that_cannot_be_made_is_incomplete(read):
    records = read(
        "template <class T> struct B { typename T::x y; }; struct G { using x = int; }; void f(B<int>*, B<G>*);"
    ).records
    assert (records["B<int>"].complete, records["B<G>"].complete) == (False, True)


def test_using_declarations_in_a_template(read):
    derived = read("""
        template <class T> struct B { B(T); protected: T get(); };
        template <class T> struct D : B<T> { using B<T>::B; using B<T>::get; };
        void f(D<int>);
    """).records["D<int>"]
    assert [(f.name, f.inherited_from) for f in derived.functions] == [("D", "B<int>"), ("get", "B<int>")]


def test_the_ini_chooses_instances(read):
    chosen = (entry("Vec3", "n::Vec<int, 3>"), entry("mostInt", "n::most<int>"), entry("asInt", "n::Device::as<int>"))
    found = read(VEC, templates=chosen, wanted=lambda _: False)
    assert found.records["n::Vec<int, 3>"].instance_name == "Vec3"
    most, method = found.functions[-1], found.records["n::Device"].functions[-1]
    assert (most.instance_name, most.callee, most.parameters[1].has_default) == ("mostInt", "::n::most<int>", True)
    assert (method.instance_name, method.callee, method.result.spelling) == ("asInt", "as<int>", "int")


def test_annotations_choose_instances_with_names_from_their_scope(read):
    found = read("""
        #include <genbindings/annotate.h>
        namespace n {
        struct Item {};
        template <class T> struct GB_INSTANCE("Bag", Item) GB_INSTANCE("Ints", int) List { T first; };
        template <class T> GB_INSTANCE("makeItem", Item) T make() { return T(); }
        }
    """)
    assert [found.records[f"n::List<{name}>"].instance_name for name in ("n::Item", "int")] == ["Bag", "Ints"]
    assert found.functions[-1].callee == "::n::make<::n::Item>"


@pytest.mark.parametrize("value", ["n::Nope<int>", "n::Vec<void>", "n::Vec<int", "int", "n::most<int, int>", "{"])
def test_a_bad_instance_is_an_error_at_its_line(read, value):
    with pytest.raises(InputError) as raised:
        read(VEC, templates=(entry("Bad", value), Assignment("Good", "n::Vec<int>", "api.ini:10")))
    assert [diagnostic.where for diagnostic in raised.value.diagnostics] == ["api.ini:9"]


def test_converter_names_resolve_through_aliases(read):
    converters = (entry("n::Pair", "table"), entry("n::Device", "table"), entry("Gone", "table", warn_unmatched=False))
    assert read(VEC, converters=converters).converter_types == {"n::Pair": "n::Vec<long>", "n::Device": "n::Device"}
    with pytest.raises(InputError, match=r"api\.ini:9: error: cannot convert 'Gone'"):
        read(VEC, converters=(entry("Gone", "table"),))


def test_each_overload_of_a_chosen_template_is_found(read):
    source = """
        struct S { template <class T> T& get(); template <class T> const T& get() const; template <class T> T get(T); };
        namespace n { template <class T> T low(T); template <class T> T low(T, T); }
    """
    found = read(source, templates=(entry("getInt", "S::get<int>"), entry("lowInt", "n::low<int>")))
    methods = [f.result.spelling for f in found.records["S"].functions if f.instance_name == "getInt"]
    assert methods == ["int&", "const int&", "int"]
    assert [len(f.parameters) for f in found.functions if f.callee == "::n::low<int>"] == [1, 2]


def test_an_instance_inherits_its_bases_allocator(read):
    records = read(
        """
        template <class T> struct Base { void* operator new(decltype(sizeof 0)) = delete; };
        template <class T> struct Heir : Base<T> {};
        Base<int>* unselected(); void f(Heir<int>&);
    """,
        wanted=lambda declaration: declaration.name == "f",
    ).records
    assert records["Heir<int>"].traits.copyable and not records["Heir<int>"].traits.heap_allocatable

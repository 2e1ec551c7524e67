from genbindings.model.types import Array, Category, Unsupported

SPELLINGS = {
    "std::int64_t": "std::int64_t",
    "size_t": "std::size_t",
    "Id": "std::uint32_t",
    "const int64_t*": "const std::int64_t*",
    "char* const": "char*",
    "const char* const*": "const char* const*",
    "TextArg": "const std::string&",
    "List<Id>": "std::vector<std::uint32_t>",
    "std::vector<std::uint8_t>": "std::vector<std::uint8_t>",
    "std::map<std::string, S*>": "std::map<std::string, ::n::S*>",
    "std::function<int(int, S&)>": "std::function<int(int, ::n::S&)>",
    "std::array<float, 3>": "std::array<float, 3>",
    "Flagged<true, Mode::On>": "::n::Flagged<true, n::Mode::On>",
    "struct hidden*": "struct ::n::hidden*",
    "C": "::n::C",
    "S::Shown": "::n::S::Shown",
    "decltype(S::point)": "decltype(::n::S::point)",
    "void (*)(int[2])": "std::enable_if_t<true, void (*)(int*)>",
}
HEADER = """
    #include <array>
    #include <cstdint>
    #include <functional>
    #include <map>
    #include <string>
    #include <vector>
    namespace n {
    typedef std::uint32_t Id;
    typedef const std::string& TextArg;
    template <class T> using List = std::vector<T>;
    enum class Mode { On };
    template <bool, Mode> struct Flagged {};
    struct hidden {}; void hidden();
    typedef struct { int x; } C;
    class S { struct Private {}; public: using Shown = Private; struct { int x; } point; };
"""


def test_spellings_name_the_same_type_from_outside(parse):
    headers = parse(HEADER + f"void all({', '.join(SPELLINGS)}); }}")
    spelled = [parameter.type.spelling for parameter in headers.declarations.functions[-1].parameters]
    assert dict(zip(SPELLINGS, spelled, strict=True)) == SPELLINGS
    assert not headers.failing([f"void (*@)({', '.join(spelled)}) = ::n::all;"])


def test_a_type_built_from_a_private_one_has_no_spelling(read):
    found = read("template <class> struct Box {}; class S { struct P {}; public: P* a(); Box<P> b(); };")
    assert [(f.result.spelling, f.result.display) for f in found.records["S"].functions] == [
        ("", "S::P*"),
        ("", "Box<S::P>"),
    ]


def test_an_array_of_unnamed_structs_is_spelled_through_its_field(parse):
    headers = parse("struct S { struct { const int x; } points[2]; };")
    element = headers.declarations.records["S"].variables[0].type.element
    assert not headers.failing([f"inline int @(S& s) {{ {element.spelling}* p = s.points; return p->x; }}"])
    assert headers.declarations.records[element.key].traits.copyable


def test_the_element_carries_an_arrays_const(read):
    (parameter,) = read("typedef float V[3]; void f(const V v);").functions[0].parameters
    assert isinstance(parameter.type, Array)
    assert (parameter.type.length, parameter.type.const, parameter.type.element.const) == (3, False, True)


def test_categories(read):
    parameters = read("void f(char, signed char, wchar_t, bool, float, decltype(nullptr));").functions[0].parameters
    expected = [Category.CHAR, Category.INTEGER, Category.WIDE_CHAR, Category.BOOL, Category.FLOAT, Category.NULLPTR]
    assert [parameter.type.category for parameter in parameters] == expected


def test_unsupported_types(read):
    source = (
        "#include <stdarg.h>\nstruct S; void f(va_list, int S::*, __int128, float __attribute__((vector_size(16))));"
    )
    types = [parameter.type for parameter in read(source).functions[0].parameters]
    assert all(isinstance(type_, Unsupported) for type_ in types)
    assert [type_.what for type_ in types] == [
        "a va_list",
        "a pointer to a member",
        "a 128-bit integer",
        "a SIMD vector",
    ]


def test_a_deduced_result_is_known(read):
    assert read("inline auto half(int n) { return n / 2.0; }").functions[0].result.spelling == "double"


def test_incomplete_types_are_listed(read):
    found = read("enum class E : int; void f(struct Opaque*, E);")
    assert not found.records["Opaque"].complete and found.enums["E"].fixed

"""Which arguments are checked, on what evidence, and which rules are refused."""

import pytest
from genbindings.emit.luals.syntax import parameter_list
from genbindings.errors import InputError
from genbindings.model.effects import AllowNil, CheckLength, RefuseNil, Source

LENGTHS = [
    "const char* text, int length",
    "const char* xml, unsigned nBytes",
    "const char* name, int nameLen",
    "const char* fileName, int fileNameSize",
    "const char* key, int keySize",
    "const char* key, int nBytes",
    "const char* label, int labelLength",
    "const char* label, std::size_t labelSize",
    "const char* fontData, int fontSize",
    "const char* data, int size",
    "const char* text, std::size_t size",
    "const char* s, int n",
    "const wchar_t* text, int len",
    "const Point* points, int count",
    "const Point* vertices, int numVertices",
    "Point* p, int n",
    "const float values[4], int count",
]
OTHERS = [
    "const char* text, int size",
    "const char* text, int count",
    "const char* text, int maxLength",
    "const char* name, std::size_t size",
    "const char* path, int fontSize",
    "const char* pFontName, int fontSize",
    "const char* font, int fontSize",
    "const char* path, std::size_t bufferSize",
    "const char* label, std::size_t sizeInBytes",
    "const Point* settings, int count",
    "const char* fileName, std::size_t fileSize",
    "const char* trackName, int trackLength",
    "Point* point, int count",
    "Point* target, int count",
    "Shape* shapes, int count",
    "Stats* stats, int count",
    "const Point* points, int flags",
    "const Point& points, int count",
]


def effects(binding, *kinds):
    return [one for one in binding.effects if isinstance(one, kinds)]


def test_a_length_without_a_body_is_known_by_its_name(bind):
    declared = [*LENGTHS, *OTHERS]
    classes = "struct Point { int x; }; struct Stats { int x; }; struct Shape { virtual ~Shape(); };"
    module = bind(classes + "".join(f"void f{i}({one});" for i, one in enumerate(declared)), includes="cstddef")
    assert [one for i, one in enumerate(declared) if effects(module[f"f{i}"], CheckLength)] == LENGTHS


def test_the_strongest_evidence_decides_about_nil(bind):
    module = bind(
        """struct A { int x; };
        inline int rule(GB_NOT_NULL A* a) { return a->x; }
        inline int annotation(GB_NULLABLE A* _Nonnull a) { return a->x; }
        inline int attribute(A* _Nonnull a = nullptr) { return !a; }
        inline int byDefault(A* a = nullptr) { return a->x; }
        inline int body(A* a) { return a->x; }
        int none(A* a, std::vector<A*> all, std::optional<A*> maybe);""",
        "nullable = ::[rule]\n",
        "genbindings/annotate.h vector optional",
    )
    found = {
        name: (type(effect), effect.evidence.source, parameter_list(module[name].signature))
        for name in ("rule", "annotation", "attribute", "byDefault", "body", "none")
        for effect in effects(module[name], RefuseNil, AllowNil)
    }
    assert found == {
        "rule": (AllowNil, Source.RULE, "(a: api.A?)"),
        "annotation": (AllowNil, Source.ANNOTATION, "(a: api.A?)"),
        "attribute": (RefuseNil, Source.ATTRIBUTE, "(a?: api.A)"),
        "byDefault": (AllowNil, Source.SIGNATURE, "(a?: api.A?)"),
        "body": (RefuseNil, Source.BODY, "(a: api.A)"),
        "none": (RefuseNil, Source.SIGNATURE, "(a: api.A, all: api.A[], maybe?: api.A?)"),
    }


@pytest.mark.parametrize(
    ("mark", "rule", "expected"),
    [
        ('GB_ANNOTATE("nulable")', "", r"api\.h:3: error: there is no annotation 'gb:nulable'; .*'gb:nullable'"),
        ('GB_ANNOTATE("keep=lastest")', "", r"api\.h:3: error: 'gb:keep' does not take 'lastest'; write 'latest'"),
        ("GB_ARRAY(cuont)", "", r"api\.h:3: error: 'cuont' in arrays names nothing of f; give a count"),
        ("", "keep = ::[f:values:lastest]", r"api\.ini:10: error: keep does not take 'lastest'; write 'latest'"),
        ("", "out = ::[f:values:count]", r"api\.ini:10: error: out does not take 'count'; it takes no argument"),
        ("", "arrays = ::[f:values:cuont]", r"api\.ini:10: error: 'cuont' in arrays names nothing of f; give a"),
    ],
)
def test_a_misspelt_rule_is_an_error(bind, mark, rule, expected):
    with pytest.raises(InputError, match=expected):
        bind(f"void f(\n{mark} int* values, int count);", rule, "genbindings/annotate.h")


def test_an_argument_need_not_fit_each_overload(bind):
    module = bind("void f(int* values, int count); void f(float* values);", "arrays = ::[f:values:count]")
    assert parameter_list(module["f"].signature) == "(values: integer[])"

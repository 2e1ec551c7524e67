import subprocess

import pytest
from genbindings.errors import InputError


def test_a_missing_header_names_the_ini_line(parse):
    with pytest.raises(InputError, match=r"api\.ini:1: error: cannot find the header 'nope\.h'; .*-I"):
        parse("", headers=("nope.h",))


def test_a_clang_error_has_its_place_and_a_remedy(parse):
    with pytest.raises(InputError, match=r"api\.h:2:1: error: unknown type name 'Nope'; correct the header"):
        parse("int fine;\nNope bad;")


def test_android_flags_are_explained(parse):
    flags = ("-nostdinc", "-target", "armv7-none-linux-androideabi", "-I/no/ndk/sources/cxx-stl/include")
    with pytest.raises(InputError, match="-D android_flags="):
        parse("#include <android/api-level.h>", extra_arguments=flags)


@pytest.mark.parametrize("flag", ["-std=c++99", "--target=nonsense", "-std=c11"])
def test_a_bad_flag_names_the_ini_line(parse, flag):
    with pytest.raises(InputError, match=r"^api\.ini:2: "):
        parse("", extra_arguments=(flag,))


def test_a_flag_of_another_compiler_only_warns(parse):
    (warning,) = parse("", extra_arguments=("-fno-gnu-unique", "-Werror")).warnings
    assert "-fno-gnu-unique" in warning.message


def test_a_missing_compiler_or_libclang_is_an_error(parse, tmp_path):
    with pytest.raises(InputError, match=r"api\.ini:4: error: cannot run the compiler"):
        parse("", compiler="no-such-compiler")
    with pytest.raises(InputError, match="no such libclang"):
        parse("", libclang=tmp_path / "libclang.so")


def test_the_standard_library_survives_old_flags(read):
    found = read("#include <string>\nstd::string f();", extra_arguments=("-nostdinc", "-x", "c++", "-std=c++11"))
    assert found.functions[0].result.spelling == "std::string"


def test_any_encoding_and_line_ending(read):
    (function,) = read(b"\xef\xbb\xbf/// caf\xe9\r\n/// two\r\nint f();\r\n").functions
    assert (function.comment, function.location.line) == ("/// café\n/// two", 3)


def test_includes_and_locations_are_never_absolute(parse, tmp_path):
    library = tmp_path / "my café" / "lib"
    library.mkdir(parents=True)
    (library / "a.h").write_text("int a();")
    headers = parse("", headers=("api.h", "lib/a.h", "ctype.h"), extra_arguments=("-Imy café",))
    assert headers.declarations.includes == ('"../api.h"', "<lib/a.h>", "<ctype.h>")
    assert {function.location.file for function in headers.declarations.functions} == {"my café/lib/a.h", "ctype.h"}
    assert library / "a.h" in headers.inputs


def test_bind_from_chooses_the_files_that_count(parse, tmp_path):
    (tmp_path / "other.h").write_text("struct Other {}; int other();")
    source = '#include <stdlib.h>\n#include "other.h"\nOther mine();'
    assert [function.name for function in parse(source).declarations.functions] == ["other", "mine"]
    narrowed = parse(source, bind_from=("*/api.h",)).declarations
    assert [function.name for function in narrowed.functions] == ["mine"]
    assert not narrowed.records["Other"].counts
    assert parse(source, bind_from=("*/nothing/*",)).warnings[0].where == "api.ini:5"


LIBRARY = """
    int present(); int absent(); extern int here, gone;
    inline int needsAbsent() { return absent(); }
    inline int indirectly() { return needsAbsent() + present(); }
    inline int needsGone() { return gone; }
    inline int fine() { return present() + here; }
    extern "C" int puts(const char*) noexcept;
    struct Whole { Whole(); virtual ~Whole(); virtual void pure() = 0; };
    struct Hollow { virtual void key(); };
    struct Heir : Hollow { void key() override {} };
"""


@pytest.mark.parametrize("archive", [False, True])
def test_libraries_tell_what_is_undefined(parse, tmp_path, archive):
    (tmp_path / "api.cpp").write_text(
        LIBRARY + "int present() { return 1; } int here; Whole::Whole() {} Whole::~Whole() {}"
    )
    build = "c++ -c api.cpp && ar rc libapi.a api.o" if archive else "c++ -shared -fPIC api.cpp -o libapi.so"
    subprocess.run(build, shell=True, cwd=tmp_path, check=True)
    headers = parse(LIBRARY, libraries=("api",), extra_arguments=("-L.",))
    found = headers.declarations
    methods = [method for record in found.records.values() for method in record.functions]
    undefined = [each.name for each in (*found.functions, *methods, *found.variables) if each.undefined]
    assert undefined == ["absent", "needsAbsent", "indirectly", "needsGone", "gone"]
    assert [key for key, record in found.records.items() if record.missing_type_info] == ["Hollow", "Heir"]
    assert found.records["Hollow"].missing_vtable and not found.records["Whole"].missing_vtable
    assert headers.inputs[-1].stem == "libapi"


def test_an_instance_needs_the_static_members_that_its_template_leaves_open(parse, tmp_path):
    header = """
        template <class T> struct Single {
            static T* get() { return pointer(); }
            int count() const { return shared; }
        private:
            static T* pointer() { return instance; }
            static T* instance;
            static int shared;
        };
        template <class T> int Single<T>::shared = 0;
        struct Defined : Single<Defined> {};
        struct Lacking : Single<Lacking> {};
    """
    (tmp_path / "api.cpp").write_text(header + "template <> Defined* Single<Defined>::instance = nullptr;")
    subprocess.run("c++ -shared -fPIC api.cpp -o libapi.so", shell=True, cwd=tmp_path, check=True)
    records = parse(header, libraries=("api",), extra_arguments=("-L.",)).declarations.records
    public = [one for record in records.values() for one in record.functions if one.name in ("get", "count")]
    assert len(public) == 4
    assert [(one.parent, one.name) for one in public if one.undefined] == [("Single<Lacking>", "get")]


def test_an_unknown_library_names_the_ini_line(parse):
    with pytest.raises(InputError, match=r"api\.ini:3: error: cannot find the library 'nope'"):
        parse("", libraries=("nope",))


def test_a_forced_include_is_read_once(parse, tmp_path):
    (tmp_path / "first.h").write_text("template <class T> struct First { T x; };")
    headers = parse("void f(First<int>&);", extra_arguments=("-include", "first.h"))
    assert headers.declarations.records["First<int>"].traits.copyable
    assert headers.failing(["First<long> @;"]) == {}

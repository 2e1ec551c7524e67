"""What can be seen of other compilers and systems without running their programs."""

import json
import sys

import pytest
from genbindings.command_lines import split_command
from genbindings.driver.compile_flags import Database, parsing_flags
from genbindings.errors import InputError
from genbindings.model.settings import Settings
from genbindings.parse import Headers
from harness import run

BRANCHES = """
#if defined(_MSC_VER) && _MSC_VER == 1938 && defined(_M_ARM64)
#include <from_the_sdk.h>
#elif defined(_MSC_VER) && defined(_M_X64) && defined(FLAG) && !defined(_CPPRTTI)
void clangCl();
#elif defined(__APPLE__)
void apple();
#elif defined(__i386__)
void narrow();
#elif defined(__AVX2__)
void wide();
#endif
"""
DECLARED = """
struct A { A(); virtual ~A(); int defined(); int missing(); static int count; };
extern "C" int plain(); extern "C" int absent();
"""
DEFINED = 'A::A() {} A::~A() {} int A::defined() { return 1; } int A::count; extern "C" int plain() { return 2; }'


def parse(folder, text, **settings):
    (folder / "api.h").write_text(text)
    return Headers(Settings(folder / "api.ini", "api", "api", "api", ("api.h",), **settings))


def functions(headers):
    return [function.name for function in headers.declarations.functions]


def test_cls_flags_are_translated(tmp_path):
    (tmp_path / "more.rsp").write_text('/I"my include" /DNAME#3\n/std:c++20', encoding="utf-8-sig")
    command = (
        r""""C:\Program Files\VS\cl.exe" /nologo /TP -IC:\game -external:I third\lib -external:W0 -imsvcsdk /D A=1 """
        r"""-DB=\"x\" /UC /FIpch.h @more.rsp /EHsc /GR- -MT /O2 /W4 /Fob.obj /FdD:\a.pdb -c C:\game\a.cpp"""
    )
    database = tmp_path / "compile_commands.json"
    database.write_text(json.dumps([{"directory": ".", "file": "a.cpp", "command": command}]))
    assert Database(database, []).flags_of(tmp_path / "a.cpp") == [
        *("-fno-exceptions", r"-IC:\game", "-isystem", f"{tmp_path}/third/lib", "-isystem", f"{tmp_path}/sdk"),
        *("-DA=1", '-DB="x"', "-UC", "-include", "pch.h", f"-I{tmp_path}/my include", "-DNAME=3", "-std=c++20"),
        *("-fexceptions", "-fno-rtti", "-D_MT"),
    ]


def test_paths_are_not_taken_for_cls_flags(tmp_path):
    command = "c++ -MD -MT a.o -march=haswell -arch arm64 -DX=a\\ b -c /Users/me/a.cpp -o /Data/a.o @a.modmap"
    assert parsing_flags(split_command(command), tmp_path) == ["-march=haswell", "-arch", "arm64", "-DX=a b"]


def test_a_bad_response_file_is_named(tmp_path):
    (tmp_path / "loop.rsp").write_text("@loop.rsp")
    for name, problem in (("loop.rsp", "includes itself"), ("gone.rsp", "cannot read")):
        with pytest.raises(InputError, match=f"{name}.*{problem}"):
            parsing_flags([f"@{name}"], tmp_path)


def test_cl_is_asked_for_its_target(tmp_path, monkeypatch):
    cl = tmp_path / "cl.exe"
    banner = "Microsoft (R) C/C++ Optimizing Compiler Version 19.38.33130 for ARM64"
    cl.write_text(f"#!{sys.executable}\nimport sys\nprint({banner!r}, file=sys.stderr)\n")
    cl.chmod(0o755)
    monkeypatch.delenv("INCLUDE", raising=False)
    with pytest.raises(InputError, match=r"INCLUDE is not set.*Developer Command Prompt"):
        parse(tmp_path, BRANCHES, compiler=str(cl))
    (tmp_path / "sdk").mkdir()
    (tmp_path / "sdk/from_the_sdk.h").write_text("#define SEEN\nstruct __declspec(novtable) I { __int64 n; };")
    (tmp_path / "sdk/new").touch()
    monkeypatch.setenv("INCLUDE", f"{tmp_path / 'sdk'};")
    text = BRANCHES + "#ifdef SEEN\nvoid __cdecl microsoft();\n#endif\n"
    assert functions(parse(tmp_path, text, compiler=str(cl))) == ["microsoft"]


@pytest.mark.parametrize(
    ("compiler", "flags", "expected"),
    [
        ("clang++ --driver-mode=cl --target=x86_64-pc-windows-msvc", ("/DFLAG", "/GR-"), "clangCl"),
        ("clang++ --target=arm64-apple-macos11", (), "apple"),
        ("clang++", ("-target", "arm64-apple-ios13", "-arch", "arm64", "-arch", "x86_64"), "apple"),
        ("clang++ --target=x86_64-linux-gnu -m32", (), "narrow"),
        ("g++", ("--target=x86_64-linux-gnu", "-march=haswell"), "wide"),
    ],
)
def test_the_target_decides_which_declarations_there_are(compiler, flags, expected, tmp_path):
    assert functions(parse(tmp_path, BRANCHES, compiler=compiler, extra_arguments=flags)) == [expected]


def undefined(headers):
    (record,) = (one for one in headers.declarations.records.values() if one.name == "A")
    members = (*record.functions, *record.variables, *headers.declarations.functions)
    return sorted(one.name for one in members if one.undefined) + ["vtable"] * record.missing_vtable


@pytest.mark.parametrize("target", ["arm64-apple-macos11", "x86_64-windows-msvc", "i686-windows-msvc", "wasm32"])
def test_other_systems_archives_are_read(target, tmp_path):
    run(["clang++", f"--target={target}", "-xc++", "-c", "-", "-o", "a.o"], tmp_path, input=DECLARED + DEFINED)
    run(["llvm-ar", "rcs", "game.a", "a.o"], tmp_path)
    headers = parse(tmp_path, DECLARED, compiler=f"clang++ --target={target}", libraries=(str(tmp_path / "game.a"),))
    assert (undefined(headers), headers.warnings) == (["absent", "missing"], ())


def test_a_library_that_cannot_be_read_skips_nothing(tmp_path):
    (tmp_path / "game.wasm").write_bytes(b"\0asm\1\0\0\0")
    headers = parse(tmp_path, DECLARED, libraries=(str(tmp_path / "game.wasm"),))
    assert undefined(headers) == []
    assert "game.wasm" in headers.warnings[0].message and "nothing is skipped" in headers.warnings[0].message


def test_a_linker_script_may_have_several_lines(tmp_path):
    run(["g++", "-xc++", "-c", "-", "-o", "a.o"], tmp_path, input=DECLARED + DEFINED)
    (tmp_path / "libgame.so").write_text("/* INPUT(other) */\nGROUP (\n  AS_NEEDED ( -lm )\n  a.o\n)\n")
    assert undefined(parse(tmp_path, DECLARED, libraries=(str(tmp_path / "libgame.so"),))) == ["absent", "missing"]

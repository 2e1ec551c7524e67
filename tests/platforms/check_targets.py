"""Runs cases on other systems, processors, standard libraries and versions of Lua."""

import os
from pathlib import Path

import pytest
from harness import EXPECT, GENBINDINGS, ROOT, RUNTIME, case_flags, generate, prepare_case, run
from targets import TARGETS, execute, wine

HERE = Path(__file__).parent
CASES = ROOT / "tests/cases"
SMOKE = CASES / "platform-smoke"
WINDOWS = TARGETS["windows"]
# Beside the smoke test, what each is most likely to get wrong.
TELLING = {
    "windows": ["callback-error-in-a-destructor", "pointer-given-to-a-callback"],
    "wasm": ["callback-error-unwinds"],
    "aarch64": ["callback-error-in-a-destructor"],
    "32-bit": ["int64-precision"],
    "libc++": ["callback-error-in-a-destructor"],
    "lua5.2": ["lua-versions", "await-completion"],
    "lua5.5": ["lua-versions"],
}
if pattern := os.environ.get("PLATFORM_CASES"):
    TELLING = {name: sorted(case.name for case in CASES.glob(pattern)) for name in TARGETS}


def on(name, *values):
    """One worker takes all of a target's tests."""
    return pytest.param(name, *values, marks=pytest.mark.xdist_group(name))


@pytest.fixture(scope="session")
def windows(tmp_path_factory):
    with wine(tmp_path_factory.mktemp("wine")) as environment:
        yield environment


@pytest.fixture
def play(request):
    def run_script(command, script, cwd):
        environment = request.getfixturevalue("windows") if command[0] == "wine" else None
        return execute([*command, EXPECT, script], cwd, environment)

    return run_script


def for_target(target):
    return ["--compiler", " ".join([target.compiler, *target.flags])]


@pytest.mark.parametrize("name", [on(name) for name in TARGETS])
def test_output_from_this_machine_is_right_there(name, play, tmp_path):
    play(TARGETS[name].build(prepare_case(SMOKE, tmp_path), tmp_path), "test.lua", tmp_path)


@pytest.mark.parametrize(("name", "case"), [on(name, case) for name, cases in TELLING.items() for case in cases])
def test_case(name, case, play, tmp_path):
    target = TARGETS[name]
    sources = prepare_case(CASES / case, tmp_path, *for_target(target))
    play(target.build(sources, tmp_path, *case_flags(CASES / case)), "test.lua", tmp_path)


@pytest.mark.parametrize(
    ("name", "macro"),
    [
        on("windows", "_WIN64"),
        on("wasm", "EMSCRIPTEN"),
        on("aarch64", "__aarch64__"),
        on("32-bit", "__i386__"),
        on("libc++", "_LIBCPP_VERSION"),
    ],
)
def test_the_compiler_decides_which_declarations_there_are(name, macro, tmp_path):
    (tmp_path / "api.h").write_text(f"#include <cstddef>\n#ifdef {macro}\nvoid there();\n#else\nvoid here();\n#endif\n")
    (tmp_path / "api.ini").write_text("[api]\nprefix = api\nheaders = api.h\nfunctions = .*\n")
    (source,) = generate("api.ini", "out", *for_target(TARGETS[name]), cwd=tmp_path)
    assert "there()" in source.read_text() and '"here()"' not in source.read_text()


@pytest.mark.parametrize(
    ("name", "toolchain"),
    [
        on("windows", "set(CMAKE_SYSTEM_NAME Windows)\nset(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)"),
        on("wasm", "include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)"),
    ],
    ids=["windows", "wasm"],
)
def test_an_engine_without_rtti_or_exceptions(name, toolchain, play, tmp_path):
    target = TARGETS[name]
    (tmp_path / "toolchain.cmake").write_text(toolchain + "\n")
    settings = {
        "CMAKE_TOOLCHAIN_FILE": tmp_path / "toolchain.cmake",
        "CMAKE_CXX_FLAGS": " ".join(target.flags),
        "CMAKE_EXE_LINKER_FLAGS": " ".join(target.link_flags),
        "genbindings_DIR": RUNTIME / "cmake",
        "GENBINDINGS_COMMAND": ";".join(GENBINDINGS),
        "LUA_ARCHIVE": target.lua() / "liblua.a",
        "LUA_INCLUDE": target.lua(),
    }
    run(
        [
            "cmake",
            "-GNinja",
            "-S",
            HERE / "engine",
            "-B",
            tmp_path,
            *(f"-D{key}={value}" for key, value in settings.items()),
        ]
    )
    run(["ninja", "-j1"], tmp_path)
    play([*target.runner, tmp_path / f"host{target.suffix}"], HERE / "engine/test.lua", tmp_path)


@pytest.mark.xdist_group("windows")
def test_a_dll_can_be_required(play, tmp_path):
    sources, lua = prepare_case(SMOKE, tmp_path, *for_target(WINDOWS)), WINDOWS.lua()
    run([WINDOWS.compiler, "-shared", lua / "lua.o", "-o", "lua.dll"], tmp_path)
    run([*WINDOWS.command, "-shared", *sources, WINDOWS.runtime(), "lua.dll", "-static", "-o", "api.dll"], tmp_path)
    run([*WINDOWS.command, HERE / "plain_host.cpp", "lua.dll", "-static", "-o", "lua.exe"], tmp_path)
    # Lua unloads the module before it finalizes what is older.
    (tmp_path / "late.lua").write_text(
        "early = setmetatable({}, { __gc = function() print('late', api.realPointer()) end })\n"
        "package.cpath = './?.dll'\napi = require('api')\ndofile('test.lua')\nkept = api.make()\n"
    )
    assert play(["wine", "lua.exe"], "late.lua", tmp_path).split() == ["late", "8"]


@pytest.mark.xdist_group("windows")
@pytest.mark.parametrize("library", ["game.dll", "libgame.dll.a"])
def test_the_symbols_of_a_dll_are_read(library, tmp_path):
    (tmp_path / "api.h").write_text("struct A { virtual ~A(); int defined(); int missing(); };\n")
    (tmp_path / "game.cpp").write_text('#include "api.h"\nA::~A() {}\nint A::defined() { return 1; }\n')
    (tmp_path / "api.ini").write_text(f"[api]\nprefix = api\nheaders = api.h\nclasses = A\nlibraries = ./{library}\n")
    run([WINDOWS.compiler, "-shared", "-s", "game.cpp", "-o", "game.dll", "-Wl,--out-implib,libgame.dll.a"], tmp_path)
    (source,) = generate("api.ini", "out", *for_target(WINDOWS), cwd=tmp_path)
    assert ['"defined()"' in source.read_text(), '"new()"' in source.read_text()] == [True, True]
    assert "missing" not in source.read_text()


@pytest.mark.xdist_group("windows")
def test_the_generator_runs_on_windows(windows, tmp_path):
    """With its output on another drive. A stand-in repeats what MinGW says of itself, since that runs on Linux."""
    prepare_case(SMOKE, tmp_path, *for_target(WINDOWS))
    answer = run([WINDOWS.compiler, "-xc++", "-E", "-v", "-"], input="").stderr.replace("\n /", "\n Z:/")
    (tmp_path / "compiler.py").write_text(f"import sys\nsys.stderr.write({answer!r})\n")
    python = ROOT / ".tools/windows-python/python.exe"
    command = ["wine", python, "-m", "genbindings", "api.ini", "-j1", "-o", "C:\\out dir"]
    environment = {**windows, "PYTHONPATH": f"Z:{ROOT / 'generator'}", "PYTHONDONTWRITEBYTECODE": "1"}
    # Python there cannot use a file of Linux as its output.
    piped = ["bash", "-o", "pipefail", "-c", '"$@" 2>&1 | cat', "bash"]
    execute([*piped, *command, "--compiler", f'"Z:{python}" compiler.py'], tmp_path, environment)
    written = Path(windows["WINEPREFIX"], "drive_c/out dir")
    assert (written / "api.cpp").read_bytes() == (tmp_path / "out/api.cpp").read_bytes()
    assert f'#include "Z:{tmp_path}/api.h"' in (written / "api.hpp").read_text()

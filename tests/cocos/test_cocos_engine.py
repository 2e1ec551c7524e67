"""A small engine in the style of cocos2d-x, with old-style ini files, scripts and hand-written bindings."""

from pathlib import Path

import harness
import pytest

HERE = Path(__file__).resolve().parent
COMPAT = harness.RUNTIME / "compat"
INCLUDES = [COMPAT / "include", harness.ROOT / "config" / "profiles" / "include", HERE / "engine"]
SCRIPTS = ["selection", "values", "lifetimes", "classes", "callbacks", "handwritten", "internals", "arguments"]
# Both Luas share the generated sources, so one worker should take all of these tests.
pytestmark = pytest.mark.xdist_group("cocos")


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    """Calls the generator as the engine's script did, with a userconf.ini and the NDK's flags replaced."""
    work = tmp_path_factory.mktemp("cocos")
    (work / "userconf.ini").write_text(f"[DEFAULT]\ncocosdir = {HERE}\n")
    flags = ["--profile", "cocos2d-x", "-t", "lua", "-D", "android_flags=", "-D", "clang_flags=-std=c++17"]
    flags += ["-D", "sources=../engine/engine.cpp"]
    for ini, section, name in [
        ("engine", "mini-engine", "mini"),
        ("ui", "mini_ui", "mini_ui"),
        ("game", "game", "game"),
    ]:
        harness.generate(HERE / "bindings" / f"{ini}.ini", "auto", "-s", section, "-n", name, *flags, cwd=work)
    return work / "auto"


@pytest.fixture(scope="module", params=["luajit", "lua5.3"])
def host(request, generated):
    """Builds everything as one unit, since parsing the headers is most of the work."""
    sources = [*COMPAT.glob("src/*.cpp"), *generated.glob("*.cpp"), *HERE.glob("*/*.cpp")]
    unit = generated.parent / "all.cpp"
    unit.write_text("".join(f'#include "{source}"\n' for source in sources))
    includes = [f"-I{folder}" for folder in [*INCLUDES, generated]]
    return harness.Toolchain(request.param).link([unit], generated.parent / request.param, *includes, *harness.WARNINGS)


@pytest.mark.parametrize("script", SCRIPTS)
def test_script(host, script):
    done = harness.run([host, "prelude.lua", f"{script}.lua"], cwd=HERE / "scripts")
    assert done.stderr == ""


def test_a_file_in_cxx11_gets_the_entry_points(generated):
    source = generated.parent / "old.cpp"
    source.write_text('#include "mini.hpp"\nint open(lua_State* L) { tolua_open(L); return register_all_mini(L); }\n')
    includes = [f"-I{folder}" for folder in [*INCLUDES, generated]]
    harness.run([*harness.DEFAULT.command, *harness.WARNINGS, "-std=c++11", *includes, "-fsyntax-only", source])

"""Each folder in cases/ is a header and a script that checks one kind of fault. Each runs on every Lua.

A case may have `rules.ini` or a whole `api.ini`, and `build.flags`, which may name .cpp files of its own.
"""

import shutil

import pytest
from harness import (
    DEFAULT,
    EXPECT,
    HOST,
    ROOT,
    RUNTIME,
    WARNINGS,
    Toolchain,
    cached,
    case_flags,
    content_of,
    digest,
    prepare_case,
    project_content,
    run,
)

CASES = sorted(script.parent for script in (ROOT / "tests" / "cases").glob("*/test.lua"))
CLANG = Toolchain("lua5.4", "none", "clang++")
LUAJIT = Toolchain("luajit")
# What compiles the bindings, and what they are linked with. LuaJIT has the binary interface of 5.1.
# A Lua built as C++ has the same headers as one built as C, but throws its errors.
VERSIONS = {
    "5.3": (DEFAULT, [DEFAULT, Toolchain("lua5.3-c++"), Toolchain(public_api=True)]),
    "5.4-clang": (CLANG, [CLANG]),
    "5.1": (LUAJIT, [Toolchain("lua5.1")]),
    "luajit": (LUAJIT, [LUAJIT]),
}


def generated(case):
    """A copy of the case with its bindings, for all versions."""
    tools = [project_content(folder) for folder in (ROOT / "generator", ROOT / "config", RUNTIME / "include")]
    return cached(f"{case.name}-{digest(content_of(case, ['.lua']), tools)}", lambda work: prepare_case(case, work))


def compiled(folder, toolchain, flags):
    sources = [*(path.relative_to(folder) for path in folder.glob("out/*.cpp")), *filter(is_source, flags)]
    options = [flag for flag in flags if not is_source(flag) and not is_library(flag)]
    # One compiler reads the output as it is, which shows that it includes all that it needs.
    headers = [] if toolchain is CLANG else toolchain.precompiled()
    command = [*toolchain.command, "-I.", *WARNINGS, *headers, *options, "-c"]
    inputs = content_of(folder, [".lua"]), project_content(RUNTIME / "include")

    def compile_one(source):
        return cached(f"{digest(command, source, inputs)}.o", lambda out: run([*command, source, "-o", out], folder))

    return [compile_one(source) for source in sources]


def is_source(flag):
    return flag.endswith(".cpp")


def is_library(flag):
    return flag.startswith(("-l", "-L"))


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(
    "case", [pytest.param(case, id=case.name, marks=pytest.mark.xdist_group(case.name)) for case in CASES]
)
def test_case(case, version, tmp_path):
    (compiler, linkers), flags = VERSIONS[version], case_flags(case)
    objects = [*compiled(generated(case), compiler, flags), compiler.cached_object(HOST)]
    shutil.copytree(case, tmp_path, dirs_exist_ok=True)
    for linker in linkers:
        host = linker.link(objects, "host", *filter(is_library, flags), cwd=tmp_path)
        run([host, EXPECT, "test.lua"], tmp_path)

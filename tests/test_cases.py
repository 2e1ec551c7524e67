"""Each folder in cases/ is a header and a script that checks one kind of fault. Each runs on every Lua."""

import re
from dataclasses import replace

import pytest
from harness import DEFAULT, EXPECT, HOST, ROOT, WARNINGS, Toolchain, case_flags, prepare_case, run

CASES = sorted(script.parent for script in (ROOT / "tests" / "cases").glob("*/test.lua"))
TOOLCHAINS = {
    "5.3": DEFAULT,
    "5.4-clang": Toolchain("lua5.4", "none", "clang++"),
    "5.1": Toolchain("lua5.1", "none"),
    "luajit": Toolchain("luajit"),
}
# Where all numbers are doubles, a script cannot write a float that is whole.
WHOLE_FLOAT = re.compile(r'.*(f\(3\.0\) == "double"|mixed\(1, 2\.0\)).*')


def script_for(lua, work):
    if lua not in ("lua5.1", "luajit"):
        return "test.lua"
    if not (work / "doubles.lua").exists():
        text = WHOLE_FLOAT.sub("", (work / "test.lua").read_text())
        (work / "doubles.lua").write_text(re.sub(r"\b1 << (\d+)", r"2 ^ \1", text))
    return "doubles.lua"


@pytest.mark.parametrize("version", TOOLCHAINS)
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, version, tmp_path):
    toolchain, flags = TOOLCHAINS[version], case_flags(case)
    run([*toolchain.command, "-I.", *WARNINGS, *flags, "-c", *prepare_case(case, tmp_path)], tmp_path)
    objects = [*tmp_path.glob("*.o"), toolchain.cached_object(HOST)]
    # A Lua built as C++ has the same headers, but throws its errors.
    for lua in [toolchain.lua, *["lua5.3-c++"] * (toolchain is DEFAULT)]:
        host = replace(toolchain, lua=lua).link(objects, "host", cwd=tmp_path)
        run([host, EXPECT, script_for(lua, tmp_path)], tmp_path)

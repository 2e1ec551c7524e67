"""The cases run with and without direct reading; this is about the choice between the two."""

from pathlib import Path

import pytest
from harness import LINKER, WARNINGS, Toolchain, package_flags, run


@pytest.mark.parametrize("lua", ["lua5.3", "lua5.4"])
def test_the_self_test_accepts_only_the_real_layout(lua, tmp_path):
    libraries = [*package_flags("--libs", lua), *package_flags("--libs", "gtest_main")]
    source = Path(__file__).with_name("slots_test.cpp")
    run([*Toolchain(lua).command, *WARNINGS, *LINKER, source, *libraries, "-o", tmp_path / "tests"])
    assert "[  PASSED  ] 3 tests." in run([tmp_path / "tests"]).stdout

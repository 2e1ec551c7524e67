"""Runs the GoogleTest programs in this folder."""

import re
from pathlib import Path

import harness
import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("names", "toolchain"),
    [
        pytest.param(["hand_written_test.cpp", "host_test.cpp"], harness.DEFAULT, id="address"),
        pytest.param(["host_test.cpp"], harness.Toolchain("luajit"), id="luajit"),
        pytest.param(["threads_test.cpp"], harness.Toolchain(sanitizer="thread"), id="thread"),
    ],
)
def test_google_tests(names, toolchain, tmp_path):
    tests = [HERE / name for name in names]
    sources = [*tests, *harness.generate(HERE / "workshop.ini", tmp_path)]
    flags = [f"-I{HERE}", *harness.WARNINGS, *harness.package_flags("--libs", "gtest_main")]
    program = toolchain.link(sources, tmp_path / "tests", *flags)
    count = sum(len(re.findall(r"^TEST", test.read_text(), re.M)) for test in tests)
    assert f"[  PASSED  ] {count} tests." in harness.run([program, "--gtest_brief=1"]).stdout

"""Runs the GoogleTest programs in this folder."""

import re
from pathlib import Path

import harness
import pytest

HERE = Path(__file__).parent


@pytest.mark.parametrize(
    ("source", "sanitizer"), [("hand_written_test.cpp", "address"), ("threads_test.cpp", "thread")]
)
def test_google_tests(source, sanitizer, tmp_path):
    sources = [HERE / source, *harness.generate(HERE / "workshop.ini", tmp_path)]
    flags = [f"-I{HERE}", *harness.WARNINGS, *harness.package_flags("--libs", "gtest_main")]
    program = harness.Toolchain(sanitizer=sanitizer).link(sources, tmp_path / "tests", *flags)
    count = len(re.findall(r"^TEST", (HERE / source).read_text(), re.M))
    assert f"[  PASSED  ] {count} tests." in harness.run([program, "--gtest_brief=1"]).stdout

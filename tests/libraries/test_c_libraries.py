"""Debian's unmodified headers of C libraries."""

from pathlib import Path

import pytest
from harness import build_case, run

CASES = sorted(script.parent for script in (Path(__file__).parent / "c").glob("*/test.lua"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_c_library_runs(case, tmp_path):
    run([build_case(case, tmp_path), "test.lua"], tmp_path)

"""Debian's unmodified headers that are templates throughout."""

from pathlib import Path

import pytest
from harness import build_case, run

CASES = sorted(script.parent for script in (Path(__file__).parent / "templates").glob("*/test.lua"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_library_of_templates_runs(case, tmp_path):
    run([build_case(case, tmp_path), "test.lua"], tmp_path)

"""Each folder in cases/ is a header and a script that checks one kind of fault."""

import pytest
from harness import ROOT, build_case, run

CASES = sorted(script.parent for script in (ROOT / "tests" / "cases").glob("*/test.lua"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.name}-5.3")
def test_case(case, tmp_path):
    run([build_case(case, tmp_path), "test.lua"], tmp_path)

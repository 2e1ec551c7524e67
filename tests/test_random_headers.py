"""Whatever a valid header holds, the output compiles and its values come back unchanged."""

import pytest
from harness import build_case, run
from random_api import RandomApi


@pytest.mark.parametrize("seed", range(3))
def test_values_round_trip(seed, tmp_path):
    api, case, work = RandomApi(seed), tmp_path / "case", tmp_path / "work"
    case.mkdir()
    (case / "api.h").write_text(api.header)
    (case / "test.lua").write_text(api.script)
    run([build_case(case, work), "test.lua"], work)

"""With no rule, nothing is used after it is freed, and what nothing can reach is destroyed."""

import pytest
from harness import build_case, run
from random_lifetimes import RandomLifetimes


@pytest.mark.parametrize("seed", range(2))
def test_objects_live_exactly_as_long_as_a_model_allows(seed, tmp_path):
    world, case, work = RandomLifetimes(seed), tmp_path / "case", tmp_path / "work"
    case.mkdir()
    (case / "api.h").write_text(world.header)
    (case / "test.lua").write_text(world.script)
    run([build_case(case, work), "test.lua"], work)

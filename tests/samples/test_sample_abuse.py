"""Neither a script's mistakes nor a lack of memory crash or leak. The sanitizers are the judges."""

import re
from pathlib import Path

import pytest
from sample_programs import ONE_WORKER, SAMPLES, play

HERE = Path(__file__).parent
pytestmark = ONE_WORKER


@pytest.mark.parametrize("name", SAMPLES)
def test_every_function_survives_misuse(name):
    summary = play(name, HERE / "sweeps" / f"{name}.lua").stdout.splitlines()[-1]
    print(summary)
    functions, calls, refused = map(int, re.findall(r"\d+", summary))
    assert functions >= 10 and 1000 < refused < calls


@pytest.mark.parametrize("name", SAMPLES)
def test_every_allocation_may_fail(name):
    # The cannon's own script would simulate its whole world for each allocation.
    script = HERE / "scripts/contact.lua" if name == "box2d" else None
    log = play(name, script, host=HERE / "starved_host.cpp").stderr
    counts = re.findall(r"^(.*): (\d+) allocations failed$", log, re.M)
    print(counts)
    assert len(counts) == 3 and all(int(count) > 10 for _, count in counts)

"""Neither a script's mistakes nor a lack of memory crash or leak. The sanitizers are the judges."""

import re
from pathlib import Path

import pytest
from harness import DEFAULT, ROOT, WARNINGS, prepare_case, run
from sample_programs import FOLDER, ONE_WORKER, SAMPLES, play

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


def test_a_finalizer_that_lua_cannot_call_is_no_crash(tmp_path):
    flags = [f"-I{FOLDER}", *WARNINGS]
    sources = [*prepare_case(ROOT / "tests/cases/keepers-and-cycles", tmp_path), HERE / "starved_case.cpp"]
    host = DEFAULT.link(
        [*sources, DEFAULT.cached_object(HERE / "starved_host.cpp", *flags)], "host", *flags, cwd=tmp_path
    )
    # Such an object's destructor never runs, so what it holds leaks.
    done = run([host, HERE / "scripts/collect_starved.lua"], env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert done.stderr.count("allocations failed") == 3

"""The misuse sweep and the failing allocator of tests/samples, on the Luas that differ most from 5.3."""

import re

import pytest
from harness import ROOT, Toolchain
from sample_programs import play

SAMPLE_TESTS = ROOT / "tests/samples"
each_lua = pytest.mark.parametrize(
    "lua", [pytest.param(lua, marks=pytest.mark.xdist_group(lua)) for lua in ("luajit", "lua5.4")]
)
each_sample = pytest.mark.parametrize("name", ["duel", "cutscene"])


@each_lua
@each_sample
def test_every_function_survives_misuse(name, lua):
    summary = play(name, SAMPLE_TESTS / "sweeps" / f"{name}.lua", toolchain=Toolchain(lua)).stdout.splitlines()[-1]
    functions, calls, refused = map(int, re.findall(r"\d+", summary))
    assert functions >= 10 and 1000 < refused < calls


@each_lua
@each_sample
def test_every_allocation_may_fail(name, lua):
    log = play(name, toolchain=Toolchain(lua), host=SAMPLE_TESTS / "starved_host.cpp").stderr
    counts = re.findall(r": (\d+) allocations failed$", log, re.M)
    assert len(counts) == 3 and all(int(count) > 10 for count in counts)

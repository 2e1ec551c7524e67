"""The benchmark's scenarios check their own results. Here they run briefly, under sanitizers and without a clock."""

import pytest
from harness import DEFAULT, HOST, ROOT, WARNINGS, generate, run

INPUTS = ROOT / "benchmarks" / "inputs"
SCENARIOS = """
local module, scenarios = require("api"), dofile("%s")
for _, scenario in ipairs(scenarios) do scenario[2](module, 1000) end
print(#scenarios)
"""
FRAMES = """
local module = require("api")
for _, extend in ipairs({false, require("genbindings").extend}) do
  local systems, checksum = dofile("frame.lua")(module, 100, extend)
  for _ = 1, 10 do
    for _, system in ipairs(systems) do system[2](); collectgarbage() end
  end
  print(checksum())
end
"""


@pytest.mark.parametrize(
    ("module", "script", "expected"),
    [
        ("workload", SCENARIOS % "calls.lua", ["16"]),
        ("shapes", SCENARIOS % "forms.lua", ["10"]),
        ("frame", FRAMES, ["48168.163"] * 2),  # the game ends so through SWIG too
    ],
    ids=["workload", "shapes", "frame"],
)
def test_scenarios_run_on_generated_bindings(module, script, expected, tmp_path):
    sources = generate(INPUTS / f"{module}.ini", tmp_path / "out", "-D", "prefix=api")
    sources += [*INPUTS.glob(f"{module}.cpp"), DEFAULT.cached_object(HOST)]
    host = DEFAULT.link(sources, tmp_path / "host", f"-I{INPUTS}", *WARNINGS, *DEFAULT.precompiled())
    (tmp_path / "all.lua").write_text(script)
    assert run([host, tmp_path / "all.lua"], INPUTS).stdout.split() == expected

"""The benchmark's scenarios check their own results. Here they run briefly, under sanitizers and without a clock."""

import pytest
from harness import DEFAULT, HOST, ROOT, WARNINGS, generate, run

INPUTS = ROOT / "benchmarks" / "inputs"
SCRIPT = """
local module, count = require("api"), 0
for _, file in ipairs({%s}) do
  for _, scenario in ipairs(dofile(file)) do
    scenario[2](module, 1000)
    count = count + 1
  end
  print(count)
  count = 0
end
"""


@pytest.mark.parametrize(
    ("module", "library", "scenarios"),
    [
        ("workload", [INPUTS / "workload.cpp"], {"calls.lua": 16, "crowd.lua": 3, "detours.lua": 3}),
        ("shapes", [], {"forms.lua": 10, "depth.lua": 2}),
    ],
    ids=["workload", "shapes"],
)
def test_scenarios_run_on_generated_bindings(module, library, scenarios, tmp_path):
    sources = generate(INPUTS / f"{module}.ini", tmp_path / "out", "-D", "prefix=api")
    host = DEFAULT.link([*sources, *library, DEFAULT.cached_object(HOST)], tmp_path / "host", f"-I{INPUTS}", *WARNINGS)
    script = tmp_path / "all.lua"
    script.write_text(SCRIPT % ", ".join(f'"{name}"' for name in scenarios))
    assert run([host, script], INPUTS).stdout.split() == [str(count) for count in scenarios.values()]

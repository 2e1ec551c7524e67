"""The call scenarios through each binder."""

from collections.abc import Mapping
from statistics import geometric_mean

from benchmarks import measure
from benchmarks.builder import FLOOR, OURS, SWIG, Builder
from benchmarks.chart import draw_chart
from benchmarks.measure import PerScenario
from benchmarks.options import Options
from benchmarks.report import print_table

# Short turns, and many of them, give each scenario a chance to run undisturbed.
TIMED_OPERATIONS = 100_000
COUNTED_OPERATIONS = 50_000
MEAN = "geometric mean"


def _over_floor(costs: Mapping[str, PerScenario], binder: str) -> PerScenario:
    ratios = {name: cost / costs[FLOOR][name] for name, cost in costs[binder].items()}
    return {**ratios, MEAN: geometric_mean(ratios.values())}


def _print(title: str, costs: Mapping[str, PerScenario], digits: int) -> None:
    ours, swig = _over_floor(costs, OURS), _over_floor(costs, SWIG)
    rows = [
        [
            name,
            *(f"{costs[binder][name]:.{digits}f}" if name != MEAN else "" for binder in (FLOOR, OURS, SWIG)),
            f"{ours[name]:.2f}",
            f"{swig[name]:.2f}",
        ]
        for name in ours
    ]
    print_table(title, ["Scenario", FLOOR, OURS, SWIG, f"{OURS} / {FLOOR}", f"{SWIG} / {FLOOR}"], rows)


def time_calls(builder: Builder, options: Options) -> None:
    times = measure.nanoseconds(builder.workload, "calls.lua", TIMED_OPERATIONS, options.rounds)
    _print("Nanoseconds per operation", times, digits=1)
    draw_chart(options.chart, _over_floor(times, OURS), _over_floor(times, SWIG))
    print(f"\nThe chart is {options.chart}")


def time_detours(builder: Builder, options: Options) -> None:
    times = measure.nanoseconds(builder.workload, "detours.lua", TIMED_OPERATIONS, options.rounds)
    _print("Nanoseconds per operation, off the fastest path", times, digits=1)


def count_instructions(builder: Builder, _: Options) -> None:
    profiles = builder.folder / "profiles"
    counts = {
        binder: measure.instructions(module, "calls.lua", COUNTED_OPERATIONS, profiles / binder)
        for binder, module in builder.workload.items()
    }
    _print("Instructions per operation", counts, digits=0)
    print(f"\nThe profiles are in {profiles}")

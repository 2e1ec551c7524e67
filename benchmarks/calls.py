"""The call scenarios through each binder."""

from collections.abc import Mapping
from functools import partial
from statistics import geometric_mean

from benchmarks import measure
from benchmarks.builder import FLOOR, LUA_NAMES, OURS, SWIG, Builder, build_all
from benchmarks.chart import draw_chart
from benchmarks.measure import PerScenario
from benchmarks.options import Options
from benchmarks.report import print_table

MEAN = "geometric mean"


def _over_floor(times: Mapping[str, PerScenario], binder: str) -> PerScenario:
    ratios = {name: cost / times[FLOOR][name] for name, cost in times[binder].items()}
    return {**ratios, MEAN: geometric_mean(ratios.values())}


def _compare(builder: Builder, options: Options, with_swig: bool) -> dict[str, PerScenario]:
    """Prints a table, and returns each binder's times over the floor's."""
    ours = {label: partial(way.ours, "workload") for label, way in builder.both_ways().items()}
    swig = {SWIG: partial(builder.swig, "workload")} if with_swig else {}
    times = measure.nanoseconds(build_all({**ours, **swig, FLOOR: builder.floor}), "calls.lua", options)
    ratios = {binder: _over_floor(times, binder) for binder in (*ours, *swig)}
    rows = [
        [f"`{name}`", f"{floor:.1f}", f"{times[OURS][name]:.1f}", *(f"{one[name]:.2f}" for one in ratios.values())]
        for name, floor in times[FLOOR].items()
    ]
    rows.append([f"**{MEAN}**", "", "", *(f"**{one[MEAN]:.2f}**" for one in ratios.values())])
    header = ["Scenario", f"{FLOOR}, ns", f"{OURS}, ns", *(f"{binder} / floor" for binder in ratios)]
    print_table(f"Calls on {LUA_NAMES[builder.lua]}", header, rows)
    return ratios


def time_calls(builder: Builder, options: Options) -> None:
    ratios = _compare(builder, options, with_swig=True)
    _compare(builder.on("lua5.4"), options, with_swig=False)
    draw_chart(options.chart, ratios[OURS], ratios[SWIG])
    print(f"\nThe chart is {options.chart}")

"""What objects cost: their size, their forms, deep inheritance and large numbers."""

from benchmarks import measure
from benchmarks.builder import OURS, Builder
from benchmarks.calls import COUNTED_OPERATIONS, TIMED_OPERATIONS
from benchmarks.options import Options
from benchmarks.report import print_table

FORMS = {
    "Full": "full userdata",
    "Extensible": "extensible userdata",
    "Table": "plain table",
    "Light": "light userdata",
    "Id": "integer id",
}
CHURNED = 5_000_000
CROWDS = (10_000, 100_000, 1_000_000)


def measure_memory(builder: Builder, _: Options) -> None:
    modules = builder.workload
    rows = [
        [name, *(f"{measure.bytes_per_object(module, name):.0f}" for module in modules.values())]
        for name in ("Vec2", "Node")
    ]
    print_table("Bytes per live object", ["Class", *modules], rows)


def _time_and_count(builder: Builder, scenarios: str, options: Options) -> dict[str, list[str]]:
    times = measure.nanoseconds({OURS: builder.shapes}, f"{scenarios}.lua", TIMED_OPERATIONS, options.rounds)[OURS]
    profiles = builder.folder / "profiles" / scenarios
    counts = measure.instructions(builder.shapes, f"{scenarios}.lua", COUNTED_OPERATIONS, profiles)
    return {name: [f"{times[name]:.1f}", f"{counts[name]:.0f}"] for name in times}


def measure_forms(builder: Builder, options: Options) -> None:
    costs = _time_and_count(builder, "forms", options)
    rows = [
        [
            form,
            *costs[f"{name}.method"],
            *costs[f"{name}.field"],
            f"{measure.bytes_per_object(builder.shapes, name):.0f}",
        ]
        for name, form in FORMS.items()
    ]
    header = ["Form", "Method, ns", "instructions", "Field, ns", "instructions", "Bytes"]
    print_table("The forms of an object with two doubles", header, rows)


def measure_depth(builder: Builder, options: Options) -> None:
    rows = [[depth, *costs] for depth, costs in _time_and_count(builder, "depth", options).items()]
    print_table("A call to an inherited method", ["Depth", "ns", "instructions"], rows)


def measure_churn(builder: Builder, options: Options) -> None:
    modules = builder.workload
    turns = [{name: measure.churn(one, CHURNED) for name, one in modules.items()} for _ in range(options.build_rounds)]
    best = {binder: min(turn[binder] for turn in turns) for binder in modules}
    rows = [[binder, f"{cost:.0f}", f"{peak / (1 << 20):.0f}"] for binder, (cost, peak) in best.items()]
    print_table(f"{CHURNED:,} short-lived Nodes beside 10 MB of data", ["Binder", "ns each", "Peak Lua heap, MB"], rows)


def measure_crowds(builder: Builder, options: Options) -> None:
    rows = []
    for count in CROWDS:
        times = measure.nanoseconds(builder.workload, "crowd.lua", count, options.build_rounds, together=True)
        rows += [[f"{count:,} {binder}", *(f"{cost:.0f}" for cost in times[binder].values())] for binder in times]
    print_table("Nanoseconds per Node, by live objects", ["Live", "Create", "Return a pointer", "Collect"], rows)

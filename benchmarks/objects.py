"""What objects cost: their size, their forms, and making many of them."""

from functools import partial
from operator import itemgetter

from benchmarks import measure
from benchmarks.builder import FLOOR, OURS, SWIG, Builder, Module, build_all
from benchmarks.options import Options
from benchmarks.report import print_table

FORMS = {
    "Full": "full userdata",
    "Extensible": "extensible userdata",
    "Table": "plain table",
    "Light": "light userdata",
    "Id": "integer id",
}
ALIVE = 1_000_000
CHURNED = 5_000_000
MEGABYTE = 1 << 20


def _workload(builder: Builder) -> dict[str, Module]:
    return build_all(
        {FLOOR: builder.floor, OURS: partial(builder.ours, "workload"), SWIG: partial(builder.swig, "workload")}
    )


def _bytes_each(builder: Builder, module: Module, class_name: str, options: Options) -> str:
    return f"{measure.figure(builder.with_probe(module), 'memory.lua', class_name, options.scaled(ALIVE)):.0f}"


def measure_memory(builder: Builder, options: Options) -> None:
    modules = _workload(builder)
    rows = [
        [f"`{name}`", *(_bytes_each(builder, module, name, options) for module in modules.values())]
        for name in ("Vec2", "Node")
    ]
    print_table("Bytes per live object", ["Class", *modules], rows)


def measure_forms(builder: Builder, options: Options) -> None:
    module = builder.ours("shapes")
    times = measure.nanoseconds({OURS: module}, "forms.lua", options)[OURS]
    rows = [
        [
            form,
            *(f"{times[f'{name}.{use}']:.1f}" for use in ("method", "field")),
            _bytes_each(builder, module, name, options),
        ]
        for name, form in FORMS.items()
    ]
    print_table("The forms of an object with two doubles", ["Form", "Method, ns", "Field, ns", "Bytes"], rows)


def _churn(module: Module, count: int) -> tuple[float, float]:
    """Nanoseconds per short-lived object, and the peak of Lua's heap in bytes."""
    seconds, peak = map(float, measure.run_script(module, "churn.lua", count).split())
    return seconds / count * 1e9, peak


def measure_churn(builder: Builder, options: Options) -> None:
    count = options.scaled(CHURNED)
    jobs = {binder: partial(_churn, module, count) for binder, module in _workload(builder).items()}
    best = measure.best(jobs, options.rounds, itemgetter(0))
    rows = [[binder, f"{cost:.0f}", f"{peak / MEGABYTE:.0f}"] for binder, (cost, peak) in best.items()]
    print_table(f"{count:,} short-lived Nodes beside 10 MB of data", ["Binder", "ns each", "Peak Lua heap, MB"], rows)

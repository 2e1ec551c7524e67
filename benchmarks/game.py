"""Whether a game that is bound with no rule holds its memory flat, and keeps, lets go and copies in constant time."""

from functools import partial

from benchmarks import measure
from benchmarks.builder import LUA_NAMES, Builder, build_all
from benchmarks.options import Options
from benchmarks.report import MissedTarget, print_table

FRAMES = 2_000_000
KEPT = (2_000, 20_000)
MOST_GROWTH = 1.25
MEGABYTE = 1 << 20

# A hash table that is nearly full may be rebuilt for each new key. Other entries than the kept can be what fills it.
NEARLY_FULL, FULL, ROOMY = range(8_184, 8_193), 8_191, 8_400
REPLACEMENTS = 20_000
COPIES = (500, 5_000)


def measure_frames(builder: Builder, options: Options) -> None:
    frames, rows, growing = options.scaled(FRAMES), [], []
    modules = build_all({name: partial(builder.on(lua).ours, "game") for lua, name in LUA_NAMES.items()})
    for lua, module in modules.items():
        peaks = [float(word) for word in measure.run_script(module, "frames.lua", frames).split()]
        halves = list(zip(peaks[:3], peaks[3:], (MEGABYTE, MEGABYTE, 1), strict=True))
        cells = (
            f"{first / unit:,.{digits}f}, then {second / unit:,.{digits}f}"
            for (first, second, unit), digits in zip(halves, (1, 0, 0), strict=True)
        )
        rows.append([lua, *cells])
        growing += [lua] * any(second > MOST_GROWTH * first for first, second, _ in halves)
    header = ["Lua", "Lua heap, MB", "Process, MB", "Objects not yet destroyed"]
    print_table(f"Peaks in each half of {frames:,} frames", header, rows)
    if growing and not options.quick:
        raise MissedTarget(f"memory grows on {', '.join(growing)}")


def measure_keeping(builder: Builder, _: Options) -> None:
    module, profiles = builder.with_probe(builder.ours("game")), builder.folder / "profiles"
    few, many = (measure.instructions(module, "keeping.lua", count, profiles) for count in KEPT)
    rows = [[name, f"{few[name]:,.0f}", f"{many[name]:,.0f}", f"{many[name] / few[name]:.2f}"] for name in few]
    print_table("Instructions per object", ["Scenario", *(f"{count:,} objects" for count in KEPT), "Ratio"], rows)
    if slower := [name for name in few if many[name] > MOST_GROWTH * few[name]]:
        raise MissedTarget(f"at ten times the objects, these cost more: {', '.join(slower)}")


def time_cliffs(builder: Builder, options: Options) -> None:
    step = partial(measure.figure, builder.ours("game"), "cliffs.lua")
    replacements, (few, many) = options.scaled(REPLACEMENTS), map(options.scaled, COPIES)
    replace = {kept: partial(step, "replace", kept, replacements) for kept in (*NEARLY_FULL, ROOMY)}
    replacing = measure.best(replace, options.rounds, float)
    copying = measure.best({kept: partial(step, "copy", kept, many) for kept in (few, many)}, options.rounds, float)

    def row(label: str, times: dict[int, float], usual: int, hard: int) -> list[str]:
        cells = (cell for kept in (usual, hard) for cell in (f"{kept:,}", f"{times[kept]:,.0f}"))
        return [label, *cells, f"{times[hard] / times[usual]:.2f}"]

    worst = max(NEARLY_FULL, key=replacing.__getitem__)
    rows = [
        row("Replacing a kept object", replacing, ROOMY, FULL),
        row(f"The same, at its worst from {NEARLY_FULL[0]:,} to {NEARLY_FULL[-1]:,}", replacing, ROOMY, worst),
        row("Adding to a keeper, and copying it", copying, few, many),
    ]
    print_table("Nanoseconds per step, by the number kept", ["Step", "Kept", "ns", "Kept", "ns", "Ratio"], rows)

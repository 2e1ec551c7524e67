"""Whether a game that is bound with no rule holds its memory flat, and keeps and lets go in constant time."""

from benchmarks import measure
from benchmarks.builder import INPUTS, Builder
from benchmarks.options import Options
from benchmarks.process import run
from benchmarks.report import print_table

LUAS = ("lua5.3", "lua5.4", "luajit")
FRAMES = 2_000_000
KEPT = (2_000, 20_000)
MOST_GROWTH = 1.25
MEGABYTE = 1 << 20


class MissedTarget(Exception):
    pass


def measure_frames(builder: Builder, _: Options) -> None:
    rows, growing = [], []
    for lua in LUAS:
        module = Builder(builder.home, lua).game
        output = run([lua, INPUTS / "frames.lua", module.name, str(FRAMES)], {"LUA_CPATH": module.search_path}).output
        seconds, *peaks = map(float, output.split())
        halves = list(zip(peaks[:3], peaks[3:], (MEGABYTE, MEGABYTE, 1), strict=True))
        cells = (f"{first / unit:,.0f}, then {second / unit:,.0f}" for first, second, unit in halves)
        rows.append([lua, f"{seconds / FRAMES * 1e6:.1f}", *cells])
        growing += [lua] * any(second > MOST_GROWTH * first for first, second, _ in halves)
    header = ["Lua", "µs a frame", "Lua heap, MB", "Process, MB", "Live objects"]
    print_table(f"Peaks in each half of {FRAMES:,} frames", header, rows)
    if growing:
        raise MissedTarget(f"memory grows on {', '.join(growing)}")


def measure_keeping(builder: Builder, _: Options) -> None:
    profiles = builder.folder / "profiles" / "keeping"
    few, many = (measure.instructions(builder.game, "keeping.lua", count, profiles) for count in KEPT)
    rows = [[name, f"{few[name]:,.0f}", f"{many[name]:,.0f}", f"{many[name] / few[name]:.2f}"] for name in few]
    print_table("Instructions per object", ["Scenario", *(f"{count:,} objects" for count in KEPT), "Ratio"], rows)
    if slower := [name for name in few if many[name] > MOST_GROWTH * few[name]]:
        raise MissedTarget(f"at ten times the objects, these cost more: {', '.join(slower)}")

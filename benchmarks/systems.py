"""A game's frame, system by system, beside SWIG and another revision."""

from collections.abc import Mapping
from functools import partial
from typing import NamedTuple

from benchmarks import measure
from benchmarks.builder import LUA_NAMES, OURS, PUBLIC_API, SWIG, Builder, Module, build_all
from benchmarks.measure import PerScenario
from benchmarks.options import Options
from benchmarks.report import MissedTarget, print_table

LUAS = ("lua5.3", "luajit")
FRAMES = 100
PLAYS = 2  # in each round
WHOLE = "frame"
CALLBACKS, OVERRIDES = "callbacks", "overrides"  # how C++ reaches the script; the first also names that system


class Play(NamedTuple):
    checksum: str
    nanoseconds: PerScenario  # per entity


def _play(module: Module, frames: int, style: str) -> Play:
    checksum, *lines = measure.run_script(module, "run_frame.lua", frames, style).splitlines()
    return Play(checksum, {system: float(cost) for system, cost in map(str.split, lines)})


def _play_all(builder: Builder, options: Options) -> dict[str, dict[str, PerScenario]]:
    """The times by style and binder. A play is taken whole, since the collector's work moves between its systems."""
    ways = builder.both_ways()
    if options.against:
        ways[options.against] = builder.at_revision(options.against)
    ours = {label: partial(way.ours, "frame") for label, way in ways.items()}
    modules = build_all({**ours, SWIG: partial(builder.swig, "frame")})
    binders = {CALLBACKS: list(modules), OVERRIDES: list(ours)}
    jobs = {
        (style, binder): partial(_play, modules[binder], options.scaled(FRAMES), style)
        for style in binders
        for binder in binders[style]
    }
    plays = measure.best(jobs, PLAYS * options.rounds, lambda play: play.nanoseconds[WHOLE])
    checksums = {label: play.checksum for label, play in plays.items()}
    if len(set(checksums.values())) > 1:
        raise MissedTarget(f"the games end differently on {builder.lua}: {checksums}")
    return {style: {binder: plays[style, binder].nanoseconds for binder in binders[style]} for style in binders}


def _print_systems(lua: str, times: Mapping[str, PerScenario]) -> None:
    ours = [binder for binder in times if binder in (OURS, PUBLIC_API)]
    pairs = [(binder, peer) for peer in times if peer not in ours for binder in ours]
    rows = [
        [
            f"**{system}**" if system == WHOLE else f"`{system}`",
            *(f"{times[binder][system]:,.0f}" for binder in times),
            *(f"{times[binder][system] / times[peer][system]:.2f}" for binder, peer in pairs),
        ]
        for system in times[OURS]
    ]
    header = ["System", *(f"{binder}, ns" for binder in times), *(f"{binder} / {peer}" for binder, peer in pairs)]
    print_table(f"A frame on {lua}, per entity", header, rows)


def time_systems(builder: Builder, options: Options) -> None:
    rows = []
    for lua in LUAS:
        times = _play_all(builder.on(lua), options)
        _print_systems(LUA_NAMES[lua], times[CALLBACKS])
        for binder in times[OVERRIDES]:
            callback, override = (times[style][binder][CALLBACKS] for style in (CALLBACKS, OVERRIDES))
            label = LUA_NAMES[lua] if binder == OURS else f"{LUA_NAMES[lua]}, {binder}"
            rows.append([label, f"{callback:.0f}", f"{override:.0f}", f"{override / callback:.2f}"])
    print_table(
        "A Lua override in place of the frame's callback", ["Lua", "Callback, ns", "Override, ns", "Ratio"], rows
    )

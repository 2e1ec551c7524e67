"""Runs Lua scripts on a module, by the clock or under callgrind."""

import itertools
import math
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from benchmarks.builder import INPUTS, LUA, Module
from benchmarks.process import Command, run

PerScenario = dict[str, float]


def _lua(module: Module, script: str, *arguments: object, under: Command = ()) -> str:
    command: Command = [*under, LUA, INPUTS / script, module.name, *map(str, arguments)]
    return run(command, {"LUA_CPATH_5_3": module.search_path}).output


def _timed(module: Module, scenarios: str, count: int, *only: str) -> PerScenario:
    lines = map(str.split, _lua(module, "run.lua", INPUTS / scenarios, count, *only).splitlines())
    return {name: float(seconds) / count * 1e9 for name, seconds in lines}


def nanoseconds(
    modules: Mapping[str, Module], scenarios: str, count: int, rounds: int, together: bool = False
) -> dict[str, PerScenario]:
    """CPU time per operation: the best of some rounds, in each of which every module has a turn.

    Each scenario gets a process, so that none inherits a heap, unless they build on each other and run `together`.
    """
    selections = [[]] if together else [[name] for name in _timed(next(iter(modules.values())), scenarios, count)]
    best: dict[str, PerScenario] = {label: {} for label in modules}
    for _, only, (label, module) in itertools.product(range(rounds), selections, modules.items()):
        for name, cost in _timed(module, scenarios, count, *only).items():
            best[label][name] = min(best[label].get(name, math.inf), cost)
    return best


def instructions(module: Module, scenarios: str, count: int, profiles: Path) -> PerScenario:
    """Instructions per operation. Leaves a profile of each scenario in `profiles`, for callgrind_annotate."""
    shutil.rmtree(profiles, ignore_errors=True)
    profiles.mkdir(parents=True)
    callgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profiles}/part"]
    _lua(module, "run.lua", INPUTS / scenarios, count, under=callgrind)
    counts = {}
    for dump in sorted(profiles.glob("part.*"), key=lambda path: int(path.suffix[1:])):
        text = dump.read_text()
        name, total = re.findall(r"^(?:desc: Trigger: Client Request|totals): (.+)$", text, re.MULTILINE)
        counts[name] = int(total) / count
        dump.rename(profiles / name)
    return counts


def bytes_per_object(module: Module, class_name: str, count: int = 1_000_000) -> float:
    """What Lua's heap has asked for, and what malloc holds beside that."""
    return sum(map(float, _lua(module, "memory.lua", class_name, count).split()))


def churn(module: Module, count: int) -> tuple[float, float]:
    """Nanoseconds per short-lived object, and the peak of Lua's heap in bytes."""
    seconds, peak = map(float, _lua(module, "churn.lua", count).split())
    return seconds / count * 1e9, peak


def load_seconds(modules: Mapping[str, Module], rounds: int) -> dict[str, float]:
    times = [{label: float(_lua(module, "load.lua")) for label, module in modules.items()} for _ in range(rounds)]
    return {label: min(turn[label] for turn in times) for label in modules}

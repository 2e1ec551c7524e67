"""Runs Lua scripts on a module, by the clock or under callgrind."""

import re
import shutil
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TypeVar

from benchmarks.builder import INPUTS, Module
from benchmarks.options import Options
from benchmarks.process import Command, run

PerScenario = dict[str, float]
Label = TypeVar("Label")
Result = TypeVar("Result")

OPERATIONS = 1_000_000


def run_script(module: Module, script: str, *arguments: object, under: Command = ()) -> str:
    command: Command = [*under, module.lua, INPUTS / script, module.name, *map(str, arguments)]
    return run(command, dict.fromkeys(("LUA_CPATH", "LUA_CPATH_5_3", "LUA_CPATH_5_4"), module.search_path)).output


def figure(module: Module, script: str, *arguments: object) -> float:
    return float(run_script(module, script, *arguments))


def best(
    jobs: Mapping[Label, Callable[[], Result]], rounds: int, cost: Callable[[Result], float]
) -> dict[Label, Result]:
    """The cheapest result of each job. They take turns, so that a slow spell of the machine is shared."""
    turns = [{label: job() for label, job in jobs.items()} for _ in range(rounds)]
    return {label: min((turn[label] for turn in turns), key=cost) for label in jobs}


def nanoseconds(modules: Mapping[str, Module], scenarios: str, options: Options) -> dict[str, PerScenario]:
    """CPU time per operation in a steady loop. Each scenario gets a process, so that none inherits a heap."""
    names = run_script(next(iter(modules.values())), "run.lua", INPUTS / scenarios).split()
    jobs = {
        (label, name): partial(figure, module, "run.lua", INPUTS / scenarios, name, options.scaled(OPERATIONS))
        for name in names
        for label, module in modules.items()
    }
    times = best(jobs, options.rounds, float)
    return {label: {name: times[label, name] for name in names} for label in modules}


def instructions(module: Module, scenarios: str, count: int, profiles: Path) -> PerScenario:
    """Instructions per operation. Leaves a profile of each scenario in `profiles`, for callgrind_annotate."""
    shutil.rmtree(profiles, ignore_errors=True)
    profiles.mkdir(parents=True)
    callgrind = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profiles}/part"]
    run_script(module, "profile.lua", INPUTS / scenarios, count, under=callgrind)
    counts = {}
    for dump in sorted(profiles.glob("part.*"), key=lambda path: int(path.suffix[1:])):
        text = dump.read_text()
        name, total = re.findall(r"^(?:desc: Trigger: Client Request|totals): (.+)$", text, re.MULTILINE)
        counts[name] = int(total) / count
        dump.rename(profiles / name)
    return counts

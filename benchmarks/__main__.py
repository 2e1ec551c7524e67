"""The benchmark's command line."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks import build_cost, calls, frames, objects
from benchmarks.builder import Builder
from benchmarks.frames import MissedTarget
from benchmarks.options import Options
from benchmarks.process import CommandError

PARTS: dict[str, Callable[[Builder, Options], None]] = {
    "calls": calls.time_calls,
    "instructions": calls.count_instructions,
    "detours": calls.time_detours,
    "memory": objects.measure_memory,
    "forms": objects.measure_forms,
    "depth": objects.measure_depth,
    "crowds": objects.measure_crowds,
    "churn": objects.measure_churn,
    "frames": frames.measure_frames,
    "keeping": frames.measure_keeping,
    "build": build_cost.measure_build,
    "runtime": build_cost.measure_runtime,
    "scaling": build_cost.measure_scaling,
}


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a positive integer, got '{text}'")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure genbindings beside SWIG.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--rounds", type=_positive, default=40, help="turns for each quick measurement (default: 40)")
    parser.add_argument("--build-rounds", type=_positive, default=2, help="turns for each slow one (default: 2)")
    parser.add_argument("--build-dir", type=Path, default=Path("build/benchmarks"), help="default: build/benchmarks")
    parser.add_argument("--chart", type=Path, help="where to draw the chart (default: calls.svg in the build folder)")
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"unknown part '{part}'; choose from {', '.join(PARTS)}")
    options = Options(arguments.rounds, arguments.build_rounds, arguments.chart or arguments.build_dir / "calls.svg")
    try:
        builder = Builder(arguments.build_dir)
        for part in arguments.parts or PARTS:
            PARTS[part](builder, options)
    except (CommandError, MissedTarget) as error:
        print(f"benchmarks: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

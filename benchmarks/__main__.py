"""The benchmark's command line."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks import build_cost, calls, game, objects, systems
from benchmarks.builder import Builder
from benchmarks.options import Options
from benchmarks.process import CommandError
from benchmarks.report import MissedTarget

PARTS: dict[str, Callable[[Builder, Options], None]] = {
    "calls": calls.time_calls,
    "systems": systems.time_systems,
    "memory": objects.measure_memory,
    "cliffs": game.time_cliffs,
    "build": build_cost.measure_build,
    "runtime": build_cost.measure_runtime,
    "forms": objects.measure_forms,
    "churn": objects.measure_churn,
    "frames": game.measure_frames,
    "keeping": game.measure_keeping,
}


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"expected a positive integer, got '{text}'")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Measure genbindings beside SWIG.")
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: all)")
    parser.add_argument("--against", metavar="REV", help="a git revision of genbindings for `systems` to compare with")
    parser.add_argument("--rounds", type=_positive, default=2, help="turns for each measurement (default: 2)")
    parser.add_argument("--quick", action="store_true", help="use small counts: shows that a part runs, not its cost")
    parser.add_argument("--build-dir", type=Path, default=Path("build/benchmarks"), help="default: build/benchmarks")
    parser.add_argument("--chart", type=Path, help="where to draw the chart (default: calls.svg in the build folder)")
    arguments = parser.parse_args()
    for part in arguments.parts:
        if part not in PARTS:
            parser.error(f"unknown part '{part}'; choose from {', '.join(PARTS)}")
    chart = arguments.chart or arguments.build_dir / "calls.svg"
    options = Options(arguments.rounds, arguments.quick, arguments.against, chart)
    try:
        builder = Builder(arguments.build_dir.resolve())
        if options.against:
            builder.at_revision(options.against)  # a mistyped one fails before minutes are spent
        for part in arguments.parts or PARTS:
            PARTS[part](builder, options)
    except (CommandError, MissedTarget) as error:
        print(f"benchmarks: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

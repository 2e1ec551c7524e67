"""Draws the call benchmark as an SVG."""

import math
from pathlib import Path

import jinja2

from benchmarks.measure import PerScenario


def draw_chart(path: Path, ours: PerScenario, swig: PerScenario) -> None:
    """Takes times relative to the floor. The last entry is their mean, which goes on top."""
    *scenarios, mean = ours
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    svg = environment.get_template("chart.svg.j2").render(
        rows=[(name.replace("_", " "), ours[name], swig[name]) for name in (mean, *scenarios)],
        limit=math.ceil(max(*ours.values(), *swig.values())),
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(svg + "\n", encoding="utf-8")

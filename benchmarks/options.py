"""What the command line says about how to measure."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    rounds: int
    build_rounds: int
    chart: Path

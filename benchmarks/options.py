"""What the command line says about how to measure."""

from dataclasses import dataclass
from pathlib import Path

QUICK_DIVISOR = 20


@dataclass(frozen=True)
class Options:
    rounds: int
    quick: bool
    against: str | None  # a git revision
    chart: Path

    def scaled(self, count: int) -> int:
        return count // QUICK_DIVISOR if self.quick else count

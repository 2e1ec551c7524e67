"""Problems in a user's input, each with a place and a remedy."""

from dataclasses import dataclass
from pathlib import Path


def shown(path: Path) -> str:
    """A path as a message should give it."""
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


@dataclass(frozen=True)
class Diagnostic:
    where: str  # "file:line", or just the file
    message: str
    remedy: str = ""

    def format(self, severity: str) -> str:
        remedy = f"; {self.remedy}" if self.remedy else ""
        return f"{self.where}: {severity}: {self.message}{remedy}"


class InputError(Exception):
    """Stops a run with exit code 1. It holds every problem found, so one run shows them all."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(diagnostic.format("error") for diagnostic in self.diagnostics)

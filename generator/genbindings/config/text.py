"""Text that remembers where it was written, and the problems found in it."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from genbindings.errors import Diagnostic


@dataclass(frozen=True)
class Text:
    """A value put together from lines and variables. Each piece keeps its own "file:line"."""

    string: str
    origins: tuple[tuple[int, str], ...]  # (offset, where), ascending; the first offset is 0

    @staticmethod
    def at(where: str, string: str) -> "Text":
        return Text(string, ((0, where),))

    @staticmethod
    def join(pieces: Iterable["Text"]) -> "Text":
        string = ""
        origins: list[tuple[int, str]] = []
        for piece in pieces:
            origins += [(len(string) + offset, where) for offset, where in piece.origins]
            string += piece.string
        return Text(string, tuple(origins))

    @property
    def where(self) -> str:
        return self.origins[0][1]

    def where_at(self, offset: int) -> str:
        return self.origins[bisect_right(self.origins, offset, key=lambda origin: origin[0]) - 1][1]

    def slice(self, start: int, end: int) -> "Text":
        later = ((offset - start, where) for offset, where in self.origins if start < offset < end)
        return Text(self.string[start:end], ((0, self.where_at(start)), *later))


@dataclass
class Problems:
    """Gathers what is wrong, so that one run shows it all."""

    errors: list[Diagnostic] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)

    def error(self, where: str, message: str, remedy: str = "") -> None:
        self.errors.append(Diagnostic(where, message, remedy))

    def warn(self, where: str, message: str, remedy: str = "") -> None:
        self.warnings.append(Diagnostic(where, message, remedy))


@dataclass(frozen=True)
class Context:
    """What the reader of one key's value needs to know besides the text."""

    key: str
    folder: Path  # relative paths start here
    problems: Problems
    in_profile: bool = False
    legacy: bool = False  # the section was written for the old generator

    def warn_if_legacy(self, where: str, message: str, remedy: str = "") -> None:
        """For good syntax that the old generator misread: only those who come from it need to hear of it."""
        if self.legacy:
            self.problems.warn(where, message, remedy)


def suggest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """Returns "did you mean ...?", or nothing when no known word is close."""
    import difflib  # a run without mistakes does not pay for it

    close = difflib.get_close_matches(word, sorted(known), n=1, cutoff=cutoff)
    return f"did you mean '{close[0]}'?" if close else ""

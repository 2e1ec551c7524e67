"""Follows which containers are being walked where a script may run, and which changes no flag can hold back."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import knowledge as known
from genbindings.parse.bodies.code import Line
from genbindings.parse.bodies.memory import Memory
from genbindings.parse.bodies.paths import (
    DISTINCT,
    LINKED,
    MOVING,
    NOTHING,
    NUMBER,
    UNKNOWN,
    Path,
    Value,
    has_elements,
    is_local,
    kind_of,
    last_field,
    only,
    starts_with,
)

Turn = tuple[int, int]  # a condition, and the branch
DOUBT: Path = (UNKNOWN,)  # a condition that may be any flag
_CALLED_OUT: Path = (NUMBER,)  # in place of a slot, since a STORED fact holds if any way shows it


def container_of(elements: Value, kinds: tuple[str, ...] = (MOVING, LINKED, DISTINCT)) -> Path | None:
    element = only(elements)
    return element[:-1] if element and kind_of(element[-1]) in kinds and may.has_route(element[:-1]) else None


class Walking(Memory):
    def __init__(self, where: Line) -> None:
        super().__init__(where)
        self.guards: Value = NOTHING  # what the conditions on the way here have looked at
        self.turns: frozenset[Turn] = frozenset()  # those taken on the way here
        self._resized_after: dict[Turn, set[Path]] = {}
        self._resizes: dict[tuple[str, Path, frozenset[Turn]], Line] = {}
        self._calls_out: dict[Path, Value] = {}  # each place that may run a script, and the walks that go on after it
        self._open_walks = 0
        self._is_elsewhere = False

    def walks(self) -> Value | None:
        """As in `Effects`."""
        return frozenset.intersection(*self._calls_out.values()) if self._calls_out else None

    def call_out(self, site: int, inner: Iterable[Path] = ()) -> None:
        """A script may run here, in the midst of the callee's `inner` walks."""
        if not self._is_elsewhere and not known.is_unreachable(self.facts):
            key = site, self._open_walks
            self._calls_out[key] = self._calls_out.get(key, NOTHING).union(inner)
            if self._open_walks:
                self.learn(known.STORED, _CALLED_OUT, key)

    def do_call_out(self, site: int) -> Value:
        self.call_out(site)
        return NOTHING

    def begin_round(self, container: Path | None) -> None:
        self._open_walks += bool(container)

    def end_round(self, container: Path | None) -> None:
        """A call after which the loop is always left does not get here, and is safe."""
        if container:
            self._open_walks -= 1
            for _, path, key in () if known.is_unreachable(self.facts) else self.facts:
                if path == _CALLED_OUT and key in self._calls_out:
                    self._calls_out[key] |= {container}

    @contextmanager
    def elsewhere(self) -> Iterator[None]:
        """For a lambda that is handed on. It may wait in a queue, and whoever runs it counts as calling out."""
        outer, self._is_elsewhere = self._is_elsewhere, True
        yield
        self._is_elsewhere = outer

    def guard(self, tested: Iterable[Path]) -> None:
        """A test of a member may be one of a flag. A test of an element is a search."""
        if members := [path for path in tested if last_field(path) and not (has_elements(path) or is_local(path))]:
            self.guards = self.guards.union(members)

    def doubt(self) -> None:
        if DOUBT not in self.guards:
            self.guards |= {DOUBT}

    def resize(self, containers: Iterable[Path], kind: str) -> None:
        """Testing the container itself, or a pointer on the way to it, holds nothing back."""
        path = only(frozenset(containers))
        is_now = not self._is_elsewhere and not known.is_unreachable(self.facts)
        if path and is_now and may.has_route(path):
            for turn in self.turns:
                self._resized_after.setdefault(turn, set()).add(path)
            if all(starts_with(path, one) for one in self.guards):
                self._resizes.setdefault((kind, path, self.turns), self.where)

    def note_resizes(self) -> None:
        """A call that chooses between containers may well mean another."""
        for (kind, path, turns), where in self._resizes.items():
            if all(path in self._resized_after.get((test, 1 - branch), (path,)) for test, branch in turns):
                self.effects.setdefault((kind, path, ()), where)

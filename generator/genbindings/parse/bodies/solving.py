"""Folds callees into their callers, until nothing changes."""

import hashlib
import heapq
import pickle
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, reduce
from itertools import chain
from operator import or_

from genbindings.parse.bodies.code import SURPRISES, Body, Class, Line, Method, UnitBodies
from genbindings.parse.bodies.effects import LISTED, OF_FIELDS, Effect, Effects, either, for_callers
from genbindings.parse.bodies.interpreter import Callee, interpret
from genbindings.parse.bodies.knowledge import join
from genbindings.parse.bodies.steps import UNSHOWN, Step, step_of

_EARLY_ROUNDS = 2  # after which a summary gains no proofs and no details, so that cycles end soon
_UNSEEN = step_of(None, Effects())._replace(digest=b"?")


class Program:
    """All bodies and classes, with the effects of each function.

    `complete` says that the units show every override. Of two bodies with one symbol, the earlier unit's is taken.
    """

    def __init__(self, units: Sequence[UnitBodies], complete: bool, earlier: Mapping[bytes, Step]) -> None:
        """`earlier` may be the `steps` of another run, which spare all work that an edit does not touch."""
        self.steps: dict[bytes, Step] = {}  # by the digest of all that each depends on
        self._earlier = earlier
        self.bodies: dict[str, Body] = {}
        self.classes: dict[str, Class] = {}
        for unit in reversed(units):
            self.bodies.update(unit.functions)
            self.classes.update(unit.classes)
        every_class = {one.symbol: one for unit in reversed(units) for one in unit.classes.values()}
        self.methods: dict[str, Method] = {m.symbol: m for one in every_class.values() for m in one.methods}
        self._overrides: dict[str, list[str]] = {}
        for method in self.methods.values():
            for base in method.overrides:
                self._overrides.setdefault(base, []).append(method.symbol)
        self._implementations: dict[str, list[str]] = {}
        self._complete = complete
        self._latest: dict[Callee, Step] = {}
        self._unpickled: dict[bytes, Effects] = {}
        self._one_of_each: dict[Effect, Effect] = {}
        self._callees = self._callees_first()
        self._callers: dict[Callee, list[Callee]] = {}
        for caller, callees in self._callees.items():
            for callee in callees:
                self._callers.setdefault(callee, []).append(caller)
        cycles = self._cycles()
        for cycle in cycles:
            self._solve(cycle)
        self.read = {symbol: step for (symbol, _), step in sorted(self._latest.items()) if step.full}
        self._bits: dict[tuple[str, ...], int] = {}
        self._marks = self._spread_marks(cycles)

    def effects(self, symbol: str) -> Effects:
        """In full, of a function that is `read`."""
        return self._load(self.read[symbol].full)

    @cached_property
    def traces(self) -> dict[Effect, None]:
        """Those of all functions."""
        return dict.fromkeys(chain.from_iterable(step.traces for step in self.read.values()))

    def _load(self, pickled: bytes) -> Effects:
        if pickled not in self._unpickled:
            self._unpickled[pickled] = pickle.loads(pickled)
        return self._unpickled[pickled]

    def _shown(self, callee: Callee) -> Effects | None:
        return self._load(self._latest[callee].shown) if callee in self._latest else None

    def marks(self, symbols: Sequence[str]) -> int:
        """The fields that the functions may fill, and those that their callees change in objects left unnamed."""
        traces = (one for symbol in symbols for one in self.read[symbol].traces if one[0] in OF_FIELDS)
        callees = (callee for symbol in symbols for callee in self._callees[symbol, False])
        return reduce(or_, (self._marks.get(callee, 0) for callee in callees), self._bits_of(traces))

    def mark(self, kind: str, field: str) -> int:
        return self._bits.get((kind, field), 0)

    def _bits_of(self, traces: Iterable[Effect]) -> int:
        keys = {path if kind == UNSHOWN else (kind, *path) for kind, path, _ in traces if kind in (*OF_FIELDS, UNSHOWN)}
        return sum(self._bits.setdefault(key, 1 << len(self._bits)) for key in keys)

    def _spread_marks(self, cycles: Iterable[Sequence[Callee]]) -> dict[Callee, int]:
        """As sets of bits, since most functions reach most of an engine."""
        marks: dict[Callee, int] = {}
        for cycle in cycles:
            own = self._bits_of(trace for one in cycle for trace in self._latest[one].traces)
            theirs = (marks.get(callee, 0) for one in cycle for callee in self._callees[one])
            marks |= dict.fromkeys(cycle, reduce(or_, theirs, own))
        return marks

    def is_called(self, symbol: str) -> bool:
        return (symbol, False) in self._callers

    def line_of(self, where: Line) -> Line:
        """The file and the line of an effect."""
        symbol, line = where
        path, first = self.bodies[symbol].where
        return path, first + (line if line < LISTED else self._latest[symbol, False].lines[line - LISTED])

    def is_overridable(self, symbol: str) -> bool:
        method = self.methods.get(symbol)
        return bool(method and method.virtual and not method.final and not self._complete)

    def implementations(self, symbol: str) -> list[str]:
        """What a virtual call may reach."""
        if symbol not in self._implementations:
            found = [symbol]
            for one in found:
                found += sorted(set(self._overrides.get(one, ())).difference(found))
            self._implementations[symbol] = [
                one for one in found if one not in self.methods or not self.methods[one].pure
            ]
        return self._implementations[symbol]

    def _needs(self, callee: Callee) -> Sequence[Callee]:
        if callee[1]:
            return [(one, False) for one in self.implementations(callee[0])]
        return self.bodies[callee[0]].callees if callee[0] in self.bodies else ()

    def _callees_first(self) -> dict[Callee, Sequence[Callee]]:
        """Each body and virtual call, with what it calls."""
        seen: set[Callee] = set()
        found: dict[Callee, Sequence[Callee]] = {}
        stack: list[tuple[Callee | None, Iterator[Callee]]] = [(None, ((one, False) for one in sorted(self.bodies)))]
        while stack:
            for callee in stack[-1][1]:
                if callee not in seen:
                    seen.add(callee)
                    stack.append((callee, iter(self._needs(callee))))
                    break
            else:
                if (done := stack.pop()[0]) and (done[1] or done[0] in self.bodies):
                    found[done] = self._needs(done)
        return found

    def _cycles(self) -> list[list[Callee]]:
        """The strongly connected components, callees first, by Kosaraju's method. Most have one function."""
        ranks = {callee: rank for rank, callee in enumerate(self._callees)}
        seen, cycles = set[Callee](), []
        for start in (one for one in reversed(ranks) if one not in seen):
            seen.add(start)
            for member in (cycle := [start]):
                cycle += (new := [one for one in self._callers.get(member, ()) if one not in seen])
                seen.update(new)
            cycles.append(sorted(cycle, key=ranks.__getitem__))
        return cycles[::-1]

    def _solve(self, cycle: Sequence[Callee]) -> None:
        """Each sweep goes from callees to callers, and a call that leads back waits for the next."""
        ranks = {callee: rank for rank, callee in enumerate(cycle)}
        self._latest |= dict.fromkeys(cycle, _UNSEEN)
        queue, waiting, rounds = [(0, rank) for rank in ranks.values()], set(ranks.values()), [0] * len(cycle)
        while queue:
            sweep, rank = heapq.heappop(queue)
            waiting.remove(rank)
            rounds[rank] += 1
            if self._update(cycle[rank], rounds[rank] > _EARLY_ROUNDS):
                for other in (ranks[one] for one in self._callers.get(cycle[rank], ()) if one in ranks):
                    if other not in waiting:
                        waiting.add(other)
                        heapq.heappush(queue, (sweep + (other <= rank), other))

    def _update(self, callee: Callee, is_late: bool) -> bool:
        """True if its callers must be looked at again."""
        latest, symbol = self._latest, callee[0]
        old, own = latest[callee], self._is_open(symbol) if callee[1] else self.bodies[symbol].digest
        inputs = b"".join([latest[one].digest if one in latest else b"-" for one in self._callees[callee]])
        key = hashlib.blake2b(b"%r%d%b%b" % (own, is_late, old.digest, inputs), digest_size=16).digest()
        step = latest[callee] = self.steps[key] = self._earlier.get(key) or self._step(callee, is_late)
        return step.digest != old.digest

    def _is_open(self, symbol: str) -> bool:
        """Whether a virtual call may reach unread code."""
        some = self.implementations(symbol)
        return (
            self.is_overridable(symbol) or symbol not in self.methods or not some or not self.bodies.keys() >= {*some}
        )

    def _step(self, callee: Callee, is_late: bool) -> Step:
        old, effects = self._load(self._latest[callee].shown), None
        if callee[1]:
            new = either([*filter(None, map(self._shown, self._callees[callee]))], self._is_open(callee[0]))
        else:
            try:
                effects = interpret(callee[0], self.bodies[callee[0]], self._shown)
                new = for_callers(effects, old, is_late)
            except SURPRISES:
                effects, new = None, Effects(old.may, old.fills, unread=True, lines=old.lines)
        if is_late:
            new.if_true, new.if_false = join(new.if_true, old.if_true), join(new.if_false, old.if_false)
        step = step_of(effects, new)
        return step._replace(traces=tuple(self._one_of_each.setdefault(one, one) for one in step.traces))

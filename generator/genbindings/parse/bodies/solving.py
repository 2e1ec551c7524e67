"""Folds callees into their callers, until nothing changes."""

import hashlib
import heapq
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import or_

from genbindings.parse.bodies.code import SURPRISES, Body, Class, Line, Method, UnitBodies, digest_of
from genbindings.parse.bodies.effects import CHANGES, FILL, Effect, Effects, either, for_callers
from genbindings.parse.bodies.interpreter import Callee, interpret
from genbindings.parse.bodies.knowledge import join
from genbindings.parse.bodies.paths import last_field

_EARLY_ROUNDS = 2  # after which a summary gains no proofs and no details, so that cycles end soon
# One look at a function: its effects, those that callers see, and the digest of these.
Step = tuple[Effects | None, Effects, bytes]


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
        self.effects: dict[str, Effects] = {}  # in full
        self._shown: dict[Callee, Effects] = {}  # as callers see them
        self._order = list(self._callees_first())
        self._digests = dict.fromkeys(self._order, b"?")
        self._callers: dict[Callee, list[int]] = {}  # by their ranks in the order
        self._solve()
        self._bits: dict[tuple[str, str], int] = {}
        self._marks = self._spread_marks()

    def marks(self, symbols: Iterable[str]) -> int:
        """The fields that the functions may fill, and those that their callees change in objects left unnamed."""
        return reduce(or_, (self._marks[symbol] for symbol in symbols))

    def mark(self, kind: str, field: str) -> int:
        return self._bits.get((kind, field), 0)

    def _bits_of(self, effects: Iterable[Effect], kinds: Container[str]) -> int:
        keys = {(kind, last_field(path)) for kind, path, _ in effects if kind in kinds}
        return sum(self._bits.setdefault(key, 1 << len(self._bits)) for key in keys)

    def _spread_marks(self) -> dict[str, int]:
        """As sets of bits, since most functions reach most of an engine."""
        marks = dict.fromkeys(self._order, 0)
        fills = {symbol: self._bits_of(effects.may, (FILL,)) for symbol, effects in self.effects.items()}
        for symbol, effects in self.effects.items():
            unshown = effects.may.keys() - self._shown[symbol, False].may.keys()
            marks[symbol, False] = fills[symbol] | self._bits_of(unshown, CHANGES)
        needs = {callee: [one for one in self._needs(callee) if one in marks] for callee in self._order}
        before: dict[Callee, int] = {}
        while marks != before:
            before = dict(marks)
            for callee, others in needs.items():
                marks[callee] = reduce(or_, map(marks.__getitem__, others), marks[callee])
        return {one: reduce(or_, map(marks.__getitem__, needs[one, False]), own) for one, own in fills.items()}

    def tells_callers(self, symbol: str, effect: Effect) -> bool:
        return (symbol, False) in self._callers and effect in self._shown[symbol, False].may

    def line_of(self, where: Line) -> Line:
        """The file and the line of an effect."""
        path, first = self.bodies[where[0]].where
        return path, first + where[1]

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

    def _needs(self, callee: Callee) -> Iterable[Callee]:
        if callee[1]:
            return [(one, False) for one in self.implementations(callee[0])]
        return self.bodies[callee[0]].callees if callee[0] in self.bodies else ()

    def _callees_first(self) -> Iterator[Callee]:
        seen: set[Callee] = set()
        stack: list[tuple[Callee | None, Iterator[Callee]]] = [(None, ((one, False) for one in sorted(self.bodies)))]
        while stack:
            callee = next((one for one in stack[-1][1] if one not in seen), None)
            if callee:
                seen.add(callee)
                stack.append((callee, iter(self._needs(callee))))
            elif (done := stack.pop()[0]) and (done[1] or done[0] in self.bodies):
                yield done

    def _solve(self) -> None:
        order, callers = self._order, self._callers
        for rank, caller in enumerate(order):
            self._shown[caller] = Effects()
            for callee in self._needs(caller):
                callers.setdefault(callee, []).append(rank)
        # Each sweep goes from callees to callers, and a cycle waits for the next.
        queue, waiting, rounds = [(0, rank) for rank in range(len(order))], set(range(len(order))), [0] * len(order)
        while queue:
            sweep, rank = heapq.heappop(queue)
            waiting.remove(rank)
            rounds[rank] += 1
            if self._update(order[rank], rounds[rank] > _EARLY_ROUNDS):
                for other in callers.get(order[rank], ()):
                    if other not in waiting:
                        waiting.add(other)
                        heapq.heappush(queue, (sweep + (other <= rank), other))

    def _update(self, callee: Callee, is_late: bool) -> bool:
        """True if its callers must be looked at again."""
        symbol, old = callee[0], self._digests[callee]
        own = self._is_open(symbol) if callee[1] else self.bodies[symbol].digest
        inputs = b"".join(self._digests.get(one, b"-") for one in self._needs(callee))
        key = hashlib.blake2b(b"%r%d%b%b" % (own, is_late, old, inputs), digest_size=16).digest()
        step = self.steps[key] = self._earlier.get(key) or self._step(callee, is_late)
        effects, self._shown[callee], self._digests[callee] = step
        if effects:
            self.effects[symbol] = effects
        elif not callee[1]:
            self.effects.pop(symbol, None)
        return self._digests[callee] != old

    def _is_open(self, symbol: str) -> bool:
        """Whether a virtual call may reach unread code."""
        some = self.implementations(symbol)
        return (
            self.is_overridable(symbol) or symbol not in self.methods or not some or not self.bodies.keys() >= {*some}
        )

    def _step(self, callee: Callee, is_late: bool) -> Step:
        old, effects = self._shown[callee], None
        if callee[1]:
            new = either(
                [self._shown[one] for one in self._needs(callee) if one in self._shown], self._is_open(callee[0])
            )
        else:
            try:
                effects = interpret(callee[0], self.bodies[callee[0]], self._shown.get)
                new = for_callers(effects, old, is_late)
            except SURPRISES:
                new = Effects(old.may, old.fills, unread=True)
        if is_late:
            new.if_true, new.if_false = join(new.if_true, old.if_true), join(new.if_false, old.if_false)
        parts = (sorted(map(repr, part)) for part in (new.may.items(), new.if_true, new.if_false))
        return effects, new, digest_of((*parts, new.fills, new.unread))

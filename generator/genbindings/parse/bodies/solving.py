"""Folds callees into their callers, until nothing changes."""

import heapq
from collections.abc import Iterable, Iterator, Sequence

from genbindings.parse.bodies.code import Body, Class, Method, UnitBodies
from genbindings.parse.bodies.effects import Effects, either, for_callers
from genbindings.parse.bodies.interpreter import Callee, interpret
from genbindings.parse.bodies.knowledge import join

_ROUNDS_WITH_NEW_FACTS = 2


class Program:
    """All bodies and classes, with the effects of each function."""

    def __init__(self, units: Sequence[UnitBodies], complete: bool) -> None:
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
        self._complete = complete
        self.effects: dict[str, Effects] = {}  # in full
        self._shown: dict[Callee, Effects] = {}  # as callers see them
        self._solve()

    def is_overridable(self, symbol: str) -> bool:
        method = self.methods.get(symbol)
        return bool(method and method.virtual and not method.final and not self._complete)

    def implementations(self, symbol: str) -> list[str]:
        """What a virtual call may reach."""
        found = [symbol]
        for one in found:
            found += (override for override in self._overrides.get(one, ()) if override not in found)
        return [one for one in found if one not in self.methods or not self.methods[one].pure]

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
        order = list(self._callees_first())
        callers: dict[Callee, list[int]] = {}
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
            if self._update(order[rank], rounds[rank] > _ROUNDS_WITH_NEW_FACTS):
                for other in callers.get(order[rank], ()):
                    if other not in waiting:
                        waiting.add(other)
                        heapq.heappush(queue, (sweep + (other <= rank), other))

    def _update(self, callee: Callee, only_loses_facts: bool) -> bool:
        symbol, is_virtual = callee
        old = self._shown[callee]
        if is_virtual:
            choices = [self._shown.get((one, False)) for one in self.implementations(symbol)]
            is_open = self.is_overridable(symbol) or symbol not in self.methods or not choices or not all(choices)
            new = either([one for one in choices if one], is_open)
        else:
            try:
                effects = self.effects[symbol] = interpret(self.bodies[symbol], self._shown.get)
                new = for_callers(effects)
            except RecursionError:
                self.effects.pop(symbol, None)
                new = Effects(unread=True)
        new.may, new.filled = new.may | old.may, new.filled | old.filled
        if only_loses_facts:
            new.if_true, new.if_false = join(new.if_true, old.if_true), join(new.if_false, old.if_false)
        self._shown[callee] = new
        return new != old

"""Runs branches, loops and lambdas."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import reduce
from typing import ClassVar

from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import knowledge as known
from genbindings.parse.bodies.code import NULL_CODE, SKIP, Code, Line
from genbindings.parse.bodies.formulas import CONSTANT, is_formula
from genbindings.parse.bodies.knowledge import NO_FACTS, UNREACHABLE, Fact, Facts, is_unreachable, join
from genbindings.parse.bodies.operations import Branches, Operations, stepped, whole_range
from genbindings.parse.bodies.paths import (
    ANY_NUMBER,
    ANYTHING,
    COPY,
    CURSOR,
    LAMBDA,
    MATCH,
    MOVING,
    NOTHING,
    NULL_VALUE,
    NUMBER,
    OFFSET,
    RAW,
    SIZE,
    ZERO_VALUE,
    Chosen,
    Path,
    Value,
    answer_of,
    is_argument,
    is_local,
    last_field,
    only,
    plain,
)
from genbindings.parse.bodies.walking import container_of

Operator = tuple[tuple[tuple[int, str], ...], Code]  # a lambda's parameters and body


@dataclass
class Exits:
    """The ways out of a function or a lambda."""

    if_true: Facts = UNREACHABLE
    if_false: Facts = UNREACHABLE
    values: dict[Path, Line] = field(default_factory=dict)


class Control(Operations):
    _runs: ClassVar[dict[str, Callable[..., Value]]] = {}
    _tests: ClassVar[dict[str, Callable[..., Branches]]] = {}

    def __init_subclass__(cls) -> None:
        cls._runs = {name[3:]: getattr(cls, name) for name in dir(cls) if name.startswith("do_")}
        cls._tests = {name[5:]: getattr(cls, name) for name in dir(cls) if name.startswith("test_")}

    def __init__(self, where: Line) -> None:
        super().__init__(where)
        self.symbol, self.exits = where[0], Exits()
        self.lambdas: dict[int, tuple[tuple[Operator, ...], Facts]] = {}
        self.called: set[int] = set()
        self.deferred: list[Code] = []
        self._targets = {"break": UNREACHABLE, "continue": UNREACHABLE, "goto": UNREACHABLE}
        self._jumps = 0
        self._switch = NO_FACTS
        self._has_default = False
        self._chooser: Value = NOTHING
        self._running: set[int] = set()
        self._captures: dict[int, Value] = {}
        self._searched = 0

    def run(self, code: Code) -> Value:
        if operation := self._runs.get(code[0]):
            return operation(self, *code[1:])
        self.facts = join(*self.test(code))
        return ANY_NUMBER

    def test(self, code: Code) -> Branches:
        before, operation = self.facts, self._tests.get(code[0])
        holds, fails = operation(self, *code[1:]) if operation else self._test_number(code)
        if self.has_numbers and self.states_all and code[0] not in ("and", "or", "not", "then", "truth"):
            self.states_all = any(fact.kind == known.TRUE for fact in holds - before)
        return holds, fails

    def _test_number(self, code: Code) -> Branches:
        value = self.run(code)
        self.doubt()
        return self.equality(value, 0)[::-1]

    def test_then(self, *parts: Code) -> Branches:
        for part in parts[:-1]:
            self.run(part)
        return self.test(parts[-1])

    def test_not(self, condition: Code) -> Branches:
        return self.test(condition)[::-1]

    def test_and(self, first: Code, second: Code) -> Branches:
        self.facts, fails_early = self.test(first)
        with self.perhaps():
            holds, fails = self.test(second)
        return holds, join(fails_early, fails)

    def test_or(self, first: Code, second: Code) -> Branches:
        return self.test_and(("not", first), ("not", second))[::-1]

    def do_block(self, lines: tuple[tuple[int, Code], ...]) -> Value:
        outer = self.where
        for line, code in lines:
            self.where = outer[0], line
            self.run(code)
        self.where = outer
        return NOTHING

    def do_if(self, condition: Code, *choices: Code) -> Value:
        before, value, ends, failing = self.facts, NOTHING, [], []
        guards, turns = self.guards, self.turns
        starts, was_optional, first_jumps = self.test(condition), self.is_optional, self._jumps
        self.is_optional |= not _tests_presence(condition)
        for index, choice in enumerate(choices):
            self.facts, jumps = starts[index], self._jumps
            self.turns = turns | {(id(condition), index)}
            with self.perhaps():
                value |= self.run(choice)
            ends.append(self.facts)
            if _has_failed(self.facts) and jumps == self._jumps and not _has_failed(starts[index]):
                failing.append(index)
        self.facts = join(*ends)
        self.is_optional = was_optional or (self.is_optional and self._jumps != first_jumps)
        self.guards = guards if self._jumps == first_jumps else self.guards
        onward = [(id(condition), index) for index, end in enumerate(ends) if not is_unreachable(end)]
        self.turns = turns.union(onward) if len(onward) == 1 else turns
        if len(failing) == 1 and not is_unreachable(starts[1 - failing[0]]):
            self._note_assertion(starts[failing[0]] - before, starts[1 - failing[0]] - before)
            if not is_unreachable(ends[failing[0]]) and self.is_certain:  # an exception has a message of its own
                after, self.facts = self.facts, before
                told = (fact.path for fact in starts[1 - failing[0]] - before if fact.kind == known.TRUE)
                for relation in sorted(told, key=repr):
                    self.require(may.ASSERT, relation)
                self.facts = after
        return value

    def _note_assertion(self, failing: Facts, passing: Facts) -> None:
        """It forbids null, but is no check of an index that a script may rely on."""
        required = [fact for fact in passing if fact.kind == known.NOT_NULL]
        for fact in (*required, *(fact for fact in failing if fact.kind == known.NULL_HERE)):
            self.note(may.REQUIRE, plain(fact.path))
        tests = (fact for fact in passing if fact.kind in (known.COMPARED, known.TRUE))
        self.facts = self.facts.union(required).difference(tests)

    def do_abort(self) -> Value:
        self.learn(known.FAILED, ())
        return NOTHING

    def do_throw(self) -> Value:
        self.depart()
        self.facts = UNREACHABLE
        return NOTHING

    def do_jump(self, kind: str) -> Value:
        self._targets[kind] = join(self._targets[kind], self.facts)
        return self._leave()

    def _leave(self) -> Value:
        self._jumps += not _has_failed(self.facts)
        return self.do_throw()

    def do_label(self) -> Value:
        self.facts = NO_FACTS
        return NOTHING

    def do_return(self, result: Code, is_condition: bool) -> Value:
        exits = self.exits
        if is_condition:
            holds, fails = (self._as_stated(facts) for facts in self.test(result))
        else:
            value = NOTHING if result == SKIP and is_unreachable(self.facts) else self.run(result)
            exits.values.update(dict.fromkeys(value, self.where))
            holds = fails = self.facts.union(self._unlinked(value))
        exits.if_true, exits.if_false = join(exits.if_true, holds), join(exits.if_false, fails)
        return self._leave()

    def _as_stated(self, facts: Facts) -> Facts:
        """A caller must hear if a test that no fact states has had a say in the answer."""
        if self.states_all and not self._calls_out:
            return facts
        return facts.union(one for fact in facts if fact.kind == known.COMPARED for one in known.vague(fact.path))

    def _unlinked(self, result: Value) -> Iterator[Fact]:
        if result == NULL_VALUE:
            yield Fact(known.UNLINKED, ())
        elif path := only(result - NULL_VALUE):
            cleared = (fact.path for fact in self.facts if fact.kind == known.CLEARED)
            yield from (Fact(known.UNLINKED, one[-1:]) for one in cleared if one[:-1] == path and len(one) > 1)

    def do_try(self, body: Code, *handlers: Code) -> Value:
        before, ends, self.states_all = self.facts, list[Facts](), False
        for part in (body, *handlers):
            self.facts = before.union(fact for end in ends for fact in end if fact.kind == known.STORED)
            was_trying, self.is_trying = self.is_trying, True
            with self.perhaps():
                self.run(part)
            self.is_trying = was_trying
            ends.append(self.facts)
        self.facts = reduce(join, ends)
        return NOTHING

    def do_defer(self, code: Code) -> Value:
        if code not in self.deferred:
            self.deferred.append(code)
        return NOTHING

    @contextmanager
    def _catching(self, kind: str) -> Iterator[None]:
        """The jumps of that kind lead to the end of the block."""
        outer, self._targets[kind] = self._targets[kind], UNREACHABLE
        yield
        self.facts, self._targets[kind] = join(self.facts, self._targets[kind]), outer

    def do_switch(self, chooser: Code, body: Code) -> Value:
        outer = self._switch, self._has_default, self._chooser
        self._chooser = self.run(chooser)
        self.facts = self.test(("compare", ("at", self._chooser), SKIP))[0]
        self._switch, self._has_default, self.facts = self.facts, False, UNREACHABLE
        with self._catching("break"):
            self.run(body)
            self.facts = self.facts if self._has_default else join(self.facts, self._switch)
        self._switch, self._has_default, self._chooser = outer
        return NOTHING

    def do_case(self, is_default: bool, number: int | None) -> Value:
        fallen, self.facts = self.facts, self._switch
        if number is not None:
            self.facts = self.equality(self._chooser, number)[0]
        self.facts = join(fallen, self.facts)
        self._has_default |= is_default
        self.is_optional = True
        return NOTHING

    def _rounds(self) -> Iterator[None]:
        """Goes round until the local variables have all their values."""
        outer, self.repeating, facts, version = self.repeating, True, self.facts, -1
        while version != self.version:
            self.facts, version = facts, self.version
            yield
        self.repeating = outer

    def do_repeat(self, code: Code) -> Value:
        for _ in self._rounds():
            self.run(code)
        return NOTHING

    def do_do(self, body: Code, condition: Code) -> Value:
        with self._catching("break"):
            for _ in (None,) if condition == ("truth", False) else self._rounds():
                with self._catching("continue"):
                    self.run(body)
                self.facts = self.test(condition)[1]
        return NOTHING

    def do_count(self, counter: Code, span: Code, loop: Code) -> Value:
        variable, values = only(self.run(counter)), only(self.run(span))
        if not (variable and is_local(variable) and values and is_formula(values)) or _is_search(values):
            return self.run(loop)
        with self.counting(variable, values):
            return self.run((*loop[:1], ("counts", loop[1]), *loop[2:]))

    def test_counts(self, condition: Code) -> Branches:
        self.drop_counted(lambda *_: True)  # only the last round knows all values of the variables
        before, (holds, fails) = self.facts, self.test(condition)
        self.facts = before
        return self.uncompared(holds), self.uncompared(fails)

    def do_loop(self, condition: Code, body: Code, onward: Code, counter: Code | None, limit: Code | None) -> Value:
        variable = only(counter[1]) if counter and counter[0] == "at" else None
        end = self.run(limit) if variable and limit and is_local(variable) else NOTHING
        element = self._start_search(variable, end) if variable and end else None
        # A loop over nodes that steps on by itself may do so early, to let the current one go.
        walked = container_of(end) if _advances(onward) else container_of(end, (MOVING,))
        fresh = (
            frozenset(Fact(kind, element[-1].who) for kind in (known.IN_PLACE, known.MAY_STEP)) if element else NO_FACTS
        )
        with self._catching("break"):
            for _ in self._rounds():
                holds, fails = (self.facts, self.facts) if condition == SKIP else self.test(condition)
                self.facts = holds | fresh
                self.begin_round(walked)
                with self._catching("continue"), self.perhaps():
                    self.run(body)
                self.end_round(walked)
                self.run(onward)
            last_round, self.facts = self.facts, fails.union(fact for fact in self.facts if fact.kind == known.STORED)
            for fact in last_round if element else ():
                if fact.kind == known.PASSED and element and fact.path[: len(element)] == element:
                    self.absent(fact.path, fact.who, Fact(known.SWEPT, fact.path, fact.who) in last_round)
        if variable and element:
            del self.searches[variable]
            self.facts -= fresh
            cells = self.cells[variable[0]]
            cells.update({steps: ANY_NUMBER if steps == (COPY,) else frozenset({plain(element)}) for steps in cells})
        return NOTHING

    def _cursor(self, elements: Path) -> Path:
        self._searched += 1
        return (*elements[:-1], Chosen(elements[-1], CURSOR, (self._searched,)))

    def _start_search(self, variable: Path, end: Value) -> Path | None:
        """A loop from the first element of a container to its end has an element of its own."""
        start, size = self.load([variable], RAW), only(end)
        counts = start == ZERO_VALUE and size and size[:2] == (NUMBER, SIZE)
        elements = size[2] if counts and size else whole_range(start, end)
        if not elements or self.repeating or len(variable) > 1:
            return None
        element = self.searches[variable] = self._cursor(elements)
        value = (NUMBER, CURSOR, element) if counts else element
        self.cells[variable[0]] = {(COPY if counts else RAW,): frozenset({value})}
        return element

    def do_lambda(self, root: int, operators: tuple[Operator, ...], captured: Code) -> Value:
        self.lambdas[root], self.has_lambdas = (operators, self.facts), True
        self._captures[root] = self._captures.get(root, NOTHING) | self.run(captured)
        return self._captures[root] | {(root,)}

    def run_lambdas(self, function: Value, arguments: Callable[[int, str], Value]) -> Exits:
        """Runs those that the value may be. Nothing is learnt from them, for they may not run."""
        outer, before, jumps, self.exits = self.exits, self.facts, self._jumps, Exits()
        way = self.guards, self.turns
        for root in sorted({path[0] for path in function if path[0] >= LAMBDA} - self._running):
            self._running.add(root)
            self.called.add(root)
            for parameters, body in self.lambdas[root][0]:
                self.registers.update({n: arguments(index, follow) for index, (n, follow) in enumerate(parameters)})
                self.facts = before
                with self.perhaps():
                    self.run(("then", body, ("return", SKIP, False)))
            self._running.remove(root)
        exits, self.exits, self._jumps = self.exits, outer, jumps
        self.guards, self.turns = way
        self.facts = before.union(fact for fact in exits.if_true | exits.if_false if fact.kind == known.STORED)
        return exits

    def do_invoke(self, function: Code, arguments: Sequence[Code], gives_object: bool) -> Value:
        callees, values = self.run(function), [self.run(one) for one in arguments]
        exits = self.run_lambdas(callees, lambda index, _: values[index] if index < len(values) else ANYTHING)
        if self._is_lambda(callees):
            return frozenset(exits.values) or ANY_NUMBER
        self.follow(callees, may.FOLLOW)
        self.call_out(id(function))
        for value in values:
            self.escape(value, self.callback_sink)
        holders = (
            last_field(one) or f"{self.symbol} {one[0]}" for one in callees if gives_object and not is_local(one)
        )
        return ANYTHING.union(exits.values, *values, map(answer_of, holders))

    def _is_lambda(self, callees: Value) -> bool:
        """Whether it is sure to be one of this function's own lambdas."""
        captured = NOTHING.union(*(self._captures.get(path[0], NOTHING) for path in callees))
        return all(path[0] >= LAMBDA or path in captured for path in callees)

    def do_visit(self, function: Code, elements: Code) -> Value:
        self._visit(self.run(function), self.run(elements), id(function))
        return NOTHING

    def _visit(self, callees: Value, value: Value, site: int) -> None:
        self.begin_round(walked := container_of(value))
        for _ in self._rounds():
            self.run_lambdas(callees, lambda _, follow: self.load(value, follow) if follow else value)
        if not self._is_lambda(callees):
            self.escape(value | self.load(value, RAW), self.callback_sink)
            self.call_out(site)
        self.end_round(walked)

    def do_search_if(self, start: Code, end: Code, tag: str, predicate: Code) -> Value:
        first, last, function = self.run(start), self.run(end), self.run(predicate)
        elements, anyone = whole_range(first, last), stepped(first, (OFFSET,))
        if not elements or sum(path[0] >= LAMBDA for path in function) != 1 or not self._is_lambda(function):
            self._visit(function, anyone, id(predicate))
            return anyone
        element = self._cursor(elements)
        value, loop = frozenset({element}), element[-1].who
        self.learn(known.IN_PLACE, loop)
        self.begin_round(walked := container_of(value))
        for _ in self._rounds():
            exits = self.run_lambdas(function, lambda _, by: self.load(value, by) if by else value)
        self.end_round(walked)
        self.forget((known.IN_PLACE,), loop)
        for kind, slot, who in sorted(exits.if_false, key=repr):
            is_exact = Fact(known.HOLDS, slot, who) in exits.if_true
            if (
                kind == known.PASSED
                and slot[: len(element)] == element
                and is_argument(who)
                and (is_exact or tag != MATCH)
            ):
                self.change([] if is_exact else [elements[:-1]], may.FREE)
                return frozenset({(*elements[:-1], Chosen(elements[-1], tag, who, slot[len(element) :]))})
        return anyone


def _tests_presence(condition: Code) -> bool:
    while condition[0] in ("not", "then"):
        condition = condition[-1]
    return condition[0] == "is_empty" or (condition[0] == "same" and NULL_CODE in condition[1:])


def _is_search(span: Path) -> bool:
    return bool(span[2] == (NUMBER, CONSTANT, 0) and span[3][1] == SIZE and span[1].startswith(("< ", "!= ")))


def _advances(onward: Code) -> bool:
    return any(part[0] == "advance" for part in (onward[1:] if onward[0] == "then" else (onward,)))


def _has_failed(facts: Facts) -> bool:
    return is_unreachable(facts) or (known.FAILED, (), ()) in facts

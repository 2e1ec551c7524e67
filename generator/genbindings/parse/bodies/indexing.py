"""Notes the numbers that a body trusts, where a check before the call refuses nothing that works."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import dropwhile
from typing import NamedTuple

from genbindings.model.effects import SELF
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import formulas
from genbindings.parse.bodies import knowledge as known
from genbindings.parse.bodies.code import Line
from genbindings.parse.bodies.formulas import is_formula, is_index
from genbindings.parse.bodies.knowledge import Fact, Facts
from genbindings.parse.bodies.paths import (
    DISTINCT,
    KEY,
    NOTHING,
    NUMBER,
    RAW,
    SIZE,
    Chosen,
    Path,
    Value,
    is_argument,
    is_local,
    keyed,
    last_field,
    only,
    plain,
    starts_with,
)
from genbindings.parse.bodies.walking import Walking

_MAX_CONDITIONS = 4  # of a subscript, besides those on its own number
_MAX_REACHES = 4  # the subscripts of one container by one number that differ in their conditions
_RESIZING = (may.GROW, may.FREE, may.APPEND, may.POP)


class _Count(NamedTuple):
    """A loop that is counting, and how things stood at its start."""

    span: Path
    forks: int
    departures: int
    effects: int


class Indexing(Walking):
    def __init__(self, where: Line) -> None:
        super().__init__(where)
        self.has_numbers = False  # among its parameters, or as its result
        self.states_all = True  # whether TRUE facts have stated every test so far
        self.counted_fields: set[str] = set()  # the integers that may have changed, in whichever object
        self.advanced: Value = NOTHING  # where `std::advance` has left an iterator, whose variable also has its start
        self.is_trying = False  # an exception may end a loop early, and be caught
        self._forks = 0  # the branches that this code stands in
        self._departures = 0  # the jumps, returns and throws before it
        self._counts: list[_Count] = []

    @contextmanager
    def perhaps(self) -> Iterator[None]:
        """For code that may not run."""
        self._forks += 1
        yield
        self._forks -= 1

    def depart(self) -> None:
        self._departures += 1

    @property
    def is_certain(self) -> bool:
        """Whether every call gets here, with no code on the way that we cannot see."""
        return not (self._forks or self._departures or self.repeating or self.is_optional or self._calls_out)

    @contextmanager
    def counting(self, variable: Path, span: Path) -> Iterator[None]:
        self.counters[variable] = span
        self._counts.append(_Count(span, self._forks, self._departures, len(self.effects)))
        yield
        self.drop_counted(self._has_changed)  # a later statement of the loop may have made room
        self._counts.pop()
        del self.counters[variable]

    def drop_counted(self, is_stale: Callable[[Path, Path], bool]) -> None:
        """Of the subscripts that the innermost counter takes part in."""
        count = self._counts[-1]
        for kind, number, element in list(self.effects)[count.effects :]:
            if kind == may.SUBSCRIPT and count.span in formulas.terms(number) and is_stale(number, element):
                del self.effects[kind, number, element]

    def _has_changed(self, number: Path, element: Path) -> bool:
        return self._is_resized(number, element) or self._is_recounted(number)

    def uncompared(self, facts: Facts) -> Facts:
        """Without what a counter's own test has just added, since that checks nothing."""
        return facts.difference(fact for fact in facts - self.facts if fact.kind == known.COMPARED)

    def compared(self, value: Value) -> None:
        for number in value:
            if is_index(number) or (is_formula(number) and formulas.variables_of(number)):
                self.learn(known.COMPARED, number)

    def branches(self, operator: str, first: Value, second: Value) -> tuple[Facts, Facts]:
        """The facts where a comparison holds, and where it fails."""
        self.compared(first | second)
        relation = formulas.relation(operator, first, second) if operator and self.has_numbers else None
        if relation and self.is_as_given(relation):
            holds, fails = Fact(known.TRUE, relation), Fact(known.TRUE, formulas.opposite(relation))
            return self.facts | {holds}, self.facts | {fails}
        self.facts = self.facts.union(one for number in first | second for one in known.vague(number))
        return self.facts, self.facts

    def equality(self, value: Value, number: int) -> tuple[Facts, Facts]:
        """The type in which a formula wraps round is not known here."""
        operator = "" if any(map(is_formula, value)) else "== std::int64_t"
        return self.branches(operator, value, frozenset({(NUMBER, formulas.CONSTANT, number)}))

    def is_as_given(self, relation: Path) -> bool:
        """Whether a comparison would have had the same answer before the call."""
        is_steady = not (self.repeating or self._calls_out or self._is_elsewhere or self.is_late)
        members = (last_field(term[2]) for term in formulas.terms(relation) if term[1] == formulas.MEMBER)
        return is_steady and self.counted_fields.isdisjoint(members) and not self._has_changed(relation, ())

    def subscript(self, number: Path, element: Path, length: int, further: Sequence[Path] = ()) -> None:
        """`further` are the conditions inside a callee."""
        if is_local(element) or not formulas.is_known(number):
            return
        held = {*further, *(fact.path for fact in self.facts if fact.kind == known.TRUE)}
        own = sorted((one for one in held if formulas.parameters_of(one) & formulas.parameters_of(number)), key=repr)
        others = sorted(held.difference(own), key=repr)[:_MAX_CONDITIONS]
        is_relevant = self.is_certain or formulas.parameters_of(number)
        if not is_relevant or self._is_resized(number, (*element, length)) or formulas.is_bounded(number, own):
            return
        if own and (self._calls_out or not self.states_all):  # another test may bound it from the other side
            return
        if not ((own and self._is_half_tested(number, own)) or self._is_trusted(number)):
            return
        reaches = [one[2] for one in self.effects if one[:2] == (may.SUBSCRIPT, number) and one[2][:-1] == element]
        conditions = (*own, *others) if len(reaches) < _MAX_REACHES else tuple(own)
        if len(reaches) < 2 * _MAX_REACHES:
            self.note(may.SUBSCRIPT, number, (*element, may.Reach(length, conditions)))
        if self.is_optional and is_formula(number):
            self.note(may.SPARE, number)

    def need_elements(self, iterators: Value) -> None:
        """They are followed or erased, so the end will not do."""
        path = only(iterators) or only(iterators & self.advanced if len(iterators) == 2 else NOTHING)
        if path and self.is_certain and type(last := path[-1]) is Chosen:
            element = (*keyed(path[:-1]), last.kind)
            if (may.SUBSCRIPT, last.who, (*element, may.Reach(may.OR_END))) in self.effects:
                self.subscript(last.who, element, 0)
            elif (last.kind, last.tag) == (DISTINCT, KEY):
                self.look_up(path[:-1], last.who)

    def look_up(self, container: Path, key: Path) -> None:
        is_own = formulas.is_member(container) and container[0] == SELF and (is_index(key) or is_argument(key))
        if is_own and self.is_certain and not self._is_resized(key, (), container):
            self.note(may.LOOKUP, container, key)

    def require(self, kind: str, number: Path) -> None:
        """An assertion about members alone may well name one that only a debug build has."""
        if not (self.is_certain and formulas.is_known(number)) or number[1] == formulas.CONSTANT:
            return
        is_relevant = kind == may.DIVIDE or formulas.parameters_of(number)
        if is_relevant and self._is_trusted(number) and not self._is_resized(number):
            self.note(kind, number)

    def _is_half_tested(self, number: Path, tests: Sequence[Path]) -> bool:
        """Whether these are all the tests of the parameters in it, and they leave one of those open on a side."""
        given = [term for term in formulas.terms(number) if is_index(term)]
        is_plain = is_index(number) or not (self.repeating or self._is_recounted(number))
        is_stated = is_plain and not any(self.knows(known.VAGUE, one) for one in given)
        return is_stated and not all(formulas.is_bounded(one, tests) for one in given)

    def _is_trusted(self, number: Path) -> bool:
        """Whether the body uses it without a test of its own, and as it was when the call began."""
        terms, own = list(formulas.terms(number)), formulas.variables_of(number)
        if any(self.knows(known.COMPARED, term) for term in terms) or self._is_recounted(number):
            return False
        counts = list(dropwhile(lambda count: count.span not in terms, self._counts))
        if any(own & formulas.variables_of(count.span) for count in self._counts if count.span not in terms):
            return False
        # Nothing but the loops that it counts with may stand between it and the first of them.
        if counts and (counts[0].forks + len(counts), counts[0].departures) != (self._forks, self._departures):
            return False
        if any(count.span not in terms for count in counts) or (self.is_trying and formulas.spans_of(number)):
            return False
        # As in `if (i % width != 0) v[i - 1]`.
        tested = (fact.path for fact in self.facts if fact.kind == known.COMPARED)
        return not (self.is_optional and is_formula(number) and any(own & formulas.variables_of(one) for one in tested))

    def _is_recounted(self, number: Path) -> bool:
        members = (term[2] for term in formulas.terms(number) if term[1] == formulas.MEMBER)
        return any((may.RECOUNT, path[: end + 1], ()) in self.effects for path in members for end in range(len(path)))

    def _is_resized(self, number: Path, element: Path = (), *others: Path) -> bool:
        """With no index from the script, the same field of any object counts."""
        sized = (term[2] for term in formulas.terms(number) if term[1:2] == (SIZE,))
        containers = [plain(path[:-1]) for path in (*sized, element[:-1]) if path] + list(others)
        if formulas.parameters_of(number) and element:
            return any((kind, path, ()) in self.effects for path in containers for kind in _RESIZING)
        changed = (
            [path for kind, path, _ in self.effects if kind in may.CHANGES or kind == may.ENTER] if containers else []
        )
        return any(
            starts_with(path, one) or one[-1] == RAW or last_field(path) == last_field(one)
            for path in containers
            for one in changed
        )

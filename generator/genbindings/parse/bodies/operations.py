"""Runs the operations on values and containers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import formulas
from genbindings.parse.bodies import knowledge as known
from genbindings.parse.bodies.code import Code, Line
from genbindings.parse.bodies.formulas import is_index
from genbindings.parse.bodies.indexing import Indexing
from genbindings.parse.bodies.knowledge import UNREACHABLE, Fact, Facts
from genbindings.parse.bodies.memory import is_distinct
from genbindings.parse.bodies.paths import (
    ANY_NUMBER,
    ANYTHING,
    BEGIN,
    COPY,
    CURSOR,
    DISTINCT,
    ELEMENTS,
    END,
    FIXED,
    KEY,
    MATCH,
    MOVING,
    NEXT,
    NOTHING,
    NULL,
    NULL_VALUE,
    NUMBER,
    OFFSET,
    RECKONED,
    SECOND,
    SIZE,
    TAIL,
    UNIQUE,
    UNREAD,
    Chosen,
    Path,
    Value,
    extend,
    has_elements,
    is_argument,
    is_field,
    is_given,
    is_local,
    is_single,
    is_slot,
    keyed,
    kind_of,
    last_field,
    only,
    plain,
)

Branches = tuple[Facts, Facts]  # where a condition holds, and where it does not


def tag_of(path: Path | None) -> str:
    return path[-1].tag if path and type(path[-1]) is Chosen else ""


def stepped(value: Iterable[Path], steps: Path) -> Value:
    return frozenset([extend(path, steps) for path in value])


def unmoved(value: Value) -> Value:
    """The pointers before any arithmetic, which are null or not together with the results."""
    return frozenset(path[:-1] if kind_of(path[-1]) == OFFSET else path for path in value)


_LENGTH = "length"  # of a string argument, as a number


class Operations(Indexing, ABC):
    def __init__(self, where: Line) -> None:
        super().__init__(where)
        self.registers: dict[int, Value] = {}
        self.searches: dict[Path, Path] = {}  # the variable of each running search loop, and its element
        self._displaced = NOTHING  # where one element is assigned to another, so that a pop removes from the midst
        self._limits = known.NO_FACTS  # the WITHIN facts of any branch, which may have cut the number down

    @abstractmethod
    def run(self, code: Code) -> Value: ...

    def do_at(self, value: Value) -> Value:
        return value

    def do_then(self, *parts: Code) -> Value:
        for part in parts:
            value = self.run(part)
        return value

    def do_either(self, *choices: Code) -> Value:
        return NOTHING.union(*map(self.run, choices))

    def do_scripted(self, call: Code, answer: Path) -> Value:
        """A method whose bodies all return a member is no factory, and its callers are spared the detail."""
        value = self.run(call)
        return value | {answer} if value >= ANYTHING or value <= NULL_VALUE else value

    def do_let(self, register: int, code: Code) -> Value:
        self.registers[register] = self.run(code)
        return NOTHING

    def do_get(self, register: int) -> Value:
        return self.registers.get(register, ANYTHING)

    def do_step(self, objects: Code, steps: Path) -> Value:
        return stepped(self.run(objects), steps)

    def do_load(self, objects: Code, follow: str) -> Value:
        return self.load(self.run(objects), follow) or (ANY_NUMBER if follow == COPY else ANYTHING)

    def do_size(self, elements: Code) -> Value:
        element = only(self.run(elements))
        return frozenset({(NUMBER, SIZE, element)}) if element and not is_local(element) else ANY_NUMBER

    def do_reckon(self, operator: str, first: Code, second: Code) -> Value:
        return formulas.reckon(operator, self.run(first), self.run(second))

    def do_divisor(self, number: Code) -> Value:
        if divisor := only(value := self.run(number)):
            self.require(may.DIVIDE, divisor)
        return value

    def do_recount(self, objects: Code) -> Value:
        self.recount(self.run(objects))
        return NOTHING

    def recount(self, objects: Value) -> None:
        """Their integers may change."""
        self.counted_fields.update(map(last_field, objects))
        self.change((path for path in objects if is_given(path) and all(map(is_field, path[1:]))), may.RECOUNT)

    def do_advanced(self, iterator: Code) -> Value:
        self.advanced |= (value := self.run(iterator))
        return value

    def do_follow(self, pointer: Code) -> Value:
        value = self.run(pointer)
        self.need_elements(value)
        self.follow(value, may.FOLLOW)
        self.follow(self.assigned(value), may.FOLLOW)
        if (path := only(unmoved(value) - NULL_VALUE)) and not is_local(path) and not self.knows(known.NOT_NULL, path):
            self.learn(known.NOT_NULL, path)
        return value

    def follow(self, value: Value, kind: str) -> None:
        """Of several pointers, one that was tested is taken to be chosen only when it is not null."""
        for path in (value := unmoved(value)):
            if len(value) == 1 or not self.knows(known.TESTED, path):
                self.use(path, kind)

    def do_use(self, pointer: Code) -> Value:
        self.follow(value := self.run(pointer), may.USE)
        return value

    def do_format(self, text: Code) -> Value:
        self.change(value := self.run(text), may.FORMAT)
        return value

    def do_bound(self, pointer: Code, count: Code) -> Value:
        self.bound(value := self.run(pointer), self.run(count))
        return value

    def bound(self, value: Value, counts: Value) -> None:
        for count in filter(is_index, (one[2] if one in formulas.spans_of(one) else one for one in counts)):
            for path in value:
                # One that gives way to the string's own length is only the most that is wanted.
                within = Fact(known.WITHIN, path, count)
                gives_way = within in self.facts or (within in self._limits and (NUMBER, _LENGTH, path) in counts)
                if is_given(path) and not last_field(path) and not gives_way:
                    self.note(may.BOUND, path[:1], count)

    def do_length(self, text: Code) -> Value:
        path = only(self.run(text))
        return frozenset({(NUMBER, _LENGTH, path)}) if path and is_argument(path) else ANY_NUMBER

    def do_least(self, first: Code, second: Code) -> Value:
        left, right = self.run(first), self.run(second)
        self._limits |= _within(left, right) | _within(right, left)
        return NOTHING

    def do_escape(self, value: Code, sink: int) -> Value:
        self.escape(self.run(value), sink)
        return NOTHING

    def do_hoard(self, pointers: Code) -> Value:
        value = self.run(pointers)
        self.call_out(id(pointers))  # as `std::invoke` does
        self.change((one for one in value | self.reachable(value) if is_slot(one) or is_argument(one)), may.HOARD)
        return value

    def do_write(self, targets: Code, follow: str, source: Code) -> Value:
        value, objects = self.run(source), self.run(targets)
        self.recount(objects if follow == COPY else NOTHING)
        if self.searches and (variable := only(objects)) in self.searches and variable:
            if tag_of(only(value)) != NEXT:
                self._lose_place(self.searches[variable], False)
        else:
            self.write(objects, follow, value or ANYTHING)
        return value

    def do_begin(self, targets: Code, follow: str, source: Code) -> Value:
        """An initialisation, which frees nothing."""
        value, objects = self.run(source), self.run(targets)
        if (target := only(objects)) and follow != COPY:
            self.overwrite(target)
        self.add(objects, follow, value or ANYTHING)
        return value

    def do_advance(self, targets: Code, follow: str, by_one: bool) -> Value:
        objects = self.run(targets)
        if self.searches and (variable := only(objects)) in self.searches and variable:
            self._lose_place(self.searches[variable], by_one)
            return ANY_NUMBER if follow == COPY else frozenset({plain(self.searches[variable])})
        value = ANY_NUMBER if follow == COPY else stepped(self.load(objects, follow), (OFFSET,))
        self.follow(value, may.USE)
        self.add(frozenset(filter(is_local, objects)), follow, value)
        return value

    def _lose_place(self, element: Path, by_one: bool) -> None:
        """A search loop's variable changes. It must go to each element in turn, until one is erased."""
        loop = element[-1].who
        has_erased = any(fact.kind == known.GONE and fact.path[: len(element)] == plain(element) for fact in self.facts)
        if not (by_one and self.knows(known.IN_PLACE, loop)):
            self.forget((known.SWEPT,), element)
        if not has_erased:
            self.forget((known.MAY_STEP,), loop) if by_one and self.knows(known.MAY_STEP, loop) else self._give_up(
                element
            )
        self.forget((known.IN_PLACE,), loop)

    def _give_up(self, element: Path) -> None:
        self.forget((known.PASSED,), element)
        self.forget((known.MAY_STEP,), element[-1].who)

    def do_offset(self, start: Code, index: Code, length: int | None) -> Value:
        value, numbers = self.run(start), self.run(index)
        number, first = only(numbers), only(value)
        self.bound(value, numbers)
        if number and first and tag_of(first) == BEGIN:
            if number[1:2] == (CURSOR,) and number[2][:-1] == first[:-1]:
                return frozenset({number[2]})
            if length is not None:
                self.subscript(number, keyed(first), length)
            if is_index(number) and first[-1].kind in (MOVING, FIXED):
                return frozenset({(*first[:-1], Chosen(first[-1].kind, KEY, number))})
            if formulas.parameters_of(number) and formulas.is_steady(number):
                return frozenset({(*first[:-1], Chosen(first[-1].kind, RECKONED, number))})
        return stepped(value, (Chosen(OFFSET, KEY, number) if number and is_index(number) else OFFSET,))

    def do_under(self, elements: Code, key: Code, inside: Path | None) -> Value:
        value, who = self.run(elements), only(self.run(key))
        if not who or not (is_index(who) or is_argument(who)):
            return value
        for path in value if inside else ():
            self.seek((*path, *(inside or ())), who)
        return frozenset(
            (*path[:-1], Chosen(path[-1], KEY, who, inside)) if path[-1] in ELEMENTS else path for path in value
        )

    def do_contents(self, objects: Code, slots: tuple[Path, ...]) -> Value:
        value = self.run(objects)
        return NOTHING.union(*(self.load(stepped(value, slot[:-1]), slot[-1]) for slot in slots))

    def do_spread(self, targets: Code, slots: tuple[Path, ...], source: Code) -> Value:
        objects, value = self.run(targets), self.run(source)
        self._fill(objects, slots, [value] * len(slots))
        return objects

    def do_copy(self, targets: Code, sources: Code, slots: tuple[Path, ...]) -> Value:
        objects, originals = self.run(targets), self.run(sources)
        self._fill(objects, slots, [self.load(stepped(originals, slot[:-1]), slot[-1]) for slot in slots])
        return objects

    def do_swap(self, first: Code, second: Code, slots: tuple[Path, ...]) -> Value:
        sides = self.run(first), self.run(second)
        held = [[self.load(stepped(side, slot[:-1]), slot[-1]) for slot in slots] for side in sides]
        for side, values in zip(sides, reversed(held), strict=True):
            self._empty(side)
            self._fill(side, slots, values)
        return NOTHING

    def _fill(self, objects: Value, slots: tuple[Path, ...], values: list[Value]) -> None:
        outer = self.repeating
        for slot, value in zip(slots, values, strict=True):
            self.repeating = outer or has_elements(slot)
            self.add(stepped(objects, slot[:-1]), slot[-1], value)
        self.repeating = outer

    def do_empty(self, objects: Code) -> Value:
        self._empty(self.run(objects))
        return NOTHING

    def _empty(self, value: Value) -> None:
        self.change(value, may.FREE)
        self.resize(value, may.SHRINK)
        if (path := only(value)) and not is_local(path):
            self.overwrite(path)
            self.forget((known.HOLDS, known.ASSIGNED), path)

    def do_displace(self, targets: Code, sources: Code) -> Value:
        ends = [{plain(one[:-1]) for one in self.run(end) if kind_of(one[-1]) == MOVING} for end in (targets, sources)]
        self._displaced |= ends[0] & ends[1]
        return NOTHING

    def do_change(self, objects: Code, kind: str) -> Value:
        self.change(value := self.run(objects), kind)
        self.change((one for one in value if kind == may.POP and plain(one) in self._displaced), may.GROW)
        if kind not in (may.SHUFFLE, may.ENTER):
            self.resize(value, may.SHRINK if kind == may.POP else may.EXTEND)
        return NOTHING

    def do_reorder(self, elements: Code) -> Value:
        containers = [path[:-1] for path in self.run(elements) if kind_of(path[-1]) in ELEMENTS]
        self.change(containers, may.GROW)
        self.change(containers, may.SHUFFLE)
        return NOTHING

    def do_delete(self, pointer: Code, certain: bool) -> Value:
        self.delete(self.run(pointer), certain)
        return NOTHING

    def do_adopt(self, pointer: Code) -> Value:
        self.adopt(value := self.run(pointer))
        return value

    def adopt(self, value: Value) -> None:
        self.adopted.update({plain(path): self.where for path in value if not is_local(path) and path[0] != NULL})
        if (path := only(value)) and is_argument(path):
            self.learn(known.ADOPTED, path)

    def do_take(self, owners: Code) -> Value:
        objects = self.run(owners)
        value = self.load(objects, UNIQUE)
        owner = only(objects)
        if not (owner and not is_local(owner) and self.vacate(owner, False)):
            self.change(objects, may.FREE)
        if owner and not is_local(owner):
            self.overwrite(owner)
        return self._disown(value or ANYTHING)

    def do_disown(self, pointer: Code) -> Value:
        return self._disown(self.run(pointer))

    def _disown(self, value: Value) -> Value:
        self.rescued.update(map(plain, value))
        for path in value:
            self.forget((known.ADOPTED,), path)
        if path_ := only(value):
            self.learn(known.RESCUED, path_)
        return value

    def do_search(self, start: Code, end: Code, tag: str, wanted: Code, follow: str) -> Value:
        first, last, who = self.run(start), self.run(end), only(self.run(wanted))
        element = whole_range(first, last)
        if element and who and is_argument(who):
            self.seek((*element, follow), who)
            return frozenset({(*element[:-1], Chosen(element[-1], tag, who, (follow,)))})
        return stepped(first, (OFFSET,))

    def do_erase(self, elements: Code, start: Code, end: Code | None, by_key: bool) -> Value:
        value, starts, last = self.run(elements), self.run(start), only(self.run(end)) if end else None
        first = only(starts)
        self.need_elements(NOTHING if end or by_key else starts)
        element, containers, frees = only(value), [path[:-1] or path for path in value], may.FREE
        result = value
        if element and first and not is_local(element) and first[:-1] == element[:-1]:
            chosen, tag = first[-1], tag_of(first)
            reaches_end = tag_of(last) == END and last and last[:-1] == element[:-1]
            if tag == BEGIN and reaches_end:
                self.overwrite(element[:-1])
            elif tag == TAIL and reaches_end:
                frees = self._erase_all(first + chosen.inside, chosen.who, len(chosen.inside) == 1)
            elif not end and tag in (KEY, MATCH, CURSOR):
                frees = may.FREE_ARGUMENT if self.vacate(first, True) else frees
                if tag == KEY and (by_key or is_distinct((*first, "*"))):
                    self.overwrite(first)
                    if chosen.inside:
                        self.absent(first + chosen.inside, chosen.who, True)
                if tag == CURSOR:
                    self.forget((known.IN_PLACE,), chosen.who)
                    result = frozenset({(*first[:-1], Chosen(chosen.kind, NEXT))})
        self.change(containers, frees)
        self.resize(containers, may.SHRINK)
        if first and not end and tag_of(first) == KEY and first[-1].kind == DISTINCT:
            self.resize([(*first, SECOND)], may.SHRINK)  # its value may be a container too
        self.change((path[:-1] for path in value if path[-1] == MOVING), may.SHUFFLE)
        return ANY_NUMBER if by_key else result

    def _erase_all(self, slot: Path, who: Path, is_whole: bool) -> str:
        self.absent(slot, who, True)
        if slot[-1] == UNIQUE:
            self.delete(frozenset({who}), False)
        return may.FREE_ARGUMENT if is_whole and slot[-1] in ("*", UNIQUE) else may.FREE

    def do_swap_and_pop(self, elements: Code, erased: Code, otherwise: Code) -> Value:
        element, first = only(self.run(elements)), only(self.run(erased))
        if element and first and plain(first) == plain(element):
            return self.do_erase(elements, ("at", frozenset({first})), None, False)
        return self.run(otherwise)

    def test_truth(self, holds: bool) -> Branches:
        return (self.facts, UNREACHABLE) if holds else (UNREACHABLE, self.facts)

    def test_compare(self, first: Code, second: Code, operator: str = "") -> Branches:
        left, right = self.run(first), self.run(second)
        numbers = left | right
        kinds = {number[1] for number in numbers if number[0] == NUMBER and len(number) > 1}
        is_search = self.repeating and any(map(is_index, numbers))
        if formulas.MEMBER in kinds or not (SIZE in kinds or is_search):
            self.doubt()
        holds, fails = self.branches(operator, left, right)
        if not operator.startswith(("<", ">")):
            return holds, fails
        smaller, larger = (left, right) if operator[0] == "<" else (right, left)
        if_true, if_false = _within(smaller, larger), _within(larger, smaller)
        self._limits |= if_true | if_false
        return holds | if_true, fails | if_false

    def test_is_empty(self, containers: Code, element: str) -> Branches:
        self.guard(value := self.run(containers))
        path = only(value)
        if not path or is_local(path):
            return self.facts, self.facts
        self.facts, fails = self.equality(frozenset({(NUMBER, SIZE, (*path, element))}), 0)
        self.overwrite(path)
        return self.facts, fails

    def test_same(self, first: Code, second: Code) -> Branches:
        left, right = self.run(first), self.run(second)
        self.guard(left | right)
        if any(side > NULL_VALUE for side in (left, right)):  # as after a dynamic_cast
            self.doubt()
        if NULL_VALUE in (left, right):
            return self._test_null(left if right == NULL_VALUE else right)
        one, other, before = only(left), only(right), self.facts
        for found, wanted in ((one, other), (other, one)) if one and other else ():
            chosen = found[-1]
            if tag_of(found) in (KEY, MATCH) and tag_of(wanted) == END and found[:-1] == wanted[:-1]:
                if chosen.inside is not None:
                    self.absent(found + chosen.inside, chosen.who, True)
                if chosen.tag == KEY and chosen.kind != MOVING:
                    self.overwrite(found)
                return self.facts, before
            if is_argument(wanted) and len(found) > len(wanted) and not is_local(found):
                return self._test_holds(found, wanted)
        return before, before

    def _test_holds(self, slot: Path, who: Path) -> Branches:
        facts, self.has_held = self.facts, True
        self.seek(slot, who)
        cursors = [step for step in slot if type(step) is Chosen and step.tag == CURSOR]
        if len(cursors) == 1 and self.knows(known.IN_PLACE, cursors[0].who):
            return facts | {Fact(known.HOLDS, slot, who)}, facts | {
                Fact(known.PASSED, slot, who),
                Fact(known.SWEPT, slot, who),
            }
        if not is_slot(slot) or not is_single(slot):
            return facts, facts
        absent = () if has_elements(slot) else (Fact(kind, slot, who) for kind in (known.GONE, known.ALL_GONE))
        return facts | {Fact(known.ONLY, keyed(slot), who), Fact(known.HOLDS, slot, who)}, facts.union(absent)

    def _test_null(self, value: Value) -> Branches:
        pointers = [path for path in value - NULL_VALUE if not is_local(path)]
        for path in (*pointers, *self.assigned(value)):
            self.use(path, may.TEST)
            self.learn(known.TESTED, path)
        before = self.facts
        if len(pointers) != 1 or len(value - NULL_VALUE) > 1:
            return before, before
        path = pointers[0]
        if len(value) == 1:
            self.learn(known.NULL_HERE, path)
            if is_slot(path):
                self.overwrite(path[:-1])
            if any(type(step) is Chosen and step.tag == CURSOR for step in path):
                self.facts = before
        return self.facts, before.union(Fact(known.NOT_NULL, one) for one in (path, *self.assigned(value)))

    def unknown_call(self, arguments: Iterable[Value]) -> None:
        for argument in arguments:
            self.compared(argument)
            self.escape(argument, UNREAD)


def whole_range(first: Value, last: Value) -> Path | None:
    """The elements of the container that the two are the ends of."""
    start, end = only(first), only(last)
    if start and end and (tag_of(start), tag_of(end)) == (BEGIN, END) and start[:-1] == end[:-1]:
        return None if is_local(start) else (*start[:-1], start[-1].kind)
    return None


def _within(smaller: Value, larger: Value) -> Facts:
    count, length = only(smaller), only(larger)
    if count and length and is_index(count) and length[:2] == (NUMBER, _LENGTH):
        return frozenset({Fact(known.WITHIN, length[2], count)})
    return known.NO_FACTS

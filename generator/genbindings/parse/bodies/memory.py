"""Loads and stores. A function's own memory is followed, and all other memory is known only by its paths."""

from collections.abc import Iterable, Iterator

from genbindings.model.effects import RESULT, SELF, STATIC
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import knowledge as known
from genbindings.parse.bodies.code import Line
from genbindings.parse.bodies.effects import Effect
from genbindings.parse.bodies.knowledge import NO_FACTS, Fact, Facts
from genbindings.parse.bodies.paths import (
    ANY_NUMBER,
    ANYTHING,
    BAG,
    BLOCK,
    CALLED,
    COPY,
    CURSOR,
    DISTINCT,
    FRESH,
    HEAP,
    KEY,
    LAMBDA,
    MATCH,
    NOTHING,
    NULL,
    NUMBER,
    RAW,
    SHARED,
    SINKS,
    STACK,
    TOUCHED,
    UNIQUE,
    UNKNOWN,
    UNREAD,
    Chosen,
    Path,
    Value,
    anywhere,
    depth,
    extend,
    fields_of,
    has_elements,
    is_argument,
    is_given,
    is_local,
    is_single,
    is_slot,
    keyed,
    kind_of,
    last_field,
    only,
    plain,
    starts_with,
)

_MAX_ESCAPES = 12


class Memory:
    """A local variable only ever gains values, so one with a single value has had no other."""

    def __init__(self, where: Line) -> None:
        self.where = where
        self.effects: dict[Effect, Line] = {}
        self.facts: Facts = NO_FACTS
        self.fills = False
        self.has_lambdas = False
        self.has_held = False  # whether any fact was ever HOLDS
        self.callback_sink = CALLED  # for what a callback is given
        self.repeating = False
        self.is_optional = False  # whether a test of more than a null pointer may lead past this code
        self.cells: dict[int, dict[Path, Value]] = {}
        self.counters: dict[Path, Path] = {}  # the variable of each loop that is counting, and its formula
        self.version = 0  # counts the changes to cells that were read before
        self.vague: set[int] = set()  # the local objects that may hold more than their cells show
        self.adopted: dict[Path, Line] = {}
        self.rescued: set[Path] = set()
        self.passed_on: set[int] = set()  # the lambdas that callees may call
        self.lasting: set[int] = set()  # those that may outlast the call
        self.is_late = False  # whether one of those is running
        self._read: set[int] = set()
        self._escapes: dict[tuple[Path, Path], bool] = {}  # a local object, where it went, and whether repeatedly

    def note(self, kind: str, path: Path, other: Path = ()) -> None:
        self.effects.setdefault((kind, path, other), self.where)

    def learn(self, kind: str, path: Path, who: Path = ()) -> None:
        self.facts = self.facts | {Fact(kind, path, who)}

    def knows(self, kind: str, path: Path, who: Path = ()) -> bool:
        return (kind, path, who) in self.facts

    def forget(self, kinds: tuple[str, ...], start: Path) -> None:
        if stale := [fact for fact in self.facts if fact[0] in kinds and starts_with(fact[1], start)]:
            self.facts = self.facts.difference(stale)

    def load(self, objects: Iterable[Path], follow: str) -> Value:
        found: set[Path] = set()
        for path in objects:
            if is_local(path):
                found.update([self.counters[path]] if path in self.counters else self._load_local(path))
            elif follow == COPY:
                found.update({(NUMBER, path[0])} if len(path) == 1 and path[0] >= 0 else ANY_NUMBER)
            elif path[0] != NULL:
                found.add(extend(path, (follow,)))
        return frozenset(map(self._identified, found))

    def _load_local(self, path: Path) -> Iterator[Path]:
        root, wanted = path[0], fields_of(path)
        self._read.add(root)
        for steps, value in self.cells.get(root, {}).items():
            if not wanted or starts_with(fields := fields_of(steps), wanted) or starts_with(wanted, fields):
                yield from value
        if wanted and root in self.vague:
            yield (UNKNOWN,)

    def _identified(self, path: Path) -> Path:
        """The argument that a slot was found to hold."""
        if len(path) > 2 and (self.has_held or plain(path) != path):
            for slot, who in self._matches(path):
                if slot == path:
                    return who
        return path

    def _matches(self, path: Path) -> Iterator[tuple[Path, Path]]:
        """The slots at or below the path that are known to hold an argument."""
        for index, step in enumerate(path):
            is_match = type(step) is Chosen and step.inside is not None and step.tag in (MATCH, KEY)
            if is_match and starts_with(slot := path[: index + 1] + step.inside, path):
                yield slot, step.who
        for fact in self.facts:
            if fact.kind == known.HOLDS and starts_with(fact.path, path):
                yield fact.path, fact.who

    def reachable(self, objects: Iterable[Path]) -> set[Path]:
        """All that local objects point to, at any distance."""
        found: set[Path] = set()
        roots = list({path[0] for path in objects if is_local(path)})
        for root in roots:
            self._read.add(root)
            new = NOTHING.union(*self.cells.get(root, {}).values()) - found
            found |= new
            roots += {path[0] for path in new if path[0] >= STACK}.difference(roots)
        return found

    def write(self, targets: Value, follow: str, value: Value) -> None:
        """An assignment, which overwrites if it is sure of its target."""
        target, frees_argument = only(targets), False
        is_empty = bool(target and self._is_still_null(extend(target, (follow,))))
        if target and not is_local(target) and follow != COPY:
            frees_argument = self.vacate(target, follow == UNIQUE)
            self.overwrite(target)
        if not is_empty and (follow == SHARED or (follow == UNIQUE and not frees_argument)):
            self.change(targets, may.FREE)
        self.add(targets, follow, value)

    def _is_still_null(self, slot: Path) -> bool:
        """As in `if (!entry.texture) entry.texture = load();`, which frees nothing."""
        if self.repeating or not (self.knows(known.NULL_HERE, slot) and is_single(slot)):
            return False
        stores = (other for kind, _, other in self.effects if kind in (may.STORE, may.RELAY))
        return all(anywhere(one) != anywhere(slot) for one in (*stores, *(one for _, one in self._escapes)))

    def overwrite(self, target: Path) -> None:
        # What a raw pointer points to may be the first of many.
        if is_single(target) and target[-1] != RAW:
            self.learn(known.CLEARED, keyed(target))

    def add(self, targets: Value, follow: str, value: Value) -> None:
        for target in targets:
            slot = extend(target, (follow,))
            if follow != COPY and (last_field(slot) or not is_local(slot)):
                for pointer in value:
                    is_member = is_argument(pointer) and last_field(slot) and not has_elements(slot)
                    is_twin = is_slot(pointer) and last_field(slot) and anywhere(pointer) == anywhere(slot)
                    if is_member or not (is_local(slot) or is_twin):  # the same field has the same uses
                        self.use(pointer, may.BARE if is_member else may.USE, anywhere(slot) if is_member else ())
            self.store(value, slot)
            if not is_local(slot) and follow != COPY:
                self.forget((known.HOLDS, known.ASSIGNED), slot)
                if len(targets) == 1 and (who := only(value)) and is_argument(who) and is_single(slot):
                    self.learn(known.ASSIGNED, slot, who)

    def assigned(self, slots: Value) -> Value:
        """The arguments that these slots were given. What a test or use shows of the slots, it shows of them."""
        return frozenset(fact.who for fact in self.facts if fact.kind == known.ASSIGNED and fact.path in slots)

    def store(self, value: Value, slot: Path, kind: str = may.STORE, is_checked: bool = False) -> None:
        """`is_checked` says that a callee has noted whether it may be a duplicate."""
        if is_local(slot):
            cells, steps = self.cells.setdefault(slot[0], {}), plain(slot[1:])
            old = cells.get(steps)
            if old is None or not value <= old:
                cells[steps] = value | old if old else value
                self.version += slot[0] in self._read
        elif slot[0] != NULL and slot[-1] != COPY:
            for pointer in value:
                self._store_one(pointer, slot, kind, is_checked)

    def _store_one(self, pointer: Path, slot: Path, kind: str, is_checked: bool) -> None:
        if pointer[0] in (NULL, NUMBER) or pointer[0] >= LAMBDA:
            self.lasting.add(pointer[0])
            self.blank([slot[:-1]] if pointer[0] == NULL and slot[-1] == RAW else ())
            return
        pointer, slot, many = plain(pointer), keyed(slot), has_elements(slot)
        repeats = many and (self.repeating or self.knows(known.STORED, plain(slot), pointer))
        if self.is_late and last_field(slot):
            self.note(may.LATE, (UNKNOWN, last_field(slot)))
        if many and pointer[0] < 0 and (pointer[0] != SELF or depth(pointer)):  # no script counts these
            self.note(may.DUPLICATE, anywhere(slot))
        elif many:
            is_new = self.knows(known.ALL_GONE, plain(slot), pointer) and not repeats
            self.forget((known.GONE, known.ALL_GONE), plain(slot))
            self.learn(known.STORED, plain(slot), pointer)
            self.change([slot[:-2]] * self.is_optional, may.GUARDED)
            if not is_new and not is_checked:
                self.note(may.DUPLICATE, anywhere(slot))
        if is_local(pointer):
            self._escapes[pointer, slot] = repeats or self._escapes.get((pointer, slot), False)
            self.lasting.update(path[0] for path in (self.reachable([pointer]) if self.has_lambdas else ()))
            if slot[0] == UNREAD or slot[0] == TOUCHED:
                self.vague.add(pointer[0])
        else:
            self._record(pointer, slot, repeats, kind)

    def _record(self, pointer: Path, slot: Path, repeats: bool, kind: str = may.STORE) -> None:
        if slot[0] == RESULT and depth(slot) > 1 and (pointer[0] < 0 or depth(pointer)) and pointer != (SELF,):
            slot = anywhere(slot)  # a graph of new objects is followed far only for the arguments in it
        if slot[0] not in SINKS and (pointer[0] == UNKNOWN or (depth(pointer) and last_field(pointer))):
            self.fills = True
            self.note(may.FILL, anywhere(slot)[:2])
        if pointer not in ((STATIC,), (UNKNOWN,)) or not (last_field(slot) or slot[0] in SINKS) or slot[0] == RESULT:
            self.note(kind, pointer, slot)
            if repeats:
                self.note(may.REPEAT, pointer, slot)

    def escape(self, value: Value, sink: int) -> None:
        self.store(value, (sink,))
        for pointer in value:
            if sink != TOUCHED:
                self.use(pointer, may.USE)
            if sink == UNREAD and STACK <= pointer[0] < HEAP and len(pointer) == 1:  # it may be written too
                self.store(ANYTHING, (*pointer, RAW))

    def use(self, pointer: Path, kind: str, other: Path = ()) -> None:
        """Notes a use of a pointer, unless it cannot be null here."""
        if (is_argument(pointer) or (is_slot(pointer) and last_field(pointer))) and not self.knows(
            known.NOT_NULL, pointer
        ):
            self.note(kind, plain(pointer), other)

    def change(self, objects: Iterable[Path], kind: str) -> None:
        for path in objects:
            if not is_local(path) and path[0] not in (NULL, NUMBER):
                self.note(kind, plain(path))

    def blank(self, members: Iterable[Path]) -> None:
        self.change((path for path in members if is_given(path) and last_field(path) and not depth(path)), may.BLANK)

    def seek(self, slot: Path, who: Path | None) -> None:
        if who and is_argument(who) and is_given(slot) and slot[-1] in (RAW, UNIQUE) and has_elements(slot[-2:]):
            self.note(may.SEEK, plain(slot), who)

    def delete(self, value: Value, certain: bool, kind: str = may.DELETE) -> None:
        for path in value:
            if not is_local(path) and path[0] not in (NULL, NUMBER):
                self.note(kind, plain(path))
                is_new = path[0] == STATIC and self.knows(known.NULL_HERE, path)  # a singleton that failed to start
                if kind == may.DELETE and is_slot(path) and last_field(path) and not is_new:
                    self.note(may.FREE, plain(path[:-1]))
                if self.is_optional:
                    self.note(may.SPARE, plain(path))
        if certain and (path_ := only(value)) and (is_argument(path_) or is_single(path_)):
            self.learn(known.DELETED, path_)

    def vacate(self, target: Path, deletes: bool) -> bool:
        """Notes that an element or a member goes. True if no object is freed with it but an argument."""
        matches = list(self._matches(target))
        frees_argument = False
        for slot, who in matches:
            cursor = next((step for step in slot if type(step) is Chosen and step.tag == CURSOR), None)
            if cursor and not self.knows(known.IN_PLACE, cursor.who):
                continue
            self.absent(slot, who, is_distinct(slot))
            if cursor:
                self.facts |= {Fact(known.PASSED, slot, who), Fact(known.SWEPT, slot, who)}
            is_whole = slot[len(target) :] in ((), (RAW,), (UNIQUE,))
            frees_argument |= is_whole
            if deletes and slot[-1] not in (RAW, SHARED, BAG) and not self.knows(known.RESCUED, who):
                self.delete(frozenset({who}), who not in self.rescued and not _is_by_key(slot))
                self.change([target], may.FREE_ARGUMENT)
        if deletes or not any(slot[-1] == UNIQUE for slot, _ in matches):
            self.forget((known.HOLDS,), target)
        return frees_argument

    def absent(self, slot: Path, who: Path, every: bool) -> None:
        start = max((n for n, step in enumerate(slot) if type(step) is Chosen), default=0)
        if is_single(slot[:start] or slot) and not has_elements(slot[:start] + slot[start + 1 :]):
            self.learn(known.GONE, plain(slot), who)
            if every:
                self.learn(known.ALL_GONE, plain(slot), who)

    def settle(self, returned: Iterable[Path]) -> Iterator[Path]:
        """Puts what local objects hold where those objects went. Gives the result as callers see it."""
        roots = {RESULT, *(path[0] for path in returned if HEAP <= path[0] < LAMBDA)}
        queue = [
            (path, slot, repeats, frozenset[int]()) for (path, slot), repeats in sorted(self._escapes.items(), key=repr)
        ]
        queue += (((root,), (RESULT,), False, frozenset[int]()) for root in sorted(roots))
        homes: dict[int, list[Path]] = {}
        for path, slot, repeats, outer in queue:
            seen = homes.setdefault(path[0], [])
            if path[0] in outer or ((UNREAD,) in seen and len(seen) > _MAX_ESCAPES):
                continue
            slot = (UNREAD,) if len(seen) > _MAX_ESCAPES else slot
            seen.append(slot)
            if slot[0] not in SINKS and slot != (RESULT,):
                self._record((FRESH,), slot, False)
            for pointer, place, again in sorted(self._spilled(path, slot), key=repr):
                if is_local(pointer):
                    queue.append((pointer, place, repeats or again, outer | {path[0]}))
                else:
                    self._record(pointer, place, repeats or again)
        self._note_twins(homes)
        for path in returned:
            if not is_local(path):
                yield path
            elif path[0] in roots:
                yield (RESULT, *plain(path[1:]))
                yield from ANYTHING if path[0] >= BLOCK else ()
                others = (home for home in homes[path[0]] if home[0] != RESULT and path[0] != RESULT)
                yield from (
                    (UNKNOWN,)
                    if home[0] in SINKS or (depth(home) > 1 and not is_given(home))
                    else plain(extend(home, path[1:]))
                    for home in others
                )

    def _note_twins(self, homes: dict[int, list[Path]]) -> None:
        """`homes` are those of the new objects."""
        given: dict[int, list[Path]] = {}
        for kind, pointer, slot in self.effects:
            if kind == may.STORE and is_argument(pointer):
                given.setdefault(pointer[0], []).append(slot)
        for slots in (*homes.values(), *given.values()):
            fields = sorted(set(filter(None, map(last_field, slots))))
            for name in fields if len(fields) > 1 else ():
                self.note(may.TWIN, (UNKNOWN, name))

    def _spilled(self, path: Path, slot: Path) -> Iterator[tuple[Path, Path, bool]]:
        for steps, value in self.cells.get(path[0], {}).items():
            if slot[0] in SINKS or slot[-1] == BAG:
                place = (UNREAD,) if slot[0] == TOUCHED else slot
            else:
                place = extend(slot, steps)
                place = anywhere(place) if depth(place) > 3 else place
            for pointer in value if steps[-1] != COPY else ():
                if pointer[0] not in (NULL, NUMBER) and pointer[0] < LAMBDA:
                    yield plain(pointer), place, has_elements(steps)


def is_distinct(slot: Path) -> bool:
    """Whether a pointer can stand there only once."""
    kinds = [kind_of(step) for step in slot]
    return not has_elements(slot) or kinds[-2] == DISTINCT or kinds[-3:-1] == [DISTINCT, "first"]


def _is_by_key(slot: Path) -> bool:
    return any(type(step) is Chosen and step.tag == KEY for step in slot)

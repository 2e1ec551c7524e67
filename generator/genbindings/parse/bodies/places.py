"""Knows, from all bodies together, which members own what they point to and where their pointers go on to."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from genbindings.model.bodies import Fate, FieldFacts
from genbindings.model.effects import RESULT, SELF, STATIC
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import knowledge as known
from genbindings.parse.bodies import paths
from genbindings.parse.bodies.effects import Effects
from genbindings.parse.bodies.paths import (
    POINTERS,
    RAW,
    SHARED,
    UNIQUE,
    UNKNOWN,
    UNREAD,
    Path,
    anywhere,
    depth,
    fields_of,
    has_elements,
    is_field,
    is_given,
    is_slot,
    last_field,
    plain,
)
from genbindings.parse.bodies.solving import Program
from genbindings.parse.bodies.steps import GIVEN, OWN_DELETE

# Where a pointer may go, beside the places of its holder.
VAGUE: Path = ("vague",)  # somewhere in its holder, or to unread code
FOREIGN: Path = ("foreign",)  # into an object that may outlive its holder
_MAX_CLOSURE = 16
_OWNED_RESULTS = (":", f":{UNIQUE}", f":{SHARED}")
TO_ELEMENTS = ((paths.MOVING,), (paths.LINKED,), (paths.FIXED,), (paths.DISTINCT,), (paths.DISTINCT, paths.SECOND))


@dataclass
class Closure:
    """All that a pointer may reach from one place. Places are steps from their holder."""

    places: list[Path] = field(default_factory=list)
    vague: bool = False
    foreign: bool = False
    circles: bool = False  # it may be copied within the place, or come back to it


class _Slots:
    """A set of slots that tells two members of one class apart, as it does `all_.data` and `chosen_.data`."""

    def __init__(self) -> None:
        self._members: dict[Path, set[Path]] = {}

    @staticmethod
    def _within_object(slot: Path) -> Path:
        fields = [n for n, step in enumerate(slot) if is_field(step)]
        pointers = (n for n in range(fields[-1] if fields else 0) if slot[n] in POINTERS)
        return tuple(filter(is_field, slot[max(pointers, default=0) :]))

    def add(self, slot: Path) -> None:
        self._members.setdefault(anywhere(slot), set()).add(self._within_object(slot))

    def has(self, slot: Path) -> bool:
        members = self._members.get(anywhere(slot), ())
        return any(self._within_object(slot)[-len(one) :] == one for one in members)

    def may_have(self, slot: Path) -> bool:
        """Also if its object may be a member of another, where it has the slot."""
        own = self._within_object(slot)
        return self.has(slot) or any(one[-len(own) :] == own for one in self._members.get(anywhere(slot), ()))


class Places:
    def __init__(self, program: Program, called_by_scripts: Collection[str]) -> None:
        self._program = program
        self._stores: dict[tuple[Path, Path], None] = {}
        self._relays: dict[tuple[Path, Path], None] = {}
        self._deleted, self._handed_on = _Slots(), _Slots()
        self._deleters: dict[Path, list[str]] = {}
        self._always_deleted: set[Path] = set()
        self._disposed: set[Path] = set()  # given to unread code by a destructor, as an array is to its allocator
        self._given: set[Path] = set()  # the slots that get an argument
        # The owning slots whose objects may leave them alive, and their fields that are always overwritten then.
        self._lost: dict[Path, set[str]] = {}
        self._exposed: dict[str, set[Path]] = {}  # by field: where all that lies below it may go
        self._flows: dict[str, list[tuple[Path, Path]]] = {}
        self._inflows: dict[str, list[tuple[Path, Path]]] = {}
        self._closures: dict[Path, Closure] = {}
        self._names: dict[str, Path] = {}
        self._spared: set[Path] = set()  # a destructor deletes only some of what they point to
        self.hoarded: set[Path] = set()
        self.partial: set[str] = set()  # the fields that may point to a part of what another one points to
        self.used_untested: set[Path] = set()
        self.duplicated: set[Path] = set()
        self.shuffled: set[str] = set()  # the sequences whose elements may change places
        self.twinned: set[str] = set()  # the fields whose pointers another field may have got from the same call
        self.opened: set[str] = set()  # the fields that scripts or unread methods may change
        self._collect_traces()
        destructors = program.read.keys() & {one.destructor for one in program.classes.values()}
        self._marks_of_destructors = program.marks(list(destructors))
        for symbol in destructors:
            self._collect_destructor(program.effects(symbol))
        # A helper's deletions count where it is called, since only there is it known whose member it empties.
        for symbol, step in program.read.items():
            if symbol in destructors or symbol in called_by_scripts or not program.is_called(symbol):
                for slot in (path for kind, path, _ in step.traces if kind == may.DELETE):
                    self._deleted.add(slot)
                    self._deleters.setdefault(anywhere(slot), []).append(symbol)
        self.owns, self.whole, self.name = cache(self._owns), cache(self._whole), cache(self._name)
        self._spread_ownership()
        for symbol in sorted(called_by_scripts):
            self._collect_results(program.effects(symbol), program.bodies[symbol].result)
        self._anchor, self.is_given_up = cache(self._find_anchor), cache(self._is_given_up)
        for source, slot in self._stores:
            self._add_flow(source, slot)
        for source, slot in (*self._stores, *self._relays):  # a pointer to a part needs the whole
            if is_slot(slot) and not self.owns(slot) and (whole := self.whole(source)) != source and last_field(whole):
                self._add_flow(whole, slot)
                self.partial.add(last_field(slot))
        self._collect_classes()

    def _collect_traces(self) -> None:
        gathered = {
            GIVEN: self._given,
            may.USE: self.used_untested,
            may.DUPLICATE: self.duplicated,
            may.HOARD: self.hoarded,
        }
        for kind, path, other in self._program.traces:
            if kind in gathered:
                gathered[kind].add(path)
            elif kind in (may.STORE, may.RELAY):
                (self._stores if kind == may.STORE else self._relays)[path, other] = None
            elif kind == may.SHUFFLE:
                self.shuffled.update(path)
            elif kind == may.TWIN:
                self.twinned.update(path)
            elif kind == OWN_DELETE:
                self._deleted.add(path)

    def _collect_destructor(self, effects: Effects) -> None:
        self._spared.update(anywhere(path) for kind, path, _ in effects.may if kind == may.SPARE)
        self._disposed.update(anywhere(path) for _, path, other in effects.may if other == (UNREAD,))
        self._always_deleted.update(anywhere(fact.path) for fact in effects.must if fact.kind == known.DELETED)

    def _spread_ownership(self) -> None:
        """A raw pointer that goes on to an owner is given up for good."""
        pending = [(source, slot) for source, slot in self._stores if source[-1] == RAW and is_slot(slot)]
        while found := [one for one in pending if self.owns(one[1]) or self._handed_on.has(one[1])]:
            pending = list(set(pending).difference(found))
            for source, _ in found:
                self._handed_on.add(source)

    def _collect_results(self, effects: Effects, result: str) -> None:
        """A script keeps a result for as long as it likes."""
        must, lost = effects.must, set[Path]()
        for kind, path, other in effects.may:
            if kind in (may.STORE, may.RELAY) and other[0] == RESULT and is_slot(path) and last_field(path):
                # A clone that Lua owns keeps what its original kept.
                is_clone = result in _OWNED_RESULTS and path[0] == SELF and may.is_copy((0, *path[1:]), other)
                if (last_field(other) or other[-1] == paths.BAG) and not (is_clone or may.is_copy(path, other)):
                    self._stores[path, FOREIGN if result != ":" else VAGUE] = None
                if other[-1] == UNIQUE:
                    self._lost[anywhere(path)] = set()
            elif kind == may.RETURN and path[0] != paths.NUMBER and last_field(path):
                if path[-1] == paths.BAG or result.endswith(paths.BAG):
                    self._stores[plain(path), VAGUE] = None
                if not is_slot(path):  # a script may change the container
                    self.opened.add(last_field(path))
                elif (
                    result[-1] == UNIQUE
                    or any((k, plain(path)[:n], ()) in effects.may for k in may.REMOVING for n in (-1, -2))
                    or known.is_cleared(path, must)
                ):
                    lost.add(anywhere(path))
        removed = (fact for fact in must if fact.kind == known.GONE and (may.DELETE, fact.who, ()) not in effects.may)
        unlinked = {fact.path[0] for fact in must if fact.kind == known.UNLINKED and fact.path}
        returned = {path for kind, path, _ in effects.may if kind == may.RETURN and path[0] != paths.NULL}
        losses = [(slot, unlinked) for slot in lost]
        for _, slot, who in removed:
            own = {one.path[-1] for one in must if one.kind == known.CLEARED and one.path[:-1] == who}
            losses.append((anywhere(slot), own | unlinked if returned == {who} else own))
        for slot, fields in losses:
            self._lost[slot] = self._lost.get(slot, fields) & fields

    def _collect_classes(self) -> None:
        """An unread method may move a pointer to any other member that can hold it."""
        program = self._program
        for one in program.classes.values():
            if any(method.mutates and method.symbol not in program.read for method in one.methods):
                for rival in one.rivals:
                    self._exposed.setdefault(rival, set()).add(VAGUE)
                self.opened.update(one.fields)
            self.opened.update(slots[0][0] for _, slots in one.public_fields)

    def _add_flow(self, source: Path, slot: Path) -> None:
        if not is_slot(source):  # whoever has the address may read what is there
            self._exposed.setdefault(last_field(source), set()).add(VAGUE)
            return
        start, target = self._anchor(source), slot
        if slot[0] == UNREAD:
            target = VAGUE
        elif slot not in (VAGUE, FOREIGN):
            shares_holder = source[0] != UNKNOWN and source[:start] == slot[:start] and not has_elements(source[:start])
            is_beside = shares_holder and self._anchor(slot) == start and last_field(slot[start:])
            target = slot[start:] if is_beside else FOREIGN
        steps = source[start:]
        self._flows.setdefault(last_field(source), []).append((steps, target))
        if target not in (VAGUE, FOREIGN):
            self._inflows.setdefault(last_field(target), []).append((target, steps))
        if self.owns(source) and target != steps and (slot[0] == UNREAD or (is_slot(slot) and self.is_given_up(slot))):
            self._exposed.setdefault(f"{last_field(source)}{source[-1]}", set()).add(
                FOREIGN if target == FOREIGN else VAGUE
            )

    def _whole(self, path: Path) -> Path:
        """The object that it is a part of, as far back as a pointer that only borrows."""
        ends = (n + 1 for n, step in enumerate(path) if step in POINTERS and path[n - 1] != paths.SOME_FIELD)
        return next((path[:end] for end in sorted(ends, reverse=True) if not self.owns(path[:end])), path[:1])

    def _owns(self, slot: Path) -> bool:
        return slot[-1] in (UNIQUE, SHARED) or self._deleted.has(slot)

    def owns_alone(self, slot: Path) -> bool:
        """Whether all that it points to is its own, rather than shared, counted, or lent under a flag."""
        far_off = self._marks_of_destructors & self._program.mark(may.SPARE, last_field(slot))
        return self.owns(slot) and slot[-1] != SHARED and anywhere(slot) not in self._spared and not far_off

    def doomed_from(self, slot: Path) -> set[str]:
        """For a list of those to be killed: the owning members that every function which deletes them erases from."""
        deleters = self._deleters.get(anywhere(slot), ())
        if not deleters or self._handed_on.may_have(slot):
            return set()
        effects = [self._program.effects(symbol).may for symbol in deleters]

        def in_all(*kinds: str) -> set[str]:
            own = ({last_field(path) for kind, path, _ in one if kind in kinds and path[0] == SELF} for one in effects)
            return set.intersection(*own)

        # One whose objects they delete as well is an owner beside it.
        return in_all(*may.REMOVING) - in_all(may.DELETE) - {last_field(slot)}

    def fate_of(self, *sources: str) -> Fate | None:
        answers = set(map(paths.answer_of, sources))
        if any(self.is_given_up(one) or anywhere(one) in self._lost for one in answers):
            return Fate.OWNED
        return Fate.STORED if answers & self._stored_sources else None

    @cached_property
    def _stored_sources(self) -> set[Path]:
        return {source for source, slot in self._stores if last_field(slot)}

    def is_aliased(self, slot: Path) -> bool:
        return last_field(slot) in self._flows

    def _is_given_up(self, slot: Path) -> bool:
        return self.owns(slot) or self._deleted.may_have(slot) or self._handed_on.may_have(slot)

    def _contains(self, slot: Path, path: Path) -> bool:
        """Whether what the slot points to, on the way along the path, lives no longer than its holder."""
        tail = anywhere(slot)
        is_lost = tail in self._lost and not (len(path) == len(slot) + 2 and path[-2] in self._lost[tail])
        if is_lost or slot[-1] != RAW:
            return slot[-1] == UNIQUE and not is_lost
        if has_elements(path[len(slot) : len(slot) + 1]) and tail in self._disposed:
            return True
        return self.owns(slot) and (tail in self._always_deleted or has_elements(tail) or tail not in self._given)

    def _find_anchor(self, path: Path) -> int:
        """Where the steps begin that stay within one holder."""
        borrowed = (
            n for n in range(1, len(path) - 1) if path[n] in POINTERS and not self._contains(path[: n + 1], path)
        )
        return max(borrowed, default=0) + 1

    def is_anchored(self, path: Path) -> bool:
        """Whether its root holds it."""
        return (is_given(path) or path[0] in (STATIC, RESULT)) and self._anchor(plain(path)) == 1

    def closure(self, steps: Path) -> Closure:
        if steps not in self._closures:
            closure = self._closures[steps] = Closure([steps])
            for place in closure.places:
                for target in sorted(self._onward(place)):
                    closure.circles |= target == steps
                    if target in (VAGUE, FOREIGN) or len(closure.places) > _MAX_CLOSURE:
                        closure.vague, closure.foreign = True, closure.foreign or target != VAGUE
                    elif target not in closure.places:
                        closure.places.append(target)
        return self._closures[steps]

    def _onward(self, steps: Path) -> Iterator[Path]:
        for index, step in enumerate(steps):
            if is_field(step):
                yield from self._exposed.get(step, ())
                pointer = next((one for one in steps[index:-1] if one in POINTERS), "")
                yield from self._exposed.get(f"{step}{pointer}", ()) if pointer else ()
        yield from _translated(steps, self._flows.get(last_field(steps), ()))

    def sources(self, steps: Path) -> list[Path] | None:
        """The other places whose pointers may come to this one; None if they cannot be told."""
        found = [steps]
        for place in found:
            for source in _translated(place, self._inflows.get(last_field(place), ())):
                if source not in (VAGUE, FOREIGN) and source not in found:  # those others are never released
                    found.append(source)
            if len(found) > _MAX_CLOSURE:
                return None
        return found[1:]

    def of_field(self, slots: Sequence[Path]) -> FieldFacts:
        """A place stands for a field only if that is all of its pointers, which a script assigns together."""
        closures = [self.closure(steps) for steps in slots]
        escapes = any(one.foreign for one in closures)
        spreads = escapes or any(place[:1] != slots[0][:1] for one in closures for place in one.places)
        is_alone = len(slots) == len(closures[0].places) == 1 and not closures[0].vague and self.sources(slots[0]) == []
        place, answer = self.name(slots[0]) if is_alone else "", self.fate_of(last_field(slots[0]))
        return FieldFacts(place, self.is_given_up((SELF, *slots[0])), escapes, spreads, answer)

    def of_element(self, results: Collection[Path], passing: str) -> FieldFacts:
        """What becomes of a value that is assigned through a reference to one of these."""
        members = [plain(path) for path in results if last_field(path) and passing.startswith("&")]
        slots = [(*path, RAW) for path in members if passing.endswith(RAW)]
        inner = [(*path, *steps, RAW) for path in members for steps in TO_ELEMENTS if passing == "&:"]
        closures = [self.closure(slot[self._anchor(slot) :]) for slot in slots]
        escapes = any(one.foreign for one in closures)
        moves = any(one.circles or len(one.places) > 1 for one in closures)
        shifts = any(not self.shuffled.isdisjoint(fields_of(path)) for path in members)
        # As in a ring buffer, more than the arguments may choose the element.
        shifts |= passing.startswith("&") and not all(_is_chosen_by_arguments(path) for path in results)
        place = (
            self.name(slots[0][1:]) if len(slots) == 1 and slots[0][0] == SELF and self.is_anchored(slots[0]) else ""
        )
        return FieldFacts(place, any(map(self.is_given_up, slots + inner)), escapes, escapes or moves or shifts)

    def _name(self, steps: Path) -> str:
        """Of a place, or of the container or pointer that parts lie in."""
        first, *rest = fields_of(steps) or ("",)
        name = ".".join((first, *(step.rpartition("::")[2] for step in rest)))
        # Within a derived class, or behind an array of pointers, two places can be spelt alike.
        identity = (*fields_of(steps), depth(steps[:-1]))
        while self._names.setdefault(name, identity) != identity:
            name += "'"
        return name if is_field(first) and paths.SOME_FIELD not in steps else ""


def _is_chosen_by_arguments(path: Path) -> bool:
    chosen = (paths.KEY, paths.RECKONED)
    return all(type(one) is paths.Chosen and one.tag in chosen for one in path if paths.kind_of(one) in paths.ELEMENTS)


def _translated(steps: Path, flows: Collection[tuple[Path, Path]]) -> Iterator[Path]:
    """The ends of the flows that start at that place, as its holder sees them."""
    own = fields_of(steps)
    for source, target in flows:
        theirs = fields_of(source)
        if own[-len(theirs) :] == theirs:
            starts = [n for n, step in enumerate(steps) if fields_of((step,))]
            yield target if target in (VAGUE, FOREIGN) else steps[: starts[-len(theirs)]] + target
        elif theirs[-len(own) :] == own:  # the holder may be a part of the object that the flow is in
            starts = [n for n, step in enumerate(source) if fields_of((step,))]
            outer = source[: starts[-len(own)]]
            if target[: len(outer)] == outer and not has_elements(outer):
                yield target[len(outer) :]
            else:
                yield (
                    FOREIGN if target != VAGUE and (target == FOREIGN or depth(outer) or has_elements(outer)) else VAGUE
                )

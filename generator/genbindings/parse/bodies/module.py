"""What the summaries of one module share: its places, and the facts about its classes and their fields."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property

from genbindings.model.bodies import (
    Fate,
    FieldFacts,
    Member,
    Place,
)
from genbindings.model.declarations import Location
from genbindings.model.effects import SELF, STATIC
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import paths
from genbindings.parse.bodies.formulas import is_index
from genbindings.parse.bodies.paths import (
    NUMBER,
    RAW,
    Path,
    depth,
    last_field,
)
from genbindings.parse.bodies.places import Places
from genbindings.parse.bodies.solving import Program
from genbindings.parse.files import Files

Each = Callable[[str], Iterator[tuple[Path, Path, Location]]]  # gives a function's effects of one kind


class Module:
    def __init__(self, program: Program, called: set[str], symbols: Mapping[str, str], files: Files) -> None:
        self.program, self.places = program, Places(program, called)
        keys = {symbol: key for key, symbol in symbols.items()}
        self._keys = {name: keys[one.symbol] for name, one in program.classes.items() if one.symbol in keys}
        self.locate = cache(lambda where: files.location(*where))
        self._marks_of_lent, self.lent_by_marks = cache(self._find_marks_of_lent), cache(self._lent_by_marks)
        # By first step: the places that scripts store in, and those that they borrow from.
        self.stored: dict[str, dict[Path, None]] = {}
        self.chosen_by: dict[Place, set[str]] = {}  # the setters whose parameters choose whether it is assigned
        # The places that get a member of an argument. It is kept by an address that another member may have.
        self.with_members: set[str] = set()
        self.inexact: set[str] = set()  # those whose pointers may lead elsewhere than to the object that is kept
        owners = (step for name in self._keys for step in program.classes[name].public_owners)
        self.lent: dict[str, dict[Path, None]] = {step: {(step,): None} for step in owners}

    def member(self, steps: Path) -> Member | None:
        fields = paths.fields_of(steps)
        owner, _, name = fields[0].rpartition("::") if len(fields) == 1 and not depth(steps) else ("", "", "")
        return Member(self._keys[owner], name) if owner in self._keys else None

    def lend(self, steps: Path) -> None:
        self.lent.setdefault(steps[0], {})[steps] = None

    def heir(self, path: Path) -> Place | None:
        """The next owner of what the owning pointer on the path points to, if that is a member of the same holder."""
        end = next((n + 1 for n, step in enumerate(path) if step in paths.POINTERS), 0)
        for steps in self.places.closure(path[1:end]).places[1:] if end else ():
            if depth(steps) == 1 and self.places.owns((path[0], *steps)):
                self.lend(steps[: max(n + 1 for n, step in enumerate(steps) if paths.is_field(step))])
                return Place(path[0], self.places.name(steps))
        return None

    def _lent_by_marks(self, kind: str, marks: int) -> list[Place]:
        return [place for own, place in self._marks_of_lent(kind) if own & marks] if marks else []

    def _find_marks_of_lent(self, kind: str) -> list[tuple[int, Place]]:
        """The places that lend parts, with the marks of a call that changes them in objects which it does not name."""
        found = []
        for steps in (steps for places in self.lent.values() for steps in places):
            fields = set(paths.fields_of(steps)) if kind == may.FREE else {last_field(steps)}
            if marks := sum(self.program.mark(kind, field) for field in fields):
                found.append((marks, Place(STATIC, self.places.name((*steps, RAW)))))
        return found

    @cached_property
    def followed_untested(self) -> set[Path]:
        """The fields that lead to each pointer which some function follows without a test."""
        used = (fields for kind, fields, _ in self.program.traces if kind == may.FOLLOW)
        return {fields[start:] for fields in used for start in range(len(fields))}

    @cached_property
    def has_calling_destructor(self) -> bool:
        """Whether one that is read may run a script."""
        read = (one.destructor for one in self.program.classes.values() if one.destructor in self.program.read)
        return any(self.program.effects(symbol).walks is not None for symbol in read)

    def route(self, steps: Path) -> tuple[Member | int, ...]:
        found: list[Member | int] = []
        for step in steps:
            if isinstance(step, paths.Chosen) and is_index(step.who):
                found.append(step.who[1])
            elif member := self.member((step,)):
                found.append(member)
            else:
                return ()
        return tuple(found)

    def size_method(self, element: Path) -> str:
        owner = self.program.classes.get(element[1].rpartition("::")[0])
        for method in owner.methods if owner else ():
            effects = (
                self.program.effects(method.symbol) if method.getter and method.symbol in self.program.read else None
            )
            results = [path for kind, path, _ in effects.may if kind == may.RETURN] if effects else []
            if results == [(NUMBER, paths.SIZE, element)]:
                return method.name
        return ""

    def fields(self) -> Iterator[tuple[Member, FieldFacts]]:
        for owner, key in self._keys.items():
            for name, slots in self.program.classes[owner].public_fields:
                facts = self.places.of_field(slots)
                self.stored.setdefault(slots[0][0], {})[slots[0]] = None
                yield Member(key, name), facts

    def partly_unread(self) -> Iterator[str]:
        for name, key in self._keys.items():
            one = self.program.classes[name]
            symbols = [one.destructor, *(method.symbol for method in one.methods if method.mutates and not method.pure)]
            if any(symbol and symbol not in self.program.read for symbol in symbols):
                yield key

    def answers(self, symbols: Mapping[str, str]) -> Iterator[tuple[str, Fate]]:
        """A call of a method may reach the override of any that it overrides."""
        for key, symbol in symbols.items():
            for one in (called := [symbol]):
                called += self.program.methods[one].overrides if one in self.program.methods else ()
            if fate := self.places.fate_of(*called):
                yield key, fate

    def needing_others(self) -> Iterator[str]:
        for name, key in self._keys.items():
            if symbol := self.program.classes[name].destructor:
                effects = self.program.effects(symbol).may if symbol in self.program.read else None
                if effects is None or any(path[0] == SELF and (RAW in path or onward) for _, path, onward in effects):
                    yield key

    def self_deleting(self) -> Iterator[str]:
        @cache
        def deletes(name: str) -> bool:
            methods = self.program.classes[name].methods if name in self.program.classes else ()
            read = (self.program.effects(method.symbol) for method in methods if method.symbol in self.program.read)
            return any((kind, (SELF,), ()) in one.may for one in read for kind in (may.DELETE, may.RELEASE))

        return (key for name, key in self._keys.items() if any(map(deletes, (name, *self.program.classes[name].bases))))

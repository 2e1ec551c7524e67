"""What a function may store where no body decides: by its signature, its class's members and, last, its name."""

import re
from collections.abc import Iterator

from genbindings.lifetimes.call import Call, evidence_at
from genbindings.lifetimes.members import Storage, addressed_by
from genbindings.model.binding import Argument, Passing
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import Kind
from genbindings.model.declarations import FunctionKind
from genbindings.model.effects import RESULT, SELF, STATIC, Evidence, Keep, Source, Tenure
from genbindings.model.type_queries import decayed, is_small, referent_of
from genbindings.model.types import Array, Builtin, Category, RecordType, Reference, Type

_INSTALLS = re.compile(r"(?i:set|add|register|install|attach)($|[A-Z_0-9])")


class Guesses:
    def __init__(self, storage: Storage, call: Call) -> None:
        self._storage = storage
        self._call = call

    def of_argument(self, index: int) -> Iterator[Keep]:
        call, argument = self._call, self._call.arguments[index]
        target = addressed_by(call.function.parameters[index].type)
        crossing = argument.crossing
        if source := self._kept_by_self(argument, target):
            yield self.keep(index, evidence_at(call.function, source))
        elif self._copies_pointers(argument):
            yield self.keep(index, evidence_at(call.function, Source.MEMBERS), contents=True)
        is_pointer = crossing is not None and crossing.kind in (Kind.POINTER, Kind.TEXT)
        if (
            target
            and (is_pointer or is_given_by_address(argument))
            and self._storage.result_points_to(call.function, target)
        ):
            yield Keep(index, evidence_at(call.function, Source.MEMBERS), holder=RESULT)
        elif self._is_installable(argument):
            if self._storage.is_object(call.function.result):
                yield Keep(index, evidence_at(call.function, Source.SIGNATURE), holder=RESULT)
            elif _INSTALLS.match(call.function.name):
                yield self.keep(index, evidence_at(call.function, Source.NAME))

    def of_self(self) -> Iterator[Keep]:
        """A method that returns its own class by value may return a copy of its object."""
        function, owner = self._call.function, self._call.owner
        own = isinstance(function.result, RecordType) and function.result.key == function.parent
        if own and owner and function.kind is FunctionKind.METHOD and self._storage.holds_addresses(owner):
            yield Keep(SELF, evidence_at(function, Source.MEMBERS), holder=RESULT, contents=True)

    def keep(self, index: int, evidence: Evidence, contents: bool = False) -> Keep:
        """The one guess that lets go: a setter replaces, or else each frame would leak."""
        keys = self._setter_keys(index) if self._call.sets else None
        return self.latest(index, evidence, keys, contents)

    def latest(self, index: int, evidence: Evidence, keys: tuple[int, ...] | None, contents: bool = False) -> Keep:
        """Each overload and parameter has a place of its own. Without usable keys, it only adds."""
        call, function = self._call, self._call.function
        holder = SELF if function.has_self or call.constructs else STATIC
        if keys is None or not call.are_keys(keys):
            return Keep(index, evidence, holder=holder, contents=contents)
        scope = "" if function.virtual else f"{function.parent or '::'.join(function.namespaces)}::"
        place = f"{scope}{function.name}({', '.join(decayed(one.type) for one in function.parameters)}) {index + 1}"
        return Keep(index, evidence, holder=holder, place=place, keys=keys, tenure=Tenure.LATEST, contents=contents)

    def _setter_keys(self, stored: int) -> tuple[int, ...] | None:
        call, types = self._call, [one.type for one in self._call.function.parameters]
        target = addressed_by(types[stored])
        if call.assigns_element:
            return (0,) if stored else None
        if call.function.has_self and call.owner and target and self._storage.count(call.owner, target) == 1:
            return ()
        others = tuple(index for index, one in enumerate(call.arguments) if index != stored and one.value)
        return None if any(_is_bool(types[index]) for index in others) else others

    def _kept_by_self(self, argument: Argument, target: Type | None) -> Source | None:
        call, owner = self._call, self._call.owner
        crossing = argument.element if argument.passing is Passing.IN_OUT else argument.crossing
        if owner is None or not (call.constructs or call.changes_self):
            return None
        takes = call.constructs or call.sets
        if is_given_by_address(argument) and target is not None:
            if call.function.copies_or_moves:
                return None
            record = crossing.record if crossing else None
            if call.sets and record is not None and not is_small(record):
                return Source.SIGNATURE
            # Most strings and containers are copied, so elsewhere it takes a member that points to the very type.
            if self._storage.count(owner, target, or_elements=takes):
                return Source.MEMBERS
        if crossing is None or argument.output or crossing.kind is Kind.OBJECT or not crossing.points:
            return None
        if crossing.kind is Kind.TEXT:
            return Source.MEMBERS if self._storage.points_to_text(owner) else None
        if takes or crossing.points_mutably:
            return Source.SIGNATURE
        return Source.MEMBERS if self._storage.can_hold_pointers_of(owner, crossing.type) else None

    def _is_installable(self, argument: Argument) -> bool:
        crossing, call = argument.crossing, self._call
        if crossing is None or crossing.record is None or call.function.has_self or call.constructs:
            return False
        return crossing.kind is Kind.POINTER and crossing.points_mutably and crossing.record.traits.polymorphic

    def _copies_pointers(self, argument: Argument) -> bool:
        call, crossing = self._call, argument.crossing
        if crossing and crossing.kind is Kind.COPIED and ((call.sets and call.changes_self) or call.constructs):
            return self._storage.elements_hold_addresses(crossing.type)
        if crossing is None or crossing.kind is not Kind.OBJECT or crossing.record is None or call.owner is None:
            return False
        collects = call.changes_self and self._storage.contains(call.owner, crossing.record)
        copies = collects or (call.sets and call.changes_self) or call.constructs
        return copies and (crossing.points or self._storage.holds_addresses(crossing.record))


def is_given_by_address(argument: Argument) -> bool:
    """Whether C++ gets the address of a script's object or of a converted copy, other than as a pointer to it."""
    crossing = argument.crossing
    if argument.passing is Passing.VALUE and crossing is not None:
        copied = crossing.kind in (Kind.SCALAR, Kind.COPIED, Kind.FUNCTION) and not crossing.moves
        refers = family_of(crossing.type) is Family.REFERENCE
        return copied and not refers and isinstance(argument.type, Reference | Array)
    if argument.passing is Passing.OBJECT:
        return isinstance(argument.type, Reference)
    return argument.passing in (Passing.IN_OUT, Passing.ELEMENTS, Passing.BYTES) and not argument.nullable


def _is_bool(cpp_type: Type) -> bool:
    value_type = referent_of(cpp_type)
    return isinstance(value_type, Builtin) and value_type.category is Category.BOOL

"""Which arguments C++ may store, and so must be kept alive."""

import re
from collections.abc import Iterator
from dataclasses import replace

from genbindings.conversions.resolver import Resolver
from genbindings.lifetimes.call import Call, evidence_at
from genbindings.lifetimes.members import Storage, addressed_by
from genbindings.model.api import Form
from genbindings.model.binding import Argument, Passing
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import Kind
from genbindings.model.declarations import FunctionKind
from genbindings.model.effects import RESULT, SELF, Effect, Evidence, Keep, Outlast, Source
from genbindings.model.meanings import Meaning, argument_of
from genbindings.model.type_queries import is_mutable_reference, is_small
from genbindings.model.types import Array, RecordType, Reference

_SLOT = re.compile(r"(index|idx|slot|unit|channel|stage)_?$", re.IGNORECASE)
_NOT_KEPT = {Meaning.NO_KEEP, Meaning.DESTROYS, Meaning.RELEASES, Meaning.TAKES}


class Keeping:
    def __init__(self, resolver: Resolver, storage: Storage, call: Call) -> None:
        self._resolver = resolver
        self._context = resolver.context
        self._storage = storage
        self._call = call
        self._slots = 0

    def of_argument(self, index: int, argument: Argument) -> Iterator[Effect]:
        call, meanings = self._call, self._call.said[index]
        if argument.value is None or meanings.keys() & _NOT_KEPT:
            return
        name, members = f"'{argument.value.name}'", evidence_at(call.function, Source.MEMBERS)
        holder = self._holder_of_address(index, argument)
        if holder is not None:
            yield from self._outlasting(index, argument, members)
        if rule := meanings.get(Meaning.KEEP) or meanings.get(Meaning.C_CALLBACK):
            yield self._keep(index, rule.evidence, name)
        elif holder == SELF:
            yield self._keep(index, members, name)
        elif self._may_store(argument):
            yield self._keep(index, evidence_at(call.function, Source.SIGNATURE), name)
        elif self._copies_pointers(argument):
            keep = self._keep(index, members, f"what {name} points to")
            collects = not keep.slot and call.function.kind is FunctionKind.METHOD
            yield replace(keep, contents=True, note=keep.note * collects)
        target = addressed_by(call.function.parameters[index].type)
        is_address = argument.crossing is not None and argument.crossing.kind in (Kind.POINTER, Kind.TEXT)
        if holder == RESULT or (is_address and target and self._storage.result_points_to(call.function, target)):
            yield Keep(index, members, f"the result keeps {name}", holder=RESULT)

    def of_result(self) -> Iterator[Effect]:
        """A method that returns its own class by value may return a copy of its object."""
        function, owner = self._call.function, self._call.owner
        own = isinstance(function.result, RecordType) and function.result.key == function.parent
        if own and owner and function.kind is FunctionKind.METHOD and self._storage.holds_addresses(owner):
            yield Keep(SELF, evidence_at(function, Source.MEMBERS), holder=RESULT, contents=True)

    def _keep(self, index: int, evidence: Evidence, what: str) -> Keep:
        call = self._call
        self._slots += 1
        if not call.sets and argument_of(call.said[index], Meaning.KEEP) != "latest":
            return Keep(index, evidence, f"keeps {what} {self._until()}")
        slot = ("setElement" if call.assigns_element else call.function.name) + f" {self._slots}" * (self._slots > 1)
        keys = self._keys(index)
        return Keep(index, evidence, f"keeps the latest {what}" + " for each key" * bool(keys), slot=slot, keys=keys)

    def _holder_of_address(self, index: int, argument: Argument) -> int | None:
        """Who may store the address of what the parameter refers to, be that a converted copy."""
        call, crossing = self._call, argument.crossing
        target = addressed_by(call.function.parameters[index].type)
        if target is None or not _is_given_by_address(argument):
            return None
        if Meaning.KEEP in call.said[index]:
            return SELF
        crossing = argument.element if argument.passing is Passing.IN_OUT else crossing
        if call.sets and crossing is not None and crossing.record is not None:
            return None if is_small(crossing.record) else SELF
        takes = (call.constructs or call.sets) and not call.function.copies_or_moves
        if takes and call.owner is not None and self._storage.points_to(call.owner, target):
            return SELF
        return RESULT if self._storage.result_points_to(call.function, target) else None

    def _outlasting(self, index: int, argument: Argument, evidence: Evidence) -> Iterator[Outlast]:
        """A converted copy dies with the call, unless it moves into an object that can be kept."""
        crossing, selection = argument.crossing, self._context.selection
        if crossing is not None and (record := crossing.record) is not None:
            if not is_mutable_reference(argument.type) and self._resolver.stand_ins(record) and record.traits.movable:
                plain = selection.form(record) is Form.USERDATA and not selection.count(record)
                yield Outlast(index, evidence, boxed=not plain)
        elif crossing is None or crossing.kind is not Kind.TEXT:
            yield Outlast(index, evidence)

    def _may_store(self, argument: Argument) -> bool:
        """For pointers, and values that hold some."""
        call, crossing = self._call, argument.crossing
        if crossing is None or call.owner is None or argument.output or crossing.kind is Kind.OBJECT:
            return False
        if not call.constructs and not call.changes_self:
            return False
        if crossing.kind is Kind.TEXT:
            # Most classes copy their strings. One that has a member to point with may not.
            alone = len(call.function.parameters) == 1
            return (call.constructs or (call.sets and alone)) and self._storage.points_to_text(call.owner)
        return crossing.points and (call.constructs or call.sets or crossing.points_mutably)

    def _copies_pointers(self, argument: Argument) -> bool:
        call, crossing = self._call, argument.crossing
        if crossing is None or crossing.kind is not Kind.OBJECT or crossing.record is None or call.owner is None:
            return False
        collects = call.changes_self and self._storage.collects(call.owner, crossing.record)
        copies = collects or call.sets or call.constructs
        return copies and (crossing.points or self._storage.holds_addresses(crossing.record))

    def _keys(self, stored: int) -> tuple[int, ...]:
        """The arguments that say which slot is set, as the 2 does in `setChild(2, x)`."""
        owner, arguments, parameters = self._call.owner, self._call.arguments, self._call.function.parameters
        targets = [addressed_by(one.type) or one.type for one in parameters]
        many = owner is not None and self._storage.has_only_many(owner, targets[stored])
        keys: list[int] = []
        for index, argument in enumerate(arguments):
            if argument.crossing is None or not argument.position:
                continue
            if argument.crossing.is_key:
                leads = index < stored and len(keys) == argument.position - 1
                is_key = leads or (index != stored and (many or bool(_SLOT.search(parameters[index].name))))
            else:
                has_value = any(one.crossing and one.crossing.record for one in arguments[index + 1 :])
                is_key = has_value and owner is not None and self._storage.looks_up_by(owner, targets[index])
            keys += [index] * is_key
        return tuple(keys)

    def _until(self) -> str:
        context, owner = self._context, self._call.owner
        if owner is None or self._call.function.kind is FunctionKind.STATIC:
            return "until it is released, or the state closes"
        if Meaning.RELEASES in context.settings.meanings or any(one.annotations for one in owner.functions):
            methods = [method for record in context.hierarchy.lineage(owner) for method in record.functions]
            said = [context.rules.meanings(method) for method in methods]
            if any(Meaning.RELEASES in meanings for one in said for meanings in one.values()):
                return "until it is released"
        return f"until the {owner.name} dies, because no method is listed under releases"


def _is_given_by_address(argument: Argument) -> bool:
    """Whether C++ gets the address of a script's object or of a converted copy, other than as a pointer to it."""
    crossing = argument.crossing
    if argument.passing is Passing.VALUE and crossing is not None:
        copied = crossing.kind in (Kind.SCALAR, Kind.COPIED, Kind.FUNCTION) and not crossing.moves
        refers = family_of(crossing.type) is Family.REFERENCE
        return copied and not refers and isinstance(argument.type, Reference | Array)
    if argument.passing is Passing.OBJECT:
        return isinstance(argument.type, Reference)
    return argument.passing in (Passing.IN_OUT, Passing.ELEMENTS, Passing.BYTES) and not argument.nullable

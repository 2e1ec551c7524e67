"""What a class's members, of any access, show that its objects can store."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from enum import Enum, auto

from genbindings.model.declarations import Function, FunctionKind, Record
from genbindings.model.settings import Meaning
from genbindings.model.types import Array, Pointer, RecordType, Reference, Type
from genbindings.plan.hierarchy import Hierarchy
from genbindings.plan.selection import parts_of
from genbindings.plan.type_queries import MAPS, SMART_POINTERS, decayed, is_char, pointee_of, referent_of

_SETTER = re.compile(r"[sS]et($|[A-Z_0-9])")
_VIEWS = {"std::basic_string_view", "std::reference_wrapper", "std::span"}
_CONTIGUOUS = {"std::basic_string", "std::vector", "std::array"}
_OWNERS = {"std::unique_ptr", "std::shared_ptr", "std::optional"}
_INDIRECT = {*SMART_POINTERS, "std::function"}
NOT_KEPT = {Meaning.NO_KEEP, Meaning.DESTROYS, Meaning.RELEASES, Meaning.TAKES}


class Keeper(Enum):
    OBJECT = auto()  # `self`, or what a constructor makes
    RESULT = auto()


def is_setter(function: Function) -> bool:
    return function.kind is FunctionKind.METHOD and not function.const and bool(_SETTER.match(function.name))


class Storage:
    def __init__(self, records: Mapping[str, Record], hierarchy: Hierarchy) -> None:
        self._records = records
        self._hierarchy = hierarchy
        self._member_types: dict[str, list[Type]] = {}

    def holds_addresses(self, record: Record) -> bool:
        return any(isinstance(part, Pointer | Reference) or _is_view(part) for part in self._parts(record))

    def collects(self, owner: Record, element: Record) -> bool:
        """Whether a member is a container of that class."""
        inside = (part for one in self._members(owner) for part in _held_by_value(one) if part is not one)
        return any(part.key == element.key for part in inside)

    def points_to_text(self, owner: Record) -> bool:
        return any(map(is_char, self._targets(owner)))

    def points_to(self, owner: Record, target: Type) -> bool:
        """Whether a member can hold the address of one such value, or that of its elements."""
        able = (one for one in self._targets(owner) if one.const or not target.const)
        return not self._names_for(target).isdisjoint(map(decayed, able))

    def has_only_many(self, owner: Record, target: Type) -> bool:
        """Whether it has an array or container for such objects or their addresses, and no plain member."""
        names, members = self._names_for(target), self._members(owner)
        if any(decayed(_target_of(one) or one) in names for one in members):
            return False
        return any(isinstance(part, RecordType) and part.key in names for part in self._parts(owner))

    def looks_up_by(self, owner: Record, target: Type) -> bool:
        """Whether it has a map whose keys point to such a value."""
        maps = (one for one in self._parts(owner) if isinstance(one, RecordType) and one.template in MAPS)
        keys = (_target_of(one.arguments[0]) for one in maps if isinstance(one.arguments[0], Type))
        return any(key is not None and decayed(key) in self._names_for(target) for key in keys)

    def result_points_to(self, function: Function, target: Type) -> bool:
        """Whether the function makes an object for Lua that can point to such a value."""
        made: Type | int | str = function.result
        if isinstance(made, RecordType) and made.template in _OWNERS:
            # A shared result may be an old one from a cache, which would gain a string or a copy with each call.
            if made.template == "std::shared_ptr" and not self._is_users_class(target):
                return False
            made = made.arguments[0]
        if not isinstance(made, RecordType) or not self.points_to(self._records[made.key], target):
            return False
        # Where each can point to the other, `a = a * b` would build an endless chain.
        return not (isinstance(target, RecordType) and self.points_to(self._records[target.key], made))

    def _is_users_class(self, cpp_type: Type) -> bool:
        return isinstance(cpp_type, RecordType) and not self._records[cpp_type.key].standard

    def keeper_of_address(self, function: Function, target: Type) -> Keeper | None:
        """Who seems to go on pointing to an argument, which the function gets by pointer or by reference."""
        owner = self._records.get(function.parent)
        takes = function.kind is FunctionKind.CONSTRUCTOR or is_setter(function)
        if takes and owner is not None and not function.copies_or_moves and self.points_to(owner, target):
            return Keeper.OBJECT
        return Keeper.RESULT if self.result_points_to(function, target) else None

    def _names_for(self, target: Type) -> set[str]:
        if not isinstance(target, RecordType):
            return {decayed(target)}
        if target.template in _CONTIGUOUS and isinstance(target.arguments[0], Type):
            return {target.key, decayed(target.arguments[0])}
        return {one.key for one in self._hierarchy.lineage(self._records[target.key])}

    def _members(self, record: Record) -> list[Type]:
        if record.key not in self._member_types:
            records = [one for one in (record, *self._hierarchy.all_bases(record)) if not one.standard]
            self._member_types[record.key] = [v.type for one in records for v in one.variables if v.is_field]
        return self._member_types[record.key]

    def _parts(self, record: Record) -> list[Type]:
        return [part for one in self._members(record) for part in parts_of(one)]

    def _targets(self, record: Record) -> list[Type]:
        return [target for one in self._members(record) if (target := _target_of(one)) is not None]


def _is_view(cpp_type: Type) -> bool:
    return isinstance(cpp_type, RecordType) and cpp_type.template in _VIEWS


def _target_of(member: Type) -> Type | None:
    match member:
        case Pointer(pointee=target) | Reference(referent=target):
            return target
        case RecordType(template="std::basic_string_view", arguments=[Type() as target, *_]):
            return replace(target, const=True)
        case RecordType(arguments=[Type() as target, *_]) if _is_view(member):
            return target
    return None


def _held_by_value(whole: Type) -> Iterator[RecordType]:
    """The class itself, and those of its elements."""
    if isinstance(whole, Array):
        yield from _held_by_value(whole.element)
    elif isinstance(whole, RecordType) and not _is_view(whole) and whole.template not in _INDIRECT:
        yield whole
        yield from (part for one in whole.arguments if isinstance(one, Type) for part in _held_by_value(one))


def addressed_by(parameter: Type) -> Type | None:
    """What a parameter points or refers to."""
    if isinstance(parameter, Pointer | Array):
        return pointee_of(parameter)
    if _is_view(referent_of(parameter)) or isinstance(referent_of(parameter), Pointer):
        return _target_of(referent_of(parameter))
    return parameter.referent if isinstance(parameter, Reference) and not parameter.rvalue else None

"""What a class's members, of any access, show that its objects can store."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from genbindings.model.catalog import MAPS, SMART_POINTERS, VIEWS, Family, family_of, row_of
from genbindings.model.declarations import Function, Record
from genbindings.model.type_queries import decayed, is_char, parts_of, pointee_of, referent_of, type_arguments
from genbindings.model.types import Array, Pointer, RecordType, Reference, Type
from genbindings.select.hierarchy import Hierarchy


class Storage:
    def __init__(self, records: Mapping[str, Record], hierarchy: Hierarchy) -> None:
        self._records = records
        self._hierarchy = hierarchy
        self._member_types: dict[str, list[Type]] = {}

    def holds_addresses(self, record: Record) -> bool:
        return any(isinstance(part, Pointer | Reference) or family_of(part) in VIEWS for part in self._parts(record))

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
        keys = (_target_of(type_arguments(one)[0]) for one in self._parts(owner) if family_of(one) in MAPS)
        return any(key is not None and decayed(key) in self._names_for(target) for key in keys)

    def result_points_to(self, function: Function, target: Type) -> bool:
        """Whether the function makes an object for Lua that can point to such a value."""
        made = function.result
        if family_of(made) in (Family.UNIQUE, Family.SHARED, Family.OPTIONAL):
            # A shared result may be an old one from a cache, which would gain a string or a copy with each call.
            if family_of(made) is Family.SHARED and not self._is_users_class(target):
                return False
            made = type_arguments(made)[0]
        if not isinstance(made, RecordType) or not self.points_to(self._records[made.key], target):
            return False
        # Where each can point to the other, `a = a * b` would build an endless chain.
        return not (isinstance(target, RecordType) and self.points_to(self._records[target.key], made))

    def _is_users_class(self, cpp_type: Type) -> bool:
        return isinstance(cpp_type, RecordType) and not self._records[cpp_type.key].standard

    def _names_for(self, target: Type) -> set[str]:
        if not isinstance(target, RecordType):
            return {decayed(target)}
        if row_of(target).contiguous:
            return {target.key, decayed(type_arguments(target)[0])}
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


def _target_of(member: Type) -> Type | None:
    match member:
        case Pointer(pointee=target) | Reference(referent=target):
            return target
        case RecordType(arguments=[Type() as target, *_]) if family_of(member) in VIEWS:
            return replace(target, const=True) if family_of(member) is Family.STRING_VIEW else target
    return None


def _held_by_value(whole: Type) -> Iterator[RecordType]:
    """The class itself, and those of its elements."""
    if isinstance(whole, Array):
        yield from _held_by_value(whole.element)
    elif isinstance(whole, RecordType) and family_of(whole) not in (*VIEWS, *SMART_POINTERS, Family.FUNCTION):
        yield whole
        yield from (part for one in type_arguments(whole) for part in _held_by_value(one))


def addressed_by(parameter: Type) -> Type | None:
    """What a parameter points or refers to."""
    if isinstance(parameter, Pointer | Array):
        return pointee_of(parameter)
    if family_of(referent_of(parameter)) in VIEWS or isinstance(referent_of(parameter), Pointer):
        return _target_of(referent_of(parameter))
    return parameter.referent if isinstance(parameter, Reference) and not parameter.rvalue else None

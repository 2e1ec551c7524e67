"""What a class's members, of any access and at any depth, show that its objects can store."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from genbindings.model.catalog import CONTAINERS, VIEWS, Family, family_of, row_of
from genbindings.model.declarations import Function, Record
from genbindings.model.type_queries import decayed, is_char, parts_of, pointee_of, referent_of, type_arguments
from genbindings.model.types import Array, Pointer, RecordType, Reference, Type
from genbindings.select.hierarchy import Hierarchy

_MANY = 2
_SINGLE = {Family.OPTIONAL, Family.UNIQUE, Family.PAIR, Family.TUPLE, Family.VARIANT}
_NOT_INSIDE = {Family.SHARED, Family.WEAK, Family.FUNCTION}


@dataclass
class _Inventory:
    # By what they point to and whether that is const: the members that can. A container of them counts as many.
    pointers: Counter[tuple[str, bool]] = field(default_factory=Counter)
    classes: Counter[str] = field(default_factory=Counter)  # those that it holds by value
    has_text: bool = False
    may_capture: bool = False  # it has a std::function or std::any, which may hold any pointer


class Storage:
    def __init__(self, records: Mapping[str, Record], hierarchy: Hierarchy) -> None:
        self._records = records
        self._hierarchy = hierarchy
        self._inventories: dict[str, _Inventory] = {}

    def holds_addresses(self, record: Record) -> bool:
        return bool(self._inventory(record).pointers) or self._inventory(record).may_capture

    def elements_hold_addresses(self, container: Type) -> bool:
        """Whether it holds such objects by value."""
        parts = [one for one in parts_of(container) if isinstance(one, RecordType)]
        if any(family_of(one) in (*_NOT_INSIDE, Family.UNIQUE) or one.like for one in parts):
            return False
        return any(self._is_users_class(one) and self.holds_addresses(self._records[one.key]) for one in parts)

    def contains(self, owner: Record, element: Record) -> bool:
        return element.key in self._inventory(owner).classes

    def points_to_text(self, owner: Record) -> bool:
        return self._inventory(owner).has_text

    def count(self, owner: Record, target: Type, or_elements: bool = False) -> int:
        """How many members can hold the address of such a value, or perhaps that of its elements."""
        names = [decayed(target)]
        if isinstance(target, RecordType):
            names = [one.key for one in self._hierarchy.lineage(self._records[target.key])]
            names += [decayed(one) for one in type_arguments(target)[:1] if or_elements and row_of(target).contiguous]
        pointers = self._inventory(owner).pointers
        return sum(pointers[name, True] + pointers[name, False] * (not target.const) for name in names)

    def can_hold_pointers_of(self, owner: Record, value: Type) -> bool:
        return any(self.count(owner, target) for part in parts_of(value) if (target := _target_of(part)))

    def result_points_to(self, function: Function, target: Type) -> bool:
        """Whether the function makes an object for Lua that can point to such a value."""
        made = function.result
        if family_of(made) in (Family.UNIQUE, Family.SHARED, Family.OPTIONAL):
            # A shared result may be an old one from a cache, which would gain a string or a copy with each call.
            if family_of(made) is Family.SHARED and not self._is_users_class(target):
                return False
            made = type_arguments(made)[0]
        if not isinstance(made, RecordType) or not self.count(self._records[made.key], target, or_elements=True):
            return False
        # Where each can point to the other, `a = a * b` would build an endless chain.
        return not (isinstance(target, RecordType) and self.count(self._records[target.key], made))

    def is_object(self, result: Type) -> bool:
        """Whether a result reaches Lua as objects that can keep, rather than as a table of others' handles."""
        whole = referent_of(result)
        if isinstance(whole, Pointer):
            return self._is_users_class(whole.pointee)
        inside = (one for one in type_arguments(whole) if not isinstance(one, Pointer))
        return self._is_users_class(whole) or family_of(whole) is Family.FUNCTION or any(map(self.is_object, inside))

    def _is_users_class(self, cpp_type: Type) -> bool:
        return isinstance(cpp_type, RecordType) and not self._records[cpp_type.key].standard

    def _inventory(self, record: Record) -> _Inventory:
        if record.key not in self._inventories:
            inventory = self._inventories[record.key] = _Inventory()
            pending = [(member, 1) for member in self._members(record)]
            while pending:
                pending += self._add(inventory, *pending.pop())
        return self._inventories[record.key]

    def _add(self, inventory: _Inventory, member: Type, times: int) -> list[tuple[Type, int]]:
        """Returns what lies inside. A class is opened twice at most, after which all of it counts as many."""
        if (target := _target_of(member)) is not None:
            inventory.pointers[decayed(target), target.const] += times
            inventory.has_text |= is_char(target) and target.const
            return [(target, _MANY)] if isinstance(target, Pointer) else []
        if isinstance(member, Array):
            return [(member.element, _MANY)]
        inventory.may_capture |= family_of(member) is Family.FUNCTION or decayed(member) == "std::any"
        if not isinstance(member, RecordType) or family_of(member) in _NOT_INSIDE:
            return []
        record, seen = self._records[member.key], inventory.classes[member.key]
        inventory.classes[member.key] += times
        if seen >= _MANY:
            return []
        # A template that shows no members of its own, or only raw memory, may be a container of its arguments.
        each = times if family_of(member) in _SINGLE else _MANY
        return [*((one, each) for one in type_arguments(member)), *((one, times) for one in self._members(record))]

    def _members(self, record: Record) -> list[Type]:
        bases = self._hierarchy.all_bases(record)
        fields = [v.type for one in (record, *bases) if not one.standard for v in one.variables if v.is_field]
        inherited = (replace(one.as_type(), template=one.template, arguments=one.arguments) for one in bases)
        return fields + [one for one in inherited if family_of(one) in CONTAINERS]


def _target_of(member: Type) -> Type | None:
    match member:
        case Pointer(pointee=target) | Reference(referent=target):
            return target
        case RecordType(arguments=[Type() as target, *_]) if family_of(member) in VIEWS:
            return replace(target, const=True) if family_of(member) is Family.STRING_VIEW else target
    return None


def addressed_by(parameter: Type) -> Type | None:
    """What a parameter points or refers to."""
    if isinstance(parameter, Pointer | Array):
        return pointee_of(parameter)
    if family_of(referent_of(parameter)) in VIEWS or isinstance(referent_of(parameter), Pointer):
        return _target_of(referent_of(parameter))
    return parameter.referent if isinstance(parameter, Reference) and not parameter.rvalue else None

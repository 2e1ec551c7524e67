"""What member types show about the parts that an object holds, and about what points into them."""

from collections.abc import Iterator
from dataclasses import dataclass

from genbindings.conversions.resolver import Resolver
from genbindings.model.bodies import Place
from genbindings.model.catalog import SMART_POINTERS, VIEWS, Family, family_of
from genbindings.model.declarations import Access, Record, Variable
from genbindings.model.effects import STATIC, Peek
from genbindings.model.type_queries import decayed, is_void, parts_of, type_arguments
from genbindings.model.types import Array, Pointer, RecordType, Reference, Type

_OPAQUE = "?"


@dataclass(frozen=True)
class Named:
    """A place that generated code can look into."""

    variable: Variable
    peeks: tuple[Peek, ...]


def names_in(place: Place) -> list[str]:
    """The members on the way to it."""
    return [name.rpartition("::")[2].rstrip("'") for name in place.name.split(".") if name]


class Owners:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver, self._contents = resolver, resolver.contents
        self.records, self._hierarchy = resolver.context.records, resolver.context.hierarchy
        self._variables = {one.expression: one for one in resolver.context.declarations.variables}
        self._reached: dict[str, frozenset[str]] = {}
        self._parts: dict[str, list[tuple[str, Record | None]]] = {}
        self._targets: dict[str, frozenset[str]] = {}

    def fields_of(self, record: Record) -> Iterator[tuple[Record, Variable]]:
        owners = (one for one in self._hierarchy.lineage(record) if not one.standard)
        return ((owner, one) for owner in owners for one in owner.variables if one.is_field)

    def find(self, place: Place, holder: Record | None) -> Named | None:
        """None if the way to it leads through a pointer or an element, or through what the headers do not show."""
        qualified, (first, *rest) = place.name.partition(".")[0].rstrip("'"), names_in(place)
        owner = self.records.get(qualified.rpartition("::")[0])
        choices = [(owner, one) for one in owner.variables] if owner else list(self.fields_of(holder)) if holder else []
        found = next(((a, b) for a, b in choices if b.name == first and b.is_field == (place.holder != STATIC)), None)
        if place.holder == STATIC and f"::{qualified}" in self._variables:
            named = self.name(self._variables[f"::{qualified}"], None)
        else:
            named = self.name(found[1], found[0]) if found else None
        for name in rest:
            named = named and self._inside(named, name)
        return named

    def name(self, variable: Variable, owner: Record | None, outer: tuple[Peek, ...] = ()) -> Named | None:
        held = (one for one in self._contents.held_within(variable.type) if isinstance(one, RecordType))
        is_whole = all(one.key in self.records and self.records[one.key].complete for one in held if not one.template)
        is_odd = variable.bits is not None or variable.packed or variable.in_union or variable.type.volatile
        is_absent = variable.undefined or variable.constant_only or isinstance(variable.type, Reference)
        if is_odd or is_absent or not is_whole:
            return None
        if owner is None:
            return Named(variable, (Peek("", variable.expression, public=True),))
        if owner.spelling:
            spelling = owner.spelling.removeprefix("struct ").removeprefix("class ")
            return Named(variable, (*outer, Peek(spelling, variable.name, variable.access is Access.PUBLIC)))
        return Named(variable, (*outer, Peek("", variable.name, public=False, through=outer[-1]))) if outer else None

    def _inside(self, named: Named, name: str) -> Named | None:
        record = self.users_class(named.variable.type)
        for owner, variable in self.fields_of(record) if record else ():
            if variable.name == name and (owner is record or owner.spelling):
                return self.name(variable, owner, named.peeks)
        return None

    def users_class(self, cpp_type: Type) -> Record | None:
        record = self.records.get(cpp_type.key) if isinstance(cpp_type, RecordType) else None
        return record if record is not None and not record.standard else None

    def pointee_class(self, pointer: Type) -> Record | None:
        """For a raw pointer, or a standard one that owns."""
        is_smart = isinstance(pointer, RecordType) and pointer.template in ("std::unique_ptr", "std::shared_ptr")
        pointee = pointer.pointee if isinstance(pointer, Pointer) else type_arguments(pointer)[0] if is_smart else None
        return self.users_class(pointee) if pointee else None

    def holds_parts(self, cpp_type: Type) -> bool:
        """Whether a script can borrow an element of such a member, or something that assigning it would free."""
        held = self._contents.held_directly(cpp_type)
        return any(self.users_class(one) or self._contents.held_directly(one) for one in held) or self.frees_parts(
            cpp_type
        )

    def frees_parts(self, cpp_type: Type, seen: frozenset[str] = frozenset()) -> bool:
        """Whether assigning such a member may move or free what a script has borrowed from it."""
        held, family = self._contents.held_directly(cpp_type), self._contents.family(cpp_type)
        if record := None if held else self.users_class(cpp_type):
            inner = () if record.key in seen or record.traits.trivially_copyable else self.fields_of(record)
            return any(self.frees_parts(one.type, seen | {record.key}) for _, one in inner)
        is_fixed = isinstance(cpp_type, Array) or family in (Family.ARRAY, Family.PAIR, Family.TUPLE)
        has_parts = not is_fixed and any(self.users_class(one) or self._contents.held_directly(one) for one in held)
        return family is Family.UNIQUE or has_parts or any(self.frees_parts(one, seen) for one in held)

    def may_be_part(self, member: Type, record: Record) -> bool:
        """Whether an element of the member, or what that points to, may be an object of the class."""
        element = [member, *self._contents.held_directly(member)][-1]
        is_pointer = isinstance(element, Pointer) or family_of(element) in SMART_POINTERS
        part = self.users_class(list(parts_of(element))[is_pointer])
        return part is not None and (is_pointer or element is not member) and self.are_related(part, record)

    def has_unique(self, cpp_type: Type) -> bool:
        return any(family_of(one) is Family.UNIQUE for one in self._contents.held_within(cpp_type))

    def are_related(self, one: Record, other: Record) -> bool:
        pairs = ((one, other), (other, one))
        return any(base.key == second.key for first, second in pairs for base in self._hierarchy.lineage(first))

    def points(self, record: Record) -> bool:
        """Whether it holds the address of something that it does not own."""
        is_opaque = record.standard and self._resolver.resolve(record.as_type()).record is not None
        return bool(self._targets_of(record)) or (is_opaque and record.traits.trivially_copyable)

    def may_point_into(self, view: Record, holder: Record) -> bool:
        """A class with a destructor is taken to own what it points to."""
        targets, reached = self._targets_of(view), self._reach_of(holder)
        is_hidden = _OPAQUE in reached and (_OPAQUE in targets or any(key in self.records for key in targets))
        return not view.has_own_destructor and (is_hidden or not targets.isdisjoint(reached))

    def may_hold(self, holder: Record, part: Record) -> bool:
        reached = self._reach_of(holder)
        is_inside = any(one.key in reached for one in self._hierarchy.lineage(part))
        return is_inside or (_OPAQUE in reached and not self.are_related(holder, part))

    def _key_of(self, cpp_type: Type) -> str:
        record = self.users_class(cpp_type)
        return _OPAQUE if is_void(cpp_type) or (record is not None and not record.complete) else decayed(cpp_type)

    def _targets_of(self, record: Record) -> frozenset[str]:
        """What its pointers, references and views lead to, at any depth of what it holds by value."""
        if record.key not in self._targets:
            self._targets[record.key] = frozenset()
            types = [one.type for _, one in self.fields_of(record)]
            found: set[str] = set()
            for one in type_arguments(record)[:1] if record.standard and "iter" in record.name else ():
                found.add(self._key_of(one.pointee if isinstance(one, Pointer) else one))
            for one in (part for whole in types for part in self._contents.held_within(whole)):
                if isinstance(one, Pointer | Reference) or family_of(one) in VIEWS:
                    found.update(map(self._key_of, list(parts_of(one))[1:2]))
                elif isinstance(one, RecordType) and one.key in self.records:
                    found |= self._targets_of(self.records[one.key])
            self._targets[record.key] = frozenset(found)
        return self._targets[record.key]

    def _parts_of(self, holder: Record) -> list[tuple[str, Record | None]]:
        """The types that its fields mention, each with its class if that is a user's."""
        if holder.key not in self._parts:
            parts = (part for _, one in self.fields_of(holder) for part in parts_of(one.type) if not is_void(part))
            self._parts[holder.key] = [(self._key_of(part), self.users_class(part)) for part in parts]
        return self._parts[holder.key]

    def _reach_of(self, holder: Record) -> frozenset[str]:
        """The types of all that it holds or points to, at any depth, and its own."""
        if holder.key not in self._reached:
            found, pending = {one.key for one in self._hierarchy.lineage(holder)}, [holder]
            while pending:
                for key, record in self._parts_of(pending.pop()):
                    if record is not None and record.key not in found:
                        pending.append(record)
                        found.update(one.key for one in self._hierarchy.lineage(record))
                    found.add(key)
            self._reached[holder.key] = frozenset(found)
        return self._reached[holder.key]

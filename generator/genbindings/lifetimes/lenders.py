"""Which members of a module lend out parts, and which may change. Only one that does both costs a call anything."""

from collections.abc import Iterator
from functools import cached_property

from genbindings.conversions.resolver import Resolver
from genbindings.lifetimes.call import Call
from genbindings.lifetimes.owners import Named, Owners, names_in
from genbindings.model.bodies import Part, Place, Summary
from genbindings.model.catalog import BOXES, Family, family_of
from genbindings.model.declarations import Access, Function, Record, Variable
from genbindings.model.effects import SELF, STATIC, Evidence
from genbindings.model.parts import Bequeath
from genbindings.model.settings import ClassList, Omission
from genbindings.model.type_queries import is_mutable_reference, parts_of, type_arguments
from genbindings.model.types import Array, Pointer, RecordType, Reference, Type


class Lenders:
    """Members go by their plain names here, as they do at run time where they cannot be looked into."""

    def __init__(self, resolver: Resolver) -> None:
        self.owners, self.contents = Owners(resolver), resolver.contents
        self.bodies, self._declarations = resolver.context.bodies, resolver.context.declarations
        self._found: dict[object, Named | None] = {}
        self._context = resolver.context

    def holder(self, call: Call, holder: int) -> Record | None:
        """The class of `self`, or of an argument that is a script's object."""
        if holder == SELF:
            return call.owner if call.function.has_self else None
        argument = call.arguments[holder] if 0 <= holder < len(call.arguments) else None
        if argument is None or not argument.position or argument.crossing is None:
            return None
        if family_of(argument.crossing.type) in (Family.UNIQUE, Family.SHARED) and not argument.crossing.moves:
            return self.owners.users_class(type_arguments(argument.crossing.type)[0])
        return argument.crossing.record

    def holders(self, call: Call) -> Iterator[tuple[int, Record]]:
        """The objects that the call is given in place, and the views that it is given by value."""
        for index in (SELF, *range(len(call.arguments))):
            in_place = index == SELF or isinstance(call.arguments[index].type, Pointer | Reference)
            if (record := self.holder(call, index)) and (in_place or self.owners.points(record)):
                yield index, record

    def reaches(self, call: Call, place: Place) -> bool:
        return place.holder == STATIC or self.holder(call, place.holder) is not None

    def find(self, call: Call, place: Place) -> Named | None:
        holder = self.holder(call, place.holder)
        if (key := (place.holder == STATIC, place.name, holder and holder.key)) not in self._found:
            self._found[key] = self.owners.find(place, holder) if place.name else None
        return self._found[key]

    def bequests(self, call: Call, member: Named, heir: Place | None, evidence: Evidence) -> Iterator[Bequeath]:
        if heir and (named := self.find(call, heir)):
            name, peeks, split = named.variable.name, (*member.peeks, *named.peeks), len(member.peeks)
            note = f"the part may move on to {name}"
            yield Bequeath(heir.holder, evidence, note, name=member.variable.name, heir=name, peeks=peeks, split=split)

    def owning(self, holder: Record, part: Record) -> list[Named]:
        """The members that may own such an object, and that some function may free it from."""
        fields = ((owner, one) for owner, one in self.owners.fields_of(holder) if one.name in self.disturbed)
        named = filter(None, (self.owners.name(one, owner) for owner, one in fields if self._owns(owner, one)))
        return [one for one in named if self.owners.may_be_part(one.variable.type, part)]

    def _owns(self, owner: Record, variable: Variable) -> bool:
        is_raw = isinstance([variable.type, *self.contents.held_directly(variable.type)][-1], Pointer)
        return (owner.key, variable.name) in self._deleting if is_raw else self.lends(variable)

    def lends(self, variable: Variable) -> bool:
        """Whether a script can have borrowed anything from it."""
        if variable.name in self.lent or (variable.access is Access.PUBLIC and variable.name in self.open):
            return True
        records = filter(None, map(self.owners.users_class, parts_of(variable.type)))
        return self.owners.has_unique(variable.type) and any(one.spelling and one.complete for one in records)

    def member_viewed(self, function: Function) -> str:
        """The member that a function returns, if it is always the same."""
        summary = self.bodies.summaries.get(function.key)
        loans = summary.loans if summary else ()
        return "".join(names_in(loans[0].place)[-1:]) if len(loans) == 1 and loans[0].part is Part.MEMBER else ""

    @cached_property
    def disturbed(self) -> frozenset[str]:
        changes = (one for summary in self.bodies.summaries.values() for one in summary.disturbances)
        return frozenset(name for one in changes for name in names_in(one.place)[-1:])

    @cached_property
    def changing(self) -> frozenset[str]:
        """By a call, by an assignment, or through a view."""
        viewed = (self.member_viewed(one) for one, _ in self._functions if is_mutable_reference(one.result))
        return self.disturbed | {*viewed, *(one.name for one in self._public)}

    @cached_property
    def open(self) -> frozenset[str]:
        """The fields and variables that hand out their parts."""
        if Omission.FIELDS in self._context.settings.leave_out:
            return frozenset()
        owning = (member.name for member, facts in self.bodies.fields.items() if facts.owning)
        compound = (one for one in self._public if isinstance(one.type, RecordType | Array))
        holding = (one.name for one in compound if self.owners.holds_parts(one.type) or family_of(one.type) in BOXES)
        return frozenset((*owning, *holding))

    @cached_property
    def lent(self) -> frozenset[str]:
        """Those that a result may depend on, or that may take over an argument."""
        names = {name for one in self._functions for name in self._lent_by(*one)}
        given = (zip(one.parameters, summary.parameters, strict=False) for one, summary in self._functions)
        untracked = (facts for pairs in given for parameter, facts in pairs if not self.is_tracked(parameter.type))
        stores = (one for facts in untracked for one in facts.stores)
        owning = (place for one in stores if one.owning for place in (one.place, one.entry) if place)
        return frozenset(names.union(*(names_in(place)[-1:] for place in owning)))

    @cached_property
    def _deleting(self) -> frozenset[tuple[str, str]]:
        """Each class and member that is shown to own what it points to."""
        summaries = self.bodies.summaries.values()
        places = [one.place for summary in summaries for one in summary.loans if one.part is Part.NODE]
        places += (one.place for s in summaries for facts in s.parameters for one in facts.stores if one.owning)
        fields = ((member.owner, member.name) for member, facts in self.bodies.fields.items() if facts.owning)
        return frozenset((*fields, *(one.name.rstrip("'").rpartition("::")[::2] for one in places)))

    def is_tracked(self, cpp_type: Type) -> bool:
        """Whether the host reports the end of all objects in it, so that no member lends one."""
        leaves = (one for one in parts_of(cpp_type) if not self.contents.held_directly(one))
        records = list(filter(None, map(self.owners.users_class, leaves)))
        return bool(records) and all(self._context.selection.inherits(ClassList.TRACKED, one) for one in records)

    def _is_borrowed(self, cpp_type: RecordType) -> bool:
        """A container or a class with a converter is copied or viewed, and a tracked object reports its end."""
        record = self.owners.users_class(cpp_type)
        if record is None or self._context.selection.converter_of(record) or self.contents.held_directly(cpp_type):
            return False
        return not self._context.selection.inherits(ClassList.TRACKED, record)

    def _lent_by(self, function: Function, summary: Summary) -> Iterator[str]:
        records = [one for one in parts_of(function.result) if isinstance(one, RecordType)]
        has_object = any(self._is_borrowed(one) or "iter" in one.key for one in records)
        is_view = is_mutable_reference(function.result) and any(map(self.contents.held_directly, records))
        is_view &= not self._context.rules.copies_containers(function)
        is_view |= function.name == "begin"  # a loop may hand out views
        owner = self._declarations.records.get(function.parent)
        for loan in summary.loans if has_object or is_view else ():
            whole = self.owners.find(loan.place, owner) if loan.part is Part.MEMBER and loan.place.name else None
            if loan.part in (Part.ELEMENT, Part.NODE) or (whole and self.owners.holds_parts(whole.variable.type)):
                yield from names_in(loan.place)
        outputs = (loan for facts in summary.parameters for loan in facts.loans if loan.part is not Part.POINTEE)
        for loan in (*(summary.loans if has_object else ()), *outputs):
            places = (loan.place if loan not in summary.loans else None, loan.heir, loan.beyond and loan.beyond.place)
            yield from (name for place in places if place for name in names_in(place))

    @cached_property
    def _public(self) -> list[Variable]:
        members = (one for record in self._declarations.records.values() for one in record.variables)
        return [one for one in (*self._declarations.variables, *members) if one.access is Access.PUBLIC]

    @cached_property
    def _functions(self) -> list[tuple[Function, Summary]]:
        methods = (one for record in self._declarations.records.values() for one in record.functions)
        callable_ = (one for one in (*self._declarations.functions, *methods) if one.access is not Access.PRIVATE)
        if Omission.UNSELECTED_MEMBERS in self._context.settings.leave_out:
            callable_ = (one for one in callable_ if self._is_selected(one))
        return [(one, summary) for one in callable_ if (summary := self.bodies.summaries.get(one.key))]

    def _is_selected(self, function: Function) -> bool:
        owner = self._declarations.records.get(function.parent)
        if owner is None:
            return True
        is_open = function.access is Access.PUBLIC or self._context.selection.inherits(ClassList.SUBCLASSABLE, owner)
        return is_open and self._context.selection.selects(owner) and not self._context.rules.skips(function)

"""Ties a result to what it is a part of, or points into."""

from collections.abc import Iterator
from dataclasses import replace

from genbindings.lifetimes.call import Call, evidence_at, seen_at
from genbindings.lifetimes.lenders import Lenders
from genbindings.lifetimes.owners import names_in
from genbindings.lifetimes.rechecks import pointers_in
from genbindings.model.binding import Giving, Result
from genbindings.model.bodies import Loan, Part
from genbindings.model.catalog import CONTAINERS, Family, family_of
from genbindings.model.crossing import Kind
from genbindings.model.declarations import Record
from genbindings.model.effects import SELF, STATIC, Borrow, Effect, Outlast, Source
from genbindings.model.parts import Dependence, Lend, Tie, TieToElements, TieToWhole
from genbindings.model.types import Pointer, RecordType, Reference

_LENDING = (Giving.VALUE, Giving.MADE, Giving.LIVE, Giving.ELEMENTS, Giving.SPAN, Giving.POINTEE, Giving.ITERATION)
_OWNED = (Part.ELEMENT, Part.NODE)
_IS_VIEW = "the result is a view"


class Loans:
    def __init__(self, lenders: Lenders, call: Call, result: Result, output: int | None = None) -> None:
        """`output` is the parameter through which the result comes back, if any."""
        self._lenders, self._owners = lenders, lenders.owners
        self._call, self._result = call, result
        self._summary = lenders.bodies.summaries.get(call.function.key)
        self._output = output
        facts = self._summary if output is None else call.summary and call.summary.parameters[output]
        self._all_loans = facts.loans if facts else ()
        self._loans = [one for one in self._all_loans if lenders.reaches(call, one.place)]
        self._records = [self._owners.records[key] for key in sorted(result.needs.records)]
        crossing = result.crossing
        self._is_table = result.giving is Giving.VALUE and crossing is not None and crossing.kind is Kind.COPIED
        self._held = list(lenders.contents.held_within(crossing.type)) if crossing else []

    def effects(self) -> list[Effect]:
        result = self._result
        is_fresh = self._call.constructs or (self._summary is not None and self._summary.fresh_at is not None)
        is_function = result.crossing is not None and result.crossing.kind is Kind.FUNCTION
        if (is_fresh and self._output is None) or result.giving not in _LENDING or is_function:
            return []
        keys = {one.key for one in self._held if isinstance(one, RecordType)}
        copies = [one for one in self._records if one.key in keys and (self._is_table or result.giving is Giving.MADE)]
        view = next(filter(self._owners.points, copies), None)
        found = [*self._of_view(view)] if view and self._output is None else []
        if "views.h" in result.needs.headers or (self._records and self._shows_addresses()):
            found += [*(list(self._far_part()) or self._of_parts()), *self._ties()]
            found += [*self._ties_to_wholes(), *self._ties_to_elements()]
        distinct = {(type(one), one.subject, *_identity(one)): one for one in found}
        return [replace(one, output=self._output) for one in distinct.values()]

    def _shows_addresses(self) -> bool:
        crossing = self._result.crossing
        if crossing is None or not self._is_table:
            return self._result.giving is not Giving.MADE
        if isinstance(self._call.function.result, Reference) and (crossing.moves or crossing.cannot_read):
            return True
        return any(isinstance(one, Pointer | Reference) or family_of(one) is Family.REFERENCE for one in self._held)

    def _of_view(self, view: Record) -> Iterator[Effect]:
        """One by value is tied to one holder, and ends when a member on the way to what it points to changes."""
        if self._summary is None:
            holders = (one for one in self._lenders.holders(self._call) if not self._may_be_copy(view, one[0]))
            if found := next((one for one in holders if self._owners.may_point_into(view, one[1])), None):
                yield Borrow(found[0], evidence_at(self._call.function, Source.MEMBERS), _IS_VIEW)
            return
        loans = [
            one for one in self._loans if one.part is not Part.POINTEE or not self._may_be_copy(view, one.place.holder)
        ]
        given = (one for one in loans if one.place.holder != STATIC)
        main = min(given, key=lambda one: one.part is Part.POINTEE, default=None)
        if main is not None:
            yield Borrow(main.place.holder, seen_at(main.location), _IS_VIEW)
        for loan in loans:
            if loan.part in _OWNED and loan.place.holder == (main or loan).place.holder:
                yield from self._watches(loan, Dependence.POINTS_INTO)

    def _may_be_copy(self, view: Record, holder: int) -> bool:
        """Tying each copy to its original would build an endless chain."""
        record = self._lenders.holder(self._call, holder)
        return record is not None and record.key == view.key and not view.traits.trivially_copyable

    def _far_part(self) -> Iterator[Lend]:
        """For a result that always lies in one container, behind one pointer of the holder."""
        first = self._loans[0] if self._loans else None
        if first is None or first.beyond is None or len(self._all_loans) > 1 + (first.part in _OWNED):
            return
        pointer, named = self._lenders.find(self._call, first.place), self._owners.find(first.beyond.place, None)
        if pointer and named:
            target = self._owners.pointee_class(pointer.variable.type)
            if target and any(one is named.variable for _, one in self._owners.fields_of(target)):
                name, peeks = named.variable.name, (*pointer.peeks, *named.peeks)
                lend = Lend(first.place.holder, seen_at(first.location), f"the result is a part of {name}", name=name)
                through = pointer.variable.name * (first.part in _OWNED)
                yield replace(lend, peeks=peeks, dependence=_dependence(first.beyond), through=through)

    def _of_parts(self) -> Iterator[Effect]:
        """With several places, the runtime looks into those that it can, and else watches them all."""
        kinds = (*_OWNED, Part.MEMBER) if self._is_table else _OWNED
        loans = [one for one in (*self._loans, *self._taken()) if one.part in kinds and one.place.name]
        places = [(one, self._lenders.find(self._call, one.place)) for one in loans]
        for loan, named in places:
            if named is None or self._lenders.changing.isdisjoint(names_in(loan.place)):
                continue
            if len(loans) == 1 or any(self._owners.may_be_part(named.variable.type, one) for one in self._records):
                how = _dependence(loan) | (Dependence.PERHAPS if len(loans) > 1 else Dependence.NONE)
                name, evidence = named.variable.name, seen_at(loan.location)
                note = f"the result is a part of {name}"
                yield Lend(loan.place.holder, evidence, note, name=name, peeks=named.peeks, dependence=how)
                yield from self._lenders.bequests(self._call, named, loan.heir, evidence)
        for loan, named in places:
            if len(loans) > 1 or named is None:
                yield from self._watches(loan, Dependence.NONE)
        is_open = self._summary is None or any(one.part is Part.POINTEE for one in self._loans)
        if not loans and is_open and len(self._records) == 1:
            yield from self._guesses(self._records[0])

    def _taken(self) -> Iterator[Loan]:
        """An argument that is returned after it has gone to an owner."""
        for loan in self._all_loans:
            if self._summary and loan.place.holder >= 0 and not loan.place.name:
                stores = (one for one in self._summary.parameters[loan.place.holder].stores if one.owning)
                reached = (one for one in stores if self._lenders.reaches(self._call, one.place))
                yield from (Loan(one.place, Part.NODE, one.location) for one in reached)

    def _watches(self, loan: Loan, how: Dependence) -> Iterator[Lend]:
        names = names_in(loan.place)
        for name in filter(self._lenders.changing.__contains__, names):
            dependence = how | (_dependence(loan) if name == names[-1] else Dependence.NONE)
            note = f"the result ends when {name} changes"
            yield Lend(loan.place.holder, seen_at(loan.location), note, name=name, dependence=dependence)

    def _guesses(self, part: Record) -> Iterator[Lend]:
        """A pointer from an index, from another member or from unread code may well be to one of the holder's own."""
        pointers = filter(None, (self._lenders.find(self._call, one.place) for one in self._loans))
        is_indexed = any(self._lenders.contents.held_directly(one.variable.type) for one in pointers)
        for holder, record in self._lenders.holders(self._call):
            owning = self._lenders.owning(record, part)
            is_sure = is_indexed and len(owning) == 1 and not self._owners.are_related(record, part)
            for one in owning:
                how = Dependence.NONE if is_sure else Dependence.PERHAPS
                evidence = evidence_at(one.variable, Source.MEMBERS)
                yield Lend(holder, evidence, name=one.variable.name, peeks=one.peeks, dependence=how)

    def _ties(self) -> Iterator[Tie]:
        """A method's result is tied to its object anyway."""
        function = self._call.function
        for holder, record in self._lenders.holders(self._call):
            loan = next((one for one in self._loans if one.place.holder == holder), None)
            fits = not self._records or any(self._owners.may_hold(record, one) for one in self._records)
            if holder != SELF and loan is not None:
                yield Tie(holder, seen_at(loan.location), "the result is borrowed from an argument")
            elif self._summary is None and not function.has_self and fits:
                yield Tie(holder, evidence_at(function, Source.MEMBERS), "the result is borrowed from an argument")

    def _ties_to_wholes(self) -> Iterator[TieToWhole]:
        for loan in (one for one in self._loans if one.is_inside):
            named = self._lenders.find(self._call, loan.place)
            for pointer in pointers_in(named.variable.type)[:1] if named else ():
                if (whole := self._owners.users_class(pointer.pointee)) and whole.complete and whole.spelling:
                    note = "the result is borrowed from the object that it lies in"
                    yield TieToWhole(loan.place.holder, seen_at(loan.location), note, whole=whole.as_type())

    def _ties_to_elements(self) -> Iterator[Effect]:
        """A container that is made from a table would be gone before the script looks at the result."""
        for index, argument in enumerate(self._call.arguments):
            crossing = argument.crossing or argument.element
            if not (argument.position and crossing and isinstance(argument.type, Reference)):
                continue
            is_shown = any(one.place.holder == index and one.part in _OWNED for one in self._all_loans)
            held = {one.key for one in self._lenders.contents.held_within(crossing.type) if isinstance(one, RecordType)}
            may_fit = self._summary is None and any(one.key in held for one in self._records)
            if family_of(crossing.type) in CONTAINERS and not crossing.moves and (is_shown or may_fit):
                evidence = evidence_at(self._call.function, Source.BODY if is_shown else Source.MEMBERS)
                yield Outlast(index, evidence)
                yield TieToElements(index, evidence, "the result keeps the container that it may lie in")


def _dependence(loan: Loan) -> Dependence:
    return Dependence.MOVABLE if loan.part is Part.ELEMENT else Dependence.NONE


def _identity(effect: Effect) -> tuple[object, ...]:
    return (effect.name, effect.peeks, effect.dependence) if isinstance(effect, Lend) else effect.peeks

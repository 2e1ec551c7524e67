"""What calls, assignments and views do to the parts of an object."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import zip_longest
from operator import or_

from genbindings.conversions.resolver import Resolver
from genbindings.lifetimes.call import Call, evidence_at, seen_at
from genbindings.lifetimes.lenders import Lenders
from genbindings.lifetimes.loans import Loans
from genbindings.lifetimes.owners import names_in
from genbindings.lifetimes.ownership import Ownership
from genbindings.lifetimes.rechecks import named_member, pointers_in, rechecks
from genbindings.lifetimes.walks import LINKED, Walks
from genbindings.model.binding import Giving, Result, View, ViewTrait
from genbindings.model.bodies import Certainty, Change, Disturbance, Member, ParameterFacts, Summary
from genbindings.model.catalog import BOXES, family_of
from genbindings.model.declarations import Function, Variable
from genbindings.model.effects import RESULT, SELF, STATIC, Effect, Keep, Source
from genbindings.model.meanings import Meaning
from genbindings.model.parts import Dependence, Disturb, Disturbing, Leave, Lend, Offer, Receive, Receiving, Take
from genbindings.model.type_queries import parts_of
from genbindings.model.types import FunctionType, Pointer, RecordType, Reference

_CHANGES = {
    Change.APPENDS: Disturbing.APPENDS,
    Change.GROWS: Disturbing.MOVES,
    Change.POPS: Disturbing.TRUNCATES,
    Change.FREES_ARGUMENT: Disturbing.FREES,
    Change.FREES: Disturbing.FREES,
}


class Parts:
    def __init__(self, resolver: Resolver, ownership: Ownership) -> None:
        self._ownership = ownership
        self._rules = resolver.context.rules
        self._lenders = Lenders(resolver)
        self._owners, self._bodies = self._lenders.owners, self._lenders.bodies
        # Scripts that were written for unchecked bindings may get away with breaking a walk.
        self._walks = None if resolver.context.settings.lenient_arguments else Walks(self._lenders)

    def of_result(self, call: Call, result: Result) -> list[Effect]:
        found = [*Loans(self._lenders, call, result).effects(), *self._takings(call, result)]
        for index, argument in enumerate(call.arguments):
            if argument.output and argument.element and call.summary and call.summary.parameters[index].loans:
                output = Result(Giving.VALUE, needs=argument.element.needs, crossing=argument.element)
                found += Loans(self._lenders, call, output, index).effects()
        return found

    def of_call(self, call: Call, deleted: set[int]) -> Iterator[Effect]:
        """`deleted` are the arguments whose handles the call ends."""
        yield from self._offers(call)
        yield from rechecks(self._lenders, call)
        yield from self._suspicions(call)
        yield from self._walks.of_call(call) if self._walks else ()
        if summary := self._bodies.summaries.get(call.function.key):
            yield from self._receipts(call, summary)
            for subject, facts in ((SELF, summary.this), *enumerate(summary.parameters)) if call.summary else ():
                yield from self._departures(call, subject, facts)
            doomed = {index for index, facts in enumerate(summary.parameters) if facts.deleted is not Certainty.NEVER}
            reached = (one for one in summary.disturbances if one.place.name and self._lenders.reaches(call, one.place))
            ends_arguments = bool(doomed) and doomed <= deleted
            yield from _merged(found for one in reached for found in self._disturbance(call, one, ends_arguments))

    def of_field(self, variable: Variable, result: Result, assignable: bool) -> Iterator[Effect]:
        """For reading it, and for assigning it."""
        named = self._owners.name(variable, self._owners.records.get(variable.parent))
        if named is None:
            return
        holder, evidence = SELF if variable.is_field else STATIC, evidence_at(variable, Source.MEMBERS)
        is_pointer, is_copied = isinstance(variable.type, Pointer), result.giving is Giving.VALUE
        owns = self._owners.has_unique(variable.type)
        if is_copied and (owns or (is_pointer and variable.name in self._lenders.disturbed)):
            yield Lend(holder, evidence, name=variable.name, peeks=named.peeks)
        is_box = result.giving is Giving.LIVE and family_of(variable.type) in BOXES
        lends = owns or is_box or (self._owners.frees_parts(variable.type) and not is_copied)
        record = self._owners.records.get(variable.type.key) if isinstance(variable.type, RecordType) else None
        is_lent = variable.name in self._lenders.lent and record is not None and not record.traits.trivially_copyable
        if assignable and (lends or is_lent):
            yield Disturb(holder, evidence, name=variable.name, peeks=named.peeks, change=Disturbing.CLEARS)

    def describe_view(self, declaration: Function | Variable, result: Result, storing: Sequence[Effect] = ()) -> Result:
        """Says which member a view shows. What is written through a field's is kept as its setter would keep it."""
        if result.view is None or result.crossing is None:
            return result
        is_raw = self._ownership.can_adopt(result.crossing)
        if isinstance(declaration, Function):
            summary = self._bodies.summaries.get(declaration.key)
            owns = ViewTrait.those({ViewTrait.OWNS_POINTEES: summary and summary.element.owning and is_raw})
            view = replace(result.view, name=self._lenders.member_viewed(declaration), traits=result.view.traits | owns)
            return replace(result, view=view)
        facts = self._bodies.fields.get(Member(declaration.parent, declaration.name))
        traits = {
            ViewTrait.KEEPS_NOTHING: Meaning.NO_KEEP in self._rules.meanings(declaration)[RESULT],
            ViewTrait.OWNS_POINTEES: facts and facts.owning and is_raw and not result.crossing.moves,
            ViewTrait.OF_SELF: declaration.is_field and not isinstance(declaration.type, Reference),
        }
        slot = next((one.place for one in storing if isinstance(one, Keep)), "")
        return replace(result, view=View(result.view.readable, declaration.name, ViewTrait.those(traits), slot))

    def _takings(self, call: Call, result: Result) -> Iterator[Take]:
        taking, record = call.summary and call.summary.taking, self._ownership.fresh_class(call.function)
        has_outputs = any(one.output for one in call.arguments)
        is_plain = result.giving is Giving.VALUE and not (call.said[RESULT] or has_outputs)
        if not (taking and record and is_plain and self._lenders.reaches(call, taking.place)):
            return
        named = self._lenders.find(call, taking.place)
        if named and [self._owners.users_class(one.pointee) for one in pointers_in(named.variable.type)] == [record]:
            name, evidence = named.variable.name, seen_at(taking.location)
            note = f"Lua owns the result if it has left {name}"
            yield Take(taking.place.holder, evidence, note, name=name, peeks=named.peeks, is_still=taking.is_still)

    def _offers(self, call: Call) -> Iterator[Offer]:
        """A script may save the pointer that its callback is given."""
        types = (part for one in call.arguments for part in parts_of(one.type))
        given = (one for signature in types if isinstance(signature, FunctionType) for one in signature.parameters)
        pointees = (self._owners.users_class(one.pointee) for one in given if isinstance(one, Pointer))
        for part in {one.key: one for one in pointees if one}.values():
            for holder, record in self._lenders.holders(call):
                owning = self._lenders.owning(record, part)
                is_sure = len(owning) == 1 and not self._owners.are_related(record, part)
                for one in owning:
                    how = Dependence.NONE if is_sure else Dependence.PERHAPS
                    evidence = evidence_at(one.variable, Source.MEMBERS)
                    yield Offer(holder, evidence, name=one.variable.name, peeks=one.peeks, dependence=how)

    def _suspicions(self, call: Call) -> Iterator[Disturb]:
        """A long list is not searched on each use of an element, so it must hear of unread code that may change it."""
        owner, lenders = call.owner, self._lenders
        fields = self._owners.fields_of(owner) if owner and call.changes_self and call.is_unread(SELF) else ()
        for record, field in fields:
            is_linked = isinstance(field.type, RecordType) and LINKED.fullmatch(field.type.template)
            is_lent = is_linked and self._owners.holds_parts(field.type) and lenders.lends(field)
            if is_lent and (named := self._owners.name(field, record)):
                evidence = evidence_at(field, Source.MEMBERS)
                yield Disturb(SELF, evidence, name=field.name, peeks=named.peeks, change=Disturbing.FREES)

    def _departures(self, call: Call, subject: int, facts: ParameterFacts) -> Iterator[Leave]:
        lenders = self._lenders
        if call.constructs or call.said[subject] or not self._ownership.is_transferable(lenders.holder(call, subject)):
            return
        for one in facts.removals:
            pointer = named_member(lenders, one.via) if one.via and lenders.reaches(call, one.place) else None
            if pointer and isinstance(pointer.variable.type, Pointer):
                name, evidence, place = pointer.variable.name, seen_at(one.location), one.place
                note = f"takes an object from the owner that {name} points to, and gives it to Lua"
                yield Leave(
                    place.holder, evidence, note, name=name, peeks=pointer.peeks, argument=subject, place=place.name
                )

    def _receipts(self, call: Call, summary: Summary) -> Iterator[Effect]:
        for index, (argument, facts) in enumerate(zip(call.arguments, summary.parameters, strict=False)):
            is_raw = argument.position and isinstance(argument.type, Pointer)
            if self._lenders.is_tracked(argument.type) and not facts.is_doomed_blindly:
                continue
            owning = (one for one in facts.stores if is_raw and one.owning and not one.copied)
            entered = (one if one.place.name else replace(one, place=one.entry or one.place) for one in owning)
            stores = list({one.place: one for one in entered}.values())
            how = Receiving.INSISTS if len(stores) == 1 and facts.origins else Receiving.NONE
            how |= Receiving.ONCE if facts.is_doomed_blindly else Receiving.NONE
            how |= Receiving.DECLINES if facts.may_be_declined and not call.said[index] else Receiving.NONE
            for store, onward in zip_longest(stores, stores[1:2]):
                named = self._lenders.find(call, store.place) if self._lenders.reaches(call, store.place) else None
                if named and (name := named.variable.name) in self._lenders.disturbed:
                    evidence = seen_at(store.location)
                    receipt = Receive(store.place.holder, evidence, name=name, peeks=named.peeks, argument=index)
                    yield replace(receipt, how=how)
                    if onward and onward.place.holder == store.place.holder:
                        yield from self._lenders.bequests(call, named, onward.place, evidence)

    def _disturbance(self, call: Call, one: Disturbance, ends_arguments: bool) -> Iterator[Disturb]:
        lenders, name = self._lenders, names_in(one.place)[-1]
        named = lenders.find(call, one.place)
        if not (lenders.lends(named.variable) if named else name in lenders.lent or name in lenders.open):
            return
        changes = dict(_CHANGES)
        if ends_arguments:
            changes[Change.FREES_ARGUMENT] = Disturbing.MOVES  # the argument's handle ends anyway, so spare the others
        change = reduce(
            or_, map(changes.__getitem__, one.changes), Disturbing.CLEARS if one.clears else Disturbing.NONE
        )
        note = f"may {'free' if change & ~(Disturbing.APPENDS | Disturbing.MOVES) else 'move'} parts of {name}"
        peeks = named.peeks if named else ()
        yield Disturb(one.place.holder, seen_at(one.location), note, name=name, peeks=peeks, change=change)


def _merged(effects: Iterable[Disturb]) -> Iterable[Disturb]:
    """Members that generated code cannot name are one and the same, if their names are."""
    found: dict[object, Disturb] = {}
    for one in effects:
        first = found.setdefault(key := (one.subject, one.name, one.peeks), one)
        found[key] = replace(first, change=first.change | one.change)
    return found.values()

"""Raw pointers whose ownership a body shows: what is fresh from `new`, deleted, or taken over by a holder."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from genbindings.lifetimes.call import Call, evidence_at, seen_at
from genbindings.model.api import Form
from genbindings.model.bodies import Certainty, ParameterFacts, Place
from genbindings.model.crossing import Crossing, Kind
from genbindings.model.declarations import Function, Record
from genbindings.model.effects import RESULT, SELF, STATIC, Adopt, Delete, Effect, Escape, MayDelete, Source
from genbindings.model.meanings import Meaning, Said, Saying
from genbindings.model.type_queries import parts_of
from genbindings.model.types import Pointer, RecordType
from genbindings.select.context import Context

# Any of these says that the result is not simply the caller's.
_ABOUT_RESULT = {Meaning.GIVES, Meaning.VIEW, Meaning.ARRAY, Meaning.BYTES, Meaning.LIGHT, Meaning.OUT}


class Ownership:
    def __init__(self, context: Context) -> None:
        self._context = context

    def add_meanings(self, function: Function, said: Said) -> None:
        summary = self._context.bodies.summaries.get(function.key)
        if summary and summary.fresh_at and not said[RESULT].keys() & _ABOUT_RESULT and self.fresh_class(function):
            said.add(RESULT, Meaning.GIVES, Saying(seen_at(summary.fresh_at)))

    def is_transferable(self, record: Record | None) -> bool:
        """Whether `delete` is what ends its objects, rather than a count."""
        selection = self._context.selection
        return record is not None and not selection.count(record) and selection.form(record) is not Form.TABLE

    def can_adopt(self, crossing: Crossing) -> bool:
        """Whether it is a pointer, or a table of pointers, to objects that C++ can take over."""
        if crossing.kind is Kind.POINTER:
            return self.is_transferable(crossing.record)
        pointees = (one.pointee for one in parts_of(crossing.type) if isinstance(one, Pointer))
        records = (self._context.records.get(one.key) for one in pointees if isinstance(one, RecordType))
        return crossing.kind is Kind.COPIED and crossing.points_mutably and all(map(self.is_transferable, records))

    def has_destructor(self, record: Record) -> bool:
        return any(one.has_own_destructor for one in self._context.hierarchy.lineage(record))

    def of_subject(
        self, call: Call, subject: int, facts: ParameterFacts, holder_of: Callable[[int], int | None]
    ) -> Iterator[Effect]:
        record = call.record_of(subject)
        crossing = call.arguments[subject].crossing if subject != SELF else None
        is_list = crossing is not None and crossing.kind is Kind.COPIED and self.can_adopt(crossing)
        if not self.is_transferable(record) and not is_list:
            return
        exact = record.as_type() if record and record.complete else None
        owning = [store for store in facts.stores if store.owning and store.copied == is_list]
        if facts.deleted is Certainty.ALWAYS and facts.deleted_at and not call.constructs:
            yield Delete(subject, seen_at(facts.deleted_at), exact=exact)
        elif owning and (holder := holder_of((owning[0].entry or owning[0].place).holder)) is not None:
            holder = holder if len({(store.entry or store.place).holder for store in owning}) == 1 else STATIC
            wanders = holder != STATIC and any(store.place.holder == STATIC for store in owning)
            store, alone = owning[0], len(owning) == 1 and holder == owning[0].place.holder
            keys = store.keys if alone and call.are_keys(store.keys) else ()
            place, replaces = store.place.name * alone, alone and store.replaces and keys == store.keys
            adopt = Adopt(subject, seen_at(store.location), holder=holder, place=place, keys=keys, replaces=replaces)
            origins, stays_in = (_members(some, holder_of) for some in (facts.origins, facts.doomed_in))
            yield replace(adopt, exact=exact, wanders=wanders, origins=origins, stays_in=stays_in)
        elif facts.deleted is Certainty.MAYBE and facts.deleted_at and not (call.constructs and subject == SELF):
            yield MayDelete(subject, seen_at(facts.deleted_at), rule=self._rule_for(call, subject))
            if facts.removals:  # it is deleted if it is found, and its handle must not outlive that
                yield Delete(subject, seen_at(facts.deleted_at), exact=exact)

    def escapes(self, call: Call) -> Iterator[Effect]:
        """What is Lua's only because it was fresh may be deleted by any code that is not read."""
        subjects = [index for index, one in enumerate(call.arguments) if one.crossing and one.crossing.points_mutably]
        for subject in subjects + [SELF] * call.changes_self:
            crossing = call.arguments[subject].crossing if subject != SELF else None
            keys = crossing.needs.records if crossing else {call.function.parent}
            said = call.said[subject].keys() & {Meaning.KEEP, Meaning.NO_KEEP, Meaning.RELEASES, Meaning.DESTROYS}
            if not said and not self._maybe_fresh.isdisjoint(keys) and self._reaches_unread(call, subject):
                yield Escape(subject, evidence_at(call.function, Source.SIGNATURE))

    def _reaches_unread(self, call: Call, subject: int) -> bool:
        if call.summary is None or call.is_unread(subject):
            return True
        facts = call.summary.this if subject == SELF else call.summary.parameters[subject]
        for store in (one for one in facts.stores if not one.owning):
            holder = call.record_of(store.place.holder) if store.place.holder not in (RESULT, STATIC) else None
            if not store.place.name or (holder is not None and self.is_partly_unread(holder)):
                return True
        return False

    def is_partly_unread(self, record: Record) -> bool:
        return any(one.key in self._context.bodies.partly_unread for one in self._context.hierarchy.lineage(record))

    def may_be_fresh(self, keys: frozenset[str]) -> bool:
        return not self._maybe_fresh.isdisjoint(keys)

    def _rule_for(self, call: Call, subject: int) -> str:
        scope, function = self._context.rule_scope(call.function), call.function
        if subject == SELF:
            return f"destroys = {scope}::[{function.name}]"
        return f"takes_ownership = {scope}::[{function.name}:{function.parameters[subject].name or f'@{subject + 1}'}]"

    def fresh_class(self, function: Function) -> Record | None:
        result, context = function.result, self._context
        if not isinstance(result, Pointer) or not isinstance(result.pointee, RecordType):
            return None
        record = context.records[result.pointee.key]
        traits = record.traits
        # The object may be of a derived class, which only a virtual destructor would end rightly.
        exact = traits.virtual_destructor or not (traits.polymorphic or record.key in self._bases)
        deletable = (
            traits.destructible and exact and not record.missing_vtable and record.key not in self._self_deleting
        )
        return record if deletable and context.selection.can_bind(record) and self.is_transferable(record) else None

    @cached_property
    def _bases(self) -> set[str]:
        return {base.key for record in self._context.records.values() for base in record.bases}

    @cached_property
    def _self_deleting(self) -> set[str]:
        """With their bases, as which they may be returned."""
        records = (self._context.records.get(key) for key in self._context.bodies.self_deleting)
        return {one.key for record in records if record for one in self._context.hierarchy.lineage(record)}

    @cached_property
    def _maybe_fresh(self) -> set[str]:
        """The classes of fresh results, with their bases and their subclasses."""
        context, summaries = self._context, self._context.bodies.summaries
        functions = [*context.declarations.functions, *(f for one in context.records.values() for f in one.functions)]
        known = ((one, summaries[one.key]) for one in functions if one.key in summaries)
        made = (self.fresh_class(one) for one, summary in known if summary.fresh_at or summary.taking)
        keys = {record.key for record in made if record}
        lineages = ([one.key for one in context.hierarchy.lineage(record)] for record in context.records.values())
        return {key for lineage in lineages if not keys.isdisjoint(lineage) for key in lineage} if keys else set()


def _members(places: tuple[Place, ...], holder_of: Callable[[int], int | None]) -> tuple[tuple[int, str], ...]:
    reached = (one for one in places if holder_of(one.holder) == one.holder != RESULT)
    return tuple((one.holder, one.name.rpartition("::")[2]) for one in reached)

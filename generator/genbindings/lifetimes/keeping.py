"""Who keeps an argument, and when it is let go of: by rule, else by the body, else by a guess."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from genbindings.conversions.resolver import Resolver
from genbindings.lifetimes.call import Call, evidence_at, seen_at
from genbindings.lifetimes.guesses import Guesses, is_given_by_address
from genbindings.lifetimes.members import Storage, addressed_by
from genbindings.lifetimes.ownership import Ownership
from genbindings.model.api import Form
from genbindings.model.binding import Passing
from genbindings.model.bodies import ParameterFacts, Part, Store
from genbindings.model.catalog import SMART_POINTERS, Family, family_of
from genbindings.model.crossing import Crossing, Kind
from genbindings.model.effects import (
    RESULT,
    SELF,
    STATIC,
    Adopt,
    Clear,
    Delete,
    Effect,
    Extent,
    Keep,
    Listen,
    Outlast,
    Release,
    Source,
    Tenure,
)
from genbindings.model.meanings import Meaning, Saying
from genbindings.model.type_queries import is_mutable_reference, is_small, parts_of
from genbindings.model.types import RecordType, Reference

_NOT_KEPT = {Meaning.NO_KEEP, Meaning.DESTROYS, Meaning.RELEASES, Meaning.TAKES}


class Keeping:
    def __init__(self, resolver: Resolver, storage: Storage, ownership: Ownership, call: Call) -> None:
        self._resolver = resolver
        self._storage = storage
        self._ownership = ownership
        self._call = call
        self._guesses = Guesses(storage, call)

    def effects(self) -> Iterator[Effect]:
        call = self._call
        for index, argument in enumerate(call.arguments):
            if argument.value is not None and not (argument.crossing and argument.crossing.moves):
                yield from self._of_argument(index)
        if call.function.has_self or call.constructs:
            yield from self._of_self()
        yield from self._of_copied_result()
        for clearing in call.summary.clearings if call.summary else ():
            holder = self._holder(clearing.place.holder)
            if holder == clearing.place.holder != RESULT and call.are_keys(clearing.keys) and not call.constructs:
                yield Clear(holder, seen_at(clearing.location), place=clearing.place.name, keys=clearing.keys)

    def _of_argument(self, index: int) -> Iterator[Effect]:
        call, meanings = self._call, self._call.said[index]
        if meanings.keys() & _NOT_KEPT or (Meaning.KEEP not in meanings and self._holds_its_own(index)):
            return
        facts = call.summary.parameters[index] if call.summary else None
        if rule := meanings.get(Meaning.KEEP) or meanings.get(Meaning.C_CALLBACK):
            found: list[Effect] = list(self._by_rule(index, rule))
        elif call.assigns_element and index:
            found = list(self._as_element(index)) or list(self._guesses.of_argument(index))
        else:
            found = list(self._by_body(index, facts)) if facts else []
            if call.is_unread(index) and not any(isinstance(one, Adopt | Delete) for one in found):
                found += (one for one in self._guesses.of_argument(index) if self._is_guessed(one, found))
        keeps = [one for one in found if isinstance(one, Keep) and not one.contents]
        if keeps and is_given_by_address(call.arguments[index]):
            yield from self._outlasting(keeps[0])
        yield from dict.fromkeys(found)

    def _holds_its_own(self, index: int) -> bool:
        """A body seems to store raw pointers when it copies a user's smart pointer, which keeps its object itself."""
        call, crossing = self._call, self._call.arguments[index].crossing or self._call.arguments[index].element
        if crossing is None or crossing.points or crossing.kind is not Kind.COPIED:
            return False
        parts = [one for one in parts_of(crossing.type) if isinstance(one, RecordType)]
        if not any(one.like for one in parts) or any(family_of(one) is Family.FUNCTION for one in parts):
            return False
        target = addressed_by(call.function.parameters[index].type)
        return not (call.owner and target and self._storage.count(call.owner, target))

    def _of_self(self) -> Iterator[Effect]:
        call = self._call
        if call.summary and not call.said[SELF].keys() & _NOT_KEPT:
            for effect in self._by_body(SELF, call.summary.this):
                # A registry that a constructor joins is one that the destructor leaves.
                joins = call.constructs and isinstance(effect, Keep) and effect.holder == STATIC
                if not (joins and call.owner and self._ownership.has_destructor(call.owner)):
                    yield effect
        if call.is_unread(SELF):
            yield from self._guesses.of_self()

    def _of_copied_result(self) -> Iterator[Keep]:
        """A small value that is returned by const reference reaches Lua as a copy, with the pointers in it."""
        call, result = self._call, self._call.function.result
        if not isinstance(result, Reference) or not isinstance(value := result.referent, RecordType) or not value.const:
            return
        record = self._resolver.context.records[value.key]
        if self._storage.is_object(value) and is_small(record) and self._storage.holds_addresses(record):
            lenders = {one.place.holder for one in call.summary.loans} if call.summary else {SELF}
            for lender in sorted(lenders - {STATIC}):
                if call.record_of(lender) and (lender != SELF or call.function.has_self):
                    yield Keep(lender, evidence_at(call.function, Source.MEMBERS), holder=RESULT, contents=True)

    def _by_rule(self, index: int, rule: Saying) -> Iterator[Keep]:
        call, guesses = self._call, self._guesses
        if rule.evidence.source is Source.ATTRIBUTE:  # it lists the holders
            for name in rule.argument.split():
                holder = {"self": SELF, "static": STATIC}.get(name) or self._holder(int(name[1:]) - 1)
                yield Keep(index, rule.evidence, holder=STATIC if holder is None else holder)
        elif rule.argument == "latest":
            yield guesses.latest(index, rule.evidence, tuple(takewhile(lambda one: _is_key(call, one), range(index))))
        else:
            yield (
                guesses.latest(index, rule.evidence, None)
                if rule.argument == "all"
                else guesses.keep(index, rule.evidence)
            )

    def _as_element(self, index: int) -> Iterator[Effect]:
        """Nothing where `object[key] = value` may be taken to replace what that key last got."""
        summary = self._resolver.context.bodies.summaries.get(self._call.function.key)
        crossing = self._call.arguments[index].crossing
        if summary is None or crossing is None:
            return
        facts, evidence, record = summary.element, seen_at(summary.location), crossing.record
        if facts.owning and self._ownership.can_adopt(crossing):
            yield Adopt(index, evidence, place=facts.place, exact=record.as_type() if record else None)
        elif facts.spreads:
            holder = STATIC if facts.escapes else SELF
            yield from (
                Keep(index, evidence, holder=holder, contents=one.contents) for one in self._guesses.of_argument(index)
            )

    def _is_guessed(self, guess: Keep, found: list[Effect]) -> bool:
        """A body that is seen to add leaves no room for the guess that it replaces."""
        keeps = [one for one in found if isinstance(one, Keep)]
        alike = [one for one in keeps if (one.holder, one.contents) == (guess.holder, guess.contents)]
        return not any(one.place in ("", guess.place) for one in alike)

    def _by_body(self, subject: int, facts: ParameterFacts) -> Iterator[Effect]:
        crossing = self._call.arguments[subject].crossing if subject != SELF else None
        if crossing is not None and not facts.address_stored and self._is_copied_callback(subject, crossing):
            yield from self._listening(subject, facts)
            if not crossing.points:
                return
        owning = list(self._ownership.of_subject(self._call, subject, facts, self._holder))
        yield from owning
        adopted = any(isinstance(one, Adopt) for one in owning)
        for store in facts.stores:
            if not (adopted and store.owning):
                yield from self._stored(subject, store)
        for removal in facts.removals:
            if removal.via is None and self._holder(removal.place.holder) == removal.place.holder != RESULT:
                disowns = removal.disowns and self._ownership.is_transferable(self._call.record_of(subject))
                extent = Extent.DISOWN if disowns else Extent.EVERY if removal.every else Extent.ONE
                place = removal.place
                yield Release(subject, seen_at(removal.location), holder=place.holder, place=place.name, extent=extent)

    def _is_copied_callback(self, index: int, crossing: Crossing) -> bool:
        """Unread code may store its address instead, if a member can point to it."""
        call = self._call
        if not any(family_of(one) is Family.FUNCTION for one in parts_of(crossing.type)):
            return False
        target = addressed_by(call.function.parameters[index].type)
        return not (call.owner and target and self._storage.count(call.owner, target))

    def _stored(self, subject: int, store: Store) -> Iterator[Keep]:
        call, evidence = self._call, seen_at(store.location)
        holder = self._holder(store.place.holder)
        if holder is None or (subject == SELF and holder == RESULT and not store.copied and self._is_view()):
            return
        if store.copied and not self._holds_pointers(subject):
            return
        if holder == SELF and call.sets and store.overwrites and not store.replaces:
            # It overwrites its member, but unread code or an override may have put the old value elsewhere.
            yield self._guesses.keep(subject, replace(evidence, source=Source.NAME), store.copied)
            return
        keys = store.keys if call.are_keys(store.keys) else ()
        replaces = store.replaces and keys == store.keys and not call.constructs
        tenure = Tenure.LATEST if replaces else Tenure.MANY if store.repeats else Tenure.ONCE
        place = store.place.name if holder == store.place.holder else ""
        yield Keep(subject, evidence, holder=holder, place=place, keys=keys, tenure=tenure, contents=store.copied)

    def _holds_pointers(self, subject: int) -> bool:
        crossing = self._call.arguments[subject].crossing if subject != SELF else None
        if crossing is None or crossing.points or crossing.record is not None:
            return True
        return self._storage.elements_hold_addresses(crossing.type)

    def _is_view(self) -> bool:
        """A result that is only lent by its object dies with it, rather than keep it."""
        loans = self._call.summary.loans if self._call.summary else ()
        return any(loan.place.holder == SELF and loan.part is not Part.POINTEE for loan in loans)

    def _holder(self, holder: int) -> int | None:
        """None for a value that is copied to Lua, where the pointers in it become handles."""
        call = self._call
        if holder == RESULT:
            return RESULT if self._storage.is_object(call.function.result) else None
        if holder < 0 or holder >= len(call.arguments):
            return holder if holder < 0 else STATIC
        argument = call.arguments[holder]
        crossing = argument.crossing
        if crossing is None or not argument.position:
            return None if argument.output and not (argument.element and argument.element.record) else STATIC
        return holder if crossing.record or family_of(crossing.type) in SMART_POINTERS else STATIC

    def _listening(self, index: int, facts: ParameterFacts) -> Iterator[Listen]:
        holders = {store.place.holder if store.place.name else STATIC for store in facts.stores}
        if (
            len(holders) == 1
            and not self._call.is_unread(index)
            and self._call.arguments[index].passing is Passing.VALUE
        ):
            holder = holders.pop()
            if holder not in (STATIC, RESULT) and self._holder(holder) == holder:
                yield Listen(index, seen_at(facts.stores[0].location), holder=holder)

    def _outlasting(self, keep: Keep) -> Iterator[Outlast]:
        """A converted copy dies with the call, unless it moves into an object that can be kept."""
        argument, selection = self._call.arguments[keep.subject], self._resolver.context.selection
        crossing = argument.crossing
        if crossing is not None and (record := crossing.record) is not None:
            if not is_mutable_reference(argument.type) and self._resolver.stand_ins(record) and record.traits.movable:
                plain = selection.form(record) is Form.USERDATA and not selection.count(record)
                yield Outlast(keep.subject, keep.evidence, boxed=not plain)
        elif crossing is None or crossing.kind is not Kind.TEXT:
            yield Outlast(keep.subject, keep.evidence)


def _is_key(call: Call, index: int) -> bool:
    crossing = call.arguments[index].crossing
    return crossing is not None and crossing.is_key

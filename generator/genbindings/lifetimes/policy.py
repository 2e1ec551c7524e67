"""Merges the sources of evidence into the effects of a call or an assignment."""

from collections.abc import Iterator

from genbindings.conversions.resolver import Resolver
from genbindings.lifetimes import c_habits, nulls, rules
from genbindings.lifetimes.call import Call, evidence_at
from genbindings.lifetimes.components import Components
from genbindings.lifetimes.doubts import Doubts
from genbindings.lifetimes.facts import Facts
from genbindings.lifetimes.fields import keeping_of_assignment
from genbindings.lifetimes.homes import Homes
from genbindings.lifetimes.indices import Indices
from genbindings.lifetimes.keeping import Keeping
from genbindings.lifetimes.lengths import lengths_of
from genbindings.lifetimes.members import Storage
from genbindings.lifetimes.ownership import Ownership
from genbindings.lifetimes.parts import Parts
from genbindings.lifetimes.upkeep import Upkeeper
from genbindings.model.binding import Result, Trait
from genbindings.model.bodies import Fate, Member
from genbindings.model.components import Follow
from genbindings.model.crossing import Crossing, Kind
from genbindings.model.declarations import Declaration, Function, Record, Variable
from genbindings.model.effects import RESULT, Answer, Borrow, Delete, Effect, NoUnwind, RefuseNil, Source
from genbindings.model.meanings import Meaning, Said
from genbindings.model.parts import Lend
from genbindings.model.result import Doubt
from genbindings.model.type_queries import is_small


class Lifetimes:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._storage = Storage(resolver.context.records, resolver.context.hierarchy)
        self._ownership = Ownership(resolver.context)
        self.parts = Parts(resolver, self._ownership)
        self._components = Components(resolver.context)
        self.homes = Homes(resolver.context)
        self._facts = Facts(resolver.context)
        self.indices = Indices(resolver.context, self._facts)
        self.upkeep = Upkeeper(resolver.context, self.homes)

    def meanings(self, declaration: Declaration) -> Said:
        """What its crossings must take into account."""
        said = self._resolver.context.rules.meanings(declaration)
        if isinstance(declaration, Function):
            nulls.add_sayings(declaration, said, self._facts, self._resolver.context.settings.old_arguments)
            c_habits.add_sayings(declaration, said, self._facts, self._resolver)
            self._resolver.context.freers.add_sayings(declaration, said)
            self._ownership.add_meanings(declaration, said)
        return said

    def holds_addresses(self, record: Record) -> bool:
        return self._storage.holds_addresses(record)

    def doubts(self, call: Call, result: Result, effects: tuple[Effect, ...]) -> tuple[Doubt, ...]:
        return tuple(Doubts(self._resolver.context, call, effects).find(result))

    def of_call(self, call: Call, result: Result) -> Iterator[Effect]:
        own = list(self._components.of_call(call, result)) if call.function.component else []
        follows = any(isinstance(one, Follow) for one in own)  # in place of any other tie to its holder
        for effect in self._of_any_call(call, result):
            if not follows or not isinstance(effect, Borrow | Lend):
                yield effect
        yield from own

    def _of_any_call(self, call: Call, result: Result) -> Iterator[Effect]:
        yield from self.indices.of_call(call)
        yield from lengths_of(call, self._facts)
        yield from c_habits.effects_on_state(call, self._facts)
        yield from rules.effects_on_self(call)
        for index, argument in enumerate(call.arguments):
            yield from nulls.effects_on_argument(call, index, argument, self._facts)
            yield from rules.effects_on_argument(call, index, argument)
            if argument.crossing and call.summary and (shown := self._facts.of(call.function, index)):
                yield from _answer(index, argument.crossing, shown.answer, call.function)
        yield from rules.effects_on_result(call, result)
        keeping = list(Keeping(self._resolver, self._storage, self._ownership, call).effects())
        yield from keeping
        yield from self._ownership.escapes(call)
        yield from self.upkeep.of_call(call)
        yield from self.parts.of_result(call, result)
        yield from self.parts.of_call(call, {one.subject for one in keeping if isinstance(one, Delete)})

    def of_assignment(self, variable: Variable, value: Crossing) -> Iterator[Effect]:
        meanings = self.meanings(variable)[RESULT]
        if Meaning.NOT_NULL in meanings:
            yield RefuseNil(0, meanings[Meaning.NOT_NULL].evidence)
        context = self._resolver.context
        owner = context.records[variable.parent] if variable.is_field else None
        yield from keeping_of_assignment(
            context.bodies, self._ownership, self._storage, owner, variable, meanings, value
        )
        if shown := context.bodies.fields.get(Member(variable.parent, variable.name)):
            yield from _answer(0, value, shown.answer, variable)
        if value.kind is Kind.FUNCTION and Meaning.NO_UNWIND in meanings:
            yield NoUnwind(0, meanings[Meaning.NO_UNWIND].evidence)


def _answer(subject: int, callback: Crossing, fate: Fate | None, declaration: Declaration) -> Iterator[Answer]:
    if fate and callback.kind is Kind.FUNCTION:
        note = "takes over what its callback returns" if fate is Fate.OWNED else "keeps what its callback returns"
        yield Answer(subject, evidence_at(declaration, Source.BODY), note, is_owned=fate is Fate.OWNED)


def escapes(call: Call, result: Result, effects: tuple[Effect, ...]) -> Trait:
    """Which small values must be entered under their address, because that may come back to Lua."""
    kinds = [one.crossing.kind for one in call.arguments if one.crossing]
    shows = result.borrows or Kind.FUNCTION in kinds or any(isinstance(one, Borrow) for one in effects)
    small_self = call.function.has_self and call.owner is not None and is_small(call.owner)
    own = Trait.SELF_ESCAPES if small_self and (shows or not call.function.const) else Trait.NONE
    return own | (Trait.ARGUMENTS_ESCAPE if shows and Kind.OBJECT in kinds else Trait.NONE)

"""The effects that rules and annotations ask for. What they say about keeping is in keeping.py."""

from collections.abc import Iterator

from genbindings.lifetimes.call import Call
from genbindings.model.binding import Argument, Giving, Passing, Result
from genbindings.model.crossing import Kind
from genbindings.model.declarations import FunctionKind
from genbindings.model.effects import RESULT, SELF, Borrow, Destroy, Effect, NoUnwind, Release, Transfer
from genbindings.model.meanings import Meaning

_TRANSFERS = {
    Giving.OWNED: "Lua owns the result",
    Giving.FRESH: "Lua owns the result",
    Giving.FREED: "Lua frees the result",
    Giving.RETAINED: "Lua takes over one reference",
}


def effects_on_self(call: Call) -> Iterator[Effect]:
    meanings = call.said[SELF]
    if Meaning.DESTROYS in meanings and call.function.kind is FunctionKind.METHOD:
        yield Destroy(SELF, meanings[Meaning.DESTROYS].evidence)
    if Meaning.RELEASES in meanings:
        yield Release(SELF, meanings[Meaning.RELEASES].evidence)


def effects_on_argument(call: Call, index: int, argument: Argument) -> Iterator[Effect]:
    meanings, crossing = call.said[index], argument.crossing
    if crossing is None:
        return
    if crossing.kind is Kind.FUNCTION and (saying := {**call.said[RESULT], **meanings}.get(Meaning.NO_UNWIND)):
        yield NoUnwind(index, saying.evidence)
    if argument.passing is Passing.OWNED:
        yield Transfer(index, meanings[Meaning.TAKES].evidence)
    for meaning, effect in ((Meaning.DESTROYS, Destroy), (Meaning.RELEASES, Release)):
        if meaning in meanings and crossing.record is not None:
            yield effect(index, meanings[meaning].evidence)


def effects_on_result(call: Call, result: Result) -> Iterator[Effect]:
    if result.giving in _TRANSFERS:
        yield Transfer(RESULT, call.said[RESULT][Meaning.GIVES].evidence, _TRANSFERS[result.giving])
    owners = [(index, index) for index, argument in enumerate(call.arguments) if argument.position]
    for said_of, owner in owners + [(RESULT, SELF), (SELF, SELF)] * call.function.has_self:
        if Meaning.VIEW in call.said[said_of]:
            yield Borrow(owner, call.said[said_of][Meaning.VIEW].evidence)
            return

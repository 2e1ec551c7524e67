"""What the habits of C show about a function, where no rule has spoken."""

from collections.abc import Iterator

from genbindings.conversions.resolver import Resolver
from genbindings.lifetimes.call import Call, evidence_at
from genbindings.lifetimes.facts import Facts
from genbindings.model.binding import Passing
from genbindings.model.declarations import Function
from genbindings.model.effects import KeepThread, Source
from genbindings.model.meanings import Meaning, Said, Saying
from genbindings.model.type_queries import is_char, is_integer, pointee_of
from genbindings.model.types import Pointer

_SHAPES = {Meaning.ARRAY, Meaning.BYTES, Meaning.LIGHT, Meaning.OUT, Meaning.INOUT}


def add_sayings(function: Function, said: Said, facts: Facts, resolver: Resolver) -> None:
    count = function.index_named("argc")
    for index, parameter in enumerate(function.parameters):
        pointee = pointee_of(parameter.type)
        if pointee is None or said[index].keys() & _SHAPES:
            continue
        shown = facts.of(function, index)
        is_texts = isinstance(pointee, Pointer) and is_char(pointee.pointee)
        if is_texts and parameter.name == "argv" and count is not None and is_integer(function.parameters[count].type):
            said.add(index, Meaning.ARRAY, Saying(evidence_at(function, Source.NAME), "argc"))
        elif shown and shown.is_one_value and resolver.refuses(parameter.type) and not resolver.refuses(pointee):
            said.add(index, Meaning.INOUT, Saying(evidence_at(function, Source.BODY)))


def effects_on_state(call: Call, facts: Facts) -> Iterator[KeepThread]:
    """Lua's own functions are unread, and keep nothing, so only a store or a missing body counts."""
    for index, argument in enumerate(call.arguments):
        if argument.passing is Passing.STATE:
            shown = facts.of(call.function, index)
            if shown.stores if shown else call.constructs or call.sets:
                evidence = evidence_at(call.function, Source.BODY if shown else Source.SIGNATURE)
                yield KeepThread(index, evidence, "keeps the calling coroutine until the state closes")

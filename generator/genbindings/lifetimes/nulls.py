"""Which parameters take nil, and which strings must not be read as formats."""

from collections.abc import Iterator

from genbindings.lifetimes.call import Call, evidence_at, seen_at
from genbindings.lifetimes.facts import Facts
from genbindings.model.binding import Argument, Passing
from genbindings.model.bodies import Null
from genbindings.model.catalog import SMART_POINTERS, Family, family_of, is_pointer_like
from genbindings.model.declarations import Default, Function
from genbindings.model.effects import RESULT, AllowNil, Effect, EscapeFormat, RefuseNil, Source
from genbindings.model.lua_types import STRING, without_nil
from genbindings.model.meanings import Meaning, Said, Saying
from genbindings.model.type_queries import is_c_string, referent_of
from genbindings.model.types import RecordType

_BY_BODY = {Null.WELCOME: Meaning.NULLABLE, Null.FATAL: Meaning.NOT_NULL}


def add_sayings(function: Function, said: Said, facts: Facts, nil_is_text: bool) -> None:
    """What defaults and bodies show, where no rule or attribute has spoken. `nil_is_text` keeps null from C strings."""
    for index, parameter in enumerate(function.parameters):
        shown, value_type = facts.of(function, index), referent_of(parameter.type)
        is_last = index == len(function.parameters) - 1
        if function.variadic and is_last and shown and shown.format_at and Meaning.PRINTF not in said[RESULT]:
            said.add(RESULT, Meaning.PRINTF, Saying(seen_at(shown.format_at)))
        may_be_null = is_pointer_like(value_type) or family_of(value_type) in (*SMART_POINTERS, Family.FUNCTION)
        if not may_be_null or said[index].keys() & {Meaning.NULLABLE, Meaning.NOT_NULL}:
            continue
        if nil_is_text and is_c_string(value_type) and not (shown and shown.null is Null.FATAL):
            continue
        if parameter.default is Default.NULL:
            said.add(index, Meaning.NULLABLE, Saying(evidence_at(function, Source.SIGNATURE)))
        elif shown is not None and isinstance(value_type, RecordType) and value_type.like:
            if shown.null_inside is Null.WELCOME:
                said.add(index, Meaning.NULLABLE, Saying(evidence_at(function, Source.BODY)))
        elif shown is not None and shown.null in _BY_BODY:
            evidence = seen_at(shown.null_at) if shown.null_at else evidence_at(function, Source.BODY)
            said.add(index, _BY_BODY[shown.null], Saying(evidence))


def effects_on_argument(call: Call, index: int, argument: Argument, facts: Facts) -> Iterator[Effect]:
    if argument.value is None:
        return
    meanings, crossing, name = call.said[index], argument.crossing, f"'{argument.value.name}'"
    shown = facts.of(call.function, index)
    is_text = argument.passing is Passing.VALUE and without_nil(argument.value.type) == STRING
    if is_text and shown and shown.format_at and not argument.is_format:
        yield EscapeFormat(index, seen_at(shown.format_at), f"doubles each % in {name}")
    has_null = argument.passing in (Passing.LIGHT, Passing.C_CALLBACK) or (crossing is not None and crossing.nullable)
    if not has_null or argument.passing is Passing.ELEMENTS:
        return
    if Meaning.NOT_NULL in meanings:
        yield RefuseNil(index, meanings[Meaning.NOT_NULL].evidence, f"refuses nil and null for {name}")
    elif Meaning.NULLABLE in meanings:
        yield AllowNil(index, meanings[Meaning.NULLABLE].evidence, f"takes nil for {name}")
    elif not argument.nullable:
        yield RefuseNil(index, evidence_at(call.function, Source.SIGNATURE), f"refuses nil for {name}", takes_null=True)

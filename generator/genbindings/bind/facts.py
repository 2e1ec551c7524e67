"""What the runtime's templates cannot find out about a type by themselves."""

from collections.abc import Iterable, Iterator

from genbindings.model.binding import Operate
from genbindings.model.catalog import Family, family_of
from genbindings.model.declarations import Enumeration, Enumerator, Function, Record
from genbindings.model.naming import symbol_of
from genbindings.model.plan import EnumRange, Fact, NeverNull, NotCopyable, OwnContainer
from genbindings.model.questions import HasOperator
from genbindings.model.settings import ClassList
from genbindings.model.type_queries import decayed, type_arguments
from genbindings.model.types import EnumType
from genbindings.select.context import Context


def enumerator_spelling(context: Context, enum: Enumeration, value: Enumerator) -> str:
    """Empty if generated code cannot name it."""
    if value.name in context.declarations.other_macros:
        return ""
    if enum.spelling or enum.name:
        return enum.spelling and f"{enum.spelling.removeprefix('enum ')}::{value.name}"
    if not enum.parent:
        return "::".join(["", *enum.namespaces, value.name])
    scope = context.records[enum.parent].spelling.removeprefix("struct ").removeprefix("class ")
    return scope and f"{scope}::{value.name}"


def enum_facts(context: Context, enums: Iterable[Enumeration]) -> Iterator[Fact]:
    """An enum without a fixed underlying type holds only what fits the bits of its values."""
    listed = {
        key for key, enum in context.declarations.enums.items() if context.rules.lists(ClassList.OPEN_ENUMS, enum)
    }
    operators = [one for one in context.declarations.functions if symbol_of(one) in ("|", "|=") and not one.deleted]
    for enum in enums:
        values = [value.value for value in enum.values] or [0]
        spellings = tuple(enumerator_spelling(context, enum, value) for value in enum.values)
        spellings = spellings if all(spellings) else ()
        bits = max(max(values), -min(values) - 1, 0).bit_length()
        if enum.spelling and not enum.fixed and not enum.scoped and bits < 63:
            yield EnumRange(enum, -(1 << bits) if min(values) < 0 else 0, (1 << bits) - 1, spellings=spellings)
        elif enum.spelling and enum.scoped and enum.key not in listed and bits < 63:
            consecutive = len(set(values)) == max(values) - min(values) + 1 > 1
            if consecutive and not _combines(context, enum, operators):
                yield EnumRange(enum, min(values), max(values), closed=True, spellings=spellings)


def _combines(context: Context, enum: Enumeration, operators: list[Function]) -> bool:
    """The runtime also finds an operator that is declared beside the enum, in whichever file."""
    if any(decayed(parameter.type) == enum.key for one in operators for parameter in one.parameters):
        return True
    own = EnumType(spelling=enum.spelling, display=enum.key, key=enum.key)
    question = HasOperator(Operate("|"), (own, own), own)
    return any(one.is_template for one in operators) and not context.error_in(question)


def record_facts(context: Context, records: Iterable[Record]) -> Iterator[Fact]:
    for record in records:
        if record.like:
            continue
        if (family := context.selection.family(record)) is not family_of(record):
            yield OwnContainer(record, tuple(type_arguments(record)[: 2 if family is Family.MAP else 1]))
        elif family is Family.NOT_NULL and record.spelling:
            yield NeverNull(record, type_arguments(record)[0])
        elif record.complete and record.spelling and record.traits.claims_copyable and not record.traits.copyable:
            yield NotCopyable(record)

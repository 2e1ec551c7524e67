"""What the runtime's templates cannot find out about a type by themselves."""

from collections.abc import Iterable, Iterator

from genbindings.model.catalog import Family, family_of
from genbindings.model.declarations import Enumeration, Record
from genbindings.model.plan import EnumRange, Fact, NotCopyable, OwnContainer
from genbindings.model.type_queries import type_arguments
from genbindings.select.context import Context


def enum_facts(enums: Iterable[Enumeration]) -> Iterator[Fact]:
    """An enum without a fixed underlying type holds only what fits the bits of its values."""
    for enum in enums:
        values = [value.value for value in enum.values] or [0]
        bits = max(max(values), -min(values) - 1, 0).bit_length()
        if enum.spelling and not enum.fixed and not enum.scoped and bits < 63:
            yield EnumRange(enum, -(1 << bits) if min(values) < 0 else 0, (1 << bits) - 1)


def record_facts(context: Context, records: Iterable[Record]) -> Iterator[Fact]:
    for record in records:
        if (family := context.selection.family(record)) is not family_of(record):
            yield OwnContainer(record, tuple(type_arguments(record)[: 2 if family is Family.MAP else 1]))
        elif record.complete and record.spelling and record.traits.claims_copyable and not record.traits.copyable:
            yield NotCopyable(record)

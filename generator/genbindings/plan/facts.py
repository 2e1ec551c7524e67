"""What the runtime's templates cannot find out about a type by themselves."""

from collections.abc import Iterable
from zlib import crc32

from genbindings.model.declarations import Enumeration, Record
from genbindings.model.plan import Fact
from genbindings.model.types import Type
from genbindings.plan.context import Context
from genbindings.plan.names import identifier
from genbindings.plan.type_queries import with_const


def _fact(trait: str, key: str, spelling: str, base: str) -> Fact:
    guard = f"GENBINDINGS_{trait.upper()}_{identifier(key)[:60]}_{crc32(key.encode()):08X}"
    return Fact(guard, f"template <>\nstruct {trait}<{spelling}> : {base} {{}};")


def enum_facts(enums: Iterable[Enumeration]) -> list[Fact]:
    """An enum without a fixed underlying type holds only what fits the bits of its values."""
    facts = []
    for enum in enums:
        if enum.fixed or enum.scoped or not enum.spelling:
            continue
        values = [value.value for value in enum.values] or [0]
        bits = max(max(values), -min(values) - 1, 0).bit_length()
        if bits < 63:
            least = -(1 << bits) if min(values) < 0 else 0
            facts.append(_fact("EnumRange", enum.key, enum.spelling, f"Range<{least}, {(1 << bits) - 1}>"))
    return facts


def record_facts(context: Context, records: Iterable[Record]) -> list[Fact]:
    facts = []
    for record in records:
        arguments = [with_const(one) for one in record.arguments if isinstance(one, Type)]
        if context.selection.is_sequence(record):
            base = f"SequenceConverter<{record.spelling}, {arguments[0]}>"
            facts.append(_fact("Converter", record.key, record.spelling, base))
        elif context.selection.is_map(record):
            base = f"MapConverter<{record.spelling}, {', '.join(arguments[:2])}>"
            facts.append(_fact("Converter", record.key, record.spelling, base))
        elif record.complete and record.spelling and record.traits.claims_copyable and not record.traits.copyable:
            facts.append(_fact("Copyable", record.key, record.spelling, "std::false_type"))
    return facts

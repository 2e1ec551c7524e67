"""The crossings of what holds one object or value: smart pointers, atomics and bitsets."""

from dataclasses import replace

from genbindings.model import lua_types as lua
from genbindings.model.catalog import Family, family_of, row_of
from genbindings.model.crossing import Crossing, Kind, Unbindable, header
from genbindings.model.declarations import Record
from genbindings.model.type_queries import is_simple_value, type_arguments
from genbindings.model.types import RecordType
from genbindings.select.context import Context

_INTEGER_BITS = 64


def has_own_deleter(pointer: RecordType | Record) -> bool:
    deleters = type_arguments(pointer)[1:2] if family_of(pointer) is Family.UNIQUE else ()
    if pointer.like:  # a default argument is not spelled
        return any(one.spelling in pointer.spelling for one in deleters)
    return any(family_of(one) is not Family.DELETER for one in deleters)


def smart_pointer(context: Context, cpp_type: RecordType, target: Crossing, as_table: bool) -> Crossing:
    record, family = context.records[cpp_type.key], family_of(cpp_type)
    special = bool(record.like) or has_own_deleter(record)
    needs = target.needs | header(row_of(cpp_type).header)
    lua_type, unique = lua.or_nil(target.lua_out), family is Family.UNIQUE
    whole = Crossing(cpp_type, Kind.COPIED, lua_type, lua_type, needs, nullable=True)
    whole = replace(whole, has_default=not special or record.traits.default_constructible)
    if is_simple_value(target.type):
        lasts = family is not Family.WEAK and not has_own_deleter(record)
        return replace(whole, cannot_read="" if lasts else f"a script's value cannot be put into a {cpp_type.display}")
    if target.record is None or target.kind is not Kind.OBJECT:
        raise Unbindable(
            f"{cpp_type.display} points to neither an object nor a plain value", "a smart pointer to a value"
        )
    whole = replace(whole, moves=unique)
    if unique and not special and not target.record.traits.destructible:
        problem = f"{target.record.key} cannot be deleted here"
    elif not unique and not special and context.selection.count(target.record):
        problem = f"{target.record.key} has a reference count of its own"
    else:
        return replace(whole, cannot_read="it points to a class that Lua sees as a table" * as_table)
    return replace(whole, cannot_read=problem, cannot_push=problem)


ATOMIC_COPY = "an atomic cannot be copied"


def atomic(cpp_type: RecordType, value: Crossing) -> Crossing | None:
    """One that holds an object stays opaque, since a write to the object's copy would be lost."""
    if value.kind is Kind.OBJECT:
        return None
    needs = value.needs | header(row_of(cpp_type).header)
    return replace(
        value,
        type=cpp_type,
        kind=Kind.COPIED,
        needs=needs,
        cannot_read=ATOMIC_COPY,
        assignable=False,
        is_key=False,
        record=None,
    )


def in_place(crossing: Crossing) -> Crossing:
    """For a parameter by reference, whose value the call makes where it stays."""
    lone = family_of(crossing.type) is Family.ATOMIC and not crossing.points
    return replace(crossing, cannot_read="") if lone else crossing


def bitset(cpp_type: RecordType) -> Crossing:
    size = cpp_type.arguments[0]
    lua_type = lua.INTEGER if isinstance(size, int) and size <= _INTEGER_BITS else lua.STRING
    return Crossing(cpp_type, Kind.COPIED, lua_type, lua_type, header(row_of(cpp_type).header))


def is_bit_proxy(record: Record) -> bool:
    """What `[]` gives for one bit."""
    if record.standard:
        in_bitset = record.parent.startswith("std::bitset<") and record.name == "reference"
        return in_bitset or record.name in ("_Bit_reference", "__bit_reference", "__bit_const_reference")
    reads = any(one.name == "operator bool" and not one.explicit for one in record.functions)
    assigned = (
        one.parameters[0].type.spelling for one in record.functions if one.name == "operator=" and one.parameters
    )
    return bool(record.parent) and reads and "bool" in assigned

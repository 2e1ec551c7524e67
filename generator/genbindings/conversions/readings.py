"""What a function's parameters are, by their types and the rules. Wrappers and overrides both start from this."""

from dataclasses import dataclass
from enum import Enum, auto

from genbindings.conversions.resolver import Resolver
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import MISFIT, Unbindable
from genbindings.model.declarations import Function
from genbindings.model.meanings import Meaning, Said, argument_of, length_in
from genbindings.model.type_queries import (
    as_pointer,
    innermost,
    is_bytes,
    is_char,
    is_integer,
    is_lua_state,
    is_mutable_reference,
    is_void,
    pointee_of,
    referent_of,
)
from genbindings.model.types import Array, FunctionType, Pointer, RecordType, Type

_LONGEST_SPAN = 1 << 32  # anything longer is dynamic_extent


class Role(Enum):
    PLAIN = auto()  # its type says it all
    PLACE = auto()  # one value that C++ may change, by pointer or reference
    ELEMENTS = auto()
    BYTES = auto()
    LIGHT = auto()
    C_CALLBACK = auto()
    SUPPLIED = auto()  # the length, end or user data of its partner; without one, the calling state


@dataclass(frozen=True)
class Reading:
    role: Role
    target: Type  # the value, pointee or element
    out: bool = False  # C++ only writes it
    count: int | None = None  # a buffer's fixed length
    partner: int | None = None  # the parameter with its length or user data; for that one, the reverse
    stray: str = ""  # a rule's length that names no other parameter


def read_parameters(resolver: Resolver, function: Function, said: Said) -> list[Reading]:
    readings = [_read(resolver, function, index, said) for index in range(len(function.parameters))]
    for index, reading in enumerate(readings):
        if reading.partner is not None and Role.SUPPLIED not in (reading.role, readings[reading.partner].role):
            readings[reading.partner] = Reading(Role.SUPPLIED, function.parameters[reading.partner].type, partner=index)
    return readings


def is_end_pointer(length: Type, buffer: Reading) -> bool:
    """Otherwise it has to be an integer."""
    if isinstance(length, Pointer) and is_bytes(length.pointee) and buffer.role is Role.BYTES and buffer.target.const:
        return True
    if not is_integer(referent_of(length)) or is_mutable_reference(length):
        raise Unbindable(f"{length.display} cannot be a length", MISFIT)
    return False


def _read(resolver: Resolver, function: Function, index: int, said: Said) -> Reading:
    cpp_type, meanings = function.parameters[index].type, said[index]
    value_type = referent_of(cpp_type)
    if is_lua_state(cpp_type) and Meaning.LIGHT not in meanings:
        return Reading(Role.SUPPLIED, cpp_type)
    if isinstance(value_type, RecordType) and family_of(value_type) is Family.SPAN:
        element, size = value_type.arguments[:2]
        assert isinstance(element, Type)
        return Reading(
            Role.ELEMENTS, element, count=size if isinstance(size, int) and 0 <= size < _LONGEST_SPAN else None
        )
    pointee = pointee_of(value_type if isinstance(value_type, Array) else cpp_type)
    extent = (value_type.length or None) if isinstance(value_type, Array) else None
    if isinstance(pointee, FunctionType):
        if Meaning.C_CALLBACK in meanings:
            data = function.index_named(argument_of(meanings, Meaning.C_CALLBACK))
            return Reading(Role.C_CALLBACK, pointee, partner=data if data != index else None)
    elif pointee is not None and not pointee.volatile:
        out = Meaning.OUT in meanings and not innermost(pointee).const
        role = Role.BYTES if Meaning.BYTES in meanings and is_bytes(pointee) else Role.ELEMENTS
        if role is Role.BYTES or ((Meaning.ARRAY in meanings or extent) and not is_void(pointee)):
            length = length_in(meanings) if role is Role.BYTES else argument_of(meanings, Meaning.ARRAY)
            if (partner := function.index_named(length)) not in (None, index):
                return Reading(role, pointee, out, partner=partner)
            if length.isdigit() or not length:
                return Reading(role, pointee, out, count=int(length) if length else extent)
            return Reading(role, pointee, out, stray=length)
        if Meaning.LIGHT in meanings and resolver.refuses(cpp_type) and pointee.spelling:
            return Reading(Role.LIGHT, pointee)
        if (out or Meaning.INOUT in meanings) and not is_void(pointee) and not is_char(pointee):
            return Reading(Role.PLACE, pointee, out)
    if is_mutable_reference(cpp_type):
        return Reading(Role.PLACE, value_type, Meaning.OUT in meanings)
    return Reading(Role.PLAIN, as_pointer(cpp_type) if isinstance(cpp_type, Array) and not extent else cpp_type)

"""The standard library's types that get special treatment. A new value type is one row here, and one header."""

from dataclasses import dataclass
from enum import Enum, auto

from genbindings.model.declarations import Record
from genbindings.model.lua_types import NIL, NUMBER, STRING, LuaType
from genbindings.model.types import Array, Pointer, RecordType, Type


class Family(Enum):
    VALUE = auto()  # is `lua` to a script
    ATOMIC = auto()
    BITSET = auto()
    EXPECTED = auto()
    STRING = auto()
    STRING_VIEW = auto()
    SEQUENCE = auto()
    SET = auto()
    MAP = auto()
    MULTIMAP = auto()
    ADAPTER = auto()  # of a sequence; it stays opaque
    ARRAY = auto()
    SPAN = auto()
    OPTIONAL = auto()
    VARIANT = auto()
    PAIR = auto()
    TUPLE = auto()
    UNIQUE = auto()
    SHARED = auto()
    WEAK = auto()
    NOT_NULL = auto()  # wraps a pointer
    DELETER = auto()
    SHARES_ITSELF = auto()
    REFERENCE = auto()
    FUNCTION = auto()
    STREAM = auto()
    TRANSIENT = auto()  # must not outlive its expression
    OTHER = auto()


@dataclass(frozen=True)
class Row:
    family: Family
    header: str = "containers.h"  # of the runtime, with its Converter
    lua: LuaType = NIL
    contiguous: bool = False


_ROWS = {
    "filesystem::path": Row(Family.VALUE, "paths.h", STRING),
    "monostate": Row(Family.VALUE, lua=NIL),
    "chrono::duration": Row(Family.VALUE, "durations.h", NUMBER),
    "atomic": Row(Family.ATOMIC, "atomics.h"),
    "bitset": Row(Family.BITSET, "bitsets.h"),
    "expected": Row(Family.EXPECTED, "outcomes.h"),
    "basic_string": Row(Family.STRING, "buffers.h", STRING, contiguous=True),
    "basic_string_view": Row(Family.STRING_VIEW, lua=STRING),
    "vector": Row(Family.SEQUENCE, contiguous=True),
    "deque list forward_list": Row(Family.SEQUENCE),
    "set multiset unordered_set unordered_multiset": Row(Family.SET),
    "map unordered_map": Row(Family.MAP),
    "multimap unordered_multimap": Row(Family.MULTIMAP),
    "stack queue priority_queue": Row(Family.ADAPTER),
    "array": Row(Family.ARRAY, contiguous=True),
    "span": Row(Family.SPAN),
    "optional": Row(Family.OPTIONAL),
    "variant": Row(Family.VARIANT),
    "pair": Row(Family.PAIR),
    "tuple": Row(Family.TUPLE),
    "unique_ptr": Row(Family.UNIQUE, "ownership.h"),
    "shared_ptr": Row(Family.SHARED, "ownership.h"),
    "weak_ptr": Row(Family.WEAK, "ownership.h"),
    "default_delete": Row(Family.DELETER),
    "enable_shared_from_this": Row(Family.SHARES_ITSELF),
    "reference_wrapper": Row(Family.REFERENCE),
    "function": Row(Family.FUNCTION, "callback.h"),
    "basic_ostream": Row(Family.STREAM),
    "initializer_list": Row(Family.TRANSIENT),
}
_BY_NAME = {f"std::{name}": row for names, row in _ROWS.items() for name in names.split()}
_BY_NAME |= dict.fromkeys(("gsl::not_null", "gsl::strict_not_null"), Row(Family.NOT_NULL, "nulls.h"))
_OTHER = Row(Family.OTHER)

MAPS = {Family.MAP, Family.MULTIMAP}
CONTAINERS = {Family.SEQUENCE, Family.SET, *MAPS}
BOXES = {Family.OPTIONAL, Family.VARIANT}
SMART_POINTERS = {Family.UNIQUE, Family.SHARED, Family.WEAK}
VIEWS = {Family.STRING_VIEW, Family.SPAN, Family.REFERENCE}


def row_named(name: str) -> Row:
    return _BY_NAME.get(name, _OTHER)


def row_of(subject: object) -> Row:
    if not isinstance(subject, RecordType | Record):
        return _OTHER
    return row_named(subject.like or subject.template or subject.key)


def family_of(subject: object) -> Family:
    return row_of(subject).family


def is_pointer_like(cpp_type: Type) -> bool:
    """Whether C++ may use a null one unawares, so that nil needs evidence."""
    unsized = isinstance(cpp_type, Array) and not cpp_type.length
    return unsized or isinstance(cpp_type, Pointer) or family_of(cpp_type) in (Family.UNIQUE, Family.SHARED)

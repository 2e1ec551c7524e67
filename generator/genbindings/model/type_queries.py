"""Small questions about C++ types."""

from collections.abc import Iterator, Sequence

from genbindings.model.declarations import Function, FunctionKind, Parameter, Record
from genbindings.model.types import (
    Array,
    Builtin,
    Category,
    EnumType,
    FunctionType,
    Pointer,
    RecordType,
    Reference,
    Type,
)

VOID = Builtin(spelling="void", display="void", category=Category.VOID)
BOOL = Builtin(spelling="bool", display="bool", category=Category.BOOL, bits=8)
_CHAR = Builtin(spelling="char", display="const char", const=True, category=Category.CHAR, bits=8)
C_STRING = Pointer(spelling="const char*", display="const char*", pointee=_CHAR)
_SMALL_VALUE_SIZE = 64  # as in the runtime


def is_void(cpp_type: Type) -> bool:
    return isinstance(cpp_type, Builtin) and cpp_type.category is Category.VOID


def is_char(cpp_type: Type) -> bool:
    return isinstance(cpp_type, Builtin) and cpp_type.category is Category.CHAR


def is_integer(cpp_type: Type) -> bool:
    return isinstance(cpp_type, Builtin) and cpp_type.category is Category.INTEGER


def is_small(record: Record) -> bool:
    return record.traits.trivially_copyable and record.traits.size <= _SMALL_VALUE_SIZE


def referent_of(cpp_type: Type) -> Type:
    return cpp_type.referent if isinstance(cpp_type, Reference) else cpp_type


def is_mutable_reference(cpp_type: Type) -> bool:
    if not isinstance(cpp_type, Reference) or cpp_type.rvalue:
        return False
    return not innermost(cpp_type.referent).const


def innermost(cpp_type: Type) -> Type:
    return innermost(cpp_type.element) if isinstance(cpp_type, Array) else cpp_type


def decayed(cpp_type: Type) -> str:
    """Equal for parameter types that overload resolution cannot tell apart by an exact argument."""
    cpp_type = referent_of(cpp_type)
    match cpp_type:
        case Builtin():
            return cpp_type.underlying or cpp_type.spelling
        case RecordType(key=key) | EnumType(key=key):
            return key
        case Pointer(pointee=inner) | Array(element=inner):
            return f"{decayed(inner)}{' const' * inner.const}*"
    return cpp_type.display


def as_pointer(array: Array) -> Pointer:
    return Pointer(spelling=f"{array.element.full_spelling}*", display=array.display, pointee=array.element)


def reference_to(record: Record, const: bool) -> Reference:
    referent = record.as_type(const)
    return Reference(
        spelling=f"{referent.full_spelling}&", display=f"{'const ' * const}{record.key}&", referent=referent
    )


def is_c_string(cpp_type: Type) -> bool:
    return isinstance(cpp_type, Pointer) and is_char(cpp_type.pointee) and cpp_type.pointee.const


def type_arguments(cpp_type: Type | Record) -> list[Type]:
    arguments = cpp_type.arguments if isinstance(cpp_type, RecordType | Record) else ()
    return [one for one in arguments if isinstance(one, Type)]


def parts_of(whole: Type) -> Iterator[Type]:
    """The type, and every type that it is made of."""
    yield whole
    match whole:
        case Pointer(pointee=part) | Reference(referent=part) | Array(element=part):
            inner = [part]
        case FunctionType(result=result, parameters=parameters):
            inner = [result, *parameters]
        case _:
            inner = type_arguments(whole)
    for item in inner:
        yield from parts_of(item)


def pointee_of(cpp_type: Type) -> Type | None:
    if isinstance(cpp_type, Pointer):
        return cpp_type.pointee
    return cpp_type.element if isinstance(cpp_type, Array) else None


def is_bytes(cpp_type: Type) -> bool:
    return (
        is_void(cpp_type) or (isinstance(cpp_type, Builtin) and cpp_type.bits == 8) or cpp_type.spelling == "std::byte"
    )


def lua_shape(cpp_type: Type, as_float: bool = False) -> str:
    """Equal for parameter types that take the same Lua values. `as_float` counts integers among the floats."""
    cpp_type = referent_of(cpp_type)
    if is_c_string(cpp_type) or cpp_type.spelling in ("std::string", "std::string_view"):
        return "text"
    if isinstance(cpp_type, Pointer):
        return lua_shape(cpp_type.pointee, as_float)
    if isinstance(cpp_type, RecordType) and cpp_type.template.startswith("std::"):
        return " ".join([cpp_type.template, *(lua_shape(one, as_float) for one in type_arguments(cpp_type))])
    if is_integer(cpp_type) or isinstance(cpp_type, EnumType):
        return Category.FLOAT.name if as_float else Category.INTEGER.name
    return cpp_type.category.name if isinstance(cpp_type, Builtin) else decayed(cpp_type)


def is_lua_state(cpp_type: Type) -> bool:
    return (
        isinstance(cpp_type, Pointer)
        and isinstance(cpp_type.pointee, RecordType)
        and cpp_type.pointee.key == "lua_State"
    )


def is_mutable_text(cpp_type: Type) -> bool:
    return isinstance(cpp_type, Pointer) and is_char(cpp_type.pointee) and not cpp_type.pointee.const


def is_simple_value(cpp_type: Type) -> bool:
    """A number, enum or string, as a smart pointer's pointee."""
    number = isinstance(cpp_type, Builtin) and not is_void(cpp_type) and not is_char(cpp_type)
    return number or isinstance(cpp_type, EnumType) or cpp_type.spelling == "std::string"


def undeclared_constructor(record: Record, label: str, parameters: Sequence[Parameter]) -> Function:
    """The label tells it from the record's other constructors."""
    return Function(
        name=record.name,
        location=record.location,
        namespaces=record.namespaces,
        parent=record.key,
        key=f"{record.key} {label}",
        kind=FunctionKind.CONSTRUCTOR,
        callee=record.spelling,
        parameters=tuple(parameters),
        result=VOID,
    )

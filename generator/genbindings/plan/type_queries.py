"""Small questions about C++ types."""

from genbindings.model.declarations import Record
from genbindings.model.types import (
    Array,
    Builtin,
    Category,
    EnumType,
    Pointer,
    RecordType,
    Reference,
    Type,
)

VOID = Builtin(spelling="void", display="void", category=Category.VOID)
SMART_POINTERS = {"std::unique_ptr", "std::shared_ptr", "std::weak_ptr"}
MULTIMAPS = {"std::multimap", "std::unordered_multimap"}
MAPS = {"std::map", "std::unordered_map", *MULTIMAPS}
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


def with_const(cpp_type: Type) -> str:
    """The full spelling, with the type's own const."""
    if not cpp_type.const:
        return cpp_type.spelling
    return f"{cpp_type.spelling} const" if isinstance(cpp_type, Pointer) else f"const {cpp_type.spelling}"


def base_name(record: Record) -> str:
    """The spelling where only a type can stand, and no keyword may."""
    return record.spelling.removeprefix("struct ").removeprefix("class ")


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
    return Pointer(spelling=f"{with_const(array.element)}*", display=array.display, pointee=array.element)


def parameter_spelling(cpp_type: Type) -> str:
    """For declaring a parameter like one of that type. Empty if it cannot be named."""
    decays = isinstance(cpp_type, Array) and cpp_type.spelling
    return f"std::decay_t<{cpp_type.spelling}>" if decays else cpp_type.spelling


def pointee_of(cpp_type: Type) -> Type | None:
    if isinstance(cpp_type, Pointer):
        return cpp_type.pointee
    return cpp_type.element if isinstance(cpp_type, Array) else None


def is_bytes(cpp_type: Type) -> bool:
    return (
        is_void(cpp_type) or (isinstance(cpp_type, Builtin) and cpp_type.bits == 8) or cpp_type.spelling == "std::byte"
    )

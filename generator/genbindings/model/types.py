"""C++ types as structure. Aliases are resolved, so a type is known by what it is."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto


@dataclass(frozen=True, kw_only=True)
class Type:
    # Names the type from any scope, without its own top-level const, and may be followed by `*`, `&` or a
    # variable's name (arrays and functions aside). Fixed-width aliases such as `std::int64_t` are preserved,
    # for portable output. Empty when outside code cannot name the type.
    spelling: str
    display: str  # as a person would write it, const included; for reports
    const: bool = False
    volatile: bool = False

    @property
    def full_spelling(self) -> str:
        """With the type's own const."""
        if not self.const:
            return self.spelling
        return f"{self.spelling} const" if isinstance(self, Pointer) else f"const {self.spelling}"


class Category(Enum):
    VOID = auto()
    NULLPTR = auto()
    BOOL = auto()
    CHAR = auto()  # plain `char` alone; `signed char` and `unsigned char` are integers
    WIDE_CHAR = auto()  # wchar_t, char8_t, char16_t, char32_t
    INTEGER = auto()
    FLOAT = auto()


@dataclass(frozen=True, kw_only=True)
class Builtin(Type):
    category: Category
    bits: int = 0
    underlying: str = ""  # what a spelling such as `std::int64_t` stands for on this platform


@dataclass(frozen=True, kw_only=True)
class EnumType(Type):
    key: str  # into Declarations.enums


@dataclass(frozen=True, kw_only=True)
class RecordType(Type):
    key: str  # the canonical qualified name, the same in every module; into Declarations.records
    template: str = ""  # of an instance, without inline namespaces: "std::vector"
    arguments: tuple[Type | int | str, ...] = ()  # all of them, defaulted ones too, with packs expanded
    like: str = ""  # the standard template that a user's smart pointer acts as; its pointee is its first argument


@dataclass(frozen=True, kw_only=True)
class Pointer(Type):
    pointee: Type


@dataclass(frozen=True, kw_only=True)
class Reference(Type):
    referent: Type
    rvalue: bool = False


@dataclass(frozen=True, kw_only=True)
class Array(Type):
    """Also a parameter written `float v[3]`. The element carries the const."""

    element: Type
    length: int | None


@dataclass(frozen=True, kw_only=True)
class FunctionType(Type):
    result: Type
    parameters: tuple[Type, ...]
    variadic: bool = False
    noexcept: bool = False


@dataclass(frozen=True, kw_only=True)
class Unsupported(Type):
    what: str  # "a pointer to a member", "a va_list", "a SIMD vector", "a 128-bit integer"

"""What a header tells compilers about pointers and formats, in the words of our own annotations."""

import re
from collections.abc import Iterator, Sequence

from genbindings.model.declarations import Annotation, Default
from genbindings.parse.cursors import CType, Cursor, Kind, TypeKind
from genbindings.parse.native import clang

_NULLABILITY = {0: Annotation("not_null"), 1: Annotation("nullable")}  # by CXTypeNullabilityKind
_STRING = re.compile(r'"(?:\\.|[^"\\])*"')
_ATTRIBUTE = re.compile(r"(?:__attribute__\(\(|\[\[(?:gnu|clang)::)(\w+)(?:\(([^()]*)\))?")
_FORMATS = ("printf", "gnu_printf", "printf0", "syslog")
_NULLS = (123, 131)  # the cursors of __null and nullptr
_INTEGER_LITERAL, _LAMBDA = 106, 144
_EXPRESSIONS = range(100, 200)
_ALL_BITS = re.compile(r"(.*[)(]|[\w:]+\{)?(-1|~0)[uUlL]*[)}]?|.*\bnpos|.*numeric_limits<[^>]*>::max\(\)")


def _listed(printed: str) -> Iterator[tuple[str, list[str]]]:
    """Clang prints each attribute in one spelling, whatever macro it came from."""
    for name, arguments in _ATTRIBUTE.findall(_STRING.sub("", printed)):
        yield name, arguments.replace(",", " ").split()


def _printed(cursor: Cursor) -> str:
    return cursor.head(attributes=True) if clang.Cursor_hasAttrs(cursor) else ""


def _is_owner(type_: CType) -> bool:
    while type_.kind not in (TypeKind.POINTER, TypeKind.INVALID):
        declaration = type_.declaration()
        if declaration.name() == "owner" and declaration.parent().name() == "gsl":
            return True
        type_ = declaration.aliased()
    return False


def of_type(type_: CType, ownership: str = "") -> list[Annotation]:
    """`ownership` is the rule that a `gsl::owner` stands for in this place."""
    if type_.kind in (TypeKind.LVALUE_REFERENCE, TypeKind.RVALUE_REFERENCE):
        type_, ownership = clang.getPointeeType(type_), ""
    if type_.kind == TypeKind.POINTER:  # without sugar, as most are
        return []
    found = [_NULLABILITY[kind]] if (kind := clang.Type_getNullability(type_)) in _NULLABILITY else []
    if ownership and type_.canonical().kind == TypeKind.POINTER and _is_owner(type_):
        found.append(Annotation(ownership))
    return found


class FunctionAttributes:
    """Gathers those of a function's declarations. `whole` is about the function or its result."""

    def __init__(self, count: int) -> None:
        self.whole: list[Annotation] = []
        self.parameters: list[list[Annotation]] = [[] for _ in range(count)]

    def add(self, function: Cursor, parameters: Sequence[Cursor]) -> None:
        type_, printed = function.type(), _printed(function)
        # Compilers count from 1, and `this` is the first.
        first = 2 if function.kind in Kind.METHODS and not clang.CXXMethod_isStatic(function) else 1
        self.whole += of_type(clang.getResultType(type_), "gives_ownership")
        if type_.kind != TypeKind.FUNCTION and _is_bound_to_this(type_):
            self.whole.append(Annotation("views"))
        for found, parameter in zip(self.parameters, parameters, strict=True):
            found += of_type(parameter.type(), "takes_ownership")
            if own := _printed(parameter):
                printed = printed.replace(own, "", 1)
                found += _of_parameter(own, function.kind == Kind.CONSTRUCTOR, first)
        for name, arguments in _listed(printed):
            if name == "returns_nonnull":
                self.whole.append(Annotation("not_null"))
            elif name == "format" and arguments[0] in _FORMATS and int(arguments[1]) - first == len(parameters) - 1:
                self.whole.append(Annotation("printf_like"))
            elif name == "nonnull":
                pointers = (i for i, one in enumerate(parameters) if one.type().canonical().kind != TypeKind.RECORD)
                for index in [int(one) - first for one in arguments] or pointers:
                    self.parameters[index].append(Annotation("not_null"))


def _is_bound_to_this(function: CType) -> bool:
    """It is an attribute of the method's type, which spells its parameters without theirs."""
    return "lifetimebound" in function.spelling()


def _of_parameter(printed: str, constructs: bool, first: int) -> Iterator[Annotation]:
    for name, arguments in _listed(printed):
        if name == "nonnull":
            yield Annotation("not_null")
        elif name == "lifetimebound":
            yield Annotation("keep", "self") if constructs else Annotation("views")
        elif name == "lifetime_capture_by":
            for holder in map(int, arguments):  # counted from 0; `global` and `unknown` are negative
                position = holder + 2 - first
                yield Annotation("keep", "static" if holder < 0 else f"@{position}" if position else "self")


def default_of(parameter: Cursor) -> Default:
    value = clang.Cursor_getVarDeclInitializer(parameter)
    written = parameter.head(initializers=True).partition(" = ")[2]
    if _ALL_BITS.fullmatch(written):
        return Default.ALL_BITS
    return Default.NULL if _is_null(value, written) else Default.OTHER


def _is_null(value: Cursor, written: str) -> bool:
    """Looks through casts, braces, constructors and named constants."""
    if value.kind in _NULLS:
        return True
    if value.kind == _INTEGER_LITERAL:
        return bool(re.search(r"\b0[uUlL]*\W*$", written))
    named = clang.getCursorReferenced(value)
    if value.kind == Kind.NAME_EXPRESSION:
        constant = named.kind == Kind.VARIABLE and clang.isConstQualifiedType(named.type())
        inner = constant and clang.Cursor_getVarDeclInitializer(named)
        return bool(inner) and _is_null(inner, named.head(initializers=True))
    if value.kind == _LAMBDA or (value.kind == Kind.CALL and named.kind in Kind.FUNCTIONS - {Kind.CONSTRUCTOR}):
        return False
    operands = [child for child in value.children() if child.kind in _EXPRESSIONS]
    if not operands:
        return written.endswith(("()", "{}")) and not written.startswith("new ")
    return len(operands) == 1 and not written.startswith(("&", "new ")) and _is_null(operands[0], written)

"""libclang's cursors and types, as thin as the C structures themselves."""

from __future__ import annotations

from ctypes import PYFUNCTYPE, Structure, byref, c_int, c_uint, c_void_p, py_object
from typing import Any

from genbindings.parse.native import clang


class Kind:
    """CXCursorKind. Plain integers, since an Enum's members are slow to look up."""

    UNEXPOSED, STRUCT, UNION, CLASS, ENUM, FIELD, ENUMERATOR, FUNCTION, VARIABLE, PARAMETER = range(1, 11)
    TYPEDEF, METHOD, NAMESPACE, LINKAGE, CONSTRUCTOR, DESTRUCTOR, CONVERSION = range(20, 27)
    FUNCTION_TEMPLATE, CLASS_TEMPLATE, PARTIAL_SPECIALIZATION = 30, 31, 32
    USING_ENUM = 38  # libclang calls it an ENUM, so `children` lends it a kind from Objective-C
    USING, ALIAS, BASE = 35, 36, 44
    NAME_EXPRESSION, CALL = 101, 103
    UNIT, FINAL, OVERRIDE, ANNOTATE, PACKED, ALIAS_TEMPLATE, FRIEND = 350, 404, 405, 406, 408, 601, 603
    NODISCARD = 440

    RECORDS = frozenset({STRUCT, UNION, CLASS})
    TAGS = RECORDS | {ENUM}
    ALIASES = frozenset({TYPEDEF, ALIAS})
    METHODS = frozenset({METHOD, CONSTRUCTOR, CONVERSION})
    FUNCTIONS = METHODS | {FUNCTION, DESTRUCTOR}
    TRANSPARENT = frozenset({LINKAGE, UNEXPOSED})


class TypeKind:
    """CXTypeKind."""

    INVALID, UNEXPOSED = 0, 1
    POINTER, LVALUE_REFERENCE, RVALUE_REFERENCE, RECORD, ENUM, TYPEDEF = 101, 103, 104, 105, 106, 107
    FUNCTION, ARRAY, UNSIZED_ARRAY, AUTO, ELABORATED, ATTRIBUTED = 111, 112, 114, 118, 119, 163

    VOID, BOOL, NULLPTR, COMPLEX, MEMBER_POINTER, ATOMIC = 2, 3, 24, 100, 117, 177

    UNSIGNED = range(3, 13)
    CHARS, WIDE_CHARS, FLOATS = (4, 13), (6, 7, 15), (21, 22, 23)
    INTEGERS, INTEGERS_128 = (5, 8, 9, 10, 11, 14, 16, 17, 18, 19), (12, 20)
    EXTENDED_FLOATS, VECTORS = (30, 31, 32, 39, 40), (113, 176)


class CString(Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))

    def take(self) -> bytes:
        if not self.data:
            return b""
        content: bytes = clang.getCString(self)
        if self.flags:
            clang.disposeString(self)
        return content


def text(string: CString) -> str:
    return string.take().decode(errors="replace")


class SourceLocation(Structure):
    _fields_ = (("manager", c_void_p), ("options", c_void_p), ("offset", c_uint))

    def expand(self) -> tuple[int | None, int, int]:
        """The file's handle, the line and the column; for a macro's product, where the macro is used."""
        file, line, column = c_void_p(), c_uint(), c_uint()
        clang.getExpansionLocation(self, byref(file), byref(line), byref(column), None)
        return file.value, line.value, column.value


class SourceRange(Structure):
    _fields_ = (("manager", c_void_p), ("options", c_void_p), ("begin", c_uint), ("end", c_uint))


class Cursor(Structure):
    """False when null. It is valid only while its translation unit lives."""

    _fields_ = (("kind", c_int), ("flags", c_int), ("node", c_void_p), ("extra", c_void_p), ("unit", c_void_p))
    kind: int
    node: int
    extra: int | None  # tells expressions apart
    unit: int

    def __bool__(self) -> bool:
        return not 70 <= self.kind <= 73

    def name(self) -> str:
        return text(clang.getCursorSpelling(self))

    def identity(self) -> int:
        """The same for every redeclaration within one translation unit."""
        first: Cursor = clang.getCanonicalCursor(self)
        return first.node

    def symbol(self) -> str:
        """The same in every translation unit. A USR leaves a blank for a type that it cannot spell."""
        usr = text(clang.getCursorUSR(self))
        return f"{usr} {self.type().canonical().spelling()}" if " " in usr.partition("#")[2] else usr

    def type(self) -> CType:
        result: CType = clang.getCursorType(self)
        return result

    def aliased(self) -> CType:
        result: CType = clang.getTypedefDeclUnderlyingType(self)
        return result

    def parent(self) -> Cursor:
        result: Cursor = clang.getCursorSemanticParent(self)
        while result.kind in Kind.TRANSPARENT:
            result = clang.getCursorSemanticParent(result)
        return result

    def definition(self) -> Cursor:
        result: Cursor = clang.getCursorDefinition(self)
        return result

    def pattern(self) -> Cursor:
        """The template, or member of a template, that this was instantiated from or specialises."""
        result: Cursor = clang.getSpecializedCursorTemplate(self)
        return result

    def position(self) -> tuple[int | None, int, int]:
        location: SourceLocation = clang.getCursorLocation(self)
        return location.expand()

    def children(self) -> list[Cursor]:
        found: list[Cursor] = []
        clang.visitChildren(self, _COLLECT_CHILD, id(found))
        return found

    def references(self) -> list[Cursor]:
        """Every expression below this one that names or calls a declaration."""
        found: list[Cursor] = []
        clang.visitChildren(self, _COLLECT_REFERENCE, id(found))
        return found

    def descendants(self) -> list[Cursor]:
        found: list[Cursor] = []
        clang.visitChildren(self, _COLLECT_DESCENDANT, id(found))
        return found

    def named_by_using(self) -> list[Cursor]:
        overloads = clang.getCursorReferenced(self)
        return [clang.getOverloadedDecl(overloads, index) for index in range(clang.getNumOverloadedDecls(overloads))]

    def parameters(self) -> list[Cursor]:
        return [clang.Cursor_getArgument(self, index) for index in range(clang.Cursor_getNumArguments(self))]

    def as_function(self) -> Cursor:
        """libclang gives a method's template arguments only when its cursor claims to be a plain function."""
        return Cursor(Kind.FUNCTION, self.flags, self.node, self.extra, self.unit)

    def is_public(self) -> bool:
        return bool(clang.getCXXAccessSpecifier(self) <= 1)

    def is_deleted(self) -> bool:
        """Also true of what is marked unavailable."""
        return bool(clang.getCursorAvailability(self) == 2)

    def head(self, initializers: bool = False, attributes: bool = False) -> str:
        """The declaration as clang prints it, without a body. It shows what the C API has no question for."""
        policy = clang.getCursorPrintingPolicy(self)
        for option, omitted in ((6, not initializers), (17, True), (18, not attributes)):  # 17 is the body
            clang.PrintingPolicy_setProperty(policy, option, omitted)
        printed = text(clang.getCursorPrettyPrinted(self, policy))
        clang.PrintingPolicy_dispose(policy)
        return printed


class CType(Structure):
    _fields_ = (("kind", c_int), ("node", c_void_p), ("unit", c_void_p))
    kind: int
    node: int  # holds the qualifiers too, and differs between aliases of one type

    def spelling(self) -> str:
        return text(clang.getTypeSpelling(self))

    def canonical(self) -> CType:
        result: CType = clang.getCanonicalType(self)
        return result

    def declaration(self) -> Cursor:
        result: Cursor = clang.getTypeDeclaration(self)
        return result

    def size(self) -> int:
        """Negative when incomplete, dependent or not yet instantiated."""
        return int(clang.Type_getSizeOf(self))

    # Unlike `Cursor.children`, these three work on template instances.
    def methods(self) -> list[Cursor]:
        return self._collect(clang.visitCXXMethods)

    def fields(self) -> list[Cursor]:
        return self._collect(clang.Type_visitFields)

    def bases(self) -> list[Cursor]:
        return self._collect(clang.visitCXXBaseClasses)

    def _collect(self, visit: Any) -> list[Cursor]:
        found: list[Cursor] = []
        visit(self, _COLLECT_MEMBER, id(found))
        return found


_CONTINUE, _RECURSE = 1, 2


def _collect_child(cursor: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    if cursor.kind == Kind.ENUM and cursor.type().kind == TypeKind.INVALID:
        cursor.kind = Kind.USING_ENUM
    found.append(cursor)
    return _CONTINUE


def _collect_member(cursor: Cursor, found: list[Cursor]) -> int:
    found.append(cursor)
    return _CONTINUE


def _collect_reference(cursor: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    if Kind.NAME_EXPRESSION <= cursor.kind <= Kind.CALL:
        found.append(cursor)
    return _RECURSE


def _collect_descendant(cursor: Cursor, _parent: Cursor, found: list[Cursor]) -> int:
    found.append(cursor)
    return _RECURSE


_COLLECT_DESCENDANT = PYFUNCTYPE(c_int, Cursor, Cursor, py_object)(_collect_descendant)
_COLLECT_CHILD = PYFUNCTYPE(c_int, Cursor, Cursor, py_object)(_collect_child)
_COLLECT_MEMBER = PYFUNCTYPE(c_int, Cursor, py_object)(_collect_member)
_COLLECT_REFERENCE = PYFUNCTYPE(c_int, Cursor, Cursor, py_object)(_collect_reference)

STRUCTURES = {"C": Cursor, "T": CType, "S": CString, "L": SourceLocation, "R": SourceRange}

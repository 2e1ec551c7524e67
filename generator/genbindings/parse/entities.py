"""Reads functions, variables, enums and aliases from their cursors."""

import re
from collections.abc import Mapping, Sequence
from ctypes import byref, c_int
from dataclasses import replace
from typing import Any

from genbindings.model.declarations import (
    Access,
    Alias,
    Annotation,
    Declaration,
    Default,
    Enumeration,
    Enumerator,
    Function,
    FunctionKind,
    Parameter,
    Variable,
)
from genbindings.model.types import EnumType, FunctionType, Pointer, RecordType, Type, Unsupported
from genbindings.parse import attributes, spelling
from genbindings.parse.bodies.layouts import is_discrete
from genbindings.parse.bodies.syntax import constant
from genbindings.parse.cursors import CString, Cursor, Kind, TypeKind, text
from genbindings.parse.files import Files
from genbindings.parse.native import clang
from genbindings.parse.symbols import Linker
from genbindings.parse.tags import Scope, Tag
from genbindings.parse.types import Types, is_noexcept

_ACCESS = (Access.PUBLIC, Access.PUBLIC, Access.PROTECTED, Access.PRIVATE)
_REF_QUALIFIERS = ("", "&", "&&")
_DEPRECATED = 1
_TEMPLATES = frozenset({Kind.FUNCTION_TEMPLATE, Kind.CLASS_TEMPLATE, Kind.PARTIAL_SPECIALIZATION})
_DEPENDENT = Unsupported(spelling="", display="auto", what="a template's parameter")


def access_of(cursor: Cursor) -> Access:
    access: Access = _ACCESS[clang.getCXXAccessSpecifier(cursor)]
    return access


def attributes_of(cursor: Cursor) -> list[Cursor]:
    return cursor.children() if clang.Cursor_hasAttrs(cursor) or cursor.kind in _TEMPLATES else []


def _deprecation(cursor: Cursor) -> str | None:
    if clang.getCursorAvailability(cursor) != _DEPRECATED:
        return None
    flag, message = c_int(), CString()
    clang.getCursorPlatformAvailability(cursor, byref(flag), byref(message), None, None, None, 0)
    return text(message)


def _is_nodiscard(cursors: Sequence[Cursor]) -> bool:
    """Said of the function, or of the type that it returns by value."""
    result = clang.getResultType(cursors[0].type()).canonical().declaration()
    return any(
        child.kind == Kind.NODISCARD
        for one in (*cursors, result, result.pattern())
        if one
        for child in attributes_of(one)
    )


def _function_kind(cursor: Cursor, scope: Scope) -> FunctionKind:
    kind = clang.getTemplateCursorKind(cursor) if cursor.kind == Kind.FUNCTION_TEMPLATE else cursor.kind
    if kind == Kind.CONSTRUCTOR:
        return FunctionKind.CONSTRUCTOR
    if kind == Kind.CONVERSION:
        return FunctionKind.CONVERSION
    if kind == Kind.FUNCTION or not scope.parent:
        return FunctionKind.FREE
    return FunctionKind.STATIC if clang.CXXMethod_isStatic(cursor) else FunctionKind.METHOD


def copies_or_moves(cursor: Cursor) -> bool:
    if cursor.kind == Kind.CONSTRUCTOR:
        return bool(clang.CXXConstructor_isCopyConstructor(cursor) or clang.CXXConstructor_isMoveConstructor(cursor))
    return bool(clang.CXXMethod_isCopyAssignmentOperator(cursor) or clang.CXXMethod_isMoveAssignmentOperator(cursor))


class Entities:
    def __init__(
        self,
        files: Files,
        types: Types,
        redeclarations: Mapping[int, list[Cursor]],
        linker: Linker | None,
        has_consteval: bool,
    ) -> None:
        self.types = types
        self.linker = linker
        self._files = files
        self._redeclarations = redeclarations
        self.has_consteval = has_consteval
        self._key_uses: dict[str, int] = {}
        self.templates: dict[str, Cursor] = {}  # of functions, by key

    def annotations(self, cursors: Sequence[Cursor]) -> tuple[Annotation, ...]:
        found = {}
        for cursor in cursors:
            for child in attributes_of(cursor):
                if child.kind == Kind.ANNOTATE and (note := child.name()).startswith("gb:"):
                    name, _, argument = note.removeprefix("gb:").partition("=")
                    found[note] = Annotation(name, argument, self._files.locate(child)[0])
        return tuple(found.values())

    def declarations_of(self, cursor: Cursor) -> list[Cursor]:
        """The cursor, its other declarations, and the template's that it came from."""
        found = [cursor]
        found += (other for other in self._redeclarations.get(cursor.identity(), ()) if other.node != cursor.node)
        if pattern := cursor.pattern():
            found += self.declarations_of(pattern)
        return found

    def common(self, cursors: Sequence[Cursor], name: str, scope: Scope) -> dict[str, Any]:
        """The fields of `Declaration`."""
        location, counts = self._files.locate(cursors[0])
        comment, deprecated = "", None
        for cursor in cursors:
            comment = comment or self._files.comment_of(cursor)
            deprecated = _deprecation(cursor) if deprecated is None else deprecated
        return {
            "name": name,
            "location": location,
            "namespaces": scope.namespaces,
            "parent": scope.parent,
            "access": access_of(cursors[0]),
            "counts": counts,
            "comment": comment,
            "deprecated": deprecated,
            "annotations": self.annotations(cursors),
        }

    def bare(self, cursor: Cursor) -> Declaration:
        cursor = cursor.definition() or cursor
        scope = self.types.scope(cursor.parent())
        return Declaration(**self.common(self.declarations_of(cursor), cursor.name(), scope))

    def unique_key(self, key: str) -> str:
        uses = self._key_uses[key] = self._key_uses.get(key, 0) + 1
        return key if uses == 1 else f"{key} #{uses}"

    def function(self, cursor: Cursor, scope: Scope) -> Function:
        cursors = self.declarations_of(cursor)
        kind = _function_kind(cursor, scope)
        type_ = cursor.type()
        is_template = cursor.kind == Kind.FUNCTION_TEMPLATE
        result = _DEPENDENT if is_template else self.types.convert(clang.getResultType(type_))
        parameters, told = ((), ()) if is_template else self._parameters(cursors)
        name = cursor.name()
        if kind is FunctionKind.CONSTRUCTOR:
            name = name.partition("<")[0]
        elif kind is FunctionKind.CONVERSION:
            name = f"operator {result.display}"
        flags = self._method_flags(cursors, name, kind) if kind is not FunctionKind.FREE else {}
        listed = "<...>" if is_template else f"({', '.join(parameter.type.display for parameter in parameters)})"
        qualifiers = " const" * flags.get("const", False) + flags.get("ref_qualifier", "")
        key = self.unique_key(f"{scope.prefix.key}{name}{listed}{qualifiers}")
        if is_template:
            self.templates[key] = cursor
        return Function(
            **self.common(cursors, name, scope),
            **flags,
            key=key,
            symbol=cursor.symbol(),
            instantiated=bool(cursor.pattern()),
            kind=kind,
            callee=callee_of(name, kind, scope, result),
            parameters=parameters,
            attributes=told,
            result=result,
            nodiscard=_is_nodiscard(cursors),
            noexcept=is_noexcept(type_),
            variadic=clang.isFunctionTypeVariadic(type_) == 1,
            deleted=cursor.is_deleted(),
            uncallable=_why_uncallable(cursor) if self.has_consteval and not is_template else "",
            is_template=is_template,
            written_parameters=_written_parameters(cursor) if is_template else "",
            undefined=bool(self.linker and self.linker.lacks_function(cursor)),
        )

    def _method_flags(self, cursors: Sequence[Cursor], name: str, kind: FunctionKind) -> dict[str, Any]:
        cursor = cursors[0]
        flags: dict[str, Any] = {
            "const": bool(clang.CXXMethod_isConst(cursor)),
            "ref_qualifier": _REF_QUALIFIERS[clang.Type_getCXXRefQualifier(cursor.type())],
        }
        if kind in (FunctionKind.CONSTRUCTOR, FunctionKind.CONVERSION):
            flags["explicit"] = bool(clang.CXXMethod_isExplicit(cursor))
        if kind is FunctionKind.CONSTRUCTOR or name == "operator=":
            flags["copies_or_moves"] = copies_or_moves(cursor)
        if clang.CXXMethod_isVirtual(cursor):
            marks = {child.kind for child in attributes_of(cursor)}
            flags["virtual"] = True
            flags["volatile"] = _is_volatile(cursor)
            flags["pure"] = bool(clang.CXXMethod_isPureVirtual(cursor))
            flags["final"] = Kind.FINAL in marks
            flags["marked_override"] = Kind.OVERRIDE in marks
        return flags

    def _parameters(self, cursors: Sequence[Cursor]) -> tuple[tuple[Parameter, ...], tuple[Annotation, ...]]:
        """The parameters, and the function's own attributes."""
        lists = [cursors[0].parameters()]
        told = attributes.FunctionAttributes(len(lists[0]))
        told.add(cursors[0], lists[0])
        for other in cursors[1:]:
            is_template = other.kind == Kind.FUNCTION_TEMPLATE
            listed = [c for c in other.children() if c.kind == Kind.PARAMETER] if is_template else other.parameters()
            if len(listed) == len(lists[0]):  # a pack may have changed the count
                lists.append(listed)
                if not is_template:  # its instance has them all
                    told.add(other, listed)
        parameters = map(self._parameter, zip(*lists, strict=True), told.parameters)
        return tuple(parameters), tuple(dict.fromkeys(told.whole))

    def _parameter(self, cursors: Sequence[Cursor], told: Sequence[Annotation]) -> Parameter:
        type_ = self.types.convert(cursors[0].type())
        if isinstance(type_, FunctionType):
            type_ = spelling.respell(Pointer(spelling="", display="", pointee=type_))
        name = next(filter(None, (cursor.name() for cursor in cursors)), "")
        defaulted = next((cursor for cursor in cursors if clang.Cursor_getVarDeclInitializer(cursor)), None)
        default = Default.OTHER if defaulted is None else attributes.default_of(defaulted)
        number = constant(defaulted) if defaulted is not None and is_discrete(defaulted.type()) else None
        annotations = self.annotations(cursors)
        return Parameter(name, type_, defaulted is not None, annotations, tuple(dict.fromkeys(told)), default, number)

    def variable(self, cursor: Cursor, scope: Scope, type_: Type | None = None) -> Variable:
        """A static member or a namespace's variable. `type_` is given where the cursor is a template's."""
        cursors = self.declarations_of(cursor)
        name = cursor.name()
        type_ = type_ or self.types.convert(cursors[-1 if not cursor.pattern() else 0].type())
        initialised = bool(clang.Cursor_getVarDeclInitializer(cursor))
        constant_only = bool(scope.parent) and initialised and not cursor.definition()
        return Variable(
            **self.common(cursors, name, scope),
            type=type_,
            expression=scope.prefix.spelling + name if scope.nameable else "",
            attributes=tuple(attributes.of_type(cursor.type())),
            constant_only=constant_only,
            per_thread=bool(clang.getCursorTLSKind(cursor)),
            undefined=bool(self.linker and self.linker.lacks_variable(cursor)),
        )

    def field(self, cursor: Cursor, scope: Scope, in_union: bool, packed: bool) -> Variable:
        name = cursor.name()
        width = clang.getFieldDeclBitWidth(cursor)
        return Variable(
            **self.common([cursor], name, scope),
            type=self.types.convert(cursor.type()),
            attributes=tuple(attributes.of_type(cursor.type())),
            expression=name,
            is_field=True,
            bits=width if width >= 0 else None,
            in_union=in_union,
            packed=packed and width < 0,
        )

    def alias(self, cursor: Cursor, scope: Scope) -> Alias | None:
        if cursor.aliased().canonical().kind not in (TypeKind.RECORD, TypeKind.ENUM):
            return None
        target = self.types.convert(cursor.aliased())
        if not isinstance(target, RecordType | EnumType):
            return None
        common = self.common(self.declarations_of(cursor), cursor.name(), scope)
        return Alias(**common, target=target)

    def tag_declarations(self, tag: Tag) -> list[Cursor]:
        cursors = self.declarations_of(tag.cursor)
        source = tag.source()
        if source.node != tag.cursor.node:
            cursors.insert(0, source)  # an instance's own location is wherever it was first declared
        return cursors

    def enumeration(self, tag: Tag) -> Enumeration:
        cursor = tag.cursor
        unsigned = clang.getEnumDeclIntegerType(cursor).canonical().kind in TypeKind.UNSIGNED
        value_of = clang.getEnumConstantDeclUnsignedValue if unsigned else clang.getEnumConstantDeclValue
        values = tuple(
            Enumerator(
                child.name(),
                value_of(child),
                self._files.locate(child)[0],
                self._files.comment_of(child),
                _deprecation(child),
                self.annotations([child]),
            )
            for child in cursor.children()
            if child.kind == Kind.ENUMERATOR and not child.is_deleted()
        )
        scoped = bool(clang.EnumDecl_isScoped(cursor))
        return Enumeration(
            **self.common(self.declarations_of(cursor), tag.plain_name, tag.scope),
            key=tag.key,
            spelling=tag.name.spelling,
            scoped=scoped,
            fixed=scoped or " : " in cursor.head().partition("{")[0],
            values=values,
        )


def callee_of(name: str, kind: FunctionKind, scope: Scope, result: Type) -> str:
    if kind is FunctionKind.METHOD:
        return name
    if kind is FunctionKind.CONVERSION:
        return f"operator {'const ' * result.const}{result.spelling}"
    if not scope.nameable:
        return ""
    return (
        scope.prefix.spelling.removesuffix("::") if kind is FunctionKind.CONSTRUCTOR else scope.prefix.spelling + name
    )


def with_distinct_parameters(function: Function) -> Function:
    """Those of a pack share one name."""
    names = [one.name for one in function.parameters]
    parameters = tuple(
        replace(one, name=f"{one.name}{index}") if one.name and names.count(one.name) > 1 else one
        for index, one in enumerate(function.parameters, 1)
    )
    return replace(function, parameters=parameters)


def _written_parameters(template: Cursor) -> str:
    shown = text(clang.getCursorDisplayName(template)).removeprefix(template.name())
    return re.sub(r" (?=[&*])", "", shown.partition("(")[2].removesuffix(")"))


def _is_volatile(method: Cursor) -> bool:
    """The C API has no question for this. A method's USR ends in a digit that holds its qualifiers' bits."""
    return bool(re.search(r"#[4-7]&*$", text(clang.getCursorUSR(method))))


def _why_uncallable(function: Cursor) -> str:
    head = function.head()
    if re.search(r"\bconsteval ", head):
        return "it is consteval, so it cannot be called at run time"
    return "it has an explicit object parameter" if re.search(r"\(this \w", head) else ""

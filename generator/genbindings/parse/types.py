"""Converts clang's types to the model's, and names the classes and enums in them."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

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
    Unsupported,
)
from genbindings.parse import spelling
from genbindings.parse.cursors import CType, Cursor, Kind, TypeKind, text
from genbindings.parse.native import clang
from genbindings.parse.tags import Argument, Name, Scope, Tag
from genbindings.parse.unit import file_name

_CATEGORIES = {
    TypeKind.VOID: Category.VOID,
    TypeKind.BOOL: Category.BOOL,
    TypeKind.NULLPTR: Category.NULLPTR,
    **dict.fromkeys(TypeKind.CHARS, Category.CHAR),
    **dict.fromkeys(TypeKind.WIDE_CHARS, Category.WIDE_CHAR),
    **dict.fromkeys(TypeKind.INTEGERS, Category.INTEGER),
    **dict.fromkeys(TypeKind.FLOATS, Category.FLOAT),
}
_UNSUPPORTED = {
    **dict.fromkeys(TypeKind.INTEGERS_128, "a 128-bit integer"),
    **dict.fromkeys(TypeKind.EXTENDED_FLOATS, "an extended floating-point type"),
    **dict.fromkeys(TypeKind.VECTORS, "a SIMD vector"),
    TypeKind.COMPLEX: "a C complex number",
    TypeKind.MEMBER_POINTER: "a pointer to a member",
    TypeKind.ATOMIC: "a C atomic",
    TypeKind.AUTO: "a type that is not deduced yet",
}
_PORTABLE = re.compile(r"u?int(_least|_fast)?(8|16|32|64)_t|u?int(ptr|max)_t|size_t|ptrdiff_t")
_VA_LIST = re.compile(r"(const )?(struct )?(std::)?(__va_list_tag ?(\*|\[1\])|__va_list)")
_NOEXCEPT = (1, 4, 9)  # throw(), noexcept, __declspec(nothrow)
_COMPUTED_NOEXCEPT = 5
_INTEGRAL_ARGUMENT = 4
_GLOBAL = Scope(Name("", "::", "::", ""))
_KEYWORDS = {Kind.STRUCT: "struct", Kind.UNION: "union", Kind.CLASS: "class", Kind.ENUM: "enum"}


def keyword(cursor: Cursor) -> str:
    return _KEYWORDS.get(cursor.kind, "class")


def is_noexcept(function: CType) -> bool:
    kind = clang.getExceptionSpecificationType(function)
    return kind in _NOEXCEPT or (kind == _COMPUTED_NOEXCEPT and function.canonical().spelling().endswith("noexcept"))


def mentioned_keys(type_: Argument) -> Iterator[str]:
    """The classes in a type, leaving out those among template arguments."""
    if isinstance(type_, RecordType):
        yield type_.key
    elif isinstance(type_, Pointer):
        yield from mentioned_keys(type_.pointee)
    elif isinstance(type_, Reference):
        yield from mentioned_keys(type_.referent)
    elif isinstance(type_, Array):
        yield from mentioned_keys(type_.element)
    elif isinstance(type_, FunctionType):
        for part in (type_.result, *type_.parameters):
            yield from mentioned_keys(part)


def _aliases(type_: CType) -> Iterator[tuple[str, CType]]:
    """Peels aliases off a type one by one, giving each one's name and what it stands for."""
    while True:
        while type_.kind == TypeKind.ATTRIBUTED:
            type_ = clang.Type_getModifiedType(type_)
            yield "", type_
        if type_.kind == TypeKind.ELABORATED:
            type_ = clang.Type_getNamedType(type_)
        declaration = type_.declaration()
        if declaration.kind not in Kind.ALIASES:
            # libclang does not expose a type that came through a using-declaration, as `std::int64_t` does.
            if type_.kind == TypeKind.UNEXPOSED:
                yield type_.spelling().removeprefix("const ").removeprefix("::").removeprefix("std::"), type_
            return
        type_ = declaration.aliased()
        owner = declaration.parent()
        is_standard = owner.kind == Kind.UNIT or owner.name() in ("std", "__1")
        yield declaration.name() if is_standard else "", type_


def _structure(type_: CType, canonical: CType) -> CType:
    """The pointer, array or function behind any aliases, with its own parts still as they were written."""
    if type_.kind == canonical.kind:
        return type_
    return next((inner for _, inner in _aliases(type_) if inner.kind == canonical.kind), canonical)


def _holder_of(unnamed: Cursor) -> Cursor | None:
    """The field or variable whose type, or whose elements' type, is this one."""
    if clang.Cursor_isAnonymousRecordDecl(unnamed):
        return None
    parent = unnamed.parent()
    for holder in (*(parent.type().fields() if parent.kind in Kind.RECORDS else ()), *parent.children()):
        if holder.kind in (Kind.FIELD, Kind.VARIABLE):
            type_ = holder.type().canonical()
            const = clang.isConstQualifiedType(type_)
            while type_.kind == TypeKind.ARRAY:
                type_ = clang.getArrayElementType(type_)
            if not const and type_.declaration().node == unnamed.node:
                return holder
    return None


class Types:
    """`tags` gathers every class and enum met so far, from whichever translation unit."""

    def __init__(self, value_names: set[tuple[tuple[str, ...], str]]) -> None:
        self.tags: dict[str, Tag] = {}
        self._value_names = value_names
        self._converted: dict[int, Type] = {}
        self._tags_by_node: dict[int, Tag] = {}
        self._scopes: dict[int, Scope] = {}

    def convert(self, type_: CType) -> Type:
        converted = self._converted.get(type_.node)
        if converted is None:
            converted = self._converted[type_.node] = self._convert(type_)
        return converted

    def _convert(self, type_: CType) -> Type:
        canonical = type_.canonical()
        const, volatile = clang.isConstQualifiedType(canonical), clang.isVolatileQualifiedType(canonical)
        printed = clang.getUnqualifiedType(canonical).spelling()
        converted: Type
        if "va_list" in printed and _VA_LIST.fullmatch(printed):
            converted = Unsupported(spelling="", display="va_list", what="a va_list")
        elif canonical.kind in _CATEGORIES or printed == "char8_t":
            converted = self._builtin(type_, canonical, printed)
        elif canonical.kind in (TypeKind.RECORD, TypeKind.ENUM):
            converted = self._tag_type(type_, canonical)
        elif compound := self._compound(_structure(type_, canonical), canonical):
            converted = compound
        else:
            what = _UNSUPPORTED.get(canonical.kind, "a type with no Lua counterpart")
            written = printed if canonical.kind in (12, 20) else ""
            converted = Unsupported(spelling=written, display=printed, what=what)
        return spelling.qualify(converted, bool(const), bool(volatile))

    def _builtin(self, type_: CType, canonical: CType, printed: str) -> Builtin:
        category = _CATEGORIES.get(canonical.kind, Category.WIDE_CHAR)
        name = "std::nullptr_t" if category is Category.NULLPTR else printed
        if category is Category.INTEGER and type_.node != canonical.node:
            name = next((f"std::{alias}" for alias, _ in _aliases(type_) if _PORTABLE.fullmatch(alias)), printed)
        bits = max(canonical.size(), 0) * 8
        underlying = printed if name != printed else ""
        return Builtin(spelling=name, display=name, category=category, bits=bits, underlying=underlying)

    def _compound(self, type_: CType, canonical: CType) -> Type | None:
        blank: dict[str, Any] = {"spelling": "", "display": ""}
        kind = canonical.kind
        result: Type
        if kind == TypeKind.POINTER:
            result = Pointer(pointee=self.convert(clang.getPointeeType(type_)), **blank)
        elif kind in (TypeKind.LVALUE_REFERENCE, TypeKind.RVALUE_REFERENCE):
            referent = self.convert(clang.getPointeeType(type_))
            referent = referent.referent if isinstance(referent, Reference) else referent
            result = Reference(referent=referent, rvalue=kind == TypeKind.RVALUE_REFERENCE, **blank)
        elif kind in (TypeKind.ARRAY, TypeKind.UNSIZED_ARRAY):
            length = clang.getArraySize(canonical) if kind == TypeKind.ARRAY else None
            result = Array(element=self.convert(clang.getArrayElementType(type_)), length=length, **blank)
        elif kind == TypeKind.FUNCTION:
            count = clang.getNumArgTypes(canonical)
            result = FunctionType(
                result=self.convert(clang.getResultType(type_)),
                parameters=tuple(self._adjusted_parameter(type_, canonical, index) for index in range(count)),
                variadic=bool(clang.isFunctionTypeVariadic(canonical)),
                noexcept=is_noexcept(canonical),
                **blank,
            )
        else:
            return None
        return spelling.respell(result)

    def _adjusted_parameter(self, function: CType, canonical: CType, index: int) -> Type:
        """In a function's type an array is a pointer, and a top-level const is gone."""
        return self._as_written(clang.getArgType(function, index), clang.getArgType(canonical, index))

    def _as_written(self, written: CType, canonical: CType) -> Type:
        same = written.kind != TypeKind.INVALID and written.canonical().node == canonical.node
        return self.convert(written if same else canonical)

    def _tag_type(self, type_: CType, canonical: CType) -> Type:
        tag = self.tag(canonical.declaration())
        name = tag.name
        if canonical.kind == TypeKind.ENUM:
            return EnumType(spelling=name.spelling, display=name.display, key=tag.key)
        arguments = tag.arguments
        if tag.template and type_.node != canonical.node:
            arguments = self._arguments_as_written(tag, type_, canonical)
            if arguments != tag.arguments:
                texts = spelling.template_arguments(text(clang.getCursorDisplayName(tag.cursor)))
                name = self._name(canonical.declaration(), tag.plain_name, tag.scope, arguments, texts)
        return RecordType(
            spelling=name.spelling, display=name.display, key=tag.key, template=tag.template, arguments=arguments
        )

    def _arguments_as_written(self, tag: Tag, type_: CType, canonical: CType) -> tuple[Argument, ...]:
        """Keeps `std::int64_t` in `std::vector<std::int64_t>`."""
        argument_at = clang.Type_getTemplateArgumentAsType
        return tuple(
            self._as_written(argument_at(type_, index), argument_at(canonical, index))
            if isinstance(argument, Type) and index < tag.written
            else argument
            for index, argument in enumerate(tag.arguments)
        )

    def _arguments(self, cursor: Cursor, texts: Sequence[str]) -> tuple[Argument, ...]:
        canonical = cursor.type().canonical()
        arguments: list[Argument] = []
        for index in range(clang.Type_getNumTemplateArguments(canonical)):
            type_ = clang.Type_getTemplateArgumentAsType(canonical, index)
            printed = texts[index] if index < len(texts) else ""
            if type_.kind != TypeKind.INVALID:
                arguments.append(self.convert(type_))
            elif number := re.fullmatch(r"(-?\d+)[UL]*", printed):
                arguments.append(int(number[1]))
            elif clang.Cursor_getTemplateArgumentKind(cursor, index) == _INTEGRAL_ARGUMENT:
                arguments.append(clang.Cursor_getTemplateArgumentValue(cursor, index))
            else:
                arguments.append(printed)
        return tuple(arguments)

    def tag(self, cursor: Cursor) -> Tag:
        identity = cursor.identity()
        tag = self._tags_by_node.get(identity)
        if tag is None:
            met = self._new_tag(cursor.definition() or cursor)
            tag = self._tags_by_node[identity] = self.tags.setdefault(met.key, met)
            if tag is not met and met.is_complete() and not tag.is_complete():
                tag.move_to(met.cursor)  # a probe has instantiated it on the way to something else
        return tag

    def _new_tag(self, cursor: Cursor) -> Tag:
        scope = self.scope(cursor.parent())
        plain = cursor.name()
        if not plain.replace("$", "_").isidentifier():
            return Tag(cursor, self._unnamed(cursor, scope), "", scope)
        if cursor.kind == Kind.ENUM or clang.Cursor_getNumTemplateArguments(cursor) < 0:
            return Tag(cursor, self._name(cursor, plain, scope, None, ()), plain, scope)
        texts = spelling.template_arguments(text(clang.getCursorDisplayName(cursor)))
        arguments = self._arguments(cursor, texts)
        outer = (scope.parent,) if scope.parent else scope.namespaces
        name = self._name(cursor, plain, scope, arguments, texts)
        return Tag(cursor, name, plain, scope, "::".join((*outer, plain)), arguments, len(texts))

    def _name(
        self, cursor: Cursor, plain: str, scope: Scope, arguments: Sequence[Argument] | None, texts: Sequence[str]
    ) -> Name:
        own = Name(plain, plain, plain, plain)
        if arguments is not None:
            own = spelling.instance(plain, arguments, texts, self.tags, scope.standard)
        name = spelling.within(scope, own)
        if not cursor.is_public():
            alias = self._public_alias(cursor) if scope.nameable else ""
            return replace(name, spelling=alias and scope.prefix.spelling + alias)
        if name.spelling and self._is_hidden(cursor, plain, scope):
            elaborated = f"{keyword(cursor)} {name.spelling}"
            return replace(name, spelling=elaborated, unchecked=elaborated)
        return name

    def _is_hidden(self, cursor: Cursor, plain: str, scope: Scope) -> bool:
        """A function or variable of the same name wins, unless the type's keyword is written."""
        if scope.parent:
            return any(field.name() == plain for field in cursor.parent().type().fields())
        return (scope.namespaces, plain) in self._value_names

    def _public_alias(self, cursor: Cursor) -> str:
        targets = {cursor.identity(), (cursor.pattern() or cursor).identity()}
        for member in self.tag(cursor.parent()).children() if cursor.parent().kind in Kind.RECORDS else ():
            if member.kind in Kind.ALIASES and member.is_public():
                target = member.aliased().canonical()
                declaration = target.declaration()
                if declaration and declaration.identity() in targets and not clang.isConstQualifiedType(target):
                    return member.name()
        return ""

    def _unnamed(self, cursor: Cursor, scope: Scope) -> Name:
        """An unnamed type is spelled through one of its enumerators, or through a variable of that type."""
        display = f"{scope.prefix.display}(unnamed {keyword(cursor)})"
        if first := next((child for child in cursor.children() if child.kind == Kind.ENUMERATOR), None):
            return spelling.through(scope, first.name(), display, cursor.is_public())
        if holder := _holder_of(cursor):
            is_array = holder.type().canonical().kind == TypeKind.ARRAY
            return spelling.through(scope, holder.name(), display, holder.is_public(), is_array)
        file, line, column = cursor.position()
        key = f"{scope.prefix.key}(unnamed at {os.path.basename(file_name(file))}:{line}:{column})"
        while key in self.tags and self.tags[key].cursor.unit == cursor.unit:  # one macro made several
            key += "'"
        return Name(key, "", "", display)

    def scope(self, cursor: Cursor) -> Scope:
        scope = self._scopes.get(cursor.node)
        if scope is None:
            scope = self._scopes[cursor.node] = self._new_scope(cursor)
        return scope

    def _new_scope(self, cursor: Cursor) -> Scope:
        if cursor.kind == Kind.UNIT or not cursor:
            return _GLOBAL
        outer = self.scope(cursor.parent())
        if cursor.kind == Kind.NAMESPACE:
            return spelling.namespace(outer, cursor.name(), bool(clang.Cursor_isInlineNamespace(cursor)))
        if cursor.kind not in Kind.RECORDS:  # a function's body or a template
            label = f"{outer.prefix.key}{text(clang.getCursorDisplayName(cursor))}::"
            return replace(outer, prefix=Name(label, "", "", label), nameable=False, reachable=False)
        if clang.Cursor_isAnonymousRecordDecl(cursor):
            return outer
        return spelling.members_of(self.tag(cursor))

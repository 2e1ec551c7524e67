"""Reads a class and its members."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from genbindings.model.declarations import Access, Alias, Base, Declaration, Function, Record, Variable
from genbindings.model.types import Unsupported
from genbindings.parse import spelling
from genbindings.parse.cursors import CType, Cursor, Kind, TypeKind
from genbindings.parse.entities import Entities, access_of, attributes_of
from genbindings.parse.native import clang
from genbindings.parse.tags import Scope, Tag
from genbindings.parse.types import keyword

_TYPE_NAMES = Kind.TAGS | Kind.ALIASES | {Kind.CLASS_TEMPLATE, Kind.ALIAS_TEMPLATE}
UNKNOWN = Unsupported(spelling="", display="auto", what="a type that depends on its template")


@dataclass(frozen=True)
class Using:
    """A using-declaration in a class."""

    name: str  # "" for inherited constructors
    access: Access
    owners: tuple[str, ...]  # keys of the classes that declare what it names; unknown in a template


@dataclass
class Members:
    functions: list[Function] = field(default_factory=list)
    variables: list[Variable] = field(default_factory=list)
    type_names: set[str] = field(default_factory=set)
    usings: list[Using] = field(default_factory=list)
    nested: list[Tag] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)
    friends: list[Cursor] = field(default_factory=list)  # for an instance, as its template has them
    templates: list[Cursor] = field(default_factory=list)
    class_templates: list[Declaration] = field(default_factory=list)
    # An instance's enums have no cursor until a probe names one enumerator of each.
    enumerators: list[str] = field(default_factory=list)


def written_methods(tag: Tag) -> list[Cursor]:
    """Methods, constructors and the destructor, without the implicit ones and without templates."""
    if tag.is_instantiated():
        return [method for method in tag.type().methods() if method.pattern()]
    return [child for child in tag.children() if child.kind in Kind.FUNCTIONS]


def read_record(tag: Tag, entities: Entities) -> Record:
    """Without members and traits."""
    complete = tag.is_complete()
    bases = tuple(
        Base(entities.types.tag(base.type().canonical().declaration()).key, access_of(base), _is_virtual(base))
        for base in (tag.type().bases() if complete else ())
    )
    common = entities.common(entities.tag_declarations(tag), tag.plain_name, tag.scope)
    common["counts"] = common["counts"] and not tag.scope.standard
    return Record(
        **common,
        key=tag.key,
        symbol=tag.cursor.symbol(),
        spelling=tag.name.spelling,
        complete=complete,
        keyword=keyword(tag.cursor),
        standard=tag.scope.standard,
        template=tag.template,
        arguments=tag.arguments,
        bases=bases,
    )


def _is_virtual(base: Cursor) -> bool:
    return bool(clang.isVirtualBase(base))


def read_fields(tag: Tag, entities: Entities) -> list[Variable]:
    layout = _Layout(clang.Type_getAlignOf(tag.type()), 0, tag.cursor.kind == Kind.UNION)
    return list(_fields(tag.type(), spelling.members_of(tag), entities, layout))


def read_members(tag: Tag, entities: Entities) -> Members:
    scope = spelling.members_of(tag)
    members = Members()
    for method in written_methods(tag):
        if method.kind != Kind.DESTRUCTOR and (method.is_public() or not scope.standard):
            members.functions.append(entities.function(method, scope))
    members.variables += read_fields(tag, entities)
    instantiated = tag.is_instantiated()
    for child in tag.children():
        if child.kind not in Kind.FUNCTIONS and (child.is_public() or not scope.standard):
            _read_other(child, scope, entities, members, instantiated)
    return members


def _read_other(child: Cursor, scope: Scope, entities: Entities, members: Members, instantiated: bool) -> None:
    kind = child.kind
    if kind in _TYPE_NAMES and child.name().isidentifier():
        members.type_names.add(child.name())
    if kind == Kind.FUNCTION_TEMPLATE:
        members.functions.append(entities.function(child, scope))
        members.templates.append(child)
    elif kind == Kind.VARIABLE:
        dependent = instantiated and _is_dependent(child.type())
        members.variables.append(entities.variable(child, scope, UNKNOWN if dependent else None))
    elif kind == Kind.USING:
        members.usings.append(_using(child, entities, instantiated))
    elif kind == Kind.FRIEND:
        friends = (friend for friend in child.children() if friend.kind in (Kind.FUNCTION, Kind.FUNCTION_TEMPLATE))
        members.friends += (friend for friend in friends if friend.parent().kind in (Kind.NAMESPACE, Kind.UNIT))
    elif instantiated:
        if kind == Kind.ENUM and child.is_public():
            first = next((value.name() for value in child.children() if value.kind == Kind.ENUMERATOR), "")
            if first:
                members.enumerators.append(f"{child.name()}::{first}" if clang.EnumDecl_isScoped(child) else first)
    elif kind in Kind.TAGS and not clang.Cursor_isAnonymousRecordDecl(child):
        if child.parent().kind in Kind.RECORDS:  # `struct X* p;` declares X outside the class
            members.nested.append(entities.types.tag(child))
    elif kind in Kind.ALIASES and child.is_public():
        members.aliases += filter(None, [entities.alias(child, scope)])
    elif kind == Kind.CLASS_TEMPLATE:
        members.class_templates.append(entities.bare(child))
        members.templates.append(child)


def _is_dependent(type_: CType) -> bool:
    """Only a type made of builtins is sure to be the same in every instance."""
    canonical = type_.canonical()
    while canonical.kind in (TypeKind.POINTER, TypeKind.ARRAY):
        part = clang.getPointeeType if canonical.kind == TypeKind.POINTER else clang.getArrayElementType
        canonical = part(canonical)
    return not TypeKind.UNEXPOSED < canonical.kind < 25


@dataclass(frozen=True)
class _Layout:
    alignment: int  # of the whole class
    offset: int  # in bits
    in_union: bool
    access: Access = Access.PUBLIC


def _is_marked_packed(cursor: Cursor) -> bool:
    return any(one.kind == Kind.PACKED for one in attributes_of(cursor))


def _fields(record: CType, scope: Scope, entities: Entities, layout: _Layout) -> Iterator[Variable]:
    all_packed = _is_marked_packed(record.declaration())
    # Packing of any kind is an attribute. libclang takes exponential time over an offset, so none is asked for in vain.
    may_pack = clang.Cursor_hasAttrs(record.declaration())
    for cursor in record.fields():
        type_ = cursor.type().canonical()
        offset = layout.offset + (clang.Cursor_getOffsetOfField(cursor) if may_pack or _is_marked_packed(cursor) else 0)
        access = access_of(cursor) if layout.access is Access.PUBLIC else layout.access
        if type_.kind == TypeKind.RECORD and clang.Cursor_isAnonymousRecordDecl(type_.declaration()):
            in_union = layout.in_union or type_.declaration().kind == Kind.UNION
            yield from _fields(type_, scope, entities, _Layout(layout.alignment, offset, in_union, access))
        elif cursor.name() and (access is Access.PUBLIC or not scope.standard):
            is_reference = type_.kind in (TypeKind.LVALUE_REFERENCE, TypeKind.RVALUE_REFERENCE)
            needed = 1 if is_reference else max(clang.Type_getAlignOf(type_), 1)
            # GCC binds no reference to what is declared packed, even where it happens to be aligned.
            declared = all_packed or _is_marked_packed(cursor)
            packed = needed > layout.alignment or offset % (needed * 8) != 0 or (declared and needed > 1)
            variable = entities.field(cursor, scope, layout.in_union, packed)
            yield variable if variable.access is access else replace(variable, access=access)


def _using(cursor: Cursor, entities: Entities, instantiated: bool) -> Using:
    targets = cursor.named_by_using()
    name = cursor.name()
    # Inherited constructors bear the class's own name or, in a template, the spelling of the base's type.
    if name == cursor.parent().name() or not (name.isidentifier() or name.startswith("operator")):
        name = ""
    parents = [] if instantiated else [target.parent() for target in targets]
    owners = (entities.types.scope(parent).parent for parent in parents if parent.kind in Kind.RECORDS)
    return Using(name, access_of(cursor), tuple(dict.fromkeys(owners)))

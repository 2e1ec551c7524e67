"""What a class's declarations say about making, copying and destroying it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum

from genbindings.model.declarations import Access, Traits
from genbindings.model.types import Array, RecordType, Reference, Type, Unsupported
from genbindings.parse.cursors import Cursor, Kind
from genbindings.parse.entities import access_of, attributes_of
from genbindings.parse.members import written_methods
from genbindings.parse.native import clang
from genbindings.parse.tags import Tag
from genbindings.parse.types import Types


class Operation(Enum):
    """The value is the field of `Traits`, where there is one."""

    MAKE = "default_constructible"
    COPY = "copyable"
    MOVE = "movable"
    ASSIGN = "assignable"
    DESTROY = "destructible"
    MOVE_ASSIGN = "move assignment"


@dataclass(frozen=True)
class Special:
    """A special member that the class declares."""

    access: Access
    deleted: bool
    defaulted: bool
    inline: bool
    virtual: bool


@dataclass
class Shape:
    bases: list[Type] = field(default_factory=list)
    fields: list[Type] = field(default_factory=list)
    specials: dict[Operation, Special] = field(default_factory=dict)
    has_constructors: bool = False
    has_virtuals: bool = False
    has_hidden_parts: bool = False  # a base or field that is not public
    allocators: set[str] = field(default_factory=set)  # its own operator new and delete
    subtle: bool = False  # only overload resolution can tell what it allows

    def parts(self) -> list[Type]:
        return [innermost(part) for part in (*self.bases, *self.fields)]

    def moves_by_copy(self) -> bool:
        return Operation.MOVE not in self.specials and bool(self.specials.keys() - {Operation.MAKE})


def innermost(type_: Type) -> Type:
    while isinstance(type_, Array):
        type_ = type_.element
    return type_


def _operation(method: Cursor, name: str) -> Operation | None:
    if method.kind == Kind.DESTRUCTOR:
        return Operation.DESTROY
    if method.kind == Kind.CONSTRUCTOR:
        if clang.CXXConstructor_isCopyConstructor(method):
            return Operation.COPY
        if clang.CXXConstructor_isMoveConstructor(method):
            return Operation.MOVE
        return Operation.MAKE if clang.CXXConstructor_isDefaultConstructor(method) else None
    if name == "operator=":
        if clang.CXXMethod_isCopyAssignmentOperator(method):
            return Operation.ASSIGN
        return Operation.MOVE_ASSIGN if clang.CXXMethod_isMoveAssignmentOperator(method) else None
    return None


def _add_method(shape: Shape, method: Cursor) -> None:
    name = method.name()
    virtual = bool(clang.CXXMethod_isVirtual(method))
    shape.has_virtuals |= virtual
    shape.has_constructors |= method.kind == Kind.CONSTRUCTOR
    if name in ("operator new", "operator delete"):
        shape.allocators.add(name)
    operation = _operation(method, name)
    if operation is None:
        return
    shape.subtle |= operation in shape.specials
    if operation in (Operation.COPY, Operation.ASSIGN, Operation.MOVE):
        source = method.parameters()[0].type().canonical()
        takes_const = clang.isConstQualifiedType(clang.getPointeeType(source))
        shape.subtle |= operation is not Operation.MOVE and not takes_const
        shape.subtle |= bool(clang.CXXMethod_isExplicit(method) or clang.Type_getCXXRefQualifier(method.type()))
    shape.specials[operation] = Special(
        access_of(method),
        method.is_deleted(),
        bool(clang.CXXMethod_isDefaulted(method)),
        bool(clang.Cursor_isFunctionInlined(method)),
        virtual,
    )


def read_shape(tag: Tag, types: Types) -> Shape:
    shape = Shape(subtle=tag.is_instantiated() or tag.cursor.name().startswith("(lambda"))
    for base in tag.type().bases():
        shape.bases.append(types.convert(base.type()))
        shape.has_hidden_parts |= not base.is_public()
        shape.subtle |= bool(clang.isVirtualBase(base))
    for member in tag.type().fields():
        shape.fields.append(types.convert(member.type()))
        shape.has_hidden_parts |= not member.is_public()
    for method in written_methods(tag):
        _add_method(shape, method)
    for child in tag.children():
        if child.kind == Kind.USING:
            shape.subtle = True
        elif child.kind == Kind.FUNCTION_TEMPLATE:
            shape.subtle |= clang.getTemplateCursorKind(child) == Kind.CONSTRUCTOR or child.name() == "operator="
            shape.allocators.update({child.name()} & {"operator new", "operator delete"})
    return shape


def is_regular(traits: Traits) -> bool:
    return all((traits.default_constructible, traits.copyable, traits.movable, traits.assignable, traits.destructible))


def evident_traits(tag: Tag, shape: Shape, as_part: Callable[[str], Traits | None]) -> Traits | None:
    """The standard traits of a class whose parts all allow everything, so that its own declarations decide.

    `as_part` gives the traits of a base or field, or None if it may restrict the class that holds it.
    """
    parts = shape.parts()
    if shape.subtle or shape.allocators:
        return None
    if any(part.const or part.volatile or isinstance(part, Reference | Unsupported) for part in parts):
        return None
    found = [as_part(part.key) for part in parts if isinstance(part, RecordType)]
    inner = [traits for traits in found if traits]
    trivial_parts = all(traits.trivially_copyable for traits in inner)
    if len(inner) < len(found) or (tag.cursor.kind == Kind.UNION and inner):
        return None
    bases = inner[: len(shape.bases)]
    specials = shape.specials
    polymorphic = shape.has_virtuals or any(base.polymorphic for base in bases)
    open_ = not (polymorphic or shape.has_hidden_parts)
    written = [special for operation, special in specials.items() if operation is not Operation.MAKE]
    if not polymorphic and any(special.deleted for special in written):
        return None  # whether it is trivially copyable is the compiler's choice
    if open_ and any(special.defaulted or special.deleted for special in specials.values()):
        return None  # whether it is an aggregate depends on the standard
    moves = Operation.MOVE in specials or Operation.MOVE_ASSIGN in specials

    def allows(operation: Operation, implicitly: bool) -> bool:
        special = specials.get(operation)
        return special.access is Access.PUBLIC and not special.deleted if special else implicitly

    abstract = bool(clang.CXXRecord_isAbstract(tag.cursor))
    destructible = allows(Operation.DESTROY, True)
    copyable = allows(Operation.COPY, not moves) and destructible and not abstract
    destructor = specials.get(Operation.DESTROY)
    return Traits(
        default_constructible=allows(Operation.MAKE, not shape.has_constructors) and not abstract,
        copyable=copyable,
        claims_copyable=copyable,
        movable=allows(Operation.MOVE, copyable) and destructible and not abstract,
        assignable=allows(Operation.ASSIGN, not moves),
        destructible=destructible,
        trivially_copyable=trivial_parts and not polymorphic and all(special.defaulted for special in written),
        aggregate=open_ and not shape.has_constructors,
        polymorphic=polymorphic,
        virtual_destructor=bool(destructor and destructor.virtual) or any(b.virtual_destructor for b in bases),
        abstract=abstract,
        final=any(child.kind == Kind.FINAL for child in attributes_of(tag.cursor)),
    )

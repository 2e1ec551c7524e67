"""What the headers declare, free of clang's objects."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from genbindings.model.types import RecordType, Type


@dataclass(frozen=True)
class Location:
    path: Path  # absolute; never written to the output
    file: str  # relative to the ini's folder or to an include folder
    line: int
    column: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Access(Enum):
    PUBLIC = auto()
    PROTECTED = auto()
    PRIVATE = auto()


@dataclass(frozen=True)
class Annotation:
    """From `annotate("gb:NAME")` or `annotate("gb:NAME=ARGUMENT")`."""

    name: str
    argument: str = ""
    location: Location | None = field(default=None, compare=False)


@dataclass(frozen=True, kw_only=True)
class Declaration:
    name: str  # unqualified, without template arguments; "" when unnamed
    location: Location
    namespaces: tuple[str, ...] = ()  # those around it, without inline and unnamed ones
    parent: str = ""  # key of the class that declares it
    access: Access = Access.PUBLIC
    counts: bool = True  # its file is one that `bind_from` covers
    comment: str = ""  # the raw doc comment, markers included
    deprecated: str | None = None  # the message, which may be empty
    annotations: tuple[Annotation, ...] = ()  # of all its redeclarations
    # What it tells compilers, as the annotations that say the same. A `keep` names its holder: self, static or @2.
    attributes: tuple[Annotation, ...] = ()


class Default(Enum):
    """What is known of a default argument's value."""

    OTHER = auto()
    NULL = auto()  # for a pointer or the like
    ALL_BITS = auto()  # -1 or npos


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    has_default: bool = False
    annotations: tuple[Annotation, ...] = ()
    attributes: tuple[Annotation, ...] = ()
    default: Default = Default.OTHER
    default_number: int | None = None  # for an integer, a `bool` or an enum


class FunctionKind(Enum):
    FREE = auto()
    METHOD = auto()
    STATIC = auto()
    CONSTRUCTOR = auto()
    CONVERSION = auto()  # named "operator bool" and so on


@dataclass(frozen=True, kw_only=True)
class Function(Declaration):
    key: str  # unique among all functions
    symbol: str = ""  # leads to its body, in whichever file that is
    instantiated: bool = False  # it comes from a template, so it has a body only where it is used
    kind: FunctionKind
    callee: str  # what a call writes: "::ns::v2::f", "::ns::Class::make", "as<int>" for a method, the name of a friend
    parameters: tuple[Parameter, ...]
    result: Type
    const: bool = False
    volatile: bool = False  # known of virtual methods alone
    ref_qualifier: str = ""  # "", "&" or "&&"
    noexcept: bool = False
    nodiscard: bool = False
    variadic: bool = False
    virtual: bool = False
    pure: bool = False
    final: bool = False
    marked_override: bool = False
    explicit: bool = False
    deleted: bool = False
    uncallable: str = ""  # why no wrapper can call it, although it is not deleted
    copies_or_moves: bool = False  # a copy or move constructor or assignment
    hidden_friend: bool = False  # found by argument-dependent look-up alone
    is_template: bool = False  # not instantiated: it has a name, but no usable parameters
    written_parameters: str = ""  # a template's, for reports
    instance_name: str = ""  # the Lua name of a chosen instance of a function template
    deduced_from: str = ""  # key of the template, for an instance that a call's arguments choose
    component: RecordType | None = None  # such an instance's first template argument, which a script passes
    may_copy: bool = False  # such an instance's body copies or moves objects
    takes_bytes: bool = False  # or turns an object's address into that of its bytes
    inherited_from: str = ""  # key of the base, or `::namespace`, that a using-declaration took it from
    undefined: bool = False  # `libraries` is set, and it or something that its inline body needs is defined nowhere

    @property
    def has_self(self) -> bool:
        return self.kind in (FunctionKind.METHOD, FunctionKind.CONVERSION)

    def index_named(self, name: str) -> int | None:
        """The parameter that a rule means by its name, or by `@2`."""
        return next((i for i, one in enumerate(self.parameters) if name and name in (one.name, f"@{i + 1}")), None)


@dataclass(frozen=True, kw_only=True)
class Variable(Declaration):
    """A field, a static member or a namespace's variable."""

    type: Type
    expression: str  # "::ns::v" or "::ns::Class::v"; a field's plain name
    is_field: bool = False
    bits: int | None = None  # a bit-field's width
    in_union: bool = False
    packed: bool = False  # may be misaligned, so no reference can bind to it
    is_macro: bool = False
    value: int | None = None  # of a macro that is an integer
    constant_only: bool = False  # a const static initialised in its class: it may have a value but no address
    undefined: bool = False
    per_thread: bool = False


@dataclass(frozen=True)
class Enumerator:
    name: str
    value: int
    location: Location
    comment: str = ""
    deprecated: str | None = None
    annotations: tuple[Annotation, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Enumeration(Declaration):
    key: str
    spelling: str  # as Type.spelling
    scoped: bool
    fixed: bool  # has a declared underlying type, so every value of that type is valid
    values: tuple[Enumerator, ...]


@dataclass(frozen=True)
class Base:
    key: str
    access: Access
    virtual: bool


@dataclass(frozen=True)
class Traits:
    """What outside code can really do: `copyable` is false where the standard trait is true but a copy fails."""

    default_constructible: bool = False  # `::new (p) T()` compiles
    copyable: bool = False
    claims_copyable: bool = False  # std::is_copy_constructible
    movable: bool = False
    assignable: bool = False
    destructible: bool = False
    heap_allocatable: bool = False  # its operator new and delete, own or global, are usable
    trivially_copyable: bool = False
    aggregate: bool = False
    polymorphic: bool = False
    virtual_destructor: bool = False
    abstract: bool = False
    final: bool = False
    size: int = 0


@dataclass(frozen=True, kw_only=True)
class Record(Declaration):
    """A class, struct or union. One of the standard library's templates has bases and traits, but no members."""

    key: str
    symbol: str = ""  # the same in every file
    spelling: str  # as Type.spelling
    complete: bool
    keyword: str = "class"  # or "struct" or "union"
    standard: bool = False  # from the standard library
    template: str = ""
    arguments: tuple[Type | int | str, ...] = ()
    like: str = ""  # as RecordType.like
    instance_name: str = ""  # the Lua name that `templates` or GB_INSTANCE gave it
    bases: tuple[Base, ...] = ()
    # Of every access, deleted ones too, so that name hiding can be worked out. With those that using-declarations
    # bring in, inherited constructors among them, unless the class hides them with the same signature.
    # Without the destructor, and without implicit members.
    functions: tuple[Function, ...] = ()
    variables: tuple[Variable, ...] = ()  # members of anonymous unions and structs stand among them
    member_types: frozenset[str] = frozenset()  # names of nested types and aliases, such as "mapped_type"
    traits: Traits = Traits()
    has_own_destructor: bool = False  # written by hand, not defaulted
    missing_type_info: bool = False  # `libraries` is set, and they lack the class's RTTI
    missing_vtable: bool = False  # likewise for its vtable or destructor, so it can be neither made nor destroyed

    def as_type(self, const: bool = False) -> RecordType:
        return RecordType(spelling=self.spelling, display=self.key, const=const, key=self.key)

    @property
    def has_rtti(self) -> bool:
        return self.traits.polymorphic and not self.missing_type_info


@dataclass(frozen=True, kw_only=True)
class Alias(Declaration):
    """A typedef or using-alias of a class or enum."""

    target: Type


@dataclass(frozen=True)
class Declarations:
    """Holds what the files that count declare, and every class and enum that those declarations mention."""

    records: Mapping[str, Record]
    enums: Mapping[str, Enumeration]
    functions: tuple[Function, ...] = ()  # at namespace scope, with hidden friends
    variables: tuple[Variable, ...] = ()
    constants: tuple[Variable, ...] = ()  # the macros that `macros` selects
    aliases: tuple[Alias, ...] = ()
    class_templates: tuple[Declaration, ...] = ()
    includes: tuple[str, ...] = ()  # what follows `#include` for each listed header: `<a/b.h>` or `"../b.h"`
    converter_types: Mapping[str, str] = field(default_factory=dict)  # a name in `converters` to its record's key
    macros: frozenset[str] = frozenset()  # function-like ones, which may hide a function of the same name
    other_macros: frozenset[str] = frozenset()  # those that may hide any name
    uses_typeid: bool = False  # somewhere in the library's own headers and sources

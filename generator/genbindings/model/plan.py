"""Everything about a module that has been decided, ready to be printed."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto

from genbindings.errors import Diagnostic
from genbindings.model.api import Api
from genbindings.model.binding import Accessors, Binding, Override, Traits
from genbindings.model.declarations import Enumeration, Record
from genbindings.model.lua_types import LuaType
from genbindings.model.questions import CanTestClass, Question
from genbindings.model.result import ReportEntry
from genbindings.model.settings import RefCount
from genbindings.model.types import Type
from genbindings.model.upkeep import Upkeep


@dataclass(frozen=True)
class FieldPlan:
    name: str
    type: LuaType
    access: Accessors | tuple[Binding, ...]  # a variable, or a property's getter and perhaps its setter


@dataclass(frozen=True)
class Members:
    prefix: tuple[str, ...]  # of its wrappers' names
    functions: Mapping[str, tuple[Binding, ...]]  # a name without overloads hides an inherited one
    fields: tuple[FieldPlan, ...]
    headers: frozenset[str]  # of the runtime


@dataclass(frozen=True)
class Trampoline:
    """The C++ subclass behind a class's Lua subclasses."""

    name: str
    methods: tuple[Override, ...]


class ClassTrait(Traits):
    """The flags of a ClassInfo in the runtime's description.h."""

    NONE = 0
    UNSELECTED = auto()
    AGGREGATE = auto()
    TABLE_FORM = auto()
    ID_FORM = auto()
    LIGHT_FORM = auto()
    EXTENSIBLE = auto()
    TRACKED = auto()
    LUA_SUBCLASS = auto()
    NO_PARENTS = auto()
    HOLDS_ADDRESSES = auto()
    ENDS_FIRST = auto()


class Home(Enum):
    """Where the objects that Lua makes live."""

    USERDATA = auto()
    HEAP = auto()
    SHARED = auto()
    COUNTED = auto()


@dataclass(frozen=True)
class Ancestor:
    record: Record
    distance: int
    virtual: bool  # its offset depends on the complete object
    test: CanTestClass | None = None


@dataclass(frozen=True)
class ClassPlan:
    identifier: str
    record: Record
    type_name: str
    paths: tuple[tuple[str, ...], ...]
    traits: ClassTrait
    bases: tuple[Ancestor, ...]
    members: Members
    home: Home
    upkeep: Upkeep
    counting: RefCount | None = None
    subclass: str = ""  # the trampoline that it describes, in place of the record
    trampoline: Trampoline | None = None
    has_class_test: bool = False


@dataclass(frozen=True)
class Constant:
    """An enum's value. The compiler works it out by its name, since it may differ between platforms."""

    name: str
    value: int
    spelling: str  # "" if C++ cannot name it
    is_macro: bool = False  # another compiler may not define it


@dataclass(frozen=True)
class TablePlan:
    identifier: str
    path: tuple[str, ...]
    name: str
    members: Members
    constants: tuple[Constant, ...] = ()
    enum_type: str = ""  # its type name, if the table is an enum


@dataclass(frozen=True)
class EnumRange:
    enum: Enumeration
    least: int
    most: int
    closed: bool = False  # the range is that of its values
    spellings: tuple[str, ...] = ()  # of all its values, if C++ can name them


@dataclass(frozen=True)
class OwnContainer:
    record: Record
    parts: tuple[Type, ...]  # the element, or the key and the value


@dataclass(frozen=True)
class NotCopyable:
    record: Record


@dataclass(frozen=True)
class NeverNull:
    record: Record
    pointer: Type  # that it wraps


@dataclass(frozen=True)
class SmartPointer:
    """A user's, or a standard one with a deleter of theirs."""

    record: Record
    pointee: Type
    getter: str  # the method that gives the raw pointer; "" for `->`
    takes_new: bool  # it frees what `new` has made
    intrusive: bool
    related: tuple[Record, ...]  # the same template's pointers to bases and subclasses
    to_value: bool


# What the runtime's templates cannot find out about a type by themselves.
Fact = EnumRange | OwnContainer | NotCopyable | NeverNull | SmartPointer


@dataclass(frozen=True)
class Listed:
    """An entry of the report, before its signature and its effects are put into words."""

    entry: ReportEntry
    bound: Binding | FieldPlan | None = None


@dataclass(frozen=True)
class Plan:
    classes: tuple[ClassPlan, ...]
    tables: tuple[TablePlan, ...]
    facts: tuple[Fact, ...]
    includes: tuple[str, ...]
    api: Api
    entries: tuple[Listed, ...]
    warnings: tuple[Diagnostic, ...]
    questions: tuple[Question, ...]

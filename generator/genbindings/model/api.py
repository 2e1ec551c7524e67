"""The Lua surface of a module, as the stubs and the reference page print it.

Names are valid in Lua already. A path starts inside the module's table.
"""

from dataclasses import dataclass
from enum import Enum, auto

from genbindings.model.declarations import Location
from genbindings.model.lua_types import LuaType


@dataclass(frozen=True)
class Origin:
    cpp: str  # the C++ declaration, for people
    location: Location
    comment: str = ""  # raw, markers included
    deprecated: str | None = None
    nodiscard: bool = False


@dataclass(frozen=True)
class Value:
    name: str  # "" for the C++ function's own result
    type: LuaType
    optional: bool = False
    cpp_name: str = ""  # the name that a doc comment uses for it


class CallStyle(Enum):
    FUNCTION = auto()  # with a dot
    METHOD = auto()  # on an object; `self` is not among the parameters
    STATIC = auto()  # on the class table, with a dot or a colon


@dataclass(frozen=True)
class Signature:
    style: CallStyle
    parameters: tuple[Value, ...]
    results: tuple[Value, ...]
    origin: Origin
    awaits: bool = False  # suspends the calling coroutine
    protected: bool = False  # for Lua subclasses only


@dataclass(frozen=True)
class Function:
    name: str
    signatures: tuple[Signature, ...]


@dataclass(frozen=True)
class Field:
    name: str
    type: LuaType
    writable: bool
    origin: Origin
    value: int | None = None  # of an enum's constant, or a macro


@dataclass(frozen=True)
class Operator:
    """`name` is a metamethod without its underscores. The signature lists every operand, the object too.

    `pairs` has the key and the value as its results. `index` has (object, key), `newindex` (object, key, value).
    """

    name: str
    signature: Signature


class Form(Enum):
    USERDATA = auto()
    TABLE = auto()  # a plain table of its fields; methods are called as `Class.method(value)`
    ID = auto()  # an integer; methods are called as `Class.method(id)`
    LIGHT = auto()


@dataclass(frozen=True)
class Enumeration:
    type_name: str
    values: tuple[Field, ...]
    origin: Origin
    paths: tuple[tuple[str, ...], ...] = ()  # where its table stands; none for an enum that is only mentioned


@dataclass(frozen=True)
class Class:
    """Lists its own members. It also has its bases' members, less `hidden`; constructors are not inherited."""

    type_name: str
    origin: Origin
    paths: tuple[tuple[str, ...], ...] = ()  # where its table stands; none for an opaque or merely inherited class
    bases: tuple[str, ...] = ()  # type names, each of a class in the same Api
    form: Form = Form.USERDATA
    extensible: bool = False
    subclassable: bool = False
    table_type_name: str = ""  # of an aggregate: the type of a table of its fields, each optional
    constructors: tuple[Signature, ...] = ()  # `Class(...)`, `Class.new(...)` and `Class:new(...)`
    functions: tuple[Function, ...] = ()
    fields: tuple[Field, ...] = ()  # on objects, with properties
    static_fields: tuple[Field, ...] = ()  # on the class table, with the values of unscoped enums
    operators: tuple[Operator, ...] = ()
    hidden: tuple[str, ...] = ()
    positional: tuple[str, ...] = ()  # the fields that a table may give by position


@dataclass(frozen=True)
class Namespace:
    path: tuple[str, ...]  # () for the module's table
    functions: tuple[Function, ...] = ()
    fields: tuple[Field, ...] = ()  # variables, and the values of unscoped enums


@dataclass(frozen=True)
class Api:
    module: str  # for `require`
    global_table: str  # `target_namespace`; "" for the globals
    namespaces: tuple[Namespace, ...]
    classes: tuple[Class, ...]
    enums: tuple[Enumeration, ...]

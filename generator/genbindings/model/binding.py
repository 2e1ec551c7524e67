"""One way for a script to call a function or to use a variable, and for C++ to call an override."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, Flag, auto
from typing import Self

from genbindings.model.api import Signature, Value
from genbindings.model.crossing import NOTHING, Crossing, Needs
from genbindings.model.declarations import Function, Record, Variable
from genbindings.model.effects import Effect
from genbindings.model.lua_types import LuaType
from genbindings.model.result import Doubt
from genbindings.model.types import Type


class Traits(Flag):
    @classmethod
    def those(cls, holding: Mapping[Self, object]) -> Self:
        return cls(sum(trait.value for trait, holds in holding.items() if holds))


class Trait(Traits):
    """The flags of an Overload or a Field in the runtime's description.h."""

    NONE = 0
    METHOD = auto()
    CONST = auto()
    STATIC = auto()
    CONSTRUCTOR = auto()
    SELF_ESCAPES = auto()
    ARGUMENTS_ESCAPE = auto()
    VIRTUAL = auto()
    NO_UNWIND = auto()
    AWAIT = auto()
    IMPLICIT = auto()
    HOLDS_OBJECTS = auto()
    LENIENT = auto()
    PROPERTY = auto()
    COPIES_CONTAINERS = auto()
    POSITIONAL = auto()


@dataclass(frozen=True)
class Length:
    """Where the length of a buffer comes from. With none of these, the buffer has its own."""

    count: int | None = None
    parameter: int | None = None
    member: str = ""
    is_method: bool = False


class Passing(Enum):
    VALUE = auto()  # converted by its crossing
    LENT = auto()  # a unique_ptr that only looks at a script's object
    OWNED = auto()  # a raw pointer that takes the object
    OBJECT = auto()  # a script's object, in place
    COPY = auto()  # of a script's object, made explicitly
    CONSUMED = auto()  # a script's object, moved from
    POSITION = auto()  # in `self`, counted from 1
    IN_OUT = auto()  # one value by pointer or reference
    OUT = auto()
    ELEMENTS = auto()  # a buffer from a table
    BYTES = auto()  # a buffer from a string
    LIGHT = auto()
    C_CALLBACK = auto()
    UNREAD = auto()  # any value, which the action passes on
    STATE = auto()  # the calling one
    LENGTH = auto()  # these three follow from the `partner`
    END = auto()
    USER_DATA = auto()


@dataclass(frozen=True)
class Argument:
    """One C++ parameter of a wrapper."""

    passing: Passing
    type: Type
    value: Value | None = None  # what the script passes, if anything
    output: Value | None = None  # what comes back after the result
    position: int = 0  # of `value` among the Lua arguments
    crossing: Crossing | None = None  # of the value as a whole, if C++ only gets it
    target: Type | None = None  # what a pointer, reference or span leads to
    element: Crossing | None = None  # of the target
    needs: Needs = NOTHING
    nullable: bool = False
    may_omit: bool = False  # if nothing that is required follows
    exact: bool = False  # other overloads compete, so it must have just the parameter's type
    filled: bool = False  # C++ fills the buffer, and the script gives at most its size
    count: int | None = None  # the fixed length of a buffer; for a C callback, the index of its user data
    partner: int | None = None  # the earlier buffer that must be as long, or the source of a length or user data
    takes_table: bool = False  # a pointer to a const aggregate
    is_format: bool = False  # passed after "%s"


class Giving(Enum):
    NOTHING = auto()
    SELF = auto()  # for chaining
    VALUE = auto()
    NEW_TEXT = auto()  # a std::string by value
    MADE = auto()  # an object that is constructed in Lua's memory
    OWNED = auto()
    FRESH = auto()  # owned on a body's word, which unread code can take back
    RETAINED = auto()
    FREED = auto()  # by the `freer`
    OUTCOME = auto()  # the value, or nil and the error
    POINTEE = auto()
    ELEMENTS = auto()
    SPAN = auto()
    BYTES = auto()
    C_STRING = auto()  # bytes up to a NUL
    CHARACTERS = auto()  # an array of them
    LIGHT = auto()
    STACKED = auto()  # what the function itself has left on top of the stack
    ITERATION = auto()
    COPY = auto()  # of a variable that has no usable address
    WHOLE = auto()  # a variable's tuple, as one table
    MEMBER = auto()  # an object inside `self`
    LIVE = auto()  # a container or a box, in place


class ViewTrait(Traits):
    """As in the runtime's view_elements.h."""

    NONE = 0
    KEEPS_NOTHING = auto()
    OWNS_POINTEES = auto()
    OF_SELF = auto()


@dataclass(frozen=True)
class View:
    readable: bool  # a script can supply an element
    name: str = ""  # of the member that it shows
    traits: ViewTrait = ViewTrait.NONE
    kept_as: str = ""  # the slot of a field whose setter replaces what it keeps


@dataclass(frozen=True)
class Held:
    """The value or the error of a result type."""

    getter: str  # the method
    moves: bool = False
    borrowed: bool = False  # it is a reference to something else
    as_message: bool = False  # a std::error_code


@dataclass(frozen=True)
class Outcome:
    test: str  # the method
    value: Held | None  # None for void
    error: Held


@dataclass(frozen=True)
class Result:
    giving: Giving
    lua_types: tuple[LuaType, ...] = ()
    needs: Needs = NOTHING
    crossing: Crossing | None = None
    length: Length = Length()
    borrows: bool = False
    freer: Function | None = None
    freed: Type | None = None  # the pointee
    outcome: Outcome | None = None
    copied_up_to: int = -1  # with at most this many arguments it may refer to a default one, and so is copied
    view: View | None = None


@dataclass(frozen=True)
class Invoke:
    bracketed: bool = False  # a macro has the function's name


@dataclass(frozen=True)
class Construct:
    subclass: str = ""  # the generated one, in place of the class
    braced: bool = False  # an aggregate


@dataclass(frozen=True)
class Fill:
    """Makes an aggregate by default, and assigns the arguments to its fields."""


@dataclass(frozen=True)
class Operate:
    symbol: str
    tests: bool = False  # the result is converted to bool
    reverses: bool = False
    negates: bool = False


@dataclass(frozen=True)
class AssignElement:
    """The first argument is the key, and the second the value."""

    rivals: bool  # several overloads might take the key


@dataclass(frozen=True)
class Print:
    callee: str  # "" leaves the choice to the operator's syntax


@dataclass(frozen=True)
class Iterate:
    index: Type | None  # of `operator[]`, for a class without `begin`
    keyed: bool = False


@dataclass(frozen=True)
class ThroughBase:
    """A metamethod that a standard string or container serves, for a class that derives from it."""

    base: Type
    metamethod: str
    view: View | None  # None for a string


@dataclass(frozen=True)
class CallProtected:
    subclass: str
    door: str


Action = Invoke | Construct | Fill | Operate | AssignElement | Print | Iterate | ThroughBase | CallProtected


@dataclass(frozen=True)
class Receiver:
    type: Type  # const for a const method
    arrives_as: Type | None = None  # the subclass through which an inherited method is reached


@dataclass(frozen=True)
class Binding:
    """One overload, before it has a Lua name."""

    declared: Function
    function: Function  # as it is called, which differs for an operator
    action: Action
    receiver: Receiver | None
    arguments: tuple[Argument, ...]
    result: Result
    effects: tuple[Effect, ...]
    traits: Trait
    signature: Signature
    needs: Needs
    cuts: frozenset[int] = frozenset()  # the parameters before which the call may end, leaving the rest to defaults
    least: int = 0
    flat: Type | None = None  # a command takes such an object as its first argument
    notes: tuple[str, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    old_arguments: bool = False  # the setting

    def __hash__(self) -> int:
        return hash(self.declared.key)


class Storing(Enum):
    VALUE = auto()
    MOVED = auto()
    BITS = auto()
    CHARACTERS = auto()
    LIGHT = auto()


@dataclass(frozen=True)
class Tag:
    """A union's member is there while this field has one of these values."""

    field: str
    values: tuple[int, ...]


class FieldKind(Enum):
    """As in the runtime's description.h."""

    ANY = auto()
    SCALAR = auto()
    MEMBER = auto()


@dataclass(frozen=True)
class Accessors:
    """A field, a static member or a namespace's variable."""

    variable: Variable
    owner: Record | None  # of a field
    result: Result
    storing: Storing | None
    stored: Crossing | None
    effects: tuple[Effect, ...]  # of storing
    get_traits: Trait
    set_traits: Trait
    needs: Needs
    tag: Tag | None = None
    kind: FieldKind = FieldKind.ANY


class Handing(Enum):
    VALUE = auto()
    HELD = auto()  # a result by reference, of which the object holds a copy
    LIGHT = auto()
    OWNED = auto()
    RETAINED = auto()
    DOOMED = auto()
    PLACE = auto()  # one value by pointer or reference
    ELEMENTS = auto()
    BYTES = auto()


@dataclass(frozen=True)
class Handover:
    """An argument on its way to an override, or the result on its way back."""

    handing: Handing
    type: Type  # of the value, the pointee or the element
    needs: Needs = NOTHING
    index: int = 0
    filled: bool = False  # Lua is not shown the contents
    length: Length = Length()


class OverrideTrait(Traits):
    """As in the runtime's subclass.h."""

    NONE = 0
    CANNOT_UNWIND = auto()
    NEVER_NIL = auto()
    DESTROYS_SELF = auto()
    LEAVES_SELF_TO_LUA = auto()
    GETS_COPIES = auto()
    RESULT_IS_STORED = auto()
    RESULT_IS_OWNED = auto()


@dataclass(frozen=True)
class LuaCall:
    title: str
    name: str
    arguments: tuple[Handover, ...]
    result: Handover
    traits: OverrideTrait


@dataclass(frozen=True)
class Override:
    """A method of the generated subclass. With neither a call nor a door, it is a pure one that can only refuse."""

    function: Function
    declared_in: Type
    call: LuaCall | None = None
    door: str = ""  # the name under which it only lets a protected method be called
    needs: Needs = NOTHING

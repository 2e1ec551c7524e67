"""What a call does to lifetimes and what it checks, each with the evidence for it."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from enum import Enum, Flag, auto
from typing import Any, Self

from genbindings.model.declarations import Access, Record, Variable
from genbindings.model.types import Reference, Type

# What an effect or a rule is about, beside a parameter's index.
RESULT = -1  # for a variable, its value
SELF = -2  # in a constructor, the new object
STATIC = -3  # a variable with static storage, or any object that may outlive all that the call can name


class Source(Enum):
    """Strongest first."""

    RULE = "rule"
    ANNOTATION = "annotation"
    ATTRIBUTE = "attribute"
    BODY = "body"
    MEMBERS = "member types"
    SIGNATURE = "signature"
    NAME = "name"


@dataclass(frozen=True)
class Evidence:
    source: Source
    where: str  # "file:line"


@dataclass(frozen=True)
class Peek:
    """A field of any access that generated code looks at."""

    owner: str  # as Record.spelling; "" for a namespace's variable, whose name is qualified
    name: str
    public: bool
    through: "Peek | None" = None  # in place of an owner that has no name outside: a field of that class

    @classmethod
    def at(cls, record: Record, field: Variable) -> Self | None:
        """None if no pointer to a member can name it."""
        addressable = field.is_field and field.bits is None and not (field.packed or isinstance(field.type, Reference))
        owner = record.spelling.removeprefix("struct ").removeprefix("class ")
        return cls(owner, field.name, field.access is Access.PUBLIC) if addressable and owner else None


class Term(Enum):
    """With its operands."""

    # These have two formulas.
    SUM, DIFFERENCE, PRODUCT = "+", "-", "*"
    QUOTIENT, REMAINDER, LEFT, RIGHT, AND, OR, XOR = "/", "%", "<<", ">>", "&", "|", "^"
    BELOW, UP_TO, UNTIL = "<", "<=", "!="  # each value of a counter: its first, and what it is tested against
    IS_LESS, IS_GREATER, IS_AT_MOST, IS_AT_LEAST, IS_EQUAL, IS_UNEQUAL = "is<", "is>", "is<=", "is>=", "is==", "is!="

    FIELD = "field"  # a parameter as a formula, and the fields that lead to it from there
    PARAMETER = "parameter"  # its index
    CONSTANT = "constant"  # its value
    MEMBER = "member"  # the fields that lead to it from `self`
    SIZE = "size"  # the fields that lead to a container; none for the one that is subscripted


@dataclass(frozen=True)
class Formula:
    """An integer that a body reckons, as in `y * width_ + x`."""

    term: Term
    operands: tuple[Any, ...] = ()
    type: str = ""  # that of the operation, where the result depends on it

    @property
    def is_relation(self) -> bool:
        return self.term.value.startswith("is")

    def parts(self) -> Iterator["Formula"]:
        """At any depth, and operands first."""
        for operand in self.operands:
            yield from operand.parts() if isinstance(operand, Formula) else ()
        yield self

    def each(self, *terms: Term) -> list[Any]:
        """The operands of all terms of those kinds."""
        return [operand for part in self.parts() if part.term in terms for operand in part.operands]


@dataclass(frozen=True)
class Effect:
    subject: int  # a setter's value is parameter 0
    evidence: Evidence
    note: str = ""  # for the report
    _: KW_ONLY
    peeks: tuple[Peek, ...] = ()
    output: int | None = None  # the parameter whose new value is meant by "the result"


@dataclass(frozen=True, kw_only=True)
class Placed(Effect):
    holder: int = SELF
    place: str = ""  # names a member or variable. Only a rule takes anything out of the place without a name
    keys: tuple[int, ...] = ()  # the parameters that choose an element of the place


class Tenure(Enum):
    ONCE = auto()
    MANY = auto()  # one call may leave it there any number of times
    LATEST = auto()  # in place of what was there


@dataclass(frozen=True, kw_only=True)
class Keep(Placed):
    """The holder keeps the subject alive."""

    tenure: Tenure = Tenure.ONCE
    contents: bool = False  # the subject is copied, so only what it keeps is kept


class Extent(Enum):
    ONE = auto()
    EVERY = auto()
    DISOWN = auto()  # and what the place owned is Lua's again
    ANYWHERE = auto()  # every place of the holder; with SELF as the subject, all but the latest values


@dataclass(frozen=True, kw_only=True)
class Release(Placed):
    """The holder no longer keeps the subject."""

    extent: Extent = Extent.ANYWHERE


class Looking(Flag):
    """As in the runtime's rechecks.h."""

    NONE = 0
    FOR_VALUE = auto()
    CALM = auto()
    EXACT = auto()
    STEADY = auto()


@dataclass(frozen=True, kw_only=True)
class Recheck(Placed):
    """The place lets go of what the members that it peeks at no longer point to after the call."""

    looking: Looking
    via: bool = False  # the first peek is the holder's pointer to the object that has the place


@dataclass(frozen=True, kw_only=True)
class Clear(Placed):
    """The subject lets go of all that it has in the place."""


@dataclass(frozen=True, kw_only=True)
class Adopt(Placed):
    """The holder will delete the subject, whose handle goes on as a borrow."""

    replaces: bool = False
    exact: Type | None = None  # as which it will be deleted
    wanders: bool = False  # a body may hand it on to another holder
    origins: tuple[tuple[int, str], ...] = ()  # the holders and members that may own it already
    stays_in: tuple[tuple[int, str], ...] = ()  # and those that then go on owning it


@dataclass(frozen=True, kw_only=True)
class Delete(Effect):
    """The call deletes the subject, which Lua gives up first."""

    exact: Type | None = None


@dataclass(frozen=True, kw_only=True)
class MayDelete(Effect):
    """The subject is refused if Lua owns it."""

    rule: str  # the ini line that would settle it


@dataclass(frozen=True)
class Escape(Effect):
    """The subject reaches unread code. If it is Lua's only as a fresh result, it becomes a borrow."""


@dataclass(frozen=True, kw_only=True)
class Listen(Effect):
    """The subject's callbacks hang from the holder, and are collected with it."""

    holder: int = SELF


@dataclass(frozen=True)
class Destroy(Effect):
    """The subject's handle raises afterwards."""


@dataclass(frozen=True)
class Transfer(Effect):
    """The subject changes owner. Its crossing does that."""


@dataclass(frozen=True)
class Borrow(Effect):
    """The result is a view into the subject."""


@dataclass(frozen=True, kw_only=True)
class Outlast(Effect):
    """The subject's converted copy moves into an object of Lua's, so that it can be kept."""

    boxed: bool = False  # an object that must not become an ordinary one


@dataclass(frozen=True, kw_only=True)
class RefuseNil(Effect):
    """nil is an error."""

    takes_null: bool = False  # `genbindings.null` is none


@dataclass(frozen=True)
class AllowNil(Effect):
    """nil is null. The subject's crossing does that."""


@dataclass(frozen=True, kw_only=True)
class CheckIndex(Effect):
    """The subject must be below a count, a method's result, or the size of what a route leads to."""

    count: int | None = None
    method: str = ""
    route: tuple[Peek | int, ...] = ()  # from `self`: members, and parameters that pick elements
    or_nil: bool = False  # otherwise the call gives nil, and is no error
    or_end: bool = False  # it may also equal that size
    # In place of the subject, which is its last parameter, or else SELF. Its members are peeks.
    formula: Formula | None = None
    conditions: tuple[Formula, ...] = ()  # comparisons; unless all hold, nothing is checked


@dataclass(frozen=True, kw_only=True)
class CheckNonzero(Effect):
    """For a divisor, or an asserted comparison. The subject is as for an index."""

    formula: Formula
    or_nil: bool = False


@dataclass(frozen=True, kw_only=True)
class NeedKey(Effect):
    """The call gives nil unless a method, or the map that it peeks at, knows the subject."""

    method: str = ""
    to_end: bool = False  # the method finds an iterator
    or_nil: bool = True  # otherwise it raises


@dataclass(frozen=True, kw_only=True)
class CheckLength(Effect):
    """The subject must not exceed what the pointer leads to."""

    pointer: int
    or_all: bool = False  # -1 stands for all of it


@dataclass(frozen=True)
class EscapeFormat(Effect):
    """C++ uses the string as a format, so each `%` in it is doubled."""


@dataclass(frozen=True)
class KeepThread(Effect):
    """C++ may store the calling state, so a coroutine is kept."""


@dataclass(frozen=True, kw_only=True)
class Answer(Effect):
    """What the subject, a callback, returns by pointer is kept for good, or else moves to C++."""

    is_owned: bool


@dataclass(frozen=True)
class NoUnwind(Effect):
    """The callback's errors go to the error handler."""

"""What a call does to lifetimes and what it checks, each with the evidence for it."""

from dataclasses import KW_ONLY, dataclass
from enum import Enum
from typing import Self

from genbindings.model.declarations import Access, Record, Variable
from genbindings.model.types import Reference

# What an effect or a rule is about, beside a parameter's index.
RESULT = -1  # for a variable, its value
SELF = -2  # in a constructor, the new object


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

    owner: str  # as Record.spelling
    name: str
    public: bool

    @classmethod
    def at(cls, record: Record, field: Variable) -> Self | None:
        """None if no pointer to a member can name it."""
        addressable = field.is_field and field.bits is None and not (field.packed or isinstance(field.type, Reference))
        owner = record.spelling.removeprefix("struct ").removeprefix("class ")
        return cls(owner, field.name, field.access is Access.PUBLIC) if addressable and owner else None


@dataclass(frozen=True)
class Effect:
    subject: int  # a setter's value is parameter 0
    evidence: Evidence
    note: str = ""  # for the report
    _: KW_ONLY
    peeks: tuple[Peek, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Keep(Effect):
    """The holder keeps the subject alive. A function without an object keeps through the state."""

    holder: int = SELF
    slot: str = ""  # if it has one, the subject replaces what the slot kept before
    keys: tuple[int, ...] = ()  # the parameters that tell slots of one name apart
    contents: bool = False  # the subject is copied, so only what it keeps is kept


@dataclass(frozen=True)
class Release(Effect):
    """The subject is no longer kept. For SELF, nothing is that has no slot."""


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


@dataclass(frozen=True)
class RefuseNil(Effect):
    """nil is an error."""


@dataclass(frozen=True)
class NoUnwind(Effect):
    """The callback's errors go to the error handler."""

"""How a type crosses between C++ and Lua, or why it cannot."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto

from genbindings.model.declarations import Record
from genbindings.model.lua_types import LuaType, without_nil
from genbindings.model.types import Type

MISFIT = "a rule that does not fit"


class Unbindable(Exception):
    """`hint` is the ini key of the rule that would help, and `argument` what that rule needs besides."""

    def __init__(self, reason: str, blocker: str = "", hint: str = "", argument: str = "", fix: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.blocker = blocker
        self.hint = hint
        self.argument = argument
        self.fix = fix


ASKED_FOR = Unbindable("it is listed under skip")


def not_compiling(error: str, what: str = "a call") -> Unbindable:
    return Unbindable(f"{what} would not compile: {error}", "a call that does not compile")


class Kind(Enum):
    SCALAR = auto()  # a plain C++ value, with no destructor
    TEXT = auto()  # a view of a Lua string
    POINTER = auto()  # to an object
    OBJECT = auto()
    COPIED = auto()  # anything else: the call owns a converted copy
    FUNCTION = auto()


@dataclass(frozen=True)
class Needs:
    """What using a crossing brings into the module."""

    records: frozenset[str] = frozenset()
    enums: frozenset[str] = frozenset()
    headers: frozenset[str] = frozenset()

    def __or__(self, other: "Needs") -> "Needs":
        return self if other is NOTHING else other if self is NOTHING else combined([self, other])


NOTHING = Needs()


def header(name: str) -> Needs:
    return Needs(headers=frozenset([name]))


def combined(needs: Iterable[Needs]) -> Needs:
    all_needs = [one for one in needs if one is not NOTHING]
    return Needs(
        frozenset(key for one in all_needs for key in one.records),
        frozenset(key for one in all_needs for key in one.enums),
        frozenset(name for one in all_needs for name in one.headers),
    )


@dataclass(frozen=True)
class Crossing:
    type: Type
    kind: Kind
    lua_in: LuaType
    lua_out: LuaType
    needs: Needs = NOTHING
    cannot_read: str = ""  # why a script cannot supply one by value
    cannot_push: str = ""
    nullable: bool = False
    moves: bool = False  # reading it takes objects away from Lua
    points: bool = False  # it holds addresses of objects or strings that a script supplied
    points_mutably: bool = False
    has_default: bool = True
    assignable: bool = True
    is_key: bool = False  # an integer, enum or string, which may tell a setter's slots apart
    record: Record | None = None  # of an object, or of what a pointer points to
    spread: tuple[LuaType, ...] = ()  # a pair's or tuple's items

    def readable(self) -> "Crossing":
        if self.cannot_read:
            raise Unbindable(self.cannot_read, "a type that scripts cannot supply")
        return self

    def pushable(self) -> "Crossing":
        if self.cannot_push:
            raise Unbindable(self.cannot_push, "a type that cannot be handed to Lua")
        return self

    def never_nil(self) -> "Crossing":
        return replace(self, lua_in=without_nil(self.lua_in), lua_out=without_nil(self.lua_out), nullable=False)

    def is_plain(self) -> bool:
        return self.kind in (Kind.SCALAR, Kind.TEXT, Kind.POINTER)

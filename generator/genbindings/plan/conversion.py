"""What the resolver says about a type: how it converts, or why it cannot."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto

from genbindings.model.declarations import Record


class Unbindable(Exception):
    """`hint` is the ini key of the rule that would help, and `argument` what that rule needs besides."""

    def __init__(self, reason: str, blocker: str, hint: str = "", argument: str = "", fix: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.blocker = blocker
        self.hint = hint
        self.argument = argument
        self.fix = fix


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
    """What using a conversion brings into the module."""

    records: frozenset[str] = frozenset()
    enums: frozenset[str] = frozenset()
    headers: frozenset[str] = frozenset()

    def __or__(self, other: "Needs") -> "Needs":
        if other is NOTHING or self is NOTHING:
            return self if other is NOTHING else other
        return Needs(self.records | other.records, self.enums | other.enums, self.headers | other.headers)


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
class Conversion:
    cpp: str  # the type that the runtime's Converter is asked for
    kind: Kind
    lua_in: str
    lua_out: str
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
    spread: tuple[str, ...] = ()  # the Lua types of a pair's or tuple's items

    def readable(self) -> "Conversion":
        if self.cannot_read:
            raise Unbindable(self.cannot_read, "a type that scripts cannot supply")
        return self

    def pushable(self) -> "Conversion":
        if self.cannot_push:
            raise Unbindable(self.cannot_push, "a type that cannot be handed to Lua")
        return self

    def never_nil(self) -> "Conversion":
        return replace(self, lua_in=_required(self.lua_in), lua_out=_required(self.lua_out), nullable=False)


def composite(cpp: str, lua_in: str, lua_out: str, parts: list[Conversion], runtime_header: str) -> Conversion:
    """A value that is copied, and made of other values."""
    return Conversion(
        cpp,
        Kind.COPIED,
        lua_in,
        lua_out,
        combined([header(runtime_header), *(part.needs for part in parts)]),
        cannot_read=next((part.cannot_read for part in parts if part.cannot_read), ""),
        cannot_push=next((part.cannot_push for part in parts if part.cannot_push), ""),
        moves=any(part.moves for part in parts),
        points=any(part.points for part in parts),
        points_mutably=any(part.points_mutably for part in parts),
    )


def _grouped(lua_type: str) -> str:
    depth = 0
    for character in lua_type:
        depth += (character in "(<[{") - (character in ")>]}")
        if depth == 0 and character in "|?:":
            return f"({lua_type})"
    return f"({lua_type})" if lua_type.startswith("fun(") else lua_type


def _required(lua_type: str) -> str:
    return lua_type.removesuffix("?")


def or_nil(lua_type: str) -> str:
    return lua_type if lua_type in ("any", "nil") or lua_type.endswith("?") else f"{_grouped(lua_type)}?"


def list_of(lua_type: str) -> str:
    return f"{_grouped(lua_type)}[]"


def one_of(lua_types: Iterable[str]) -> str:
    return "|".join(dict.fromkeys(map(_grouped, lua_types)))

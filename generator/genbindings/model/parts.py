"""The effects by which parts of an object are lent out, and moved or freed."""

from dataclasses import dataclass
from enum import Flag, auto

from genbindings.model.effects import Effect


class Dependence(Flag):
    """As in the runtime's parts.h, like the next."""

    NONE = 0
    MOVABLE = auto()
    PERHAPS = auto()
    POINTS_INTO = auto()


class Disturbing(Flag):
    NONE = 0
    APPENDS = auto()
    TRUNCATES = auto()
    MOVES = auto()
    FREES = auto()
    CLEARS = auto()


@dataclass(frozen=True, kw_only=True)
class OnMember(Effect):
    """The subject is the member's holder, and the peeks lead to it. Without them, whatever has that name is meant."""

    name: str


@dataclass(frozen=True, kw_only=True)
class Lend(OnMember):
    """The result is a part of the member, or points into one."""

    dependence: Dependence = Dependence.NONE


@dataclass(frozen=True, kw_only=True)
class Offer(OnMember):
    """What a callback gets by pointer during the call is a part of the member."""

    dependence: Dependence


@dataclass(frozen=True, kw_only=True)
class Receive(OnMember):
    """An argument becomes a part of the member."""

    argument: int


@dataclass(frozen=True, kw_only=True)
class Disturb(OnMember):
    """The call may move or free the member's parts."""

    change: Disturbing


@dataclass(frozen=True)
class Tie(Effect):
    """The result, where C++ owns it, keeps the subject alive and ends with it."""

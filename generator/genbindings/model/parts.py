"""The effects by which parts of an object are lent out, and moved or freed."""

from dataclasses import dataclass
from enum import Flag, auto

from genbindings.model.effects import Effect
from genbindings.model.types import Type


class Dependence(Flag):
    """As in the runtime's parts.h, like the next two."""

    NONE = 0
    MOVABLE = auto()
    PERHAPS = auto()
    POINTS_INTO = auto()


class Receiving(Flag):
    NONE = 0
    INSISTS = auto()
    ONCE = auto()
    DECLINES = auto()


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
    # If the first peek is a pointer to the object that has the member: its name if it owns that object, or else "".
    through: str | None = None


@dataclass(frozen=True, kw_only=True)
class Take(OnMember):
    """The result is Lua's if the member no longer holds it."""

    is_still: bool  # as in `Taking`


@dataclass(frozen=True, kw_only=True)
class Leave(OnMember):
    """The member points to an object, out of whose place the call takes an argument, which is Lua's again."""

    argument: int
    place: str


@dataclass(frozen=True, kw_only=True)
class Bequeath(OnMember):
    """A part that has left the member is looked for in the heir. The peeks lead to both, one after the other."""

    heir: str
    split: int  # where the heir's peeks begin


@dataclass(frozen=True, kw_only=True)
class Offer(OnMember):
    """What a callback gets by pointer during the call is a part of the member."""

    dependence: Dependence


@dataclass(frozen=True, kw_only=True)
class Receive(OnMember):
    """An argument becomes a part of the member."""

    argument: int
    how: Receiving = Receiving.NONE


@dataclass(frozen=True, kw_only=True)
class Disturb(OnMember):
    """The call may move or free the member's parts."""

    change: Disturbing


@dataclass(frozen=True, kw_only=True)
class Walk(OnMember):
    """The call holds iterators into the member whenever it runs a script."""

    key: int | None = None  # the parameter that picks the container out of the member


@dataclass(frozen=True, kw_only=True)
class Resize(OnMember):
    """The call is refused while another walks the member."""

    key: int | None = None


@dataclass(frozen=True)
class Tie(Effect):
    """The result, where C++ owns it, keeps the subject alive and ends with it."""


@dataclass(frozen=True, kw_only=True)
class TieToWhole(Effect):
    """The result may be a member of an object that the subject points to, and may later let go of."""

    whole: Type


@dataclass(frozen=True)
class TieToElements(Effect):
    """The result may lie in the subject, a container that is either a lasting copy or a live view."""

"""What the runtime needs to know of a class to follow its objects, and the effects that go with that."""

from dataclasses import dataclass

from genbindings.model.declarations import Function
from genbindings.model.effects import Effect, Peek


@dataclass(frozen=True)
class Gauge:
    """A member that holds memory, or the method that gives its class's weight."""

    peek: Peek
    method: Function | None = None


@dataclass(frozen=True)
class Upkeep:
    is_weighed: bool = False
    gauges: tuple[Gauge, ...] = ()  # of the class and of all that it holds
    finds_share: bool = False  # a raw pointer leads to its shared_ptr
    reports_end: bool = False


@dataclass(frozen=True)
class MayGrow(Effect):
    """The collector is charged for what the object gains."""


@dataclass(frozen=True)
class ReportEnd(Effect):
    """The new object is of a subclass whose destructor tells Lua."""

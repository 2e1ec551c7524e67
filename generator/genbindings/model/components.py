"""What a call does about a component: an object that a template finds by its class and some keys."""

from dataclasses import dataclass

from genbindings.model.declarations import Function
from genbindings.model.effects import Effect
from genbindings.model.types import Type


@dataclass(frozen=True)
class Lookup:
    """Finds a component, or null, without changing anything. Its functions take the first `count` arguments."""

    count: int
    holder: Type | None  # the call's object, or else what its first argument leads to
    getter: Function | None  # a tag has none, and so has a tester
    tester: Function | None  # says first whether there is one


@dataclass(frozen=True, kw_only=True)
class Follow(Effect):
    """The result's handle looks for its component whenever it is used."""

    lookup: Lookup


@dataclass(frozen=True, kw_only=True)
class NeedComponent(Effect):
    """The call is refused unless the component exists, or unless it does not."""

    lookup: Lookup
    exists: bool


@dataclass(frozen=True, kw_only=True)
class NeedEntity(Effect):
    """The call is refused unless a method of its object accepts the subject."""

    method: str

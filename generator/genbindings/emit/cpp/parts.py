"""Prints live views, and the effects on an object's parts."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from genbindings.emit.cpp.peeks import member_pointer
from genbindings.emit.cpp.syntax import flags, quoted
from genbindings.model.binding import View
from genbindings.model.effects import SELF, STATIC, Borrow, Effect
from genbindings.model.parts import Disturb, Lend, Offer, OnMember, Receive, Tie

Positions = Callable[[int], int]


def live(view: View, value: str) -> str:
    extras = [quoted(view.name) if view.name else "nullptr", flags(view.traits), quoted(view.kept_as)]
    while extras and extras[-1] in ("nullptr", "0", '""'):
        extras.pop()
    return f"gb::live{'<false>' * (not view.readable)}({', '.join(['call', value, *extras])})"


def statements(effects: Iterable[Effect], position: Positions, count: int = 0) -> Iterator[str]:
    """They go after all other effects. The call has `count` arguments."""
    for effect in effects:
        if isinstance(effect, Receive) and effect.argument < count:
            yield f"gb::receives(call, {position(effect.argument)}, {_member(effect, position)});"
        elif isinstance(effect, Offer):
            yield f"gb::offers(call, {flags(effect.dependence)}, {_member(effect, position)});"
        elif isinstance(effect, Disturb):
            yield f"gb::disturbs(call, {flags(effect.change)}, {_member(effect, position)});"


def around_result(push: str, effects: Iterable[Effect], position: Positions) -> str:
    for effect in effects:
        if isinstance(effect, Lend):
            push = f"gb::lends(call, {push}, {flags(effect.dependence)}, {_member(effect, position)})"
        elif isinstance(effect, Tie):
            push = f"gb::borrows(call, {push}, {position(effect.subject)})"
    return push


def for_loop(effects: Sequence[Effect]) -> str:
    """The further arguments of gb::iterate."""
    views, ties = any(isinstance(one, Borrow) for one in effects), around_result("1", effects, lambda _: 0)
    return f", {str(views).lower()}, [&] {{ {ties}; }}" if ties != "1" else ", true" * views


def _member(effect: OnMember, position: Positions) -> str:
    holder = {SELF: "gb::kSelf", STATIC: "gb::kState"}.get(effect.subject) or str(position(effect.subject))
    return ", ".join([holder, quoted(effect.name), *map(member_pointer, effect.peeks)])

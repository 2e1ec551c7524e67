"""Prints live views, and the effects on an object's parts."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from genbindings.emit.cpp.peeks import member_pointer
from genbindings.emit.cpp.syntax import flags, quoted
from genbindings.model.binding import View
from genbindings.model.effects import SELF, STATIC, Borrow, Effect, Recheck
from genbindings.model.parts import (
    Bequeath,
    Disturb,
    Leave,
    Lend,
    Offer,
    OnMember,
    Receive,
    Resize,
    Take,
    Tie,
    TieToElements,
    TieToWhole,
    Walk,
)

Positions = Callable[[int], int]


def live(view: View, value: str) -> str:
    extras = [quoted(view.name) if view.name else "nullptr", flags(view.traits), quoted(view.kept_as)]
    while extras and extras[-1] in ("nullptr", "0", '""'):
        extras.pop()
    return f"gb::live{'<false>' * (not view.readable)}({', '.join(['call', value, *extras])})"


def refusals(effects: Iterable[Effect], position: Positions, names: Sequence[str], moves: bool) -> Iterator[str]:
    """They go before all other effects, so that a refused call changes nothing. `moves`: it takes an object."""
    for effect in effects:
        if isinstance(effect, Resize):
            yield from _on_container("resizes", effect, position, names)
        elif isinstance(effect, Disturb) and effect.peeks and moves:
            yield f"gb::rehearseDisturbing(call, {flags(effect.change)}, {_member(effect, position)});"


def statements(effects: Iterable[Effect], position: Positions, names: Sequence[str] = ()) -> Iterator[str]:
    """They go after all other effects. `names` are those of the arguments that are given."""
    for effect in effects:
        if isinstance(effect, Receive) and effect.argument < len(names):
            verb = f"receives<{flags(effect.how)}>" if effect.how else "receives"
            yield f"gb::{verb}(call, {position(effect.argument)}, {_member(effect, position)});"
        elif isinstance(effect, Bequeath):
            heir = replace(effect, name=effect.heir, peeks=effect.peeks[effect.split :])
            members = (_member(one, position) for one in (replace(effect, peeks=effect.peeks[: effect.split]), heir))
            yield f"gb::bequeaths(call, {', '.join(f'gb::memberAt(call, {one})' for one in members)});"
        elif isinstance(effect, Offer):
            yield f"gb::offers(call, {flags(effect.dependence)}, {_member(effect, position)});"
        elif isinstance(effect, Leave) and effect.argument < len(names):
            value, pointer = position(effect.argument), member_pointer(effect.peeks[0])
            yield f"gb::leavesOwner(call, {value}, {quoted(effect.place)}, {position(effect.subject)}, {pointer});"
        elif isinstance(effect, Take):
            member = f"gb::memberAt(call, {_member(effect, position)})"
            yield f"const gb::Taking gb_taking(call, {str(effect.is_still).lower()}, {member});"
        elif isinstance(effect, Walk):
            yield from _on_container("walks", effect, position, names)
        elif isinstance(effect, Recheck):
            objects = f"{position(effect.holder)}, {position(effect.subject)}, {flags(effect.looking)}"
            path = ", ".join(map(member_pointer, effect.peeks))
            yield f"gb::rechecks{'Via' * effect.via}(call, {{{objects}, {quoted(effect.place)}}}, {path});"
        elif isinstance(effect, Disturb):
            yield f"gb::disturbs(call, {flags(effect.change)}, {_member(effect, position)});"


def around_result(
    push: str, effects: Iterable[Effect], position: Positions, names: Sequence[str] = (), output: int | None = None
) -> str:
    """`names` are those of the arguments. The push is that of the `output`, or else of the function's result."""
    for effect in (one for one in effects if one.output == output):
        if isinstance(effect, Lend) and effect.through is not None:
            pointer = _member(replace(effect, name=effect.through, peeks=effect.peeks[:1]), position)
            member = ", ".join([quoted(effect.name), *map(member_pointer, effect.peeks[1:])])
            push = f"gb::lendsThrough(call, {push}, {flags(effect.dependence)}, {pointer}, {member})"
        elif isinstance(effect, TieToElements) and names:
            push = f"gb::lendsFromArgument(call, {push}, {names[effect.subject]})"
        elif isinstance(effect, Lend):
            push = f"gb::lends(call, {push}, {flags(effect.dependence)}, {_member(effect, position)})"
        elif isinstance(effect, TieToWhole):
            push = f"gb::borrowsFromWhole<{effect.whole.spelling}>(call, {push})"
        elif isinstance(effect, Tie):
            push = f"gb::borrows(call, {push}, {position(effect.subject)})"
    return push


def for_loop(effects: Sequence[Effect]) -> str:
    """The further arguments of gb::iterate."""
    views, ties = any(isinstance(one, Borrow) for one in effects), around_result("1", effects, lambda _: 0)
    return f", {str(views).lower()}, [&] {{ {ties}; }}" if ties != "1" else ", true" * views


def _on_container(verb: str, effect: Walk | Resize, position: Positions, names: Sequence[str]) -> Iterator[str]:
    if effect.key is None:
        yield f"gb::{verb}(call, {_member(effect, position)});"
    elif effect.key < len(names):
        yield f"gb::{verb}Under(call, {names[effect.key]}, {_member(effect, position)});"


def _member(effect: OnMember, position: Positions) -> str:
    holder = {SELF: "gb::kSelf", STATIC: "gb::kState"}.get(effect.subject) or str(position(effect.subject))
    return ", ".join([holder, quoted(effect.name), *map(member_pointer, effect.peeks)])

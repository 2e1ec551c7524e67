"""Finds where a function seems to let go of something that it is not proved to, so that a look can settle it."""

from collections.abc import Iterator

from genbindings.model.bodies import Member, Parting, Place
from genbindings.model.declarations import Location
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies.module import Each, Module
from genbindings.parse.bodies.paths import (
    ELEMENTS,
    FIRST,
    RAW,
    SECOND,
    Path,
    is_field,
    is_given,
    last_field,
    plain,
    starts_with,
)

_WITHIN_MEMBER = ELEMENTS | {FIRST, SECOND}
_MOST_MEMBERS = 4


def partings(module: Module, each: Each) -> Iterator[Parting]:
    shrunk = {plain(path): at for kind in may.REMOVING for path, _, at in each(kind)}
    deletes = any(True for kind in (may.DELETE, may.RELEASE, may.ADOPT) for _ in each(kind))
    seen: set[tuple[Path, Path]] = set()
    for holder, steps, subject, location in (*_sought(module, each, shrunk), *_touched(module, each, shrunk)):
        if subject is None and (holder, steps) in seen:
            continue
        seen.add((holder, steps))
        via = module.member(holder[1:2]) if holder[2:] == (RAW,) else None
        members, name = _members_on_the_way(module, holder[0], steps), module.places.name(steps)
        if members and (via or len(holder) == 1):
            yield Parting(
                Place(holder[0], name),
                location,
                members,
                subject,
                via,
                is_calm=not deletes and all(starts_with(path, holder) for path in shrunk),
                is_exact=subject is not None or _is_exact(module, steps),
                is_steady=_is_steady(module, steps),
            )


def _sought(module: Module, each: Each, shrunk: dict[Path, Location]) -> Iterator[tuple[Path, Path, int, Location]]:
    """An argument is looked for in a container, from which something is erased."""
    for slot, who, location in each(may.SEEK):
        steps = slot[-3:]
        if (
            is_field(steps[0])
            and slot[:-2] in shrunk
            and module.places.name(steps) not in module.with_members
            and _is_steady(module, steps)
        ):
            yield slot[:-3], steps, who[0], location


def _touched(module: Module, each: Each, shrunk: dict[Path, Location]) -> Iterator[tuple[Path, Path, None, Location]]:
    """The places that lose an element or may be overwritten, and those that their pointers were on their way to."""
    grown = [plain(path) for kind in (may.APPEND, may.GROW) for path, _, _ in each(kind)]
    stores = ((plain(slot), at) for _, slot, at in each(may.STORE) if last_field(slot))
    written = (one for one in stores if not any(starts_with(one[0], path) for path in grown))
    for path, location in (*shrunk.items(), *((path, at) for path, _, at in each(may.BLANK)), *written):
        for steps in module.stored.get(path[1], ()) if is_given(path) and len(path) > 1 else ():
            if starts_with(steps, path[1:]):
                yield from ((path[:1], place, None, location) for place in module.places.closure(steps).places)


def _is_exact(module: Module, steps: Path) -> bool:
    places = module.places
    group = (steps, *(places.sources(steps) or ()))
    return not any(places.name(one) in module.inexact or last_field(one) in places.partial for one in group)


def _is_steady(module: Module, steps: Path) -> bool:
    """Whether nothing that is absent from the place can be on its way in."""
    return not module.places.closure(steps).circles and module.places.sources(steps) == []


def _members_on_the_way(module: Module, root: int, steps: Path) -> tuple[Member, ...]:
    """The place's own, and those whose pointers may come to it. None unless a look at them shows all."""
    places = module.places
    sources = places.sources(steps) if steps in module.stored.get(steps[0], ()) else None
    if sources is None or places.closure(steps).vague or places.is_given_up((root, *steps)):
        return ()
    group = (steps, *sources)
    members = [module.member(one[:1]) for one in group if one[-1] == RAW and _WITHIN_MEMBER.issuperset(one[1:-1])]
    named = [one for one in members if one]
    is_whole = len(named) == len(group) <= _MOST_MEMBERS and len({one.owner for one in named}) == 1
    return tuple(dict.fromkeys(named)) if is_whole else ()

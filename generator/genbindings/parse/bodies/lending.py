"""States which members the pointers that a function hands back may point into."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from genbindings.model.bodies import Loan, Part, Place
from genbindings.model.declarations import Location
from genbindings.model.effects import RESULT, SELF, STATIC
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import paths
from genbindings.parse.bodies.module import Each, Module
from genbindings.parse.bodies.paths import ELEMENTS, POINTERS, RAW, Path, depth, is_field, last_field, plain

_OWNED = (Part.ELEMENT, Part.NODE)


def loans_of_result(module: Module, each: Each, passing: str) -> tuple[Loan, ...]:
    if passing == ":":  # a view
        stores = (one for one in each(may.STORE) if one[1][0] == RESULT and one[1][-1] != paths.SHARED)
        return _loans(module, each, stores)
    return _loans(module, each, each(may.RETURN))


def loans_of_output(module: Module, each: Each, index: int) -> tuple[Loan, ...]:
    """For a parameter that is a pointer's place, or a container of pointers."""
    stores = (one for one in each(may.STORE) if one[1][0] == index != one[0][0] and one[1][-1] == RAW)
    return _loans(module, each, (one for one in stores if not last_field(one[1])))


def _loans(module: Module, each: Each, pointers: Iterable[tuple[Path, Path, Location]]) -> tuple[Loan, ...]:
    found: list[Loan] = []
    for path, _, location in pointers:
        if path[0] == paths.UNKNOWN:
            found.append(Loan(Place(STATIC), Part.POINTEE, location))
        elif paths.is_given(path) or path[0] == STATIC:
            loans = _loans_along(module, plain(path), location)
            found += (replace(one, beyond=None) if one.beyond and _may_change(each, path[:2]) else one for one in loans)
    return tuple(dict.fromkeys(found))


def _may_change(each: Each, member: Path) -> bool:
    """A wrapper reads the pointer only after the call."""
    changed = (
        *(slot[:-1] for _, slot, _ in each(may.STORE)),
        *(path for kind in (may.BLANK, may.FREE) for path, _, _ in each(kind)),
    )
    return member in changed


def _loans_along(module: Module, path: Path, location: Location) -> Iterator[Loan]:
    """One for each container or pointer on the way."""
    parts: dict[Path, Part] = {}
    is_inside, within = False, Path()
    for index, step in enumerate(path):
        if step in POINTERS or (step in ELEMENTS and step != paths.FIXED and len(path) > 2 - (step != paths.OFFSET)):
            end = max((n + 1 for n in range(index) if is_field(path[n])), default=1)
            if step in POINTERS and not module.places.owns(path[: index + 1]):
                parts, within = {path[1:end]: Part.POINTEE}, path[index + 1 :]
                is_inside = bool(within) and all(is_field(one) or one == paths.FIXED for one in within)
                break
            moves = step in (paths.MOVING, paths.OFFSET) and not depth(path[index:])
            parts[path[1:end]] = Part.ELEMENT if moves else Part.NODE
    for steps, part in (parts or {path[1:]: Part.MEMBER}).items():
        if steps and part in _OWNED:
            module.lend(steps)
        place, member = Place(path[0], module.places.name((*steps, RAW))), module.member(steps)
        beyond = _beyond(module, path, location) if member and len(steps) == 1 else None
        heir = module.heir(path) if part is Part.NODE and len(parts) == 1 else None
        yield Loan(place, part, location, member, beyond, is_inside, heir)
    if path[0] == STATIC and within and is_field(within[0]):  # a global pointer may lead to any object
        further = (one for one in _loans_along(module, (SELF, *within), location) if one.part in _OWNED)
        yield from (Loan(Place(STATIC, one.place.name), one.part, location) for one in further)


def _beyond(module: Module, path: Path, location: Location) -> Loan | None:
    if len(path) < 4 or path[2] not in POINTERS or not is_field(path[3]):
        return None
    inner = list(_loans_along(module, (SELF, *path[3:]), location))
    return inner[0] if len(inner) == 1 and inner[0].part in _OWNED else None

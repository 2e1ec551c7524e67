"""Finds the raw pointers that may be nobody's after a call, so that generated code can look whether they are."""

from genbindings.model.bodies import Place, Taking
from genbindings.model.effects import RESULT
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies.module import Each, Module
from genbindings.parse.bodies.paths import (
    DISTINCT,
    NULL,
    RAW,
    Path,
    anywhere,
    has_elements,
    is_field,
    is_given,
    is_slot,
    last_field,
    only,
    plain,
    starts_with,
)
from genbindings.parse.bodies.places import TO_ELEMENTS


def is_sole_owner(module: Module, each: Each, slot: Path) -> bool:
    """Whether what is not in the slot after this call is nobody's: it is not deleted, and known nowhere else."""
    places, steps = module.places, slot[1:]
    if not (is_slot(slot) and slot[-1] == RAW and is_given(slot) and places.owns_alone(slot)):
        return False
    if has_elements(slot[: _end_of_member(slot)]) or slot[_end_of_member(slot) : -1] not in ((), *TO_ELEMENTS):
        return False  # generated code looks one level deep
    closure = places.closure(steps)
    is_alone = closure.places == [steps] and not closure.vague and places.sources(steps) == []
    is_moved = any(plain(source) == slot != plain(target) for source, target, _ in each(may.STORE))
    is_deleted = any(anywhere(path) == anywhere(slot) for path, _, _ in each(may.DELETE))
    return is_alone and not (is_moved or is_deleted or places.doomed_from(slot))


def taken_from(each: Each) -> Path | None:
    """The one slot that the result comes from, where it is neither null nor fresh."""
    slot = only(frozenset(plain(path) for path, _, _ in each(may.RETURN) if path[0] != NULL and path != (RESULT,)))
    return slot if slot and last_field(slot) else None


def taking(module: Module, each: Each, slot: Path) -> Taking | None:
    """None unless the call may take something out of the slot."""
    changes = ((kind, path) for kind in (*may.CHANGES, may.BLANK) for path, _, _ in each(kind))
    kinds = {kind for kind, path in changes if starts_with(slot, path)}
    kinds |= {may.STORE for _, target, _ in each(may.STORE) if plain(target) == slot}
    if kinds.isdisjoint((*may.REMOVING, may.BLANK, may.STORE)) or last_field(slot) in module.places.twinned:
        return None
    location = next(at for path, _, at in each(may.RETURN) if plain(path) == slot)
    is_still = kinds == {may.POP} or (kinds == {may.FREE} and DISTINCT in slot)
    return Taking(Place(slot[0], module.places.name((*slot[1 : _end_of_member(slot)], RAW))), location, is_still)


def _end_of_member(slot: Path) -> int:
    return max((n + 1 for n, step in enumerate(slot) if is_field(step)), default=0)

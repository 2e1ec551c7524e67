"""Says what a look at a member of owning raw pointers proves after a call: that an object has left, or is alive."""

from genbindings.model.bodies import Place, Taking
from genbindings.model.effects import RESULT
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies.knowledge import CLEARED, Facts, is_cleared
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


def leaves_stale(each: Each, must: Facts, pointer: Path) -> bool:
    """Whether one that is deleted stays where it is, as in `delete items_[--count_]`."""
    slot = (*pointer, RAW)
    if not is_given(pointer) or is_cleared(pointer, must):
        return False
    is_refilled = any(plain(target) == slot != plain(source) for source, target, _ in each(may.STORE))
    is_blanked = any(path == pointer for path, _, _ in each(may.BLANK))
    shrunk = (path for kind in may.REMOVING for path, _, _ in each(kind) if path != pointer)
    is_overwritten = any(fact.kind == CLEARED and plain(fact.path) == pointer for fact in must)
    return not (is_refilled or is_blanked or is_overwritten or any(starts_with(pointer, path) for path in shrunk))


def _end_of_member(slot: Path) -> int:
    return max((n + 1 for n, step in enumerate(slot) if is_field(step)), default=0)

"""States which containers a call walks while a script may run, and which it would break such a walk of."""

from collections.abc import Sequence

from genbindings.model.bodies import Resizing, Route
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies.effects import Effects
from genbindings.parse.bodies.module import Module
from genbindings.parse.bodies.paths import RAW, Path, depth, is_field, last_field, plain, starts_with

_ENDING = (may.DELETE, *may.REMOVING)


def walks(module: Module, effects: Effects) -> tuple[Route, ...]:
    if not effects.walks or effects.unread:
        return ()
    # A destructor may run a script after the walk. That must still leave alone the container which is ending it.
    ended = [path for kind, path, _ in effects.may if kind in _ENDING and module.has_calling_destructor]
    guarded = (path for path in sorted(effects.walks, key=repr) if all(starts_with(one, plain(path)) for one in ended))
    return tuple(_route(path) for path in guarded if _can_follow(path))


def resizings(module: Module, symbols: Sequence[str]) -> tuple[Resizing, ...]:
    """Those that all overrides agree on."""
    each = [{one for one in module.program.effects(symbol).may if one[0] in may.RESIZES} for symbol in symbols]
    agreed = set.intersection(*each)
    changed = sorted({path for _, path, _ in agreed if _can_follow(path)}, key=repr)
    return tuple(Resizing(_route(path), (may.SHRINK, path, ()) in agreed) for path in changed)


def _can_follow(path: Path) -> bool:
    """A raw pointer may dangle where the body does not use it, so nothing is read through one."""
    path, key = may.split_key(path)
    if key is not None and depth(path):
        return False
    return bool(last_field(path[-1:])) and not (RAW in path[2:] and depth(path[path.index(RAW, 2) + 1 :]))


def _route(path: Path) -> Route:
    return Route(path[0], tuple(filter(is_field, path[1:])), may.split_key(path)[1])

"""One look at a function, in a form that is quick to store and to load again."""

import pickle
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from genbindings.model.effects import RESULT
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import paths
from genbindings.parse.bodies.code import digest_of
from genbindings.parse.bodies.effects import Effect, Effects, is_flow
from genbindings.parse.bodies.paths import UNKNOWN, UNREAD, anywhere, is_slot, last_field, plain

# Kinds that only traces have.
GIVEN = "given"  # a slot that gets an argument
OWN_DELETE = "own delete"  # of a slot, which callers do not hear of
UNSHOWN = "unshown"  # a kind of change, or SPARE, that callers do not hear of, and its field


class Step(NamedTuple):
    full: bytes  # the pickled effects; empty for a virtual call, and if it is unread
    shown: bytes  # those that callers see
    digest: bytes  # of these
    lines: tuple[int, ...]  # as in `Effects`
    traces: tuple[Effect, ...]  # all that the whole program needs to know of it


def step_of(effects: Effects | None, shown: Effects) -> Step:
    parts = (sorted(map(repr, part)) for part in (shown.may.items(), shown.if_true, shown.if_false))
    digest = digest_of(
        (*parts, shown.fills, shown.unread, None if shown.walks is None else sorted(map(repr, shown.walks)))
    )
    if effects is None:
        return Step(b"", pickle.dumps(shown), digest, shown.lines, ())
    traces = dict.fromkeys(trace for effect in effects.may for trace in _traces(effect, effect in shown.may))
    return Step(pickle.dumps(effects), pickle.dumps(shown), digest, shown.lines, tuple(traces))


@lru_cache(maxsize=1 << 17)
def _traces(effect: Effect, is_shown: bool) -> tuple[Effect, ...]:
    return tuple(_find_traces(*effect, is_shown))


def _find_traces(kind: str, path: paths.Path, other: paths.Path, is_shown: bool) -> Iterator[Effect]:
    """They say as little as will do, so that most are the same in many functions."""
    if kind == may.STORE and last_field(path):
        is_kept = other[0] == UNREAD or (other[0] != RESULT and bool(last_field(other) or other[0] == UNKNOWN))
        if is_flow(path, other) or (is_kept and not is_slot(path)):
            yield kind, path, plain(other)
    elif kind == may.RELAY and paths.depth(path) > 1 and last_field(other):
        yield kind, path, plain(other)
    elif kind == may.STORE and paths.is_argument(path):
        yield GIVEN, anywhere(other), ()
    elif kind in (may.FOLLOW, may.USE, may.REQUIRE):
        yield may.USE, anywhere(path), ()
        yield from [(kind, paths.fields_of(path), ())] * (kind == may.FOLLOW and not paths.has_elements(path))
    elif kind == may.DUPLICATE:
        yield kind, path, ()
    elif kind == may.HOARD:
        yield kind, anywhere(path), ()
    elif kind in (may.SHUFFLE, *may.OF_FIELDS):
        yield kind, (last_field(path),), ()
    elif kind == may.DELETE and last_field(path) and is_slot(path):
        yield kind if is_shown else OWN_DELETE, path, ()
    if (kind in may.CHANGES or kind == may.SPARE) and not is_shown:
        yield UNSHOWN, (kind, last_field(path)), ()

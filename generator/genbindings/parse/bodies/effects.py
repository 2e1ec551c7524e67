"""One function's summary, in paths from its own parameters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from genbindings.model.effects import RESULT, SELF, STATIC
from genbindings.parse.bodies import knowledge as known
from genbindings.parse.bodies import paths
from genbindings.parse.bodies.code import Line
from genbindings.parse.bodies.knowledge import NO_FACTS, UNREACHABLE, Fact, Facts, join
from genbindings.parse.bodies.paths import (
    BEYOND,
    NUMBER,
    SINKS,
    UNREAD,
    Path,
    Value,
    depth,
    is_given,
    is_slot,
    last_field,
)

# What a function may do. These take a pointer and a slot.
STORE = "store"
RELAY = "relay"  # a store from one field to another, which a callee has on record already
REPEAT = "repeat"  # beside a store that may happen more than once
BARE = "bare"  # beside a store of a pointer that may be null
# These take a pointer that may be null.
FOLLOW, USE, TEST, REQUIRE = "follow", "use", "test", "require"
# These take an object.
DELETE, ADOPT, RETURN, FORMAT = "delete", "adopt", "return", "format"
RELEASE = "release"  # it may delete itself, as a counted object does
SPARE = "spare"  # beside a deletion, or a subscript's formula, that depends on more than whether a pointer is null
RECOUNT = "recount"  # an integer in `self` may change
HOARD = "hoard"  # the standard library or the system may store it, as a thread does
DUPLICATE = "duplicate"  # a container's slot, which gets a pointer that it may have already
# These take a container or an owning pointer.
GROW, FREE, FREE_ARGUMENT, SHUFFLE = "grow", "free", "free argument", "shuffle"
APPEND, POP = "append", "pop"  # as GROW and FREE, but every other element keeps its place in the order
GUARDED = "guarded"  # a container that gets an argument only if a test allows it
ENTER = "enter"  # a map, to which `[]` adds a missing key
EXTEND, SHRINK = "extend", "shrink"  # a container, whatever flags its walker may have set
# These take a field alone, of whichever object. Callers do not repeat them: see `Program.marks`.
FILL = "fill"  # it may get a pointer that came from no argument
LATE = "late"  # it may get a pointer after the call has returned, from a lambda that was stored
TWIN = "twin"  # it may get a pointer that the same call gives to another field
# These are hints that something may leave a place.
BLANK = "blank"  # a member that may be set to null
SEEK = "seek"  # a slot in a container, and the argument that is looked for in it
# These take a number too.
SUBSCRIPT, BOUND = "subscript", "bound"
DIVIDE, ASSERT = "divide", "assert"  # take a number alone: every call divides by it, or asserts that it is not 0
LOOKUP = "lookup"  # takes a map, and the argument that every call finds in it without a test
OR_END = -1  # in place of a subscript's length, for an iterator that may also stand at the sequence's end

OF_FIELDS = (FILL, LATE, TWIN)
NULL_USES = frozenset({FOLLOW, USE, TEST, REQUIRE, BARE})
CHANGES = frozenset({GROW, FREE, FREE_ARGUMENT, SHUFFLE, APPEND, POP})
REMOVING = (FREE, FREE_ARGUMENT, POP)
RESIZES = (EXTEND, SHRINK)
Effect = tuple[str, Path, Path]
_LASTING = frozenset({known.CLEARED, known.ONLY, known.GONE, known.ALL_GONE, known.DELETED})
_ON_VALUES = frozenset({known.NULL_HERE, known.NOT_NULL, known.TESTED, known.COMPARED, known.TRUE, known.VAGUE})
_HINTS = (ENTER, GUARDED, SPARE, HOARD, BLANK, SEEK, *RESIZES)
_ANYWHERE = (RETURN, *RESIZES)  # callers hear of these, whatever the path
_GROUPS = {**dict.fromkeys((STORE, RELAY, REPEAT), STORE), **{kind: kind for kind in (*_HINTS, RECOUNT)}}
_MAX_DETAILS = 16  # of a group, for each root
LISTED = 1 << 30


class Reach(NamedTuple):
    """The last step of a subscript's element."""

    length: int  # of an array; 0 for a sequence, or OR_END
    conditions: tuple[Path, ...] = ()  # comparisons that hold for every call that gets there


@dataclass
class Effects:
    may: dict[Effect, Line] = field(default_factory=dict)
    fills: bool = False  # it or a callee may give a field a pointer that came from no argument
    if_true: Facts = NO_FACTS  # on return; the two differ only for a `bool`
    if_false: Facts = NO_FACTS
    unread: bool = False  # a virtual call may also reach code that is not read
    # In what callers see, the function's own lines are numbered from LISTED, so that moving one changes nothing there.
    lines: tuple[int, ...] = ()
    walks: Value | None = None  # the containers that it is walking wherever it may run a script; None if it runs none

    @property
    def must(self) -> Facts:
        return join(self.if_true, self.if_false)


@lru_cache(maxsize=1 << 16)
def has_route(path: Path) -> bool:
    """Whether members and a few pointers lead to it from what a call is given, or from a variable, and then a key."""
    path = split_key(path)[0]
    return (is_given(path) or path[0] == STATIC) and depth(path) <= 2 and not paths.has_elements(path)


def split_key(container: Path) -> tuple[Path, int | None]:
    """For one that lies in a map or an array under an argument: that map or array, and the parameter."""
    *outer, step = container[:-1] if container[-1] == paths.SECOND else container
    is_keyed = type(step) is paths.Chosen and step.tag == paths.KEY and step.who[0] != SELF
    return (tuple(outer), step.who[step.who[0] == NUMBER]) if is_keyed else (container, None)


def _common_walks(choices: Sequence[Effects]) -> Value | None:
    walks = [one.walks for one in choices if one.walks is not None]
    return frozenset.intersection(*walks) if walks else None


def is_flow(source: Path, slot: Path) -> bool:
    """Whether a store takes a pointer from one field to another for good, whoever calls."""
    if not (is_slot(source) and last_field(source)) or slot[0] == RESULT or slot[0] in SINKS:
        return slot[0] == UNREAD and is_slot(source) and bool(last_field(source))
    if is_given(slot) and not last_field(slot):
        return False
    return not is_copy(source, slot)


def is_copy(source: Path, slot: Path) -> bool:
    """Whether it is part of copying an argument, which is the caller's affair."""
    return source[0] >= 0 and depth(source) == 1 and last_field(source) == last_field(slot)


_spelt = lru_cache(maxsize=1 << 17)(repr)


def in_order(effects: dict[Effect, Line]) -> dict[Effect, Line]:
    """The same in every run, whichever order sets had."""
    return dict(sorted(effects.items(), key=lambda item: (item[1], _spelt(item[0]))))


def for_callers(effects: Effects, earlier: Effects, is_late: bool) -> Effects:
    """Adds to the `earlier` summary what a caller can learn from. A late round of a cycle adds no more detail."""
    may, lines = dict(earlier.may), {line: index for index, line in enumerate(earlier.lines)}
    counts: Counter[tuple[str, int]] = Counter()
    for whole, where in effects.may.items():
        for detail, brief in _forms(whole):
            effect = detail
            if brief != detail:
                group = _GROUPS.get(detail[0], ""), detail[1][0]
                counts[group] += 1
                effect = brief if detail not in may and (is_late or counts[group] > _MAX_DETAILS) else detail
            if effect and effect not in may:
                symbol, line = where
                may[effect] = where if line >= LISTED else (symbol, LISTED + lines.setdefault(line, len(lines)))
    always = frozenset(fact for fact in effects.if_true & effects.if_false if fact.kind == known.TRUE)
    if_true, if_false = (_shown_facts(facts - always) for facts in (effects.if_true, effects.if_false))
    walks = _common_walks((effects, earlier))
    return Effects(may, effects.fills or earlier.fills, if_true, if_false, lines=tuple(lines), walks=walks)


@lru_cache(maxsize=1 << 17)
def _forms(effect: Effect) -> tuple[tuple[Effect, Any], ...]:
    return tuple((shown, _in_brief(*shown)) for shown in _shown(*effect))


def _in_brief(kind: str, path: Path, other: Path) -> Any:
    """What befalls a member is on record by its field too, so a long list of members may be cut short."""
    if kind == RECOUNT:
        return kind, path[:1], other
    if kind in CHANGES or kind == DELETE or kind in _HINTS:
        return None if last_field(path) else (kind, path, other)
    if kind not in (STORE, RELAY, REPEAT):
        return kind, path, other
    if path[0] == paths.FRESH:
        return None
    if other[0] == RESULT and depth(other) > 1 and not depth(path):
        return STORE, path, (paths.UNKNOWN, other[-1])
    if is_given(path) and is_flow(path, other):
        return None if kind == REPEAT else (STORE, (path[0], BEYOND), (UNREAD,))
    if is_given(path) and not is_slot(path) and (last_field(path) or depth(other) > 1 or other[0] == paths.UNKNOWN):
        part = (path[0], paths.SOME_FIELD) if last_field(path) else path
        return STORE, part, other if other[0] in SINKS else (paths.UNKNOWN, other[-1])
    return kind, path, other


def _shown(kind: str, path: Path, other: Path) -> Iterator[Effect]:
    if kind in (STORE, RELAY, REPEAT):
        yield from _shown_store(kind, path, other)
    elif kind in NULL_USES or kind == RELEASE:
        if is_given(path) and not last_field(path) and (kind, path) != (BARE, (SELF,)):
            yield kind, path, other
    elif kind in (SPARE, HOARD) and path[0] != NUMBER:  # what lies further off is on record by its field
        yield from [(kind, path, other)] * (is_given(path) and depth(path) <= 1)
    elif kind == RECOUNT:
        yield from [(kind, path[:2], other)] * (path[0] == SELF)
    elif kind in CHANGES or kind == DELETE:
        is_owned = paths.RAW not in path[2 : -1 if kind == DELETE else None] and depth(path) <= 2
        if (is_given(path) and is_owned) or (path[0] == STATIC and not depth(path)):
            yield kind, path, other
    elif kind in _ANYWHERE or path[0] == NUMBER or (is_given(path) and depth(path) <= 2 and kind not in OF_FIELDS):
        yield kind, path, other


def _shown_store(kind: str, source: Path, slot: Path) -> Iterator[Effect]:
    is_output = slot[0] == RESULT or (is_given(slot) and not last_field(slot))
    is_part = is_given(source) and last_field(source) and not is_slot(source) and paths.RAW not in source[2:]
    is_near = is_given(source) and depth(source) <= (is_slot(source) or not last_field(source))
    is_new = source[0] == paths.FRESH and is_given(slot) and depth(slot) == 1
    if slot[0] == source[0] and last_field(source) and last_field(slot) and not is_slot(source) and depth(slot) == 1:
        return  # an object that points into itself
    if is_part and slot[0] in SINKS:
        yield kind, (source[0], paths.SOME_FIELD), slot
    elif slot[0] in (paths.SHOWN, paths.TOUCHED) and last_field(source):
        yield from [(kind, (source[0], BEYOND), slot)] * is_given(source)
    elif is_output or is_part or is_near or is_new:
        yield kind, source, slot
    elif slot[0] == paths.CALLED and (depth(source) or last_field(source)):
        yield kind, paths.anywhere(source), slot
    elif is_given(source):
        yield STORE, (source[0], BEYOND), (UNREAD,)


def _shown_facts(facts: Facts) -> Facts:
    return UNREACHABLE if known.is_unreachable(facts) else frozenset(filter(_is_shown, facts))


def _is_shown(fact: Fact) -> bool:
    path = fact.path
    if fact.kind == known.FAILED:
        return True
    if fact.kind in _ON_VALUES:
        return (is_given(path) and depth(path) <= 1 and not paths.has_elements(path)) or path[0] == NUMBER
    return fact.kind in _LASTING and (is_given(path) or path[0] == STATIC) and path == paths.keyed(path)


def either(choices: Sequence[Effects], unread: bool) -> Effects:
    """A call that may reach any of them."""
    may: dict[Effect, Line] = {}
    for choice in reversed(choices):
        may.update(choice.may)
    sure = bool(choices) and not unread
    return Effects(
        may,
        any(choice.fills for choice in choices),
        reduce(join, (choice.if_true for choice in choices)) if sure else NO_FACTS,
        reduce(join, (choice.if_false for choice in choices)) if sure else NO_FACTS,
        unread,
        walks=_common_walks(choices),
    )

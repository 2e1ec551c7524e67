"""One function's summary, in paths from its own parameters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce

from genbindings.model.effects import RESULT, SELF, STATIC
from genbindings.parse.bodies import knowledge as known
from genbindings.parse.bodies import paths
from genbindings.parse.bodies.code import Line
from genbindings.parse.bodies.knowledge import NO_FACTS, UNREACHABLE, Fact, Facts, join
from genbindings.parse.bodies.paths import BEYOND, NUMBER, SINKS, UNREAD, Path, depth, is_given, is_slot, last_field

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
DUPLICATE = "duplicate"  # a container's slot, which gets a pointer that it may have already
# These take a container or an owning pointer.
GROW, FREE, FREE_ARGUMENT, SHUFFLE = "grow", "free", "free argument", "shuffle"
APPEND, POP = "append", "pop"  # as GROW and FREE, but every other element keeps its place in the order
# These take a number too.
SUBSCRIPT, BOUND = "subscript", "bound"

NULL_USES = frozenset({FOLLOW, USE, TEST, REQUIRE, BARE})
CHANGES = frozenset({GROW, FREE, FREE_ARGUMENT, SHUFFLE, APPEND, POP})
Effect = tuple[str, Path, Path]
_LASTING = frozenset({known.CLEARED, known.ONLY, known.GONE, known.ALL_GONE, known.DELETED})
_ON_VALUES = frozenset({known.NULL_HERE, known.NOT_NULL, known.TESTED, known.COMPARED})
_MAX_OWN_STORES = 16


@dataclass
class Effects:
    may: dict[Effect, Line] = field(default_factory=dict)
    filled: frozenset[str] = frozenset()  # the fields that may get a pointer that came from no argument
    if_true: Facts = NO_FACTS  # on return; the two differ only for a `bool`
    if_false: Facts = NO_FACTS
    unread: bool = False  # a virtual call may also reach code that is not read

    @property
    def must(self) -> Facts:
        return join(self.if_true, self.if_false)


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


def for_callers(effects: Effects) -> Effects:
    """Leaves out what no caller could learn more from, so that summaries stay small."""
    may: dict[Effect, Line] = {}
    own_stores = 0
    for effect, where in effects.may.items():
        for kind, path, other in _shown(*effect):
            if kind in (STORE, RELAY) and path[0] == SELF and last_field(path) and other[0] != RESULT:
                own_stores += 1
                if own_stores > _MAX_OWN_STORES and (is_flow(path, other) or not is_slot(path)):
                    kind, path, other = STORE, (SELF, BEYOND if is_slot(path) else paths.SOME_FIELD), (UNREAD,)
            may.setdefault((kind, path, other), where)
    if_true, if_false = (_shown_facts(facts) for facts in (effects.if_true, effects.if_false))
    return Effects(may, effects.filled, if_true, if_false)


def _shown(kind: str, path: Path, other: Path) -> Iterator[Effect]:
    if kind in (STORE, RELAY, REPEAT):
        yield from _shown_store(kind, path, other)
    elif kind in NULL_USES:
        if is_given(path) and not last_field(path):
            yield kind, path, other
    elif kind == RETURN:
        yield kind, path, other
    elif kind in CHANGES:
        if (is_given(path) or path[0] == STATIC) and depth(path) <= 1:
            yield kind, path, other
    elif (is_given(path) and depth(path) <= 2) or path[0] == NUMBER:
        yield kind, path, other


def _shown_store(kind: str, source: Path, slot: Path) -> Iterator[Effect]:
    is_output = slot[0] == RESULT or (is_given(slot) and not last_field(slot))
    if slot[0] in SINKS and is_given(source) and last_field(source) and not depth(source):
        yield kind, (source[0], paths.SOME_FIELD), slot
    elif (
        is_output
        or (is_given(source) and depth(source) <= 1)
        or (source[0] == paths.FRESH and is_given(slot) and depth(slot) == 1)
    ):
        yield kind, source, slot
    elif slot[0] == paths.CALLED and (depth(source) or last_field(source)):
        yield kind, paths.anywhere(source), slot
    elif is_given(source):
        yield STORE, (source[0], BEYOND), slot if slot[0] in SINKS else (UNREAD,)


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
        frozenset().union(*(choice.filled for choice in choices)),
        reduce(join, (choice.if_true for choice in choices)) if sure else NO_FACTS,
        reduce(join, (choice.if_false for choice in choices)) if sure else NO_FACTS,
        unread,
    )

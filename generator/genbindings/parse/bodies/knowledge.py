"""What is known to hold at one point of a function, whichever way led there."""

from collections.abc import Iterator
from typing import NamedTuple

from genbindings.parse.bodies.formulas import is_index, terms
from genbindings.parse.bodies.paths import Path, starts_with

# About one path.
CLEARED = "cleared"  # at some time it held nothing from before the call
NULL_HERE, NOT_NULL, TESTED = "null", "not null", "tested"
COMPARED = "compared"  # a number
TRUE = "true"  # a formula that compares numbers, as they were when the call began
DELETED, ADOPTED, RESCUED = "deleted", "adopted", "rescued"  # adopted by a smart pointer, or taken from one
UNLINKED = "unlinked"  # on return: that field of the result's object is overwritten. With no field, the result is null
# About a slot and an argument.
ONLY = "only"  # at some time the slot held nothing else
GONE, ALL_GONE = "gone", "all gone"  # the argument was not there, or was taken out once or wherever it stood
HOLDS = "holds"  # the slot holds it at this moment
PASSED, SWEPT = "passed", "swept"  # as GONE and ALL_GONE, for the elements that a search loop has been at
ASSIGNED = "assigned"  # likewise, since this function put it there
FAILED = "failed"  # an assertion has, and a build without assertions goes on from here
WITHIN = "within"  # about a string and a number, which is no more than the string's length
# About a search loop, in one round.
IN_PLACE, MAY_STEP = "in place", "may step"
# These hold if any way shows them.
STORED = "stored"  # the argument was put in the slot
VAGUE = "vague"  # the number was compared in a way that the TRUE facts do not state


class Fact(NamedTuple):
    kind: str
    path: Path
    who: Path = ()


Facts = frozenset[Fact]
NO_FACTS: Facts = frozenset()
_DEAD = Fact("dead", ())
UNREACHABLE: Facts = frozenset({_DEAD})


def is_unreachable(facts: Facts) -> bool:
    return _DEAD in facts


def join(first: Facts, second: Facts) -> Facts:
    if first is second or _DEAD in second:
        return first
    if _DEAD in first:
        return second
    kept = [fact for fact in first - second if _follows(fact, second)]
    kept += (fact for fact in second - first if _follows(fact, first))
    kept += (one for fact in first ^ second if fact.kind == TRUE for one in vague(fact.path))
    return (first & second).union(kept)


def vague(relation: Path) -> Iterator[Fact]:
    return (Fact(VAGUE, one) for one in terms(relation) if is_index(one))


def _follows(fact: Fact, facts: Facts) -> bool:
    kind = fact.kind
    if kind in (DELETED, ADOPTED):
        return Fact(NULL_HERE, fact.path) in facts
    if kind == UNLINKED:
        return Fact(UNLINKED, ()) in facts
    if kind in (GONE, ALL_GONE) and Fact(NULL_HERE, fact.who) in facts:
        return True
    if kind in (GONE, ALL_GONE, ONLY, CLEARED):
        return is_cleared(fact.path, facts)
    return kind in (STORED, VAGUE)


def is_cleared(path: Path, facts: Facts) -> bool:
    return any(fact.kind == CLEARED and starts_with(path, fact.path) for fact in facts)

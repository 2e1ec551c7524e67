"""Paths, which name objects. A pointer's value is the set of paths that it may point to.

A path is a root and then steps: `(SELF, "Node::children_", MOVING, RAW)` is any object that an element of that vector
points to. A path that ends by following a pointer also stands for the pointer itself, and is then called a slot.
"""

from functools import lru_cache
from typing import Any, NamedTuple

from genbindings.model.effects import RESULT, SELF, STATIC

Path = tuple[Any, ...]
Value = frozenset[Path]

# Roots, beside the parameters' indices and the model's holders.
UNKNOWN, NULL, FRESH = -4, -5, -6
# No object: (NUMBER, parameter), (NUMBER, ZERO), (NUMBER, SIZE, element), (NUMBER, CURSOR, element), or a formula.
NUMBER = -7
# Where a pointer goes when it leaves our sight.
UNREAD = -8  # code that may store it, and what it points to
SHOWN = -9  # code that may store an argument, but is trusted with what an object holds
CALLED = -10  # likewise, as a callback's argument
TOUCHED = -11  # an unread method of its own
SINKS = frozenset({UNREAD, SHOWN, CALLED, TOUCHED})
# What a function makes is numbered upwards from these: variables, `new` objects, other memory, and lambdas.
STACK, HEAP, BLOCK, LAMBDA = 1 << 10, 1 << 20, 2 << 20, 3 << 20

# Steps that follow a pointer. A bag, such as a std::function, holds pointers in a way that we do not look into.
RAW, UNIQUE, SHARED, BAG, COPY = "*", "^", "&", "()", "#"
POINTERS = frozenset({RAW, UNIQUE, SHARED, BAG})
# Steps to an element: of a vector, a list, a set or map without duplicates, and an array.
MOVING, LINKED, DISTINCT, FIXED = "[]", "[linked]", "[distinct]", "[fixed]"
OFFSET = "[+]"  # to a neighbour, by arithmetic
ELEMENTS = frozenset({MOVING, LINKED, DISTINCT, FIXED, OFFSET})
FIRST, SECOND = "first", "second"
BEYOND = "..."  # whatever can be reached from here
SOME_FIELD = "?::"
# Any other step is a field or a static variable, by its qualified name.

BEGIN, END, KEY, MATCH, TAIL, CURSOR, NEXT, SIZE, ZERO = "begin end key match tail cursor next size zero".split()  # noqa: SIM905
RECKONED = "reckoned"

ANYTHING: Value = frozenset({(UNKNOWN,)})
NOTHING: Value = frozenset()
NULL_VALUE: Value = frozenset({(NULL,)})
ANY_NUMBER: Value = frozenset({(NUMBER,)})
ZERO_VALUE: Value = frozenset({(NUMBER, ZERO)})
_MAX_POINTERS, _MAX_STEPS = 3, 10


class Chosen(NamedTuple):
    """A step to an element of which more is known.

    KEY is the element under the key `who`, and MATCH the first that holds `who` at the steps `inside`. TAIL is where
    `std::remove` left the rest. CURSOR is the one that a search loop is at, and NEXT the one after an erased CURSOR.
    RECKONED is the one at the formula `who`, which depends on parameters alone.
    """

    kind: str
    tag: str
    who: Path = ()
    inside: Path | None = None


def answer_of(source: str) -> Path:
    """An imaginary variable with what a script returns from a method, or from a field's or parameter's callback."""
    return STATIC, f"answer::{source}", RAW


def is_field(step: Any) -> bool:
    return type(step) is str and "::" in step


def is_local(path: Path) -> bool:
    return bool(path[0] >= STACK or path[0] == RESULT)


def is_given(path: Path) -> bool:
    """Whether it starts at an argument or at `self`."""
    return bool(0 <= path[0] < STACK or path[0] == SELF)


def is_argument(path: Path) -> bool:
    """Whether it is an argument itself, also one that a reference to a pointer leads to."""
    return is_given(path) and (len(path) == 1 or (len(path) == 2 and path[1] in POINTERS))


def kind_of(step: Any) -> Any:
    return step.kind if type(step) is Chosen else step


def only(value: Value) -> Path | None:
    return next(iter(value)) if len(value) == 1 else None


def starts_with(path: Path, start: Path) -> bool:
    return path[: len(start)] == start


@lru_cache(maxsize=1 << 16)
def plain(path: Path) -> Path:
    return tuple(map(kind_of, path))


@lru_cache(maxsize=1 << 16)
def keyed(path: Path) -> Path:
    """Forgets all about the elements but their keys."""
    return tuple(Chosen(s.kind, KEY, s.who) if type(s) is Chosen and s.tag == KEY else kind_of(s) for s in path)


@lru_cache(maxsize=1 << 16)
def last_field(path: Path) -> str:
    return next((step for step in reversed(path) if is_field(step)), "")


@lru_cache(maxsize=1 << 16)
def fields_of(path: Path) -> Path:
    return tuple(step for step in path if is_field(step) or step in (FIRST, SECOND))


def is_slot(path: Path) -> bool:
    return path[-1] in POINTERS


@lru_cache(maxsize=1 << 16)
def depth(path: Path) -> int:
    return sum(step in POINTERS for step in path)


@lru_cache(maxsize=1 << 16)
def has_elements(path: Path) -> bool:
    return any(step in ELEMENTS for step in plain(path))


def is_single(path: Path) -> bool:
    """Whether it is one object throughout a call, so that writing there overwrites it."""
    return (is_given(path) or path[0] == STATIC) and not any(step in ELEMENTS for step in keyed(path))


@lru_cache(maxsize=1 << 16)
def anywhere(path: Path) -> Path:
    """The same field of an unknown object."""
    start = max((index for index, step in enumerate(path) if is_field(step)), default=len(path))
    tail = plain(path[start:])
    return (UNKNOWN, *(tail if len(tail) < _MAX_STEPS else (tail[0], tail[-1])))


@lru_cache(maxsize=1 << 17)
def extend(path: Path, steps: Path) -> Path:
    """Keeps paths short, so that there are finitely many."""
    if not steps or path[0] == NULL:
        return path
    if path[0] == NUMBER or path[0] >= LAMBDA:
        path = (UNKNOWN,)
    if kind_of(steps[0]) == OFFSET and kind_of(path[-1]) in ELEMENTS:
        path, steps = path[:-1], (kind_of(path[-1]), *steps[1:])
    longer = path + steps
    if is_local(path):
        return longer if len(longer) <= 2 * _MAX_STEPS else path
    if path[0] == UNKNOWN or len(longer) > _MAX_STEPS or depth(longer) > _MAX_POINTERS:
        return anywhere(longer)
    return longer

"""Function bodies as plain data, which can be pickled and outlives clang's translation unit.

Code is a tuple: the name of an operation, then its operands. Each `do_` and `test_` method of the interpreter is one.
"""

import hashlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from genbindings.parse.bodies.paths import ANY_NUMBER, ANYTHING, NULL_VALUE, ZERO_VALUE, Path

Code = tuple[Any, ...]
Line = tuple[str, int]  # a file's path and a line of it; in effects, a function's symbol and a line from its start
# An unexpected shape of clang's tree shows as one of these, and leaves the function unread.
SURPRISES = (LookupError, ValueError, StopIteration, RecursionError)


class SingleUse(NamedTuple):
    """A pointer parameter that is only followed, tested and passed on."""

    parameter: int
    is_followed: bool
    onward: tuple[tuple[str, int], ...]  # each callee's symbol, and its parameter


class Body(NamedTuple):
    where: Line
    # How each parameter and the result are passed: "&" if by reference, ":", and the step that follows it, if any.
    parameters: tuple[str, ...]
    result: str
    code: bytes  # pickled, since a run after an edit needs few bodies; its lines count from `where`
    callees: tuple[tuple[str, bool], ...]  # each one's symbol, and whether the call is virtual
    single_uses: tuple[SingleUse, ...] = ()
    digest: bytes = b""  # of its symbol and all the above but `where`, which any edit further up changes
    choosers: tuple[int, ...] = ()  # the parameters that alone decide which members it assigns


class Method(NamedTuple):
    symbol: str
    name: str
    overrides: tuple[str, ...]
    virtual: bool
    final: bool
    pure: bool
    mutates: bool  # it is written by hand, and may move pointers from one member to another
    getter: bool  # public, const and without parameters


class Class(NamedTuple):
    symbol: str
    bases: tuple[str, ...]  # at any distance
    methods: tuple[Method, ...]
    destructor: str
    fields: tuple[str, ...]  # those that hold pointers
    public_fields: tuple[tuple[str, tuple[Path, ...]], ...]  # each one's name, and the steps to the pointers in it
    public_owners: tuple[str, ...]  # the public containers and smart pointers, whose parts scripts can borrow
    rivals: frozenset[str]  # the fields whose pointers another field could hold too


@dataclass
class UnitBodies:
    functions: dict[str, Body] = field(default_factory=dict)  # by symbol
    classes: dict[str, Class] = field(default_factory=dict)  # by the name that their fields' steps begin with


def digest_of(data: object) -> bytes:
    return hashlib.blake2b(ascii(data).encode(), digest_size=16).digest()


def at(*path: Any) -> Code:
    return ("at", frozenset({path}))


SKIP: Code = ("at", ANY_NUMBER)
UNKNOWN_CODE: Code = ("at", ANYTHING)
NULL_CODE: Code = ("at", NULL_VALUE)
ZERO_CODE: Code = ("at", ZERO_VALUE)


def effects_of(code: Code) -> Code:
    """What is left to do when nothing needs the value."""
    while code[0] in ("step", "load", "size"):
        code = code[1]
    if code[0] in ("then", "reckon"):
        return then(*code[1 + (code[0] == "reckon") :], SKIP)
    return SKIP if code[0] in ("at", "get", "truth") else code


def then(*parts: Code) -> Code:
    """Runs them in order, and has the value of the last."""
    kept: list[Code] = []
    for part in map(effects_of, parts[:-1]):
        kept += (one for one in (part[1:] if part[0] == "then" else (part,)) if one is not SKIP)
    return ("then", *kept, parts[-1]) if kept else parts[-1]


def step(code: Code, *steps: Any) -> Code:
    return ("step", code, steps) if steps else code


def maybe(code: Code) -> Code:
    return SKIP if code is SKIP else ("if", SKIP, code, SKIP)

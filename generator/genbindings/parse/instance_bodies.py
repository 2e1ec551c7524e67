"""Compiles the bodies of function templates' instances, and says what is in them."""

from collections.abc import Sequence
from enum import Flag, auto
from functools import reduce
from operator import or_

from genbindings.parse.compiler import Compiler
from genbindings.parse.cursors import Cursor, Kind, TypeKind
from genbindings.parse.entities import copies_or_moves
from genbindings.parse.native import clang
from genbindings.parse.probes import PRELUDE

_CASTS = ("move", "forward", "addressof", "as_const", "value")
_CONVERSIONS = (100, 117, 124, 126)  # implicit, in C's style, static and reinterpreting
_OPERATORS = (114, 115)  # binary, and compound assignment
_DIVISIONS = (4, 5, 24, 25)  # / % /= %=


class Body(Flag):
    """What a function does, or any template that it calls."""

    PLAIN = 0
    FRACTIONS = auto()  # it divides, or reckons in floating point
    COPIES = auto()  # an object
    BYTES = auto()  # it takes an object for raw memory, or ends its life in place
    UNUSABLE = auto()  # it does not compile, or the headers do not define it


def read_instance_bodies(compiler: Compiler, calls: Sequence[str]) -> list[Body]:
    if not calls:
        return []
    lines = [f"void gb_use_{number}() {{ (void){call}; }}" for number, call in enumerate(calls)]
    unit, failures = compiler.sift(PRELUDE, lines, bodies=True)
    users = compiler.declarations_by_line(unit, PRELUDE)
    known: dict[int, Body] = {}
    compiled = (line for line in lines if line not in failures)
    bodies = {line: _body_of(users[number], known) for number, line in enumerate(compiled)}
    return [bodies.get(line, Body.UNUSABLE) for line in lines]


def _body_of(function: Cursor, known: dict[int, Body]) -> Body:
    identity = function.identity()
    if identity not in known:
        known[identity] = Body.PLAIN  # for a recursive call
        if definition := function.definition():
            known[identity] = reduce(or_, (_part(one, known) for one in definition.descendants()), Body.PLAIN)
        elif not function.pattern().definition():
            known[identity] = Body.UNUSABLE
    return known[identity]


def _part(cursor: Cursor, known: dict[int, Body]) -> Body:
    if not clang.isExpression(cursor.kind):
        return Body.PLAIN
    divides = cursor.kind in _OPERATORS and clang.getCursorBinaryOperatorKind(cursor) in _DIVISIONS
    own = Body.FRACTIONS if divides or cursor.type().canonical().kind in TypeKind.FLOATS else Body.PLAIN
    if cursor.kind in _CONVERSIONS and _erases_a_class(cursor):
        return Body.BYTES
    callee = clang.getCursorReferenced(cursor) if cursor.kind == Kind.CALL else None
    if not callee or callee.kind not in Kind.FUNCTIONS:
        return own
    if callee.kind == Kind.DESTRUCTOR:
        return Body.BYTES
    if callee.kind in Kind.METHODS and copies_or_moves(callee):
        return own | Body.COPIES
    if callee.pattern().kind != Kind.FUNCTION_TEMPLATE:
        return own
    if _is_standard(callee):  # such as `swap` or `make_unique`
        return own if callee.name() in _CASTS or callee.kind == Kind.CONVERSION else own | Body.COPIES
    return own | _body_of(callee, known)


def _erases_a_class(conversion: Cursor) -> bool:
    target = conversion.type().canonical()
    if target.kind != TypeKind.POINTER or clang.getPointeeType(target).kind == TypeKind.RECORD:
        return False
    sources = (one.type().canonical() for one in conversion.children()[-1:])
    return any(one.kind == TypeKind.POINTER and clang.getPointeeType(one).kind == TypeKind.RECORD for one in sources)


def _is_standard(cursor: Cursor) -> bool:
    while cursor.parent() and cursor.parent().kind != Kind.UNIT:
        cursor = cursor.parent()
    return cursor.kind == Kind.NAMESPACE and cursor.name() in ("std", "__gnu_cxx", "gb_probe")

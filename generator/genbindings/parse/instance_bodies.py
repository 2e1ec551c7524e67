"""Compiles the bodies of function templates' instances, and says what is in them."""

from collections.abc import Sequence
from enum import IntEnum

from genbindings.parse.compiler import Compiler
from genbindings.parse.cursors import Cursor, Kind, TypeKind
from genbindings.parse.native import clang

_PRELUDE = "namespace gb_probe { template <class T> T&& value(); }\n"
_OPERATORS = (114, 115)  # binary, and compound assignment
_DIVISIONS = (4, 5, 24, 25)  # / % /= %=


class Body(IntEnum):
    """The greatest holds for a function and all the templates that it calls."""

    WHOLE_NUMBERS = 0
    FRACTIONS = 1  # it divides, or reckons in floating point
    UNUSABLE = 2  # it does not compile, or the headers do not define it


def read_instance_bodies(compiler: Compiler, calls: Sequence[str]) -> list[Body]:
    if not calls:
        return []
    lines = [f"void gb_use_{number}() {{ (void){call}; }}" for number, call in enumerate(calls)]
    unit, failures = compiler.sift(_PRELUDE, lines, bodies=True)
    users = compiler.declarations_by_line(unit, _PRELUDE)
    known: dict[int, Body] = {}
    compiled = (line for line in lines if line not in failures)
    bodies = {line: _body_of(users[number], known) for number, line in enumerate(compiled)}
    return [bodies.get(line, Body.UNUSABLE) for line in lines]


def _body_of(function: Cursor, known: dict[int, Body]) -> Body:
    identity = function.identity()
    if identity not in known:
        known[identity] = Body.WHOLE_NUMBERS  # for a recursive call
        if definition := function.definition():
            known[identity] = max((_part(one, known) for one in definition.descendants()), default=Body.WHOLE_NUMBERS)
        elif not function.pattern().definition():
            known[identity] = Body.UNUSABLE
    return known[identity]


def _part(cursor: Cursor, known: dict[int, Body]) -> Body:
    if not clang.isExpression(cursor.kind):
        return Body.WHOLE_NUMBERS
    divides = cursor.kind in _OPERATORS and clang.getCursorBinaryOperatorKind(cursor) in _DIVISIONS
    own = Body.FRACTIONS if divides or cursor.type().canonical().kind in TypeKind.FLOATS else Body.WHOLE_NUMBERS
    callee = clang.getCursorReferenced(cursor) if cursor.kind == Kind.CALL else None
    if not callee or callee.kind not in Kind.FUNCTIONS or callee.pattern().kind != Kind.FUNCTION_TEMPLATE:
        return own
    return own if _is_standard(callee) else max(own, _body_of(callee, known))


def _is_standard(cursor: Cursor) -> bool:
    while cursor.parent() and cursor.parent().kind != Kind.UNIT:
        cursor = cursor.parent()
    return cursor.kind == Kind.NAMESPACE and cursor.name() in ("std", "__gnu_cxx", "gb_probe")

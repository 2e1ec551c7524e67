"""What libclang's cursors say about expressions, and the few things that they only imply."""

import re
from collections.abc import Callable, Iterator
from typing import ClassVar, NamedTuple

from genbindings.parse.bodies.layouts import is_closure, is_standard
from genbindings.parse.cursors import Cursor, Kind, text
from genbindings.parse.native import clang


class Node:
    """CXCursorKind, for expressions and statements."""

    MEMBER_NAME, CAPTURE = 47, 50
    IMPLICIT, NAME, MEMBER, CALL, INTEGER, STRING = 100, 101, 102, 103, 106, 109
    PARENTHESES, UNARY, SUBSCRIPT, BINARY, COMPOUND, CONDITIONAL = range(111, 117)
    LIST, GNU_NULL, DYNAMIC_CAST, BOOL, NULL, THIS, THROW, NEW, DELETE = 119, 123, 125, *range(130, 136)
    LAMBDA, PARENTHESISED_LIST = 144, 155
    ATTRIBUTED, LABEL, BLOCK, CASE, DEFAULT, IF, SWITCH, WHILE, DO, FOR, GOTO = range(200, 211)
    CONTINUE, BREAK, RETURN, CATCH, TRY, RANGE_FOR, EMPTY, DECLARATIONS = 212, 213, 214, 223, 224, 225, 230, 231

    CASTS = frozenset({117, 124, 125, 126, 127, 128})
    CONSTANTS = frozenset({107, 108, 110, 129, 136, 143, 153, 154})  # literals, typeid, sizeof and concepts


class Operator:
    """CXBinaryOperatorKind and CXUnaryOperatorKind."""

    ADD, SUBTRACT, EQUAL, UNEQUAL, AND, OR, ASSIGN, COMMA = 6, 7, 15, 16, 20, 21, 22, 33
    LESS, GREATER, AT_MOST, AT_LEAST = range(11, 15)
    ARITHMETIC: ClassVar = {
        3: "*",
        4: "/",
        5: "%",
        ADD: "+",
        SUBTRACT: "-",
        8: "<<",
        9: ">>",
        17: "&",
        18: "^",
        19: "|",
    }
    RELATIONS: ClassVar = {LESS: "<", GREATER: ">", AT_MOST: "<=", AT_LEAST: ">=", EQUAL: "==", UNEQUAL: "!="}
    MEMBER_POINTERS, ORDERS, BELOW, DIVIDING_ASSIGNMENTS = (1, 2), range(10, 15), (LESS, UNEQUAL), (24, 25)
    INCREMENTS, DECREMENTS, ADDRESS, FOLLOW, NOT, EXTENSION = (1, 3), (2, 4), 5, 6, 10, 13


class Call(NamedTuple):
    cursor: Cursor
    callee: Cursor
    name: str
    receiver: Cursor | None  # None for an implicit `this` too
    arguments: list[Cursor]


_MAX_SEARCHED = 200


def is_expression(cursor: Cursor) -> bool:
    return 100 <= cursor.kind < 200 or cursor.kind == 280


def operands(cursor: Cursor) -> list[Cursor]:
    return [child for child in cursor.children() if is_expression(child)]


def bare(cursor: Cursor) -> Cursor:
    """Without parentheses and implicit conversions."""
    while cursor.kind in (Node.IMPLICIT, Node.PARENTHESES) and len(inner := cursor.children()) == 1:
        cursor = inner[0]
    return cursor


def binary_operator(cursor: Cursor) -> int:
    return int(clang.getCursorBinaryOperatorKind(cursor)) if cursor.kind == Node.BINARY else 0


def unary_operator(cursor: Cursor) -> int:
    return int(clang.getCursorUnaryOperatorKind(cursor)) if cursor.kind == Node.UNARY else 0


def referenced(cursor: Cursor) -> Cursor:
    result: Cursor = clang.getCursorReferenced(cursor)
    return result


def constant(integer: Cursor) -> int | None:
    result = clang.Cursor_Evaluate(integer)
    number = int(clang.EvalResult_getAsLongLong(result)) if result else None
    clang.EvalResult_dispose(result)
    return number


def literal(cursor: Cursor) -> int:
    return 1 if (number := constant(cursor)) is None else number


def names_in(cursor: Cursor | None) -> list[str]:
    """Equal for two mentions of one object."""
    return [one.name() for one in (bare(cursor), *bare(cursor).references())] if cursor else []


def read_call(cursor: Cursor) -> Call | None:
    """None unless it calls a function by name."""
    callee = referenced(cursor)
    if cursor.kind != Node.CALL or callee.kind not in Kind.FUNCTIONS:
        return None
    name, arguments, receiver = callee.name(), cursor.parameters(), None
    if callee.kind == Kind.CONSTRUCTOR:
        return Call(cursor, callee, name, None, arguments)
    is_operator = name.startswith("operator")
    if is_operator and len(arguments) > clang.Cursor_getNumArguments(callee):
        receiver = arguments.pop(0)
    elif not is_operator or callee.kind != Kind.FUNCTION:
        head = bare(cursor.children()[0])
        if head.kind == Node.MEMBER:
            receiver = next(iter(operands(head)), None)
        elif head.kind != Node.NAME:
            return None
    return Call(cursor, callee, name, receiver, arguments)


def never_returns(function: Cursor) -> bool:
    if "noreturn" in function.type().spelling():
        return True
    if not clang.Cursor_hasAttrs(function) or function.definition():
        return False
    return bool(re.search(r"\bnoreturn\b|_Noreturn", text(clang.getCursorPrettyPrinted(function, None))))


def _reached(start: Cursor, leads_on: Callable[[Cursor], bool]) -> Iterator[Cursor]:
    """The definitions that `start` leads to, nearest first."""
    queue, seen = [start], {start.node}
    for function in queue:
        yield function
        for used in map(referenced, function.references() if len(queue) < _MAX_SEARCHED else ()):
            if used.kind in Kind.FUNCTIONS and (used := used.definition()) and used.node not in seen:
                seen.add(used.node)
                queue += [used] * leads_on(used)


def lambda_instances(function: Cursor) -> list[Cursor]:
    """The call operators of the generic lambdas in a function. Only their callers lead to them."""

    def takes_lambda(used: Cursor) -> bool:
        return "(lambda" in used.type().canonical().spelling() + used.parent().type().spelling()

    return [one for one in _reached(function, takes_lambda) if one.name() == "operator()" and is_closure(one.parent())]


def forwarded_construction(maker: Cursor, count: int, made: Callable[[Cursor], bool]) -> tuple[Cursor, Cursor] | None:
    """The `new` that a function like `emplace` hands its last arguments to, and the function that it stands in."""

    def last_types(function: Cursor) -> list[int]:
        return [one.type().canonical().node for one in function.parameters()[-count:]]

    def forwards(used: Cursor) -> bool:
        is_instance = used.pattern().kind == Kind.FUNCTION_TEMPLATE
        return is_instance and last_types(used) == last_types(maker) and is_standard(used.symbol())

    for function in _reached(maker.definition() or maker, forwards):
        for node in (node for part in function.children() if part.kind == Node.BLOCK for node in part.descendants()):
            if node.kind == Node.NEW and made(node):
                return function, node
    return None

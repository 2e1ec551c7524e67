"""Recognises a loop that counts from one number to another, as in `for (int i = first; i < last; ++i)`."""

from collections.abc import Iterator

from genbindings.parse.bodies import formulas
from genbindings.parse.bodies.code import Code, at
from genbindings.parse.bodies.expressions import Expressions
from genbindings.parse.bodies.layouts import is_integer
from genbindings.parse.bodies.paths import NUMBER
from genbindings.parse.bodies.syntax import Node, Operator, bare, binary_operator, operands, referenced, unary_operator
from genbindings.parse.cursors import Cursor
from genbindings.parse.native import clang

_UPWARDS = {Operator.LESS: "<", Operator.AT_MOST: "<=", Operator.UNEQUAL: "!="}
_DOWNWARDS = {Operator.GREATER: "<", Operator.AT_LEAST: "<="}


def count_of(reader: Expressions, head: list[Cursor], body: Code) -> tuple[Code, Code] | None:
    """The counter's address, and the formula for all its values. None if the body may cut the count short."""
    start, test, onward = map(bare, head)
    is_upward = unary_operator(onward) in Operator.INCREMENTS
    symbol = (_UPWARDS if is_upward else _DOWNWARDS).get(binary_operator(test))
    if not symbol or not (is_upward or unary_operator(onward) in Operator.DECREMENTS):
        return None
    (tested, limit), (variable, first) = operands(test), _first_value(start)
    names = (bare(tested), bare(operands(onward)[0]))
    is_counter = all(one.kind == Node.NAME and referenced(one).node == variable.node for one in names)
    if not (first and is_counter and is_integer(variable.type()) and is_integer(tested.type())):
        return None
    ends = [reader.operand(one, reader.term(one)) for one in ((first, limit) if is_upward else (limit, first))]
    span: Code = ("reckon", reader.typed(symbol, tested.type()), *ends)
    if not is_upward and symbol == "<":
        span = ("reckon", "+", span, at(NUMBER, formulas.CONSTANT, 1))
    counter = reader.variable(variable)
    read = {counter, *(part[1] for part in _parts(span) if part[0] == "load")}
    for part in _parts(body):
        leaves = part[0] == "return" or part in (("jump", "break"), ("jump", "goto"))
        if leaves or (part[0] in ("write", "advance") and part[1] in read):
            return None
    return counter, span


def _first_value(start: Cursor) -> tuple[Cursor, Cursor | None]:
    """The variable that a loop's first statement sets, and its value."""
    if binary_operator(start) == Operator.ASSIGN:
        target, value = operands(start)
        return referenced(bare(target)), value
    if start.kind == Node.DECLARATIONS and len(declared := start.children()) == 1:
        return declared[0], clang.Cursor_getVarDeclInitializer(declared[0])
    return start, None


def _parts(code: Code) -> Iterator[Code]:
    yield code
    for part in code:
        if type(part) is tuple and part:
            yield from _parts(part)

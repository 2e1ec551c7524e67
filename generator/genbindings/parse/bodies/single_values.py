"""Finds the pointer parameters that a function uses as one value. Any use that is not known here counts against it."""

from collections.abc import Iterator, Mapping

from genbindings.parse.bodies.code import Body, SingleUse
from genbindings.parse.bodies.layouts import is_bool, is_standard
from genbindings.parse.bodies.syntax import (
    Node,
    Operator,
    bare,
    binary_operator,
    literal,
    operands,
    read_call,
    referenced,
    unary_operator,
)
from genbindings.parse.cursors import Cursor, TypeKind
from genbindings.parse.native import clang

_Onward = tuple[str, int]


def single_uses(function: Cursor) -> tuple[SingleUse, ...]:
    indices = {one.node: index for index, one in enumerate(function.parameters()) if _points_to_value(one)}
    nodes = function.descendants() if indices else []
    # By the node of each mention.
    mentions = {
        _id(one): indices[found]
        for one in nodes
        if one.kind == Node.NAME and (found := referenced(one).node) in indices
    }
    followed, tested, spoilt = set[int](), set[int](), set[int]()
    passed: dict[int, _Onward] = {}
    for node in nodes if mentions else ():
        if (pointer := _followed_by(node)) is not None:
            followed.add(_id(pointer))
        elif (
            unary_operator(node) == Operator.ADDRESS and (pointer := _followed_by(bare(operands(node)[0]))) is not None
        ):
            spoilt.add(_id(pointer))
        elif node.kind == Node.LAMBDA:  # which may run later
            spoilt.update(map(_id, node.references()))
        elif _is_test(node):
            tested.update(_id(bare(one)) for one in operands(node))
        elif node.kind == Node.CALL:
            passed.update(_passed_by(node))
    known = {*followed, *tested, *passed} - spoilt
    uses = {index: [one for one, which in mentions.items() if which == index] for index in indices.values()}
    return tuple(
        SingleUse(index, not followed.isdisjoint(own), tuple(sorted({passed[one] for one in own if one in passed})))
        for index, own in uses.items()
        if known.issuperset(own)
    )


def is_one_value(bodies: Mapping[str, Body], symbols: list[str], index: int) -> bool:
    """For a parameter of all these functions, with all that they pass it on to."""
    reached, is_followed = [(symbol, index) for symbol in symbols], False
    for symbol, position in reached:
        use = (
            next((one for one in bodies[symbol].single_uses if one.parameter == position), None)
            if symbol in bodies
            else None
        )
        if use is None:
            return False
        is_followed |= use.is_followed
        reached += (one for one in use.onward if one not in reached)
    return is_followed


def _id(expression: Cursor) -> int:
    return int(expression.extra or 0)


def _points_to_value(parameter: Cursor) -> bool:
    """An array parameter says by itself that it is many."""
    if parameter.type().canonical().kind != TypeKind.POINTER:
        return False
    pointee = clang.getPointeeType(parameter.type().canonical())
    if pointee.kind == TypeKind.RECORD:
        return is_standard(pointee.declaration().symbol())
    return pointee.kind not in (TypeKind.VOID, TypeKind.FUNCTION, *TypeKind.CHARS)


def _followed_by(node: Cursor) -> Cursor | None:
    """The pointer in `*p`, `p->x` or `p[0]`."""
    if node.kind == Node.SUBSCRIPT:
        pointer, index = map(bare, operands(node))
        return pointer if index.kind == Node.INTEGER and literal(index) == 0 else None
    if node.kind == Node.MEMBER or unary_operator(node) == Operator.FOLLOW:
        return next(map(bare, operands(node)), None)
    return None


def _is_test(node: Cursor) -> bool:
    if binary_operator(node) in (Operator.EQUAL, Operator.UNEQUAL):
        return True
    return (node.kind == Node.IMPLICIT or node.kind in Node.CASTS) and is_bool(node.type())


def _passed_by(node: Cursor) -> Iterator[tuple[int, _Onward]]:
    if (call := read_call(node)) is not None and not clang.CXXMethod_isVirtual(call.callee):
        for index, argument in enumerate(map(bare, call.arguments)):
            if argument.kind == Node.NAME:
                yield _id(argument), (call.callee.symbol(), index)

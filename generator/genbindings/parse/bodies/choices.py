"""Recognises a setter whose parameters alone choose its member, as in `(layer == 0 ? base_ : detail_) = texture`.

Equal arguments then overwrite the same members, so those parameters serve as keys.
"""

from genbindings.parse.bodies.syntax import (
    Node,
    Operator,
    bare,
    binary_operator,
    is_expression,
    operands,
    referenced,
    unary_operator,
)
from genbindings.parse.cursors import Cursor, Kind

_VOID = 2
_COMPARING = (Operator.EQUAL, Operator.UNEQUAL, Operator.AND, Operator.OR, *Operator.ORDERS)


def choosers(function: Cursor) -> tuple[int, ...]:
    """The parameters that its conditions test. None, if anything else may decide where an argument goes."""
    setter = _Setter(function)
    blocks = [one for one in function.children() if one.kind == Node.BLOCK]
    return tuple(sorted(setter.tested)) if all(map(setter.is_plain, blocks)) else ()


class _Setter:
    def __init__(self, function: Cursor) -> None:
        self._parameters = {one.node: index for index, one in enumerate(function.parameters())}
        self.tested: set[int] = set()

    def is_plain(self, statement: Cursor) -> bool:
        kind, parts = statement.kind, statement.children()
        if kind in (Node.IF, Node.SWITCH):
            return (
                self._is_test(parts[0])
                and not any(map(self._may_be_test, parts[1:2]))
                and all(map(self.is_plain, parts[1:]))
            )
        if kind in (Node.BLOCK, Node.CASE, Node.DEFAULT, Node.RETURN, Node.BREAK, Node.EMPTY):
            return all(map(self.is_plain, parts))
        if not is_expression(statement):
            return False
        if binary_operator(bare(statement)) == Operator.ASSIGN:
            target, value = operands(bare(statement))
            if self._index_of(bare(value)) is not None:
                return self._is_member(bare(target))
        return all(self._index_of(one) is None for one in (statement, *statement.descendants()))

    @staticmethod
    def _may_be_test(part: Cursor) -> bool:
        """As it is after an initialiser, which libclang does not tell from a condition."""
        return (
            is_expression(part) and part.type().canonical().kind != _VOID and binary_operator(part) != Operator.ASSIGN
        )

    def _index_of(self, cursor: Cursor) -> int | None:
        return self._parameters.get(referenced(cursor).node) if cursor.kind == Node.NAME else None

    def _is_member(self, target: Cursor) -> bool:
        parts = [bare(one) for one in operands(target)]
        if target.kind == Node.CONDITIONAL:
            return self._is_test(parts[0]) and all(map(self._is_member, parts[1:]))
        return target.kind == Node.MEMBER and all(one.kind == Node.THIS for one in parts)

    def _is_test(self, cursor: Cursor) -> bool:
        """Whether it only compares parameters and constants."""
        cursor = bare(cursor) if is_expression(cursor) else cursor
        if (index := self._index_of(cursor)) is not None:
            self.tested.add(index)
            return True
        if cursor.kind == Node.NAME:
            return referenced(cursor).kind == Kind.ENUMERATOR
        if binary_operator(cursor) in _COMPARING or unary_operator(cursor) == Operator.NOT:
            return all(map(self._is_test, operands(cursor)))
        return cursor.kind in (Node.INTEGER, Node.BOOL)

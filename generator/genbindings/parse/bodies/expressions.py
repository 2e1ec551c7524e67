"""Turns expressions into code."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from genbindings.model.effects import SELF, STATIC
from genbindings.parse.bodies import paths
from genbindings.parse.bodies.code import NULL_CODE, SKIP, UNKNOWN_CODE, ZERO_CODE, Code, at, effects_of, step, then
from genbindings.parse.bodies.layouts import Form, Layout, Layouts, is_bool, is_mutable, is_reference
from genbindings.parse.bodies.paths import BEGIN, COPY, RAW, UNREAD, Chosen
from genbindings.parse.bodies.syntax import (
    Node,
    Operator,
    bare,
    binary_operator,
    is_expression,
    literal,
    operands,
    referenced,
    unary_operator,
)
from genbindings.parse.cursors import CType, Cursor, Kind
from genbindings.parse.native import clang


class NotUnderstoodError(ValueError):
    """The function counts as unread."""


class Term(NamedTuple):
    code: Code
    layout: Layout
    is_address: bool = False  # always so for a container or record


class Expressions(ABC):
    def __init__(self, layouts: Layouts) -> None:
        self.layouts = layouts
        self.this = at(SELF)
        self.limit: tuple[Code, Code] | None = None  # the innermost loop's counter, and what it counts to or from
        self._count = 0
        self._readers: dict[int, Callable[[Cursor, Layout], Term]] = {
            Node.NAME: self._name,
            Node.MEMBER: self._member,
            Node.CALL: self.call,
            Node.UNARY: self._unary,
            Node.BINARY: self._binary,
            Node.COMPOUND: self._compound,
            Node.SUBSCRIPT: self._subscript,
            Node.CONDITIONAL: self._conditional,
            Node.NEW: self._new,
            Node.DELETE: self._delete,
            Node.LAMBDA: self.closure,
            **dict.fromkeys(Node.CASTS, self._cast),
        }

    @abstractmethod
    def call(self, cursor: Cursor, layout: Layout, target: Code | None = None) -> Term:
        """A class that it returns is made at `target`."""

    @abstractmethod
    def closure(self, cursor: Cursor, layout: Layout) -> Term: ...

    @abstractmethod
    def variable(self, declaration: Cursor) -> Code:
        """Its address."""

    @abstractmethod
    def initialise(self, target: Code, layout: Layout, source: Cursor) -> Code: ...

    def number(self, first: int = paths.STACK) -> int:
        self._count += 1
        return first + self._count

    def temporary(self) -> Code:
        return at(self.number())

    def hold(self, code: Code, before: list[Code]) -> Code:
        """Code for the same value that can be run many times."""
        if effects_of(code) is SKIP:
            return code
        before.append(("let", register := self.number(), code))
        return ("get", register)

    def term(self, cursor: Cursor) -> Term:
        cursor = bare(cursor)
        kind, layout = cursor.kind, self.layouts.of(cursor.type())
        if reader := self._readers.get(kind):
            return reader(cursor, layout)
        if kind == Node.THIS:
            return Term(self.this, layout)
        if kind in (Node.NULL, Node.GNU_NULL):
            return Term(NULL_CODE, layout)
        if kind == Node.INTEGER:
            return Term(SKIP if literal(cursor) else ZERO_CODE, layout)
        if kind == Node.BOOL:
            return Term(("truth", bool(literal(cursor))), layout)
        if kind == Node.STRING:
            return Term(at(STATIC), layout, True)
        if kind in Node.CONSTANTS:
            return Term(SKIP, layout)
        if kind == Node.THROW:
            return Term(then(*map(self.escape, operands(cursor)), ("throw",)), layout)
        if kind in (Node.LIST, Node.PARENTHESISED_LIST):
            target = self.temporary()
            return Term(then(self.initialise(target, layout, cursor), target), layout, True)
        return self.unknown(cursor, layout)

    def unknown(self, cursor: Cursor, layout: Layout) -> Term:
        """Gives up on all that an expression mentions."""
        children = cursor.children()
        if any(200 <= child.kind < 300 and not is_expression(child) for child in children):
            raise NotUnderstoodError
        parts = (("if", SKIP, self.escape(child, True), SKIP) for child in children if is_expression(child))
        return Term(then(*parts, SKIP if layout.form is Form.NUMBER else UNKNOWN_CODE), layout, not layout.follow)

    def escape(self, cursor: Cursor, by_reference: bool = False) -> Code:
        term = self.term(cursor)
        return ("escape", term.code if by_reference else self.pointers(term), UNREAD)

    def effect(self, cursor: Cursor) -> Code:
        return effects_of(self.term(cursor).code)

    def value(self, cursor: Cursor) -> Code:
        return self.load(self.term(cursor))

    def address(self, cursor: Cursor) -> Code:
        return self.place(self.term(cursor))

    def load(self, term: Term) -> Code:
        """An array decays, and a class stays an address."""
        layout = term.layout
        if layout.is_array:
            return step(term.code, Chosen(layout.element, BEGIN))
        if not term.is_address or not layout.follow:
            return term.code
        if layout.form is Form.NUMBER and term.code[0] == "step":
            return then(term.code, SKIP)
        return ("load", term.code, layout.follow)

    def place(self, term: Term) -> Code:
        if term.is_address or not term.layout.follow:
            return term.code
        target = self.temporary()
        return then(("write", target, term.layout.follow, term.code), target)

    def pointers(self, term: Term) -> Code:
        """All that a copy of it points to."""
        if term.layout.follow or (term.layout.is_array):
            return self.load(term)
        return ("contents", term.code, self.layouts.slots(term.layout))

    def converted(self, term: Term, layout: Layout) -> Code:
        """Its value as a number or a pointer of another type."""
        code = self.load(term)
        if layout.form is Form.NUMBER and term.layout.form is not Form.NUMBER:
            return ("not", ("same", code, NULL_CODE)) if term.layout.follow else then(code, SKIP)
        return NULL_CODE if code is ZERO_CODE and layout.form is not Form.NUMBER else code

    def condition(self, cursor: Cursor) -> Code:
        term = self.term(cursor)
        code = self.load(term)
        if term.layout.form is Form.POINTER:
            return ("not", ("same", code, NULL_CODE))
        return ("truth", False) if code is ZERO_CODE else code

    def bind(self, type_: CType, source: Cursor) -> Code:
        """The address that a reference of that type gets."""
        term, layout = self.term(source), self.layouts.of(type_)
        if layout.follow and term.layout.form is not layout.form:
            term = Term(self.converted(term, layout), layout)
        return self.exposed(term) if is_mutable(type_) else self.place(term)

    def exposed(self, term: Term) -> Code:
        """Its address. Writes of numbers through pointers are not followed, so a number is unknown from here on."""
        if term.layout.form is Form.NUMBER and term.is_address and term.code[0] == "at":
            return then(("write", term.code, COPY, SKIP), term.code)
        return self.place(term)

    def followed(self, pointer: Code) -> Code:
        return pointer if pointer[0] == "at" else ("follow", pointer)

    def receiver(self, cursor: Cursor | None) -> Code:
        """The object before a `.` or `->`."""
        if cursor is None:
            return self.this
        term = self.term(cursor)
        decays = term.layout.is_array
        return self.followed(self.load(term)) if term.layout.form is Form.POINTER or decays else self.place(term)

    def _name(self, cursor: Cursor, layout: Layout) -> Term:
        declaration = referenced(cursor)
        if declaration.kind in (Kind.VARIABLE, Kind.PARAMETER, Kind.UNEXPOSED):
            layout = self.layouts.of(declaration.type())
            if declaration.kind == Kind.PARAMETER and layout.is_array and not is_reference(declaration.type()):
                return Term(("load", self.variable(declaration), RAW), Layout(Form.POINTER, layout.type, RAW))
            return Term(self.variable(declaration), layout, True)
        return Term(SKIP, layout)

    def _member(self, cursor: Cursor, layout: Layout) -> Term:
        field = referenced(cursor)
        if field.kind == Kind.VARIABLE:
            return Term(self.variable(field), layout, True)
        if field.kind != Kind.FIELD:
            return self.unknown(cursor, layout)
        address = step(self.receiver(next(iter(operands(cursor)), None)), *self.layouts.steps(field))
        return Term(("follow", ("load", address, RAW)) if is_reference(field.type()) else address, layout, True)

    def _cast(self, cursor: Cursor, layout: Layout) -> Term:
        term = self.term(operands(cursor)[-1])
        was = term.layout
        if cursor.kind == Node.DYNAMIC_CAST and layout.form is Form.POINTER:
            return Term(("either", self.load(term), NULL_CODE), layout)
        if was.form is layout.form and not (layout.follow and term.is_address and was is not layout):
            return Term(term.code, layout, term.is_address)
        if layout.form is Form.NUMBER and was.form is Form.POINTER and layout.type.size() > 1:
            return Term(then(("escape", self.load(term), UNREAD), SKIP), layout)
        if was.form is Form.NUMBER and layout.form is Form.POINTER and term.code not in (ZERO_CODE, NULL_CODE):
            return Term(then(term.code, UNKNOWN_CODE), layout)
        if not layout.follow:
            return self.unknown(cursor, layout)
        if term.is_address and layout.form is not Form.NUMBER and is_reference_cast(cursor):
            return Term(term.code, layout, True)
        return Term(self.converted(term, layout), layout)

    def _unary(self, cursor: Cursor, layout: Layout) -> Term:
        operator, operand = unary_operator(cursor), operands(cursor)[0]
        if operator == Operator.NOT:
            return Term(("not", self.condition(operand)), layout)
        term = self.term(operand)
        if operator == Operator.ADDRESS:
            return Term(self.exposed(term) if term.is_address else SKIP, layout)
        if operator == Operator.FOLLOW:
            return Term(self.followed(self.load(term)), layout, True)
        if operator in Operator.INCREMENTS or operator in Operator.DECREMENTS:
            return Term(self.advance(term, operator in Operator.INCREMENTS), layout)
        if operator == Operator.EXTENSION or layout.form is Form.POINTER:
            return term
        return Term(then(term.code, SKIP), layout)

    def advance(self, term: Term, by_one: bool) -> Code:
        """Moves a pointer, or changes a number."""
        code: Code = ("advance", self.place(term), term.layout.follow, by_one)
        if term.layout.form is Form.NUMBER:
            return code if term.code[0] in ("at", "load") else then(term.code, SKIP)
        if self.limit and by_one and term.code[0] == "at":
            return then(("bound", self.load(term), self.limit[1]), code)
        return code

    def _compound(self, cursor: Cursor, layout: Layout) -> Term:
        left, right = operands(cursor)
        return Term(then(self.effect(right), self.advance(self.term(left), False)), layout)

    def _binary(self, cursor: Cursor, layout: Layout) -> Term:
        operator, (left, right) = binary_operator(cursor), operands(cursor)
        if operator in (Operator.AND, Operator.OR):
            name = "and" if operator == Operator.AND else "or"
            return Term((name, self.condition(left), self.condition(right)), layout)
        if operator in Operator.MEMBER_POINTERS or not layout.follow:
            return self.unknown(cursor, layout)
        first, second = self.term(left), self.term(right)
        if operator == Operator.ASSIGN:
            return Term(self.assign(first, self.converted(second, layout)), layout)
        if operator == Operator.COMMA:
            return second._replace(code=then(first.code, second.code))
        if operator in (Operator.EQUAL, Operator.UNEQUAL) or operator in Operator.ORDERS:
            return Term(self.compare(first, second, operator), layout)
        if layout.form is Form.POINTER:
            first, second = (second, first) if first.layout.form is Form.NUMBER else (first, second)
            index = self.load(second) if operator == Operator.ADD else then(second.code, SKIP)
            return Term(("offset", self.load(first), index, None), layout)
        return Term(then(first.code, second.code, SKIP), layout)

    def assign(self, target: Term, value: Code) -> Code:
        if target.layout.form is Form.NUMBER and target.code[0] == "step":
            return then(value, target.code, SKIP)
        return ("write", target.code, target.layout.follow, value)

    def compare(self, left: Term, right: Term, operator: int) -> Code:
        first, second = self.load(left), self.load(right)
        if left.layout.form is right.layout.form is Form.NUMBER or operator in Operator.ORDERS:
            return ("compare", first, second) if {first[0], second[0]} - {"at", "then"} else then(first, second, SKIP)
        same = ("same", *(NULL_CODE if code is ZERO_CODE else code for code in (first, second)))
        return same if operator == Operator.EQUAL else ("not", same)

    def _subscript(self, cursor: Cursor, layout: Layout) -> Term:
        array, index = map(self.term, operands(cursor))
        if array.layout.form is Form.NUMBER:
            return self.unknown(cursor, layout)
        length = int(clang.getArraySize(array.layout.type))
        return Term(self.element(self.followed(self.load(array)), index, length if length > 0 else None), layout, True)

    def element(self, first: Code, index: Term, length: int | None) -> Code:
        """`length` is 0 for a sequence, and None where the index is checked already or cannot be."""
        if self.limit and index.code == self.limit[0]:
            first = ("bound", first, self.limit[1])
        return ("offset", first, self.load(index), length)

    def _conditional(self, cursor: Cursor, layout: Layout) -> Term:
        test, *choices = operands(cursor)
        condition, terms = self.condition(test), [self.term(choice) for choice in choices]
        if not layout.follow or all(term.is_address and term.layout is layout for term in terms):
            return Term(("if", condition, *(term.code for term in terms)), layout, True)
        return Term(("if", condition, *(self.converted(term, layout) for term in terms)), layout)

    def _new(self, cursor: Cursor, layout: Layout) -> Term:
        made, before = self.layouts.inner(layout), list[Code]()
        parts, source = new_parts(cursor, self.layouts)
        target = at(self.number(paths.HEAP))
        for part in parts:
            form = self.layouts.of(part.type()).form
            if form is Form.POINTER:
                target = self.hold(self.value(part), before)
            elif form is not Form.OPAQUE:  # a count, or an arena
                before.append(self.escape(part, form is not Form.NUMBER))
                target = at(self.number(paths.BLOCK)) if form is Form.NUMBER else UNKNOWN_CODE
        if source:
            is_array = self.layouts.of(source.type()).form is Form.CONTAINER and made.form is not Form.CONTAINER
            before.append(self.initialise(target, self.layouts.of(source.type()) if is_array else made, source))
        return Term(then(*before, target), layout)

    def _delete(self, cursor: Cursor, layout: Layout) -> Term:
        return Term(("delete", self.value(operands(cursor)[-1]), True), layout)


def new_parts(cursor: Cursor, layouts: Layouts) -> tuple[list[Cursor], Cursor | None]:
    """The placement arguments and count of a `new`, and its initializer."""
    parts, made = operands(cursor), layouts.inner(layouts.of(cursor.type()))
    if parts and (layouts.of(parts[-1].type()) is made or parts[-1].kind in (Node.LIST, Node.PARENTHESISED_LIST)):
        return parts[:-1], parts[-1]
    if parts and parts[-1].kind == Node.CALL and referenced(parts[-1]).kind == Kind.CONSTRUCTOR:
        return parts[:-1], parts[-1]
    return parts, None


def is_reference_cast(cursor: Cursor) -> bool:
    """A cast's type never shows the `&`, but only a cast to a value converts its operand."""
    return operands(cursor)[-1].kind != Node.IMPLICIT and not is_bool(cursor.type())

"""Turns expressions into code."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import dropwhile
from typing import NamedTuple

from genbindings.model.effects import SELF, STATIC
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import formulas, paths
from genbindings.parse.bodies.code import NULL_CODE, SKIP, UNKNOWN_CODE, ZERO_CODE, Code, at, effects_of, step, then
from genbindings.parse.bodies.layouts import (
    Form,
    Layout,
    Layouts,
    is_bool,
    is_discrete,
    is_integer,
    is_mutable,
    is_reference,
)
from genbindings.parse.bodies.paths import BEGIN, COPY, RAW, UNREAD, Chosen
from genbindings.parse.bodies.syntax import (
    Node,
    Operator,
    bare,
    binary_operator,
    constant,
    is_expression,
    literal,
    operands,
    referenced,
    unary_operator,
)
from genbindings.parse.cursors import CType, Cursor, Kind, TypeKind
from genbindings.parse.native import clang

_INT_SIZE = 4
_LARGE_FACTOR = 1 << 16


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
        self.unnamed: set[Code] = set()  # the addresses of the temporary objects that expressions make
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

    @abstractmethod
    def destruction(self, target: Code, layout: Layout) -> Code:
        """Leaves the destructors of a local object to run."""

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
            self.unnamed.add(target := self.temporary())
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
        return effects_of(self.ended(self.term(cursor)).code)

    def ended(self, term: Term) -> Term:
        """For a use that moves nothing out of it, so that a temporary's destructor finds all that it was given."""
        if term.layout.form is not Form.RECORD or term.code[0] != "then" or (target := term.code[-1])[0] != "at":
            return term
        ending = self.destruction(target, term.layout) if target in self.unnamed else SKIP
        return term._replace(code=then(ending, term.code))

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
            member = _member_at(term.code)
            is_whole = member and is_discrete(layout.type)
            return at(paths.NUMBER, formulas.MEMBER, member) if is_whole else then(term.code, SKIP)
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
        code = then(self.load(term), SKIP) if _narrows(term, layout) else self.load(term)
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
        term = term if type_.canonical().kind == TypeKind.RVALUE_REFERENCE else self.ended(term)
        if layout.follow and term.layout.form is not layout.form:
            term = Term(self.converted(term, layout), layout)
        return self.exposed(term) if is_mutable(type_) else self.place(term)

    def exposed(self, term: Term) -> Code:
        """Its address. Writes of numbers through pointers are not followed, so a number is unknown from here on."""
        if term.layout.form is Form.NUMBER and term.is_address and term.code[0] == "at":
            return then(("write", term.code, COPY, SKIP), term.code)
        return then(recount(term), self.place(term))

    def followed(self, pointer: Code) -> Code:
        return pointer if pointer[0] == "at" else ("follow", pointer)

    def receiver(self, cursor: Cursor | None) -> Code:
        """The object before a `.` or `->`."""
        if cursor is None:
            return self.this
        term = self.ended(self.term(cursor))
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
        if was.form is layout.form and not (
            layout.follow and was is not layout and (term.is_address or _narrows(term, layout))
        ):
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
            return Term(self.exposed(term._replace(code=_unread(term.code))) if term.is_address else SKIP, layout)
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
            return code if term.code[0] in ("at", "load") else then(term.code, recount(term), SKIP)
        if self.limit and by_one and term.code[0] == "at":
            return then(("bound", self.load(term), self.limit[1]), code)
        return code

    def _compound(self, cursor: Cursor, layout: Layout) -> Term:
        left, right = operands(cursor)
        divides = clang.getCursorBinaryOperatorKind(cursor) in Operator.DIVIDING_ASSIGNMENTS
        is_whole = is_integer(layout.type) and is_integer(right.type())
        change = ("divisor", self.value(right)) if divides and is_whole else self.effect(right)
        return Term(then(change, self.advance(self.term(left), False)), layout)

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
        if operator in Operator.RELATIONS and is_discrete(left.type()) and is_discrete(right.type()):
            symbol = Operator.RELATIONS[operator]
            relation = self.typed(symbol, left.type()) if is_integer(left.type()) else f"{symbol} std::int64_t"
            return Term(("compare", self.operand(left, first), self.operand(right, second), relation), layout)
        if operator in (Operator.EQUAL, Operator.UNEQUAL) or operator in Operator.ORDERS:
            return Term(self.compare(first, second, operator), layout)
        if layout.form is Form.POINTER:
            first, second = (second, first) if first.layout.form is Form.NUMBER else (first, second)
            index = self.load(second) if operator == Operator.ADD else then(second.code, SKIP)
            return Term(("offset", self.reckoned_with(first), index, None), layout)
        if first.layout.form is Form.POINTER:
            return Term(then(self.reckoned_with(first), self.reckoned_with(second), SKIP), layout)
        if is_integer(layout.type):
            symbol, one, other = Operator.ARITHMETIC[operator], self.operand(left, first), self.operand(right, second)
            if symbol == "*" and any(code[0] == "at" and _is_large(code) for code in (one, other)):
                return Term(then(one, other, SKIP), layout)  # a hash, which is meant to overflow
            other = ("divisor", other) if symbol in formulas.DIVIDING and other is not SKIP else other
            return Term(("reckon", self.typed(symbol, layout.type), one, other), layout)
        return Term(then(first.code, second.code, SKIP), layout)

    def typed(self, symbol: str, type_: CType) -> str:
        """As an operator of a formula."""
        sign = "u" * (type_.canonical().kind in TypeKind.UNSIGNED)
        return symbol if symbol in formulas.WRAPPING else f"{symbol} std::{sign}int{8 * type_.size()}_t"

    def operand(self, cursor: Cursor, term: Term) -> Code:
        value = constant(cursor) if term.code[0] == "at" else None
        if value is not None:
            return at(paths.NUMBER, formulas.CONSTANT, value)
        if cursor.type().size() > _INT_SIZE and _is_made_unsigned(cursor):
            return ("reckon", "| std::uint32_t", self.load(term), at(paths.NUMBER, formulas.CONSTANT, 0))
        return self.load(term)

    def reckoned_with(self, term: Term) -> Code:
        """The value, for arithmetic or ordering, where null is not welcome."""
        return ("use", self.load(term)) if term.layout.form is Form.POINTER else self.load(term)

    def assign(self, target: Term, value: Code) -> Code:
        if target.layout.form is Form.NUMBER and target.code[0] == "step":
            return then(value, target.code, recount(target), SKIP)
        return ("write", target.code, target.layout.follow, value)

    def compare(self, left: Term, right: Term, operator: int) -> Code:
        first, second = map(self.reckoned_with if operator in Operator.ORDERS else self.load, (left, right))
        if left.layout.form is right.layout.form is Form.NUMBER or operator in Operator.ORDERS:
            return ("compare", first, second) if {first[0], second[0]} - {"at", "then"} else then(first, second, SKIP)
        same = ("same", *(NULL_CODE if code is ZERO_CODE else code for code in (first, second)))
        return same if operator == Operator.EQUAL else ("not", same)

    def _subscript(self, cursor: Cursor, layout: Layout) -> Term:
        array, index = map(self.term, operands(cursor))
        if array.layout.form is Form.NUMBER:
            return self.unknown(cursor, layout)
        if count := _fields_in_a_row(bare(operands(cursor)[0])):
            first = step(self.term(operands(bare(operands(cursor)[0]))[0]).code, Chosen(paths.FIXED, BEGIN))
            return Term(then(array.code, self.element(first, index, count)), layout, True)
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


def _member_at(code: Code) -> paths.Path | None:
    """The path of `self` or of an object that is a parameter, or of a field in one."""
    steps: paths.Path = ()
    while code[0] == "step":
        code, steps = code[1], (*code[2], *steps)
    root = paths.only(code[1]) if code[0] == "at" else None
    is_whole = root and len(root) == 1 and paths.is_given(root)
    return (*root, *steps) if root and is_whole and all(map(paths.is_field, steps)) else None


def recount(term: Term) -> Code:
    """Notes that the integers in it may change. Its code must be run besides."""
    code = term.code
    while code[0] in ("step", "follow", "load"):
        code = code[1]
    is_plain = code[0] == "at" and (term.layout.form is Form.RECORD or is_discrete(term.layout.type))
    return ("recount", term.code) if is_plain and (term.code[0] != "at" or _member_at(term.code)) else SKIP


def _fields_in_a_row(pointer: Cursor) -> int:
    """For the `&x` of `(&x)[i]`: how many numbers of its type the class has from that field on."""
    member = bare(operands(pointer)[0]) if unary_operator(pointer) == Operator.ADDRESS else pointer
    is_own = (
        member is not pointer
        and member.kind == Node.MEMBER
        and all(bare(one).kind == Node.THIS for one in operands(member))
    )
    field = referenced(member) if is_own else None
    if (
        not field
        or field.kind != Kind.FIELD
        or field.type().canonical().kind not in (*TypeKind.INTEGERS, *TypeKind.FLOATS)
    ):
        return 0
    owner = field.parent()
    if owner.kind == Kind.UNION or clang.Cursor_isAnonymousRecordDecl(owner):
        return 0
    later = list(dropwhile(lambda one: one.node != field.node, owner.type().fields()))
    return len(later) if len({one.type().canonical().node for one in later}) == 1 else 0


def _unread(element: Code) -> Code:
    """Only its address is taken, so it may be a sequence's end, as `&v[0]` is in an empty one."""
    if element[0] == "then":
        return ("then", *map(_unread, element[1:]))
    return (*element[:3], may.OR_END) if element[0] == "offset" and element[3] == 0 and _is_own(element[2]) else element


def _is_own(index: Code) -> bool:
    """Whether it is a constant, a member or a size, rather than something that the caller may have chosen."""
    return index[0] in ("at", "size")


def _narrows(term: Term, layout: Layout) -> bool:
    """A number may wrap round in a small type."""
    was, size = term.layout, layout.type.size()
    is_other = was is not layout and was.form is layout.form is Form.NUMBER and term.code is not ZERO_CODE
    return is_other and size < _INT_SIZE and size <= was.type.size()


def _is_made_unsigned(cursor: Cursor) -> bool:
    """Whether a cast on the way to the number gives it the type `unsigned`."""
    cursor = bare(cursor)
    is_unsigned = cursor.type().canonical().kind in TypeKind.UNSIGNED and cursor.type().size() == _INT_SIZE
    return cursor.kind in Node.CASTS and (is_unsigned or _is_made_unsigned(operands(cursor)[-1]))


def _is_large(constant: Code) -> bool:
    return any(path[1:2] == (formulas.CONSTANT,) and abs(path[2]) > _LARGE_FACTOR for path in constant[1])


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

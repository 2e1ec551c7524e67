"""Turns a function's definition into code."""

import pickle
from collections.abc import Callable
from typing import Protocol

from genbindings.model.effects import RESULT, STATIC
from genbindings.parse.bodies import paths
from genbindings.parse.bodies.code import NULL_CODE, SKIP, UNKNOWN_CODE, Body, Code, Line, at, maybe, step, then
from genbindings.parse.bodies.counting import count_of
from genbindings.parse.bodies.expressions import NotUnderstoodError, Term
from genbindings.parse.bodies.layouts import Form, Layout, Layouts, is_bool, is_reference, static_step
from genbindings.parse.bodies.library import LibraryCall
from genbindings.parse.bodies.objects import Objects
from genbindings.parse.bodies.paths import RAW, Chosen
from genbindings.parse.bodies.syntax import (
    Node,
    Operator,
    bare,
    binary_operator,
    constant,
    is_expression,
    lambda_instances,
    names_in,
    operands,
    read_call,
    referenced,
    unary_operator,
)
from genbindings.parse.cursors import CType, Cursor, Kind
from genbindings.parse.entities import copies_or_moves
from genbindings.parse.native import clang


class Surroundings(Protocol):
    layouts: Layouts

    def is_library(self, function: Cursor) -> bool: ...

    def where(self, cursor: Cursor) -> Line: ...

    def construction(self, maker: Cursor, count: int, made: Layout) -> tuple[Cursor, Cursor] | None: ...


class FunctionReader(Objects):
    def __init__(self, function: Cursor, unit: Surroundings) -> None:
        super().__init__(unit.layouts)
        self._function, self._unit = function, unit
        self._result: CType = clang.getResultType(function.type())
        self._result_target = at(RESULT)
        self._has_labels = False
        self._statements: dict[int, Callable[[list[Cursor]], Code]] = {
            Node.BLOCK: self._block,
            Node.DECLARATIONS: lambda parts: then(*map(self._declare, parts), SKIP),
            Node.IF: self._if,
            Node.FOR: self._for,
            Node.RANGE_FOR: self._range_for,
            Node.WHILE: lambda parts: self._loop(parts[:-1], parts[-1], []),
            Node.DO: lambda parts: ("do", self._statement(parts[0]), self.condition(parts[1])),
            Node.SWITCH: self._switch,
            Node.CASE: lambda parts: then(
                ("case", False, constant(parts[0]) if len(parts) == 2 else None), self._statement(parts[-1])
            ),
            Node.DEFAULT: lambda parts: then(("case", True, None), self._statement(parts[-1])),
            Node.RETURN: self._return,
            Node.TRY: lambda parts: ("try", *(self._statement(part) for part in parts)),
            Node.CATCH: lambda parts: self._statement(parts[-1]),
            Node.LABEL: self._label,
            Node.GOTO: lambda _: ("jump", "goto"),
            Node.BREAK: lambda _: ("jump", "break"),
            Node.CONTINUE: lambda _: ("jump", "continue"),
            Node.EMPTY: lambda _: SKIP,
            Node.ATTRIBUTED: self._block,
        }

    def read(self) -> Body:
        function = self._function
        children, parameters = function.children(), function.parameters()
        code = [self._receive(one, self._given(index, one)) for index, one in enumerate(parameters)]
        if clang.CXXMethod_isDefaulted(function) and copies_or_moves(function):
            owner = self.layouts.of(function.parent().type())
            code += [self.emptied(self.this, owner)] * (function.kind != Kind.CONSTRUCTOR)
            code += [self.put(self.this, owner, Term(at(0), owner, True)), ("return", self.this, False)]
        elif function.kind == Kind.CONSTRUCTOR:
            code += self._member_initialisers(children)
        blocks = [child for child in children if child.kind in (Node.BLOCK, Node.TRY)]
        if not blocks and not clang.CXXMethod_isDefaulted(function) and not _is_inherited(function):
            raise NotUnderstoodError
        body = self._block(blocks)
        whole = then(*code, ("repeat", body) if self._has_labels else body)
        passed = tuple(self._passing(one.type()) for one in parameters)
        return Body(
            self._unit.where(function), passed, self._passing(self._result), pickle.dumps(whole), tuple(self.callees)
        )

    def read_initialiser(self) -> Body:
        """For a static variable in place of a function."""
        code = pickle.dumps(self._declare(self._function))
        return Body(self._unit.where(self._function), (), f":{paths.COPY}", code, tuple(self.callees))

    def _line(self, cursor: Cursor) -> int:
        return cursor.position()[1] - self._function.position()[1]

    def _passing(self, type_: CType) -> str:
        layout = self.layouts.of(type_)
        follow = RAW if layout.is_array else layout.follow
        return "&" * is_reference(type_) + ":" + follow

    def _given(self, index: int, parameter: Cursor) -> Code:
        is_number = self.layouts.of(parameter.type()).form is Form.NUMBER and not is_reference(parameter.type())
        return at(paths.NUMBER, index) if is_number else at(index)

    def _receive(self, parameter: Cursor, argument: Code) -> Code:
        layout = self.layouts.of(parameter.type())
        if is_reference(parameter.type()) or not (layout.follow or layout.is_array):
            self.variables[parameter.node] = argument
            return SKIP
        target = self.variables[parameter.node] = self.temporary()
        return ("write", target, layout.follow or RAW, argument)

    def _member_initialisers(self, children: list[Cursor]) -> list[Code]:
        owner, code, written, field = self._function.parent().type(), [], set(), None
        bases = {self.layouts.of(base.type()): base for base in owner.bases()}
        for child in children:
            if child.kind == Node.MEMBER_NAME:
                field = referenced(child)
            elif is_expression(child):
                layout = self.layouts.of(child.type())
                made = (
                    self.initialise_field(self.this, field, child)
                    if field
                    else self.initialise(self.this, layout, child)
                )
                code.append(("block", ((self._line(child), made),)))
                if not field and layout is self.layouts.of(owner):
                    return code
                written.add(field.node if field else bases.get(layout, child).node)
                field = None
        if _is_inherited(self._function):
            signature = _signature(self._function)
            for layout, base in bases.items():
                for method in layout.type.methods():
                    if method.kind == Kind.CONSTRUCTOR and _signature(method) == signature:
                        given = [self._given(n, one) for n, one in enumerate(method.parameters())]
                        code.append(self.invoke(method, self.this, given))
                        written.add(base.node)
            if not written:
                raise NotUnderstoodError
        members = (one for one in (*bases.values(), *owner.fields()) if one.node not in written)
        return [self.default_member(self.this, member) for member in members] + code

    def construction(self, maker: Cursor, count: int, made: Layout) -> tuple[Cursor, Cursor] | None:
        return self._unit.construction(maker, count, made)

    def call(self, cursor: Cursor, layout: Layout, target: Code | None = None) -> Term:
        call = read_call(cursor)
        if call and self._unit.is_library(call.callee):
            return LibraryCall(self, call, layout, target).lower()
        if call:
            return self.own_call(call, layout, target)
        parts = operands(cursor)
        if len(parts) == 1 and self.layouts.of(parts[0].type()) is layout and not layout.follow:  # an elided copy
            return self.term(parts[0])
        calls_out = ("call_out", self.number())
        if not parts or self.layouts.of(parts[0].type()).form is not Form.POINTER:
            unknown = self.unknown(cursor, layout)
            return unknown._replace(code=then(calls_out, unknown.code))
        escapes = (self.escape(part, part.kind != Node.IMPLICIT) for part in parts[1:])
        code = then(self.followed(self.value(parts[0])), *escapes, calls_out, UNKNOWN_CODE)
        return Term(code, layout, not layout.follow)

    def variable(self, declaration: Cursor) -> Code:
        if known := self.variables.get(declaration.node):
            return known
        if declaration.kind != Kind.VARIABLE:
            raise NotUnderstoodError
        if clang.Cursor_hasVarDeclGlobalStorage(declaration) != 1:  # declared where libclang shows no statement
            return then(self._declare(declaration), self.variables[declaration.node])
        file = self._unit.where(clang.getCanonicalCursor(declaration))[0].replace("\\", "/").rpartition("/")[2]
        # Each thread has one, so writing it overwrites nothing for sure.
        address = at(STATIC, static_step(declaration, file), *[paths.FIXED] * bool(clang.getCursorTLSKind(declaration)))
        self.variables[declaration.node] = ("load", address, RAW) if is_reference(declaration.type()) else address
        return self.variables[declaration.node]

    def _declare(self, declaration: Cursor) -> Code:
        if declaration.kind not in (Kind.VARIABLE, Kind.UNEXPOSED):
            return SKIP
        type_, layout = declaration.type(), self.layouts.of(declaration.type())
        source: Cursor = clang.Cursor_getVarDeclInitializer(declaration)
        is_static = clang.Cursor_hasVarDeclGlobalStorage(declaration) == 1
        target = self.variable(declaration) if is_static else self.temporary()
        if is_reference(type_):
            target = target[1] if is_static else target
            self.variables[declaration.node] = ("load", target, RAW)
            code = ("write", target, RAW, self.bind(type_, source) if source else UNKNOWN_CODE)
        else:
            self.variables[declaration.node] = target
            blank = ("write", target, layout.follow, NULL_CODE) if layout.follow and not is_static else SKIP
            code = self.initialise(target, layout, source) if source else blank
            code = code if is_static else then(code, self.destruction(target, layout))
        if declaration.kind == Kind.UNEXPOSED:
            code = then(code, self._decompose(declaration, layout))
        return maybe(code) if is_static else code

    def _decompose(self, declaration: Cursor, layout: Layout) -> Code:
        whole = self.variables[declaration.node]
        names = [child for child in declaration.children() if child.kind == Kind.UNEXPOSED]
        fields = layout.type.fields() if layout.form is Form.RECORD else []
        if len(fields) != len(names) or not all(one.is_public() for one in fields):
            self.variables.update({name.node: UNKNOWN_CODE for name in names})
            return ("escape", whole, paths.UNREAD)
        for name, field in zip(names, fields, strict=True):
            address = step(whole, *self.layouts.steps(field))
            self.variables[name.node] = ("load", address, RAW) if is_reference(field.type()) else address
        return SKIP

    def closure(self, cursor: Cursor, layout: Layout) -> Term:
        """The body shares the variables of the function around it. The value is the lambda and all that it captures."""
        children = cursor.children()
        named = (referenced(child) for child in children if child.kind == Node.CAPTURE)
        before = [self._declare(one) for one in named if one.node not in self.variables]
        mentions = cursor.descendants()
        outer = {one.node: one for one in map(referenced, (m for m in mentions if m.kind in (Node.NAME, Node.CAPTURE)))}
        fields = layout.type.fields()
        by_reference = any(is_reference(field.type()) for field in fields)
        captured = []
        for variable in (one for one in outer.values() if one.node in self.variables):
            if clang.Cursor_hasVarDeclGlobalStorage(variable) != 1:
                term = Term(self.variables[variable.node], self.layouts.of(variable.type()), True)
                captured += [self.pointers(term), *[term.code] * (by_reference and not term.layout.follow)]
                captured += [term.code] * (by_reference and bool(term.layout.follow) and is_reference(variable.type()))
        if fields and any(one.kind == Node.THIS or (one.kind == Node.MEMBER and not operands(one)) for one in mentions):
            captured.append(self.this)
        operators = [one for one in layout.type.methods() if one.name() == "operator()"]
        if not operators:
            record = layout.type.declaration().node
            operators = [one for one in lambda_instances(self._function) if one.parent().node == record]
        if not operators:
            before.append(("escape", ("either", *captured), paths.UNREAD))
        return Term(
            then(
                *before,
                ("lambda", self.number(paths.LAMBDA), tuple(map(self._operator, operators)), ("either", *captured)),
            ),
            layout,
        )

    def _operator(self, operator: Cursor) -> Code:
        """For each parameter, its register and the step that loads it from an element; then the body."""
        outer = self._result, self._result_target, self.limit
        self._result, self._result_target, self.limit = clang.getResultType(operator.type()), self.temporary(), None
        registers = [(self.number(), one) for one in operator.parameters()]
        code = [self._receive(one, ("get", register)) for register, one in registers]
        code.append(self._block([child for child in operator.children() if child.kind == Node.BLOCK]))
        self._result, self._result_target, self.limit = outer
        follows = ((n, "" if is_reference(one.type()) else self.layouts.of(one.type()).follow) for n, one in registers)
        return tuple(follows), then(*code)

    def _statement(self, cursor: Cursor) -> Code:
        if is_expression(cursor):
            return self.effect(cursor)
        if cursor.kind == Kind.VARIABLE:
            return self._declare(cursor)
        if cursor.kind not in self._statements:
            raise NotUnderstoodError
        return self._statements[cursor.kind](cursor.children())

    def _block(self, statements: list[Cursor]) -> Code:
        lines, index = [], 0
        while index < len(statements):
            statement = statements[index]
            erasure = self._swap_and_pop(statement, statements[index + 1]) if index + 1 < len(statements) else None
            index += 2 if erasure else 1
            code = erasure or (SKIP if statement.kind >= 400 else self._statement(statement))
            if code is not SKIP:
                lines.append((self._line(statement), code))
        return ("block", tuple(lines)) if lines else SKIP

    def _swap_and_pop(self, first: Cursor, second: Cursor) -> Code | None:
        """`x = all.back(); all.pop_back();` erases `x`, and so does a swap."""
        pop = read_call(second) if second.kind == Node.CALL and second.name() == "pop_back" else None
        if not pop or not self._unit.is_library(pop.callee):
            return None
        call = read_call(bare(first))
        sides = operands(bare(first)) if binary_operator(bare(first)) == Operator.ASSIGN else []
        if call and call.name in ("swap", "operator=") and self._unit.is_library(call.callee):
            sides = [call.receiver, *call.arguments] if call.receiver else call.arguments
        for erased, last in (sides, sides[::-1])[: 1 + bool(call and call.name == "swap")] if len(sides) == 2 else ():
            back = read_call(bare(last))
            back = read_call(bare(back.arguments[0])) if back and back.name == "move" else back
            if back and back.name == "back" and names_in(back.receiver) == names_in(pop.receiver):
                plain = then(self.effect(first), self.effect(second))
                return ("swap_and_pop", step(self.receiver(pop.receiver), paths.MOVING), self.address(erased), plain)
        return None

    def _if(self, parts: list[Cursor]) -> Code:
        """libclang lists the condition's variable, the initialiser, the condition and the branches, without gaps."""
        declared = [parts.pop(0)] if parts[0].kind == Kind.VARIABLE else []
        has_initialiser = (
            len(parts) == 4 or not _is_test(parts[0]) or (len(parts) == 3 and _assigns(parts[0]) and _is_test(parts[1]))
        )
        before = [self._statement(one) for one in ([parts.pop(0)] if has_initialiser else []) + declared]
        test, *branches = parts
        condition = self.condition(test)
        return then(*before, ("if", condition, *(self._block(branches[n : n + 1]) for n in (0, 1))))

    def _switch(self, parts: list[Cursor]) -> Code:
        before = [self._statement(one) for one in parts[:-2]]
        return then(*before, ("switch", self.value(parts[-2]), self._statement(parts[-1])))

    def _label(self, parts: list[Cursor]) -> Code:
        self._has_labels = True
        return then(("label",), self._statement(parts[-1]))

    def _return(self, parts: list[Cursor]) -> Code:
        layout = self.layouts.of(self._result)
        if not parts:
            return ("return", SKIP, False)
        if is_reference(self._result):
            return ("return", self.address(parts[0]), False)
        if is_bool(self._result):
            return ("return", self.condition(parts[0]), True)
        if layout.follow:
            return ("return", self.converted(self.term(parts[0]), layout), False)
        return ("return", then(self.initialise(self._result_target, layout, parts[0]), self._result_target), False)

    def _for(self, parts: list[Cursor]) -> Code:
        *head, body = parts
        tests = [n for n, one in enumerate(head) if _is_test(one) and not _assigns(one)]
        if any(one.kind == Kind.VARIABLE for one in head) or (len(tests) != 1 and len(head) != 3):
            # It is unclear which part is which, so each may run at any time.
            declared = [self._statement(one) for one in head if not is_expression(one)]
            others = [maybe(self.effect(one)) for one in head if is_expression(one)]
            return then(
                *declared, *others, ("loop", SKIP, self._statement(body), then(*declared, *others, SKIP), None, None)
            )
        test = 1 if len(head) == 3 else tests[0]
        before, loop = list(map(self._statement, head[:test])), self._loop([head[test]], body, head[test + 1 :])
        count = count_of(self, head, loop[2]) if len(head) == 3 else None
        return then(*before, ("count", *count, loop) if count else loop)

    def _loop(self, test: list[Cursor], body: Cursor, steps: list[Cursor]) -> Code:
        condition = then(*map(self._statement, test[:-1]), self.condition(test[-1]))
        counter, limit = self._counting(bare(test[-1]))
        outer, self.limit = self.limit, (counter, limit) if counter and limit else None
        code = self._statement(body), then(*map(self.effect, steps), SKIP)
        self.limit = outer
        return ("loop", condition, *code, counter, limit)

    def _counting(self, test: Cursor) -> tuple[Code | None, Code | None]:
        """The variable that a loop's condition tests, and the value that it runs up to, or down from."""
        inner = bare(operands(test)[0]) if unary_operator(test) == Operator.NOT else test  # `!=`, as C++20 rewrites it
        call = read_call(inner)
        sides = operands(test) if binary_operator(test) in Operator.BELOW else []
        if call and call.name in (("operator!=", "operator<") if inner is test else ("operator==",)):
            sides = call.arguments
        if len(sides) == 2 and bare(sides[0]).kind == Node.NAME and bare(sides[1]).kind != Node.INTEGER:
            return self.term(sides[0]).code, self.value(sides[1])
        sides = operands(test) if test.kind == Node.BINARY else [test, test]
        counter = bare(sides[0])
        counter = bare(operands(counter)[0]) if unary_operator(counter) in Operator.DECREMENTS else counter
        if counter.kind == Node.NAME and (sides[1] is test or bare(sides[1]).kind == Node.INTEGER):
            parameters = [one.node for one in self._function.parameters()]
            if referenced(counter).node in parameters:
                return SKIP, at(paths.NUMBER, parameters.index(referenced(counter).node))
        return None, None

    def _range_for(self, parts: list[Cursor]) -> Code:
        declaration, sequence, body = parts
        hidden = (referenced(one) for one in declaration.references() if one.name().startswith("__begin"))
        iterator = next(one for one in hidden if one.kind == Kind.VARIABLE)
        layout, before = self.layouts.of(sequence.type()), list[Code]()
        counter, limit = None, None
        if layout.form is Form.CONTAINER:
            address = self.hold(self.address(sequence), before)
            counter = self.variables[iterator.node] = self.temporary()
            before.append(("write", counter, RAW, step(address, Chosen(layout.element, paths.BEGIN))))
            limit = step(address, Chosen(layout.element, paths.END))
        else:
            before.append(self._declare(iterator))
        follow = self.layouts.of(iterator.type()).follow
        onward = ("advance", self.variables[iterator.node], follow, True) if follow == RAW else SKIP
        outer, self.limit = self.limit, None
        code = then(self._declare(declaration), self._statement(body))
        self.limit = outer
        return then(*before, ("loop", SKIP, code, onward, counter, limit))


def _is_test(cursor: Cursor) -> bool:
    return is_expression(cursor) and is_bool(cursor.type())


def _assigns(cursor: Cursor) -> bool:
    return binary_operator(cursor) == Operator.ASSIGN or cursor.kind == Node.COMPOUND


def _is_inherited(function: Cursor) -> bool:
    return function.kind == Kind.CONSTRUCTOR and function.name().partition("<")[0] != function.parent().name()


def _signature(function: Cursor) -> list[int]:
    return [one.type().canonical().node for one in function.parameters()]

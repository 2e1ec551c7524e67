"""Turns initialisations, and calls of the user's own functions, into code."""

from abc import abstractmethod

from genbindings.parse.bodies import paths
from genbindings.parse.bodies.code import NULL_CODE, SKIP, UNKNOWN_CODE, Code, at, step, then
from genbindings.parse.bodies.expressions import Expressions, Term, new_parts, recount
from genbindings.parse.bodies.layouts import Form, Layout, Layouts, is_reference
from genbindings.parse.bodies.paths import FIRST, RAW, SECOND, UNREAD
from genbindings.parse.bodies.syntax import Call, Node, bare, forwarded_construction, never_returns, operands
from genbindings.parse.cursors import CType, Cursor, Kind, TypeKind
from genbindings.parse.entities import copies_or_moves
from genbindings.parse.native import clang

_LISTS = (Node.LIST, Node.PARENTHESISED_LIST)


class Objects(Expressions):
    def __init__(self, layouts: Layouts) -> None:
        super().__init__(layouts)
        self.variables: dict[int, Code] = {}  # the address of each, by its declaration
        self.callees: dict[tuple[str, bool], Cursor] = {}

    @abstractmethod
    def construction(self, maker: Cursor, count: int, made: Layout) -> tuple[Cursor, Cursor] | None:
        """As `forwarded_construction`."""

    def initialise(self, target: Code, layout: Layout, source: Cursor) -> Code:
        """`target` must be free of effects. libclang hides the conversions in a braced list, so any type may come."""
        source = bare(source)
        while source.kind in Node.CASTS and not layout.follow and self.layouts.of(source.type()) is layout:
            source = bare(operands(source)[-1])
        if source.kind in _LISTS:
            return self._from_list(target, layout, operands(source))
        if source.kind == Node.CALL and not layout.follow and self.layouts.of(source.type()) is layout:
            term = self.call(source, layout, target)
            return term.code if _ends_in(term.code, target) else self.put(target, layout, term)
        return self.put(target, layout, self.term(source))

    def put(self, target: Code, layout: Layout, source: Term) -> Code:
        was, slots = source.layout, self.layouts.slots(layout)
        if layout.follow:
            value = self.single(source, layout)
            return (
                value if layout.form is Form.NUMBER and target[0] != "at" else ("begin", target, layout.follow, value)
            )
        if was is layout or (was.form is layout.form is Form.CONTAINER and slots == self.layouts.slots(was)):
            return ("copy", target, source.code, slots) if slots else source.code
        if layout.form is Form.RECORD and not layout.name:  # by a constructor that we cannot see
            return then(("escape", self.place(source), UNREAD), ("escape", target, paths.TOUCHED))
        if layout.name == "optional" and was.form not in (Form.OPAQUE, Form.NUMBER) and was.name != "optional":
            return self.put(step(target, layout.element), self.layouts.inner(layout), source)
        if layout.name == "basic_string" and was.form is Form.POINTER:
            return self.followed(self.load(source))
        before: list[Code] = []
        theirs = self.layouts.slots(was)
        if not was.follow and len(theirs) == len(slots):
            origin = self.hold(source.code, before)
            pairs = zip(slots, theirs, strict=True)
            return then(*before, *(("spread", target, (to,), ("contents", origin, (of,))) for to, of in pairs), SKIP)
        return ("spread", target, slots, self.pointers(source)) if slots else source.code

    def emptied(self, target: Code, layout: Layout) -> Code:
        """Notes that an object is overwritten."""
        if layout.form is Form.RECORD:
            fields = (one for one in self.layouts.fields(layout.type) if not is_reference(one.type()))
            parts = ((step(target, *self.layouts.steps(one)), self.layouts.of(one.type())) for one in fields)
            return then(*(self.emptied(*part) for part in parts), recount(Term(target, layout)), SKIP)
        if layout.follow == RAW:
            return ("begin", target, RAW, NULL_CODE)
        has_parts = layout.form is Form.CONTAINER and layout.element != paths.FIXED
        return ("empty", target) if has_parts or self.layouts.slots(layout) else SKIP

    def single(self, source: Term, layout: Layout) -> Code:
        """The value of a pointer, view or bag that is made from the term."""
        was = source.layout
        if layout.form is Form.BAG:
            return NULL_CODE if was.form is Form.NUMBER else self.pointers(source)
        if layout.form is Form.SMART and was.form is Form.POINTER:
            return ("adopt", self.load(source))
        if layout.form is Form.SMART and was.follow == paths.UNIQUE and source.is_address:
            return ("adopt", ("take", source.code))
        if layout.name == "reference_wrapper" and was.name != layout.name:
            return self.place(source)
        if layout.form is Form.VIEW and was.form is Form.CONTAINER:
            return step(source.code, paths.Chosen(was.element, paths.BEGIN))
        if layout.form is not Form.NUMBER and was.form is Form.RECORD:  # by a conversion that we cannot see
            return then(("escape", source.code, UNREAD), UNKNOWN_CODE)
        return self.converted(source, layout) if was.form is not Form.OPAQUE else then(source.code, UNKNOWN_CODE)

    def _from_list(self, target: Code, layout: Layout, items: list[Cursor]) -> Code:
        if not items:
            if layout.form is Form.RECORD and not layout.name:
                return self.default_construct(target, layout)
            return ("begin", target, layout.follow, NULL_CODE) if layout.follow else SKIP
        if len(items) == 1 and (layout.follow or self.layouts.of(items[0].type()) is layout):
            return self.initialise(target, layout, items[0])
        if layout.form is Form.CONTAINER:
            return then(*(self.add_element(step(target, layout.element), layout, [item]) for item in items), SKIP)
        if layout.form is Form.RECORD and (pairs := self._match_fields(layout, items)):
            given = {field.node for field, _ in pairs}
            rest = (self.default_member(target, field) for field in layout.type.fields() if field.node not in given)
            return then(*(self.initialise_field(target, field, item) for field, item in pairs), *rest, SKIP)
        return then(*(self.escape(item, True) for item in items), ("escape", target, UNREAD))

    def _match_fields(self, layout: Layout, items: list[Cursor]) -> list[tuple[Cursor, Cursor]]:
        """Nothing unless it is an aggregate, and no braces are left out."""
        fields, pairs = layout.type.fields(), []
        if not layout.name and (layout.type.bases() or any(map(_is_own_constructor, layout.type.methods()))):
            return []
        for index, item in enumerate(items):
            parts = item.children() if item.kind == Node.IMPLICIT else []
            if len(parts) == 2 and parts[0].kind == Node.MEMBER_NAME:
                pairs.append((clang.getCursorReferenced(parts[0]), parts[1]))
                continue
            if index >= len(fields):
                return []
            wanted, given = self.layouts.of(fields[index].type()), self.layouts.of(item.type())
            is_aggregate = not wanted.follow and wanted.name in ("", "array") and not is_reference(fields[index].type())
            if is_aggregate and wanted is not given and bare(item).kind not in (*_LISTS, Node.STRING):
                return []
            pairs.append((fields[index], item))
        return pairs

    def add_element(self, element: Code, container: Layout, sources: list[Cursor]) -> Code:
        """A map's element comes from a pair, or from a key and a value."""
        if not container.is_map:
            inner = self.layouts.inner(container)
            return then(*(self.initialise(element, inner, source) for source in sources), SKIP)
        if len(sources) == 1 and bare(sources[0]).kind in _LISTS:
            sources = operands(bare(sources[0]))
        if len(sources) == 2:
            parts = enumerate(zip((FIRST, SECOND), sources, strict=True))
            return then(
                *(self.initialise(step(element, p), self.layouts.argument(container, n), s) for n, (p, s) in parts)
            )
        slots = tuple(slot[1:] for slot in self.layouts.slots(container))
        if len(sources) == 1 and self.layouts.slots(self.layouts.of(sources[0].type())) == slots:
            return ("copy", element, self.address(sources[0]), slots)
        return then(*(self.escape(source, True) for source in sources), SKIP)

    def initialise_field(self, owner: Code, field: Cursor, source: Cursor) -> Code:
        target = step(owner, *self.layouts.steps(field))
        if is_reference(field.type()):
            return ("write", target, RAW, self.bind(field.type(), source))
        return self.initialise(target, self.layouts.of(field.type()), source)

    def default_member(self, owner: Code, field: Cursor) -> Code:
        layout = self.layouts.of(field.type())
        written = [one for one in operands(field) if one.kind != Node.INTEGER] if field.kind == Kind.FIELD else []
        if written:
            outer, self.this = self.this, owner
            is_number = layout.form is Form.NUMBER  # whose initialiser may still enrol the object somewhere
            code = self.effect(written[-1]) if is_number else self.initialise_field(owner, field, written[-1])
            self.this = outer
            return code
        if layout.form is Form.RECORD and not layout.name and not is_reference(field.type()):
            return self.default_construct(step(owner, *self.layouts.steps(field)), layout)
        return SKIP

    def default_construct(self, target: Code, layout: Layout) -> Code:
        self.layouts.meet(layout.type.declaration())
        for method in filter(_is_own_constructor, layout.type.methods()):
            if clang.CXXConstructor_isDefaultConstructor(method):
                return self.invoke(method, target, [self._default(one) for one in method.parameters()])
        members = (*layout.type.bases(), *layout.type.fields())
        return then(*(self.default_member(target, member) for member in members), SKIP)

    def destruction(self, target: Code, layout: Layout) -> Code:
        ends = self.layouts.destructors(layout)
        return then(*(("defer", self.invoke(one, step(target, *steps), [])) for one, steps in ends), SKIP)

    def emplace(self, target: Code, layout: Layout, call: Call, sources: list[Cursor]) -> Code:
        """Makes an object from forwarded arguments, with the constructor and conversions that the library picked."""
        if not sources:
            return self._from_list(target, layout, [])
        if len(sources) == 1 and (layout.follow or self.layouts.of(sources[0].type()) is layout):
            return self.initialise(target, layout, sources[0])
        found = self.construction(call.callee, len(sources), layout)
        initializer = new_parts(found[1], self.layouts)[1] if found else None
        if not found or not initializer:
            return then(*(self.escape(source, True) for source in sources), ("escape", target, UNREAD))
        before: list[Code] = []
        addresses = [self.hold(self.address(source), before) for source in sources]
        for parameter, address in zip(found[0].parameters()[-len(sources) :], addresses, strict=True):
            self.variables[parameter.node] = address
        return then(*before, self.initialise(target, layout, initializer))

    def argument(self, type_: CType, source: Cursor) -> Code:
        """A class is passed by its address, like a reference."""
        if is_reference(type_):
            return self.bind(type_, source)
        layout = self.layouts.of(type_)
        if layout.follow or (layout.is_array):
            return self.converted(self.term(source), layout)
        target = self.temporary()
        # The callee may move from it, which leaves its destructor nothing to do.
        moves = self.layouts.destructors(layout) and any(
            map(clang.CXXConstructor_isMoveConstructor, layout.type.methods())
        )
        return then(
            self.initialise(target, layout, source), SKIP if moves else self.destruction(target, layout), target
        )

    def _default(self, parameter: Cursor) -> Code:
        value: Cursor = clang.Cursor_getVarDeclInitializer(parameter)
        if self.layouts.of(parameter.type()).form is Form.NUMBER:
            return SKIP
        is_null = value and bare(value).kind in (Node.NULL, Node.GNU_NULL, Node.INTEGER)
        return NULL_CODE if is_null else UNKNOWN_CODE

    def own_call(self, call: Call, layout: Layout, target: Code | None) -> Term:
        callee, before = call.callee, list[Code]()
        result: CType = clang.getResultType(callee.type())
        is_object = callee.kind == Kind.CONSTRUCTOR or not (layout.follow or is_reference(result))
        if is_object and not target:
            self.unnamed.add(target := self.temporary())
        target = target if is_object else None
        has_receiver = callee.kind != Kind.FUNCTION and not clang.CXXMethod_isStatic(callee)
        this = target if callee.kind == Kind.CONSTRUCTOR else self.receiver(call.receiver) if has_receiver else None
        if this and clang.CXXMethod_isDefaulted(callee) and (target or copies_or_moves(callee)):
            this = self.hold(this, before)
            if not call.arguments:
                return Term(then(self.default_construct(this, layout), this), layout, True)
            if copies_or_moves(callee):
                owner = self.layouts.of(callee.parent().type())
                source = Term(self.hold(self.address(call.arguments[0]), before), owner, True)
                before += [] if target else [self.emptied(this, owner), ("displace", this, source.code)]
                return Term(then(*before, self.put(this, owner, source), this), layout, True)
        parameters = callee.parameters()
        arguments = [
            self._default(one) if _is_left_out(source) else self.argument(one.type(), source)
            for one, source in zip(parameters, call.arguments, strict=False)
        ]
        if this and call.name == "operator=" and copies_or_moves(callee):
            this, arguments[0] = self.hold(this, before), self.hold(arguments[0], before)
            before.append(("displace", this, arguments[0]))
        before += map(self.escape, call.arguments[len(parameters) :])
        dynamic = has_receiver and bool(clang.Cursor_isDynamicCall(call.cursor))
        code = then(*before, self.invoke(callee, this, arguments, target, dynamic))
        if target:
            return Term(then(code, target), layout, True)
        if "alloc" in call.name.lower() and result.canonical().spelling() == "void *":
            block = at(self.number(paths.BLOCK))  # memory of the caller's own, which its allocator knows too
            code = then(code, ("escape", block, UNREAD), block)
        if dynamic and self.points_to_object(result):
            code = ("scripted", code, paths.answer_of(callee.symbol()))
        if layout.follow == paths.UNIQUE and not is_reference(result):
            code = ("adopt", code)
        return Term(code, layout, is_reference(result))

    def points_to_object(self, type_: CType) -> bool:
        is_pointer = type_.canonical().kind == TypeKind.POINTER
        return is_pointer and self.layouts.inner(self.layouts.of(type_)).form is Form.RECORD

    def invoke(
        self,
        callee: Cursor,
        this: Code | None,
        arguments: list[Code],
        target: Code | None = None,
        dynamic: bool = False,
    ) -> Code:
        key = callee.symbol(), dynamic
        self.callees[key] = callee
        result = None if callee.kind == Kind.CONSTRUCTOR else target
        code = ("call", key, this, tuple(arguments), result, self.number(paths.HEAP))
        return then(code, ("abort",)) if never_returns(callee) else code

    def heap_object(self) -> Code:
        return at(self.number(paths.HEAP))


def find_construction(layouts: Layouts, maker: Cursor, count: int, made: Layout) -> tuple[Cursor, Cursor] | None:
    return forwarded_construction(maker, count, lambda new: layouts.inner(layouts.of(new.type())) is made)


def _is_own_constructor(method: Cursor) -> bool:
    return method.kind == Kind.CONSTRUCTOR and not (clang.CXXMethod_isDefaulted(method) or method.is_deleted())


def _is_left_out(argument: Cursor) -> bool:
    return argument.kind == Node.IMPLICIT and not argument.children()


def _ends_in(code: Code, target: Code) -> bool:
    return (code[-1] if code[0] == "then" else code) is target

"""What the standard library's functions and those of the system do. Their bodies are never read."""

import re

from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import paths
from genbindings.parse.bodies.code import NULL_CODE, SKIP, UNKNOWN_CODE, Code, at, maybe, step, then
from genbindings.parse.bodies.containers import ContainerCall, erase_all, search
from genbindings.parse.bodies.expressions import Term
from genbindings.parse.bodies.layouts import Form, Layout, is_c_like, is_mutable, is_reference
from genbindings.parse.bodies.objects import Objects
from genbindings.parse.bodies.paths import BEGIN, END, RAW, UNIQUE, UNREAD, Chosen
from genbindings.parse.bodies.syntax import Call, Node, Operator, bare, never_returns
from genbindings.parse.cursors import CType, Cursor, Kind, TypeKind
from genbindings.parse.native import clang

_SAME_OBJECT = re.compile(r"move|forward|as_const|move_if_noexcept")
_SAME_VALUE = re.compile(r"expect|launder|to_address|(static|const|reinterpret)_pointer_cast|make_move_iterator")
_SEARCHES = re.compile(r"(find|remove|count)(_if)?|(any|none)_of")
_COPIES = re.compile(r"(uninitialized_)?(copy|move)(_if|_n|_backward)?")
_REORDERS = re.compile(
    r"(stable_|partial_)?(sort|partition)|reverse|rotate|(random_)?shuffle|unique|nth_element|.*_heap"
)
_INSPECTS = re.compile(
    r"for_each|all_of|find_.*|(min|max)_element|(lower|upper)_bound|binary_search|distance|equal|is_.*|accumulate"
    r"|operator(<<|>>|[<>=!]=|[-+<>]|<=>)|s?size|empty|holds_alternative|index|has_value|joinable|join|use_count"
)
_STORES = re.compile(r"j?thread|async|putenv|setv?buf|strtok|openlog|.*at_?exit|.*promise|set_value|rdbuf|tie|.*setbuf")
_READS_ALL = re.compile(
    r"(str|wcs|w?mem)(?!to|ftime|xfrm).*|ato[ifl]+|f?puts|fopen|f(read|write)|operator(<<|\+|==|!=)"
)
_SIZED = re.compile(r"w?mem(cpy|move|cmp|set|chr)|p?(read|write)|send|recv|v?snprintf|fgets")
_TAKES_BYTES = re.compile(r"mem.*|f?(read|write)|p(read|write)|send.*|recv.*|qsort|bsearch|b(zero|copy)")
_VOID = 2


class LibraryCall:
    def __init__(self, lowering: Objects, call: Call, layout: Layout, target: Code | None) -> None:
        self._lowering, self._layouts = lowering, lowering.layouts
        self._call, self._layout, self._target = call, layout, target
        self._name = call.name.removeprefix("__builtin_")
        self._arguments = [one for one in call.arguments if one.kind != Node.IMPLICIT or one.children()]
        self._gives_address = is_reference(clang.getResultType(call.callee.type()))
        self._steps: list[Code] = []

    def lower(self) -> Term:
        callee = self._call.callee
        if callee.kind == Kind.CONSTRUCTOR:
            term = self._construct()
        elif callee.kind == Kind.FUNCTION or clang.CXXMethod_isStatic(callee):
            term = self._operator() or self._utility() or self._algorithm()
        else:
            term = self._method(self._layouts.of(callee.parent().type()))
        term = term or self._unlisted()
        code = then(*self._steps, term.code)
        return term._replace(code=then(code, ("abort",)) if never_returns(callee) else code)

    def _result(self, code: Code) -> Term:
        return Term(code, self._layout, self._gives_address or not self._layout.follow)

    def _hold(self, code: Code) -> Code:
        return self._lowering.hold(code, self._steps)

    def _of(self, cursor: Cursor) -> Layout:
        return self._layouts.of(cursor.type())

    def _construct(self) -> Term | None:
        lowering, layout, arguments = self._lowering, self._layout, self._arguments
        if _STORES.fullmatch(layout.name) or layout.form is Form.OPAQUE:
            return None
        if layout.follow:
            return Term(self._single(layout), layout)
        target = self._target or lowering.temporary()
        if layout.form is Form.CONTAINER:
            code = ContainerCall(lowering, self._call, layout, target).construct()
        elif len(arguments) > 2:
            return None
        elif len(arguments) == 2:
            parts = zip(layout.type.fields(), arguments, strict=False)
            code = then(*(lowering.initialise_field(target, field, source) for field, source in parts))
        else:
            code = lowering.put(target, layout, lowering.term(arguments[0])) if arguments else SKIP
        return self._result(then(code, target))

    def _single(self, layout: Layout) -> Code:
        """The pointer, view or bag that the arguments make."""
        lowering = self._lowering
        terms = [lowering.term(one) for one in self._arguments]
        if not terms:
            return NULL_CODE
        if layout.form is Form.BAG:
            refers = _holds_references(layout)
            return ("either", *(lowering.place(one) if refers else lowering.single(one, layout) for one in terms))
        has_deleter = len(terms) > 1 or (layout.name == "unique_ptr" and layout.follow != UNIQUE)
        if layout.form is Form.SMART and has_deleter and terms[0].layout.form is Form.POINTER:
            pointer = self._hold(lowering.load(terms[0]))
            return then(*(one.code for one in terms[1:]), ("delete", pointer, False), pointer)
        code = lowering.single(terms[0], layout)
        if layout.form is Form.VIEW and len(terms) == 2:
            return ("bound", code, lowering.load(terms[1]))
        if layout.name == "basic_string_view" and terms[0].layout.form is Form.POINTER:
            return lowering.followed(code)
        return ("either", code, *map(lowering.pointers, terms[1:])) if terms[1:] else code

    def _method(self, owner: Layout) -> Term | None:
        lowering, name, receiver = self._lowering, self._name, self._call.receiver
        if owner.form is Form.OPAQUE:
            if owner.name == "variant" and name in ("operator=", "emplace", "swap"):
                self._steps.append(("change", lowering.receiver(receiver), "free"))
            if owner.name == "variant" and name == "emplace":
                made = self._unlisted()
                return made._replace(code=then(made.code, step(lowering.receiver(receiver), paths.LINKED)))
            return None
        is_value = receiver and owner.follow and self._of(receiver).form is owner.form
        this = lowering.term(receiver) if receiver and is_value else Term(lowering.receiver(receiver), owner, True)
        if owner.form is Form.CONTAINER:
            return ContainerCall(lowering, self._call, owner, this.code).method(self._layout, self._target)
        this = this._replace(code=self._hold(this.code))
        if name == "swap":
            other = self._hold(lowering.address(self._arguments[0]))
            return self._result(("swap", lowering.place(this), other, self._layouts.slots(owner)))
        if name == "detach":  # the thread may outlive every object
            return self._result(("write", UNKNOWN_CODE, RAW, lowering.load(this)))
        if _STORES.fullmatch(owner.name) or _holds_references(owner):
            return None
        if name in ("operator=", "reset") and owner.follow:
            address = self._hold(lowering.place(this))
            return self._result(then(("write", address, owner.follow, self._single(owner)), address))
        if name == "operator=" and not owner.follow:
            return self._result(
                then(
                    lowering.initialise(this.code, owner, self._arguments[0]),
                    lowering.emptied(this.code, owner),
                    this.code,
                )
            )
        if name == "load" and owner.form is Form.BAG and self._layout.form is Form.POINTER:  # from an atomic
            return self._result(lowering.load(this))
        if name == "operator bool":
            return self._result(("not", ("same", lowering.load(this), NULL_CODE)))
        if owner.form is Form.BAG and (name == "operator()" or (not owner.name and name.startswith("operator "))):
            return self._invoke(lowering.load(this), self._call.callee.parameters(), self._arguments)
        return self._pointer_method(this) if owner.form in (Form.VIEW, Form.SMART) else None

    def _invoke(self, function: Code, parameters: list[Cursor], sources: list[Cursor]) -> Term:
        lowering = self._lowering
        arguments = [lowering.argument(one.type(), source) for one, source in zip(parameters, sources, strict=False)]
        code: Code = ("invoke", function, tuple(arguments), lowering.points_to_object(self._call.cursor.type()))
        if self._layout.follow or self._gives_address:
            return self._result(code)
        target = self._target or lowering.temporary()
        return self._result(then(("copy", target, code, self._layouts.slots(self._layout)), target))

    def _pointer_method(self, this: Term) -> Term | None:
        lowering, name = self._lowering, self._name
        pointer = lowering.load(this)
        if name == "release":
            return self._result(("take", lowering.place(this)) if this.is_address else ("disown", pointer))
        if name in ("operator*", "operator->"):
            return self._result(("follow", pointer))
        if name == "get" or (this.layout.name == "reference_wrapper" and name != "operator()"):
            return self._result(pointer)
        if name in ("operator++", "operator--", "operator+=", "operator-=", "remove_prefix", "remove_suffix"):
            self._steps += map(lowering.effect, self._arguments)
            moved = lowering.advance(this, name == "operator++")
            return Term(moved, self._layout)
        if name in ("operator+", "operator[]", "at"):
            return self._result(lowering.element(pointer, lowering.term(self._arguments[0]), _reach(this.layout, name)))
        if "insert" in this.layout.name or name == "operator()":
            return None
        self._steps += map(lowering.effect, self._arguments)
        points = self._layout.follow == RAW or self._gives_address
        return self._result(("offset", pointer, SKIP, None) if points else SKIP)

    def _operator(self) -> Term | None:
        if self._name not in ("operator==", "operator!=") or len(self._arguments) != 2:
            return None
        layouts = [self._of(one) for one in self._arguments]
        is_null = any(one.type.kind != TypeKind.POINTER and one.form is Form.POINTER for one in layouts)
        if not all(one.follow for one in layouts) or not (
            is_null or all(one.form is Form.SMART or "iter" in one.name for one in layouts)
        ):
            return None
        left, right = map(self._lowering.term, self._arguments)
        equal = self._name == "operator=="
        return self._result(self._lowering.compare(left, right, Operator.EQUAL if equal else Operator.UNEQUAL))

    def _utility(self) -> Term | None:
        lowering, name, arguments, layout = self._lowering, self._name, self._arguments, self._layout
        if name in ("make_unique", "make_shared"):
            made, target = self._layouts.inner(layout), lowering.heap_object()
            if made.is_array:
                return self._result(then(*map(lowering.effect, arguments), at(lowering.number(paths.BLOCK))))
            return self._result(then(lowering.emplace(target, made, self._call, arguments), target))
        if not arguments:
            return None
        if len(arguments) == 1 and _SAME_OBJECT.fullmatch(name):
            return lowering.term(arguments[0])
        if _SAME_VALUE.fullmatch(name):
            return self._result(lowering.condition(arguments[0]) if name == "expect" else lowering.value(arguments[0]))
        if name in ("addressof", "__addressof", "ref", "cref"):
            return self._result(lowering.exposed(lowering.term(arguments[0])))
        whole = self._layouts.inner(self._of(arguments[0])) if name == "get_if" else self._of(arguments[0])
        if name in ("get", "get_if") and (whole.form, whole.name) == (Form.OPAQUE, "variant"):
            alternative = step(lowering.value(arguments[0]), paths.LINKED)
            return self._result(("either", alternative, NULL_CODE) if name == "get_if" else alternative)
        if name == "invoke" and (whole.form, whole.name) == (Form.BAG, "function") and len(arguments) == 1:
            return self._invoke(lowering.value(arguments[0]), [], [])
        if name == "dynamic_pointer_cast":
            return self._result(("either", lowering.value(arguments[0]), NULL_CODE))
        if name in ("bind", "bind_front"):
            bound = self._hold(self._single(layout))
            return self._result(then(("escape", bound, paths.SHOWN), bound))
        if name in ("make_pair", "make_tuple", "make_optional", "make_any") and len(arguments) < 3:
            return self._construct()
        if name in ("swap", "iter_swap"):
            read = lowering.value if name == "iter_swap" else lambda one: lowering.exposed(lowering.term(one))
            first = self._of(arguments[0])
            slots = self._layouts.slots(self._layouts.inner(first) if name == "iter_swap" else first)
            return self._result(("swap", read(arguments[0]), read(arguments[1]), slots))
        if name == "exchange" and layout.follow:
            address = self._hold(lowering.exposed(lowering.term(arguments[0])))
            old = self._hold(
                ("adopt", ("take", address)) if layout.follow == UNIQUE else ("load", address, layout.follow)
            )
            return self._result(
                then(("write", address, layout.follow, lowering.single(lowering.term(arguments[1]), layout)), old)
            )
        return self._memory()

    def _memory(self) -> Term | None:
        lowering, name, arguments = self._lowering, self._name, self._arguments
        if name in ("malloc", "calloc", "aligned_alloc", "alloca", "strdup", "realloc"):
            old = [lowering.value(arguments[0])] if name == "realloc" else []
            self._steps += (("follow", lowering.value(one)) for one in arguments[len(old) :])
            return self._result(("either", at(lowering.number(paths.BLOCK)), *old))
        if name in ("free", "operator delete", "operator delete[]"):
            return self._result(("delete", lowering.value(arguments[0]), False))
        return None

    def _algorithm(self) -> Term | None:
        lowering, name, arguments = self._lowering, self._name, self._arguments
        first = self._of(arguments[0]) if arguments else None
        if first and first.form is Form.CONTAINER:
            return self._whole_container(first)
        if not first or first.follow != RAW or "string" in first.name:
            return None
        if name == "next" and len(arguments) == 2:
            start, distance = lowering.value(arguments[0]), lowering.term(arguments[1])
            return self._result(lowering.element(start, distance, _reach(first, name)))
        if name in ("next", "prev"):
            self._steps += map(lowering.effect, arguments[1:])
            return self._result(("offset", lowering.value(arguments[0]), SKIP, None))
        if name == "advance":
            iterator = lowering.term(arguments[0])
            moved = lowering.element(lowering.load(iterator), lowering.term(arguments[1]), _reach(first, name))
            return self._result(("write", lowering.place(iterator), RAW, ("advanced", moved)))
        wanted = arguments[2:] if _SEARCHES.fullmatch(name) or name in ("fill", "fill_n", "replace") else []
        ends = (bare(one) for one in arguments[: len(arguments) - len(wanted)] if self._of(one).form is Form.POINTER)
        self._steps += (("use", lowering.value(one)) for one in ends if one.kind == Node.NAME)
        element = self._layouts.inner(first)
        if name in ("fill", "fill_n", "replace") and len(arguments) > 2:
            each = self._hold(("offset", lowering.value(arguments[0]), SKIP, None))
            self._steps += map(lowering.effect, arguments[1:-1])
            return self._result(
                then(("repeat", lowering.initialise(each, element, arguments[-1])), ("reorder", each), each)
            )
        if len(arguments) == 3 and _SEARCHES.fullmatch(name):
            start, end = (self._hold(lowering.value(one)) for one in arguments[:2])
            found = search(lowering, (start, end), element, arguments[2], name)
            self._steps += [("reorder", start)] * name.startswith("remove")
            if self._layout.form is not Form.NUMBER:
                return self._result(found)
            return self._result(("same", found, end) if name == "none_of" else ("not", ("same", found, end)))
        if len(arguments) < 2 or not (
            _COPIES.fullmatch(name) or _REORDERS.fullmatch(name) or _INSPECTS.fullmatch(name)
        ):
            return None
        return self._range_algorithm(element) if not name.startswith("operator") else None

    def _range_algorithm(self, element: Layout) -> Term:
        lowering, name = self._lowering, self._name
        terms = [lowering.term(one) for one in self._arguments]
        values = [self._hold(lowering.pointers(term)) for term in terms]
        result = each = self._hold(("offset", values[0], values[1] if name == "copy_n" else SKIP, None))
        for term, value in zip(terms[2:], values[2:], strict=True):
            if term.layout.form is Form.BAG:
                self._steps.append(("visit", value, each))
            elif term.layout.form is Form.RECORD and term is terms[-1]:  # a functor, whose call we do not see
                self._steps.append(
                    ("escape", ("either", value, ("contents", each, self._layouts.slots(element))), UNREAD)
                )
        if _COPIES.fullmatch(name):
            result = self._hold(("offset", values[2], SKIP, None))
            self._steps.append(("repeat", ("copy", result, each, self._layouts.slots(element))))
            self._steps += [("reorder", result)] * ("insert" not in terms[2].layout.name)
        elif _REORDERS.fullmatch(name):
            self._steps.append(("reorder", each))
        elif name == "accumulate" and self._layouts.slots(self._layout):
            self._steps.append(("escape", ("either", each, values[2]), UNREAD))
            result = UNKNOWN_CODE
        return self._made(result)

    def _whole_container(self, owner: Layout) -> Term | None:
        lowering, name, arguments = self._lowering, self._name, self._arguments
        if name in ("erase", "erase_if"):
            address = self._hold(lowering.address(arguments[0]))
            return self._result(then(erase_all(lowering, address, owner, arguments[1], name), SKIP))
        edge = {"begin": BEGIN, "cbegin": BEGIN, "data": BEGIN, "end": END, "cend": END}.get(name)
        if edge or name in ("rbegin", "rend"):
            return self._result(step(lowering.address(arguments[0]), Chosen(owner.element, edge or "")))
        if name.endswith("inserter"):
            address = self._hold(lowering.address(arguments[0]))
            self._steps += [("change", address, change) for change in ("grow", "shuffle")]
            return self._result(step(address, owner.element))
        return None

    def _made(self, pointers: Code) -> Term:
        """The result, which points to nothing but these."""
        if self._gives_address or self._layout.follow:
            is_number = self._layout.form is Form.NUMBER and not self._gives_address
            return self._result(then(pointers, SKIP) if is_number else pointers)
        target = self._target or self._lowering.temporary()
        return self._result(then(("spread", target, self._layouts.slots(self._layout), pointers), target))

    def _unlisted(self) -> Term:
        """It reads its arguments and may point into them, unless one of them can take the others' pointers."""
        lowering, callee = self._lowering, self._call.callee
        types: list[CType] = [one.type() for one in callee.parameters()]
        terms = [lowering.term(one) for one in self._arguments]
        types = [*types, *(term.layout.type for term in terms[len(types) :])][: len(terms)]
        values = [self._hold(self._operand(term, type_)) for term, type_ in zip(terms, types, strict=True)]
        self._note_uses(terms, types, values)
        writable = [
            term.layout
            for term, type_ in zip(terms, types, strict=True)
            if is_mutable(type_) or "iter" in term.layout.name
        ]
        if callee.kind in (Kind.METHOD, Kind.CONVERSION) and not clang.CXXMethod_isStatic(callee):
            values.append(self._hold(lowering.receiver(self._call.receiver)))
            writable += [] if clang.CXXMethod_isConst(callee) else [self._layouts.of(callee.parent().type())]
        everything: Code = ("either", *values)
        if self._name in ("memcpy", "memmove"):
            pointed = [self._layouts.inner(t.layout) for t in terms[:2] if t.layout.follow or t.layout.element]
            slots = tuple({slot: None for one in pointed for slot in self._layouts.slots(one)})
            sides = (("offset", value, SKIP, None) for value in values[:2])
            self._steps += [("repeat", ("copy", *sides, slots))] if slots else []
        elif self._may_store(terms, writable):
            self._steps.append(("escape", ("hoard", everything), UNREAD))
            self._steps += (
                ("reorder", value) for term, value in zip(terms, values, strict=False) if "iter" in term.layout.name
            )
            return self._made(("either", UNKNOWN_CODE, everything))
        if self._name == "strlen":
            return self._result(("length", everything))
        if self._name == "min" and len(values) == 2 and self._layout.form is Form.NUMBER:
            self._steps.append(("least", *(("load", one, self._layout.follow) for one in values)))
        if self._gives_address:
            return self._result(everything if values else UNKNOWN_CODE)
        if self._layout.form is Form.NUMBER or not self._layouts.slots(self._layout):
            return self._made(SKIP)
        return self._made(("either", UNKNOWN_CODE, ("offset", everything, SKIP, None)))

    def _operand(self, term: Term, type_: CType) -> Code:
        if (
            is_reference(type_)
            and (is_mutable(type_) or self._gives_address)
            and term.layout.form is not Form.CONTAINER
        ):
            return self._lowering.exposed(term) if is_mutable(type_) else self._lowering.place(term)
        return self._lowering.load(term)

    def _may_store(self, terms: list[Term], writable: list[Layout]) -> bool:
        name, layouts = self._name, self._layouts
        if _STORES.fullmatch(name):
            return True
        if _INSPECTS.fullmatch(name) or _TAKES_BYTES.fullmatch(name) or "printf" in name or name in ("min", "max"):
            return False
        if any(
            term.layout.form is Form.BAG or (term.layout.form is Form.RECORD and layouts.slots(term.layout))
            for term in terms
        ):
            return True
        untyped = (clang.getPointeeType(one.type().canonical()) for one in self._call.callee.parameters())
        if any(one.kind == _VOID and not clang.isConstQualifiedType(one) for one in untyped):  # user data
            return True
        if is_c_like(self._call.callee.symbol()):
            return False
        targets = (layouts.inner(one) if one.follow == RAW else one for one in writable)
        holds_copies = self._layout.follow != RAW and not self._gives_address and layouts.slots(self._layout)
        given = any(layouts.slots(term.layout) for term in terms)
        return any(layouts.slots(one) for one in targets) or bool(
            given and (holds_copies or self._layout.follow == RAW)
        )

    def _note_uses(self, terms: list[Term], types: list[CType], values: list[Code]) -> None:
        name = self._name
        pointers = [n for n, term in enumerate(terms) if term.layout.form is Form.POINTER]
        for index in pointers:
            is_text = self._layouts.inner(terms[index].layout).type.size() == 1
            is_read = _READS_ALL.fullmatch(name) and (is_text or not name.startswith("operator"))
            self._steps.append(
                ("follow" if is_read or (is_text and name.startswith("strto") and not index) else "use", values[index])
            )
        counts = [value for term, value in zip(terms, values, strict=True) if term.layout.form is Form.NUMBER]
        if counts and (_SIZED.fullmatch(name) or name in ("fread", "fwrite")):
            count = counts[0] if "printf" in name else ("either", *counts) if name.startswith("f") else counts[-1]
            self._steps += (
                ("bound", values[n], count) for n in (pointers[:1] if "printf" in name or name[0] == "f" else pointers)
            )
        if "printf" in name or "scanf" in name or name.endswith("syslog"):
            named = len(self._call.callee.parameters()) - (
                1 if clang.isFunctionTypeVariadic(self._call.callee.type()) else 2
            )
            self._steps += [("format", ("follow", values[named]))] if 0 <= named < len(types) else []
        for term, type_, value in zip(terms, types, values, strict=True):
            if term.layout.form is Form.CONTAINER and term.layout.name and is_mutable(type_):
                self._steps.append(maybe(("change", value, "free")))


def _reach(iterator: Layout, operation: str) -> int | None:
    """As the length of a subscript from it."""
    if "iter" not in iterator.name or iterator.name.startswith("_Fwd") or "forward_list" in iterator.name:
        return None
    return 0 if operation == "operator[]" else may.OR_END


def _holds_references(layout: Layout) -> bool:
    return layout.name in ("tuple", "pair") and bool(re.search(r"&[,>]", layout.type.spelling()))

"""What the methods of the standard containers do."""

from collections.abc import Callable

from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import formulas, paths
from genbindings.parse.bodies.code import SKIP, Code, at, maybe, step, then
from genbindings.parse.bodies.expressions import Term
from genbindings.parse.bodies.layouts import Form, Layout, is_reference
from genbindings.parse.bodies.objects import Objects
from genbindings.parse.bodies.paths import BEGIN, END, FIRST, MOVING, SECOND, UNREAD, Chosen
from genbindings.parse.bodies.syntax import Call, Node, bare, operands, read_call
from genbindings.parse.cursors import Cursor
from genbindings.parse.native import clang

_EDGES = {"begin": BEGIN, "cbegin": BEGIN, "data": BEGIN, "c_str": BEGIN, "end": END, "cend": END}
_ADDERS = ("push", "insert", "emplace", "try_emplace", "append", "operator+=")
_REPLACERS = frozenset({"operator=", "assign", "fill", "clear", "reset"})
_AT_THE_END = frozenset({"push_back", "emplace_back", "append", "operator+=", "pop_back", "resize"})
_APPENDERS = ("push_back", "emplace_back", "push_front", "emplace_front", "reserve", "shrink_to_fit")
_NEED_ONE = ("front", "back", "top", "pop", "pop_back", "pop_front")
_FIRST_INDEX = at(paths.NUMBER, formulas.CONSTANT, 0)
_ACCESSORS = frozenset(
    "front back top value operator* operator-> rbegin rend before_begin lower_bound upper_bound equal_range".split()  # noqa: SIM905
)


def key_of(lowering: Objects, cursor: Cursor) -> Code:
    """A number or pointer by its value, and a string by the address of the text that it is made from."""
    call = read_call(bare(cursor))
    if call and call.name == "basic_string" and call.arguments and not any(map(operands, call.arguments[1:])):
        cursor = call.arguments[0]
    return lowering.value(cursor)


class ContainerCall:
    def __init__(self, lowering: Objects, call: Call, owner: Layout, address: Code) -> None:
        self._lowering, self._layouts = lowering, lowering.layouts
        self._call, self._owner = call, owner
        self._arguments = [one for one in call.arguments if one.kind != Node.IMPLICIT or one.children()]
        self._steps: list[Code] = []
        self._address = lowering.hold(address, self._steps)
        self._element = step(self._address, owner.element)
        self._is_keyed = owner.name.endswith(("set", "map"))

    def construct(self) -> Code:
        self._add(self._arguments)
        return then(*self._steps, SKIP)

    def method(self, layout: Layout, target: Code | None) -> Term:
        name = self._call.name
        handlers: dict[str, Callable[[], Code]] = {
            "operator[]": self._subscript,
            "at": self._subscript,
            "find": self._find,
            "count": self._contains,
            "contains": self._contains,
            "erase": self._erase,
            "remove": self._remove,
            "remove_if": self._remove,
            "swap": self._swap,
            "empty": lambda: ("is_empty", self._address, self._owner.element),
            "size": lambda: ("size", self._element),
            "length": lambda: ("size", self._element),
        }
        is_search = name in ("find", "count", "contains") and not self._is_keyed
        code = handlers[name]() if name in handlers and not is_search else self._other()
        if is_reference(clang.getResultType(self._call.callee.type())):
            return Term(
                then(*self._steps, code, self._address) if layout is self._owner else then(*self._steps, code),
                layout,
                True,
            )
        if layout.follow:
            is_copy = name == "value_or"
            code = (
                ("either", ("load", code, layout.follow), self._lowering.value(self._arguments[0])) if is_copy else code
            )
            is_number = layout.form is Form.NUMBER and (is_search or name not in handlers)
            return Term(then(*self._steps, code, SKIP) if is_number else then(*self._steps, code), layout)
        target = target or self._lowering.temporary()
        if layout.name != "pair":  # of iterators
            code = ("contents", code, tuple(slot[1:] for slot in self._layouts.slots(self._owner)))
        return Term(then(*self._steps, ("spread", target, self._layouts.slots(layout), code), target), layout, True)

    def _other(self) -> Code:
        name, owner = self._call.name, self._owner
        if name in _NEED_ONE and owner.element != paths.FIXED and owner.name != "forward_list":
            self._steps.append(("offset", step(self._address, Chosen(owner.element, BEGIN)), _FIRST_INDEX, 0))
        if name in _EDGES:
            return step(self._address, Chosen(owner.element, _EDGES[name]))
        if name in _ACCESSORS or clang.CXXMethod_isConst(self._call.callee):
            self._read(self._arguments if name != "value_or" else [])
        elif name in _REPLACERS or (name, owner.name) == ("emplace", "optional"):
            self._replace()
        elif name.startswith(_ADDERS):
            return self._insert()
        elif name in ("reserve", "shrink_to_fit", "rehash"):
            self._read(self._arguments)
            self._change("grow")
        else:
            self._change("free")
            if name == "resize":
                self._add(self._arguments)
            elif self._layouts.slots(owner) and name not in ("sort", "reverse", "unique") and "pop" not in name:
                self._steps += (self._lowering.escape(one, True) for one in self._arguments)
                self._steps.append(("escape", self._address, UNREAD))
            else:
                self._read(self._arguments)
        return self._element

    def _change(self, change: str) -> None:
        name, is_pile = self._call.name, self._owner.name in ("stack", "queue")
        if change == "grow" and (self._owner.element != MOVING or name in _APPENDERS or is_pile):
            change = "append"
        is_pop = name in ("pop_back", "pop_front") or (is_pile and name == "pop")
        self._steps.append(("change", self._address, "pop" if is_pop else change))
        if self._owner.element == MOVING and self._call.name not in _AT_THE_END and self._call.name != "reserve":
            self._steps += [("change", self._address, "shuffle")] * bool(self._layouts.slots(self._owner))

    def _read(self, arguments: list[Cursor]) -> None:
        """Text that is given by a pointer is read, up to the length that follows it."""
        terms = [self._lowering.term(one) for one in arguments]
        for index, term in enumerate(terms):
            code = self._lowering.load(term)
            if term.layout.form is Form.POINTER and self._owner.name == "basic_string":
                counts = [one for one in terms[index + 1 : index + 2] if one.layout.form is Form.NUMBER]
                is_sized = counts and "find" not in self._call.name
                code = ("follow", ("bound", code, self._lowering.load(counts[0])) if is_sized else code)
            self._steps.append(code)

    def _replace(self) -> None:
        if self._call.name == "emplace":
            inner = self._layouts.inner(self._owner)
            self._steps.append(self._lowering.emplace(self._element, inner, self._call, self._arguments))
        else:
            self._add(self._arguments)
        self._steps.append(("empty", self._address))
        self._empty_moved()

    def _empty_moved(self) -> None:
        move = read_call(bare(self._arguments[0])) if len(self._arguments) == 1 else None
        if move and move.name == "move" and self._layouts.of(move.cursor.type()) is self._owner:
            self._steps.append(("change", self._lowering.address(move.cursor), "free"))

    def _add(self, arguments: list[Cursor]) -> None:
        """Takes another container, a list, a range, or a count and a value."""
        lowering, owner = self._lowering, self._owner
        layouts = [self._layouts.of(one.type()) for one in arguments]
        inner = self._layouts.inner(owner)
        if not self._layouts.slots(owner):
            self._read(arguments)
        elif len(layouts) >= 2 and layouts[0] is layouts[1] is not inner and layouts[0].follow == paths.RAW:
            first = Term(lowering.value(arguments[0]), self._layouts.inner(layouts[0]), True)
            slots = tuple(slot[1:] for slot in self._layouts.slots(owner))
            copy = (
                ("copy", self._element, first.code, slots)
                if owner.is_map
                else lowering.put(self._element, inner, first)
            )
            self._steps += [("repeat", copy), lowering.effect(arguments[1])]
        else:
            for argument, layout in zip(arguments, layouts, strict=True):
                if layout is inner and not owner.is_map:
                    add = lowering.add_element(self._element, owner, [argument])
                    self._steps.append(add if owner.name == "optional" else ("repeat", add))
                elif layout.form is Form.CONTAINER or owner.name == "optional":
                    self._steps.append(lowering.initialise(self._address, owner, argument))
                else:
                    self._steps.append(lowering.escape(argument))
        if self._call.name == owner.name:
            self._empty_moved()

    def _insert(self) -> Code:
        name, lowering, arguments = self._call.name, self._lowering, self._arguments
        takes_position = name.startswith(("insert", "emplace")) and not name.endswith(("_back", "_front"))
        if takes_position and len(arguments) > 1 - ("emplace" in name) and self._is_position(arguments):
            self._steps.append(lowering.effect(arguments[0]))
            arguments = arguments[1:]
        self._change("grow")
        inner, element = self._layouts.inner(self._owner), self._element
        is_one = len(arguments) == 1 and self._layouts.of(arguments[0].type()).name != "initializer_list"
        if self._owner.is_map and (is_one or name != "insert"):
            if len(arguments) == 2 and name != "emplace_hint":
                element = lowering.hold(self._under(arguments[0]), self._steps)
            self._steps.append(maybe(lowering.add_element(element, self._owner, arguments)))  # the key may be taken
            self._steps += [("empty", step(element, SECOND))] * (name == "insert_or_assign")
        elif "emplace" in name:
            self._steps.append(lowering.emplace(element, inner, self._call, arguments))
        elif is_one and not name.endswith("range") and self._owner.name != "basic_string":
            self._steps.append(lowering.add_element(element, self._owner, arguments))
        else:
            self._add(arguments)
        return element

    def _is_position(self, arguments: list[Cursor]) -> bool:
        first = self._layouts.of(arguments[0].type())
        is_range = self._is_keyed and len(arguments) == 2 and first is self._layouts.of(arguments[1].type())
        return first.form is Form.VIEW and "iter" in first.name and not is_range

    def _under(self, key: Cursor) -> Code:
        """The element with that key."""
        held = self._layouts.inner(self._owner)
        is_pointer = held.form in (Form.POINTER, Form.SMART)
        # With a comparison of the user's own, another object may count as the same key.
        is_plain = not is_pointer or self._layouts.argument(self._owner, 1 + self._owner.is_map).name in (
            "less",
            "hash",
        )
        # A script's texts are the same key if they are equal, wherever they lie.
        is_plain &= not (held.form is Form.POINTER and self._layouts.inner(held).form is Form.NUMBER)
        inside = ((FIRST,) * self._owner.is_map + (held.follow,)) if is_pointer else None
        code = key_of(self._lowering, key)
        if not is_plain or not (held.follow or held.name == "basic_string"):
            return then(code, self._element)
        return ("under", self._element, ("follow", code) if held.name == "basic_string" else code, inside)

    def _subscript(self) -> Code:
        lowering, owner, index = self._lowering, self._owner, self._arguments[0]
        if not owner.is_map:
            first = step(self._address, Chosen(owner.element, BEGIN))
            if self._call.name == "at":
                return lowering.element(first, lowering.term(index), None)
            arrays = (self._layouts.of(field.type()).type for field in owner.type.fields() if owner.name == "array")
            length, term = max((0, *map(clang.getArraySize, arrays))), lowering.term(index)
            is_plain = length or owner.name == "basic_string"  # whose first character is there even if it is empty
            return lowering.element(
                first, term if is_plain else Term(lowering.operand(index, term), term.layout), length
            )
        element, key = lowering.hold(self._under(index), self._steps), self._layouts.inner(owner)
        self._steps += [("change", self._address, may.ENTER)] * (self._call.name != "at")
        if self._call.name != "at" and self._layouts.slots(key):
            insert = lowering.initialise(step(element, FIRST), key, index)
            self._steps.append(
                insert if key.form in (Form.POINTER, Form.SMART) else maybe(insert)
            )  # an equal one stays
        return step(element, SECOND)

    def _find(self) -> Code:
        return self._under(self._arguments[0])

    def _contains(self) -> Code:
        return ("not", ("same", self._find(), step(self._address, Chosen(self._owner.element, END))))

    def _erase(self) -> Code:
        if not self._arguments or self._owner.name == "basic_string":
            return self._other()
        first = self._arguments[0]
        if self._is_keyed and "iter" not in self._layouts.of(first.type()).name:
            return ("erase", self._element, self._under(first), None, True)
        later = read_call(_without_conversion(first))
        if later and later.name == "operator++" and later.receiver and later.arguments:  # `erase(it++)`
            iterator = self._lowering.term(later.receiver)
            erase = ("erase", self._element, self._lowering.load(iterator), None, False)
            return ("write", iterator.code, paths.RAW, erase)
        first_value, *rest = map(self._lowering.value, self._arguments)
        return ("erase", self._element, first_value, rest[0] if rest else None, False)

    def _remove(self) -> Code:
        return erase_all(self._lowering, self._address, self._owner, self._arguments[0], self._call.name)

    def _swap(self) -> Code:
        other = self._lowering.hold(self._lowering.address(self._arguments[0]), self._steps)
        return ("swap", self._address, other, self._layouts.slots(self._owner))


def search(lowering: Objects, span: tuple[Code, Code], element: Layout, wanted: Cursor, name: str) -> Code:
    """The result of `find` or `remove`, or of their forms with a predicate."""
    tag = paths.MATCH if name.startswith(("find", "any", "none", "count")) else paths.TAIL
    if name.endswith(("_if", "_of")):
        return ("search_if", *span, tag, lowering.pointers(lowering.term(wanted)))
    if element.form in (Form.POINTER, Form.SMART):
        return ("search", *span, tag, lowering.value(wanted), element.follow)
    return then(lowering.effect(wanted), span[1], ("offset", span[0], SKIP, None))


def erase_all(lowering: Objects, address: Code, owner: Layout, wanted: Cursor, name: str) -> Code:
    first, last = (step(address, Chosen(owner.element, edge)) for edge in (BEGIN, END))
    element = owner if owner.is_map else lowering.layouts.inner(owner)
    return ("erase", step(address, owner.element), search(lowering, (first, last), element, wanted, name), last, False)


def _without_conversion(iterator: Cursor) -> Cursor:
    call = read_call(bare(iterator))
    return bare(call.arguments[0] if call and "iter" in call.name and call.arguments else iterator)

"""Guesses the arguments that a function template may take. The compiler has the last word on each guess."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from genbindings.model.declarations import Function, FunctionKind, Record
from genbindings.model.naming import symbol_of
from genbindings.model.type_queries import type_arguments
from genbindings.model.types import Builtin, Category, Type
from genbindings.model.wishes import Wishes
from genbindings.parse import spelling
from genbindings.parse.cursors import CType, Cursor, Kind, TypeKind
from genbindings.parse.native import clang
from genbindings.parse.types import Types

TEXT = "const char*"
_ANYTHING = "gb_probe::any"  # converts to whatever a parameter turns out to be
_STRING = "std::string"
_NUMBER = "@"  # one type for all numbers of a call, or `mix(0, 1, 0.5)` would round its result
_TYPE_PARAMETER = 27
_DEPENDENT_ARRAY, _DEPENDENT_SIZE = 116, -3
_VARIABLE = re.compile(r"(?:type|value)-parameter-\d+-\d+")
_LONGEST_PACK = 3
_MOST_TO_MIX = 4  # parameters; a longer list is tried with one type throughout
Bound = Mapping[str, str]  # a template parameter, as clang prints it, to the spelling of its argument


@dataclass(frozen=True)
class _Slot:
    """A parameter. One with neither a subject nor a template depends on nothing, and `form` is its type."""

    form: str  # `{}` stands for the subject or the template's instance
    subject: str = ""  # a template parameter, or a type that is worked out from one
    template: str = ""
    arguments: tuple[str, ...] = ()
    pack: bool = False
    optional: bool = False
    is_integer: bool = False


@dataclass(frozen=True)
class Trial:
    arguments: tuple[str, ...]
    texts: frozenset[int] = frozenset()  # where a C string stands in for a reference to an array of characters


def _written(argument: Type | int | str) -> str:
    if isinstance(argument, Builtin):
        return argument.underlying or argument.spelling
    return argument.full_spelling if isinstance(argument, Type) else str(argument)


def _unify(patterns: Sequence[str], record: Record, bound: Bound) -> Bound | None:
    unified = dict(bound)
    for pattern, argument in zip(patterns, map(_written, record.arguments), strict=False):
        if pattern.isdigit() and pattern != argument:
            return None
        if _VARIABLE.fullmatch(pattern) and unified.setdefault(pattern, argument) != argument:
            return None
    return unified


def _class_variables(template: Cursor, owner: Record | None) -> Bound:
    """What the parameters of the class template around a member stand for."""
    source = template.parent()
    if owner is None or not owner.template:
        return {}
    if source.kind == Kind.PARTIAL_SPECIALIZATION:
        return _unify(spelling.template_arguments(source.type().canonical().spelling()), owner, {}) or {}
    return {
        f"{kind}-parameter-0-{index}": _written(argument)
        for index, argument in enumerate(owner.arguments if source.kind == Kind.CLASS_TEMPLATE else ())
        for kind in ("type", "value")
    }


def _variables(template: Cursor) -> list[str]:
    return [one.type().canonical().spelling() for one in template.children() if one.kind == _TYPE_PARAMETER]


def _slot(parameter: Cursor, types: Types, deduced: Sequence[str]) -> _Slot:
    whole = parameter.type().canonical()
    optional = bool(clang.Cursor_getVarDeclInitializer(parameter))
    if whole.spelling().endswith("..."):
        found = _VARIABLE.search(whole.spelling())
        return _Slot("const {}&", found[0] if found else "?", pack=True)
    is_indirect = whole.kind in (TypeKind.POINTER, TypeKind.LVALUE_REFERENCE, TypeKind.RVALUE_REFERENCE)
    inner: CType = clang.getPointeeType(whole) if is_indirect else whole
    text = clang.getUnqualifiedType(inner).spelling()
    if inner.kind == _DEPENDENT_ARRAY:
        return _Slot(TEXT, template="[]")
    if inner.kind != TypeKind.UNEXPOSED and inner.size() != _DEPENDENT_SIZE and not _VARIABLE.search(text):
        fixed = spelling.write(types.convert(whole), lambda leaf: leaf.spelling)
        return _Slot(fixed, optional=optional, is_integer=whole.kind in TypeKind.INTEGERS)
    const = "const " * bool(clang.isConstQualifiedType(inner))
    forms = {TypeKind.POINTER: const + "{}*", TypeKind.LVALUE_REFERENCE: const + "{}&"}
    form = forms.get(whole.kind, "const {}&")
    is_forwarded = whole.kind == TypeKind.RVALUE_REFERENCE and text in deduced
    form = form if whole.kind in forms or is_forwarded else "{}"
    declaration = inner.declaration()
    if not text.endswith(">") or text.startswith("typename ") or not declaration or declaration.kind in Kind.ALIASES:
        return _Slot(form, text, optional=optional and not _VARIABLE.fullmatch(text))
    arguments = tuple(spelling.template_arguments(text))
    if types.scope(declaration.parent()).standard and _VARIABLE.fullmatch(arguments[0]):
        return _Slot(form.format(f"std::{declaration.name()}<{{}}>"), arguments[0])
    return _Slot(form, template=declaration.name(), arguments=arguments)


class Trials:
    def __init__(self, wishes: Wishes, records: Mapping[str, Record], types: Types) -> None:
        self._wishes = wishes
        self._records = records
        self._types = types
        self._by_spelling = {one.spelling: one for one in (*wishes.classes, *wishes.instances)}

    def of(self, template: Function, cursor: Cursor) -> Iterator[Trial]:
        """The plainest come first. Some come twice."""
        bound = _class_variables(cursor, self._records.get(template.parent))
        slots = self._slots(cursor, _variables(cursor))
        takes_class = template.kind is FunctionKind.FREE and bool(symbol_of(template))
        if takes_class and slots and "ostream" in slots[0].form + slots[0].subject:
            return  # whether it prints a class is asked of that class
        for freedom in (1, 2) if len(slots) <= _MOST_TO_MIX else (1,):
            for listed in _pack_lengths(slots):
                search = _Search(listed, self._subjects(template), self._wishes.instances, _variables(cursor))
                for chosen in search.run(bound, freedom):
                    fixed = (one.form for one in listed if not one.subject and not one.template)
                    classes = [self._by_spelling[one] for one in chosen if one in self._by_spelling]
                    if classes or not takes_class or any("::" in one for one in fixed):
                        yield from self._with_numbers(template, listed, chosen, classes)

    def of_component(self, template: Function, cursor: Cursor, component: Record) -> Iterator[Trial]:
        """The component is the first template argument. A pack of parameters gets nothing, or a component to copy."""
        own = _variables(cursor)
        slots = self._slots(cursor, own[1:])
        bound = {
            **_class_variables(cursor, self._records.get(template.parent)),
            **dict.fromkeys(own[:1], component.spelling),
        }
        fixed = [slot for slot in slots if not slot.pack]
        for chosen in _Search(fixed, [_NUMBER, component.spelling], self._wishes.instances, own).run(bound, 1):
            for trial in self._with_numbers(template, fixed, chosen, ()):
                yield trial
                if len(fixed) < len(slots):
                    yield replace(trial, arguments=(*trial.arguments, f"const {component.spelling}&"))

    def _slots(self, cursor: Cursor, deduced: Sequence[str]) -> list[_Slot]:
        count = clang.getNumArgTypes(cursor.type())
        parameters = [one for one in cursor.children() if one.kind == Kind.PARAMETER]
        slots = [_slot(one, self._types, deduced) for one in parameters[len(parameters) - count :]]
        while slots and slots[-1].optional:
            slots.pop()
        return slots

    def _subjects(self, template: Function) -> list[str]:
        classes: Sequence[Record] = self._wishes.classes
        if template.kind is FunctionKind.FREE and symbol_of(template):  # C++ finds it through an operand's namespace
            classes = [one for one in self._by_spelling.values() if one.namespaces == template.namespaces]
        owner = self._records.get(template.parent)
        own = [owner.spelling] if owner and owner.template else []
        return list(dict.fromkeys([_NUMBER, _STRING, TEXT, *own, *(one.spelling for one in classes)]))

    def _with_numbers(
        self, template: Function, slots: Sequence[_Slot], chosen: Sequence[str], classes: Sequence[Record]
    ) -> Iterator[Trial]:
        owners = [self._records[template.parent]] if template.parent else []
        elements = (one for record in (*owners, *classes) for one in type_arguments(record))
        element = next((one for one in elements if _is_number(one)), None)
        if not isinstance(element, Builtin):
            numbers = ["double", "long long"]
        else:
            numbers = (
                [element.spelling, "long long"] if element.category is Category.FLOAT else ["double", element.spelling]
            )
            numbers = [element.spelling] if template.kind is FunctionKind.CONSTRUCTOR else numbers
        texts = frozenset(index for index, slot in enumerate(slots) if slot.template == "[]")
        for number in numbers if _NUMBER in chosen else [""]:
            subjects = (number if one == _NUMBER else one for one in chosen)
            yield Trial(tuple(map(_filled, slots, subjects)), texts)


def _filled(slot: _Slot, subject: str) -> str:
    return subject if subject in (TEXT, _ANYTHING) else slot.form.replace("{}", subject)


def _is_number(cpp_type: Type) -> bool:
    return isinstance(cpp_type, Builtin) and cpp_type.category in (Category.INTEGER, Category.FLOAT)


def _pack_lengths(slots: list[_Slot]) -> Iterator[list[_Slot]]:
    if not any(slot.pack for slot in slots):
        yield slots
    elif slots[-1].pack and not any(slot.form == TEXT for slot in slots):  # a script must not choose a format
        yield from (slots[:-1] + [replace(slots[-1], pack=False)] * count for count in range(_LONGEST_PACK + 1))


class _Search:
    """Chooses a type for each slot. Past `freedom` open choices, the others follow the last, so the count is small."""

    def __init__(self, slots: list[_Slot], subjects: list[str], instances: Sequence[Record], own: list[str]) -> None:
        self._slots = slots
        self._subjects = subjects
        self._instances = instances
        self._own = own
        # A class template's instance settles what the plain parameters are.
        self._order = sorted(range(len(slots)), key=lambda index: not slots[index].template)

    def run(self, bound: Bound, freedom: int) -> Iterator[list[str]]:
        for chosen in self._from(0, bound, freedom, ""):
            yield [chosen[self._order.index(index)] for index in range(len(chosen))]

    def _from(self, step: int, bound: Bound, freedom: int, last: str) -> Iterator[list[str]]:
        if step == len(self._order):
            yield []
            return
        options = self._options(self._order[step], bound)
        is_open = len(options) > 1
        if is_open and freedom <= 0:
            options = [one for one in options if one[0] == last] or options[:1]
        for subject, then in options:
            for rest in self._from(step + 1, then, freedom - is_open, subject if is_open else last):
                yield [subject, *rest]

    def _options(self, index: int, bound: Bound) -> list[tuple[str, Bound]]:
        slot = self._slots[index]
        if slot.template == "[]" or not (slot.subject or slot.template):
            return [("", bound)]
        if slot.template:
            named = (one for one in self._instances if one.name == slot.template)
            return [(one.spelling, then) for one in named if (then := _unify(slot.arguments, one, bound)) is not None]
        if slot.subject in bound:
            return [(bound[slot.subject], bound)]
        subjects = self._subjects
        if slot.subject not in self._own:  # it is whatever the call converts to
            subjects = list(dict.fromkeys([_ANYTHING, *subjects, *(one.spelling for one in self._instances)]))
        return [(one, {**bound, slot.subject: one}) for one in subjects if self._is_sound(index, one)]

    def _is_sound(self, index: int, subject: str) -> bool:
        """Rules out what compiles, but would take one value for many."""
        slot, later = self._slots[index], self._slots[index + 1 :]
        if slot.form.endswith("*") and subject != _ANYTHING:
            counted = bool(later) and later[0].is_integer
            return slot.form == "const {}*" if subject == TEXT else subject not in (_NUMBER, _STRING) and not counted
        alone = all(one.subject != slot.subject for one in later) and not (later and later[0].is_integer)
        return subject != TEXT or (slot.form in ("const {}&", "{}") and alone)

"""Resolves the C++ names in `templates`, `converters` and GB_INSTANCE."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from genbindings.errors import Diagnostic
from genbindings.model.declarations import Function
from genbindings.model.settings import Assignment
from genbindings.model.types import RecordType
from genbindings.parse import spelling
from genbindings.parse.cursors import CType, Cursor, Kind
from genbindings.parse.entities import Entities, with_distinct_parameters
from genbindings.parse.native import clang
from genbindings.parse.probes import Probes
from genbindings.parse.tags import Scope

_TYPE_ARGUMENT, _PACK_ARGUMENT = 1, 8
_INSTANCE_REMEDY = "write a template's qualified name with all its arguments, as in `Vec2f=ns::Vec<float, 2>`"
_CONSTRUCTOR_REMEDY = "write the class's qualified name and the parameters' types, as in `new=ns::Vec(float, float)`"


def _written_namespaces(cursor: Cursor) -> tuple[str, ...]:
    """The namespaces to reopen, so that an annotation's arguments are looked up where they were written."""
    names = []
    while (cursor := cursor.parent()) and cursor.kind != Kind.UNIT:
        if cursor.kind == Kind.NAMESPACE:
            names.append(cursor.name())
    return tuple(reversed(names))


def _opening_of(text: str, opening: str, closing: str) -> int:
    """Where the last pair of these brackets starts."""
    depth = 0
    for start in reversed(range(len(text))):
        depth += (text[start] == closing) - (text[start] == opening)
        if not depth and text[start] == opening:
            return start
    return 0


class Requests:
    """The answers arrive as the probes run. `on_class` and `on_function` hear of each at once."""

    def __init__(
        self,
        entities: Entities,
        probes: Probes,
        on_class: Callable[[str], None],
        on_function: Callable[[Function], None],
    ) -> None:
        self._entities = entities
        self._probes = probes
        self._on_class = on_class
        self._on_function = on_function
        self._chosen: set[tuple[int, int, str, str]] = set()
        self.class_instances: dict[str, Assignment] = {}  # by the record's key
        self.function_instances: list[Function] = []
        self.converter_types: dict[str, str] = {}
        self.problems: list[Diagnostic] = []

    def add_converter(self, entry: Assignment) -> None:
        def refuse(message: str) -> None:
            if entry.warn_unmatched:
                remedy = "give the qualified name of a class that the headers declare"
                self.problems.append(Diagnostic(entry.where, f"cannot convert '{entry.name}': {message}", remedy))

        def accept(key: str) -> None:
            self.converter_types[entry.name] = key
            self._on_class(key)

        def resolve(type_: CType) -> None:
            converted = self._entities.types.convert(type_)
            if isinstance(converted, RecordType):
                accept(converted.key)
            else:
                refuse("it is not a class")

        known = self._entities.types.tags.get(entry.name.removeprefix("::"))
        if known and known.cursor.kind in Kind.RECORDS:
            accept(known.key)
        else:
            self._probes.ask_type(entry.name, resolve, refuse)

    def add_annotated(self, template: Cursor, scope: Scope) -> None:
        for annotation in self._entities.annotations(self._entities.declarations_of(template)):
            if annotation.name == "instance" and scope.nameable:
                name, _, arguments = annotation.argument.partition("=")
                value = f"{scope.prefix.spelling}{template.name()}<{arguments}>"
                where = str(self._entities.bare(template).location)
                self.add_instance(Assignment(name, value, where), _written_namespaces(template))

    def add_instance(self, entry: Assignment, namespaces: tuple[str, ...] = ()) -> None:
        if entry.name == "new" and entry.value.endswith(")"):
            self._ask_constructor(entry)
            return

        def resolve_class(type_: CType) -> None:
            converted = self._entities.types.convert(type_)
            if isinstance(converted, RecordType):
                self.class_instances.setdefault(converted.key, entry)  # the ini's entries are asked first
                self._on_class(converted.key)
            else:
                self.refuse(entry, "it is neither a class nor a function")

        def try_function(class_message: str) -> None:
            def refuse(message: str) -> None:
                self.refuse(entry, message if "type" in class_message else class_message)

            self._probes.ask_function(entry.value, lambda found: self._add_function(entry, found), refuse, namespaces)

        self._probes.ask_type(entry.value, resolve_class, try_function, namespaces)

    def refuse(self, entry: Assignment, message: str, remedy: str = _INSTANCE_REMEDY) -> None:
        if entry.warn_unmatched:
            self.problems.append(Diagnostic(entry.where, f"cannot instantiate '{entry.value}': {message}", remedy))

    def _ask_constructor(self, entry: Assignment) -> None:
        """A constructor has no name to give arguments to, so `Class(float, float)` chooses by a call."""
        start = _opening_of(entry.value, "(", ")")
        values = ", ".join(
            f"gb_probe::value<{one}>()" for one in spelling.template_arguments(f"<{entry.value[start + 1 : -1]}>")
        )
        refuse = partial(self.refuse, entry, remedy=_CONSTRUCTOR_REMEDY)

        def add(cursor: Cursor) -> None:
            if cursor.kind != Kind.CONSTRUCTOR or cursor.pattern().kind != Kind.FUNCTION_TEMPLATE:
                return refuse("that call reaches no constructor template")
            function = self._entities.function(cursor, self._entities.types.scope(cursor.parent()))
            function = replace(with_distinct_parameters(function), instance_name=entry.name, counts=True)
            return self._choose(function, ", ".join(one.type.display for one in function.parameters))

        self._probes.ask_callee(f"{entry.value[:start]}({values})", add, refuse)

    def _add_function(self, entry: Assignment, cursor: Cursor) -> None:
        if clang.Cursor_getNumTemplateArguments(cursor.as_function()) < 0:
            self.refuse(entry, "it is not a template")
            return
        function = self._entities.function(cursor, self._entities.types.scope(cursor.parent()))
        arguments = self._arguments(entry, cursor.as_function())
        function = replace(
            function,
            key=f"{function.key} as {entry.name}",
            callee=f"{function.callee}{' ' * function.callee.endswith('<')}<{arguments}>",
            instance_name=entry.name,
            counts=True,
        )
        self._choose(function, function.callee)

    def _choose(self, function: Function, instance: str) -> None:
        identity = function.location.line, function.location.column, function.parent, instance
        if identity not in self._chosen:  # by the ini, which is asked first, and by an annotation too
            self._chosen.add(identity)
            self.function_instances.append(function)
            self._on_function(function)

    def _arguments(self, entry: Assignment, cursor: Cursor) -> str:
        """The arguments that the entry gives, with each type qualified."""
        written = spelling.template_arguments(entry.value[_opening_of(entry.value, "<", ">") :].strip())
        for index in range(len(written)):
            kind = clang.Cursor_getTemplateArgumentKind(cursor, index)
            if kind == _PACK_ARGUMENT:
                break
            if kind == _TYPE_ARGUMENT:
                type_ = self._entities.types.convert(clang.Cursor_getTemplateArgumentType(cursor, index))
                written[index] = spelling.write(type_, lambda leaf: leaf.spelling) or written[index]
        return ", ".join(written)

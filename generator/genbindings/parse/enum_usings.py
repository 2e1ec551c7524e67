"""Turns the enumerators that `using enum E` or `using E::value` brings into a scope into constants of that scope."""

from collections.abc import Sequence
from functools import partial

from genbindings.model.declarations import Access, Variable
from genbindings.model.types import EnumType
from genbindings.parse import spelling
from genbindings.parse.cursors import CType, Cursor, Kind
from genbindings.parse.entities import Entities
from genbindings.parse.native import clang
from genbindings.parse.probes import Probes
from genbindings.parse.tags import Scope, Tag


class EnumUsings:
    def __init__(self, entities: Entities, probes: Probes) -> None:
        self._entities = entities
        self._probes = probes
        self._enums: dict[str, list[Tag]] = {}
        for tag in entities.types.tags.values():
            if tag.cursor.kind == Kind.ENUM:
                self._enums.setdefault(tag.plain_name, []).append(tag)

    def add(self, using: Cursor, scope: Scope, into: list[Variable]) -> None:
        """`into` is complete once the probes have run."""
        if not scope.nameable:
            return
        if using.kind == Kind.USING:
            for value in (target for target in using.named_by_using() if target.kind == Kind.ENUMERATOR):
                self._add_values(self._entities.types.tag(value.parent()), [value], using, scope, into)
            return
        # libclang gives no more than the enum's plain name, so the compiler is asked about each that has it.
        for enum in self._enums.get(using.name(), ()):
            if values := [child for child in enum.cursor.children() if child.kind == Kind.ENUMERATOR]:
                confirm = partial(self._confirm, enum, values, using, scope, into)
                self._probes.ask_type(f"decltype({scope.prefix.spelling}{values[0].name()})", confirm)

    def _confirm(
        self, enum: Tag, values: Sequence[Cursor], using: Cursor, scope: Scope, into: list[Variable], found: CType
    ) -> None:
        type_ = self._entities.types.convert(found)
        if isinstance(type_, EnumType) and type_.key == enum.key:
            self._add_values(enum, values, using, scope, into)

    def _add_values(
        self, enum: Tag, values: Sequence[Cursor], using: Cursor, scope: Scope, into: list[Variable]
    ) -> None:
        in_namespaces = not scope.parent and not enum.scope.parent and not clang.EnumDecl_isScoped(enum.cursor)
        if in_namespaces and enum.scope.namespaces[1:] == scope.namespaces[1:]:
            return  # without the outermost namespace, that is where they stand already
        type_ = spelling.qualify(self._entities.types.convert(enum.type()), True, False)
        known = {(one.namespaces, one.name) for one in into}
        for value in values:
            if (scope.namespaces, value.name()) not in known and not value.is_deleted():
                common = self._entities.common([using, value], value.name(), scope)
                common["access"] = Access.PUBLIC
                expression = scope.prefix.spelling + value.name()
                into.append(Variable(**common, type=type_, expression=expression, constant_only=True))

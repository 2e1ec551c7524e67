"""Which function templates a module selects, and which classes it binds for them to take."""

from collections.abc import Iterator

from genbindings.model.declarations import Access, Declarations, Function, FunctionKind, Record
from genbindings.model.effects import RESULT
from genbindings.model.meanings import Meaning
from genbindings.model.naming import symbol_of
from genbindings.model.settings import ClassList, Omission, Settings
from genbindings.model.type_queries import parts_of
from genbindings.model.types import RecordType, Type
from genbindings.model.wishes import Wishes
from genbindings.select.hierarchy import Hierarchy
from genbindings.select.rules import RuleBook
from genbindings.select.selection import Selection

_LUA_OPERATORS = frozenset("+ - * / % & | ^ << >> ~ == != < <= > >= <=> () []".split())  # noqa: SIM905


def wishes_of(settings: Settings, declarations: Declarations) -> Wishes:
    members = (one for record in declarations.records.values() for one in record.functions)
    if not any(map(_is_open, (*declarations.functions, *members))):
        return Wishes()
    return _Finder(settings, declarations).wishes()


def _is_open(function: Function) -> bool:
    usable = function.access is Access.PUBLIC and not function.deleted and not function.inherited_from
    return function.is_template and usable and function.kind is not FunctionKind.CONVERSION


class _Finder:
    def __init__(self, settings: Settings, declarations: Declarations) -> None:
        self._settings = settings
        self._declarations = declarations
        self._rules = RuleBook(settings, declarations)
        self._hierarchy = Hierarchy(declarations.records)
        self._selection = Selection(settings, declarations, self._rules, self._hierarchy)

    def wishes(self) -> Wishes:
        classes = list(filter(self._selection.selects, self._declarations.records.values()))
        lineages = {one.key: one for record in classes for one in self._hierarchy.lineage(record) if self._binds(one)}
        instances = {one.key: one for one in (*lineages.values(), *self._mentioned(lineages)) if one.template}
        functions = filter(_is_open, self._declarations.functions)
        templates = [one for one in functions if self._picks(one) or self._takes_component(one)]
        for record in (lineages | instances).values():
            # Of a class that is only mentioned, a script needs to make one and to reckon with it.
            templates += (
                one
                for one in filter(_is_open, record.functions)
                if record.key in lineages or symbol_of(one) or one.kind is FunctionKind.CONSTRUCTOR
            )
        templates = list(filter(self._is_wanted, templates))
        deduces = Omission.TEMPLATES not in self._settings.leave_out
        return Wishes(
            templates=tuple(one for one in templates if deduces and not self._takes_component(one)),
            component_templates=tuple(filter(self._takes_component, templates)),
            components=tuple(one for one in classes if self._rules.lists(ClassList.COMPONENT, one)),
            classes=tuple(classes),
            instances=tuple(instances.values()),
            limit=self._settings.max_instances,
        )

    def _takes_component(self, template: Function) -> bool:
        is_named = template.kind is not FunctionKind.CONSTRUCTOR and not symbol_of(template)
        return is_named and Meaning.COMPONENT in self._rules.meanings(template)[RESULT]

    def _binds(self, record: Record) -> bool:
        return self._selection.can_bind(record) and not self._selection.skips(record)

    def _picks(self, function: Function) -> bool:
        if symbol_of(function) and not self._rules.renamed(function):
            return True  # by its operands
        return self._selection.picks(self._settings.functions, function)

    def _is_wanted(self, template: Function) -> bool:
        renamed = self._rules.renamed(template)
        if self._rules.skips(template, template.name, renamed or template.name):
            return False
        if not symbol_of(template) or renamed:
            return True
        return symbol_of(template) in _LUA_OPERATORS and Omission.OPERATORS not in self._settings.leave_out

    def _mentioned(self, classes: dict[str, Record]) -> Iterator[Record]:
        declarations, settings, picks = self._declarations, self._settings, self._selection.picks
        functions = [one for one in declarations.functions if one.instance_name or picks(settings.functions, one)]
        functions += (one for record in classes.values() for one in record.functions if one.access is Access.PUBLIC)
        variables = [one for one in declarations.variables if picks(settings.variables, one)]
        variables += (one for record in classes.values() for one in record.variables if one.access is Access.PUBLIC)
        types: list[Type] = [one.type for one in variables]
        types += (part for one in functions for part in (one.result, *(each.type for each in one.parameters)))
        keys = (part.key for one in types for part in parts_of(one) if isinstance(part, RecordType) and part.template)
        return filter(self._binds, map(declarations.records.__getitem__, dict.fromkeys(keys)))

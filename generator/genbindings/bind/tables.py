"""The module's plain tables: namespaces with their functions and variables, and enums."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from genbindings.bind.facts import enumerator_spelling
from genbindings.bind.functions import bind_function
from genbindings.bind.members import MemberSet
from genbindings.bind.planner import Planner, skipped
from genbindings.model import api
from genbindings.model.binding import Binding, Trait
from genbindings.model.crossing import ASKED_FOR, Unbindable
from genbindings.model.declarations import Access, Declaration, Enumeration, Function, Record
from genbindings.model.lua_types import INTEGER, named
from genbindings.model.naming import origin_of, qualified_name, symbol_of
from genbindings.model.plan import Constant, Listed, TablePlan
from genbindings.model.result import ReportEntry
from genbindings.model.settings import Omission
from genbindings.select.names import Path, lua_name
from genbindings.select.rules import annotation


@dataclass
class Table:
    members: MemberSet
    constants: list[api.Field] = field(default_factory=list)
    enum_type: str = ""


def as_seen(constants: Iterable[api.Field]) -> tuple[api.Field, ...]:
    """With the upper half of uint64_t wrapped, as a script sees it."""
    return tuple(replace(one, value=((one.value or 0) + 2**63) % 2**64 - 2**63) for one in constants)


class Tables:
    def __init__(self, context: Planner) -> None:
        self._context = context
        self.tables: dict[Path, Table] = {}
        self._spellings: dict[api.Origin, str] = {}
        self.enums: dict[str, api.Enumeration] = {}
        self.entries: list[Listed] = []

    def at(self, path: Path) -> Table:
        if path not in self.tables:
            self.tables[path] = Table(MemberSet(self._context, path, self._context.names.dotted(path)))
        return self.tables[path]

    def add_functions(self) -> None:
        context = self._context
        overloads: dict[str, list[Function]] = {}
        for function in context.declarations.functions:
            overloads.setdefault(qualified_name(function), []).append(function)
        for siblings in overloads.values():
            for function in siblings:
                if function.deleted or (symbol_of(function) and not context.rules.renamed(function)):
                    continue
                if function.inherited_from and self._stands_there_already(function):
                    continue
                if function.instance_name or function.component or self._is_picked(function, "functions"):
                    self.at(context.names.scope(function)).members.add_function(function, siblings)

    def add_variables(self) -> None:
        for variable in self._context.declarations.variables:
            if self._is_picked(variable, "variables"):
                self.at(self._context.names.scope(variable)).members.add_variable(variable)

    def add_macros(self) -> None:
        """They come last, since a macro often only repeats an enumerator or a variable."""
        context = self._context
        for macro in context.declarations.constants:
            context.rules.selects(context.settings.macros, macro.name)
            name, table = lua_name(context.rules.renamed(macro) or macro.name), self.at(())
            if not context.claims.is_free((name,)):
                self.entries.append(skipped(macro, Unbindable(f"a declaration has the name '{name}'")))
            elif macro.value is None or context.rules.skips(macro, name, macro.name):
                table.members.add_variable(macro)
            else:
                table.members.claim(name, macro)
                table.constants.append(api.Field(name, INTEGER, False, origin_of(macro), macro.value))
                entry = ReportEntry(
                    macro.name, str(macro.location), True, context.names.dotted((name,)), str(macro.value)
                )
                self.entries.append(Listed(entry))

    def add_enums(self, bound_classes: set[str]) -> None:
        context = self._context
        for enum in context.declarations.enums.values():
            values = [] if enum.name else [value.name for value in enum.values]
            in_bound_class = enum.parent in bound_classes and enum.access is Access.PUBLIC
            comes_along = in_bound_class and Omission.NESTED_TYPES not in context.settings.leave_out
            if not (context.selection.picks_enum(enum, *values) or comes_along):
                continue
            parent = context.records.get(enum.parent)
            if (enum.name and context.rules.skips(enum)) or (parent and context.selection.skips(parent)):
                self.entries.append(skipped(enum, ASKED_FOR))
            elif enum.values:
                self._add_enum(enum)

    def mention_enum(self, enum: Enumeration) -> None:
        if enum.key not in self.enums and enum.name and enum.values:
            self.enums[enum.key] = api.Enumeration(
                self._context.names.type_name(enum), as_seen(self._values(enum)), origin_of(enum)
            )

    def add_commands(self, record: Record, overloads: dict[str, list[Binding]]) -> None:
        """Flat functions of the module that take the object first."""
        context = self._context
        if not context.settings.commands and not any(one.annotations for one in record.functions):
            return
        inherited = [
            one for base in context.hierarchy.ancestors(record) for one in base.record.functions if one.has_self
        ]
        own = {id(bound.declared): bound for group in overloads.values() for bound in group}
        hidden = {one.name for one in record.functions}
        for function in [
            *(bound.declared for bound in own.values()),
            *(one for one in inherited if one.name not in hidden),
        ]:
            rules = context.rules.matching(context.settings.commands, replace(function, parent=record.key))
            by_annotation = annotation(function.annotations, "commands") if function.parent == record.key else None
            name = rules[-1].argument if rules else by_annotation
            if name and function.access is Access.PUBLIC and not function.copies_or_moves:
                self._add_command(record, function, lua_name(name), own.get(id(function)))

    def plans(self) -> tuple[TablePlan, ...]:
        return tuple(
            TablePlan(
                self._context.names.unique_identifier(*(path or ["module"]), "table"),
                path,
                table.members.title,
                table.members.finish(),
                tuple(map(self._constant, table.constants)),
                table.enum_type,
            )
            for path, table in sorted(self.tables.items())
            if table.constants or table.members.names()
        )

    def _constant(self, field: api.Field) -> Constant:
        spelling = self._spellings.get(field.origin)  # an enumerator's
        return Constant(
            field.name, field.value or 0, field.origin.cpp if spelling is None else spelling, spelling is None
        )

    def _add_command(self, record: Record, function: Function, name: str, bound: Binding | None) -> None:
        members = self.at(()).members
        try:
            bound = bound or bind_function(self._context, function, through=record)
        except Unbindable as problem:
            return members.skip(function, problem)
        members.claim(name, function, f"command {name}")
        parameters = bound.signature.parameters
        if function.has_self:
            parameters = (api.Value("self", named(self._context.names.type_name(record))), *parameters)
            least = bound.least + 1 + (Trait.AWAIT in bound.traits)
            bound = replace(bound, least=least, flat=record.as_type(function.const))
        dropped = Trait.METHOD | Trait.AWAIT | Trait.VIRTUAL if function.has_self else Trait.IMPLICIT | Trait.STATIC
        signature = replace(bound.signature, style=api.CallStyle.FUNCTION, parameters=parameters)
        return members.add(name, replace(bound, traits=bound.traits & ~dropped, signature=signature))

    def _stands_there_already(self, function: Function) -> bool:
        """Whether a using-declaration only repeats a function's own Lua name, as namespaces are dropped."""
        original = replace(function, namespaces=tuple(filter(None, function.inherited_from.split("::"))))
        same_table = self._context.names.scope(original) == self._context.names.scope(function)
        return same_table and self._context.selection.picks(self._context.settings.functions, original)

    def _is_picked(self, declaration: Declaration, key: str) -> bool:
        context = self._context
        if context.selection.picks(getattr(context.settings, key), declaration):
            return True
        if declaration.counts:
            problem = context.selection.why_unselected(declaration, key)
            self.entries.append(skipped(declaration, problem))
        return False

    def _values(self, enum: Enumeration) -> tuple[api.Field, ...]:
        type_name = named(self._context.names.type_name(enum)) if enum.name else INTEGER
        renaming = self._context.rules.renaming
        return tuple(
            api.Field(
                lua_name(annotation(value.annotations, "name") or renaming.of_enumerator(enum, value.name)),
                type_name,
                writable=False,
                origin=api.Origin(
                    f"{qualified_name(enum).removesuffix('::')}::{value.name}",
                    value.location,
                    value.comment,
                    value.deprecated,
                ),
                value=value.value,
            )
            for value in enum.values
            if not self._context.rules.skips_enumerator(enum, value)
        )

    def _add_enum(self, enum: Enumeration) -> None:
        names, values = self._context.names, self._values(enum)
        bound = (value for value in enum.values if not self._context.rules.skips_enumerator(enum, value))
        for value, enumerator in zip(values, bound, strict=True):
            self._spellings[value.origin] = enumerator_spelling(self._context, enum, enumerator)
        if enum.name:
            path = names.path(enum)
            self._context.claims.claim(path, enum)
            table = self.at(path)
            table.constants, table.enum_type = list(values), names.type_name(enum)
            self.enums[enum.key] = api.Enumeration(names.type_name(enum), as_seen(values), origin_of(enum), (path,))
            self.entries.append(Listed(ReportEntry(qualified_name(enum), str(enum.location), True, names.dotted(path))))
        for value in values:
            constant = Declaration(
                name=value.name, location=value.origin.location, namespaces=enum.namespaces, parent=enum.parent
            )
            scope = names.scope(constant)
            lua = names.dotted((*(scope if not enum.scoped else names.path(enum)), value.name))
            entry = ReportEntry(value.origin.cpp, str(value.origin.location), True, lua, str(value.value))
            self.entries.append(Listed(entry))
            if not enum.scoped:
                self.at(scope).members.claim(value.name, constant)
                self.at(scope).constants.append(value)

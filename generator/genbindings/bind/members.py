"""Gathers the functions and variables of one Lua table, with their entries in the stubs and the report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from genbindings.bind.functions import bind_function, completion_of
from genbindings.bind.planner import Planner, skipped
from genbindings.bind.variables import bind_variable
from genbindings.model import api
from genbindings.model.binding import Binding, Trait
from genbindings.model.crossing import ASKED_FOR, Needs, Unbindable, combined
from genbindings.model.declarations import Declaration, Function, Variable
from genbindings.model.naming import describe, origin_of
from genbindings.model.plan import FieldPlan, Listed, Members
from genbindings.model.result import ReportEntry
from genbindings.model.type_queries import referent_of
from genbindings.select.names import Path, lua_name
from genbindings.select.rules import as_item


def renaming_line(context: Planner, function: Function) -> str:
    return f"rename_functions = {context.rule_scope(function)}::[{as_item(function.name)}=LUA_NAME]"


class MemberSet:
    def __init__(self, context: Planner, path: Path, title: str) -> None:
        self.context = context
        self.path = path
        self.title = title  # "game.Node"
        self.prefix = path  # of its wrappers' names
        self.entries: list[Listed] = []
        self.overloads: dict[str, list[Binding]] = {}
        self.fields: list[api.Field] = []
        self.static_fields: list[api.Field] = []
        self.hidden: list[str] = []
        self.positional: list[Variable] = []
        self._needs: list[Needs] = []
        self._field_plans: list[FieldPlan] = []

    @property
    def needs(self) -> Needs:
        return combined(self._needs)

    def skip(self, declaration: Declaration, problem: Unbindable) -> None:
        if not isinstance(declaration, Function) or declaration.key not in self.context.instantiated:
            self.entries.append(skipped(declaration, problem))

    def claim(self, name: str, declaration: Declaration, group: str = "") -> None:
        self.context.claims.claim((*self.path, name), declaration, group)

    def add_function(self, function: Function, siblings: Sequence[Function]) -> None:
        """Binds it under its own name, or reports why not."""
        renamed = function.instance_name or self.context.rules.renamed(function)
        name = function.name if renamed == function.name else lua_name(renamed or function.name)  # `end=end` is meant
        cpp_names = () if self.context.settings.skip_by_lua_name else (function.name,)
        if self.context.rules.skips(function, renamed or function.name, *cpp_names):
            return self.skip(function, ASKED_FOR)
        try:
            binding = bind_function(self.context, function, siblings)
        except Unbindable as problem:
            return self.skip(function, problem)
        # A rename onto another function's name merges the overloads.
        scope = function.parent or "::".join(function.namespaces)
        group = f"function {scope} {renamed or function.name}"
        # A virtual one cannot give way, since a Lua subclass overrides it by that name.
        is_escaped = not renamed and name != function.name and not function.virtual
        if self.context.claims.claim((*self.path, name), function, group, is_escaped or bool(function.deduced_from)):
            return self.add(name, binding)
        if is_escaped:
            fix = renaming_line(self.context, function)
            return self.skip(function, Unbindable(f"it is a Lua keyword, and '{name}' is taken", fix=fix))
        return self.skip(function, Unbindable("something that is no template has its Lua name"))

    def add(self, name: str, binding: Binding, reported: bool = True) -> None:
        self.overloads.setdefault(name, []).append(binding)
        self._needs.append(binding.needs)
        if reported:
            self._list(binding.declared, name, binding)

    def add_variable(self, variable: Variable) -> None:
        name = lua_name(self.context.rules.renamed(variable) or variable.name)
        if self.context.rules.skips(variable, name, variable.name):
            return self.skip(variable, ASKED_FOR)
        try:
            accessors = bind_variable(self.context, variable)
        except Unbindable as problem:
            return self.skip(variable, problem)
        self.claim(name, variable)
        if any(one is variable for one in self.positional):
            accessors = replace(accessors, set_traits=accessors.set_traits | Trait.POSITIONAL)
        self._needs.append(accessors.needs)
        plan = FieldPlan(name, accessors.result.lua_types[0], accessors)
        self._field_plans.append(plan)
        field = api.Field(name, plan.type, bool(accessors.storing), origin_of(variable))
        (self.fields if variable.is_field else self.static_fields).append(field)
        return self._list(variable, name, plan)

    def add_property(self, name: str, getter: Binding, setter: Binding | None) -> None:
        if not any(one.declared.name == getter.declared.name for one in self.overloads.get(name, ())):
            self.claim(name, getter.declared, f"property {name}")
        access = (getter, *filter(None, [setter]))
        self._needs += [one.needs for one in access]
        plan = FieldPlan(name, getter.signature.results[0].type, access)
        self._field_plans.append(plan)
        self.fields.append(api.Field(name, plan.type, setter is not None, origin_of(getter.declared)))

    def names(self) -> set[str]:
        return {*self.overloads, *(plan.name for plan in self._field_plans)}

    def signatures(self, name: str) -> tuple[api.Signature, ...]:
        """A const overload and its twin are one signature to a script."""
        distinct: dict[object, api.Signature] = {}
        for binding in self.overloads.get(name, ()):
            awaiting = [self._awaiting(binding)] if Trait.AWAIT in binding.traits else []
            for signature in (binding.signature, *awaiting):
                types = tuple((value.type, value.optional) for value in signature.parameters)
                distinct.setdefault((signature.style, types), signature)
        return tuple(distinct.values())

    def api_functions(self, excluded: Iterable[str] = ()) -> tuple[api.Function, ...]:
        left_out = {*excluded, *(field.name for field in self.fields)}  # a property hides a getter of its name
        return tuple(api.Function(name, self.signatures(name)) for name in self.overloads if name not in left_out)

    def finish(self) -> Members:
        functions = dict.fromkeys(self.hidden, ()) | {name: tuple(found) for name, found in self.overloads.items()}
        return Members(self.prefix, functions, tuple(self._field_plans), self.needs.headers)

    def _awaiting(self, binding: Binding) -> api.Signature:
        """The same call without its callback, which returns the callback's arguments."""
        completion, signature = completion_of(binding.declared), binding.signature
        assert completion is not None
        crossings = (self.context.resolver.resolve(referent_of(one), light=True) for one in completion.parameters)
        results = tuple(api.Value("", one.lua_out) for one in crossings)
        return replace(signature, parameters=signature.parameters[:-1], results=results, awaits=True)

    def _list(self, declaration: Declaration, name: str, bound: Binding | FieldPlan) -> None:
        entry = ReportEntry(describe(declaration), str(declaration.location), True, f"{self.title}.{name}")
        self.entries.append(Listed(entry, bound))


def by_name(functions: Iterable[Function]) -> dict[str, list[Function]]:
    groups: dict[str, list[Function]] = {}
    for function in functions:
        groups.setdefault(function.name, []).append(function)
    return groups

"""Gathers the functions and variables of one Lua table: wrappers, stubs and report entries side by side."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from genbindings.model import api
from genbindings.model.declarations import Declaration, Function, Variable
from genbindings.model.plan import FieldRow, Members, OverloadRow, Wrapper
from genbindings.model.result import ReportEntry
from genbindings.plan.context import ASKED_FOR, Context, describe, origin_of
from genbindings.plan.conversion import Needs, Unbindable, combined
from genbindings.plan.names import Path, lua_name
from genbindings.plan.rules import qualified_name
from genbindings.plan.variables import bind_variable
from genbindings.plan.wrappers import Bound, awaiting_signature, bind_function


class MemberSet:
    def __init__(self, context: Context, path: Path, title: str) -> None:
        self.context = context
        self.path = path
        self.title = title  # "game.Node"
        self.prefix = path  # of its wrappers' names
        self.entries: list[ReportEntry] = []
        self.overloads: dict[str, list[Bound]] = {}
        self.fields: list[api.Field] = []
        self.static_fields: list[api.Field] = []
        self.hidden: list[str] = []
        self._needs: list[Needs] = []
        self._wrappers: list[Wrapper] = []
        self._wrapper_names: dict[int, str] = {}
        self._field_rows: list[FieldRow] = []
        self._properties: list[Bound] = []  # held, since wrappers are known by their identity

    @property
    def needs(self) -> Needs:
        return combined(self._needs)

    def skip(self, declaration: Declaration, problem: Unbindable) -> None:
        self.entries.append(self.context.skipped(declaration, problem))

    def note_bound(self, declaration: Declaration, name: str, signature: str = "", notes: Sequence[str] = ()) -> None:
        entry = ReportEntry(describe(declaration), str(declaration.location), True, f"{self.title}.{name}", signature)
        self.entries.append(replace(entry, notes=tuple(notes)) if notes else entry)

    def claim(self, name: str, declaration: Declaration, group: str = "") -> None:
        self.context.claims.claim((*self.path, name), declaration, group)

    def add_function(self, function: Function, siblings: Sequence[Function]) -> Bound | None:
        """Binds it under its own name, or reports why not."""
        renamed = function.instance_name or self.context.rules.renamed(function)
        name = function.name if renamed == function.name else lua_name(renamed or function.name)  # `end=end` is meant
        cpp_names = () if self.context.settings.skip_by_lua_name else (function.name,)
        if self.context.rules.skips(function, renamed or function.name, *cpp_names):
            self.skip(function, ASKED_FOR)
            return None
        try:
            bound = bind_function(self.context, function, siblings)
        except Unbindable as problem:
            self.skip(function, problem)
            return None
        # A rename onto another function's name merges the overloads.
        scope = function.parent or "::".join(function.namespaces)
        self.claim(name, function, f"function {scope} {renamed or function.name}")
        self.add(name, bound)
        return bound

    def add(self, name: str, bound: Bound, reported: bool = True) -> None:
        self.overloads.setdefault(name, []).append(bound)
        self._needs.append(bound.needs)
        if reported:
            results = ", ".join(result.type for result in bound.signature.results)
            self.note_bound(bound.function, name, bound.parameter_list() + (results and f": {results}"), bound.notes)

    def add_variable(self, variable: Variable) -> None:
        name = lua_name(self.context.rules.renamed(variable) or variable.name)
        if self.context.rules.skips(variable, name, variable.name):
            return self.skip(variable, ASKED_FOR)
        try:
            accessors = bind_variable(self.context, variable, name)
        except Unbindable as problem:
            return self.skip(variable, problem)
        self.claim(name, variable)
        self._needs.append(accessors.needs)
        comment = f"{variable.type.display} {qualified_name(variable)}"
        getter = self._add_wrapper(f"get {name}", comment, accessors.getter)
        setter = self._add_wrapper(f"set {name}", "", accessors.setter) if accessors.setter else "nullptr"
        self._field_rows.append(
            FieldRow(name, accessors.lua_type, getter, setter, accessors.get_flags, accessors.set_flags)
        )
        field = api.Field(name, accessors.lua_type, bool(accessors.setter), origin_of(variable))
        (self.fields if variable.is_field else self.static_fields).append(field)
        self.note_bound(variable, name, accessors.lua_type, () if accessors.setter else ["read-only"])
        return None

    def add_property(self, name: str, getter: Bound, setter: Bound | None) -> None:
        self.claim(name, getter.function, f"property {name}")
        self._needs += [getter.needs, *([setter.needs] if setter else [])]
        self._properties += [getter, *filter(None, [setter])]
        lua_type = getter.signature.results[0].type
        set_wrapper = self._wrapper_of(setter, f"set {name}") if setter else "nullptr"
        get_flags, set_flags = (*getter.flags, "kProperty"), setter.flags if setter else ()
        self._field_rows.append(
            FieldRow(name, lua_type, self._wrapper_of(getter, name), set_wrapper, get_flags, set_flags)
        )
        self.fields.append(api.Field(name, lua_type, setter is not None, origin_of(getter.function)))

    def names(self) -> set[str]:
        return {*self.overloads, *(row.name for row in self._field_rows)}

    def signatures(self, name: str) -> tuple[api.Signature, ...]:
        """A const overload and its twin are one signature to a script."""
        distinct: dict[object, api.Signature] = {}
        for bound in self.overloads.get(name, ()):
            awaiting = [awaiting_signature(self.context, bound)] if "kAwait" in bound.flags else []
            for signature in (bound.signature, *awaiting):
                types = tuple((value.type, value.optional) for value in signature.parameters)
                distinct.setdefault((signature.style, types), signature)
        return tuple(distinct.values())

    def api_functions(self, excluded: Iterable[str] = ()) -> tuple[api.Function, ...]:
        left_out = set(excluded)
        return tuple(api.Function(name, self.signatures(name)) for name in self.overloads if name not in left_out)

    def finish(self) -> Members:
        rows = [OverloadRow(f"{name}()", "nullptr") for name in self.hidden]
        for name, overloads in self.overloads.items():
            ranked = len(overloads) > 1 or name.startswith("__")
            # Ties go to the first, so the order must not be the header's.
            for bound in sorted(overloads, key=lambda one: (len(one.matchers), one.matchers, one.flags)):
                matchers = bound.matchers if ranked or "kImplicit" in bound.flags else ()
                wrapper = self._wrapper_of(bound, name)
                signature = name + bound.parameter_list()
                rows.append(OverloadRow(signature, wrapper, bound.least, len(bound.matchers), bound.flags, matchers))
        return Members(tuple(self._wrappers), tuple(rows), tuple(self._field_rows), self.needs.headers)

    def _wrapper_of(self, bound: Bound, name: str) -> str:
        if id(bound) not in self._wrapper_names:
            self._wrapper_names[id(bound)] = self._add_wrapper(name, bound.signature.origin.cpp, bound.lines)
        return self._wrapper_names[id(bound)]

    def _add_wrapper(self, name: str, comment: str, lines: tuple[str, ...]) -> str:
        identifier = self.context.names.unique_identifier(*(self.prefix or ["module"]), name)
        self._wrappers.append(Wrapper(identifier, comment, lines))
        return identifier


def by_name(functions: Iterable[Function]) -> dict[str, list[Function]]:
    groups: dict[str, list[Function]] = {}
    for function in functions:
        groups.setdefault(function.name, []).append(function)
    return groups

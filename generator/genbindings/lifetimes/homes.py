"""Where the objects that Lua makes live: in their userdata, unless C++ may take them over."""

from collections.abc import Iterator
from functools import cached_property

from genbindings.model.bodies import Certainty, Fate, FieldFacts, Member
from genbindings.model.catalog import SMART_POINTERS, Family, family_of
from genbindings.model.declarations import Access, Function, Record
from genbindings.model.effects import RESULT
from genbindings.model.meanings import Meaning
from genbindings.model.plan import Home
from genbindings.model.settings import ClassList
from genbindings.model.type_queries import parts_of, type_arguments
from genbindings.model.types import Pointer, RecordType, Type
from genbindings.select.context import Context


class Homes:
    def __init__(self, context: Context) -> None:
        self._context = context

    def of(self, record: Record, is_subclass: bool) -> Home:
        traits, selection = record.traits, self._context.selection
        if not is_subclass and (traits.abstract or record.missing_vtable):
            return Home.USERDATA
        if selection.count(record):
            return Home.COUNTED
        lineage = list(self._context.hierarchy.lineage(record))
        shares = any(family_of(member) is Family.SHARES_ITSELF for member in lineage)
        listed = any(selection.inherits(key, record) for key in (ClassList.HEAP, ClassList.TRACKED))
        wanted = shares or listed or any(member.key in self._handed_over for member in lineage)
        possible = is_subclass or (traits.heap_allocatable and traits.destructible)
        return Home.USERDATA if not (wanted and possible) else Home.SHARED if shares else Home.HEAP

    @cached_property
    def _handed_over(self) -> set[str]:
        """The classes that appear in a smart pointer, a parameter that takes ownership, or an override's gift."""
        declarations, rules = self._context.declarations, self._context.rules
        records = declarations.records.values()
        variables = [*declarations.variables, *(variable for one in records for variable in one.variables)]
        types = {id(variable.type): variable.type for variable in variables if variable.access is Access.PUBLIC}
        given: list[Type] = []
        owned = {key for key, fate in self._context.bodies.answers.items() if fate is Fate.OWNED}
        says_takes = Meaning.TAKES in self._context.settings.meanings
        for function in [*declarations.functions, *(function for one in records for function in one.functions)]:
            types[id(function.result)] = function.result
            returns_pointer = function.virtual and isinstance(function.result, Pointer)
            if returns_pointer and (function.key in owned or Meaning.GIVES in rules.meanings(function)[RESULT]):
                given += parts_of(function.result)
            for index, parameter in enumerate(function.parameters):
                types[id(parameter.type)] = parameter.type
                if (says_takes or parameter.annotations or parameter.attributes) and Meaning.TAKES in rules.meanings(
                    function
                )[index]:
                    given += parts_of(parameter.type)
            given += self._taken_by_body(function)
        fields = self._context.bodies.fields
        owning = (one for one in variables if _takes(fields.get(Member(one.parent, one.name))))
        given += (part for one in owning for part in parts_of(one.type))
        for part in (part for whole in types.values() for part in parts_of(whole)):
            given += type_arguments(part)[:1] if family_of(part) in SMART_POINTERS else ()
        return {one.key for one in given if isinstance(one, RecordType)}

    def _taken_by_body(self, function: Function) -> Iterator[Type]:
        summary, owner = self._context.bodies.summaries.get(function.key), self._context.records.get(function.parent)
        if summary is not None:
            yield from parts_of(function.result) if summary.element.owning else ()
            subjects = [(summary.this, owner.as_type())] if owner else []
            for facts, whole in (
                *subjects,
                *zip(summary.parameters, (one.type for one in function.parameters), strict=False),
            ):
                if (
                    facts.answer is Fate.OWNED
                    or facts.deleted is not Certainty.NEVER
                    or any(store.owning for store in facts.stores)
                ):
                    yield from parts_of(whole)


def _takes(field: FieldFacts | None) -> bool:
    return field is not None and (field.owning or field.answer is Fate.OWNED)

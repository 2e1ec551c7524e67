"""Finds what a body shows about a parameter, however a binding has rearranged the function."""

from functools import cached_property

from genbindings.model.bodies import ParameterFacts, Summary
from genbindings.model.declarations import Function
from genbindings.select.context import Context


class Facts:
    def __init__(self, context: Context) -> None:
        self._context = context

    def summary(self, function: Function) -> Summary | None:
        return self._context.bodies.summaries.get(function.key)

    def of(self, function: Function, index: int) -> ParameterFacts | None:
        """None without a body, and for a parameter that the binding has added."""
        if (summary := self.summary(function)) is None:
            return None
        declared = zip(self._declared.get(function.key, function).parameters, summary.parameters, strict=False)
        return next((facts for parameter, facts in declared if parameter is function.parameters[index]), None)

    @cached_property
    def _declared(self) -> dict[str, Function]:
        methods = (method for record in self._context.records.values() for method in record.functions)
        return {one.key: one for one in (*methods, *self._context.declarations.functions)}

"""A call, as each source of evidence sees it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from genbindings.model.binding import Argument, Passing
from genbindings.model.bodies import Summary
from genbindings.model.crossing import Kind
from genbindings.model.declarations import Declaration, Function, FunctionKind, Location, Record
from genbindings.model.effects import SELF, Evidence, Source
from genbindings.model.meanings import Said
from genbindings.model.types import Reference

_MOST_KEYS = 8  # as in the runtime
_SETTER = re.compile(r"[sS]et($|[A-Z_0-9])")


@dataclass(frozen=True)
class Call:
    function: Function
    owner: Record | None
    said: Said
    arguments: Sequence[Argument]
    assigns_element: bool = False  # `object[key] = value`
    summary: Summary | None = None  # of its body

    @property
    def constructs(self) -> bool:
        return self.function.kind is FunctionKind.CONSTRUCTOR

    @property
    def changes_self(self) -> bool:
        return self.function.kind is FunctionKind.METHOD and not self.function.const

    @property
    def sets(self) -> bool:
        return not self.function.const and (self.assigns_element or bool(_SETTER.match(self.function.name)))

    def is_unread(self, subject: int) -> bool:
        """Whether code that is not read or not understood may store it."""
        if self.summary is None or self.summary.overridable:
            return True
        return (self.summary.this if subject == SELF else self.summary.parameters[subject]).unread_at is not None

    def record_of(self, subject: int) -> Record | None:
        """The class of an object that C++ gets by address."""
        if subject == SELF:
            return self.owner
        crossing = self.arguments[subject].crossing if subject < len(self.arguments) else None
        return crossing.record if crossing and self.has_address(subject) else None

    def has_address(self, index: int) -> bool:
        argument = self.arguments[index]
        by_value = (
            argument.crossing and argument.crossing.kind is Kind.OBJECT and not isinstance(argument.type, Reference)
        )
        return not by_value and argument.passing not in (Passing.COPY, Passing.CONSUMED)

    def are_keys(self, indices: Sequence[int]) -> bool:
        """Whether the runtime can compare these arguments as C++ would: plain values, and pointers by address."""
        crossings = [self.arguments[index].crossing if index < len(self.arguments) else None for index in indices]
        return len(indices) <= _MOST_KEYS and all(one and (one.is_key or one.is_plain()) for one in crossings)


def evidence_at(declaration: Declaration, source: Source) -> Evidence:
    return seen_at(declaration.location, source)


def seen_at(location: Location, source: Source = Source.BODY) -> Evidence:
    return Evidence(source, f"{location.file}:{location.line}")

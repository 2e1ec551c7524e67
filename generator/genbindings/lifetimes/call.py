"""A call, as each source of evidence sees it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from genbindings.model.binding import Argument
from genbindings.model.declarations import Declaration, Function, FunctionKind, Record
from genbindings.model.effects import Evidence, Source
from genbindings.model.meanings import Said

_SETTER = re.compile(r"[sS]et($|[A-Z_0-9])")


@dataclass(frozen=True)
class Call:
    function: Function
    owner: Record | None
    said: Said
    arguments: Sequence[Argument]
    assigns_element: bool = False  # `object[key] = value`

    @property
    def constructs(self) -> bool:
        return self.function.kind is FunctionKind.CONSTRUCTOR

    @property
    def changes_self(self) -> bool:
        return self.function.kind is FunctionKind.METHOD and not self.function.const

    @property
    def sets(self) -> bool:
        return self.changes_self and (self.assigns_element or bool(_SETTER.match(self.function.name)))


def evidence_at(declaration: Declaration, source: Source) -> Evidence:
    return Evidence(source, f"{declaration.location.file}:{declaration.location.line}")

"""The functions that free what others return, as `gives_ownership = ::[open:return:close]` names them."""

from collections.abc import Iterator
from functools import cached_property

from genbindings.model.declarations import Access, Declaration, Declarations, Function, FunctionKind, Parameter
from genbindings.model.effects import RESULT, SELF
from genbindings.model.meanings import Meaning, Said, Saying
from genbindings.model.type_queries import VOID, decayed, is_void
from genbindings.model.types import Pointer, RecordType, Type
from genbindings.select.hierarchy import Hierarchy
from genbindings.select.rules import RuleBook, names_of


class Freers:
    def __init__(self, declarations: Declarations, rules: RuleBook, hierarchy: Hierarchy) -> None:
        self._declarations = declarations
        self._rules = rules
        self._hierarchy = hierarchy

    def find(self, giver: Declaration, pointee: Type, name: str) -> Function | None:
        """A function that takes the pointer, or else a method of the pointee."""
        name = name.removeprefix("::")
        record = self._declarations.records[pointee.key] if isinstance(pointee, RecordType) else None
        fitting = [one.key for one in self._hierarchy.lineage(record)] if record else [decayed(pointee)]
        found = [
            (rank, one)
            for one in self._by_name.get(name.rpartition("::")[2], ())
            if name in names_of(one) and (rank := _rank(one, fitting)) is not None
        ]
        best = min(found, key=lambda one: (one[0], one[1].namespaces != giver.namespaces), default=None)
        return best[1] if best else None

    def add_sayings(self, function: Function, said: Said) -> None:
        """Calling such a function early ends the handle."""
        if saying := self._sayings.get(function.key):
            said.add(SELF if function.has_self else 0, Meaning.DESTROYS, Saying(saying.evidence))

    @cached_property
    def _by_name(self) -> dict[str, list[Function]]:
        found: dict[str, list[Function]] = {}
        for function in self._functions():
            if function.access is Access.PUBLIC and not function.deleted and not function.is_template:
                found.setdefault(function.name, []).append(function)
        return found

    @cached_property
    def _sayings(self) -> dict[str, Saying]:
        found = {}
        for function in self._functions():
            if isinstance(function.result, Pointer) and (function.annotations or self._rules.has(Meaning.GIVES)):
                saying = self._rules.meanings(function)[RESULT].get(Meaning.GIVES)
                if (
                    saying
                    and saying.argument
                    and (freer := self.find(function, function.result.pointee, saying.argument))
                ):
                    found[freer.key] = saying
        return found

    def _functions(self) -> Iterator[Function]:
        yield from self._declarations.functions
        yield from (one for record in self._declarations.records.values() for one in record.functions)


def undeclared_freer(giver: Declaration, pointer: Pointer, name: str) -> Function:
    """One from a header that does not count, such as `free`. The compiler is asked whether it exists."""
    callee, parameters = "::" + name.removeprefix("::"), (Parameter("", pointer),)
    return Function(
        name=name,
        location=giver.location,
        key=callee,
        kind=FunctionKind.FREE,
        callee=callee,
        parameters=parameters,
        result=VOID,
    )


def _rank(function: Function, fitting: list[str]) -> int | None:
    required = [one for one in function.parameters if not one.has_default]
    if function.has_self:
        return len(fitting) + 1 if function.parent in fitting and not required else None
    first = function.parameters[0].type if function.parameters else None
    if len(required) > 1 or not isinstance(first, Pointer) or function.kind is FunctionKind.CONSTRUCTOR:
        return None
    if is_void(first.pointee):
        return len(fitting)
    return fitting.index(decayed(first.pointee)) if decayed(first.pointee) in fitting else None

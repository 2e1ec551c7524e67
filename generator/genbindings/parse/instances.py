"""Fills in what libclang does not show of a template instance: deduced results, static members and enums."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from genbindings.model.declarations import Access, Function, FunctionKind
from genbindings.model.types import Pointer, Reference, Type, Unsupported
from genbindings.parse import spelling
from genbindings.parse.cursors import CType
from genbindings.parse.members import UNKNOWN, Members
from genbindings.parse.probes import Probes
from genbindings.parse.tags import Tag
from genbindings.parse.types import Types


def _is_undeduced(type_: Type) -> bool:
    while isinstance(type_, Pointer | Reference):
        type_ = type_.pointee if isinstance(type_, Pointer) else type_.referent
    return isinstance(type_, Unsupported) and type_.display.removeprefix("const ") in ("auto", "decltype(auto)")


def _call(function: Function, owner: str) -> str:
    arguments = [spelling.write(parameter.type, lambda leaf: leaf.spelling) for parameter in function.parameters]
    listed = ", ".join(f"gb_probe::value<{argument}>()" for argument in arguments)
    if function.kind is FunctionKind.STATIC:
        return f"{function.callee}({listed})"
    receiver = f"{'const ' * function.const}{owner}{function.ref_qualifier or '&'}"
    return f"gb_probe::value<{receiver}>().{function.callee}({listed})"


def complete_members(tag: Tag, members: Members, types: Types, probes: Probes, follow: Callable[[Type], None]) -> None:
    """Asks the questions. `members` is updated, and `follow` told of each type, when the probes run."""
    owner = tag.name.spelling
    if not owner:
        return

    def set_result(index: int, answer: CType) -> None:
        members.functions[index] = replace(members.functions[index], result=types.convert(answer))
        follow(members.functions[index].result)

    def set_type(index: int, answer: CType) -> None:
        variable, type_ = members.variables[index], types.convert(answer)
        members.variables[index] = replace(variable, type=type_)
        follow(type_)

    def add_enum(answer: CType) -> None:
        follow(types.convert(answer))

    for index, function in enumerate(members.functions):
        if function.access is Access.PUBLIC and not function.is_template and _is_undeduced(function.result):
            probes.ask_type(f"decltype({_call(function, owner)})", partial(set_result, index))
    for index, variable in enumerate(members.variables):
        if variable.access is Access.PUBLIC and variable.type is UNKNOWN:
            probes.ask_type(f"decltype({variable.expression})", partial(set_type, index))
    for enumerator in members.enumerators:
        probes.ask_type(f"decltype({owner}::{enumerator})", add_enum)

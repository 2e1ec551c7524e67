"""Fills in what libclang does not show of a template instance: deduced results, static members, enums and friends."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from genbindings.model.declarations import Access, Function, FunctionKind
from genbindings.model.types import Pointer, Reference, Type, Unsupported
from genbindings.parse import spelling
from genbindings.parse.cursors import CType, Cursor, Kind, TypeKind
from genbindings.parse.members import UNKNOWN, Members
from genbindings.parse.native import clang
from genbindings.parse.probes import Probes
from genbindings.parse.tags import Tag
from genbindings.parse.types import Types


def _is_undeduced(type_: Type) -> bool:
    while isinstance(type_, Pointer | Reference):
        type_ = type_.pointee if isinstance(type_, Pointer) else type_.referent
    return isinstance(type_, Unsupported) and type_.display.removeprefix("const ") in ("auto", "decltype(auto)")


def values_of(types: Sequence[str]) -> str:
    return ", ".join(f"gb_probe::value<{type_}>()" for type_ in types)


def call_of(function: Function, owner: str) -> str:
    arguments = [spelling.write(parameter.type, lambda leaf: leaf.spelling) for parameter in function.parameters]
    listed = values_of(arguments)
    if function.kind in (FunctionKind.FREE, FunctionKind.STATIC, FunctionKind.CONSTRUCTOR):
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
            probes.ask_type(f"decltype({call_of(function, owner)})", partial(set_result, index))
    for index, variable in enumerate(members.variables):
        if variable.access is Access.PUBLIC and variable.type is UNKNOWN:
            probes.ask_type(f"decltype({variable.expression})", partial(set_type, index))
    for enumerator in members.enumerators:
        probes.ask_type(f"decltype({owner}::{enumerator})", add_enum)


def _substituted(written: CType, tag: Tag, types: Types) -> str:
    """A parameter's type in an instance, if it is the class, one of its arguments, or independent of them."""
    type_ = written.canonical()
    sign = {TypeKind.LVALUE_REFERENCE: "&", TypeKind.RVALUE_REFERENCE: "&&"}.get(type_.kind, "")
    type_ = clang.getPointeeType(type_) if sign else type_
    parameter = re.fullmatch(r"(?:const )?type-parameter-0-(\d+)", type_.spelling())
    name = ""
    if parameter and tag.source().kind == Kind.CLASS_TEMPLATE and not tag.scope.parent:
        argument = next(iter(tag.arguments[int(parameter[1]) :]), None)
        name = argument.spelling if isinstance(argument, Type) else ""
    elif type_.declaration() and type_.declaration().name() == tag.plain_name:
        name = tag.name.spelling
    elif type_.kind != TypeKind.UNEXPOSED and "type-parameter-" not in type_.spelling():
        name = types.convert(type_).spelling
    return name and f"{name}{' const' * bool(clang.isConstQualifiedType(type_))}{sign}"


def find_friends(tag: Tag, members: Members, types: Types, probes: Probes, found: Callable[[Cursor], None]) -> None:
    """The friends that a template defines exist once for each instance, and only a call leads to them."""
    for friend in members.friends:
        if friend.kind == Kind.FUNCTION_TEMPLATE:
            found(friend)
        elif tag.name.spelling:
            arguments = [_substituted(parameter.type(), tag, types) for parameter in friend.parameters()]
            if all(arguments):
                probes.ask_callee(f"{friend.name()}({values_of(arguments)})", found)

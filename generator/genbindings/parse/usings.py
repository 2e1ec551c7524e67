"""Copies into a class the members that its using-declarations name."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from genbindings.model.declarations import Access, Function, FunctionKind, Record
from genbindings.model.types import Builtin, EnumType, RecordType, Type
from genbindings.parse import spelling
from genbindings.parse.members import Using


def _leaf(type_: Type) -> str:
    if isinstance(type_, RecordType | EnumType):
        return type_.key
    if isinstance(type_, Builtin):
        return type_.underlying or type_.spelling
    return type_.display


def _signature(function: Function) -> tuple[object, ...]:
    parameters = tuple(spelling.write(parameter.type, _leaf, outermost=True) for parameter in function.parameters)
    name = "" if function.kind is FunctionKind.CONSTRUCTOR else function.name
    return name, parameters, function.const, function.ref_qualifier, function.is_template, function.instance_name


def _declaring_bases(record: Record, using: Using, lookup: Callable[[str], Record]) -> Iterator[Record]:
    """The nearest bases that have the name. A base has the members of its own using-declarations already."""
    for base in (lookup(base.key) for base in record.bases):
        if not using.name:
            if base.key in using.owners or (not using.owners and base.key == _inherited_base(record, lookup)):
                yield base
        elif any(member.name == using.name for member in (*base.functions, *base.variables)):
            owners = {base.key, *(function.inherited_from for function in base.functions)}
            if not using.owners or owners.intersection(using.owners):
                yield base
            else:
                yield from _declaring_bases(base, using, lookup)
        else:
            yield from _declaring_bases(base, using, lookup)


def _inherited_base(record: Record, lookup: Callable[[str], Record]) -> str:
    """In a template clang does not say whose constructors are inherited, so only a sole candidate is taken."""
    keys = [base.key for base in record.bases]
    keys = [key for key in keys if any(f.kind is FunctionKind.CONSTRUCTOR for f in lookup(key).functions)]
    return keys[0] if len(keys) == 1 else ""


def apply_usings(
    record: Record, usings: Sequence[Using], lookup: Callable[[str], Record], unique_key: Callable[[str], str]
) -> Record:
    functions, variables = list(record.functions), list(record.variables)
    taken = {_signature(function) for function in functions}
    for using in usings:
        for base in _declaring_bases(record, using, lookup):
            for function in base.functions:
                if _is_named(function, using) and _signature(function) not in taken:
                    taken.add(_signature(function))
                    key = unique_key(f"{record.key}::using {function.key}")
                    functions.append(_adopt(replace(function, key=key), record, base, using))
            for variable in (variable for variable in base.variables if variable.name == using.name):
                expression = variable.name if variable.is_field else f"{record.spelling}::{variable.name}"
                variables.append(replace(variable, parent=record.key, access=using.access, expression=expression))
            if not using.name and _inherits_no_default(record, base):
                record = replace(record, traits=replace(record.traits, default_constructible=False))
    return replace(record, functions=tuple(functions), variables=tuple(variables))


def _inherits_no_default(record: Record, base: Record) -> bool:
    """clang lets anyone call an inherited default constructor, although it keeps its access in the base."""

    def defaults(owner: Record) -> list[Function]:
        constructors = (one for one in owner.functions if one.kind is FunctionKind.CONSTRUCTOR and not one.is_template)
        return [one for one in constructors if all(each.has_default for each in one.parameters)]

    if defaults(record) or not any(one.kind is FunctionKind.CONSTRUCTOR for one in record.functions):
        return False
    if declared := defaults(base):
        return all(one.access is not Access.PUBLIC for one in declared)
    return not base.traits.default_constructible and not base.traits.abstract


def _is_named(function: Function, using: Using) -> bool:
    if function.kind is not FunctionKind.CONSTRUCTOR:
        return function.name == using.name and not function.copies_or_moves
    return not using.name and not function.copies_or_moves and bool(function.parameters or function.is_template)


def _adopt(function: Function, record: Record, base: Record, using: Using) -> Function:
    origin = function.inherited_from or base.key
    function = replace(function, parent=record.key, namespaces=record.namespaces, inherited_from=origin)
    if function.kind is FunctionKind.CONSTRUCTOR:  # it keeps the access that it has in the base
        return replace(function, name=record.name, callee=record.spelling)
    if function.kind is FunctionKind.STATIC and record.spelling:
        own_name = function.callee[function.callee.rfind(f"::{function.name}") :]
        function = replace(function, callee=record.spelling + own_name)
    return replace(function, access=using.access)

"""Operators as metamethods."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from genbindings.bind.functions import bind_function
from genbindings.bind.members import MemberSet, renaming_line
from genbindings.bind.planner import Planner
from genbindings.bind.ranges import bind_indexing
from genbindings.model import api
from genbindings.model.binding import Binding, Operate, Print
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import ASKED_FOR, Unbindable
from genbindings.model.declarations import Access, Function, FunctionKind, Parameter, Record
from genbindings.model.lua_types import named
from genbindings.model.naming import origin_of, symbol_of
from genbindings.model.questions import CanPrint, HasOperator
from genbindings.model.type_queries import (
    BOOL,
    VOID,
    decayed,
    is_char,
    is_integer,
    lua_shape,
    reference_to,
    referent_of,
    type_arguments,
)
from genbindings.model.types import Builtin, Type

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod"}
_BITWISE = {"&": "band", "|": "bor", "^": "bxor", "<<": "shl", ">>": "shr"}
_COMPARISONS = {"==": "eq", "<": "lt", "<=": "le"}
_BINARY = _ARITHMETIC | _BITWISE | _COMPARISONS
_UNARY = {"-": "unm", "~": "bnot"}
_DERIVED = {"!=": "==", ">": "<", ">=": "<="}  # Lua works these out itself


def add_operator(members: MemberSet, function: Function, siblings: Sequence[Function], reported: bool = True) -> None:
    context = members.context
    try:
        if context.rules.skips(function):
            raise ASKED_FOR
        bound = _bind_operator(context, function, siblings)
    except Unbindable as problem:
        if reported:
            members.skip(function, problem)
        return
    for name, one in bound:
        members.add(f"__{name}", one, reported)


def add_template_operators(members: MemberSet, record: Record) -> None:
    """The usual forms of operator templates, for an instance that came too late for them to be deduced."""
    context = members.context
    templates = [one for one in context.operator_templates if one.namespaces == record.namespaces]
    if printer := next((one for one in templates if symbol_of(one) == "<<"), None):
        _add_printer(members, record, printer)
    if not record.template:
        return
    templates += [one for one in record.functions if one.is_template and one.access is Access.PUBLIC and symbol_of(one)]
    own = Parameter("object", reference_to(record, const=True))
    numbers = [Parameter("number", one) for one in record.arguments if isinstance(one, Builtin) and one.bits][:1]
    mixed = [operands for number in numbers for operands in ((own, number), (number, own))]
    for symbol, template in {symbol_of(one): one for one in templates if not context.rules.skips(one)}.items():
        forms: list[tuple[str, tuple[Parameter, ...]]] = [(_UNARY[symbol], (own,))] if symbol in _UNARY else []
        if symbol in _BINARY:
            forms += [(_BINARY[symbol], shape) for shape in [(own, own), *([] if symbol in _COMPARISONS else mixed)]]
        for name, operands in forms:
            if _shape(operands) in (
                _shape(_as_free(context, one.function).parameters) for one in members.overloads.get(f"__{name}", ())
            ):
                continue
            result = BOOL if symbol in _COMPARISONS else record.as_type()
            instance = replace(template, kind=FunctionKind.FREE, is_template=False, const=False, callee=template.name)
            if not context.error_in(HasOperator(Operate(symbol), tuple(one.type for one in operands), result)):
                with suppress(Unbindable):
                    function = replace(instance, parameters=operands, result=result)
                    members.add(f"__{name}", bind_function(context, function, action=Operate(symbol)))


def _shape(operands: Sequence[Parameter]) -> list[str]:
    return [lua_shape(one.type) for one in operands]


def _add_printer(members: MemberSet, record: Record, template: Function) -> None:
    context = members.context
    if "__tostring" in members.overloads or context.rules.skips(template):
        return
    # By name, or the stream's own operators would print whatever the class converts to.
    value = Parameter("object", reference_to(record, const=True))
    if not context.error_in(CanPrint(value.type, template.name)):
        with suppress(Unbindable):
            members.add("__tostring", _printing(context, template, value, template.name))


def _bind_operator(context: Planner, function: Function, siblings: Sequence[Function]) -> list[tuple[str, Binding]]:
    symbol, operands = symbol_of(function), len(function.parameters) + function.has_self
    records = [context.records[key] for key in _operands(function) if key in context.records]
    forms = {context.selection.form(record) for record in records if not record.standard}
    if forms and api.Form.USERDATA not in forms and not (symbol == "[]" and forms == {api.Form.LIGHT}):
        raise Unbindable("only full userdata have operators", fix=_renaming(context, function))
    if symbol == "<<" and not function.has_self and operands == 2 and _is_stream(function.parameters[0].type):
        return [("tostring", _to_string(context, function))]
    if symbol == "[]" and operands == 2:
        return bind_indexing(context, function, siblings)
    if symbol == "<=>" and operands == 2:
        order = {"lt": Operate("<"), "le": Operate("<=")}
        mixed = len(set(_operands(function))) > 1
        reverse = _comparisons(context, function, order, swapped=True) if mixed else []
        return [*_comparisons(context, function, {**order, "eq": Operate("==")}), *reverse]
    if symbol in _DERIVED and operands == 2 and not _has_twin(context, function, _DERIVED[symbol]):
        action = Operate(symbol, reverses=symbol != "!=", negates=symbol == "!=")
        return _comparisons(context, function, {_BINARY[_DERIVED[symbol]]: action}, swapped=action.reverses)
    if symbol in _COMPARISONS and operands == 2 and is_integer(function.result):  # Lua takes 0 for true
        return _comparisons(context, function, {_BINARY[symbol]: Operate(symbol)})
    name = "call" if symbol == "()" else (_BINARY if operands == 2 else _UNARY).get(symbol)
    if name is None:
        if symbol in _DERIVED:
            raise Unbindable(f"Lua works it out from {_DERIVED[symbol]}")
        raise Unbindable("Lua has no such operator", fix=_renaming(context, function))
    return [(name, bind_function(context, function, siblings))]


def _renaming(context: Planner, function: Function) -> str:
    converts = function.kind is FunctionKind.CONVERSION and re.fullmatch(r"[\w :*&]+", function.name)
    if " " in function.name and not converts:
        return ""
    return renaming_line(context, function)


def _is_stream(cpp_type: Type) -> bool:
    stream = referent_of(cpp_type)
    return family_of(stream) is Family.STREAM and is_char(type_arguments(stream)[0])


def _operands(function: Function) -> tuple[str, ...]:
    return (*[function.parent] * function.has_self, *(decayed(one.type) for one in function.parameters))


def _has_twin(context: Planner, function: Function, symbol: str) -> bool:
    """Whether Lua, which swaps the operands of `>` and `>=`, finds another operator that takes them."""
    owner, operands = context.records.get(function.parent), _operands(function)
    return any(
        _operands(other) == operands[::-1]
        or (_operands(other) == operands and (symbol == "==" or symbol_of(other) == "<=>"))
        for other in [*(owner.functions if owner else ()), *context.declarations.functions]
        if symbol_of(other) in (symbol, "<=>")
    )


def _as_free(context: Planner, function: Function) -> Function:
    """The operator with its object as the first parameter."""
    if not function.has_self:
        return function
    own = Parameter("object", reference_to(context.records[function.parent], function.const))
    return replace(function, kind=FunctionKind.FREE, const=False, parameters=(own, *function.parameters))


def _comparisons(
    context: Planner, function: Function, actions: dict[str, Operate], swapped: bool = False
) -> list[tuple[str, Binding]]:
    free = replace(_as_free(context, function), result=BOOL)
    if swapped:
        free = replace(free, parameters=free.parameters[::-1])
    found, problems = [], []
    for name, action in actions.items():
        if name == "eq" and len(actions) > 1 and _declares_equality(context, function):
            continue
        try:
            bound = bind_function(context, free, action=replace(action, tests=True))
            found.append((name, replace(bound, declared=function)))
        except Unbindable as problem:
            problems.append(problem)
    if not found:
        raise problems[0]
    return found


def _declares_equality(context: Planner, function: Function) -> bool:
    owner = context.records.get(function.parent)
    return owner is not None and any(symbol_of(other) == "==" for other in owner.functions)


def _to_string(context: Planner, function: Function) -> Binding:
    if function.hidden_friend or function.instance_name:
        context.require(CanPrint(function.parameters[1].type, ""))
    return _printing(context, function, function.parameters[1], "" if function.hidden_friend else function.callee)


def _printing(context: Planner, function: Function, value: Parameter, callee: str) -> Binding:
    shown = replace(function, kind=FunctionKind.FREE, is_template=False, parameters=(value,), hidden_friend=False)
    shown = replace(shown, result=VOID, callee=function.name, instance_name="")
    bound = bind_function(context, shown, action=Print(callee))
    return replace(bound, declared=function, signature=replace(bound.signature, origin=origin_of(function)))


def api_operators(members: MemberSet, type_name: str) -> tuple[api.Operator, ...]:
    operators = []
    for name in filter(is_metamethod, members.overloads):
        for signature in members.signatures(name):
            own = (api.Value("self", named(type_name)),) if signature.style is api.CallStyle.METHOD else ()
            operators.append(api.Operator(name[2:], replace(signature, parameters=own + signature.parameters)))
    return tuple(operators)


def is_metamethod(name: str) -> bool:
    special = ("call", "tostring", "len", "pairs", "index", "newindex")
    return name.startswith("__") and name[2:] in (*_BINARY.values(), *_UNARY.values(), *special)

"""Operators as metamethods."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from genbindings.model import api
from genbindings.model.declarations import Access, Function, FunctionKind, Parameter, Record
from genbindings.model.types import Builtin, Category, RecordType, Reference, Type
from genbindings.plan.context import ASKED_FOR, Context, has_self, origin_of, symbol_of
from genbindings.plan.conversion import Unbindable, header
from genbindings.plan.members import MemberSet
from genbindings.plan.ranges import bind_indexing
from genbindings.plan.results import VALUE, Outcome
from genbindings.plan.rules import as_item
from genbindings.plan.type_queries import VOID, decayed, is_integer, referent_of
from genbindings.plan.wrappers import Bound, Variation, bind_function

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod"}
_BITWISE = {"&": "band", "|": "bor", "^": "bxor", "<<": "shl", ">>": "shr"}
_COMPARISONS = {"==": "eq", "<": "lt", "<=": "le"}
_BINARY = _ARITHMETIC | _BITWISE | _COMPARISONS
_UNARY = {"-": "unm", "~": "bnot"}
_DERIVED = {"!=": "==", ">": "<", ">=": "<="}  # Lua works these out itself
_BOOL = Builtin(spelling="bool", display="bool", category=Category.BOOL, bits=8)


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
    """Operator templates have no types to read, so the compiler is asked which of the usual forms exist."""
    context = members.context
    templates = [one for one in context.operator_templates if one.namespaces == record.namespaces]
    if printer := next((one for one in templates if symbol_of(one) == "<<"), None):
        _add_printer(members, record, printer)
    if not record.template:
        return
    templates += [one for one in record.functions if one.is_template and one.access is Access.PUBLIC and symbol_of(one)]
    own = self_parameter(record, const=True)
    numbers = [Parameter("number", one) for one in record.arguments if isinstance(one, Builtin) and one.bits][:1]
    mixed = [operands for number in numbers for operands in ((own, number), (number, own))]
    for symbol, template in {symbol_of(one): one for one in templates if not context.rules.skips(one)}.items():
        forms: list[tuple[str, str, tuple[Parameter, ...]]] = []
        if symbol in _UNARY:
            forms.append((_UNARY[symbol], f"{symbol}{{0}}", (own,)))
        if symbol in _BINARY:
            shapes = [(own, own), *([] if symbol in _COMPARISONS else mixed)]
            forms += [(_BINARY[symbol], f"{{0}} {symbol} {{1}}", shape) for shape in shapes]
        for name, expression, operands in forms:
            result = _BOOL if symbol in _COMPARISONS else replace(referent_of(own.type), const=False)
            instance = replace(template, kind=FunctionKind.FREE, is_template=False, const=False, callee=template.name)
            _add_form(members, f"__{name}", replace(instance, parameters=operands, result=result), expression)


def _add_printer(members: MemberSet, record: Record, template: Function) -> None:
    context = members.context
    if "__tostring" in members.overloads or context.rules.skips(template):
        return
    # By name, or the stream's own operators would print whatever the class converts to.
    statement = "operator<<(stream, {0})"
    value = self_parameter(record, const=True)
    check = f"inline void @(std::ostream& stream, {value.type.spelling} value) {{ {statement.format('value')}; }}"
    if not context.error_in(check):
        with suppress(Unbindable):
            members.add("__tostring", _printing(context, template, value, statement))


def _add_form(members: MemberSet, name: str, function: Function, expression: str) -> None:
    operands = [f"a{i}" for i in range(len(function.parameters))]
    declared = ", ".join(f"{one.type.spelling} {a}" for one, a in zip(function.parameters, operands, strict=True))
    call = expression.format(*operands)
    same = f"std::is_same_v<std::decay_t<decltype({call})>, {function.result.spelling}>"
    if not members.context.error_in(f"inline void @({declared}) {{ static_assert({same}); (void)({call}); }}"):
        with suppress(Unbindable):
            members.add(name, bind_function(members.context, function, variation=Variation(expression)))


def _bind_operator(context: Context, function: Function, siblings: Sequence[Function]) -> list[tuple[str, Bound]]:
    symbol, operands = symbol_of(function), len(function.parameters) + has_self(function)
    records = [context.records[key] for key in _operands(function) if key in context.records]
    forms = {context.selection.form(record) for record in records if not record.standard}
    if forms and api.Form.USERDATA not in forms and not (symbol == "[]" and forms == {api.Form.LIGHT}):
        raise Unbindable("only full userdata have operators", "", fix=_renaming(context, function))
    if symbol == "<<" and not has_self(function) and operands == 2 and _is_stream(function.parameters[0].type):
        return [("tostring", _to_string(context, function))]
    if symbol == "[]" and operands == 2:
        return bind_indexing(context, function, siblings)
    if symbol == "<=>" and operands == 2:
        order = {"lt": "{0} < {1}", "le": "{0} <= {1}"}
        mixed = len(set(_operands(function))) > 1
        reverse = _comparisons(context, function, order, swapped=True) if mixed else []
        return [*_comparisons(context, function, {**order, "eq": "{0} == {1}"}), *reverse]
    if symbol in _DERIVED and operands == 2 and not _has_twin(context, function, _DERIVED[symbol]):
        expression = {"!=": "!({0} != {1})", ">": "{1} > {0}", ">=": "{1} >= {0}"}[symbol]
        return _comparisons(context, function, {_BINARY[_DERIVED[symbol]]: expression}, swapped=symbol != "!=")
    if symbol in ("==", "<", "<=") and operands == 2 and is_integer(function.result):  # Lua takes 0 for true
        return _comparisons(context, function, {_BINARY[symbol]: f"{{0}} {symbol} {{1}}"})
    name = "call" if symbol == "()" else (_BINARY if operands == 2 else _UNARY).get(symbol)
    if name is None:
        if symbol in _DERIVED:
            raise Unbindable(f"Lua works it out from {_DERIVED[symbol]}", "")
        raise Unbindable("Lua has no such operator", "", fix=_renaming(context, function))
    return [(name, bind_function(context, function, siblings))]


def _renaming(context: Context, function: Function) -> str:
    converts = function.kind is FunctionKind.CONVERSION and re.fullmatch(r"[\w :*&]+", function.name)
    if " " in function.name and not converts:
        return ""
    return f"rename_functions = {context.rule_scope(function)}::[{as_item(function.name)}=LUA_NAME]"


def _is_stream(cpp_type: Type) -> bool:
    match referent_of(cpp_type):
        case RecordType(template="std::basic_ostream", arguments=[Builtin(category=Category.CHAR), *_]):
            return True
    return False


def _operands(function: Function) -> tuple[str, ...]:
    return (*[function.parent] * has_self(function), *(decayed(one.type) for one in function.parameters))


def _has_twin(context: Context, function: Function, symbol: str) -> bool:
    """Whether Lua, which swaps the operands of `>` and `>=`, finds another operator that takes them."""
    owner, operands = context.records.get(function.parent), _operands(function)
    return any(
        _operands(other) == operands[::-1]
        or (_operands(other) == operands and (symbol == "==" or symbol_of(other) == "<=>"))
        for other in [*(owner.functions if owner else ()), *context.declarations.functions]
        if symbol_of(other) in (symbol, "<=>")
    )


def _as_free(context: Context, function: Function) -> Function:
    """The operator with its object as the first parameter."""
    if not has_self(function):
        return function
    owner = context.records[function.parent]
    return replace(
        function,
        kind=FunctionKind.FREE,
        const=False,
        parameters=(self_parameter(owner, function.const), *function.parameters),
    )


def self_parameter(record: Record, const: bool) -> Parameter:
    spelling = record.spelling
    referent = RecordType(spelling=spelling, display=record.key, const=const, key=record.key)
    reference = Reference(
        spelling=f"{'const ' * const}{spelling}&", display=f"{'const ' * const}{record.key}&", referent=referent
    )
    return Parameter("object", reference)


def _comparisons(
    context: Context, function: Function, expressions: dict[str, str], swapped: bool = False
) -> list[tuple[str, Bound]]:
    free = replace(_as_free(context, function), result=_BOOL)
    if swapped:
        free = replace(free, parameters=free.parameters[::-1])
    found, problems = [], []
    for name, expression in expressions.items():
        if name == "eq" and len(expressions) > 1 and _declares_equality(context, function):
            continue
        try:
            bound = bind_function(context, free, variation=Variation(f"static_cast<bool>({expression})", doubtful=True))
            found.append((name, replace(bound, function=function)))
        except Unbindable as problem:
            problems.append(problem)
    if not found:
        raise problems[0]
    return found


def _declares_equality(context: Context, function: Function) -> bool:
    owner = context.records.get(function.parent)
    return owner is not None and any(symbol_of(other) == "==" for other in owner.functions)


def _to_string(context: Context, function: Function) -> Bound:
    if function.hidden_friend or function.instance_name:
        value = function.parameters[1].type.spelling
        context.require(f"inline void @(std::ostream& stream, {value} value) {{ stream << value; }}")
    statement = "stream << {0}" if function.hidden_friend else f"{function.callee}(stream, {{0}})"
    return _printing(context, function, function.parameters[1], statement)


def _printing(context: Context, function: Function, value: Parameter, statement: str) -> Bound:
    """`statement` writes {0} to `stream`."""
    shown = replace(function, kind=FunctionKind.FREE, is_template=False, parameters=(value,), hidden_friend=False)
    text = Outcome(f"call.result({VALUE})", ("string",), header("ranges.h"), new_text=True)
    call = f"gb::printed([&](std::ostream& stream) {{{{ {statement}; }}}})"
    shown = replace(shown, result=VOID, callee=function.name, instance_name="")
    bound = bind_function(context, shown, variation=Variation(call, outcome=text))
    return replace(bound, function=function, signature=replace(bound.signature, origin=origin_of(function)))


def api_operators(members: MemberSet, type_name: str) -> tuple[api.Operator, ...]:
    operators = []
    for name in filter(is_metamethod, members.overloads):
        for signature in members.signatures(name):
            own = (api.Value("self", type_name),) if signature.style is api.CallStyle.METHOD else ()
            operators.append(api.Operator(name[2:], replace(signature, parameters=own + signature.parameters)))
    return tuple(operators)


def is_metamethod(name: str) -> bool:
    special = ("call", "tostring", "len", "pairs", "index", "newindex")
    return name.startswith("__") and name[2:] in (*_BINARY.values(), *_UNARY.values(), *special)

"""Operators as metamethods, and `for`, `#` and indexing for classes that act as containers."""

import re
from collections.abc import Sequence
from dataclasses import replace

from genbindings.model import api
from genbindings.model.declarations import Access, Function, FunctionKind, Parameter, Record
from genbindings.model.types import Builtin, Category, Pointer, RecordType, Reference, Type
from genbindings.plan.context import ASKED_FOR, Context, has_self, origin_of
from genbindings.plan.conversion import Conversion, Kind, Needs, Unbindable, header
from genbindings.plan.members import MemberSet
from genbindings.plan.resolver import is_integer, is_mutable_reference, is_small, referent_of
from genbindings.plan.wrappers import Bound, Variation, bind_function

_BINARY = {
    **{"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", "&": "band", "|": "bor", "^": "bxor"},
    **{"<<": "shl", ">>": "shr", "==": "eq", "<": "lt", "<=": "le"},
}
_UNARY = {"-": "unm", "~": "bnot"}
_DERIVED = {"!=": "==", ">": "<", ">=": "<="}  # Lua works these out itself
_BOOL = Builtin(spelling="bool", display="bool", category=Category.BOOL, bits=8)
_VOID = Builtin(spelling="void", display="void", category=Category.VOID)
_POINTER_WRAPPERS = ("__normal_iterator", "__wrap_iter")


def symbol_of(function: Function) -> str:
    """ "+" for `operator+`, and "" for a function with an ordinary name."""
    found = re.match(r"operator\b\s*(.+)", function.name)
    return found[1] if found else ""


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


def _bind_operator(context: Context, function: Function, siblings: Sequence[Function]) -> list[tuple[str, Bound]]:
    symbol, operands = symbol_of(function), len(function.parameters) + has_self(function)
    if symbol == "<<" and not has_self(function) and operands == 2 and _is_stream(function.parameters[0].type):
        return [("tostring", _to_string(context, function))]
    if symbol == "[]" and operands == 2:
        return _indexing(context, function, siblings)
    if symbol == "<=>" and operands == 2:
        return _comparisons(context, function, {"lt": "{0} < {1}", "le": "{0} <= {1}", "eq": "{0} == {1}"})
    if symbol in _DERIVED and operands == 2 and not _has_twin(context, function, _DERIVED[symbol]):
        expression = {"!=": "!({0} != {1})", ">": "{1} > {0}", ">=": "{1} >= {0}"}[symbol]
        return _comparisons(context, function, {_BINARY[_DERIVED[symbol]]: expression}, swapped=symbol != "!=")
    name = "call" if symbol == "()" else (_BINARY if operands == 2 else _UNARY).get(symbol)
    if name is None:
        fix = f"rename_functions = {context.rule_scope(function)}::[{function.name}=LUA_NAME]"
        if symbol in _DERIVED:
            raise Unbindable(f"Lua works it out from {_DERIVED[symbol]}", "")
        raise Unbindable("Lua has no such operator", "", fix="" if " " in function.name else fix)
    return [(name, bind_function(context, function, siblings))]


def _is_stream(cpp_type: Type) -> bool:
    match referent_of(cpp_type):
        case RecordType(template="std::basic_ostream", arguments=[Builtin(category=Category.CHAR), *_]):
            return True
    return False


def _has_twin(context: Context, function: Function, symbol: str) -> bool:
    owner = context.records.get(function.parent)
    keys = {getattr(referent_of(one.type), "key", "") for one in function.parameters} | {function.parent}
    keys.discard("")
    return any(
        symbol_of(other) in (symbol, "<=>")
        and (other.parent in keys or any(getattr(referent_of(one.type), "key", "") in keys for one in other.parameters))
        for other in [*(owner.functions if owner else ()), *context.declarations.functions]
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


def self_parameter(record: Record, const: bool, spelling: str = "") -> Parameter:
    spelling = spelling or record.spelling
    referent = RecordType(spelling=spelling, display=record.key, const=const, key=record.key)
    reference = Reference(spelling=f"{'const ' * const}{spelling}&", display=f"{record.key}&", referent=referent)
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
    shown = replace(function, parameters=function.parameters[1:], result=_VOID, hidden_friend=False)
    bound = bind_function(context, shown, variation=Variation("stream << {0}"))
    if function.hidden_friend or function.instance_name:
        value = function.parameters[1].type.spelling
        context.require(f"inline void @(std::ostream& stream, {value} value) {{ stream << value; }}")
    call = (
        bound.lines[-2]
        if function.hidden_friend
        else f"{function.callee}(stream, {bound.lines[-2].removeprefix('stream << ')[:-1]});"
    )
    lines = (*bound.lines[:-2], "auto& stream = gb::textStream(call);", call, "return call.result(stream.str());")
    signature = replace(bound.signature, results=(api.Value("", "string"),), origin=origin_of(function))
    return replace(bound, function=function, lines=lines, signature=signature, needs=bound.needs | header("ranges.h"))


def _method(context: Context, record: Record, name: str) -> Function | None:
    """The public method of that name that needs no argument; the const one if there are two."""
    for member in context.hierarchy.lineage(record):
        named = [one for one in member.functions if one.name == name]
        usable = [
            one
            for one in named
            if has_self(one) and one.access is Access.PUBLIC and not one.parameters
            if not (one.deleted or one.undefined or one.is_template or one.ref_qualifier == "&&")
        ]
        if named:
            return min(usable, key=lambda one: not one.const, default=None)
    return None


def _size_of(context: Context, record: Record) -> Function | None:
    size = _method(context, record, "size")
    return size if size is not None and size.const and is_integer(referent_of(size.result)) else None


def _is_sequence(context: Context, record: Record, index: Function) -> bool:
    keyed = any({"key_type", "mapped_type"} & one.member_types for one in context.hierarchy.lineage(record))
    element = _element_type(context, record)
    pairs = element is not None and getattr(referent_of(element), "template", "") == "std::pair"
    counted = is_integer(referent_of(index.parameters[0].type)) and _size_of(context, record) is not None
    return counted and not keyed and not (pairs and getattr(referent_of(index.result), "template", "") != "std::pair")


def _indexing(context: Context, function: Function, siblings: Sequence[Function]) -> list[tuple[str, Bound]]:
    record = context.records[function.parent]
    element = context.resolver.resolve(referent_of(function.result))
    sequence = _is_sequence(context, record, function)
    key_type = referent_of(function.parameters[0].type).spelling

    def counting_from_one(bound: Bound, check: list[str]) -> Bound:
        if not sequence:
            return bound
        declaration = next(line for line in bound.lines if " self = call.self<" in line)
        first, *rest = (line for line in bound.lines if line != declaration)
        read = re.sub(r"call\.arg<.*>\(1\)", lambda _: f"gb::sequenceIndex<{key_type}>(call, self.size())", first)
        lines = (declaration, *check, read, *rest)
        matchers = ("std::int64_t", *bound.matchers[1:])
        return replace(bound, lines=lines, matchers=matchers, needs=bound.needs | header("ranges.h"))

    found = []
    # Reading must not insert, so the const overload serves where the value is copied anyway.
    has_const_twin = any(other.const and other.parameters == function.parameters for other in siblings)
    if function.const or element.kind is Kind.OBJECT or not has_const_twin:
        getter = bind_function(context, function, siblings)
        found.append(("index", counting_from_one(getter, ["if (!gb::inSequence(call, self.size())) return 0;"])))
    if is_mutable_reference(function.result) and element.assignable and not (element.cannot_read or element.moves):
        value = Parameter("value", replace(referent_of(function.result), const=False))
        # Named like a setter, so that a stored pointer is kept for its key.
        assignment = replace(function, name="setElement", parameters=(*function.parameters, value), result=_VOID)
        setter = bind_function(context, assignment, variation=Variation("self[{0}] = {1}", doubtful=len(siblings) > 2))
        signature = replace(setter.signature, origin=origin_of(function))
        found.append(("newindex", replace(counting_from_one(setter, []), function=function, signature=signature)))
    return found


def _element_type(context: Context, record: Record) -> Type | None:
    begin = _method(context, record, "begin")
    if begin is None or _method(context, record, "end") is None:
        return None
    iterator: Type | int | str = referent_of(begin.result)
    while isinstance(iterator, RecordType):
        declared = context.records[iterator.key]
        if not declared.standard:
            dereference = _method(context, declared, "operator*")
            return dereference.result if dereference else None
        if not iterator.arguments:
            return None
        if not declared.name.endswith((*_POINTER_WRAPPERS, "reverse_iterator")):
            return iterator.arguments[0] if isinstance(iterator.arguments[0], Type) else None
        iterator = iterator.arguments[0]
    return iterator.pointee if isinstance(iterator, Pointer) else None


def add_container_protocol(members: MemberSet, record: Record) -> None:
    context = members.context
    own = {one.name for one in record.functions if not context.rules.skips(one)}
    size = _size_of(context, record)
    try:
        if size is not None and "size" in own:
            members.add("__len", bind_function(context, size), reported=False)
        for bound in _iteration(context, record, own):
            members.add("__pairs", bound, reported=False)
    except Unbindable:
        return  # the methods themselves are reported


def _iteration(context: Context, record: Record, own: set[str]) -> list[Bound]:
    element = _element_type(context, record) if "begin" in own else None
    if element is not None:
        begins = [one for one in record.functions if one.name == "begin" and has_self(one) and not one.parameters]
        item = referent_of(element)
        keyed = isinstance(item, RecordType) and item.template == "std::pair"
        parts = (
            [one for one in item.arguments if isinstance(one, Type)]
            if isinstance(item, RecordType) and keyed
            else [item]
        )
        call, check = f"gb::iterate<{str(keyed).lower()}>(call, self)", "for (auto&& element : self) (void)element;"
    else:
        begins = [
            one
            for one in record.functions
            if symbol_of(one) == "[]" and "operator[]" in own and len(one.parameters) == 1
        ]
        begins = [one for one in begins if one.access is Access.PUBLIC and _is_sequence(context, record, one)]
        if not begins:
            return []
        index_type = referent_of(begins[0].parameters[0].type).spelling
        parts = [referent_of(begins[0].result)]
        call, check = (
            f"gb::iterateByIndex<{index_type}>(call, self)",
            f"(void)self[static_cast<{index_type}>(self.size())];",
        )
    conversions = [_visited(context, part) for part in parts]
    results = [api.Value("", "integer")] * (len(parts) == 1) + [api.Value("", one.lua_out) for one in conversions]
    needs = header("ranges.h") | conversions[0].needs | conversions[-1].needs
    found = []
    for const in sorted({one.const for one in begins}):
        self_type = f"{'const ' * const}{record.spelling}"
        if not context.error_in(f"inline void @({self_type}& self) {{ {check} }}"):
            found.append(_pairs(record, begins[0], self_type, call, results, needs))
    return found


def _visited(context: Context, part: Type) -> Conversion:
    conversion = context.resolver.resolve(part)
    return (
        conversion
        if conversion.kind is Kind.OBJECT and conversion.record and conversion.record.complete
        else conversion.pushable()
    )


def _pairs(
    record: Record, source: Function, self_type: str, call: str, results: list[api.Value], needs: Needs
) -> Bound:
    flags = ("kMethod", *["kConst"] * self_type.startswith("const "), *["kSelfEscapes"] * is_small(record))
    signature = api.Signature(api.CallStyle.METHOD, (), tuple(results), origin_of(source))
    return Bound(source, (f"auto& self = call.self<{self_type}>();", f"return {call};"), 0, (), flags, signature, needs)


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

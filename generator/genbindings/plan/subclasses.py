"""The C++ subclass through which a Lua subclass overrides virtual methods."""

from dataclasses import replace

from genbindings.model.api import CallStyle
from genbindings.model.declarations import Access, Function, FunctionKind, Record
from genbindings.model.plan import Override, Trampoline
from genbindings.model.settings import Meaning
from genbindings.model.types import Array, FunctionType, Reference, Type
from genbindings.plan.context import Context, describe, symbol_of
from genbindings.plan.conversion import Kind, Needs, Unbindable, combined, header
from genbindings.plan.members import MemberSet
from genbindings.plan.names import lua_name
from genbindings.plan.operators import self_parameter
from genbindings.plan.rules import RESULT
from genbindings.plan.type_queries import decayed, with_const
from genbindings.plan.wrappers import Reading, Variation, bind_function


def plan_trampoline(members: MemberSet, record: Record) -> tuple[Trampoline, Needs]:
    """Also adds the protected methods that a Lua subclass may call."""
    context = members.context
    if record.traits.final or record.keyword == "union" or record.missing_vtable:
        raise Unbindable("C++ allows no subclass of it", "")
    name = context.names.unique_identifier("Lua", *members.path)
    methods: list[Override] = []
    needs = [header("subclass.h")]
    for function in _virtual_methods(context, record):
        reachable = function.access is not Access.PRIVATE and function.parent in _public_keys(context, record)
        if function.final or not (function.pure or reachable):
            continue
        try:
            override, used = _override(context, function)
        except Unbindable as problem:
            members.skip(function, Unbindable(f"Lua cannot override it: {problem.reason}", problem.blocker))
            if function.pure:
                methods.append(_refusal(function, problem))
            continue
        methods.append(override)
        needs.append(used)
        if function.access is Access.PROTECTED and not function.pure:
            methods += _expose(members, record, function, name)
    return Trampoline(name, record.spelling, tuple(methods)), combined(needs)


def _public_keys(context: Context, record: Record) -> set[str]:
    return {member.key for member in context.hierarchy.lineage(record)}


def _virtual_methods(context: Context, record: Record) -> list[Function]:
    """The final overrider of each."""
    found: dict[object, Function] = {}
    for member in [record, *context.hierarchy.all_bases(record)]:
        for function in member.functions:
            if function.virtual and not function.inherited_from and not function.deleted:
                parameters = tuple((decayed(one.type), _reference_kind(one.type)) for one in function.parameters)
                found.setdefault((function.name, parameters, function.const, function.ref_qualifier), function)
    return list(found.values())


def _reference_kind(cpp_type: object) -> tuple[bool, bool] | None:
    return (cpp_type.rvalue, cpp_type.referent.const) if isinstance(cpp_type, Reference) else None


def _parameter_types(function: Function) -> list[str]:
    types = [
        f"std::decay_t<{one.type.spelling}>" if isinstance(one.type, Array) and one.type.spelling else one.type.spelling
        for one in function.parameters
    ]
    if not all(types) or not function.result.spelling:
        raise Unbindable(f"{describe(function)} mentions a type that a subclass cannot name", "a private type")
    return types


def _declaration(function: Function, name: str, named: bool = True) -> str:
    types = _parameter_types(function)
    parameters = [f"{cpp} a{i + 1}" if named else cpp for i, cpp in enumerate(types)] + ["..."] * function.variadic
    qualifiers = " const" * function.const + f" {function.ref_qualifier}".rstrip() + " noexcept" * function.noexcept
    result = "" if function.kind is FunctionKind.CONVERSION else f"{with_const(function.result)} "
    return f"{result}{name}({', '.join(parameters)}){qualifiers}"


def _base_call(context: Context, function: Function) -> str:
    forwarded = ", ".join(f"std::forward<{cpp}>(a{i + 1})" for i, cpp in enumerate(_parameter_types(function)))
    owner = context.records[function.parent].spelling.removeprefix("struct ").removeprefix("class ")
    return f"this->{owner}::{function.callee}({forwarded})"


def _override(context: Context, function: Function) -> tuple[Override, Needs]:
    renamed = context.rules.renamed(function)
    if (symbol_of(function) and not renamed) or function.ref_qualifier == "&&":
        raise Unbindable("it has no Lua name", "")
    if function.undefined and not function.pure:
        raise Unbindable("its own definition is missing", "an undefined function")
    said = context.rules.meanings(function)
    types = tuple(one.type for one in function.parameters)
    light = any(Meaning.LIGHT in meanings for meanings in said.values())
    held = _held_result(context, function.result, light)
    result = held or function.result
    signature = FunctionType(spelling="", display="", result=result, parameters=types, variadic=function.variadic)
    conversion = context.resolver.callback(signature, light).readable()
    name = lua_name(renamed or function.name)
    unwinds = not function.noexcept and Meaning.NO_UNWIND not in said.get(RESULT, {})
    listed = ", ".join([result.spelling, *_parameter_types(function)])
    arguments = "".join(f", a{i + 1}" for i in range(len(types)))
    fallback = f'if (!genbindingsOverrider.overrides("{name}")) return {_base_call(context, function)};'
    call = f'genbindingsOverrider.call<{listed}>("{name}", {str(unwinds).lower()}{arguments})'
    call = f'return genbindingsOverrider.hold("{name}", {call});' if held else f"return {call};"
    lines = (call,) if function.pure else (fallback, call)
    return Override(f"{_declaration(function, function.callee)} override", lines), conversion.needs


def _held_result(context: Context, result: Type, light: bool) -> Type | None:
    """The value behind a `const T&` that Lua gives as a copy, which the object then has to hold."""
    if not isinstance(result, Reference) or result.rvalue or isinstance(result.referent, Array):
        return None
    conversion = context.resolver.resolve(result.referent, light)
    copied = conversion.kind is not Kind.OBJECT or context.resolver.is_table(conversion)
    holdable = result.referent.const and conversion.assignable and not conversion.moves
    return replace(result.referent, const=False) if copied and holdable else None


def _refusal(function: Function, problem: Unbindable) -> Override:
    """A pure virtual method has to have some body, or no subclass could be made."""
    if function.noexcept:
        raise Unbindable(f"Lua cannot override {describe(function)}: {problem.reason}", problem.blocker)
    line = f'throw gb::ScriptError("Lua cannot override the pure virtual method {function.name}");'
    return Override(f"{_declaration(function, function.callee, named=False)} override", (line,))


def _expose(members: MemberSet, record: Record, function: Function, subclass: str) -> list[Override]:
    """Lets `Base.method(self)` reach a protected method, for instances of Lua subclasses alone."""
    context = members.context
    door = f"genbindingsBase_{function.name}"
    parameters = (
        self_parameter(record, function.const),
        *(replace(one, has_default=False) for one in function.parameters),
    )
    free = replace(function, kind=FunctionKind.FREE, parent="", const=False, virtual=False, parameters=parameters)
    wanted = f"{'const ' * function.const}{subclass}&"
    variation = Variation(f"{{0}}.{door}({{rest}})", first=Reading(wanted, f"call.arg<{wanted}>(1)"))
    try:
        bound = bind_function(context, free, variation=variation)
    except Unbindable:
        return []
    signature = replace(
        bound.signature, style=CallStyle.METHOD, parameters=bound.signature.parameters[1:], protected=True
    )
    exposed = replace(bound, function=function, signature=signature)
    members.add(lua_name(context.rules.renamed(function) or function.name), exposed)
    return [Override(_declaration(function, door), (f"return {_base_call(context, function)};",))]

"""The C++ subclass through which a Lua subclass overrides virtual methods."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from genbindings.model.declarations import Access, Function, FunctionKind, Record
from genbindings.model.plan import Override, Trampoline
from genbindings.plan.context import Context, describe, symbol_of
from genbindings.plan.conversion import Needs, Unbindable, combined, header, not_compiling
from genbindings.plan.members import MemberSet
from genbindings.plan.names import lua_name
from genbindings.plan.override_calls import call_to_lua
from genbindings.plan.type_queries import base_name, parameter_spelling, with_const
from genbindings.plan.virtuals import final_overriders
from genbindings.plan.wrappers import Variation, bind_function


@dataclass(frozen=True)
class _Planned:
    function: Function
    override: Override
    needs: Needs

    def outline(self, context: Context) -> str:
        """As much of it as compiles without the runtime."""
        if self.function.pure:
            return f"{self.override.declaration};"
        return f"{self.override.declaration} {{ return {_base_call(context, self.function)}; }}"


def plan_trampoline(members: MemberSet, record: Record) -> tuple[Trampoline, Needs]:
    """Also adds the protected methods that a Lua subclass may call."""
    context = members.context
    _require_derivable(context, record)
    planned = [one for found in final_overriders(context, record) if (one := _plan_method(members, record, found))]
    if _error_in_subclass(context, record, planned):
        planned = [one for one in planned if _compiles_alone(members, record, one)]
        if error := _error_in_subclass(context, record, planned):
            raise not_compiling(error, "a subclass")
    name = context.names.unique_identifier("Lua", *members.path)
    methods: list[Override] = []
    for one in planned:
        methods.append(one.override)
        if one.function.access is Access.PROTECTED and not one.function.pure:
            methods += _expose(members, record, one.function, name)
    needs = combined([header("subclass.h"), *(one.needs for one in planned)])
    return Trampoline(name, record.spelling, tuple(methods)), needs


def _require_derivable(context: Context, record: Record) -> None:
    if record.traits.final or record.keyword == "union" or record.missing_vtable:
        raise Unbindable("C++ allows no subclass of it", "")
    context.require(f"struct @ : {base_name(record)} {{ ~@() {{}} }};")
    lineage = [record, *context.hierarchy.all_bases(record)]
    # The most derived class constructs these, and nothing says with what.
    for base in (context.records[base.key] for member in lineage for base in member.bases if base.virtual):
        if base.spelling:
            lacks_default = bool(context.error_in(f"struct @ : {base_name(base)} {{ @() {{}} }};"))
        else:
            lacks_default = not base.traits.default_constructible and not base.traits.abstract
        if lacks_default:
            raise Unbindable(f"its virtual base {base.key} has no default constructor", "")


def _error_in_subclass(context: Context, record: Record, planned: Iterable[_Planned]) -> str:
    outlines = " ".join(one.outline(context) for one in planned)
    concrete = 'static_assert(!__is_abstract(@), "a pure virtual method cannot be overridden");'
    return context.error_in(f"struct @ final : {base_name(record)} {{ {outlines} }}; {concrete}")


def _compiles_alone(members: MemberSet, record: Record, planned: _Planned) -> bool:
    context = members.context
    error = context.error_in(f"struct @ : {base_name(record)} {{ {planned.outline(context)} }};")
    if error and planned.function.pure:
        raise not_compiling(error, f"an override of {describe(planned.function)}")
    if error:
        _skip(members, planned.function, not_compiling(error, "an override"))
    return not error


def _skip(members: MemberSet, function: Function, problem: Unbindable) -> None:
    members.skip(function, Unbindable(f"Lua cannot override it: {problem.reason}", problem.blocker, fix=problem.fix))


def _plan_method(members: MemberSet, record: Record, overriders: list[Function]) -> _Planned | None:
    context = members.context
    public = {member.key for member in context.hierarchy.lineage(record)}
    implemented = [one for one in overriders if not one.pure]
    callable_ = [one for one in implemented if one.access is not Access.PRIVATE and one.parent in public]
    pure = [one for one in overriders if one.pure]
    if any(one.final for one in overriders) or not (pure or callable_):
        return None
    has_fallback = bool(callable_) and len(implemented) == 1
    function = _joined(context, record, callable_[0] if has_fallback or not pure else pure[0], overriders)
    try:
        if not has_fallback and not pure:
            owners = " and ".join(one.parent for one in implemented)
            raise Unbindable(f"{owners} each have their own, and an override would replace them all", "")
        return _override(context, members.title, function)
    except Unbindable as problem:
        _skip(members, function, problem)
        return _refusal(replace(function, pure=True), problem) if pure else None


def _joined(context: Context, record: Record, function: Function, overriders: list[Function]) -> Function:
    """The function, with a promise and a result type that suit all the others too."""
    function = replace(function, noexcept=any(one.noexcept for one in overriders))
    results = {with_const(one.result): one.result for one in (function, *overriders)}
    for result in results.values() if len(results) > 1 and function.pure else ():
        candidate = replace(function, result=result)
        if result.spelling and not context.error_in(
            f"struct @ : {base_name(record)} {{ {_declaration(candidate, function.callee)} override; }};"
        ):
            return candidate
    return function


def _parameter_types(function: Function) -> list[str]:
    types = [parameter_spelling(one.type) for one in function.parameters]
    if not all(types) or not function.result.spelling:
        raise Unbindable(f"{describe(function)} mentions a type that a subclass cannot name", "a private type")
    return types


def _declaration(function: Function, name: str, named: bool = True) -> str:
    types = _parameter_types(function)
    parameters = [f"{cpp} a{i + 1}" if named else cpp for i, cpp in enumerate(types)] + ["..."] * function.variadic
    qualifiers = " const" * function.const + " volatile" * function.volatile + f" {function.ref_qualifier}".rstrip()
    result = "" if function.kind is FunctionKind.CONVERSION else f"{with_const(function.result)} "
    return f"{result}{name}({', '.join(parameters)}){qualifiers}{' noexcept' * function.noexcept}"


def _base_call(context: Context, function: Function) -> str:
    forwarded = ", ".join(f"std::forward<{cpp}>(a{i + 1})" for i, cpp in enumerate(_parameter_types(function)))
    return f"this->{base_name(context.records[function.parent])}::{function.callee}({forwarded})"


def _override(context: Context, class_name: str, function: Function) -> _Planned:
    renamed = context.rules.renamed(function)
    if (symbol_of(function) and not renamed) or function.ref_qualifier == "&&":
        raise Unbindable("it has no Lua name", "")
    if function.uncallable:
        raise Unbindable(function.uncallable, "")
    if function.undefined and not function.pure:
        raise Unbindable("its own definition is missing", "an undefined function")
    name = lua_name(renamed or function.name)
    overrider = (
        "const_cast<const gb::Overrider&>(genbindingsOverrider)" if function.volatile else "genbindingsOverrider"
    )
    call, needs = call_to_lua(context, function, overrider, f"{class_name}.{name}", name)
    fallback = (
        [] if function.pure else [f'if (!{overrider}.overrides("{name}")) return {_base_call(context, function)};']
    )
    declaration = f"{_declaration(function, function.callee)} override"
    return _Planned(function, Override(declaration, (*fallback, f"return {call};")), needs)


def _refusal(function: Function, problem: Unbindable) -> _Planned:
    """A pure virtual method has to have some body, or no subclass could be made."""
    if function.noexcept:
        raise Unbindable(f"Lua cannot override {describe(function)}: {problem.reason}", problem.blocker)
    line = f'throw gb::ScriptError("Lua cannot override the pure virtual method {function.name}");'
    declaration = f"{_declaration(function, function.callee, named=False)} override"
    return _Planned(function, Override(declaration, (line,)), header("subclass.h"))


def _expose(members: MemberSet, record: Record, function: Function, subclass: str) -> list[Override]:
    """Lets `Base.method(self)` reach a protected method, for instances of Lua subclasses alone."""
    context = members.context
    name = lua_name(context.rules.renamed(function) or function.name)
    door = f"genbindingsBase_{function.name if function.name.isidentifier() else name}"
    parameters = tuple(replace(one, has_default=False) for one in function.parameters)
    wanted = f"{'const ' * function.const}{subclass}&"
    variation = Variation(
        f"genbindingsSubclass.{door}({', '.join(f'{{{index}}}' for index in range(len(parameters)))})",
        through=record.spelling if function.parent != record.key else "",
        trusted=True,
        opening=("static_cast<void>(self);", f"auto& genbindingsSubclass = call.arg<{wanted}>(0);"),
    )
    try:
        bound = bind_function(context, replace(function, virtual=False, parameters=parameters), variation=variation)
    except Unbindable:
        return []
    members.add(name, replace(bound, function=function, signature=replace(bound.signature, protected=True)))
    declaration = _declaration(replace(function, kind=FunctionKind.METHOD), door)
    return [Override(declaration, (f"return {_base_call(context, function)};",))]

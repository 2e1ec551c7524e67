"""The C++ subclass through which a Lua subclass overrides virtual methods."""

from dataclasses import replace

from genbindings.bind.functions import bind_function
from genbindings.bind.members import MemberSet
from genbindings.bind.planner import Planner
from genbindings.conversions.handovers import Handovers
from genbindings.model.binding import CallProtected, LuaCall, Override, OverrideTrait
from genbindings.model.bodies import Fate
from genbindings.model.crossing import Needs, Unbindable, combined, header, not_compiling
from genbindings.model.declarations import Access, Function, FunctionKind, Record
from genbindings.model.effects import RESULT, SELF
from genbindings.model.meanings import Meaning
from genbindings.model.naming import describe, symbol_of
from genbindings.model.plan import Trampoline
from genbindings.model.questions import CanDerive, CanOverride
from genbindings.model.type_queries import is_void
from genbindings.select.names import lua_name
from genbindings.select.virtuals import final_overriders


def plan_trampoline(members: MemberSet, record: Record) -> tuple[Trampoline, Needs]:
    """Also adds the protected methods that a Lua subclass may call."""
    context = members.context
    _require_derivable(context, record)
    planned = [one for found in final_overriders(context, record) if (one := _plan_method(members, record, found))]
    if context.error_in(CanOverride(record.as_type(), tuple(planned), concrete=True)):
        planned = [one for one in planned if _compiles_alone(members, record, one)]
        if error := context.error_in(CanOverride(record.as_type(), tuple(planned), concrete=True)):
            raise not_compiling(error, "a subclass")
    name = context.names.unique_identifier("Lua", *members.path)
    methods: list[Override] = []
    for one in planned:
        methods.append(one)
        if one.function.access is Access.PROTECTED and not one.function.pure:
            methods += _expose(members, record, one, name)
    return Trampoline(name, tuple(methods)), combined([header("subclass.h"), *(one.needs for one in planned)])


def _require_derivable(context: Planner, record: Record) -> None:
    if record.traits.final or record.keyword == "union" or record.missing_vtable:
        raise Unbindable("C++ allows no subclass of it")
    context.require(CanDerive(record.as_type()))
    lineage = [record, *context.hierarchy.all_bases(record)]
    # The most derived class constructs these, and nothing says with what.
    for base in (context.records[base.key] for member in lineage for base in member.bases if base.virtual):
        if base.spelling:
            lacks_default = bool(context.error_in(CanDerive(base.as_type(), constructor=())))
        else:
            lacks_default = not base.traits.default_constructible and not base.traits.abstract
        if lacks_default:
            raise Unbindable(f"its virtual base {base.key} has no default constructor")


def _compiles_alone(members: MemberSet, record: Record, override: Override) -> bool:
    error = members.context.error_in(CanOverride(record.as_type(), (override,)))
    if error and override.function.pure:
        raise not_compiling(error, f"an override of {describe(override.function)}")
    if error:
        _skip(members, override.function, not_compiling(error, "an override"))
    return not error


def _skip(members: MemberSet, function: Function, problem: Unbindable) -> None:
    members.skip(function, Unbindable(f"Lua cannot override it: {problem.reason}", problem.blocker, fix=problem.fix))


def _plan_method(members: MemberSet, record: Record, overriders: list[Function]) -> Override | None:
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
            raise Unbindable(f"{owners} each have their own, and an override would replace them all")
        return _override(context, members.title, function)
    except Unbindable as problem:
        _skip(members, function, problem)
        if pure and function.noexcept:
            raise Unbindable(f"Lua cannot override {describe(function)}: {problem.reason}", problem.blocker) from None
        # A pure virtual method has to have some body, or no subclass could be made.
        return _declared(context, replace(function, pure=True)) if pure else None


def _joined(context: Planner, record: Record, function: Function, overriders: list[Function]) -> Function:
    """The function, with a promise and a result type that suit all the others too."""
    function = replace(function, noexcept=any(one.noexcept for one in overriders))
    results = {one.result.full_spelling: one.result for one in (function, *overriders)}
    for result in results.values() if len(results) > 1 and function.pure else ():
        candidate = replace(function, result=result)
        if result.spelling and not context.error_in(CanOverride(record.as_type(), (_declared(context, candidate),))):
            return candidate
    return function


def _declared(context: Planner, function: Function) -> Override:
    if not all(one.type.spelling for one in function.parameters) or not function.result.spelling:
        raise Unbindable(f"{describe(function)} mentions a type that a subclass cannot name", "a private type")
    return Override(function, context.records[function.parent].as_type())


def _override(context: Planner, class_name: str, function: Function) -> Override:
    renamed = context.rules.renamed(function)
    if (symbol_of(function) and not renamed) or function.ref_qualifier == "&&":
        raise Unbindable("it has no Lua name")
    if function.uncallable:
        raise Unbindable(function.uncallable)
    if function.undefined and not function.pure:
        raise Unbindable("its own definition is missing", "an undefined function")
    name, said = lua_name(renamed or function.name), context.rules.meanings(function)
    handovers = Handovers(context.resolver, function, said)
    arguments, result = handovers.arguments(), handovers.result()
    destroys, counted = Meaning.DESTROYS in said[SELF], context.selection.count(context.records[function.parent])
    fate = context.bodies.answers.get(function.key)
    traits = {
        OverrideTrait.CANNOT_UNWIND: function.noexcept or Meaning.NO_UNWIND in said[RESULT],
        OverrideTrait.NEVER_NIL: Meaning.NOT_NULL in said[RESULT] and not is_void(function.result),
        OverrideTrait.GETS_COPIES: any("views.h" in one.needs.headers for one in arguments)
        and context.rules.copies_containers(function),
        OverrideTrait.RESULT_IS_STORED: fate is Fate.STORED,
        OverrideTrait.RESULT_IS_OWNED: fate is Fate.OWNED,
        OverrideTrait.DESTROYS_SELF: destroys,
        OverrideTrait.LEAVES_SELF_TO_LUA: destroys and function.pure and not counted,
    }
    call = LuaCall(f"{class_name}.{name}", name, arguments, result, OverrideTrait.those(traits))
    return replace(_declared(context, function), call=call, needs=combined(one.needs for one in (result, *arguments)))


def _expose(members: MemberSet, record: Record, override: Override, subclass: str) -> list[Override]:
    """Lets `Base.method(self)` reach a protected method, for instances of Lua subclasses alone."""
    context, function = members.context, override.function
    name = lua_name(context.rules.renamed(function) or function.name)
    door = f"genbindingsBase_{function.name if function.name.isidentifier() else name}"
    parameters = tuple(replace(one, has_default=False) for one in function.parameters)
    direct = replace(function, virtual=False, parameters=parameters)
    try:
        binding = bind_function(context, direct, action=CallProtected(subclass, door), through=record)
    except Unbindable:
        return []
    members.add(name, replace(binding, declared=function, signature=replace(binding.signature, protected=True)))
    return [Override(replace(function, kind=FunctionKind.METHOD), override.declared_in, door=door)]

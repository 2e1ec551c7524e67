"""Turns one C++ function into a binding."""

import re
from collections.abc import Sequence
from dataclasses import replace

from genbindings.bind.instances import refuse_unsound_instance
from genbindings.bind.planner import Planner
from genbindings.conversions.arguments import Arguments
from genbindings.conversions.resolver import implicit_source
from genbindings.conversions.results import length_named, plan_result
from genbindings.conversions.views import as_view
from genbindings.lifetimes.call import Call, evidence_at
from genbindings.lifetimes.policy import escapes
from genbindings.model.api import CallStyle, Signature, Value
from genbindings.model.binding import (
    Action,
    Argument,
    AssignElement,
    Binding,
    CallProtected,
    Construct,
    Giving,
    Invoke,
    Length,
    Operate,
    Passing,
    Print,
    Receiver,
    Result,
    Trait,
)
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import Kind, Needs, Unbindable, combined, header, not_compiling
from genbindings.model.declarations import Function, FunctionKind, Record
from genbindings.model.effects import RESULT, SELF, Outlast, Source
from genbindings.model.lua_types import ANY, STRING, named
from genbindings.model.meanings import Meaning, Saying, length_in
from genbindings.model.naming import origin_of, qualified_name
from genbindings.model.questions import CanCall
from genbindings.model.type_queries import (
    decayed,
    is_c_string,
    is_mutable_reference,
    is_void,
    referent_of,
    type_arguments,
)
from genbindings.model.types import FunctionType, Pointer, RecordType, Reference

_MOST_PARAMETERS = 100


def bind_function(
    context: Planner,
    function: Function,
    siblings: Sequence[Function] = (),
    action: Action | None = None,
    through: Record | None = None,
) -> Binding:
    """`siblings` are all functions of its name and scope. `through` is the class as which its object arrives."""
    if function.kind is FunctionKind.CONSTRUCTOR:
        action = action or Construct()
    action = action or Invoke(function.name in context.declarations.macros and not function.hidden_friend)
    return _Binder(context, function, [one for one in siblings if one is not function], action, through).bind()


def completion_of(function: Function) -> FunctionType | None:
    """The signature of a last parameter that is a std::function."""
    last = referent_of(function.parameters[-1].type) if function.parameters else None
    signature = type_arguments(last)[0] if last and family_of(last) is Family.FUNCTION else None
    return signature if isinstance(signature, FunctionType) else None


class _Binder:
    def __init__(
        self, context: Planner, function: Function, rivals: list[Function], action: Action, through: Record | None
    ) -> None:
        self.context = context
        self.function = function
        self.rivals = rivals
        self.action = action
        self.owner = context.records.get(function.parent)
        self.said = context.lifetimes.meanings(function)
        if isinstance(action, AssignElement):  # the rules about the whole are for reading
            self.said[RESULT] = self.said[SELF] = {}
            if Meaning.NOT_NULL not in self.said[1]:  # an element takes nil, as a field does
                self.said.add(1, Meaning.NULLABLE, Saying(evidence_at(function, Source.SIGNATURE)))
        self.whole = self.said[RESULT]
        self.notes: list[str] = []
        self.receiver = None
        if function.has_self and self.owner is not None:
            other = through.as_type(function.const) if through and through.key != function.parent else None
            self.receiver = Receiver(self.owner.as_type(function.const), other)

    def bind(self) -> Binding:
        function = self.function
        self._refuse_the_impossible()
        arguments = self._arguments()
        result = self._result(len(arguments))
        cuts = self._cuts(arguments)
        # An operator's operands are not the parameters of its body.
        is_called = isinstance(self.action, Invoke | Construct | CallProtected)
        summary = self.context.bodies.summaries.get(function.key) if is_called else None
        call = Call(function, self.owner, self.said, arguments, isinstance(self.action, AssignElement), summary)
        effects = tuple(self.context.lifetimes.of_call(call, result))
        for index in (effect.subject for effect in effects if isinstance(effect, Outlast)):
            if family_of(arguments[index].target or referent_of(arguments[index].type)) is Family.ATOMIC:
                raise Unbindable(
                    "it stores the address of an atomic, which a script has only as a value", "a stored atomic"
                )
            arguments[index] = replace(
                arguments[index], may_omit=arguments[index].may_omit and not arguments[index].output
            )
        if result.giving is Giving.NOTHING and self.context.settings.void_returns_self:
            result = self._chaining(arguments) or result
        # An argument that is left out would shift those that follow a cut.
        least = max((one.position for one in arguments[: min(cuts, default=None)] if not one.may_omit), default=0)
        least = max(least, int(function.component is not None))
        values = (replace(one.value, optional=one.position > least) for one in arguments if one.value)
        parameters = (*self._component_class(), *values)
        results = (*(Value("", one) for one in result.lua_types), *(one.output for one in arguments if one.output))
        style = CallStyle.STATIC if self._takes_class_table() else CallStyle.FUNCTION
        return Binding(
            function,
            function,
            self.action,
            self.receiver,
            tuple(arguments),
            result,
            effects,
            self._traits(arguments, bool(cuts)) | escapes(call, result, effects),
            Signature(CallStyle.METHOD if self.receiver else style, parameters, results, origin_of(function)),
            combined([result.needs, *self._component_needs(), *(argument.needs for argument in arguments)]),
            cuts,
            min(least, len(parameters) - self._awaits(arguments)),
            notes=tuple(self.notes),
            doubts=self.context.lifetimes.doubts(call, result, effects),
            old_arguments=self.context.settings.old_arguments,
        )

    def _takes_class_table(self) -> bool:
        """Whether it may be called with a colon, which could not be told from a component's class."""
        return self.function.kind is not FunctionKind.FREE and self.function.component is None

    def _component_class(self) -> list[Value]:
        component, context = self.function.component, self.context
        return (
            [Value("class", named(f"{context.names.type_name(context.records[component.key])}.class"))]
            if component
            else []
        )

    def _component_needs(self) -> list[Needs]:
        component = self.function.component
        return [header("components.h"), Needs(records=frozenset([component.key]))] if component else []

    def _refuse_the_impossible(self) -> None:
        function = self.function
        if function.is_template:
            instance = f"LUA_NAME={qualified_name(function)}<ARGUMENTS>"
            if isinstance(self.action, Construct):
                instance = f"new={function.parent}(PARAMETER_TYPES)"
            raise Unbindable("it is a template", "a template", fix=f"templates = {instance}")
        refuse_unsound_instance(self.context, function)
        if function.uncallable:
            raise Unbindable(function.uncallable, "a function that cannot be called")
        if function.undefined:
            raise Unbindable("neither the headers nor the libraries define it", "an undefined function")
        if function.ref_qualifier == "&&":
            raise Unbindable("it is callable only on an expiring object")
        if not function.callee or len(function.parameters) > _MOST_PARAMETERS:
            raise Unbindable("generated code cannot call it", "a private type")
        has_format = bool(function.parameters) and is_c_string(function.parameters[-1].type)
        if function.variadic and not (has_format and Meaning.PRINTF in self.whole):
            fix = f"printf_like = {self.context.rule_scope(function)}::[{re.escape(function.name)}]"
            raise Unbindable("it takes varargs", "varargs", fix=fix * has_format)

    def _needs_exact_arguments(self) -> bool:
        if self.function.deduced_from or any(rival.is_template for rival in self.rivals):
            return True
        refers = any(isinstance(one.type, Reference) for rival in self.rivals for one in rival.parameters)
        counts = range(1, len(self.function.parameters) + 1)
        return refers and any(self._is_ambiguous(count, ignore_const=True) for count in counts)

    def _is_ambiguous(self, count: int, ignore_const: bool = False) -> bool:
        """Whether a rival takes the same first `count` arguments just as well, as far as can be told here."""
        function = self.function
        own = [decayed(one.type) for one in function.parameters[:count]]
        for rival in self.rivals:
            required = sum(not one.has_default for one in rival.parameters)
            comparable = ignore_const or rival.const == function.const or not (rival.has_self and function.has_self)
            fits = not rival.is_template and required <= count <= len(rival.parameters)
            if comparable and fits and own == [decayed(one.type) for one in rival.parameters[:count]]:
                return True
        return False

    def _arguments(self) -> list[Argument]:
        function = self.function
        if function.variadic:
            self.said.add(len(function.parameters) - 1, Meaning.NOT_NULL, self.whole[Meaning.PRINTF])
        planner = Arguments(self.context.resolver, function, self.said, self._needs_exact_arguments())
        arguments: list[Argument] = []
        for index, parameter in enumerate(function.parameters):
            try:
                arguments.append(planner.plan(index))
            except Unbindable as problem:
                if not parameter.has_default or _depend_on(arguments, index):
                    raise
                self.notes.append(f"bound without {problem.reason}" + (f"; {problem.fix}" if problem.fix else ""))
                break
        if function.variadic:
            arguments[-1] = replace(arguments[-1], is_format=True)
        return arguments

    def _result(self, count: int) -> Result:
        function, resolver = self.function, self.context.resolver
        if isinstance(self.action, Print):
            return Result(Giving.NEW_TEXT, (STRING,), header("ranges.h"))
        if isinstance(self.action, Construct) and self.owner is not None:
            made = resolver.object(self.owner)
            return Result(Giving.MADE, (made.lua_out,), made.needs, made)
        if Meaning.STACKED in self.whole:
            return Result(Giving.STACKED, (ANY,), header("calling_state.h"))
        name = length_in(self.whole) if isinstance(function.result, Pointer) else ""
        index = function.index_named(name)
        given = index is not None and index < count
        length = Length(parameter=index) if given else length_named(self.context, function, name)
        result = plan_result(resolver, function, function.result, self.whole, length)
        if is_mutable_reference(function.result) and not (result.crossing and result.crossing.spread):
            result = as_view(resolver, function, result, Meaning.LIGHT in self.whole)
            return self.context.lifetimes.parts.describe_view(function, result)
        referent = referent_of(function.result)
        if referent is function.result or not isinstance(referent, RecordType) or not referent.const:
            return result
        traits = self.context.records[referent.key].traits
        alike = [i for i, one in enumerate(function.parameters) if one.type.spelling == function.result.spelling]
        copyable = traits.copyable and traits.movable and not traits.polymorphic
        return replace(result, copied_up_to=alike[-1]) if alike and copyable else result

    def _chaining(self, arguments: list[Argument]) -> Result | None:
        if self.owner is None or not self.receiver:
            return Result(Giving.SELF) if self.function.kind is FunctionKind.STATIC else None
        alone = not any(one.output for one in arguments)
        return Result(Giving.SELF, (named(self.context.names.type_name(self.owner)),) * alone)

    def _cuts(self, arguments: list[Argument]) -> frozenset[int]:
        if problem := self._problem_with(len(arguments)):
            raise not_compiling(problem)
        cuts: list[int] = []
        length = self.function.index_named(length_in(self.whole))
        for index in reversed(range(len(arguments))):
            if not self.function.parameters[index].has_default or self._awaits(arguments) or index == length:
                break
            if arguments[index].position:
                if _depend_on(arguments[:index], index) or self._problem_with(index):
                    break
                cuts.append(index)
        return frozenset(cuts)

    def _problem_with(self, count: int) -> str:
        function, action = self.function, self.action
        if isinstance(action, CallProtected) or (isinstance(action, Construct) and action.subclass):
            return ""  # no question could name generated code
        in_template = self.owner is not None and "<" in self.owner.key
        indirect = function.hidden_friend or function.inherited_from or function.instance_name or function.deduced_from
        by_syntax = (isinstance(action, Operate) and action.tests) or (
            isinstance(action, AssignElement) and action.rivals
        )
        doubtful = by_syntax or in_template or indirect or self._is_ambiguous(count)
        return self.context.error_in(CanCall(function, action, self.receiver, count)) if doubtful else ""

    def _awaits(self, arguments: list[Argument]) -> bool:
        completion = completion_of(self.function) if Meaning.AWAIT in self.whole else None
        whole = len(arguments) == len(self.function.parameters) and not isinstance(self.action, Construct)
        return completion is not None and is_void(completion.result) and whole

    def _traits(self, arguments: list[Argument], has_cuts: bool) -> Trait:
        function = self.function
        defaulted = function.parameters if has_cuts or len(arguments) < len(function.parameters) else ()
        temporaries = any(one.has_default and isinstance(referent_of(one.type), RecordType) for one in defaulted)
        traits = {
            Trait.METHOD: function.has_self,
            Trait.CONST: function.has_self and function.const,
            Trait.STATIC: function.kind is FunctionKind.STATIC and self._takes_class_table(),
            Trait.CONSTRUCTOR: isinstance(self.action, Construct),
            Trait.VIRTUAL: function.virtual,
            Trait.NO_UNWIND: function.noexcept or Meaning.NO_UNWIND in self.whole,
            Trait.AWAIT: self._awaits(arguments),
            Trait.IMPLICIT: bool(implicit_source(function)) and bool(arguments) and arguments[0].position == 1,
            Trait.HOLDS_OBJECTS: temporaries or any(map(_has_destructor, arguments)),
            Trait.COPIES_CONTAINERS: any("views.h" in one.needs.headers for one in arguments)
            and self.context.rules.copies_containers(function),
            Trait.LENIENT: self.context.settings.lenient_arguments,
        }
        return Trait.those(traits)


def _depend_on(arguments: Sequence[Argument], first: int) -> bool:
    """Whether any is the length or user data of a parameter from `first` on."""
    return any(one.partner is not None and one.partner >= first for one in arguments)


def _has_destructor(argument: Argument) -> bool:
    """Whether the call is given a temporary that has one."""
    crossing = argument.crossing
    if crossing is None or crossing.is_plain() or argument.passing is Passing.ELEMENTS:
        return False
    if crossing.kind is Kind.OBJECT and crossing.record is not None:
        by_reference = isinstance(argument.type, Reference) and not argument.type.rvalue
        return not by_reference and not crossing.record.traits.trivially_copyable
    return not isinstance(argument.type, Reference)

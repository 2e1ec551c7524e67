"""Turns one C++ function into the wrapper that calls it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from genbindings.model.api import CallStyle, Signature, Value
from genbindings.model.declarations import Function, FunctionKind, Record
from genbindings.model.settings import Meaning
from genbindings.model.types import Array, FunctionType, Pointer, RecordType, Reference, Type
from genbindings.plan.arguments import Argument
from genbindings.plan.context import Context, has_self, origin_of
from genbindings.plan.conversion import NOTHING, Kind, Needs, Unbindable, combined, not_compiling
from genbindings.plan.keeping import Keeping, may_copy_keeper, plan_keeping
from genbindings.plan.resolver import implicit_source
from genbindings.plan.results import VALUE, Outcome, length_expression, plan_outcome
from genbindings.plan.ruled_arguments import ArgumentPlanner
from genbindings.plan.rules import RESULT, SELF
from genbindings.plan.type_queries import decayed, is_char, is_small, is_void, referent_of, with_const

_MOST_PARAMETERS = 100


@dataclass(frozen=True)
class Bound:
    """One overload, before it has a Lua name."""

    function: Function
    lines: tuple[str, ...]
    least: int
    matchers: tuple[str, ...]
    flags: tuple[str, ...]
    signature: Signature
    needs: Needs
    notes: tuple[str, ...] = ()

    def parameter_list(self) -> str:
        listed = (f"{one.name}{'?' * one.optional}: {one.type}" for one in self.signature.parameters)
        return f"({', '.join(listed)})"


@dataclass(frozen=True)
class Reading:
    """A way to read an argument other than by its parameter's type."""

    matcher: str
    expression: str
    needs: Needs = NOTHING


@dataclass(frozen=True)
class Variation:
    """Ways in which a wrapper may differ from a plain call."""

    call: str = ""  # replaces the callee: a format with the arguments as {0}, {1}...
    creates: str = ""  # the generated subclass that a constructor makes
    through: str = ""  # the subclass as which an inherited method's object arrives
    doubtful: bool = False  # the compiler has to be asked
    trusted: bool = False  # the call is to generated code, which no check could name
    opening: tuple[str, ...] = ()  # lines that come before all reads
    first: Reading | None = None  # of the first argument
    outcome: Outcome | None = None  # replaces what the result type says


PLAIN = Variation()


def bind_function(
    context: Context, function: Function, siblings: Sequence[Function] = (), variation: Variation = PLAIN
) -> Bound:
    """`siblings` are all functions of its name and scope, which C++ chooses among."""
    return _WrapperBuilder(context, function, [one for one in siblings if one is not function], variation).build()


class _WrapperBuilder:
    def __init__(self, context: Context, function: Function, rivals: list[Function], variation: Variation) -> None:
        self.context = context
        self.function = function
        self.rivals = rivals
        self.variation = variation
        self.owner: Record | None = context.records.get(function.parent)
        self.said = context.rules.meanings(function)
        self.whole = self.said.get(RESULT, {})
        self.constructs = function.kind is FunctionKind.CONSTRUCTOR
        self.notes: list[str] = []
        exact = any(
            rival.is_template or any(isinstance(one.type, Reference) for one in rival.parameters) for rival in rivals
        )
        self.planner = ArgumentPlanner(context, function, self.said, exact and self._has_lookalike())

    def build(self) -> Bound:
        self._refuse_the_impossible()
        arguments = self._arguments()
        outcome = self._outcome(arguments)
        cuts = self._cuts(arguments)
        keeping = plan_keeping(self.context, self.function, arguments, self.said)
        least = self._least(arguments, cuts)
        arrives_as = "const " * self.function.const + self.variation.through if self.variation.through else ""
        declared = f"{self._self_type()}&" if arrives_as else "auto&"
        lines = list(self.variation.opening)
        for index, argument in enumerate(arguments):
            if index in cuts:
                test = f"call.count < {argument.position}" if argument.nullable else f"call.omits({argument.position})"
                body = self._call(arguments[:index], outcome, keeping)
                lines += [f"if ({test}) {body[0]}"] if len(body) == 1 else [f"if ({test}) {{", *_indented(body), "}"]
            lines += (
                [argument.optional_read] if argument.optional_read and argument.position > least else argument.reads
            )
        lines += self._call(arguments, outcome, keeping)
        if has_self(self.function):
            _declare_self(lines, f"{declared} self = call.self<{arrives_as or self._self_type()}>();")
        passed = [argument for argument in arguments if argument.value is not None]
        awaits = self._awaits(arguments)
        return Bound(
            self.function,
            tuple(lines),
            min(least, len(passed) - awaits),
            tuple(argument.matcher for argument in passed),
            self._flags(arguments, outcome, bool(cuts), awaits),
            self._signature(arguments, outcome, least),
            combined([outcome.needs, *(argument.needs for argument in arguments)]),
            (*self.notes, *keeping.notes, *filter(None, [outcome.note])),
        )

    def _refuse_the_impossible(self) -> None:
        function, scope = self.function, self.context.rule_scope(self.function)
        if function.is_template:
            name = (
                f"{function.parent}::{function.name}"
                if function.parent
                else "::".join([*function.namespaces, function.name])
            )
            instance = f"new={function.parent}(PARAMETER_TYPES)" if self.constructs else f"LUA_NAME={name}<ARGUMENTS>"
            raise Unbindable("it is a template", "a template", fix=f"templates = {instance}")
        if function.uncallable:
            raise Unbindable(function.uncallable, "a function that cannot be called")
        if function.undefined:
            raise Unbindable("neither the headers nor the libraries define it", "an undefined function")
        if function.ref_qualifier == "&&":
            raise Unbindable("it is callable only on an expiring object", "")
        if not function.callee or len(function.parameters) > _MOST_PARAMETERS:
            raise Unbindable("generated code cannot call it", "a private type")
        if function.variadic and not self._is_printf():
            fix = f"printf_like = {scope}::[{re.escape(function.name)}]" if self._has_format() else ""
            raise Unbindable("it takes varargs", "varargs", fix=fix)

    def _has_format(self) -> bool:
        last = self.function.parameters[-1].type if self.function.parameters else None
        return isinstance(last, Pointer) and is_char(last.pointee) and last.pointee.const

    def _is_printf(self) -> bool:
        return self.function.variadic and Meaning.PRINTF in self.whole and self._has_format()

    def _has_lookalike(self) -> bool:
        return any(rival.is_template for rival in self.rivals) or any(
            self._is_ambiguous(count, ignore_const=True) for count in range(1, len(self.function.parameters) + 1)
        )

    def _is_ambiguous(self, count: int, ignore_const: bool = False) -> bool:
        """Whether a rival takes the same first `count` arguments just as well, as far as can be told here."""
        own = [decayed(one.type) for one in self.function.parameters[:count]]
        for rival in self.rivals:
            required = sum(not one.has_default for one in rival.parameters)
            comparable = (
                ignore_const or rival.const == self.function.const or not (has_self(rival) and has_self(self.function))
            )
            fits = not rival.is_template and required <= count <= len(rival.parameters)
            if comparable and fits and own == [decayed(one.type) for one in rival.parameters[:count]]:
                return True
        return False

    def _arguments(self) -> list[Argument]:
        arguments: list[Argument] = []
        if self._is_printf():
            self.said.setdefault(len(self.function.parameters) - 1, {})[Meaning.NOT_NULL] = ""
        for index, parameter in enumerate(self.function.parameters):
            try:
                arguments.append(self.planner.plan(index))
            except Unbindable as problem:
                if not parameter.has_default or any(one.needs_parameter >= index for one in arguments):
                    raise
                self.notes.append(f"bound without {problem.reason}" + (f"; {problem.fix}" if problem.fix else ""))
                break
        if self._is_printf():
            arguments[-1].expression = f'"%s", {arguments[-1].expression}'
        if first := self.variation.first:
            reads = [f"auto&& {self.planner.locals[0]} = {first.expression};"]
            needs = arguments[0].needs | first.needs
            arguments[0] = replace(arguments[0], reads=reads, matcher=first.matcher, needs=needs)
        return arguments

    def _outcome(self, arguments: list[Argument]) -> Outcome:
        if self.variation.outcome is not None:
            return self.variation.outcome
        if self.constructs:
            assert self.owner is not None
            made = self.context.resolver.object(self.owner)
            push = "object->genbindingsOverrider.adopt(call)" if self.variation.creates else "call.adopt()"
            return Outcome(push, (made.lua_out,), made.needs, constructs=self.variation.creates or made.cpp)
        length = self.whole.get(Meaning.ARRAY) or self.whole.get(Meaning.BYTES) or ""
        if not isinstance(self.function.result, Pointer):
            length = ""
        elif (index := self.planner.index_named(length)) is not None and index < len(arguments):
            length = self.planner.locals[index]
        elif length:
            length = length_expression(self.context, self.function, length)
            if length.startswith("self.") and not has_self(self.function):
                length = f"{self.function.callee.rpartition('::')[0]}::{length.removeprefix('self.')}"
        return plan_outcome(self.context, self.function, self.function.result, self.whole, length)

    def _cuts(self, arguments: list[Argument]) -> list[int]:
        """The parameters before which the call may end, leaving the rest to their defaults."""
        if problem := self._problem_with(len(arguments)):
            raise not_compiling(problem)
        cuts: list[int] = []
        named = self.planner.index_named(self.whole.get(Meaning.ARRAY) or self.whole.get(Meaning.BYTES) or "")
        for index in reversed(range(len(arguments))):
            if not self.function.parameters[index].has_default or self._awaits(arguments) or index == named:
                break
            if arguments[index].position:
                if any(one.needs_parameter >= index for one in arguments[:index]) or self._problem_with(index):
                    break
                cuts.append(index)
        return cuts

    def _problem_with(self, count: int) -> str:
        function = self.function
        in_template = self.owner is not None and "<" in self.owner.key
        indirect = function.hidden_friend or function.inherited_from or function.instance_name
        if (
            self.variation.creates
            or self.variation.trusted
            or not (self.variation.doubtful or in_template or indirect or self._is_ambiguous(count))
        ):
            return ""
        types = [_passed_as(one.type) for one in function.parameters[:count]]
        declared = [f"{self._self_type()}& self"] if has_self(function) else []
        declared += [f"{t} a{i}" for i, t in enumerate(types)]
        call = self._expression([f"static_cast<{t}>(a{i})" for i, t in enumerate(types)])
        if self.constructs:
            call = f"::new (static_cast<void*>(nullptr)) {call}"
        return self.context.error_in(f"inline void @({', '.join(declared)}) {{ (void)({call}); }}")

    def _self_type(self) -> str:
        assert self.owner is not None
        return f"{'const ' * self.function.const}{self.owner.spelling}"

    def _expression(self, expressions: list[str]) -> str:
        if self.variation.call:
            return self.variation.call.format(*expressions)
        callee = self.variation.creates or self.function.callee
        callee = f"{'self.' * has_self(self.function)}{callee}"
        if self.function.name in self.context.declarations.macros and not (
            self.constructs or self.function.hidden_friend
        ):
            callee = f"({callee})"
        return f"{callee}({', '.join(expressions)})"

    def _call(self, arguments: list[Argument], outcome: Outcome, keeping: Keeping) -> list[str]:
        keeps = keeping.lines
        moving = [one for one in arguments if one.last_reads]
        lines = [f"gb::rehearse<{one.matcher}>(call, {one.position});" for one in moving]
        rules = [line for index in (SELF, *range(len(arguments))) for line in keeps.get(index, ())]
        # A setter that falls back on its default has replaced its value all the same.
        rules += [
            line for index, later in keeps.items() if index >= len(arguments) for line in later if "Latest" in line
        ]
        call = self._expression([argument.expression for argument in arguments])
        if not outcome.constructs:
            lines += [*rules, *(line for one in moving for line in one.last_reads)]
            if outcome.new_text and self._view_source(arguments) is None and not any(one.outputs for one in arguments):
                return [*lines, f"::new (call.textStorage()) std::string({call});", "return call.adoptText();"]
            lines += [outcome.statement.replace(VALUE, call)] if outcome.statement else []
            lines += [] if outcome.push else [f"{call};"]
        else:
            memory = f"call.storage<{outcome.constructs}>()"
            if self.constructs and self.owner is not None and self.context.resolver.has_pointers(self.owner):
                memory = f"gb::zeroed({memory}, sizeof({outcome.constructs}))"
            if rules or moving:  # what can fail comes before objects are taken, and a keeper exists before it keeps
                allocate = [f"void* memory = {memory};"]
                lines += allocate + rules if self.constructs else rules + allocate
                lines += [line for one in moving for line in one.last_reads]
                memory = "memory"
            made = call if self.constructs else f"{outcome.constructs}({call})"
            lines.append(f"{'auto* object = ' * bool(self.variation.creates)}::new ({memory}) {made};")
        if outcome.push == f"call.result({VALUE})" and self._may_return_default(len(arguments)):
            call = f"static_cast<{referent_of(self.function.result).spelling}>({call})"
        return lines + self._return(arguments, outcome.push.replace(VALUE, call), keeping)

    def _may_return_default(self, count: int) -> bool:
        """Whether the result may refer to a default argument, which dies with the call and so must be copied."""
        result = self.function.result
        if not (isinstance(result, Reference) and isinstance(result.referent, RecordType) and result.referent.const):
            return False
        traits = self.context.records[result.referent.key].traits
        omitted = [one.type.spelling for one in self.function.parameters[count:]]
        return result.spelling in omitted and traits.copyable and traits.movable and not traits.polymorphic

    def _return(self, arguments: list[Argument], result: str, keeping: Keeping) -> list[str]:
        pushes = [push for argument in arguments for push, _ in argument.outputs]
        source = self._view_source(arguments)
        if result and (pushes or source is not None):
            result = result.replace("call.result(", "call.push(", 1)
        if result and source is not None:
            result = f"call.view({source}, {result})"
        elif result == "call.adopt()" and may_copy_keeper(self.context, self.function):
            result = f"call.keepLikeSelf({result})"
        for position in keeping.by_result if result else ():
            result = f"call.resultKeeps({position}, {result})"
        pushes = [result, *pushes] if result else pushes
        if len(pushes) <= 1:
            return [f"return {pushes[0] if pushes else 'call.pushSelf()' if self._chains() else 0};"]
        room = [f"call.reserveStack({len(pushes) + 8});"] if len(pushes) > 8 else []
        return [
            f"int results = {pushes[0]};",
            *room,
            *(f"results += {push};" for push in pushes[1:]),
            "return results;",
        ]

    def _chains(self) -> bool:
        return self.context.settings.void_returns_self and has_self(self.function)

    def _view_source(self, arguments: list[Argument]) -> int | None:
        for index, argument in enumerate(arguments):
            if Meaning.VIEW in self.said.get(index, {}) and argument.position:
                return argument.position
        return 0 if Meaning.VIEW in self.whole | self.said.get(SELF, {}) and has_self(self.function) else None

    def _least(self, arguments: list[Argument], cuts: list[int]) -> int:
        required = arguments[: min(cuts)] if cuts else arguments
        # An argument that is left out would shift those that follow a cut.
        return max((one.position for one in required if one.position and not one.may_omit), default=0)

    def _completion(self) -> FunctionType | None:
        last = referent_of(self.function.parameters[-1].type) if self.function.parameters else None
        if Meaning.AWAIT not in self.whole or not isinstance(last, RecordType) or last.template != "std::function":
            return None
        return last.arguments[0] if isinstance(last.arguments[0], FunctionType) else None

    def _awaits(self, arguments: list[Argument]) -> bool:
        completion = self._completion()
        whole = len(arguments) == len(self.function.parameters) and not self.constructs
        return completion is not None and is_void(completion.result) and whole

    def _flags(self, arguments: list[Argument], outcome: Outcome, has_cuts: bool, awaits: bool) -> tuple[str, ...]:
        function = self.function
        calls_back = any(one.conversion and one.conversion.kind is Kind.FUNCTION for one in arguments)
        escapes = outcome.borrows or calls_back or self._view_source(arguments) is not None
        defaulted = function.parameters if has_cuts or len(arguments) < len(function.parameters) else ()
        temporaries = any(one.has_default and isinstance(referent_of(one.type), RecordType) for one in defaulted)
        is_method = has_self(function)
        flags = {
            "kMethod": is_method,
            "kConst": is_method and function.const,
            "kStatic": function.kind is FunctionKind.STATIC,
            "kConstructor": self.constructs,
            "kSelfEscapes": is_method
            and self.owner is not None
            and is_small(self.owner)
            and (escapes or not function.const),
            "kArgumentsEscape": escapes
            and any(one.conversion and one.conversion.kind is Kind.OBJECT for one in arguments),
            "kVirtual": function.virtual,
            "kNoUnwind": function.noexcept or Meaning.NO_UNWIND in self.whole,
            "kAwait": awaits,
            "kImplicit": bool(implicit_source(function)) and bool(arguments) and arguments[0].position == 1,
            "kHoldsObjects": temporaries or any(one.holds_object for one in arguments),
            "kLenient": self.context.settings.lenient_arguments,
        }
        return tuple(name for name, is_set in flags.items() if is_set)

    def _signature(self, arguments: list[Argument], outcome: Outcome, least: int) -> Signature:
        parameters = tuple(replace(one.value, optional=one.position > least) for one in arguments if one.value)
        results = [Value("", lua_type) for lua_type in outcome.lua_types]
        results += [value for argument in arguments for _, value in argument.outputs]
        if not results and self._chains() and self.owner is not None:
            results = [Value("", self.context.names.type_name(self.owner))]
        style = {FunctionKind.FREE: CallStyle.FUNCTION}.get(self.function.kind, CallStyle.STATIC)
        return Signature(
            CallStyle.METHOD if has_self(self.function) else style, parameters, tuple(results), origin_of(self.function)
        )


def awaiting_signature(context: Context, bound: Bound) -> Signature:
    """The same call without its callback, which returns the callback's arguments."""
    callback = referent_of(bound.function.parameters[-1].type)
    assert isinstance(callback, RecordType) and isinstance(callback.arguments[0], FunctionType)
    types = [context.resolver.resolve(referent_of(one), light=True).lua_out for one in callback.arguments[0].parameters]
    results = tuple(Value("", lua_type) for lua_type in types)
    return replace(bound.signature, parameters=bound.signature.parameters[:-1], results=results, awaits=True)


def _passed_as(cpp_type: Type) -> str:
    if isinstance(cpp_type, Array):
        return (
            f"std::decay_t<{cpp_type.spelling}>"
            if isinstance(cpp_type.element, Array)
            else f"{with_const(cpp_type.element)}*"
        )
    return cpp_type.spelling if isinstance(cpp_type, Reference) else f"{cpp_type.spelling}&&"


def _declare_self(lines: list[str], declaration: str) -> None:
    """As late as can be, so that it takes no register while the arguments are read."""
    position = next((index for index, line in enumerate(lines) if re.search(r"\bself\b", line)), 0)
    while position > 0 and lines[position].startswith(" "):
        position -= 1
    lines.insert(position, declaration)


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]

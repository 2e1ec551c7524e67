"""Prints the body of the wrapper for a binding, or for a variable."""

from dataclasses import replace

from genbindings.emit.cpp import parts
from genbindings.emit.cpp.arguments import ArgumentPrinter, local_names
from genbindings.emit.cpp.checks import checks, uses_self
from genbindings.emit.cpp.components import class_parameter, component_checks, following
from genbindings.emit.cpp.effects import EffectPrinter
from genbindings.emit.cpp.old_calls import around_making, converts_nil
from genbindings.emit.cpp.results import length_of, pushing
from genbindings.emit.cpp.syntax import call_expression, converted
from genbindings.emit.cpp.upkeep import action_of, upkeep_statements
from genbindings.model.binding import (
    Accessors,
    Binding,
    CallProtected,
    Construct,
    Fill,
    Giving,
    Iterate,
    Passing,
    Storing,
    ThroughBase,
)
from genbindings.model.crossing import Kind
from genbindings.model.effects import SELF, Borrow, NoUnwind, RefuseNil
from genbindings.model.parts import Take
from genbindings.model.type_queries import referent_of
from genbindings.model.types import Array

_SURE_STACK_SLOTS = 8


class WrapperPrinter:
    def __init__(self, binding: Binding) -> None:
        self._binding = binding
        self._names = local_names(binding.function)
        self._codes = [ArgumentPrinter(binding, index, self._names).code() for index in range(len(binding.arguments))]
        self._undeclared = binding.receiver
        constructs = isinstance(binding.action, Construct)
        self._effects = EffectPrinter(binding.effects, self._position, constructs)

    def matchers(self) -> list[str]:
        own = [code.matcher for code, one in zip(self._codes, self._binding.arguments, strict=True) if one.value]
        own = class_parameter(self._binding) + own
        return [f"{flat.full_spelling}&", *own] if (flat := self._binding.flat) else own

    def lines(self) -> list[str]:
        through_view = isinstance(action := self._binding.action, ThroughBase) and action.view is not None
        stacks = self._binding.result.giving is Giving.STACKED
        if through_view or stacks or any(one.passing is Passing.STATE for one in self._binding.arguments):
            return ["return gb::lendState(call, [](gb::Call& call) -> int {", *_indented(self._lines()), "});"]
        return self._lines()

    def _lines(self) -> list[str]:
        binding, action = self._binding, self._binding.action
        if isinstance(action, ThroughBase):
            return [*self._self(), f"{action.base.spelling}& base = self;", f"return {_through_base(action)};"]
        if isinstance(action, Fill):
            cpp = binding.function.callee
            made = [f"::new (call.storage<{cpp}>()) {cpp}();", "call.adopt();"]
            return [*made, f"return gb::fillByPosition(call, gb::typeKey<{cpp}>);"]
        lines = list(self._effects.tables())
        lines += [f"gb::takeSelf<{binding.flat.full_spelling}>(call);"] if binding.flat else []
        lines += (f"call.arg<{one}>(1);" for one in class_parameter(binding))
        if isinstance(action, Iterate):
            how = (
                f"iterateByIndex<{action.index.spelling}>" if action.index else f"iterate<{str(action.keyed).lower()}>"
            )
            return [*self._self(), f"return gb::{how}(call, self{parts.for_loop(binding.effects)});"]
        if isinstance(action, CallProtected):
            subclass = f"call.arg<{'const ' * binding.function.const}{action.subclass}&>(0)"
            lines += [*self._self(), "static_cast<void>(self);", f"auto& genbindingsSubclass = {subclass};"]
        for index, (argument, code) in enumerate(zip(binding.arguments, self._codes, strict=True)):
            if argument.passing is Passing.POSITION:
                lines += self._self() + ["if (!gb::inSequence(call, self.size())) return 0;"] * (len(self._codes) == 1)
            if index in binding.cuts:
                lines += self._self()
                test = ("call.count < {}" if converts_nil(binding, index) else "call.omits({})").format(
                    argument.position
                )
                body = self._call(index)
                lines += [f"if ({test}) {body[0]}"] if len(body) == 1 else [f"if ({test}) {{", *_indented(body), "}"]
            lines += code.reads
        return lines + self._call(len(self._codes))

    def _self(self) -> list[str]:
        """Declares it where it is first needed, so that it takes no register while the arguments are read."""
        receiver, self._undeclared = self._undeclared, None
        if receiver is None:
            return []
        declared = receiver.type.full_spelling if receiver.arrives_as else "auto"
        return [f"{declared}& self = call.self<{(receiver.arrives_as or receiver.type).full_spelling}>();"]

    def _position(self, subject: int) -> int:
        return 0 if subject == SELF else self._binding.arguments[subject].position

    def _call(self, count: int) -> list[str]:
        binding, result, codes = self._binding, self._binding.result, self._codes[:count]
        given = list(zip(binding.arguments, codes, strict=False))
        in_force = [one for one in binding.effects if one.subject < count]
        rules = [*self._effects.statements(self._names[:count]), *upkeep_statements(binding)]
        lines = [*(self._self() if uses_self(binding) else ()), *checks(binding, self._names, count)]
        if binding.function.component:
            lines += [*self._self(), *component_checks(binding, self._names)]
        lines += [f"gb::rehearse<{code.matcher}>(call, {one.position});" for one, code in given if code.move]
        moves = [code.move for code in codes if code.move]
        lines += parts.refusals(in_force, self._position, self._names[:count], bool(moves))
        moves += parts.statements(in_force, self._position, self._names[:count])
        outputs = [
            parts.around_result(code.push, in_force, self._position, self._names, index)
            for index, (one, code) in enumerate(given)
            if one.output
        ]
        call = call_expression(binding.function, action_of(binding), [code.expression for code in codes])
        alone = not outputs and not any(isinstance(one, Borrow) for one in in_force)
        if result.giving is Giving.MADE:
            made, push = self._construction(call, rules, moves)
            lines += made
        elif push := following(binding, call):
            lines += [*rules, *moves]
        elif result.giving is Giving.NEW_TEXT and alone:
            made = [f"::new (call.textStorage()) std::string({call});", "return call.adoptText();"]
            return [*lines, *rules, *moves, *self._self(), *made]
        else:
            if result.giving is Giving.VALUE and count <= result.copied_up_to:
                call = f"static_cast<{referent_of(binding.function.result).spelling}>({call})"
            if any(isinstance(one, Take) for one in in_force):
                fresh = pushing(replace(result, giving=Giving.FRESH), "result", "")[1]
                taken = f"if (gb_taking.hasLeft(result)) return {self._effects.around_result(fresh, count)};"
                moves, call = [*moves, *self._self(), f"auto* result = {call};", taken], "result"
            statements, push = pushing(result, call, self._length(), alone)
            lines += [*rules, *moves, *self._self(), *statements]
        push = push and self._effects.around_result(push, count)
        push = push and parts.around_result(push, in_force, self._position, self._names)
        return lines + self._return([push, *outputs] if push else outputs)

    def _construction(self, call: str, rules: list[str], moves: list[str]) -> tuple[list[str], str]:
        action, made = self._binding.action, self._binding.result.crossing
        assert made is not None
        constructs, subclass = (True, action.subclass) if isinstance(action, Construct) else (False, "")
        cpp = subclass or made.type.spelling
        memory, lines = f"call.storage<{cpp}>()", []
        if constructs and made.points:
            memory = f"gb::zeroed({memory}, sizeof({cpp}))"
        holds, restores = around_making(self._binding)
        if rules or moves or holds:  # what can fail comes before objects are taken, and a keeper exists before it keeps
            allocate, memory = [f"void* memory = {memory};", *holds], "memory"
            lines = (allocate + rules if constructs else rules + allocate) + moves
        new = f"{'auto* object = ' * bool(subclass)}::new ({memory}) {call if constructs else f'{cpp}({call})'};"
        adopt = "object->genbindingsOverrider.adopt(call)" if subclass else "call.adopt()"
        return [*lines, *self._self(), new, *restores], adopt

    def _length(self) -> str:
        length, function = self._binding.result.length, self._binding.function
        if length.parameter is not None:
            return self._names[length.parameter]
        return length_of(length, "self." if function.has_self else f"{function.callee.rpartition('::')[0]}::")

    def _return(self, pushes: list[str]) -> list[str]:
        if len(pushes) <= 1:
            nothing = "call.pushSelf()" if self._binding.result.giving is Giving.SELF else 0
            return [f"return {pushes[0] if pushes else nothing};"]
        room = [f"call.reserveStack({len(pushes) + _SURE_STACK_SLOTS});"] * (len(pushes) > _SURE_STACK_SLOTS)
        return [
            f"int results = {pushes[0]};",
            *room,
            *(f"results += {push};" for push in pushes[1:]),
            "return results;",
        ]


def _through_base(action: ThroughBase) -> str:
    if action.view is not None:
        return f'gb::throughBase<{str(action.view.readable).lower()}>(call, base, "{action.metamethod}")'
    return f"call.result(base{'.size()' * (action.metamethod == '__len')})"


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def accessor_lines(accessors: Accessors) -> list[list[str]]:
    """The getter's, and the setter's if there is one."""
    owner, result = accessors.owner, accessors.result
    start = [f"auto& self = call.self<{owner.spelling}>();"] if owner else []
    place = "self." * bool(owner) + accessors.variable.expression
    variable, tag = accessors.variable, accessors.tag
    if variable.is_macro:
        start, place = [f"static const auto value = {place};"], "value"
    elif "packed.h" in result.needs.headers:
        place = f"gb::unaligned<decltype({place})>(&{place})"
    statements, push = pushing(result, place, length_of(result.length))
    if tag is not None:
        tests = (f"static_cast<long long>(self.{tag.field}) != {value}" for value in tag.values)
        statements.insert(0, f"if ({' && '.join(tests)}) return call.push(nullptr);")
    getter = [*start, *statements, f"return {parts.around_result(push, accessors.effects, lambda _: 0)};"]
    if variable.is_macro:
        return [[f"#ifdef {variable.name}", *getter, "#else", "return call.push(nullptr);", "#endif"]]
    start += [f"gb::beforeAssigning(call, {place});"] * (result.view is not None)
    return [getter, [*start, *_storing(accessors, place), "return 0;"]] if accessors.storing else [getter]


def _storing(accessors: Accessors, place: str) -> list[str]:
    cpp_type, stored = referent_of(accessors.variable.type), accessors.stored
    if stored is None:
        if isinstance(cpp_type, Array):
            return [f"gb::assignText(call, {place}, {cpp_type.length});"]
        return [f"{place} = static_cast<{cpp_type.spelling}>(call.arg<gb::LightPointer>(1).value);"]
    cpp = converted(stored.type)
    read = f"call.arg<{f'const {cpp}&' if stored.kind is Kind.OBJECT else cpp}>(1)"
    if accessors.storing is Storing.BITS:
        return [f"{place} = gb::bitField<{cpp}>(call, {accessors.variable.bits});"]
    disturbs = list(parts.statements(accessors.effects, lambda _: 0))
    if accessors.storing is Storing.MOVED:
        unused, gone = (
            f"gb::requireUnused(call, gb::addressIn({place}));",
            f"gb::objectDestroyed(call.L, gb::addressIn({place}));",
        )
        return [unused, f"auto& value = {read};", gone, *disturbs, f"{place} = std::move(value);"]
    kinds, printer = set(map(type, accessors.effects)), EffectPrinter(accessors.effects, lambda _: 1)
    guard = ["call.refuseNil(1);"] * (RefuseNil in kinds)
    rules = [*printer.statements(["value"]), *["gb::noUnwind(value);"] * (NoUnwind in kinds)]
    rules += disturbs
    owned = stored.kind in (Kind.COPIED, Kind.FUNCTION)
    if not rules and not owned:
        return [*guard, f"{place} = {read};"]
    assignment = f"{place} = {'std::move(value)' if owned else 'value'};"
    if isinstance(accessors.variable.type, Array):
        assignment = f"gb::assignArray({place}, value.items);"
    return [*printer.tables(), *guard, f"auto&& value = {read};", *rules, assignment]

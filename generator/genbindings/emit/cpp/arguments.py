"""Prints how a wrapper reads each argument, passes it on, and pushes what comes back in it."""

import re
from dataclasses import dataclass, field

from genbindings.emit.cpp.syntax import converted
from genbindings.model.binding import Argument, Binding, Giving, Passing
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import Crossing
from genbindings.model.declarations import Function, FunctionKind
from genbindings.model.effects import CheckLength, EscapeFormat, KeepThread, NoUnwind, Outlast, RefuseNil
from genbindings.model.type_queries import is_c_string, is_char, is_mutable_reference, pointee_of, referent_of
from genbindings.model.types import Array, FunctionType, Reference, Type

_RESERVED = frozenset(
    {"call", "self", "gb", "std", "result", "results", "memory", "stream", "effects", "resultEffects"}
)


@dataclass
class Code:
    expression: str
    matcher: str = ""  # the type by which overloads are ranked
    reads: list[str] = field(default_factory=list)
    move: str = ""  # takes objects from Lua, so it follows all other reads
    push: str = ""


def local_names(function: Function) -> list[str]:
    """The parameters' own names, unless one would hide something that the wrapper needs."""
    types = " ".join(one.type.spelling for one in function.parameters) + " " + function.result.spelling
    friend = function.kind is FunctionKind.FREE and function.hidden_friend
    taken = set(_RESERVED) | set(re.findall(r"(?<![:\w])\w+", types)) | ({function.name} if friend else set())
    names = []
    for index, parameter in enumerate(function.parameters):
        name = parameter.name or f"argument{index + 1}"
        while name in taken:
            name += "Argument"
        taken.add(name)
        names.append(name)
    return names


class ArgumentPrinter:
    def __init__(self, binding: Binding, index: int, names: list[str]) -> None:
        self._binding = binding
        self._declared = binding.function.parameters[index].type
        self._names = names
        self._argument = binding.arguments[index]
        self._name, self._position = names[index], self._argument.position
        self._effects = {type(one): one for one in binding.effects if one.subject == index}
        self._has_length = any(isinstance(one, CheckLength) and one.pointer == index for one in binding.effects)

    def code(self) -> Code:
        code = self._code(self._argument)
        if EscapeFormat in self._effects:
            code.reads.insert(0, f"gb::escapeFormat(call, {self._position});")
        if KeepThread in self._effects:
            code.reads.append("gb::keepThread(call);")
        if NoUnwind in self._effects:
            code.reads.append(f"gb::noUnwind({self._name});")
        if family_of(span := referent_of(self._declared)) is Family.SPAN:
            dynamic = self._argument.passing is Passing.ELEMENTS
            inside = f"{self._name}.begin(), {self._name}.size" if dynamic else f"{self._name}.items"
            code.expression = f"{span.spelling}({inside})"
        code.expression = '"%s", ' * self._argument.is_format + code.expression
        return code

    def _code(self, argument: Argument) -> Code:
        name, position, target = self._name, self._position, argument.target or argument.type
        match argument.passing, argument.crossing, argument.element:
            case Passing.VALUE | Passing.LENT | Passing.OWNED, Crossing() as crossing, _:
                return self._value(crossing)
            case Passing.OBJECT | Passing.COPY | Passing.CONSUMED, Crossing() as crossing, _:
                return self._object(crossing.type.spelling)
            case Passing.POSITION, Crossing() as crossing, _:
                read = f"auto&& {name} = gb::sequenceIndex<{referent_of(argument.type).spelling}>(call, self.size());"
                return Code(self._value(crossing).expression, "std::int64_t", [read])
            case Passing.IN_OUT | Passing.OUT, _, Crossing() as element:
                return self._place(target, converted(element.type))
            case Passing.ELEMENTS, _, Crossing() as element:
                return self._same_length(self._elements(target, converted(element.type)))
            case Passing.BYTES, _, _:
                return self._same_length(self._bytes(target))
            case Passing.UNREAD, _, _:
                return Code("", "gb::AnyValue")
            case Passing.LIGHT, _, _:
                cpp = self._screened("gb::LightPointer")
                read = f"auto {name} = call.arg<{cpp}>({position});"
                return Code(f"static_cast<{target.full_spelling}*>({name}.value)", cpp, [read])
            case Passing.C_CALLBACK, _, _ if isinstance(target, FunctionType):
                signature = f"{target.result.full_spelling}({', '.join(one.spelling for one in target.parameters)})"
                read = f"const gb::CCallback<{argument.count}, {signature}> {name}(call, {position});"
                cpp = self._screened("gb::AnyFunction")
                screen = [f"call.arg<{cpp}>({position});"] * (RefuseNil in self._effects)
                return Code(f"{name}.function", cpp, [*screen, read])
        return Code(self._supplied(argument))

    def _supplied(self, argument: Argument) -> str:
        if argument.passing is Passing.STATE:
            return "gb::LentStack(call).L" if self._binding.result.giving is Giving.MADE else "call.L"
        assert argument.partner is not None
        source, cpp = self._names[argument.partner], referent_of(argument.type).spelling
        if argument.passing is Passing.USER_DATA:
            return f"{source}.userData"
        if argument.passing is Passing.END:
            return f"reinterpret_cast<{cpp}>({source}.data() + {source}.size())"
        is_view = _is_view(self._binding.arguments[argument.partner])
        return f"gb::lengthOf<{cpp}>(call, {source})" if is_view else f"{source}.length<{cpp}>(call)"

    def _screened(self, cpp: str) -> str:
        refusal = self._effects.get(RefuseNil)
        return f"gb::{'NoNil' if refusal.takes_null else 'NoNull'}<{cpp}>" if isinstance(refusal, RefuseNil) else cpp

    def _lasting(self, read: str, how: str = "lasting") -> str:
        if not isinstance(effect := self._effects.get(Outlast), Outlast):
            return read
        return f"gb::{how}{'<true>' * effect.boxed}(call, {self._position}, {read})"

    def _value(self, crossing: Crossing) -> Code:
        argument, name, cpp = self._argument, self._name, converted(crossing.type)
        if argument.passing is Passing.LENT:
            cpp, expression = f"gb::Lent<{cpp}>", f"std::as_const({name}.pointer)"
        elif argument.passing is Passing.OWNED and (pointee := pointee_of(crossing.type)):
            cpp, expression = f"gb::Owned<{pointee.full_spelling}>", f"{name}.pointer"
        elif isinstance(referent_of(argument.type), Array):
            expression = f"std::as_const({name}).items"
        elif isinstance(argument.type, Reference) and not argument.type.rvalue:
            expression = f"std::as_const({name})" if argument.exact else name
        else:
            moved = not crossing.is_plain() or argument.exact or isinstance(argument.type, Reference)
            expression = f"std::move({name})" if moved else name
        cpp = self._screened(cpp)
        if argument.takes_table and crossing.record:
            cpp = f"gb::OrTable<{crossing.record.spelling}, {cpp}>"
        if self._has_length and is_c_string(crossing.type):
            cpp = f"gb::Sized<{cpp}>"
        declared = "auto" if crossing.is_plain() and Outlast not in self._effects else "auto&&"
        read = f"{declared} {name} = {self._lasting(f'call.arg<{cpp}>({self._position})')};"
        return Code(expression, cpp, move=read) if crossing.moves else Code(expression, cpp, [read])

    def _object(self, cpp: str) -> Code:
        name, passing = self._name, self._argument.passing
        if passing is Passing.CONSUMED:
            return Code(f"std::move({name})", cpp, [f"auto& {name} = gb::consume<{cpp}>(call, {self._position});"])
        matcher = f"{cpp}&" if is_mutable_reference(self._argument.type) else f"const {cpp}&"
        read = f"auto& {name} = {self._lasting(f'call.arg<{matcher}>({self._position})', 'lastingObject')};"
        return Code(f"static_cast<{cpp}>({name})" if passing is Passing.COPY else name, matcher, [read])

    def _place(self, target: Type, cpp: str) -> Code:
        argument, name, position = self._argument, self._name, self._position
        expression = f"{name}.items" if isinstance(target, Array) else name
        if target is pointee_of(argument.type):
            expression = (
                f"std::addressof(std::as_const({expression}))" if target.const else f"std::addressof({expression})"
            )
        if argument.nullable:
            read = f"auto* {name} = gb::inputOrNull<{cpp}>(call, {position});"
            push = f"({name} != nullptr ? gb::pushOutput(call, *{name}) : call.push(nullptr))"
            return Code(f"static_cast<{target.full_spelling}*>({name})", f"std::optional<{cpp}>", [read], push=push)
        if argument.passing is Passing.OUT:
            read = f"gb::output<{cpp}>(call)"
        elif argument.may_omit and position > self._binding.least - bool(self._binding.flat):
            read = f"gb::inputOrDefault<{cpp}>(call, {position})"
        else:
            read = self._lasting(f"gb::input<{cpp}>(call, {position})")
        pushed = f"std::as_const({name})" if Outlast in self._effects else name
        return Code(expression, cpp, [f"auto& {name} = {read};"], push=f"gb::pushOutput(call, {pushed})")

    def _elements(self, target: Type, cpp: str) -> Code:
        name, matcher = self._name, "int" if self._argument.filled else f"gb::Buffer<{cpp}>"
        read = f"call.arg<{matcher}>({self._position})"
        read = f"gb::outputBuffer<{cpp}>(call, {self._position})" if self._argument.filled else read
        expression = f"static_cast<{target.full_spelling}*>({name}.begin())"
        return Code(expression, matcher, [f"auto& {name} = {self._lasting(read)};"], push=f"call.push({name})")

    def _bytes(self, target: Type) -> Code:
        argument, name, position = self._argument, self._name, self._position
        if target.const:
            read = f"auto {name} = call.arg<std::string_view>({position});"
        elif not position:
            read = f"auto& {name} = gb::fixedBytes(call, {argument.count});"
        else:
            how = "outputBuffer<char>" if argument.filled else "byteBuffer"
            read = f"auto& {name} = {self._lasting(f'gb::{how}(call, {position})')};"
        expression = f"reinterpret_cast<{target.full_spelling}*>({name}.{'data' if target.const else 'begin'}())"
        # What C++ writes to plain characters ends at a NUL.
        push = f"call.push({'gb::textIn' if is_char(target) else 'std::string_view'}({name}.begin(), {name}.size))"
        code = Code(expression, "int" if argument.filled else "std::string_view", [read], push=push)
        if argument.count is not None and position:
            code.reads.append(f"gb::requireLength(call, {position}, {buffer_size(argument, name)}, {argument.count});")
        return code

    def _same_length(self, code: Code) -> Code:
        if (first := self._argument.partner) is not None:
            sizes = (
                buffer_size(self._argument, self._name),
                buffer_size(self._binding.arguments[first], self._names[first]),
            )
            code.reads.append(f"gb::requireSameLength(call, {self._position}, {', '.join(sizes)});")
        return code


def _is_view(buffer: Argument) -> bool:
    return buffer.passing is Passing.BYTES and buffer.output is None


def buffer_size(buffer: Argument, name: str) -> str:
    return f"{name}.size()" if _is_view(buffer) else f"{name}.size"

"""How each parameter gets its value from Lua, and what comes back from it."""

import re
from dataclasses import dataclass, field

from genbindings.model.api import Value
from genbindings.model.declarations import Function, FunctionKind, Parameter
from genbindings.model.settings import Meaning
from genbindings.model.types import Array, Builtin, FunctionType, Pointer, RecordType, Reference, Type
from genbindings.plan.context import Context
from genbindings.plan.conversion import NOTHING, Conversion, Kind, Needs, Unbindable, header, list_of, or_nil
from genbindings.plan.names import lua_name
from genbindings.plan.resolver import (
    LIGHT,
    innermost,
    is_char,
    is_integer,
    is_mutable_reference,
    is_void,
    referent_of,
    with_const,
)
from genbindings.plan.rules import RESULT, Meanings

_RESERVED = frozenset({"call", "self", "gb", "std", "result", "results", "memory", "stream"})


@dataclass
class Argument:
    """One C++ parameter. `position` is its place among the Lua arguments, or 0 if a script does not pass it."""

    expression: str
    position: int = 0
    reads: list[str] = field(default_factory=list)
    last_reads: list[str] = field(default_factory=list)  # take objects from Lua, so they follow all other reads
    value: Value | None = None
    matcher: str = ""
    conversion: Conversion | None = None
    needs: Needs = NOTHING
    nullable: bool = False
    may_omit: bool = False  # if nothing that is required follows
    optional_read: str = ""  # replaces `reads` when it may be omitted
    outputs: list[tuple[str, Value]] = field(default_factory=list)  # an expression that pushes it
    needs_parameter: int = -1  # a later parameter that it cannot be passed without
    holds_object: bool = False


def pointee_of(cpp_type: Type) -> Type | None:
    if isinstance(cpp_type, Pointer):
        return cpp_type.pointee
    return cpp_type.element if isinstance(cpp_type, Array) else None


def is_bytes(cpp_type: Type) -> bool:
    return (
        is_void(cpp_type) or (isinstance(cpp_type, Builtin) and cpp_type.bits == 8) or cpp_type.spelling == "std::byte"
    )


class ArgumentPlanner:
    def __init__(self, context: Context, function: Function, said: dict[int, Meanings], exact: bool) -> None:
        """`exact`: other overloads compete, so each argument must have just the parameter's type."""
        self._context = context
        self._resolver = context.resolver
        self._function = function
        self._said = said
        self._exact = exact
        self._position = 0
        self.locals = _local_names(function)
        self._supplied = self._find_supplied()

    def plan(self, index: int) -> Argument:
        parameter = self._function.parameters[index]
        try:
            argument = self._supplied_argument(index) if index in self._supplied else self._plan(index, parameter)
        except Unbindable as problem:
            raise self._explained(problem, index) from None
        if argument.position:
            self._position = argument.position
        return argument

    def index_named(self, name: str) -> int | None:
        names = [(one.name, f"@{i + 1}") for i, one in enumerate(self._function.parameters)]
        return next((i for i, known in enumerate(names) if name and name in known), None)

    def _explained(self, problem: Unbindable, index: int) -> Unbindable:
        name = self._function.parameters[index].name
        fix = problem.fix
        if problem.hint and not fix:
            item = ":".join(
                filter(None, [re.escape(self._function.name), name or f"@{index + 1}", self._guess(problem, index)])
            )
            fix = f"{problem.hint} = {self._context.rule_scope(self._function)}::[{item}]"
        label = f"parameter {index + 1}" + (f" '{name}'" if name else "")
        return Unbindable(f"{label}: {problem.reason}", problem.blocker, fix=fix)

    def _guess(self, problem: Unbindable, index: int) -> str:
        """The likeliest partner of a pointer, for the suggested rule."""
        for later, parameter in enumerate(self._function.parameters[index + 1 :], index + 1):
            pointee = pointee_of(parameter.type)
            fits = is_integer(parameter.type) if problem.argument == "LENGTH" else pointee and is_void(pointee)
            if problem.argument and fits:
                return parameter.name or f"@{later + 1}"
        return problem.argument

    def _find_supplied(self) -> dict[int, int]:
        """The lengths and user data that follow from another parameter, and that parameter."""
        supplied: dict[int, int] = {}
        for index, meanings in self._said.items():
            for meaning in (Meaning.ARRAY, Meaning.BYTES, Meaning.C_CALLBACK):
                partner = self.index_named(meanings.get(meaning, ""))
                if partner is not None and index >= 0 and partner != index:
                    supplied.setdefault(partner, index)
        return supplied

    def _supplied_argument(self, index: int) -> Argument:
        source = self._supplied[index]
        meanings, name = self._said[source], self.locals[source]
        cpp_type = self._function.parameters[index].type
        if Meaning.C_CALLBACK in meanings:
            expression = f"{name}.userData"
        elif isinstance(cpp_type, Pointer) and is_bytes(cpp_type.pointee) and self._is_input_bytes(source):
            expression = f"reinterpret_cast<{cpp_type.spelling}>({name}.data() + {name}.size())"
        elif not is_integer(referent_of(cpp_type)) or is_mutable_reference(cpp_type):
            raise Unbindable(f"{cpp_type.display} cannot be a length", "a rule that does not fit")
        elif self._is_input_bytes(source):
            expression = f"gb::lengthOf<{referent_of(cpp_type).spelling}>(call, {name})"
        else:
            expression = f"{name}.length<{referent_of(cpp_type).spelling}>(call)"
        return Argument(expression, needs_parameter=source)

    def _is_input_bytes(self, index: int) -> bool:
        pointee = pointee_of(self._function.parameters[index].type)
        return Meaning.BYTES in self._said[index] and pointee is not None and pointee.const

    def _plan(self, index: int, parameter: Parameter) -> Argument:
        meanings, cpp_type = self._said.get(index, {}), parameter.type
        pointee = pointee_of(cpp_type)
        if not cpp_type.spelling and not isinstance(cpp_type, Array):
            self._resolver.resolve(cpp_type)
        if isinstance(pointee, FunctionType) and Meaning.C_CALLBACK in meanings:
            return self._c_callback(index, pointee, meanings)
        if pointee is not None and not pointee.volatile and not isinstance(pointee, FunctionType):
            if Meaning.BYTES in meanings and is_bytes(pointee):
                return self._bytes(index, pointee, meanings)
            if Meaning.ARRAY in meanings and not is_void(pointee):
                return self._array(index, pointee, meanings)
            if Meaning.LIGHT in meanings and self._is_opaque(cpp_type) and pointee.spelling:
                return self._light(index, f"{with_const(pointee)}*")
            sized = isinstance(cpp_type, Array) and cpp_type.length
            writes = Meaning.OUT in meanings and not pointee.const
            if (writes or Meaning.INOUT in meanings) and not sized and not is_void(pointee) and not is_char(pointee):
                return self._in_out(index, pointee, meanings, by_pointer=True)
        if isinstance(cpp_type, Array) and not cpp_type.length:
            cpp_type = Pointer(
                spelling=f"{with_const(cpp_type.element)}*", display=cpp_type.display, pointee=cpp_type.element
            )
        return self._by_type(index, cpp_type, meanings)

    def _is_opaque(self, cpp_type: Type) -> bool:
        try:
            self._resolver.resolve(cpp_type)
        except Unbindable:
            return True
        return False

    def _by_type(self, index: int, cpp_type: Type, meanings: Meanings) -> Argument:
        value_type = referent_of(cpp_type)
        if isinstance(value_type, RecordType) and value_type.template == "std::span":
            return self._span(index, value_type)
        conversion = self._resolver.resolve(value_type, Meaning.LIGHT in meanings)
        mutable = is_mutable_reference(cpp_type) or (isinstance(cpp_type, Array) and not innermost(cpp_type).const)
        is_object = conversion.kind is Kind.OBJECT and not self._resolver.is_table(conversion)
        if mutable and (not is_object or Meaning.OUT in meanings):
            return self._in_out(index, value_type, meanings, by_pointer=False)
        if conversion.kind is Kind.OBJECT:
            return self._object(index, cpp_type, conversion)
        if conversion.kind is Kind.POINTER and Meaning.TAKES in meanings:
            return self._owned(index, value_type, conversion, meanings)
        if conversion.kind is Kind.POINTER and conversion.cannot_read:
            raise Unbindable(conversion.cannot_read, "a pointer to a value", "inout")
        if conversion.moves and isinstance(cpp_type, Reference) and not cpp_type.rvalue:
            raise Unbindable(f"{cpp_type.display} would take the object without saying so", "a unique_ptr reference")
        return self._value(index, cpp_type, conversion.readable(), meanings)

    def _new(self, index: int, expression: str, lua_type: str, matcher: str, needs: Needs) -> Argument:
        """An argument that takes the next Lua position."""
        name = self._function.parameters[index].name
        value = Value(lua_name(name.replace("$", "_") or f"arg{index + 1}"), lua_type, cpp_name=name)
        return Argument(expression, self._position + 1, value=value, matcher=matcher, needs=needs)

    def _value(self, index: int, cpp_type: Type, conversion: Conversion, meanings: Meanings) -> Argument:
        name = self.locals[index]
        plain = conversion.kind in (Kind.SCALAR, Kind.TEXT, Kind.POINTER)
        if isinstance(referent_of(cpp_type), Array):
            expression = f"std::as_const({name}).items"
        elif isinstance(cpp_type, Reference) and not cpp_type.rvalue:
            expression = f"std::as_const({name})" if self._exact else name
        else:
            expression = f"std::move({name})" if not plain or self._exact or isinstance(cpp_type, Reference) else name
        must_be_given = Meaning.NOT_NULL in meanings and conversion.nullable
        if must_be_given:
            conversion = conversion.never_nil()
        argument = self._new(index, expression, conversion.lua_in, conversion.cpp, conversion.needs)
        argument.conversion, argument.nullable = conversion, conversion.nullable
        argument.holds_object = not plain and not isinstance(cpp_type, Reference)
        argument.may_omit = conversion.cpp.startswith("std::optional<") and not must_be_given
        if must_be_given:
            argument.reads.append(f"call.refuseNil({argument.position});")
        read = f"{'auto' if plain else 'auto&&'} {name} = call.arg<{conversion.cpp}>({argument.position});"
        if conversion.moves:
            argument.last_reads.append(read)
        else:
            argument.reads.append(read)
        if conversion.kind is Kind.FUNCTION and Meaning.NO_UNWIND in meanings | self._said.get(RESULT, {}):
            argument.reads.append(f"gb::noUnwind({name});")
        return argument

    def _object(self, index: int, cpp_type: Type, conversion: Conversion) -> Argument:
        name, cpp = self.locals[index], conversion.cpp
        by_reference = isinstance(cpp_type, Reference) and not cpp_type.rvalue
        mutable = is_mutable_reference(cpp_type)
        consumed = not by_reference and bool(conversion.cannot_read)
        if consumed:
            conversion.pushable()
        parameter = f"{cpp}&" if mutable or consumed else f"const {cpp}&"
        lua_type = conversion.lua_out if mutable or consumed else conversion.lua_in
        assert conversion.record is not None
        explicit = any(one.copies_or_moves and one.explicit for one in conversion.record.functions)
        copies = not by_reference and (self._exact or explicit or isinstance(cpp_type, Reference))
        expression = f"std::move({name})" if consumed else f"static_cast<{cpp}>({name})" if copies else name
        argument = self._new(index, expression, lua_type, parameter, conversion.needs)
        argument.conversion = conversion
        argument.holds_object = not by_reference and not conversion.record.traits.trivially_copyable
        if consumed:
            argument.needs |= header("ownership.h")
            argument.reads.append(f"auto& {name} = gb::consume<{cpp}>(call, {argument.position});")
        else:
            argument.reads.append(f"auto& {name} = call.arg<{parameter}>({argument.position});")
        return argument

    def _owned(self, index: int, pointer: Type, conversion: Conversion, meanings: Meanings) -> Argument:
        assert isinstance(pointer, Pointer) and conversion.record is not None
        if not conversion.record.traits.destructible or self._context.selection.count(conversion.record):
            raise Unbindable(f"Lua cannot have sole ownership of a {conversion.record.key}", "a rule that does not fit")
        cpp = f"gb::Owned<{with_const(pointer.pointee)}>"
        needs = conversion.needs | header("ownership.h")
        owned = Conversion(cpp, Kind.SCALAR, conversion.lua_in, conversion.lua_out, needs, nullable=True, moves=True)
        argument = self._value(index, pointer, owned, meanings)
        argument.expression = f"{self.locals[index]}.pointer"
        return argument

    def _span(self, index: int, span: RecordType) -> Argument:
        element = span.arguments[0]
        assert isinstance(element, Type)
        argument = self._array(index, element, {Meaning.ARRAY: "dynamic"})
        name = self.locals[index]
        argument.expression = f"{span.spelling}({name}.begin(), {name}.size)"
        if isinstance(span.arguments[1], int) and 0 <= span.arguments[1] < 1 << 32:
            argument = self._array(index, element, {Meaning.ARRAY: str(span.arguments[1])})
            argument.expression = f"{span.spelling}({name}.items)"
        return argument

    def _light(self, index: int, pointer: str) -> Argument:
        name = self.locals[index]
        argument = self._new(index, f"static_cast<{pointer}>({name}.value)", LIGHT, "gb::LightPointer", NOTHING)
        argument.nullable = Meaning.NOT_NULL not in self._said[index]
        if not argument.nullable:
            argument.reads.append(f"call.refuseNil({argument.position});")
        argument.reads.append(f"auto {name} = call.arg<gb::LightPointer>({argument.position});")
        return argument

    def _in_out(self, index: int, value_type: Type, meanings: Meanings, by_pointer: bool) -> Argument:
        conversion = self._resolver.resolve(value_type, Meaning.LIGHT in meanings).pushable()
        name, cpp = self.locals[index], conversion.cpp
        if conversion.kind is Kind.OBJECT and Meaning.OUT not in meanings and not self._resolver.is_table(conversion):
            return self._by_type(index, self._function.parameters[index].type, {})
        if conversion.moves and Meaning.OUT not in meanings:
            raise Unbindable("it may or may not take the object", "a unique_ptr reference", "out")
        place = f"{name}.items" if isinstance(value_type, Array) else name
        expression = f"std::addressof({place})" if by_pointer else place
        if by_pointer and value_type.const:
            expression = f"std::addressof(std::as_const({place}))"
        needs = conversion.needs | header("buffers.h")
        argument = self._new(index, expression, conversion.lua_in, cpp, needs)
        assert argument.value is not None
        output = Value(argument.value.name, conversion.lua_out, cpp_name=argument.value.cpp_name)
        push = f"gb::pushOutput(call, {name})"
        if Meaning.OUT in meanings:
            if not conversion.has_default:
                raise Unbindable(f"{value_type.display} has no default constructor", "a rule that does not fit")
            read = f"auto& {name} = gb::output<{cpp}>(call);"
            return Argument(expression, reads=[read], needs=needs, outputs=[(push, output)])
        conversion.readable()
        argument.reads = [f"auto& {name} = gb::input<{cpp}>(call, {argument.position});"]
        if by_pointer and self._function.parameters[index].has_default and Meaning.NOT_NULL not in meanings:
            argument.reads = [f"auto* {name} = gb::inputOrNull<{cpp}>(call, {argument.position});"]
            argument.expression = f"static_cast<{with_const(value_type)}*>({name})"
            argument.nullable = True
            argument.value = Value(output.name, or_nil(conversion.lua_in), cpp_name=output.cpp_name)
            argument.matcher = f"std::optional<{cpp}>"
            push = f"({name} != nullptr ? gb::pushOutput(call, *{name}) : call.push(nullptr))"
            output = Value(output.name, or_nil(output.type), cpp_name=output.cpp_name)
        elif conversion.has_default and not innermost(value_type).const:
            argument.may_omit = True
            argument.optional_read = f"auto& {name} = gb::inputOrDefault<{cpp}>(call, {argument.position});"
        if not innermost(value_type).const:
            argument.outputs = [(push, output)]
        return argument

    def _length_source(self, index: int, meanings: Meanings, meaning: Meaning) -> str:
        length = meanings[meaning]
        known = length.isdigit() or length == "dynamic" or self.index_named(length) not in (None, index)
        if length and not known:
            raise Unbindable(f"the rule's length '{length}' is no other parameter", "a rule that does not fit")
        return length

    def _array(self, index: int, element_type: Type, meanings: Meanings) -> Argument:
        length = self._length_source(index, meanings, Meaning.ARRAY)
        if length.isdigit():
            array = Array(spelling="", display=element_type.display, element=element_type, length=int(length))
            return self._by_type(index, array, {key: "" for key in meanings if key is not Meaning.ARRAY})
        element = self._resolver.resolve(element_type, Meaning.LIGHT in meanings)
        if not element.has_default or not element.assignable or element.moves or isinstance(element_type, Array):
            raise Unbindable(f"a buffer of {element_type.display} cannot be filled", "a rule that does not fit")
        name, cpp = self.locals[index], f"gb::Buffer<{element.cpp}>"
        expression = f"static_cast<{with_const(element_type)}*>({name}.begin())"
        needs = element.needs | header("buffers.h")
        if Meaning.OUT in meanings and not element_type.const and length:
            argument = self._new(index, expression, "integer", "int", needs)
            argument.reads = [f"auto& {name} = gb::outputBuffer<{element.cpp}>(call, {argument.position});"]
        else:
            argument = self._new(index, expression, list_of(element.readable().lua_in), cpp, needs)
            argument.reads = [f"auto& {name} = call.arg<{cpp}>({argument.position});"]
            argument.conversion = Conversion(
                cpp, Kind.COPIED, "", "", points=element.points, points_mutably=element.points_mutably
            )
        assert argument.value is not None
        if not element_type.const:
            output = Value(argument.value.name, list_of(element.pushable().lua_out), cpp_name=argument.value.cpp_name)
            argument.outputs = [(f"call.push({name})", output)]
        return argument

    def _bytes(self, index: int, pointee: Type, meanings: Meanings) -> Argument:
        length = self._length_source(index, meanings, Meaning.BYTES)
        name, pointer = self.locals[index], f"{with_const(pointee)}*"
        argument = self._new(index, "", "string", "std::string_view", header("buffers.h"))
        assert argument.value is not None
        output = Value(argument.value.name, "string", cpp_name=argument.value.cpp_name)
        if pointee.const:
            argument.expression = f"reinterpret_cast<{pointer}>({name}.data())"
            argument.reads = [f"auto {name} = call.arg<std::string_view>({argument.position});"]
            argument.conversion = Conversion("std::string_view", Kind.TEXT, "string", "string", points=True)
        elif Meaning.OUT in meanings and length.isdigit():
            argument = Argument("", needs=argument.needs, reads=[f"auto& {name} = gb::fixedBytes(call, {length});"])
        elif Meaning.OUT in meanings and length:
            argument = self._new(index, "", "integer", "int", argument.needs)
            argument.reads = [f"auto& {name} = gb::outputBuffer<char>(call, {argument.position});"]
        else:
            argument.reads = [f"auto& {name} = gb::byteBuffer(call, {argument.position});"]
        if length.isdigit() and argument.position:
            argument.reads.append(f"gb::requireLength(call, {argument.position}, {length});")
        if not pointee.const:
            argument.expression = f"reinterpret_cast<{pointer}>({name}.begin())"
            # What C++ writes to plain characters ends at a NUL.
            text = (
                f"gb::textIn({name}.begin(), {name}.size)"
                if is_char(pointee)
                else f"std::string_view({name}.begin(), {name}.size)"
            )
            argument.outputs = [(f"call.push({text})", output)]
        return argument

    def _c_callback(self, index: int, signature: FunctionType, meanings: Meanings) -> Argument:
        pointees = [pointee_of(one) for one in signature.parameters]
        slots = [i for i, pointee in enumerate(pointees) if pointee is not None and is_void(pointee)]
        partner = self.index_named(meanings[Meaning.C_CALLBACK])
        data = pointee_of(self._function.parameters[partner].type) if partner is not None else None
        if not slots or data is None or not is_void(data) or signature.noexcept:
            raise Unbindable("the function and its callback each need a void* for the user data", "a C callback")
        slot = slots[0] if slots[0] == 0 and slots[-1] != len(pointees) - 1 else slots[-1]
        others = tuple(one for i, one in enumerate(signature.parameters) if i != slot)
        visible = FunctionType(
            spelling="", display="", result=signature.result, parameters=others, variadic=signature.variadic
        )
        conversion = self._resolver.callback(visible, light=True).readable()
        if Meaning.NOT_NULL in meanings:
            conversion = conversion.never_nil()
        name = self.locals[index]
        argument = self._new(index, f"{name}.function", conversion.lua_in, "gb::AnyFunction", conversion.needs)
        cpp = f"{with_const(signature.result)}({', '.join(one.spelling for one in signature.parameters)})"
        argument.nullable = conversion.nullable
        argument.reads = [] if conversion.nullable else [f"call.refuseNil({argument.position});"]
        argument.reads.append(f"const gb::CCallback<{slot}, {cpp}> {name}(call, {argument.position});")
        return argument


def _local_names(function: Function) -> list[str]:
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

"""Applies the rules that say what a parameter means, and suggests one where it is missing."""

import re
from functools import cached_property

from genbindings.model.api import Value
from genbindings.model.declarations import Parameter
from genbindings.model.settings import Meaning
from genbindings.model.types import Array, FunctionType, Pointer, Type
from genbindings.plan.arguments import Argument, TypedArguments
from genbindings.plan.conversion import NOTHING, Conversion, Kind, Unbindable, header
from genbindings.plan.resolver import LIGHT
from genbindings.plan.rules import Meanings
from genbindings.plan.type_queries import (
    as_pointer,
    is_bytes,
    is_char,
    is_integer,
    is_mutable_reference,
    is_void,
    pointee_of,
    referent_of,
    with_const,
)


class ArgumentPlanner(TypedArguments):
    def plan(self, index: int) -> Argument:
        parameter = self._function.parameters[index]
        try:
            argument = self._supplied_argument(index) if index in self._supplied else self._plan(index, parameter)
        except Unbindable as problem:
            raise self._explained(problem, index) from None
        if argument.position:
            self._position = argument.position
        if argument.size:
            self._compare_lengths(index, argument)
        return argument

    def _compare_lengths(self, index: int, argument: Argument) -> None:
        """C++ gets one length for all the arrays that name it."""
        meanings = self._said.get(index, {})
        length = self.index_named(meanings.get(Meaning.ARRAY) or meanings.get(Meaning.BYTES) or "")
        if length is not None and (first := self._sizes.setdefault(length, argument.size)) != argument.size:
            argument.reads.append(f"gb::requireSameLength(call, {argument.position}, {argument.size}, {first});")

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

    @cached_property
    def _supplied(self) -> dict[int, int]:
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
            if Meaning.LIGHT in meanings and self._resolver.refuses(cpp_type) and pointee.spelling:
                return self._light(index, f"{with_const(pointee)}*")
            sized = isinstance(cpp_type, Array) and cpp_type.length
            writes = Meaning.OUT in meanings and not pointee.const
            if (writes or Meaning.INOUT in meanings) and not sized and not is_void(pointee) and not is_char(pointee):
                return self._in_out(index, pointee, meanings, by_pointer=True)
        if isinstance(cpp_type, Array) and not cpp_type.length:
            cpp_type = as_pointer(cpp_type)
        return self._by_type(index, cpp_type, meanings)

    def _light(self, index: int, pointer: str) -> Argument:
        name = self.locals[index]
        argument = self._new(index, f"static_cast<{pointer}>({name}.value)", LIGHT, "gb::LightPointer", NOTHING)
        argument.nullable = Meaning.NOT_NULL not in self._said[index]
        if not argument.nullable:
            argument.reads.append(f"call.refuseNil({argument.position});")
        argument.reads.append(f"auto {name} = call.arg<gb::LightPointer>({argument.position});")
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
            argument.keeper = self._keeper(index)
        elif Meaning.OUT in meanings and length.isdigit():
            argument = Argument("", needs=argument.needs, reads=[f"auto& {name} = gb::fixedBytes(call, {length});"])
        else:
            read = f"gb::byteBuffer(call, {argument.position})"
            if Meaning.OUT in meanings and length:
                argument = self._new(index, "", "integer", "int", argument.needs)
                read = f"gb::outputBuffer<char>(call, {argument.position})"
            argument.reads = [f"auto& {name} = {self._lasting(argument, self._keeper(index), read)};"]
        argument.size = f"{name}.size()" if pointee.const else f"{name}.size"
        if length.isdigit() and argument.position:
            argument.reads.append(f"gb::requireLength(call, {argument.position}, {argument.size}, {length});")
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
        argument = self._new(
            index, f"{name}.function", conversion.lua_in, "gb::AnyFunction", conversion.needs | header("c_callback.h")
        )
        cpp = f"{with_const(signature.result)}({', '.join(one.spelling for one in signature.parameters)})"
        argument.nullable = conversion.nullable
        argument.reads = [] if conversion.nullable else [f"call.refuseNil({argument.position});"]
        argument.reads.append(f"const gb::CCallback<{slot}, {cpp}> {name}(call, {argument.position});")
        return argument

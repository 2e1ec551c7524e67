"""How each parameter of a wrapper gets its value from Lua, and what comes back from it."""

import re
from dataclasses import replace

from genbindings.conversions.holders import in_place
from genbindings.conversions.readings import Reading, Role, is_end_pointer, read_parameters
from genbindings.conversions.resolver import Resolver, as_part
from genbindings.model import lua_types as lua
from genbindings.model.api import Form, Value
from genbindings.model.binding import Argument, Passing
from genbindings.model.catalog import Family, family_of, is_pointer_like
from genbindings.model.crossing import MISFIT, Crossing, Kind, Unbindable, header
from genbindings.model.declarations import Function
from genbindings.model.effects import Source
from genbindings.model.lua_types import LuaType, list_of, or_nil
from genbindings.model.meanings import Meaning, Said
from genbindings.model.type_queries import (
    innermost,
    is_integer,
    is_mutable_reference,
    is_mutable_text,
    is_void,
    pointee_of,
    referent_of,
)
from genbindings.model.types import Array, FunctionType, Pointer, Reference, Type
from genbindings.select.names import lua_name

_BUFFERS = header("buffers.h")
_OWNERSHIP = header("ownership.h")


class Arguments:
    """Plans a function's parameters, from the first on."""

    def __init__(self, resolver: Resolver, function: Function, said: Said, exact: bool = False) -> None:
        """`exact`: other overloads compete, so each argument must have just the parameter's type."""
        self._resolver = resolver
        self._function = function
        self._said = said
        self._exact = exact
        self._position = int(function.component is not None)  # its class comes first
        self.readings = read_parameters(resolver, function, said)

    def plan(self, index: int) -> Argument:
        try:
            argument = self._plan(index, self._function.parameters[index].type, self.readings[index])
        except Unbindable as problem:
            raise self._explained(problem, index) from None
        self._position += argument.value is not None
        return replace(argument, position=self._position if argument.value else 0)

    def _plan(self, index: int, cpp_type: Type, reading: Reading) -> Argument:
        if reading.role is Role.SUPPLIED:
            return self._supplied(cpp_type, reading)
        if not cpp_type.spelling and not isinstance(cpp_type, Array):
            self._resolver.resolve(cpp_type)
        if reading.stray:
            raise Unbindable(f"the rule's length '{reading.stray}' is no other parameter", MISFIT)
        is_array = isinstance(referent_of(cpp_type), Array)
        if is_array and (isinstance(cpp_type, Reference) or reading.target is cpp_type):
            return self._whole_array(index, cpp_type, reading)
        match reading.role:
            case Role.C_CALLBACK:
                return self._c_callback(index, cpp_type, reading)
            case Role.BYTES:
                return self._bytes(index, cpp_type, reading)
            case Role.ELEMENTS if reading.count is None:
                return self._elements(index, cpp_type, reading)
            case Role.ELEMENTS:
                array = Array(spelling="", display=reading.target.display, element=reading.target, length=reading.count)
                declared = isinstance(cpp_type, Array) and cpp_type.length == reading.count
                return self._whole_array(index, cpp_type if declared else array, reading)
            case Role.LIGHT:
                value, nullable = self._nilable(index, cpp_type, lua.LIGHT)
                return Argument(Passing.LIGHT, cpp_type, value, target=reading.target, nullable=nullable)
            case Role.PLACE:
                return self._place(index, cpp_type, reading.target, reading.out)
        return self._by_type(index, reading.target)

    def _explained(self, problem: Unbindable, index: int) -> Unbindable:
        function, fix = self._function, problem.fix
        name = function.parameters[index].name
        if problem.hint and not fix:
            fields = [re.escape(function.name), name or f"@{index + 1}", self._guess(problem, index)]
            fix = f"{problem.hint} = {self._resolver.context.rule_scope(function)}::[{':'.join(filter(None, fields))}]"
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

    def _value(self, index: int, lua_type: LuaType) -> Value:
        name = self._function.parameters[index].name
        return Value(lua_name(name.replace("$", "_") or f"arg{index + 1}"), lua_type, cpp_name=name)

    def _nilable(self, index: int, cpp_type: Type, lua_type: LuaType) -> tuple[Value, bool]:
        """The value for a type that has a null, and whether nil stands for that."""
        meanings = self._said[index]
        allowed = Meaning.NOT_NULL not in meanings
        nullable = allowed and (Meaning.NULLABLE in meanings or not is_pointer_like(cpp_type))
        passes = nullable or (allowed and self._resolver.context.settings.lenient_arguments)
        return self._value(index, lua_type if passes else lua.without_nil(lua_type)), nullable

    def _resolve(self, index: int, cpp_type: Type) -> Crossing:
        crossing = self._resolver.resolve(cpp_type, Meaning.LIGHT in self._said[index])
        is_buffer = self.readings[index].role is Role.ELEMENTS
        return crossing if is_buffer or cpp_type is self._function.parameters[index].type else in_place(crossing)

    def _supplied(self, cpp_type: Type, reading: Reading) -> Argument:
        if reading.partner is None:
            return Argument(Passing.STATE, cpp_type, needs=header("calling_state.h"))
        source = self.readings[reading.partner]
        if source.role is Role.C_CALLBACK:
            return Argument(Passing.USER_DATA, cpp_type, partner=reading.partner)
        passing = Passing.END if is_end_pointer(cpp_type, source) else Passing.LENGTH
        return Argument(passing, cpp_type, partner=reading.partner)

    def _whole_array(self, index: int, cpp_type: Type, reading: Reading) -> Argument:
        array = referent_of(cpp_type)
        return (
            self._by_type(index, cpp_type)
            if innermost(array).const
            else self._place(index, cpp_type, array, reading.out)
        )

    def _by_type(self, index: int, cpp_type: Type) -> Argument:
        crossing, passing = self._resolve(index, referent_of(cpp_type)), Passing.VALUE
        if crossing.kind is Kind.OBJECT:
            return self._object(index, cpp_type, crossing)
        if crossing.kind is Kind.TEXT and Meaning.DESTROYS in self._said[index]:
            raise Unbindable("it would free a string of Lua's")
        if crossing.kind is Kind.POINTER and Meaning.TAKES in self._said[index]:
            crossing, passing = self._owned(crossing), Passing.OWNED
        elif crossing.kind is Kind.POINTER and crossing.cannot_read:
            raise Unbindable(crossing.cannot_read, "a pointer to a value", "inout")
        elif crossing.moves and isinstance(cpp_type, Reference) and not cpp_type.rvalue:
            if family_of(cpp_type.referent) is not Family.UNIQUE:
                raise Unbindable(
                    f"{cpp_type.display} would take the object without saying so", "a unique_ptr reference"
                )
            crossing, passing = replace(crossing, moves=False), Passing.LENT
        crossing.readable()
        value, nullable = self._value(index, crossing.lua_in), False
        if crossing.nullable:
            value, nullable = self._nilable(index, crossing.type, crossing.lua_in)
        table = self._table_for(index, crossing) if passing is Passing.VALUE and isinstance(cpp_type, Pointer) else ""
        if table:
            either = lua.one_of([lua.without_nil(value.type), lua.named(table)])
            value = replace(value, type=or_nil(either) if value.type.shape is lua.Shape.NILABLE else either)
        return Argument(
            passing,
            cpp_type,
            value,
            crossing=crossing,
            takes_table=bool(table),
            needs=crossing.needs | header("aggregates.h") if table else crossing.needs,
            nullable=nullable,
            may_omit=nullable and family_of(crossing.type) is Family.OPTIONAL,
            exact=self._exact,
        )

    def _table_for(self, index: int, pointer: Crossing) -> str:
        """The type of a table that may stand for what a pointer to const points to."""
        record = pointer.record
        if (
            record is None
            or pointer.points_mutably
            or not record.traits.movable
            or Meaning.DESTROYS in self._said[index]
        ):
            return ""
        plain = self._resolver.context.selection.form(record) is Form.USERDATA
        return self._resolver.table_type_name(record) if plain else ""

    def _owned(self, pointer: Crossing) -> Crossing:
        assert pointer.record is not None
        if not pointer.record.traits.destructible or self._resolver.context.selection.count(pointer.record):
            raise Unbindable(f"Lua cannot have sole ownership of a {pointer.record.key}", MISFIT)
        needs = pointer.needs | _OWNERSHIP
        return Crossing(pointer.type, Kind.SCALAR, pointer.lua_in, pointer.lua_out, needs, nullable=True, moves=True)

    def _object(self, index: int, cpp_type: Type, crossing: Crossing) -> Argument:
        assert crossing.record is not None
        passing, needs = Passing.OBJECT, crossing.needs
        if not isinstance(cpp_type, Reference) or cpp_type.rvalue:
            explicit = any(one.copies_or_moves and one.explicit for one in crossing.record.functions)
            if crossing.cannot_read:
                passing, needs = Passing.CONSUMED, crossing.pushable().needs | _OWNERSHIP
            elif self._exact or explicit or isinstance(cpp_type, Reference):
                passing = Passing.COPY
        value = self._value(index, crossing.lua_out if is_mutable_reference(cpp_type) else crossing.lua_in)
        return Argument(passing, cpp_type, value, crossing=crossing, needs=needs)

    def _place(self, index: int, cpp_type: Type, target: Type, out: bool) -> Argument:
        element = self._resolve(index, target)
        if self._resolver.is_handle(element) and not out:
            return self._by_type(index, cpp_type)
        if element.pushable().moves and not out:
            raise Unbindable("it may or may not take the object", "a unique_ptr reference", "out")
        writable = not innermost(target).const
        output = self._value(index, element.lua_out) if writable else None
        place = Argument(
            Passing.OUT, cpp_type, None, output, target=target, element=element, needs=element.needs | _BUFFERS
        )
        if out:
            if not element.has_default:
                raise Unbindable(f"{target.display} has no default constructor", MISFIT)
            return place
        place = replace(place, passing=Passing.IN_OUT, value=self._value(index, element.readable().lua_in))
        by_pointer = target is pointee_of(cpp_type)
        # A body that tests the pointer does not count, since a script that leaves the value out expects it back.
        welcome = self._said[index].get(Meaning.NULLABLE)
        optional = self._function.parameters[index].has_default or (
            welcome and welcome.evidence.source is not Source.BODY
        )
        if by_pointer and optional and Meaning.NOT_NULL not in self._said[index]:
            output = self._value(index, or_nil(element.lua_out)) if writable else None
            return replace(place, value=self._value(index, or_nil(element.lua_in)), output=output, nullable=True)
        return replace(place, may_omit=element.has_default and writable)

    def _buffer(self, index: int, passing: Passing, cpp_type: Type, reading: Reading) -> Argument:
        """C++ gets one length for all the buffers that name it."""
        first = self.readings[reading.partner].partner if reading.partner is not None else None
        filled = reading.out and (reading.partner is not None or reading.count is not None)
        return Argument(
            passing,
            cpp_type,
            self._value(index, lua.INTEGER) if filled and reading.count is None else None,
            target=reading.target,
            needs=_BUFFERS,
            filled=filled,
            count=reading.count,
            partner=first if first != index else None,
        )

    def _elements(self, index: int, cpp_type: Type, reading: Reading) -> Argument:
        if is_mutable_text(reading.target) and Meaning.LIGHT not in self._said[index]:  # the buffer has the copies
            element = Crossing(reading.target, Kind.SCALAR, lua.STRING, lua.STRING)
        else:
            element = self._resolve(index, reading.target)
        if not element.has_default or not element.assignable or element.moves or isinstance(reading.target, Array):
            raise Unbindable(f"a buffer of {reading.target.display} cannot be filled", MISFIT)
        buffer = self._buffer(index, Passing.ELEMENTS, cpp_type, reading)
        if not buffer.filled:
            whole = replace(element, kind=Kind.COPIED, record=None, is_key=False)
            buffer = replace(buffer, value=self._value(index, list_of(as_part(element.readable()))), crossing=whole)
        output = None if reading.target.const else self._value(index, list_of(element.pushable().lua_out))
        return replace(buffer, output=output, element=element, needs=element.needs | _BUFFERS)

    def _bytes(self, index: int, cpp_type: Type, reading: Reading) -> Argument:
        buffer, text = self._buffer(index, Passing.BYTES, cpp_type, reading), self._value(index, lua.STRING)
        if reading.target.const:
            return replace(
                buffer, value=text, crossing=Crossing(cpp_type, Kind.TEXT, text.type, text.type, points=True)
            )
        return replace(buffer, value=buffer.value if buffer.filled else text, output=text)

    def _c_callback(self, index: int, cpp_type: Type, reading: Reading) -> Argument:
        signature = reading.target
        assert isinstance(signature, FunctionType)
        slots = [i for i, one in enumerate(signature.parameters) if isinstance(one, Pointer) and is_void(one.pointee)]
        data = pointee_of(self._function.parameters[reading.partner].type) if reading.partner is not None else None
        if not slots or data is None or not is_void(data) or signature.noexcept:
            raise Unbindable("the function and its callback each need a void* for the user data", "a C callback")
        slot = slots[0] if slots[0] == 0 and slots[-1] != len(signature.parameters) - 1 else slots[-1]
        others = tuple(one for i, one in enumerate(signature.parameters) if i != slot)
        visible = self._resolver.callback(replace(signature, parameters=others), light=True).readable()
        (value, nullable), needs = (
            self._nilable(index, cpp_type, visible.lua_in),
            visible.needs | header("c_callback.h"),
        )
        return Argument(
            Passing.C_CALLBACK, cpp_type, value, target=signature, needs=needs, nullable=nullable, count=slot
        )

"""How a parameter of a known shape gets its value from Lua, and what comes back from it."""

import re
from dataclasses import dataclass, field, replace

from genbindings.model.api import Form, Value
from genbindings.model.declarations import Function, FunctionKind
from genbindings.model.settings import Meaning
from genbindings.model.types import Array, Pointer, RecordType, Reference, Type
from genbindings.plan.context import Context
from genbindings.plan.conversion import NOTHING, Conversion, Kind, Needs, Unbindable, header, list_of, or_nil
from genbindings.plan.names import lua_name
from genbindings.plan.rules import RESULT, Meanings
from genbindings.plan.storage import NOT_KEPT, Keeper, addressed_by, is_setter
from genbindings.plan.type_queries import (
    innermost,
    is_mutable_reference,
    is_small,
    referent_of,
    with_const,
)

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
    keeper: Keeper | None = None  # of a reference, or of the converted copy that C++ is given
    size: str = ""  # the expression for an array's length


class TypedArguments:
    def __init__(self, context: Context, function: Function, said: dict[int, Meanings], exact: bool) -> None:
        """`exact`: other overloads compete, so each argument must have just the parameter's type."""
        self._context = context
        self._resolver = context.resolver
        self._function = function
        self._said = said
        self._exact = exact
        self._position = 0
        self._sizes: dict[int, str] = {}  # a length parameter -> the size of the first array that names it
        self.locals = _local_names(function)

    def index_named(self, name: str) -> int | None:
        names = [(one.name, f"@{i + 1}") for i, one in enumerate(self._function.parameters)]
        return next((i for i, known in enumerate(names) if name and name in known), None)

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
            if isinstance(value_type, RecordType) and value_type.template == "std::unique_ptr":
                lent = replace(conversion.readable(), cpp=f"gb::Lent<{conversion.cpp}>", moves=False)
                argument = self._value(index, cpp_type, lent, meanings)
                argument.expression = f"std::as_const({self.locals[index]}.pointer)"
                return argument
            raise Unbindable(f"{cpp_type.display} would take the object without saying so", "a unique_ptr reference")
        return self._value(index, cpp_type, conversion.readable(), meanings)

    def _new(self, index: int, expression: str, lua_type: str, matcher: str, needs: Needs) -> Argument:
        """An argument that takes the next Lua position."""
        name = self._function.parameters[index].name
        value = Value(lua_name(name.replace("$", "_") or f"arg{index + 1}"), lua_type, cpp_name=name)
        return Argument(expression, self._position + 1, value=value, matcher=matcher, needs=needs)

    def _keeper(self, index: int, conversion: Conversion | None = None) -> Keeper | None:
        """Who may store the address of what the parameter refers to."""
        meanings, target = self._said.get(index, {}), addressed_by(self._function.parameters[index].type)
        if target is None or meanings.keys() & NOT_KEPT:
            return None
        if Meaning.KEEP in meanings:
            return Keeper.OBJECT
        if is_setter(self._function) and conversion is not None and conversion.record is not None:
            return None if is_small(conversion.record) else Keeper.OBJECT
        return self._context.storage.keeper_of_address(self._function, target)

    def _lasting(self, argument: Argument, keeper: Keeper | None, read: str, how: str = "lasting") -> str:
        """A converted copy dies with the call, unless it moves into an object that can be kept."""
        if keeper is None:
            return read
        argument.keeper, argument.needs = keeper, argument.needs | header("lasting.h")
        return f"gb::{how}(call, {argument.position}, {read})"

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
        copied = conversion.kind in (Kind.SCALAR, Kind.COPIED, Kind.FUNCTION) and not conversion.moves
        borrows = conversion.cpp.startswith(("gb::Lent<", "std::reference_wrapper<"))
        referred = copied and not borrows and isinstance(cpp_type, Reference | Array)
        keeper = self._keeper(index, conversion) if referred else None
        read = self._lasting(argument, keeper, f"call.arg<{conversion.cpp}>({argument.position})")
        read = f"{'auto' if plain and keeper is None else 'auto&&'} {name} = {read};"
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
        parameter = f"{cpp}&" if mutable else cpp if consumed else f"const {cpp}&"
        lua_type = conversion.lua_out if mutable else conversion.lua_in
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
            read = f"call.arg<{parameter}>({argument.position})"
            argument.keeper = self._keeper(index, conversion) if by_reference else None
            if not mutable and self._resolver.has_stand_ins(conversion.record) and conversion.record.traits.movable:
                selection = self._context.selection
                is_plain = selection.form(conversion.record) is Form.USERDATA and not selection.count(conversion.record)
                read = self._lasting(argument, argument.keeper, read, "lastingObject" + "<true>" * (not is_plain))
            argument.reads.append(f"auto& {name} = {read};")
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
        optional = by_pointer and self._function.parameters[index].has_default and Meaning.NOT_NULL not in meanings
        keeper = None if optional else self._keeper(index, conversion)
        read = self._lasting(argument, keeper, f"gb::input<{cpp}>(call, {argument.position})")
        argument.reads = [f"auto& {name} = {read};"]
        if keeper is not None:
            push = f"gb::pushOutput(call, std::as_const({name}))"
        elif optional:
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
            read = f"gb::outputBuffer<{element.cpp}>(call, {argument.position})"
        else:
            argument = self._new(index, expression, list_of(element.readable().lua_in), cpp, needs)
            read = f"call.arg<{cpp}>({argument.position})"
            argument.conversion = Conversion(
                cpp, Kind.COPIED, "", "", points=element.points, points_mutably=element.points_mutably
            )
        argument.reads = [f"auto& {name} = {self._lasting(argument, self._keeper(index), read)};"]
        argument.size = f"{name}.size"
        assert argument.value is not None
        if not element_type.const:
            output = Value(argument.value.name, list_of(element.pushable().lua_out), cpp_name=argument.value.cpp_name)
            argument.outputs = [(f"call.push({name})", output)]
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

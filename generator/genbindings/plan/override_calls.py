"""How an override's arguments reach Lua and its result reaches C++: the reverse of a wrapper, under the same rules."""

from dataclasses import dataclass, replace

from genbindings.model.declarations import Function
from genbindings.model.settings import Meaning
from genbindings.model.types import Array, FunctionType, Pointer, RecordType, Reference, Type
from genbindings.plan.context import Context
from genbindings.plan.conversion import NOTHING, Conversion, Kind, Needs, Unbindable, combined, header
from genbindings.plan.ruled_arguments import ArgumentPlanner
from genbindings.plan.rules import RESULT, SELF, Meanings
from genbindings.plan.type_queries import (
    VOID,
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

_RULED = header("override_rules.h")
_MISFIT = "a rule that does not fit"


@dataclass(frozen=True)
class _Crossing:
    cpp: str  # the type that the runtime is told
    expression: str  # of an argument; for the result, a format around the call
    needs: Needs = NOTHING


def call_to_lua(context: Context, function: Function, overrider: str, title: str, name: str) -> tuple[str, Needs]:
    """The expression that calls the Lua function. The parameters are named a1, a2 and so on."""
    if function.variadic:
        raise Unbindable("it takes varargs", "varargs")
    planner = _CallPlanner(context, function)
    arguments = planner.arguments()
    result = planner.result(f'{overrider}.hold("{name}", {{}})')
    method = ", ".join(filter(None, [f'"{title}"', f'"{name}"', " | ".join(planner.flags())]))
    types = ", ".join(one.cpp for one in (result, *arguments))
    values = ", ".join([f"{{{method}}}", *(one.expression for one in arguments)])
    call = result.expression.format(f"{overrider}.call<{types}>({values})")
    return call, combined([header("subclass.h"), *(one.needs for one in (result, *arguments))])


class _CallPlanner:
    def __init__(self, context: Context, function: Function) -> None:
        self._context = context
        self._resolver = context.resolver
        self._function = function
        self._said = context.rules.meanings(function)
        self._whole = self._said.get(RESULT, {})
        self._light = any(Meaning.LIGHT in meanings for meanings in self._said.values())
        self._destroys = Meaning.DESTROYS in self._said.get(SELF, {})
        self._wrapper = ArgumentPlanner(context, function, self._said, exact=False)
        self._lengths: set[int] = set()

    def flags(self) -> list[str]:
        function = self._function
        never_nil = Meaning.NOT_NULL in self._whole and not is_void(function.result)
        counted = self._context.selection.count(self._context.records[function.parent])
        flags = {
            "kCannotUnwind": function.noexcept or Meaning.NO_UNWIND in self._whole,
            "kNeverNil": never_nil,
            "kDestroysSelf": self._destroys,
            "kLeavesSelfToLua": self._destroys and function.pure and not counted,
        }
        return [f"gb::{name}" for name, is_set in flags.items() if is_set]

    def arguments(self) -> list[_Crossing]:
        indices = range(len(self._function.parameters))
        buffers = {index: buffer for index in indices if (buffer := self._buffer(index))}
        return [buffers.get(index) or self._single(index) for index in indices if index not in self._lengths]

    def result(self, hold: str) -> _Crossing:
        result, meanings = self._function.result, self._whole
        pointee = result.pointee if isinstance(result, Pointer) else None
        if pointee and (meanings.get(Meaning.ARRAY) or meanings.get(Meaning.BYTES)):
            raise Unbindable("nothing would hold the elements that Lua returns", "an array in a callback")
        if pointee and Meaning.LIGHT in meanings and self._is_opaque(result):
            return _Crossing("gb::LightPointer", f"static_cast<{result.spelling}>({{}}.value)")
        if pointee and Meaning.GIVES in meanings:
            conversion = self._resolver.resolve(result)
            holder = "gb::Retained" if self._passes_reference(conversion, result) else "gb::Owned"
            return _Crossing(f"{holder}<{with_const(pointee)}>", "{}.pointer", conversion.needs | _RULED)
        held = self._held_value(result)
        if self._destroys and held:
            raise Unbindable("its object would not outlive the call to hold the result", _MISFIT)
        result = held or result
        return _Crossing(result.spelling, hold if held else "{}", self._as_in_callback(result))

    def _held_value(self, result: Type) -> Type | None:
        """The value behind a `const T&` that Lua gives as a copy, which the object then has to hold."""
        if not isinstance(result, Reference) or result.rvalue or isinstance(result.referent, Array):
            return None
        conversion = self._resolver.resolve(result.referent, self._light)
        copied = conversion.kind is not Kind.OBJECT or self._resolver.is_table(conversion)
        holdable = result.referent.const and conversion.assignable and not conversion.moves
        return replace(result.referent, const=False) if copied and holdable else None

    def _as_in_callback(self, result: Type, *parameters: Type) -> Needs:
        signature = FunctionType(spelling="", display="", result=result, parameters=parameters)
        return self._resolver.callback(signature, self._light).readable().needs

    def _is_opaque(self, pointer: Type) -> bool:
        return self._resolver.refuses(pointer) and not isinstance(pointee_of(pointer), FunctionType)

    def _passes_reference(self, conversion: Conversion, pointer: Type) -> bool:
        """Whether what changes hands is one reference to a counted object, rather than the object."""
        record = conversion.record
        if record is not None and self._context.selection.count(record):
            return True
        if record is None or not record.traits.destructible or self._resolver.is_table(conversion):
            raise Unbindable(f"Lua cannot own what a {pointer.display} points to", _MISFIT)
        return False

    def _single(self, index: int) -> _Crossing:
        cpp_type, name = self._function.parameters[index].type, f"a{index + 1}"
        meanings, pointee = self._said.get(index, {}), pointee_of(cpp_type)
        if pointee is not None and not isinstance(pointee, FunctionType):
            if Meaning.LIGHT in meanings and self._is_opaque(cpp_type):
                return _Crossing("gb::LightPointer", f"gb::lightPointer({name})")
            writes = Meaning.INOUT in meanings or (Meaning.OUT in meanings and not pointee.const)
            fits = not (pointee.volatile or is_void(pointee) or is_char(pointee))
            if writes and fits and (place := self._place(pointee, name, meanings)):
                return place
        filled = is_mutable_reference(cpp_type) and Meaning.OUT in meanings
        if filled and (place := self._place(referent_of(cpp_type), f"std::addressof({name})", meanings)):
            return place
        if isinstance(cpp_type, Array):
            cpp_type = as_pointer(cpp_type)
        try:
            return self._by_type(cpp_type, name, meanings)
        except Unbindable as problem:
            if problem.hint:
                self._wrapper.plan(index)  # refuses it too, with the line that would help
            raise

    def _by_type(self, cpp_type: Type, name: str, meanings: Meanings) -> _Crossing:
        needs = self._as_in_callback(VOID, cpp_type)
        value_type = referent_of(cpp_type)
        conversion = self._resolver.resolve(value_type, self._light)
        if Meaning.TAKES in meanings and isinstance(value_type, Pointer) and conversion.kind is Kind.POINTER:
            pointee = with_const(value_type.pointee)
            if is_mutable_reference(cpp_type):
                raise Unbindable("it may or may not take the object", _MISFIT)
            if self._passes_reference(conversion, value_type):
                return _ruled(f"gb::Retained<{pointee}>", name, needs)
            # It is deleted even if the call fails before Lua has it.
            return _Crossing(f"std::unique_ptr<{pointee}>", f"std::unique_ptr<{pointee}>({name})", needs | _RULED)
        by_address = conversion.kind is Kind.POINTER or (isinstance(cpp_type, Reference) and not cpp_type.rvalue)
        if Meaning.DESTROYS in meanings and by_address and conversion.record is not None:
            return _ruled(f"gb::Doomed<{cpp_type.spelling}>", name, needs)
        return _Crossing(cpp_type.spelling, name, needs)

    def _place(self, value_type: Type, pointer: str, meanings: Meanings) -> _Crossing | None:
        """None for an object that the override can change where it is."""
        conversion = self._resolver.resolve(value_type, self._light)
        out = Meaning.OUT in meanings and not value_type.const
        if conversion.kind is Kind.OBJECT and not out and not self._resolver.is_table(conversion):
            return None
        if conversion.moves and not out:
            raise Unbindable("it may or may not take the object", "a unique_ptr reference")
        if conversion.points and meanings.keys() & {Meaning.GIVES, Meaning.TAKES}:
            raise Unbindable(f"ownership cannot pass through a {value_type.display} that it writes", _MISFIT)
        if not out:
            conversion.pushable()
        if not value_type.const:
            _require_storable(conversion, value_type, held=conversion.kind in (Kind.POINTER, Kind.TEXT))
        cpp = f"gb::Place<{with_const(value_type)}, gb::Given::{'Nothing' if out else 'Contents'}>"
        return _ruled(cpp, pointer, conversion.needs)

    def _buffer(self, index: int) -> _Crossing | None:
        cpp_type, name = self._function.parameters[index].type, f"a{index + 1}"
        meanings, value_type = self._said.get(index, {}), referent_of(cpp_type)
        if index in self._lengths:
            return None
        if isinstance(value_type, RecordType) and value_type.template == "std::span":
            assert isinstance(value_type.arguments[0], Type)
            return self._elements(value_type.arguments[0], f"{name}.data()", f"{name}.size()", out=False)
        element = pointee_of(value_type) if isinstance(value_type, Array) else pointee_of(cpp_type)
        if element is None or element.volatile or isinstance(element, FunctionType):
            return None
        extent = str(value_type.length or "") if isinstance(value_type, Array) else ""
        out = Meaning.OUT in meanings and not element.const
        if Meaning.BYTES in meanings and is_bytes(element):
            length = meanings[Meaning.BYTES] or extent
            if not length and is_char(element) and element.const:
                return None
            size = self._size(index, length, may_be_end=element.const)
            return _ruled(f"gb::Bytes<{with_const(element)}, {_given(out, size)}>", f"{name}, {size}", NOTHING)
        if (Meaning.ARRAY in meanings or extent) and not is_void(element):
            return self._elements(element, name, self._size(index, meanings.get(Meaning.ARRAY) or extent), out)
        return None

    def _elements(self, element: Type, data: str, size: str, out: bool) -> _Crossing:
        if isinstance(element, Array):
            raise Unbindable("it takes an array of arrays", "an array in a callback")
        conversion = self._resolver.resolve(element, self._light)
        if conversion.moves:
            raise Unbindable(f"a buffer of {element.display} cannot be copied", _MISFIT)
        if not out:
            conversion.pushable()
        if not element.const:
            _require_storable(conversion, element, held=False)
        cpp = f"gb::Elements<{with_const(element)}, {_given(out, size)}{', true' * size.isdigit()}>"
        return _ruled(cpp, f"{data}, {size}", conversion.needs)

    def _size(self, index: int, length: str, may_be_end: bool = False) -> str:
        if length.isdigit():
            return length
        partner = self._wrapper.index_named(length)
        if partner is None or partner == index:
            raise Unbindable(f"no parameter or count gives the length of parameter {index + 1}", _MISFIT)
        self._lengths.add(partner)
        cpp_type = self._function.parameters[partner].type
        if may_be_end and isinstance(cpp_type, Pointer) and is_bytes(cpp_type.pointee):
            return f"gb::sizeBetween(a{index + 1}, a{partner + 1})"
        if not is_integer(referent_of(cpp_type)) or is_mutable_reference(cpp_type):
            raise Unbindable(f"{cpp_type.display} cannot be a length", _MISFIT)
        return f"gb::sizeFrom(a{partner + 1})"


def _ruled(cpp: str, initialisers: str, needs: Needs) -> _Crossing:
    return _Crossing(cpp, f"{cpp}{{{initialisers}}}", needs | _RULED)


def _given(out: bool, size: str) -> str:
    return f"gb::Given::{'Contents' if not out else 'Nothing' if size.isdigit() else 'Size'}"


def _require_storable(conversion: Conversion, value_type: Type, held: bool) -> None:
    """`held`: the runtime keeps the Lua value that it would point into."""
    conversion.readable()
    dangles = conversion.points and conversion.kind is not Kind.OBJECT and not held
    if dangles or not conversion.assignable or isinstance(value_type, Array):
        raise Unbindable(f"a {value_type.display} from Lua cannot be stored safely", "a callback's reference")

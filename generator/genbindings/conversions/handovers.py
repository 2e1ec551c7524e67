"""How an override's arguments reach Lua and its result reaches C++: the reverse of a wrapper."""

from dataclasses import replace

from genbindings.conversions.arguments import Arguments
from genbindings.conversions.readings import Reading, Role, is_end_pointer
from genbindings.conversions.resolver import Resolver
from genbindings.model.binding import Handing, Handover, Length
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import MISFIT, Crossing, Kind, Needs, Unbindable, header
from genbindings.model.declarations import Function
from genbindings.model.effects import RESULT, SELF
from genbindings.model.meanings import Meaning, Said, length_in
from genbindings.model.type_queries import VOID, is_char, is_mutable_reference, referent_of
from genbindings.model.types import Array, FunctionType, Pointer, Reference, Type

_RULED = header("override_rules.h")


class Handovers:
    def __init__(self, resolver: Resolver, function: Function, said: Said) -> None:
        if function.variadic:
            raise Unbindable("it takes varargs", "varargs")
        self._resolver = resolver
        self._function = function
        self._said = said
        self._light = any(Meaning.LIGHT in meanings for meanings in said.values())
        self._wrapper = Arguments(resolver, function, said)

    def arguments(self) -> tuple[Handover, ...]:
        readings = [one for one in enumerate(self._wrapper.readings) if one[1].role is not Role.SUPPLIED]
        return tuple(replace(self._argument(index, reading), index=index) for index, reading in readings)

    def result(self) -> Handover:
        result, meanings = self._function.result, self._said[RESULT]
        if isinstance(result, Pointer):
            if length_in(meanings):
                raise Unbindable("nothing would hold the elements that Lua returns", "an array in a callback")
            opaque = Meaning.LIGHT in meanings and not isinstance(result.pointee, FunctionType)
            if opaque and self._resolver.refuses(result):
                return Handover(Handing.LIGHT, result)
            if Meaning.GIVES in meanings:
                crossing = self._resolver.resolve(result)
                return Handover(self._ownership(crossing), result.pointee, crossing.needs | _RULED)
        held = self._held_value(result)
        if held and Meaning.DESTROYS in self._said[SELF]:
            raise Unbindable("its object would not outlive the call to hold the result", MISFIT)
        return Handover(Handing.HELD if held else Handing.VALUE, held or result, self._as_in_callback(held or result))

    def _held_value(self, result: Type) -> Type | None:
        """The value behind a `const T&` that Lua gives as a copy, which the object then has to hold."""
        if not isinstance(result, Reference) or result.rvalue or isinstance(result.referent, Array):
            return None
        crossing = self._resolver.resolve(result.referent, self._light)
        holdable = result.referent.const and crossing.assignable and not crossing.moves
        return replace(result.referent, const=False) if holdable and not self._resolver.is_handle(crossing) else None

    def _as_in_callback(self, result: Type, *parameters: Type) -> Needs:
        signature = FunctionType(spelling="", display="", result=result, parameters=parameters)
        return self._resolver.callback(signature, self._light).readable().needs

    def _ownership(self, pointer: Crossing) -> Handing:
        """What changes hands: one reference to a counted object, or else the object."""
        record = pointer.record
        if record is not None and self._resolver.context.selection.count(record):
            return Handing.RETAINED
        if record is None or not record.traits.destructible or self._resolver.is_table(pointer):
            raise Unbindable(f"Lua cannot own what a {pointer.type.display} points to", MISFIT)
        return Handing.OWNED

    def _argument(self, index: int, reading: Reading) -> Handover:
        cpp_type, target = self._function.parameters[index].type, reading.target
        unsized = reading.count is None and reading.partner is None and not reading.stray
        if reading.role is Role.BYTES and not (unsized and is_char(target) and target.const):
            return Handover(Handing.BYTES, target, _RULED, filled=reading.out, length=self._length(index, reading))
        if reading.role is Role.ELEMENTS:
            is_span = family_of(referent_of(cpp_type)) is Family.SPAN
            return self._elements(reading, Length() if is_span else self._length(index, reading))
        if reading.role is Role.LIGHT:
            return Handover(Handing.LIGHT, cpp_type)
        # A callback's own way with references serves for those that Lua also reads.
        by_rule = reading.role is Role.PLACE and (reading.out or not isinstance(cpp_type, Reference))
        if by_rule and (place := self._place(index, reading)):
            return place
        try:
            return self._by_type(index, target if reading.role is Role.PLAIN else cpp_type)
        except Unbindable as problem:
            if problem.hint:
                self._wrapper.plan(index)  # refuses it too, with the line that would help
            raise

    def _by_type(self, index: int, cpp_type: Type) -> Handover:
        needs, value_type = self._as_in_callback(VOID, cpp_type), referent_of(cpp_type)
        crossing, meanings = self._resolver.resolve(value_type, self._light), self._said[index]
        if Meaning.TAKES in meanings and isinstance(value_type, Pointer) and crossing.kind is Kind.POINTER:
            if is_mutable_reference(cpp_type):
                raise Unbindable("it may or may not take the object", MISFIT)
            return Handover(self._ownership(crossing), value_type.pointee, needs | _RULED)
        by_address = crossing.kind is Kind.POINTER or (isinstance(cpp_type, Reference) and not cpp_type.rvalue)
        if Meaning.DESTROYS in meanings and by_address and crossing.record is not None:
            return Handover(Handing.DOOMED, cpp_type, needs | _RULED)
        return Handover(Handing.VALUE, cpp_type, needs)

    def _place(self, index: int, reading: Reading) -> Handover | None:
        """None for an object that the override can change where it is."""
        crossing = self._resolver.resolve(reading.target, self._light)
        if self._resolver.is_handle(crossing) and not reading.out:
            return None
        if crossing.moves and not reading.out:
            raise Unbindable("it may or may not take the object", "a unique_ptr reference")
        if crossing.points and self._said[index].keys() & {Meaning.GIVES, Meaning.TAKES}:
            raise Unbindable(f"ownership cannot pass through a {reading.target.display} that it writes", MISFIT)
        _require_usable(crossing, reading, held=crossing.kind in (Kind.POINTER, Kind.TEXT))
        return Handover(Handing.PLACE, reading.target, crossing.needs | _RULED, filled=reading.out)

    def _elements(self, reading: Reading, length: Length) -> Handover:
        if isinstance(reading.target, Array):
            raise Unbindable("it takes an array of arrays", "an array in a callback")
        crossing = self._resolver.resolve(reading.target, self._light)
        if crossing.moves:
            raise Unbindable(f"a buffer of {reading.target.display} cannot be copied", MISFIT)
        _require_usable(crossing, reading, held=False)
        return Handover(Handing.ELEMENTS, reading.target, crossing.needs | _RULED, filled=reading.out, length=length)

    def _length(self, index: int, reading: Reading) -> Length:
        if reading.partner is not None:
            is_end_pointer(self._function.parameters[reading.partner].type, reading)
        elif reading.count is None:
            raise Unbindable(f"no parameter or count gives the length of parameter {index + 1}", MISFIT)
        return Length(reading.count, reading.partner)


def _require_usable(crossing: Crossing, reading: Reading, held: bool) -> None:
    """`held`: the runtime keeps the Lua value that it would point into."""
    if not reading.out:
        crossing.pushable()
    if not reading.target.const:
        dangles = crossing.readable().points and crossing.kind is not Kind.OBJECT and not held
        if dangles or not crossing.assignable or isinstance(reading.target, Array):
            raise Unbindable(f"a {reading.target.display} from Lua cannot be stored safely", "a callback's reference")

"""Prints the checks of indices, keys and lengths, which come after all arguments are read."""

from collections.abc import Iterator, Sequence

from genbindings.emit.cpp.arguments import buffer_size
from genbindings.emit.cpp.peeks import peeking
from genbindings.model.binding import Argument, Binding, Passing
from genbindings.model.crossing import Kind
from genbindings.model.effects import CheckIndex, CheckLength, NeedKey
from genbindings.model.type_queries import is_c_string
from genbindings.model.types import Array


def checks(binding: Binding, names: Sequence[str], count: int) -> Iterator[str]:
    """`count` arguments are passed on."""
    for effect in binding.effects:
        if isinstance(effect, CheckLength) and effect.pointer < count:
            yield from _length(effect, binding.arguments, names, count)
        elif isinstance(effect, CheckIndex) and max(effect.subject, *_keys(effect), 0) < count:
            name, size = names[effect.subject], _size(effect, names)
            if effect.or_nil:
                yield f"if (!gb::isIndex({name}, {size})) return 0;"
            else:
                yield f"gb::checkIndex(call, {binding.arguments[effect.subject].position}, {name}, {size});"
        elif isinstance(effect, NeedKey):
            yield f"if ({_lacks(effect, names[effect.subject])}) return 0;"


def uses_self(binding: Binding) -> bool:
    return any(isinstance(one, NeedKey) or (isinstance(one, CheckIndex) and not one.count) for one in binding.effects)


def _keys(effect: CheckIndex) -> list[int]:
    return [step for step in effect.route if isinstance(step, int)]


def _size(effect: CheckIndex, names: Sequence[str]) -> str:
    if effect.route:
        place = "self"
        for step in effect.route:
            place = f"{place}[{names[step]}]" if isinstance(step, int) else peeking(step, place)
        return f"std::size({place})"
    return f"(self.{effect.method})()" if effect.method else str(effect.count)


def _lacks(effect: NeedKey, key: str) -> str:
    if effect.peeks:
        return f"!gb::holdsKey({peeking(effect.peeks[0])}, {key})"
    return f"self.{effect.method}({key}) == self.end()" if effect.to_end else f"!self.{effect.method}({key})"


def _length(effect: CheckLength, arguments: Sequence[Argument], names: Sequence[str], count: int) -> Iterator[str]:
    pointer, name = arguments[effect.pointer], names[effect.pointer]
    is_text = pointer.passing is Passing.VALUE and pointer.crossing is not None and is_c_string(pointer.crossing.type)
    if effect.subject >= count:
        yield from [f"gb::requireNoNul(call, {pointer.position});"] * is_text
        return
    length = f"call, {arguments[effect.subject].position}, {names[effect.subject]}"
    if is_text:
        yield f"gb::checkTextLength({length}, {name}, {pointer.position}{', true' * effect.or_all});"
        return
    may_be_null = pointer.nullable or (
        pointer.passing is Passing.VALUE and bool(pointer.crossing and pointer.crossing.nullable)
    )
    conditions = [f"{name} != nullptr"] * may_be_null + [f"!gb::isAllBits({names[effect.subject]})"] * effect.or_all
    guard = f"if ({' && '.join(conditions)}) " * bool(conditions)
    yield f"{guard}gb::checkLength({length}, {_extent(pointer, name)});"


def _extent(pointer: Argument, name: str) -> str:
    if pointer.passing in (Passing.ELEMENTS, Passing.BYTES):
        return buffer_size(pointer, name)
    crossing = pointer.crossing or pointer.element
    if crossing is not None and isinstance(crossing.type, Array):
        return str(crossing.type.length)
    is_wide = pointer.passing is Passing.VALUE and crossing is not None and crossing.kind is Kind.SCALAR
    return f"std::wstring_view({name}).size()" if is_wide else "1"

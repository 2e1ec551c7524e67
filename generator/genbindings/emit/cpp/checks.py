"""Prints the checks of indices, keys and lengths, which come after all arguments are read."""

from collections.abc import Iterator, Sequence

from genbindings.emit.cpp.arguments import buffer_size
from genbindings.emit.cpp.peeks import peeking
from genbindings.model.binding import Argument, Binding, Passing
from genbindings.model.crossing import Kind
from genbindings.model.effects import SELF, CheckIndex, CheckLength, CheckNonzero, Effect, Formula, NeedKey, Peek, Term
from genbindings.model.type_queries import is_c_string
from genbindings.model.types import Array

_SPANS = (Term.BELOW, Term.UP_TO, Term.UNTIL)
_IS = "is"


def checks(binding: Binding, names: Sequence[str], count: int) -> Iterator[str]:
    """`count` arguments are passed on."""
    for effect in binding.effects:
        if isinstance(effect, CheckLength) and effect.pointer < count:
            yield from _length(effect, binding.arguments, names, count)
        elif isinstance(effect, CheckIndex) and max([effect.subject, *_keys(effect)]) < count:
            position = _position(binding, effect)
            yield _conditions(effect, position, _given(binding, names, count)) + _index(effect, position, names)
        elif isinstance(effect, CheckNonzero) and effect.subject < count:
            yield _nonzero(effect, _position(binding, effect), names)
        elif isinstance(effect, NeedKey) and effect.subject < count:
            otherwise = "return 0" if effect.or_nil else f"gb::refuseKey(call, {_position(binding, effect)})"
            yield f"if ({_lacks(effect, names[effect.subject])}) {otherwise};"


def uses_self(binding: Binding) -> bool:
    return any(
        isinstance(one, NeedKey)
        or (isinstance(one, CheckIndex | CheckNonzero) and one.formula and one.formula.each(Term.MEMBER, Term.SIZE))
        or (isinstance(one, CheckIndex) and (not one.count or one.peeks))
        for one in binding.effects
    )


def _position(binding: Binding, effect: Effect) -> int:
    return 0 if effect.subject == SELF else binding.arguments[effect.subject].position


def _given(binding: Binding, names: Sequence[str], count: int) -> list[str]:
    """What each parameter gets. Empty for a default that is no known number."""
    defaults = (one.default_number for one in binding.function.parameters[count:])
    return [*names[:count], *("" if number is None else str(number) for number in defaults)]


def _conditions(effect: CheckIndex, position: int, given: Sequence[str]) -> str:
    known = [one for one in effect.conditions if all(given[index] for index in one.each(Term.PARAMETER))]
    tests = " && ".join(_Reckoning(one, position, given, _size(effect, given)).value for one in known)
    return tests and (f"if ({tests}) " if len(known) > 1 else f"if {tests} ")


def _index(effect: CheckIndex, position: int, names: Sequence[str]) -> str:
    size = _size(effect, names)
    limit = size + " + 1" * effect.or_end
    reckoning = _Reckoning(effect.formula, position, names, size) if effect.formula else None
    loops, index = (reckoning.loops, reckoning.value) if reckoning else ("", names[effect.subject])
    if effect.or_nil:
        return f"{loops}if (!gb::isIndex({index}, {limit})) return 0;"
    return f"{loops}gb::check{'Element' if reckoning else 'Index'}(call, {position}, {index}, {limit});"


def _nonzero(effect: CheckNonzero, position: int, names: Sequence[str]) -> str:
    value = _Reckoning(effect.formula, position, names, "").value
    if not effect.formula.is_relation:
        return f"gb::checkDivisor(call, {position}, {value});"
    if effect.or_nil:
        return f"if (!{value}) return 0;"
    return f'gb::checkAsserted(call, {position}, {value}, "{_in_words(effect.formula, names)[1:-1]}");'


def _in_words(formula: Formula, names: Sequence[str]) -> str:
    term, operands = formula.term, formula.operands
    if term in (Term.PARAMETER, Term.CONSTANT):
        return names[operands[0]] if term is Term.PARAMETER else str(operands[0])
    words = [one.name if isinstance(one, Peek) else _in_words(one, names) for one in operands]
    if term in (Term.MEMBER, Term.FIELD, Term.SIZE):
        return ".".join(words) + ".size()" * (term is Term.SIZE)
    return f"({f' {term.value.removeprefix(_IS)} '.join(words)})"


class _Reckoning:
    """A formula's value, and the loops that give each counter in it its first and its last value."""

    def __init__(self, formula: Formula, position: int, names: Sequence[str], size: str) -> None:
        self._position, self._names, self._size = position, names, size
        spans = dict.fromkeys(part for part in formula.parts() if part.term in _SPANS)
        self._counters = {span: f"gb_counter{number}" for number, span in enumerate(spans, 1)}
        self.loops = "".join(map(self._loop, spans))
        self.value = self._print(formula)

    def _loop(self, span: Formula) -> str:
        first, limit = map(self._print, span.operands)
        runs = _compared(span.type, first, span.term.value, limit)
        last = limit + " - 1" * (span.term is not Term.UP_TO)
        return f"for (const std::uint64_t {self._counters[span]} : gb::Ends({runs}, {first}, {last})) "

    def _print(self, formula: Formula) -> str:
        term, operands = formula.term, formula.operands
        if term in _SPANS:
            return self._counters[formula]
        if term is Term.PARAMETER:
            return f"gb::wide({self._names[operands[0]]})"
        if term is Term.MEMBER:
            return f"gb::wide({_reached(operands, self._names)})"
        if term is Term.FIELD:
            return f"gb::wide({_reached(operands[1:], self._names, self._names[operands[0].operands[0]])})"
        if term is Term.SIZE:
            return f"gb::wide({f'std::size({_reached(operands, self._names)})' if operands else self._size})"
        if term is Term.CONSTANT:
            return f"gb::wide({operands[0]})"
        left, right = map(self._print, operands)
        if formula.is_relation:
            return f"({_compared(formula.type, left, term.value.removeprefix(_IS), right)})"
        if formula.type:
            return f"gb::reckon<{formula.type}>(call, {self._position}, {left}, '{term.value[0]}', {right})"
        return f"({left} {term.value} {right})"


def _compared(type_: str, left: str, symbol: str, right: str) -> str:
    return f"gb::as<{type_}>({left}) {symbol} gb::as<{type_}>({right})"


def _reached(route: Sequence[Peek | int], names: Sequence[str], place: str = "self") -> str:
    for step in route:
        place = f"{place}[{names[step]}]" if isinstance(step, int) else peeking(step, place)
    return place


def _keys(effect: CheckIndex) -> list[int]:
    return [step for step in effect.route if isinstance(step, int)]


def _size(effect: CheckIndex, names: Sequence[str]) -> str:
    if effect.route:
        return f"std::size({_reached(effect.route, names)})"
    return f"(self.{effect.method})()" if effect.method else str(effect.count)


def _lacks(effect: NeedKey, key: str) -> str:
    if effect.peeks:
        return f"!gb::holdsKey({_reached(effect.peeks, ())}, {key})"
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

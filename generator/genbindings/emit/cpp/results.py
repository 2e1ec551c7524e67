"""Prints how a result, or a variable's value, is pushed."""

from genbindings.emit.cpp.parts import live
from genbindings.emit.cpp.syntax import converted
from genbindings.model.binding import Giving, Held, Length, Outcome, Result
from genbindings.model.type_queries import pointee_of

# These are first held in `result`.
_HELD = {
    Giving.BYTES: "gb::pushBytes(call, result, {length})",
    Giving.ELEMENTS: "gb::pushArray(call, result, {length})",
    Giving.POINTEE: "(result != nullptr ? gb::pushOutput(call, std::as_const(*result)) : call.push(nullptr))",
    Giving.SPAN: "gb::pushSpan(call, result)",
}
_DIRECT = {
    Giving.VALUE: "{push}({value})",
    Giving.NEW_TEXT: "{push}({value})",
    Giving.OWNED: "{push}(gb::Owned<{type}>{{{value}}})",
    Giving.FRESH: "{push}(gb::Fresh<{type}>{{{value}}})",
    Giving.RETAINED: "gb::pushRetained(call, {value})",
    Giving.C_STRING: "{push}(reinterpret_cast<const char*>({value}))",
    Giving.CHARACTERS: "{push}(gb::textIn({value}, {length}))",
    Giving.LIGHT: "{push}(gb::lightPointer({value}))",
    Giving.COPY: "{push}(static_cast<{type}>({value}))",
    Giving.WHOLE: "gb::pushOutput(call, std::as_const({value}))",
    Giving.MEMBER: "call.member({value})",
}


def length_of(length: Length, scope: str = "self.") -> str:
    return scope + length.member + "()" * length.is_method if length.member else str(length.count)


def pushing(result: Result, value: str, length: str, alone: bool = True) -> tuple[list[str], str]:
    """The statements that come first, and the expression that pushes and counts the results."""
    if result.outcome is not None:
        return [f"auto&& result = {value};"], _outcome(result.outcome, alone)
    if result.giving is Giving.STACKED:
        return [], f"gb::leftOnStack(call, [&] {{ static_cast<void>({value}); }})"
    if result.giving is Giving.FREED:
        return [], f"gb::pushFreedBy(call, {value}, {_freeing(result)})"
    if result.giving in _HELD:
        held = [f"auto{'*' * (result.giving is not Giving.SPAN)} result = {value};"]
        if result.freer is not None:
            held.append(f"gb::freeAfterCall(call, result, {_freeing(result)});")
        return held, _HELD[result.giving].format(length=length)
    if result.view is not None:
        return [], live(result.view, value)
    if result.giving not in _DIRECT:
        return [f"{value};"], ""
    cpp = ""
    if result.crossing is not None:
        pointee = pointee_of(result.crossing.type) if result.giving in (Giving.OWNED, Giving.FRESH) else None
        cpp = pointee.full_spelling if pointee else converted(result.crossing.type)
    push = "call.result" if alone else "call.push"
    return [], _DIRECT[result.giving].format(push=push, value=value, length=length, type=cpp)


def _freeing(result: Result) -> str:
    freer, pointee = result.freer, result.freed
    assert freer is not None and pointee is not None
    pointer = f"static_cast<{pointee.spelling}*>(object)"
    call = f"{pointer}->{freer.callee}()" if freer.has_self else f"{freer.callee}({pointer})"
    return f"[](void* object) {{ {call}; }}"


def _outcome(outcome: Outcome, alone: bool) -> str:
    """Further results need a place that does not depend on success."""
    success = _held(outcome.value) if outcome.value else "call.push(true)"
    success = success if alone else f"({success}, call.push(nullptr), 2)"
    return f"(result.{outcome.test}() ? {success} : (call.push(nullptr), {_held(outcome.error)}, 2))"


def _held(held: Held) -> str:
    item = f"result.{held.getter}()" + ".message()" * held.as_message
    return f"call.push({item})" if held.borrowed else f"gb::pushHeld<{str(held.moves).lower()}>(call, {item})"

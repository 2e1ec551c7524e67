"""Prints how a result, or a variable's value, is pushed."""

from genbindings.emit.cpp.parts import live
from genbindings.emit.cpp.syntax import converted
from genbindings.model.binding import Giving, Length, Result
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
    if result.giving in _HELD:
        held = f"auto{'*' * (result.giving is not Giving.SPAN)} result = {value};"
        return [held], _HELD[result.giving].format(length=length)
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

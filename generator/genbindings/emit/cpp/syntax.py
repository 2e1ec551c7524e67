"""Spells types, flags and call expressions."""

import json
from collections.abc import Sequence
from enum import Flag

from genbindings.model.binding import Action, AssignElement, CallProtected, Construct, Invoke, Operate, Print
from genbindings.model.declarations import Function
from genbindings.model.types import Array, Type


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("??", "?\\?")  # or it might be a trigraph


def flag_names(traits: Flag) -> list[str]:
    return [f"gb::k{str(one.name).title().replace('_', '')}" for one in traits]


def flags(traits: Flag) -> str:
    return " | ".join(flag_names(traits)) or "0"


def converted(cpp_type: Type) -> str:
    """The type that the runtime's Converter is asked for."""
    if not isinstance(cpp_type, Array):
        return cpp_type.spelling
    extents, inner = "", cpp_type.element
    while isinstance(inner, Array):
        extents, inner = f"{extents}[{inner.length}]", inner.element
    return f"gb::FixedArray<{inner.spelling}{extents}, {cpp_type.length}>"


def base_name(cpp_type: Type) -> str:
    """The spelling where only a type can stand, and no keyword may."""
    return cpp_type.spelling.removeprefix("struct ").removeprefix("class ")


def parameter_spelling(cpp_type: Type) -> str:
    return f"std::decay_t<{cpp_type.spelling}>" if isinstance(cpp_type, Array) else cpp_type.spelling


def operation(action: Operate, operands: Sequence[str]) -> str:
    text = f" {action.symbol} ".join(operands[:: -1 if action.reverses else 1])
    text = f"!({text})" if action.negates else action.symbol + text if len(operands) == 1 else text
    return f"static_cast<bool>({text})" if action.tests else text


def printing(callee: str, value: str) -> str:
    return f"{callee}(stream, {value})" if callee else f"stream << {value}"


def call_expression(function: Function, action: Action, arguments: Sequence[str]) -> str:
    callee = "self." * function.has_self + function.callee
    match action:
        case Operate():
            return operation(action, arguments)
        case AssignElement():
            return f"self[{arguments[0]}] = {arguments[1]}"
        case Print():
            return f"gb::printed([&](std::ostream& stream) {{ {printing(action.callee, arguments[0])}; }})"
        case CallProtected():
            callee = f"genbindingsSubclass.{action.door}"
        case Construct(braced=True):
            if callee.startswith(("struct ", "class ")):  # or the braces would define it
                callee = f"std::remove_cv_t<{callee}>"
            return f"{callee}{{{', '.join(arguments)}}}"
        case Construct():
            callee = action.subclass or callee
        case Invoke(bracketed=True):
            callee = f"({callee})"
    return f"{callee}({', '.join(arguments)})"

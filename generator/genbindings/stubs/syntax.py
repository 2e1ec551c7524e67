"""Spells Lua names, numbers and LuaLS function types."""

import re
from collections.abc import Container, Iterable, Sequence

from genbindings.model.api import Value

_KEYWORDS = frozenset({
    "and", "break", "do", "else", "elseif", "end", "false", "for", "function", "goto", "if",
    "in", "local", "nil", "not", "or", "repeat", "return", "then", "true", "until", "while",
})  # fmt: skip
_NOT_IN_NAME = re.compile(r"\W|^(?=\d)", re.ASCII)
TYPE_NAME = re.compile(r"[^\W\d][\w.*-]*")


def is_keyword(name: str) -> bool:
    return name in _KEYWORDS


def identifier(wanted: str, taken: Container[str] = ()) -> str:
    name = wanted if wanted.isascii() and wanted.isidentifier() else _NOT_IN_NAME.sub("_", wanted) or "_"
    while name in _KEYWORDS or name in taken:
        name += "_"
    return name


def parameter_names(parameters: Iterable[Value]) -> list[str]:
    names = ["self"]
    for position, parameter in enumerate(parameters, 1):
        names.append("..." if parameter.name == "..." else identifier(parameter.name or f"arg{position}", names))
    return names[1:]


def integer_literal(value: int) -> str:
    """Wraps to 64 bits as the bindings do. In decimal, the lowest integer would read as a float."""
    wrapped = (value + 2**63) % 2**64 - 2**63
    return "0x8000000000000000" if wrapped == -(2**63) else str(wrapped)


def enclosed(type_text: str) -> str:
    """A function type's list of results would swallow whatever follows it."""
    return f"({type_text})" if "fun(" in type_text else type_text


def result_type(result: Value) -> str:
    return f"{enclosed(result.type)}?" if result.optional and not result.type.endswith("?") else result.type


def call_shape(parameters: Sequence[Value], results: Sequence[Value], self_type: str = "") -> str:
    """Such as "(x: number, y?: number): boolean", which is a function type once it follows `fun`."""
    listed = [f"self: {self_type}"] if self_type else []
    for name, parameter in zip(parameter_names(parameters), parameters, strict=True):
        listed.append(f"{name}{'?' if parameter.optional else ''}: {enclosed(parameter.type)}")
    returned = ", ".join(enclosed(result_type(result)) for result in results)
    return f"({', '.join(listed)}): {returned}" if results else f"({', '.join(listed)})"

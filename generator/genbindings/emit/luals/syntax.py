"""Spells Lua names, numbers and LuaLS function types."""

import re
from collections.abc import Container, Iterable, Sequence

from genbindings.model.api import Signature, Value
from genbindings.model.lua_types import KEYWORDS, LuaType, Shape

_NOT_IN_NAME = re.compile(r"\W|^(?=\d)", re.ASCII)


def identifier(wanted: str, taken: Container[str] = ()) -> str:
    name = wanted if wanted.isascii() and wanted.isidentifier() else _NOT_IN_NAME.sub("_", wanted) or "_"
    while name in KEYWORDS or name in taken:
        name += "_"
    return name


def indexed(dotted: str) -> str:
    """A path as an expression, with brackets around what Lua cannot read as a name."""
    if dotted.isascii() and "$" not in dotted:
        return dotted
    steps = (f'["{name}"]' if _NOT_IN_NAME.search(name) else f".{name}" for name in dotted.split("."))
    return "_G" + text if (text := "".join(steps)).startswith("[") else text[1:]


def parameter_names(parameters: Iterable[Value]) -> list[str]:
    names = ["self"]
    for position, parameter in enumerate(parameters, 1):
        names.append("..." if parameter.name == "..." else identifier(parameter.name or f"arg{position}", names))
    return names[1:]


def integer_literal(value: int) -> str:
    """Wraps to 64 bits as the bindings do. In decimal, the lowest integer would read as a float."""
    wrapped = (value + 2**63) % 2**64 - 2**63
    return "0x8000000000000000" if wrapped == -(2**63) else str(wrapped)


def type_text(lua_type: LuaType) -> str:
    parts = lua_type.parts
    match lua_type.shape:
        case Shape.NAME:
            return lua_type.name
        case Shape.NILABLE:
            return f"{_grouped(parts[0])}?"
        case Shape.LIST:
            return f"{_grouped(parts[0])}[]"
        case Shape.MAP:
            return f"table<{', '.join(map(type_text, parts))}>"
        case Shape.TUPLE:
            return f"[{', '.join(map(type_text, parts))}]"
        case Shape.UNION:
            return "|".join(map(_grouped, parts))
        case Shape.FUNCTION:
            listed = ", ".join(f"arg{i}: {type_text(one)}" for i, one in enumerate(parts[0].parts, 1))
            return f"fun({listed})" + ": " * bool(parts[1].parts) + ", ".join(map(_grouped, parts[1].parts))


def _grouped(lua_type: LuaType) -> str:
    return f"({type_text(lua_type)})" if lua_type.is_compound() else type_text(lua_type)


def enclosed(lua_type: LuaType) -> str:
    """A function type's list of results would swallow whatever follows it."""
    calls = any(part.shape is Shape.FUNCTION or "fun(" in part.name for part in lua_type.walk())
    return f"({type_text(lua_type)})" if calls else type_text(lua_type)


def parameter_list(signature: Signature) -> str:
    """For messages and the report."""
    listed = (f"{one.name}{'?' * one.optional}: {type_text(one.type)}" for one in signature.parameters)
    return f"({', '.join(listed)})"


def call_shape(parameters: Sequence[Value], results: Sequence[Value], self_type: str = "") -> str:
    """Such as "(x: number, y?: number): boolean", which is a function type once it follows `fun`."""
    listed = [f"self: {self_type}"] if self_type else []
    for name, parameter in zip(parameter_names(parameters), parameters, strict=True):
        listed.append(f"{name}{'?' if parameter.optional else ''}: {enclosed(parameter.type)}")
    returned = ", ".join(enclosed(result.type) for result in results)
    return f"({', '.join(listed)}): {returned}" if results else f"({', '.join(listed)})"

"""The types that a script sees, as trees."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import accumulate

KEYWORDS = frozenset(
    "and break do else elseif end false for function goto if in local nil not or repeat return then true until while".split()  # noqa: E501, SIM905
)


class Shape(Enum):
    NAME = auto()  # also a type that the user has written out
    NILABLE = auto()
    LIST = auto()
    MAP = auto()
    TUPLE = auto()
    UNION = auto()  # of one part, it only brackets that part
    FUNCTION = auto()  # its parts are a tuple of parameters and a tuple of results


@dataclass(frozen=True)
class LuaType:
    shape: Shape
    parts: tuple[LuaType, ...] = ()
    name: str = ""

    def is_compound(self) -> bool:
        """Whether it needs brackets to be a part of another."""
        if self.shape is Shape.NAME:
            depths = accumulate((letter in "(<[{") - (letter in ")>]}") for letter in self.name)
            outside = (letter for letter, depth in zip(self.name, depths, strict=True) if not depth)
            return self.name.startswith("fun(") or not set(outside).isdisjoint("|?:")
        return self.shape in (Shape.NILABLE, Shape.FUNCTION) or (self.shape is Shape.UNION and len(self.parts) > 1)

    def walk(self) -> Iterator[LuaType]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def mentions(self, name: str) -> bool:
        return any(part.name == name for part in self.walk())

    def with_names(self, change: Callable[[LuaType], LuaType]) -> LuaType:
        return change(self) if self.name else replace(self, parts=tuple(one.with_names(change) for one in self.parts))


def named(name: str) -> LuaType:
    return LuaType(Shape.NAME, name=name)


ANY, NIL, BOOLEAN, INTEGER, NUMBER, STRING = map(named, ("any", "nil", "boolean", "integer", "number", "string"))


def or_nil(inner: LuaType) -> LuaType:
    return inner if inner in (ANY, NIL) or inner.shape is Shape.NILABLE else LuaType(Shape.NILABLE, (inner,))


def without_nil(whole: LuaType) -> LuaType:
    return one_of(whole.parts) if whole.shape is Shape.NILABLE else whole


def list_of(element: LuaType) -> LuaType:
    return LuaType(Shape.LIST, (element,))


def map_of(key: LuaType, value: LuaType) -> LuaType:
    return LuaType(Shape.MAP, (key, value))


def tuple_of(items: Iterable[LuaType]) -> LuaType:
    return LuaType(Shape.TUPLE, tuple(items))


def one_of(options: Iterable[LuaType]) -> LuaType:
    parts = tuple(dict.fromkeys(options))
    return parts[0] if len(parts) == 1 and not parts[0].is_compound() else LuaType(Shape.UNION, parts)


def function_of(parameters: Iterable[LuaType], results: Iterable[LuaType]) -> LuaType:
    return LuaType(Shape.FUNCTION, (tuple_of(parameters), tuple_of(results)))


LIGHT = or_nil(named("lightuserdata"))

"""Makes a user's smart pointers look like the standard ones to every later stage."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from genbindings.model.declarations import Access, Declaration, Declarations, Function, Parameter, Record
from genbindings.model.settings import Settings
from genbindings.model.type_queries import is_simple_value
from genbindings.model.types import Pointer, RecordType, Type
from genbindings.select.rules import annotation, names_of


def methods_of(records: Mapping[str, Record], record: Record) -> Iterator[Function]:
    """The public ones that take no argument, its own first."""
    for one in record.functions:
        if one.has_self and one.access is Access.PUBLIC and not one.deleted and not one.parameters:
            yield one
    for base in record.bases:
        if base.access is Access.PUBLIC:
            yield from methods_of(records, records[base.key])


def raw_getter(records: Mapping[str, Record], record: Record) -> tuple[str, Type] | None:
    """The method that gives the raw pointer, or "" for `->`, and the pointee."""
    found = [(one, one.result.pointee) for one in methods_of(records, record) if isinstance(one.result, Pointer)]
    arrows = [pointee for one, pointee in found if one.name == "operator->"]
    candidates = arrows or [pointee for one, pointee in found if one.name.lower() == "get"]
    if (pointee := min(candidates, key=lambda one: one.const, default=None)) is None:
        return None
    # Unlike `->`, a plain getter is sure to accept a null pointer.
    getters = (one.name for one, other in found if one.const and other.spelling == pointee.spelling)
    plain = [name for name in getters if name.lower().replace("_", "") in _GETTERS]
    if plain or any(one.const and one.name == "operator->" for one, _ in found):
        return next(iter(plain), ""), pointee
    return None


_GETTERS = {"get", "ptr", "getptr", "raw", "getraw", "rawptr", "pointer", "getpointer", "data", "getreference"}


def with_smart_pointers(settings: Settings, declarations: Declarations) -> Declarations:
    changes: dict[str, dict[str, Any]] = {}
    for key, record in declarations.records.items():
        listed = any(pattern.matches(*names_of(record)) for pattern in settings.smart_pointers)
        if not (listed or annotation(record.annotations, "smart_pointers") is not None) or record.standard:
            continue
        getter = raw_getter(declarations.records, record)
        is_usable = getter and (isinstance(getter[1], RecordType) or is_simple_value(getter[1])) and getter[1].spelling
        if (
            getter
            and is_usable
            and record.spelling
            and record.traits.movable
            and key not in declarations.converter_types.values()
        ):
            like = "std::shared_ptr" if record.traits.copyable else "std::unique_ptr"
            changes[key] = {"like": like, "arguments": (getter[1], *record.arguments[1:])}
    return _Rewriter(changes).rewrite(declarations) if changes else declarations


class _Rewriter:
    def __init__(self, changes: Mapping[str, Mapping[str, Any]]) -> None:
        self._changes = changes
        self._done: dict[int, Any] = {}

    def rewrite(self, declarations: Declarations) -> Declarations:
        rewritten: Declarations = self._copy(declarations)
        return replace(rewritten, records={key: self._visit(one) for key, one in declarations.records.items()})

    def _visit(self, value: Any) -> Any:
        if isinstance(value, tuple):
            items = tuple(map(self._visit, value))
            return value if all(new is old for new, old in zip(items, value, strict=True)) else items
        if not isinstance(value, Type | Declaration | Parameter):
            return value
        if id(value) not in self._done:
            self._done[id(value)] = self._copy(value)
        return self._done[id(value)]

    def _copy(self, value: Any) -> Any:
        assert is_dataclass(value) and not isinstance(value, type)
        old = {field.name: getattr(value, field.name) for field in fields(value)}
        new = {name: visited for name, item in old.items() if (visited := self._visit(item)) is not item}
        new |= self._changes.get(value.key, {}) if isinstance(value, RecordType | Record) else {}
        return replace(value, **new) if new else value

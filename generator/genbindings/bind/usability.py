"""Tells the report what is bound but of no use to a script, because it can neither make nor read a value."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from genbindings.bind.planner import Planner
from genbindings.conversions.outcomes import is_outcome
from genbindings.model.binding import Accessors, Binding
from genbindings.model.declarations import Record
from genbindings.model.plan import FieldPlan, Listed
from genbindings.select.smart_pointers import methods_of, raw_getter

_BLOCKER = "a type that scripts can neither make nor read"


class Usability:
    def __init__(self, context: Planner, opaque: Iterable[str], entries: Sequence[Listed]) -> None:
        """`opaque` are the keys of the classes that have no members in this module."""
        self._context = context
        self._opaque = {key: context.records[key] for key in opaque}
        sides = [_sides(one.bound) for one in entries if one.bound]
        self._taken = {key for taken, _, _ in sides for key in taken}
        given = (context.records[key] for _, _, keys in sides for key in keys)
        self._given = {one.key for record in given for one in context.hierarchy.lineage(record)}
        self._suggestions = {key: fix for key, one in context.records.items() if (fix := self._suggest(one))}
        self._suggestions |= {context.records[key].template: fix for key, fix in self._suggestions.items()}

    def judged(self, listed: Listed) -> Listed:
        entry = listed.entry
        if listed.bound is None:
            return replace(listed, entry=replace(entry, fix=self._suggestions.get(entry.cpp, entry.fix)))
        taken, needed, given = _sides(listed.bound)
        for key in sorted(needed | given):
            # No module binds the standard library's classes, so nothing will ever show such an object.
            if (record := self._opaque.get(key)) and record.standard and not _is_incidental(listed.bound, key, needed):
                reason = f"a script can neither make nor read a {record.key}, and can only pass one on"
                entry = replace(entry, bound=False, reason=reason, blocker=_BLOCKER, fix=f"converters = {record.key}")
                return replace(listed, entry=entry)
        for key in sorted(taken | given):
            if note := self._note(key, key in taken):
                return replace(listed, entry=replace(entry, fix=note[1], notes=(note[0],)))
        return listed

    def _note(self, key: str, taken: bool) -> tuple[str, str] | None:
        if key in self._suggestions:
            return f"{key} stands between the script and what it holds", self._suggestions[key]
        if (record := self._opaque.get(key)) is None or record.standard:
            return (f"a script can neither make nor read a {key}", f"converters = {key}") if record else None
        ancestors = {one.key for one in self._context.hierarchy.lineage(record)}
        if (
            key in self._given
            if taken
            else not ancestors.isdisjoint(self._taken) or not ancestors <= self._opaque.keys()
        ):
            return None
        fix = f"classes = {record.name}" if record.counts and record.complete else f"converters = {key}"
        if not record.complete:
            fix = "headers = HEADER_THAT_DEFINES_IT"
        return f"a script can neither make nor read a {key}, unless another module binds it", fix

    def _suggest(self, record: Record) -> str:
        if (
            not record.template
            or record.standard
            or not record.functions
            or self._context.selection.converter_of(record)
        ):
            return ""
        if is_outcome(self._context.resolver, record.as_type()):
            return ""
        names = {one.name for one in methods_of(self._context.records, record)}
        if {"value", "error"} <= names:
            return f"result_templates = {record.template}"
        steps = any(one.name == "operator++" for one in record.functions)
        points = "operator->" in names and not steps and raw_getter(self._context.records, record)
        return f"smart_pointers = {record.template}" if points else ""


def _sides(bound: Binding | FieldPlan) -> tuple[frozenset[str], frozenset[str], frozenset[str]]:
    """The classes that it takes, those that it cannot do without, and those that it gives."""
    if isinstance(bound, FieldPlan):
        reading = bound.access if isinstance(bound.access, Accessors) else bound.access[0]
        return frozenset(), frozenset(), reading.result.needs.records
    taken: set[str] = set()
    needed: set[str] = set()
    given = set(bound.result.needs.records)
    for one in bound.arguments:
        calls_back = "callback.h" in one.needs.headers
        given |= one.needs.records if one.output or calls_back else set()
        taken |= one.needs.records if one.value else set()
        needed |= one.needs.records if 0 < one.position <= bound.least and not one.nullable else set()
    return frozenset(taken), frozenset(needed), frozenset(given)


def _is_incidental(bound: Binding | FieldPlan, key: str, needed: frozenset[str]) -> bool:
    """Whether the function is of use all the same: it changes its object, and only returns an iterator besides."""
    changes = isinstance(bound, Binding) and bound.function.has_self and not bound.function.const and bound.arguments
    return key not in needed and bool(changes) and "iterator" in key

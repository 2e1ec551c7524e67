"""Getter and setter pairs that also appear as fields."""

import re
from contextlib import suppress
from dataclasses import replace

from genbindings.bind.functions import bind_function
from genbindings.bind.members import MemberSet, by_name
from genbindings.model.binding import Binding
from genbindings.model.crossing import Unbindable
from genbindings.model.declarations import Access, Function, Record
from genbindings.model.type_queries import decayed
from genbindings.select.names import lua_name
from genbindings.select.renaming import in_style
from genbindings.select.rules import annotation

_GETTER = re.compile(r"(?:[gG]et|[iI]s)_?([A-Z0-9]\w*|(?<=_)\w+)")


def add_properties(members: MemberSet, record: Record) -> None:
    context = members.context
    if not context.settings.properties and not any(one.annotations for one in record.functions):
        return
    methods: dict[str, list[Function]] = {}
    for member in context.hierarchy.lineage(record):
        methods = by_name(one for one in member.functions if one.has_self) | methods
    added: set[str] = set()
    for name, overloads in methods.items():
        found = _GETTER.fullmatch(name)
        if found is None:
            continue
        stem = found[1]
        probe = replace(overloads[0], parent=record.key)
        by_rule = context.rules.matching(context.settings.properties, probe, stem, _field_name(stem))
        marked = any(
            one.parent == record.key and annotation(one.annotations, "properties") is not None for one in overloads
        )
        getter = _best_getter(members, record, overloads) if by_rule or marked else None
        if getter is not None and stem not in added:
            added.add(stem)
            setters = [one for prefix in ("set", "Set", "set_") for one in methods.get(prefix + stem, ())]
            field = lua_name(in_style(_field_name(stem), context.settings.name_style))
            members.add_property(field, getter, _best_setter(members, record, setters, getter))


def _field_name(stem: str) -> str:
    """`Health` gives `health`, `HP` gives `hp`, and `URLPath` gives `urlPath`."""
    capitals = re.match(r"[A-Z]*", stem)
    count = capitals.end() if capitals else 0
    if 1 < count < len(stem) and stem[count].islower():
        count -= 1
    return stem[:count].lower() + stem[count:]


def _usable(members: MemberSet, record: Record, overloads: list[Function], arguments: int) -> list[Binding]:
    found = []
    for function in overloads:
        if function.access is Access.PUBLIC and not function.deleted:
            with suppress(Unbindable):
                bound = bind_function(members.context, function, overloads, through=record)
                found += [bound] * (bound.least <= arguments <= len(bound.signature.parameters))
    return found


def _best_getter(members: MemberSet, record: Record, overloads: list[Function]) -> Binding | None:
    getters = [one for one in _usable(members, record, overloads, 0) if len(one.signature.results) == 1]
    return min(getters, key=lambda one: not one.function.const, default=None)


def _best_setter(members: MemberSet, record: Record, overloads: list[Function], getter: Binding) -> Binding | None:
    wanted = decayed(getter.function.result)
    return min(
        _usable(members, record, overloads, 1),
        key=lambda one: decayed(one.function.parameters[0].type) != wanted,
        default=None,
    )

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
_SETTERS = ("set", "Set", "set_")


def add_properties(members: MemberSet, record: Record) -> None:
    context = members.context
    lineage = list(context.hierarchy.lineage(record))
    if not context.settings.properties and not any(one.annotations for owner in lineage for one in owner.functions):
        return
    methods: dict[str, list[Function]] = {}
    for member in lineage:
        methods = by_name(one for one in member.functions if one.has_self) | methods
    added: set[str] = set()
    for name in sorted(methods, key=lambda name: _GETTER.fullmatch(name) is None):  # `getSize` goes before `size`
        overloads, found = methods[name], _GETTER.fullmatch(name)
        stem = found[1] if found else name
        field = lua_name(in_style(_field_name(stem), context.settings.name_style))
        if field in added:
            continue
        is_asked_for = (
            _is_asked_for(members, record, overloads, stem) if found else _is_named(members, lineage, overloads)
        )
        if is_asked_for and (getter := _best_getter(members, record, overloads)):
            added.add(field)
            names = [prefix + one for one in dict.fromkeys((stem, _capitalised(stem))) for prefix in _SETTERS]
            setters = [one for setter in names for one in methods.get(setter, ())]
            members.add_property(field, getter, _best_setter(members, record, setters, getter))


def _is_asked_for(members: MemberSet, record: Record, overloads: list[Function], stem: str) -> bool:
    context = members.context
    probe = replace(overloads[0], parent=record.key)
    rules = context.rules.matching(context.settings.properties, probe, stem, _field_name(stem))
    return bool(rules) or any(one.parent == record.key and _is_marked(one) for one in overloads)


def _is_named(members: MemberSet, lineage: list[Record], overloads: list[Function]) -> bool:
    """A getter without a prefix loses its name to the property, so a wildcard does not take it."""
    context, name = members.context, overloads[0].name
    names = name, _capitalised(name), _field_name(name)
    spelled = [
        rule
        for rule in context.settings.properties
        if rule.member and not set(names).isdisjoint(re.findall(r"\w+", rule.member.text))
    ]
    # An override would hide the property of its base, so it repeats it.
    for owner in lineage if overloads[0].parent == lineage[0].key else lineage[:1]:
        probe = replace(overloads[0], parent=owner.key)
        if spelled and not set(spelled).isdisjoint(context.rules.matching(context.settings.properties, probe, *names)):
            return True
        if any(one.name == name and _is_marked(one) for one in owner.functions):
            return True
    return False


def _is_marked(function: Function) -> bool:
    return annotation(function.annotations, "properties") is not None


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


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

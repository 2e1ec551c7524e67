"""Puts the report's signatures and notes into words."""

from collections.abc import Iterator
from dataclasses import replace

from genbindings.emit.luals.syntax import parameter_list, type_text
from genbindings.emit.notes import note_on
from genbindings.model.api import CallStyle, Class
from genbindings.model.binding import Accessors, Binding
from genbindings.model.plan import FieldPlan, Listed, Plan
from genbindings.model.result import READ_ONLY, SUBCLASSABLE, ClassOutline, Property, ReportEntry
from genbindings.model.types import Pointer, RecordType, Reference, Type


def report_entry(listed: Listed) -> ReportEntry:
    if (bound := listed.bound) is None:
        return listed.entry
    if isinstance(bound, FieldPlan):
        assert isinstance(bound.access, Accessors)
        notes = [note_on(effect, lambda _: "value") for effect in bound.access.effects]
        notes = list(filter(None, notes)) if bound.access.storing else [READ_ONLY]
        return replace(listed.entry, signature=type_text(bound.type), notes=(*notes, *listed.entry.notes))
    names = [one.value.name if one.value else "" for one in bound.arguments]
    notes = [
        *bound.notes,
        *listed.entry.notes,
        *filter(None, (note_on(effect, names.__getitem__) for effect in bound.effects)),
    ]
    results = ", ".join(type_text(result.type) for result in bound.signature.results)
    signature = parameter_list(bound.signature) + (results and f": {results}")
    entry = replace(listed.entry, offers=tuple(_const_offers(bound)))
    return replace(entry, signature=signature, notes=tuple(dict.fromkeys(notes)), doubts=bound.doubts)


def _const_offers(bound: Binding) -> Iterator[str]:
    """A const object refuses what may change it, although Lua's types do not tell it from a mutable one."""
    if bound.signature.style is CallStyle.METHOD and bound.function.const:
        yield "calls on a const object"
    if _is_object(bound.function.result) and not _is_const_view(bound.function.result):
        yield "a mutable result"
    pairs = zip(bound.function.parameters, bound.arguments, strict=False)
    for position, type_ in enumerate((parameter.type for parameter, argument in pairs if argument.value), 1):
        if _is_object(type_) and (_is_const_view(type_) or not _target(type_)):
            yield f"taking a const object as argument {position}"


def _target(type_: Type) -> Type | None:
    return type_.pointee if isinstance(type_, Pointer) else type_.referent if isinstance(type_, Reference) else None


def _is_object(type_: Type) -> bool:
    """The standard library's classes cross as values."""
    target = _target(type_) or type_
    return isinstance(target, RecordType) and not target.key.startswith("std::")


def _is_const_view(type_: Type) -> bool:
    return bool((target := _target(type_)) and target.const)


def class_outlines(plan: Plan) -> tuple[ClassOutline, ...]:
    fields = ((one.type_name, field) for one in plan.classes for field in one.members.fields)
    properties = {(owner, field.name) for owner, field in fields if isinstance(field.access, tuple)}
    overrides = {one.type_name: one.trampoline.methods for one in plan.classes if one.trampoline}
    return tuple(
        ClassOutline(
            one.type_name,
            one.bases,
            tuple(_class_offers(one)),
            one.hidden,
            tuple(
                Property(field.name, type_text(field.type), field.writable)
                for field in one.fields
                if (one.type_name, field.name) in properties
            ),
            tuple(sorted({each.function.name for each in overrides.get(one.type_name, ()) if each.function.pure})),
        )
        for one in plan.api.classes
    )


def _class_offers(one: Class) -> Iterator[str]:
    yield f"the {one.form.name.lower()} form"
    yield from [SUBCLASSABLE] * one.subclassable
    yield from ["fields that scripts add"] * one.extensible
    yield from ["construction from a table"] * bool(one.table_type_name)
    yield from (f"'{name}' at position {position}" for position, name in enumerate(one.positional, 1))
    yield from (f"the name {'.'.join(path)}" for path in one.paths[1:])
    yield from dict.fromkeys(f"the metamethod __{operator.name}" for operator in one.operators)

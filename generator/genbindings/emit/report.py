"""Puts the report's signatures and notes into words."""

from dataclasses import replace

from genbindings.emit.luals.syntax import parameter_list, type_text
from genbindings.emit.notes import note_on
from genbindings.model.binding import Accessors
from genbindings.model.plan import FieldPlan, Listed
from genbindings.model.result import ReportEntry


def report_entry(listed: Listed) -> ReportEntry:
    if (bound := listed.bound) is None:
        return listed.entry
    if isinstance(bound, FieldPlan):
        assert isinstance(bound.access, Accessors)
        notes = [note_on(effect, lambda _: "value") for effect in bound.access.effects]
        notes = list(filter(None, notes)) if bound.access.storing else ["read-only"]
        return replace(listed.entry, signature=type_text(bound.type), notes=(*notes, *listed.entry.notes))
    names = [one.value.name if one.value else "" for one in bound.arguments]
    notes = [
        *bound.notes,
        *listed.entry.notes,
        *filter(None, (note_on(effect, names.__getitem__) for effect in bound.effects)),
    ]
    results = ", ".join(type_text(result.type) for result in bound.signature.results)
    signature = parameter_list(bound.signature) + (results and f": {results}")
    return replace(listed.entry, signature=signature, notes=tuple(dict.fromkeys(notes)), doubts=bound.doubts)

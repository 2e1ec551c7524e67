"""Puts the report's signatures and notes into words."""

from dataclasses import replace

from genbindings.emit.luals.syntax import parameter_list, type_text
from genbindings.model.binding import Accessors
from genbindings.model.plan import FieldPlan, Listed
from genbindings.model.result import ReportEntry


def report_entry(listed: Listed) -> ReportEntry:
    if (bound := listed.bound) is None:
        return listed.entry
    if isinstance(bound, FieldPlan):
        read_only = isinstance(bound.access, Accessors) and not bound.access.storing
        return replace(listed.entry, signature=type_text(bound.type), notes=("read-only",) * read_only)
    results = ", ".join(type_text(result.type) for result in bound.signature.results)
    notes = (*bound.notes, *(effect.note for effect in bound.effects if effect.note))
    return replace(listed.entry, signature=parameter_list(bound.signature) + (results and f": {results}"), notes=notes)

"""Puts the report's signatures and notes into words."""

from dataclasses import replace

from genbindings.emit.luals.syntax import parameter_list, type_text
from genbindings.model.plan import FieldPlan, Listed
from genbindings.model.result import ReportEntry


def report_entry(listed: Listed) -> ReportEntry:
    if (bound := listed.bound) is None:
        return listed.entry
    if isinstance(bound, FieldPlan):
        return replace(listed.entry, signature=type_text(bound.type), notes=("read-only",) * (len(bound.wrappers) == 1))
    results = ", ".join(type_text(result.type) for result in bound.signature.results)
    notes = (*bound.notes, *(effect.note for effect in bound.effects if effect.note))
    return replace(listed.entry, signature=parameter_list(bound.signature) + (results and f": {results}"), notes=notes)

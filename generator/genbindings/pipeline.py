"""The stages of one module's generation, in order."""

from genbindings.bind.module import plan_module
from genbindings.emit.cpp.questions import check_for
from genbindings.emit.cpp.sources import render_sources
from genbindings.emit.luals import render_stubs
from genbindings.emit.report import class_outlines, report_entry
from genbindings.model.questions import Question
from genbindings.model.result import Generated
from genbindings.model.settings import Settings
from genbindings.output.emptiness import refuse_empty_module
from genbindings.parse import Headers
from genbindings.select.selection import wanted_by
from genbindings.select.templates import wishes_of


def generate(settings: Settings, *, reference: bool = False) -> Generated:
    headers = Headers(settings, wanted_by(settings))
    headers.instantiate(wishes_of(settings, headers.declarations))
    failed: dict[Question, str] = {}
    while True:
        # A plan assumes that its doubtful calls compile. Those that do not are known to the next one.
        plan = plan_module(settings, headers.declarations, headers.bodies, failed)
        checks = {question: check_for(question) for question in plan.questions if question not in failed}
        answers = headers.failing(list(dict.fromkeys(checks.values())))
        if not (denied := {question: answers[check] for question, check in checks.items() if check in answers}):
            break
        failed |= denied
    headers.remember()
    entries = tuple(map(report_entry, plan.entries))
    refuse_empty_module(settings, entries, plan.warnings)
    files = render_sources(plan, settings) | render_stubs(plan.api, settings)
    if reference:
        from genbindings.emit.reference import render_reference

        files |= render_reference(plan.api, entries, settings)
    return Generated(
        files, entries, (*headers.warnings, *plan.warnings), (*headers.inputs, *headers.sought), class_outlines(plan)
    )

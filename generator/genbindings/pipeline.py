"""The stages of one module's generation, in order."""

from genbindings.model.result import Generated
from genbindings.model.settings import Settings
from genbindings.parse import Headers
from genbindings.plan import plan_module, wanted_by
from genbindings.render import render_sources
from genbindings.stubs import render_stubs


def generate(settings: Settings, *, reference: bool = False) -> Generated:
    headers = Headers(settings, wanted_by(settings))
    failed: dict[str, str] = {}
    verified: set[str] = set()
    while True:
        # A plan assumes that its doubtful calls compile. Those that do not are known to the next one.
        plan = plan_module(settings, headers.declarations, failed)
        doubts = [check for check in plan.checks if check not in verified]
        verified.update(doubts)
        failures = headers.failing(doubts)
        if not failures:
            break
        failed.update(failures)
    files = render_sources(plan, settings) | render_stubs(plan.api, settings)
    if reference:
        from genbindings.reference import render_reference

        files |= render_reference(plan.api, plan.entries, settings)
    return Generated(files, plan.entries, (*headers.warnings, *plan.warnings), headers.inputs)

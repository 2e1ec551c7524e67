"""The context, with the stages that binding draws on."""

from collections.abc import Mapping

from genbindings.conversions.resolver import Resolver
from genbindings.errors import Diagnostic
from genbindings.lifetimes.policy import Lifetimes
from genbindings.model.bodies import Bodies
from genbindings.model.crossing import Unbindable
from genbindings.model.declarations import Declaration, Declarations
from genbindings.model.naming import describe, symbol_of
from genbindings.model.plan import Listed
from genbindings.model.questions import Question
from genbindings.model.result import ReportEntry
from genbindings.model.settings import Settings
from genbindings.select.claims import Claims, Concessions
from genbindings.select.context import Context


class Planner(Context):
    def __init__(
        self,
        settings: Settings,
        declarations: Declarations,
        bodies: Bodies,
        failed: Mapping[Question, str],
        conceded: Concessions,
    ) -> None:
        super().__init__(settings, declarations, bodies, failed, conceded)
        self.resolver = Resolver(self)
        self.lifetimes = Lifetimes(self.resolver)
        self.operator_templates = [one for one in declarations.functions if one.is_template and symbol_of(one)]
        members = (one for record in declarations.records.values() for one in record.functions)
        self.instantiated = {one.deduced_from for one in (*declarations.functions, *members)}  # templates' keys
        self.claims = Claims(conceded)
        self.warnings: list[Diagnostic] = []


def skipped(declaration: Declaration, problem: Unbindable) -> Listed:
    cpp, location = describe(declaration), str(declaration.location)
    return Listed(ReportEntry(cpp, location, False, reason=problem.reason, fix=problem.fix, blocker=problem.blocker))

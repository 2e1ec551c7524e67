"""What every later stage of planning works with."""

from collections.abc import Mapping

from genbindings.model.bodies import Bodies
from genbindings.model.crossing import not_compiling
from genbindings.model.declarations import Declaration, Declarations
from genbindings.model.questions import Question
from genbindings.model.settings import Settings
from genbindings.select.claims import Concessions
from genbindings.select.freers import Freers
from genbindings.select.hierarchy import Hierarchy
from genbindings.select.names import Names
from genbindings.select.rules import RuleBook
from genbindings.select.selection import Selection


class Context:
    def __init__(
        self,
        settings: Settings,
        declarations: Declarations,
        bodies: Bodies,
        failed: Mapping[Question, str],
        conceded: Concessions,
    ) -> None:
        self.settings = settings
        self.declarations = declarations
        self.bodies = bodies
        self.records = declarations.records
        self.rules = RuleBook(settings, declarations)
        self.hierarchy = Hierarchy(declarations.records)
        self.selection = Selection(settings, declarations, self.rules, self.hierarchy)
        self.names = Names(settings, declarations, self.rules, self.selection, conceded)
        self.freers = Freers(declarations, self.rules, self.hierarchy)
        self.questions: dict[Question, None] = {}
        self._failed = failed

    def error_in(self, question: Question) -> str:
        """The compiler's complaint. There is none about a question that it has not seen yet."""
        self.questions[question] = None
        return self._failed.get(question, "")

    def require(self, question: Question) -> None:
        if error := self.error_in(question):
            raise not_compiling(error)

    def rule_scope(self, declaration: Declaration) -> str:
        """What stands before `::[` in a rule about it."""
        parent = self.records.get(declaration.parent)
        return parent.name if parent else ""

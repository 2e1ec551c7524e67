"""What every part of the planner works with."""

import re
from collections.abc import Mapping

from genbindings.errors import Diagnostic
from genbindings.model.api import Origin
from genbindings.model.declarations import Declaration, Declarations, Function, FunctionKind
from genbindings.model.result import ReportEntry
from genbindings.model.settings import Settings
from genbindings.plan.conversion import Unbindable, not_compiling
from genbindings.plan.hierarchy import Hierarchy
from genbindings.plan.names import Claims, Names
from genbindings.plan.resolver import Resolver
from genbindings.plan.rules import RuleBook, qualified_name
from genbindings.plan.selection import Selection
from genbindings.plan.storage import Storage


class Context:
    def __init__(self, settings: Settings, declarations: Declarations, failed: Mapping[str, str]) -> None:
        self.settings = settings
        self.declarations = declarations
        self.records = declarations.records
        self.rules = RuleBook(settings, declarations)
        self.hierarchy = Hierarchy(declarations.records)
        self.storage = Storage(declarations.records, self.hierarchy)
        self.selection = Selection(settings, declarations, self.rules, self.hierarchy)
        self.names = Names(settings, declarations, self.rules, self.selection)
        self.resolver = Resolver(declarations, self.selection, self.hierarchy, self.names, self.error_in)
        self.operator_templates = [one for one in declarations.functions if one.is_template and symbol_of(one)]
        self.claims = Claims()
        self.checks: dict[str, None] = {}
        self.warnings: list[Diagnostic] = []
        self._failed = failed

    def error_in(self, check: str) -> str:
        """The compiler's complaint about a line of C++. A line that it has not seen yet is taken to compile."""
        self.checks[check] = None
        return self._failed.get(check, "")

    def require(self, check: str) -> None:
        if error := self.error_in(check):
            raise not_compiling(error)

    def rule_scope(self, declaration: Declaration) -> str:
        """What stands before `::[` in a rule about it."""
        parent = self.records.get(declaration.parent)
        return parent.name if parent else ""

    def skipped(self, declaration: Declaration, problem: Unbindable) -> ReportEntry:
        return ReportEntry(
            describe(declaration),
            str(declaration.location),
            bound=False,
            reason=problem.reason,
            fix=problem.fix,
            blocker=problem.blocker,
        )


def describe(declaration: Declaration) -> str:
    name = qualified_name(declaration)
    if not isinstance(declaration, Function):
        return name
    if declaration.instance_name and "<" in declaration.callee and declaration.kind is not FunctionKind.CONSTRUCTOR:
        name += declaration.callee[declaration.callee.rindex(declaration.name) + len(declaration.name) :]
    parameters = [f"{one.type.display} {one.name}".rstrip() for one in declaration.parameters]
    listed = ", ".join(parameters + ["..."] * declaration.variadic)
    listed = declaration.written_parameters if declaration.is_template else listed
    qualifiers = " const" * declaration.const + f" {declaration.ref_qualifier}".rstrip()
    return f"{name}({listed}){qualifiers}"


def origin_of(declaration: Declaration) -> Origin:
    return Origin(describe(declaration), declaration.location, declaration.comment, declaration.deprecated)


def symbol_of(function: Function) -> str:
    """ "+" for `operator+`, and "" for a function with an ordinary name."""
    found = re.match(r"operator\b\s*(.+)", function.name)
    return found[1] if found else ""


def has_self(function: Function) -> bool:
    return function.kind in (FunctionKind.METHOD, FunctionKind.CONVERSION)


ASKED_FOR = Unbindable("it is listed under skip", "")

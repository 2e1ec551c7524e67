"""Everything about a module's C++ that has been decided, ready to be printed."""

from dataclasses import dataclass

from genbindings.errors import Diagnostic
from genbindings.model.api import Api
from genbindings.model.result import ReportEntry


@dataclass(frozen=True)
class Wrapper:
    name: str
    comment: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class OverloadRow:
    signature: str
    wrapper: str  # "nullptr" hides an inherited name
    least: int = 0
    most: int = 0
    flags: tuple[str, ...] = ()
    matchers: tuple[str, ...] = ()


@dataclass(frozen=True)
class FieldRow:
    name: str
    type: str
    getter: str
    setter: str
    get_flags: tuple[str, ...]
    set_flags: tuple[str, ...]


@dataclass(frozen=True)
class Members:
    wrappers: tuple[Wrapper, ...] = ()
    functions: tuple[OverloadRow, ...] = ()
    fields: tuple[FieldRow, ...] = ()
    headers: frozenset[str] = frozenset()  # of the runtime


@dataclass(frozen=True)
class Override:
    declaration: str
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Trampoline:
    """The C++ subclass behind a class's Lua subclasses."""

    name: str
    base: str
    methods: tuple[Override, ...]


@dataclass(frozen=True)
class ClassPlan:
    identifier: str
    group: str  # classes of one group share a source file
    spelling: str
    type_name: str
    paths: str
    flags: tuple[str, ...]
    bases: tuple[str, ...]  # C++ expressions
    members: Members
    identify: str = "nullptr"
    heap: str = "nullptr"
    counting: tuple[str, ...] = ()  # the initialisers of a CountInfo
    trampoline: Trampoline | None = None


@dataclass(frozen=True)
class TablePlan:
    identifier: str
    path: str
    name: str
    members: Members
    constants: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Fact:
    """A specialization that tells the runtime's templates about a type. The guard lets two modules both state it."""

    guard: str
    code: str


@dataclass(frozen=True)
class Plan:
    classes: tuple[ClassPlan, ...]
    tables: tuple[TablePlan, ...]
    facts: tuple[Fact, ...]
    fact_headers: tuple[str, ...]
    includes: tuple[str, ...]
    api: Api
    entries: tuple[ReportEntry, ...]
    warnings: tuple[Diagnostic, ...]
    checks: tuple[str, ...]  # lines of C++ that the plan assumes will compile

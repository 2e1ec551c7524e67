"""What generating one module yields, before anything is written."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from genbindings.errors import Diagnostic

READ_ONLY = "read-only"  # a note
SUBCLASSABLE = "Lua subclasses"  # among the offers of a class


class Risk(Enum):
    """Worst first. The value is the word in the report."""

    CRASH = "crash"
    GUESS = "guess"
    LEAK = "leak"
    SLIGHT = "slight"


@dataclass(frozen=True)
class Doubt:
    risk: Risk
    text: str
    fix: str  # an ini line


@dataclass(frozen=True)
class ReportEntry:
    cpp: str  # qualified, with a function's parameters: "ns::Node::addChild(Node* child, int z) const"
    location: str
    bound: bool
    lua: str = ""  # "cc.Node.addChild"
    signature: str = ""  # the Lua side: "(child: cc.Node?, z?: integer): boolean", or a field's type
    reason: str = ""
    fix: str = ""  # an ini line, where one helps
    blocker: str = ""  # what the summary ranks skipped declarations by: "void*", "varargs"; "" when asked for
    notes: tuple[str, ...] = ()  # what is kept, which defaults were dropped, who owns the result
    doubts: tuple[Doubt, ...] = ()  # for --audit
    offers: tuple[str, ...] = ()  # what scripts may rely on and the signature does not show: "a mutable result"


@dataclass(frozen=True)
class Property:
    name: str
    type: str
    writable: bool


@dataclass(frozen=True)
class ClassOutline:
    """What scripts may rely on in a class, apart from the declarations that the report lists."""

    name: str
    bases: tuple[str, ...]
    offers: tuple[str, ...]
    hidden: tuple[str, ...]
    properties: tuple[Property, ...]
    required: tuple[str, ...] = ()  # the methods that a Lua subclass must define


@dataclass(frozen=True)
class Generated:
    files: Mapping[str, str]  # by path inside the output folder; the report is not among them
    entries: tuple[ReportEntry, ...]
    warnings: tuple[Diagnostic, ...]
    inputs: tuple[Path, ...]  # every header and library that was read or looked for
    classes: tuple[ClassOutline, ...] = ()

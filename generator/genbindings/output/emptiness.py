"""Refuses a module that would have nothing in it."""

from collections.abc import Sequence

from genbindings.errors import Diagnostic, InputError
from genbindings.model.result import ReportEntry
from genbindings.model.settings import Settings

_REMEDY = (
    "if the headers declare its classes only for another platform, parse for that one: add its macro (such as "
    "-DANDROID) and its include folders to extra_arguments, or name its compiler under the key compiler"
)


def refuse_empty_module(settings: Settings, entries: Sequence[ReportEntry], warnings: Sequence[Diagnostic]) -> None:
    """Where something was selected and could not be bound, the report is written, since it says what to do."""
    if any(entry.bound or entry.blocker for entry in entries):
        return
    fixable = next((entry for entry in entries if entry.fix), None)
    remedy = f"to select {fixable.cpp}, add `{fixable.fix}`; {_REMEDY}" if fixable else _REMEDY
    raise InputError(*warnings, Diagnostic(settings.where("headers"), f"[{settings.section}] binds nothing", remedy))

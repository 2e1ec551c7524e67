"""One run of clang over a source text."""

import os
import weakref
from collections.abc import Mapping, Sequence
from ctypes import PYFUNCTYPE, Structure, byref, c_char_p, c_uint, c_ulong, c_void_p
from dataclasses import dataclass

from genbindings.parse.cursors import Cursor, Kind, text
from genbindings.parse.native import clang

SKIP_BODIES = 0x40
KEEP_ATTRIBUTES = 0x1000  # on types
FOR_REUSE = 0x02 | 0x10  # a prefix of later units, which can be saved
_ERROR_SEVERITY = 3
_InclusionVisitor = PYFUNCTYPE(None, c_void_p, c_void_p, c_uint, c_void_p)


class _Source(Structure):
    _fields_ = (("name", c_char_p), ("content", c_char_p), ("length", c_ulong))


class ClangFailedError(Exception):
    """clang made no translation unit, and so gave no message."""


@dataclass(frozen=True)
class Place:
    file: str  # "" for the command line
    line: int
    column: int


@dataclass(frozen=True)
class ClangError:
    message: str
    place: Place
    notes: tuple[Place, ...]
    in_template: bool = False  # in the body of a template as it is written, which other compilers do not check


def file_name(handle: int | None) -> str:
    return os.fsdecode(clang.getFileName(handle).take()) if handle else ""


def _place(diagnostic: int) -> Place:
    file, line, column = clang.getDiagnosticLocation(diagnostic).expand()
    return Place(file_name(file), line, column)


def _dispose(unit: c_void_p, index: int) -> None:
    clang.disposeTranslationUnit(unit)
    clang.disposeIndex(index)


class Unit:
    def __init__(self, main: str, sources: Mapping[str, str], arguments: Sequence[str], options: int) -> None:
        """`sources` maps the names of files that exist only in memory, `main` among them, to their text."""
        contents = [(os.fsencode(name), os.fsencode(source)) for name, source in sources.items()]
        files = (_Source * len(contents))(*(_Source(name, content, len(content)) for name, content in contents))
        argv = (c_char_p * len(arguments))(*map(os.fsencode, arguments))
        index = clang.createIndex(1, 0)  # 1: a precompiled header's declarations are not among the children
        self._handle = c_void_p()
        status = clang.parseTranslationUnit2(
            index, os.fsencode(main), argv, len(argv), files, len(files), options, byref(self._handle)
        )
        weakref.finalize(self, _dispose, self._handle, index).atexit = False
        if status:
            raise ClangFailedError

    def root(self) -> Cursor:
        cursor: Cursor = clang.getTranslationUnitCursor(self._handle)
        return cursor

    def save(self, path: str) -> bool:
        return not clang.saveTranslationUnit(self._handle, os.fsencode(path), 0)

    def errors(self) -> list[ClangError]:
        found = []
        for index in range(clang.getNumDiagnostics(self._handle)):
            diagnostic = clang.getDiagnostic(self._handle, index)
            if clang.getDiagnosticSeverity(diagnostic) >= _ERROR_SEVERITY:
                notes = clang.getChildDiagnostics(diagnostic)
                count = clang.getNumDiagnosticsInSet(notes)
                places = tuple(_place(clang.getDiagnosticInSet(notes, note)) for note in range(count))
                message = text(clang.getDiagnosticSpelling(diagnostic))
                found.append(ClangError(message, _place(diagnostic), places, self._is_in_template(diagnostic)))
            clang.disposeDiagnostic(diagnostic)
        return found

    def _is_in_template(self, diagnostic: int) -> bool:
        notes = clang.getChildDiagnostics(diagnostic)
        for index in range(clang.getNumDiagnosticsInSet(notes)):
            if "instantiation of" in text(clang.getDiagnosticSpelling(clang.getDiagnosticInSet(notes, index))):
                return False
        cursor = clang.getCursor(self._handle, clang.getDiagnosticLocation(diagnostic))
        if not clang.isExpression(cursor.kind):
            return False
        function = cursor.parent()
        if function.kind == Kind.VARIABLE:
            function = function.parent()
        templates = (Kind.CLASS_TEMPLATE, Kind.PARTIAL_SPECIALIZATION)
        return function.kind == Kind.FUNCTION_TEMPLATE or (
            function.kind in Kind.FUNCTIONS and function.parent().kind in templates
        )

    def included_files(self) -> list[str]:
        found = []

        def visit(file: int, _stack: int, depth: int, _data: int) -> None:
            if depth:
                found.append(file_name(file))

        clang.getInclusions(self._handle, _InclusionVisitor(visit), None)
        return found

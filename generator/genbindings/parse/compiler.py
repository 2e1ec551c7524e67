"""Parses the headers, and compiles further lines after them."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Mapping, Sequence
from functools import cached_property

from genbindings.errors import Diagnostic, InputError, shown
from genbindings.model.settings import Settings
from genbindings.parse.cursors import Cursor
from genbindings.parse.files import Files
from genbindings.parse.toolchain import ANDROID_REMEDY, Toolchain
from genbindings.parse.unit import (
    FOR_REUSE,
    KEEP_ATTRIBUTES,
    SKIP_BODIES,
    ClangError,
    ClangFailedError,
    Unit,
    file_name,
)

_MAIN = os.path.abspath("/genbindings/headers.h")
_PROBE = os.path.abspath("/genbindings/probe.cpp")
_UNKNOWN_FLAG = re.compile(r"unknown argument:? '([^']+)'")
_MAX_ERRORS_SHOWN = 10


class Compiler:
    """`unit` holds the headers. Lines compiled later start from a saved copy of it, which costs far less."""

    def __init__(self, settings: Settings, toolchain: Toolchain, files: Files) -> None:
        self.settings = settings
        self._toolchain = toolchain
        self._files = files
        self._arguments = list(toolchain.arguments)
        self._source = "".join(f'#include "{header}"\n' for header in files.headers)
        self._saved: dict[bool, list[str]] = {}
        self._own_errors: dict[tuple[bool, str], set[ClangError]] = {}
        self.warnings: list[Diagnostic] = []
        # Only bodies tell which functions are defined, and only `libraries` asks.
        self._has_bodies = bool(settings.libraries)
        self.unit = self._parse_headers(self._has_bodies)
        errors = self.unit.errors()
        if self._drop_unknown_flags(errors):
            self.unit = self._parse_headers(self._has_bodies)
            errors = self.unit.errors()
        if errors:
            raise InputError(*dict.fromkeys(map(self._explain, errors[:_MAX_ERRORS_SHOWN])))

    def _parse(self, main: str, sources: Mapping[str, str], arguments: Sequence[str], options: int) -> Unit:
        try:
            return Unit(main, sources, [*self._arguments, *arguments], options | KEEP_ATTRIBUTES)
        except ClangFailedError:
            flags = " ".join(self.settings.extra_arguments)
            remedy = ANDROID_REMEDY if self._toolchain.names_android else "check them, -std and -target above all"
            message = f"clang could not parse with the flags '{flags}' for {self._toolchain.target.triple}"
            raise InputError(Diagnostic(self.settings.where("extra_arguments"), message, remedy)) from None

    def _parse_headers(self, bodies: bool) -> Unit:
        options = FOR_REUSE | (0 if bodies else SKIP_BODIES)
        return self._parse(_MAIN, {_MAIN: self._source}, ["-xc++-header", "-fpch-instantiate-templates"], options)

    @cached_property
    def _full_unit(self) -> Unit:
        return self.unit if self._has_bodies else self._parse_headers(True)

    def _hides_assertions(self) -> bool:
        return any("NDEBUG" in argument for argument in self._arguments)

    def unit_with_bodies(self) -> Unit:
        """The headers with their assertions, which say what a function needs even where a build leaves them out."""
        return self.unit_after_headers("", ()) if self._hides_assertions() else self._full_unit

    def unit_after_headers(self, prelude: str, lines: Sequence[str]) -> Unit:
        """With all bodies and assertions. It may have errors."""
        if not self._hides_assertions():
            return self._compile(prelude, lines, True)
        return self._parse(_PROBE, {_PROBE: "\n".join((self._source, prelude, *lines))}, ["-xc++", "-UNDEBUG"], 0)

    def _drop_unknown_flags(self, errors: Sequence[ClangError]) -> bool:
        """Flags copied from a GCC build may mean nothing to clang."""
        matches = (_UNKNOWN_FLAG.match(error.message) for error in errors if not error.place.file)
        unknown = [match[1] for match in matches if match]
        self._arguments = [argument for argument in self._arguments if argument not in unknown]
        where = self.settings.where("extra_arguments")
        self.warnings += [Diagnostic(where, f"clang ignores the flag '{flag}'", "remove it") for flag in unknown]
        return bool(unknown)

    def _explain(self, error: ClangError) -> Diagnostic:
        place = error.place
        if not place.file:
            where, remedy = self.settings.where("extra_arguments"), "correct the flags in extra_arguments"
        elif place.file == _MAIN:
            where, remedy = self.settings.where("headers"), "check that each header compiles by itself"
        else:
            where = f"{shown(self._files.path_of(place.file))}:{place.line}:{place.column}"
            remedy = "correct the header, or give extra_arguments the -I, -D and -std flags that your build uses"
        if "file not found" in error.message:
            remedy = "add its folder to extra_arguments with -I"
            if self._toolchain.missing_folders:
                remedy += f" (the folder {self._toolchain.missing_folders[0]} does not exist)"
        if self._toolchain.names_android:
            remedy = ANDROID_REMEDY
        return Diagnostic(where, error.message, remedy)

    def _saved_headers(self, bodies: bool) -> list[str]:
        """The arguments that put the headers before a probe."""
        if bodies not in self._saved:
            self._saved[bodies] = ["-include", _MAIN]
            unit = self._full_unit if bodies else self.unit
            try:
                folder = tempfile.mkdtemp(prefix="genbindings-")
            except OSError:
                return self._saved[bodies]
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            path = os.path.join(folder, "headers.pch")
            if not unit.errors() and unit.save(path):
                self._saved[bodies] = ["-include-pch", path, "-Xclang", "-fno-validate-pch"]
        return self._saved[bodies]

    def _compile(self, prelude: str, lines: Sequence[str], bodies: bool) -> Unit:
        bodies = bodies or self._has_bodies
        sources = {_MAIN: self._source, _PROBE: prelude + "".join(f"{line}\n" for line in lines)}
        return self._parse(_PROBE, sources, ["-xc++", *self._saved_headers(bodies)], 0 if bodies else SKIP_BODIES)

    def sift(self, prelude: str, lines: Sequence[str], *, bodies: bool) -> tuple[Unit, dict[str, str]]:
        """Compiles the lines that can be compiled, and gives the first message for each of the others."""
        failures: dict[str, str] = {}
        while True:
            lines = [line for line in lines if line not in failures]
            unit = self._compile(prelude, lines, bodies)
            # A failed instantiation is reported once, so dropping its line may reveal another that needs it.
            found = self._blame(unit, prelude, lines, bodies)
            if not found:
                return unit, failures
            failures |= found

    def _blame(self, unit: Unit, prelude: str, lines: Sequence[str], bodies: bool) -> dict[str, str]:
        first_line = prelude.count("\n") + 1
        found: dict[str, str] = {}
        errors = unit.errors()
        for error in errors:
            places = (place for place in (error.place, *error.notes) if place.file == _PROBE)
            numbers = (place.line - first_line for place in places)
            if (number := next((n for n in numbers if 0 <= n < len(lines)), None)) is not None:
                found.setdefault(lines[number], error.message)
        if found or not errors or not lines:
            return found
        if (bodies, prelude) not in self._own_errors:
            self._own_errors[bodies, prelude] = set(self._compile(prelude, (), bodies).errors())
        errors = [error for error in errors if error not in self._own_errors[bodies, prelude]]
        if not errors:
            return {}
        if len(lines) == 1:
            return {lines[0]: errors[0].message}
        # What an implicit member or a vtable instantiates has no note that leads back to the line.
        for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :]):
            found |= self._blame(self._compile(prelude, half, bodies), prelude, half, bodies)
        return found

    @staticmethod
    def declarations_by_line(unit: Unit, prelude: str) -> dict[int, Cursor]:
        """What each line that `sift` kept declares; the first such line is 0."""
        first_line = prelude.count("\n") + 1
        positions = ((cursor, cursor.position()) for cursor in unit.root().children())
        return {line - first_line: cursor for cursor, (file, line, _) in positions if file_name(file) == _PROBE}

    def failing(self, checks: Sequence[str]) -> dict[str, str]:
        if not checks:
            return {}
        lines = {check.replace("@", f"gb_check_{n}").replace("\n", " "): check for n, check in enumerate(checks)}
        prelude = "#include <new>\n#include <type_traits>\n#include <utility>\n"
        if any("std::ostream" in check for check in checks):
            prelude += "#include <ostream>\n"
        failures = self.sift(prelude, list(lines), bodies=True)[1]
        return {check: failures[line] for line, check in lines.items() if line in failures}

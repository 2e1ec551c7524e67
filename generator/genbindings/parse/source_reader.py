"""Parses one source file, and reads its bodies."""

import contextlib
import functools
import os
import re
import shlex
import shutil
import subprocess
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from genbindings.cache import FileStates, changed_since, file_states
from genbindings.model.settings import Settings
from genbindings.model.sources import ModuleHeader, Source
from genbindings.parse.bodies import UnitBodies, read_bodies
from genbindings.parse.files import Files
from genbindings.parse.preambles import defined_macros, tested_macros
from genbindings.parse.toolchain import Toolchain, find_toolchain
from genbindings.parse.unit import FOR_REUSE, ClangError, ClangFailedError, Place, Unit
from genbindings.resources import RUNTIME_DIR, is_generated

_MEMORY = os.path.abspath("/genbindings/sources")  # the folder of files that exist only in memory
_COMMON = os.path.join(_MEMORY, "common.h")
# Only the standard's headers are put before a source that may not include them.
_COMMON_HEADERS = """
    algorithm array atomic chrono cmath condition_variable cstdint cstdio cstdlib cstring deque fstream functional
    future iostream list map memory mutex queue random set sstream string thread unordered_map unordered_set vector
"""
_COMMON_TEXT = "".join(f"#include <{name}>\n" for name in _COMMON_HEADERS.split())
_NOT_FOUND = re.compile(r"'(.+)' file not found")


@dataclass
class Reading:
    """What a source showed, and what that depends on."""

    bodies: UnitBodies | None = None
    error: ClangError | None = None  # why there are no bodies
    inputs: FileStates = field(default_factory=dict)  # also where a missing header would be found
    module_headers: set[ModuleHeader] = field(default_factory=set)
    borrowed: set[str] = field(default_factory=set)  # symbols and headers left out because another source has them
    walked: frozenset[str] = frozenset()  # the headers whose definitions it has, or has borrowed one by one
    settled: bool = True  # false if an input was saved meanwhile

    def shared(self, source: Source) -> list[str]:
        """The functions, classes and headers that are the same for every source that sees them."""
        if not self.bodies:
            return []
        path = str(source.path)
        functions = [symbol for symbol, body in self.bodies.functions.items() if body.where[0] != path]
        # The symbol of a class that only one file can name begins with that file's name.
        classes = (one.symbol for one in self.bodies.classes.values() if one.symbol.startswith("c:@"))
        return [*functions, *classes, *self.walked]


@dataclass(frozen=True)
class Precompiled:
    path: str
    inputs: tuple[str, ...]
    texts: dict[str, str]  # of its files in memory
    headers: frozenset[str] = frozenset()  # the project's. Their definitions are not walked in a source that uses it
    tested: frozenset[bytes] = frozenset()  # the macros that these depend on
    base: "Precompiled | None" = None  # the same without them


class _Loans:
    """The functions that need no reading, which notes those that are asked for."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = known
        self.taken: set[str] = set()

    def __contains__(self, name: object) -> bool:
        if isinstance(name, str) and name in self._known:
            self.taken.add(name)
            return True
        return False


def missing_header(error: ClangError | None) -> str:
    match = _NOT_FOUND.match(error.message) if error else None
    return match[1] if match else ""


@functools.cache
def lua_folders() -> list[str]:
    """The headers of the Lua that CMake builds for by default. A host's source needs them, and no bound header does."""
    if not shutil.which("pkg-config"):
        return []
    answer = subprocess.run(["pkg-config", "--cflags-only-I", "lua5.3"], capture_output=True, errors="surrogateescape")
    return [flag.removeprefix("-I") for flag in shlex.split(answer.stdout)]


def precompile(settings: Settings, arguments: tuple[str, ...], path: str) -> Precompiled | None:
    toolchain = find_toolchain(replace(settings, extra_arguments=arguments))
    if "-include" in toolchain.arguments:  # that header must come first
        return None
    return _precompile(toolchain, _COMMON, _COMMON_TEXT, path, None)


def extend(
    common: Precompiled, headers: Sequence[str], settings: Settings, files: Files, arguments: tuple[str, ...], path: str
) -> Precompiled | None:
    """Adds headers of the project's."""
    toolchain = find_toolchain(replace(settings, extra_arguments=arguments))
    text = "".join(f'#include "{header}"\n' for header in headers)
    made = _precompile(toolchain, os.path.join(_MEMORY, "preamble.h"), text, path, common)
    generated = {header.name for header in settings.source_set.module_headers}
    if made is None or not generated.isdisjoint(map(os.path.basename, made.inputs)):
        return None
    own = _counting(made.inputs, files)
    return replace(made, headers=own, tested=frozenset(tested_macros(own)), base=common)


def _precompile(toolchain: Toolchain, name: str, text: str, path: str, base: Precompiled | None) -> Precompiled | None:
    flags = [*_arguments(toolchain, base), "-xc++-header", "-fpch-instantiate-templates"]
    texts = {**(base.texts if base else {}), name: text}
    with contextlib.suppress(ClangFailedError):
        unit = Unit(name, texts, flags, FOR_REUSE)
        if not _errors(unit) and unit.save(path):
            return Precompiled(path, (*unit.included_files(), *(base.inputs if base else ())), texts)
    return None


def _counting(names: Iterable[str], files: Files) -> frozenset[str]:
    return frozenset(filter(None, (files.real_if_covered(name) for name in names if not name.startswith(_MEMORY))))


def read_source(
    source: Source, settings: Settings, files: Files, known: Collection[str], common: Precompiled | None
) -> Reading:
    """`known` names the functions that other sources have."""
    started = time.time_ns()
    toolchain = find_toolchain(replace(settings, extra_arguments=source.arguments))
    parser = _Parser(source.path, toolchain, settings.source_set.module_headers)
    reading = Reading()
    try:
        unit, reading.error = parser.parse(common)
        if common and not missing_header(reading.error) and _configures(parser.included, common):
            common = common.base
            unit, reading.error = parser.parse(common)
        if common and reading.error and not missing_header(reading.error):
            unit, reading.error = parser.parse(common := None)  # it may use a name that one of the headers takes
        if not reading.error:
            loans = _Loans(known)
            reading.bodies, reading.borrowed = read_bodies(unit, files, loans), loans.taken
            reading.borrowed |= common.headers if common else set()
            reading.walked = _counting(parser.included, files) - reading.borrowed
    except ClangFailedError:
        message = "clang could not parse it" if source.path.exists() else "there is no such file"
        reading.error = ClangError(message, Place("", 0, 0), ())
    reading.inputs = file_states(parser.inputs(reading.error))
    reading.module_headers = set(parser.stand_ins.values())
    reading.settled = not changed_since(reading.inputs, started)
    return reading


def _configures(included: Iterable[str], common: Precompiled) -> bool:
    """Whether a header that may come first in the source defines a macro that a precompiled one tests."""
    others = set(included).difference(common.inputs) if common.tested else ()
    return any(not common.tested.isdisjoint(defined_macros(name)) for name in others)


class _Parser:
    """Gives a source stand-ins for generated headers, so that the output never depends on itself."""

    def __init__(self, path: Path, toolchain: Toolchain, module_headers: Sequence[ModuleHeader]) -> None:
        self._path = path
        self._toolchain = toolchain
        self._module_headers = {header.name: header for header in module_headers}
        self.included: list[str] = []
        self.stand_ins: dict[str, ModuleHeader] = {}

    def parse(self, common: Precompiled | None) -> tuple[Unit, ClangError | None]:
        arguments = [*_arguments(self._toolchain, common), "-xc++", "-idirafter", _MEMORY]
        while True:
            texts = {name: _stand_in(header) for name, header in self.stand_ins.items()}
            unit = Unit(str(self._path), {**(common.texts if common else {}), **texts}, arguments, 0)
            errors = _errors(unit)
            self.included = [*unit.included_files(), *(common.inputs if common else ())]
            found = dict(self._generated_headers(errors))
            if found.keys() <= self.stand_ins.keys():
                return unit, next((error for error in errors if not self._is_harmless(error)), None)
            self.stand_ins |= found

    def _generated_headers(self, errors: Iterable[ClangError]) -> Iterator[tuple[str, ModuleHeader]]:
        for name in self.included:
            if (header := self._module_headers.get(os.path.basename(name))) and is_generated(Path(name)):
                yield name, header
        for name in map(missing_header, errors):
            if header := self._module_headers.get(os.path.basename(name)):
                yield os.path.join(_MEMORY, name), header

    def _is_harmless(self, error: ClangError) -> bool:
        """Whether it costs only the function that it is in, which then counts as unread."""
        # A stand-in says nothing about the bound classes, which the runtime's templates may ask.
        in_runtime = bool(self.stand_ins) and Files.path_of(error.place.file).is_relative_to(RUNTIME_DIR)
        return error.in_template or (in_runtime and not missing_header(error))

    def inputs(self, error: ClangError | None) -> list[str]:
        names = [name for name in self.included if name not in self.stand_ins and not name.startswith(_MEMORY)]
        if error and (missing := missing_header(error)):
            toolchain, beside = self._toolchain, Path(error.place.file).parent
            folders = (beside, *toolchain.quote_folders, *toolchain.include_folders, *toolchain.system_folders)
            names += [str(folder / missing) for folder in folders]
        return [str(self._path), *(str(Files.path_of(name)) for name in names)]


def _arguments(toolchain: Toolchain, common: Precompiled | None) -> list[str]:
    """Assertions say what a function forbids. Without warnings, clang takes what older standards and GCC allow."""
    arguments = [*toolchain.arguments, "-UNDEBUG", "-Wno-everything", *(f"-idirafter{one}" for one in lua_folders())]
    return arguments + (["-include-pch", common.path, "-Xclang", "-fno-validate-pch"] if common else [])


def _errors(unit: Unit) -> list[ClangError]:
    """A flag that only GCC knows has had its warning when the headers were parsed."""
    return [error for error in unit.errors() if error.place.file or not error.message.startswith("unknown argument")]


def _stand_in(header: ModuleHeader) -> str:
    lines = ["#pragma once", "#include <genbindings/convert.h>", *(f'#include "{name}"' for name in header.includes)]
    lines += [f'extern "C" int luaopen_{header.prefix}(lua_State*);', f"int register_all_{header.prefix}(lua_State*);"]
    return "".join(f"{line}\n" for line in lines)

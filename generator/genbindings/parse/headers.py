"""The stage's entry point."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from genbindings.errors import Diagnostic
from genbindings.model.bodies import Bodies
from genbindings.model.declarations import Declaration, Declarations
from genbindings.model.settings import Settings
from genbindings.model.wishes import Wishes
from genbindings.parse import native
from genbindings.parse.bodies.steps import Step
from genbindings.parse.compiler import Compiler
from genbindings.parse.cursors import STRUCTURES
from genbindings.parse.entities import Entities
from genbindings.parse.files import Files
from genbindings.parse.header_bodies import read_header_bodies, symbols_of
from genbindings.parse.header_memory import Findings, HeaderMemory
from genbindings.parse.libraries import Libraries, UnreadableError
from genbindings.parse.reader import Reader
from genbindings.parse.scan import scan_unit
from genbindings.parse.solved import recall_steps, solve
from genbindings.parse.sought import sought_files
from genbindings.parse.sources import read_sources
from genbindings.parse.symbols import Linker
from genbindings.parse.toolchain import ANDROID_REMEDY, Toolchain, find_toolchain
from genbindings.parse.types import Types


class Headers:
    """A module's parsed headers. Raises InputError.

    `wanted` says whether the module selects a class, function or alias at namespace scope. Classes that nothing
    selected leads to are listed without members and traits.
    """

    declarations: Declarations
    inputs: tuple[Path, ...]  # every header, source and library that was read
    sought: tuple[Path, ...]  # where `__has_include` looks
    warnings: tuple[Diagnostic, ...]

    def __init__(self, settings: Settings, wanted: Callable[[Declaration], bool] = lambda _: True) -> None:
        native.load(settings.libclang, STRUCTURES)
        self._settings = settings
        self._toolchain = find_toolchain(settings)
        files = self._files = Files(settings, self._toolchain)
        self._memory = HeaderMemory(settings, self._toolchain)
        found = self._found = self._memory.recall() or self._parse(wanted)
        self._sources = read_sources(settings, found.declarations, lambda: self._earlier)
        self.inputs = tuple(dict.fromkeys((*found.headers, *found.libraries, *self._sources.inputs)))
        self.sought = found.sought
        self.warnings = (*found.warnings, *self._sources.warnings)
        own = {*filter(files.covers, self.inputs), *(one.path for one in settings.source_set.files)}
        self.declarations = replace(found.declarations, uses_typeid=any(map(_uses_typeid, own - {*found.libraries})))

    @cached_property
    def _compiler(self) -> Compiler:
        return Compiler(self._settings, self._toolchain, self._files)

    def _parse(self, wanted: Callable[[Declaration], bool]) -> Findings:
        settings, toolchain, files = self._settings, self._toolchain, self._files
        libraries = Libraries(settings, toolchain)
        scan = scan_unit(self._compiler.unit.root(), files)
        try:
            linker = Linker(libraries, files) if libraries.files else None
        except UnreadableError as error:
            linker = None
            self._compiler.warnings.append(error.warning)
        entities = Entities(files, Types(scan.value_names), scan.redeclarations, linker, toolchain.has_consteval)
        self._reader = Reader(self._compiler, entities, scan)
        read = tuple(dict.fromkeys(map(files.path_of, self._compiler.unit.included_files())))
        if settings.macros:
            self._reader.macros.ask(settings.macros, read, files)
        declarations = self._reader.read(settings, wanted)
        macros, other_macros = _macros(read)
        includes = tuple(map(files.include_of, files.headers))
        declarations = replace(declarations, includes=includes, macros=macros, other_macros=other_macros)
        warnings = (*self._compiler.warnings, *_flag_warnings(settings, toolchain))
        if settings.bind_from and not any(map(files.covers, read)):
            remedy = "its globs are matched against whole paths, as in `*/include/lib/*`"
            warnings += (Diagnostic(settings.where("bind_from"), "bind_from matches no header", remedy),)
        return Findings(declarations, read, tuple(libraries.files), sought_files(read, toolchain), warnings)

    def instantiate(self, wishes: Wishes) -> None:
        """Adds instances of function templates to the declarations. It comes before `bodies` is read."""
        found, known = self._found, self.declarations
        if found.bodies is None and (wishes.templates or wishes.component_templates):
            found.instances = self._reader.add_instances(wishes, known)
        if found.instances:
            more, warnings = found.instances
            self.declarations = replace(known, records=more.records, enums=more.enums, functions=more.functions)
            self.warnings += tuple(warnings)

    @cached_property
    def bodies(self) -> Bodies:
        if (own := self._found.bodies) is None:
            own = self._found.bodies = read_header_bodies(self._compiler, self.declarations, self._files)
        units = (*own, *self._sources.units)
        symbols = symbols_of(self.declarations)
        return solve(units, self._sources.complete, self._earlier, symbols, self._files, self._settings)

    @cached_property
    def _earlier(self) -> Mapping[bytes, Step]:
        return recall_steps(self._settings)

    def failing(self, checks: Sequence[str]) -> dict[str, str]:
        """Compiles each line after the headers, with `@` as a unique name. Gives clang's message for each failure."""
        answers = self._found.answers
        if new := [check for check in checks if check not in answers]:
            answers |= dict.fromkeys(new, "") | self._compiler.failing(new)
        return {check: answers[check] for check in checks if answers[check]}

    def remember(self) -> None:
        """Spares the run after an edit of a source all work on the headers."""
        if "_compiler" in vars(self):
            self._memory.store(self._found)


def _macros(headers: Sequence[Path]) -> tuple[frozenset[str], frozenset[str]]:
    """Those like functions, and the others. By text, so it may list one that is not in force, which does no harm."""
    texts = (path.read_bytes() for path in set(headers) if path.is_file())
    found = [one for text in texts for one in re.findall(rb"define[ \t]+(\w++)(?![ \t]+\1\b)(\(?)", text)]
    return (
        frozenset(name.decode() for name, bracket in found if bracket),
        frozenset(name.decode() for name, bracket in found if not bracket),
    )


def _uses_typeid(path: Path) -> bool:
    return path.is_file() and re.search(rb"typeid\s*\(", path.read_bytes()) is not None


def _flag_warnings(settings: Settings, toolchain: Toolchain) -> Iterator[Diagnostic]:
    if toolchain.names_android and toolchain.missing_folders:
        message = f"the folder {toolchain.missing_folders[0]} does not exist"
        yield Diagnostic(settings.where("extra_arguments"), message, ANDROID_REMEDY)

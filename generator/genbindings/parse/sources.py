"""Reads the bodies in a module's sources: in parallel, and only those that the cache lacks."""

import os
import signal
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path

from genbindings import cache
from genbindings.errors import Diagnostic, InputError, shown
from genbindings.model.declarations import Declarations, Function, FunctionKind
from genbindings.model.settings import Settings
from genbindings.model.sources import Source
from genbindings.parse import native
from genbindings.parse.bodies import UnitBodies
from genbindings.parse.cursors import STRUCTURES
from genbindings.parse.files import Files
from genbindings.parse.shelf import Shelf
from genbindings.parse.source_reader import Precompiled, Reading, lua_folders, missing_header, precompile, read_source
from genbindings.parse.toolchain import find_toolchain
from genbindings.paths import relative_path
from genbindings.progress import show_progress

_WORTH_PRECOMPILING = 4  # sources with the same flags


@dataclass(frozen=True)
class Sources:
    units: tuple[UnitBodies, ...] = ()
    complete: bool = False  # they show every override
    inputs: tuple[Path, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()


def read_sources(settings: Settings, declarations: Declarations) -> Sources:
    sources = settings.source_set.files
    if not sources:
        return Sources()
    readings = dict(_unchanged(settings, Shelf(settings)))
    readings |= _read_all([source for source in sources if source not in readings], settings, _shared(readings))
    # A function in a header is read once for all its users. If that source has lost it, the others read their own.
    while True:
        known = _shared(readings)
        if not (orphans := [source for source in sources if not readings[source].borrowed <= known]):
            break
        readings |= _read_all(orphans, settings, None)

    ordered = [(source, readings[source]) for source in sources]
    units = tuple(reading.bodies for _, reading in ordered if reading.bodies)
    _forget_rivals(ordered)
    inputs = dict.fromkeys(name for _, reading in ordered for name in reading.inputs)
    complete = settings.source_set.all_found and len(units) == len(sources)
    if all(pattern.startswith("!") for pattern in settings.sources):  # only the build has named them
        complete = complete and not _binds_a_prebuilt_library(declarations, units)
    return Sources(units, complete, tuple(map(Path, inputs)), tuple(_warnings(ordered, settings)))


def _binds_a_prebuilt_library(declarations: Declarations, units: Sequence[UnitBodies]) -> bool:
    """Whether a header declares functions without bodies, and no source defines any of them."""
    homes = {symbol: body.where[0] for unit in units for symbol, body in unit.functions.items()}
    members = (one for record in declarations.records.values() if not record.standard for one in record.functions)
    lacking, served = set(), set()
    for function in filter(_needs_a_body, (*members, *declarations.functions)):
        header = str(function.location.path)
        if function.symbol not in homes:
            lacking.add(header)
        elif homes[function.symbol] != header:
            served.add(header)
    return bool(lacking - served)


def _needs_a_body(function: Function) -> bool:
    may_be_implicit = function.kind is FunctionKind.CONSTRUCTOR or function.copies_or_moves
    return not (may_be_implicit or function.pure or function.deleted or function.is_template or function.instantiated)


def _shared(readings: Mapping[Source, Reading]) -> set[str]:
    return {name for source, reading in readings.items() for name in _shared_by(source, reading)}


def _shared_by(source: Source, reading: Reading) -> list[str]:
    """The functions and classes that are the same for every source that sees them."""
    if not reading.bodies:
        return []
    path = str(source.path)
    functions = [symbol for symbol, body in reading.bodies.functions.items() if body.where[0] != path]
    # The symbol of a class that only one file can name begins with that file's name.
    return [*functions, *(one.symbol for one in reading.bodies.classes.values() if one.symbol.startswith("c:@"))]


def _forget_rivals(readings: Sequence[tuple[Source, Reading]]) -> None:
    """A function that two sources define, as for two platforms, is unread: either may be the one that is linked."""
    definers: dict[str, list[UnitBodies]] = {}
    for source, reading in readings:
        if bodies := reading.bodies:
            path = str(source.path)
            for symbol in (symbol for symbol, body in bodies.functions.items() if body.where[0] == path):
                definers.setdefault(symbol, []).append(bodies)
    for symbol, units in definers.items():
        for bodies in units if len(units) > 1 else ():
            del bodies.functions[symbol]


def _unchanged(settings: Settings, shelf: Shelf) -> Iterator[tuple[Source, Reading]]:
    """The cache's readings that still hold. Modules that parse a source in the same way share its record."""
    states: cache.FileStates = {}
    headers = set(settings.source_set.module_headers)
    for source in settings.source_set.files:
        if reading := shelf.load(source, lua_folders()):
            states |= cache.file_states(reading.inputs.keys() - states.keys())
            is_cured = any(header.name == os.path.basename(missing_header(reading.error)) for header in headers)
            if reading.inputs.items() <= states.items() and reading.module_headers <= headers and not is_cured:
                yield source, reading


class _Worker:
    """Reads sources one after another. Without `known`, each reading stands alone."""

    current: "_Worker"  # in a process of the pool

    def __init__(self, settings: Settings, known: set[str] | None) -> None:
        self._settings = settings
        self._shelf = Shelf(settings)
        self._known = known
        self._files = Files(settings, find_toolchain(settings))

    def read(self, source: Source, common: Precompiled | None) -> Reading:
        reading = read_source(source, self._settings, self._files, self._known or (), common)
        if self._known is not None:
            self._known.update(_shared_by(source, reading))
        if reading.settled:
            self._shelf.store(source, reading, lua_folders())
        return reading


def _start_process(settings: Settings, known: set[str] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, even inside clang
    native.load(settings.libclang, STRUCTURES)
    _Worker.current = _Worker(settings, known)


def _read_in_process(source: Source, common: Precompiled | None) -> Reading:
    return _Worker.current.read(source, common)


def _read_all(sources: Sequence[Source], settings: Settings, known: set[str] | None) -> dict[Source, Reading]:
    readings: dict[Source, Reading] = {}
    if not sources:
        return readings
    try:
        show_progress(f"[0/{len(sources)}] reading the sources of {settings.name}")
        with tempfile.TemporaryDirectory(prefix="genbindings-") as folder:
            uses = Counter(source.arguments for source in sources)
            common = {
                arguments: precompile(settings, arguments, os.path.join(folder, f"{number}.pch"))
                for number, (arguments, count) in enumerate(uses.items())
                if count >= _WORTH_PRECOMPILING
            }
            for source, reading in _outcomes(
                {source: common.get(source.arguments) for source in sources}, settings, known
            ):
                readings[source] = reading
                show_progress(f"[{len(readings)}/{len(sources)}] read {source.path.name}")
    finally:
        show_progress("")
    return readings


def _outcomes(
    work: Mapping[Source, Precompiled | None], settings: Settings, known: set[str] | None
) -> Iterator[tuple[Source, Reading]]:
    processes = min(len(work), settings.source_set.jobs or os.cpu_count() or 1)
    if processes == 1:
        worker = _Worker(settings, known)
        yield from ((source, worker.read(source, common)) for source, common in work.items())
        return
    pool = ProcessPoolExecutor(processes, initializer=_start_process, initargs=(settings, known))
    try:
        futures = {pool.submit(_read_in_process, source, common): source for source, common in work.items()}
        yield from ((futures.pop(future), future.result()) for future in as_completed(futures))
    except BrokenExecutor as error:
        remedy = "run with -j 1, which also needs less memory"
        raise InputError(Diagnostic(settings.where("sources"), "a process that read sources died", remedy)) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _warnings(readings: Sequence[tuple[Source, Reading]], settings: Settings) -> Iterator[Diagnostic]:
    """One for each error, since an error in a header stops all the sources that include it."""
    stopped: dict[tuple[str, str], list[Path]] = {}
    remedies = {}
    for source, reading in readings:
        if error := reading.error:
            place = error.place
            where = (
                f"{shown(Files.path_of(place.file))}:{place.line}" if os.path.isfile(place.file) else shown(source.path)
            )
            stopped.setdefault((where, error.message), []).append(source.path)
            remedies[error.message] = _remedy(source, reading)
    for (where, message), (first, *others) in stopped.items():
        subject = f"{first.name} and {len(others)} more are" if others else f"{first.name} is"
        excluded = relative_path(first, settings.ini.parent)
        excluded = f'"!{excluded}"' if " " in excluded else f"!{excluded}"
        remedy = f"{remedies[message]}, or add {excluded} to sources if the program does not use it"
        yield Diagnostic(where, f"{message}, so {subject} not read", remedy)


def _remedy(source: Source, reading: Reading) -> str:
    if not source.path.exists():
        return "have the build make it first"
    if missing_header(reading.error):
        return "add its folder to extra_arguments with -I"
    return "correct it, give extra_arguments the -I, -D and -std flags that your build uses"

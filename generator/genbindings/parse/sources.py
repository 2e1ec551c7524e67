"""Reads the bodies in a module's sources: in parallel, and only those that the cache lacks."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from genbindings import cache
from genbindings.errors import Diagnostic, shown
from genbindings.model.declarations import Declarations, Function, FunctionKind
from genbindings.model.settings import Settings
from genbindings.model.sources import Source
from genbindings.parse.bodies import UnitBodies
from genbindings.parse.files import Files
from genbindings.parse.shelf import Shelf, without_collections
from genbindings.parse.source_pool import read_all
from genbindings.parse.source_reader import Reading, lua_folders, missing_header
from genbindings.paths import relative_path


@dataclass(frozen=True)
class Sources:
    units: tuple[UnitBodies, ...] = ()
    complete: bool = False  # they show every override
    inputs: tuple[Path, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()


def read_sources(settings: Settings, declarations: Declarations, meanwhile: Callable[[], object]) -> Sources:
    """`meanwhile` is other work, which may be done while clang parses an edited source."""
    sources = settings.source_set.files
    if not sources:
        return Sources()
    readings = _recall_and_read_edited(settings, meanwhile)
    readings |= read_all([source for source in sources if source not in readings], settings, _shared(readings))
    # A function in a header is read once for all its users. If that source has lost it, the others read their own.
    while True:
        known = _shared(readings)
        if not (orphans := [source for source in sources if not readings[source].borrowed <= known]):
            break
        readings |= read_all(orphans, settings, None)

    ordered = [(source, readings[source]) for source in sources]
    units = tuple(reading.bodies for _, reading in ordered if reading.bodies)
    _forget_rivals(ordered)
    inputs = dict.fromkeys(chain.from_iterable(reading.inputs for _, reading in ordered))
    complete = settings.source_set.all_found and len(units) == len(sources)
    if all(pattern.startswith("!") for pattern in settings.sources):  # only the build has named them
        complete = complete and not _binds_a_prebuilt_library(declarations, units)
    return Sources(units, complete, tuple(map(Path, inputs)), tuple(_warnings(ordered, settings)))


def _recall_and_read_edited(settings: Settings, meanwhile: Callable[[], object]) -> dict[Source, Reading]:
    """Where only the newest source seems to have changed, clang parses it while the others' records are loaded."""
    shelf, known = Shelf(settings), set[str]()
    states = cache.file_states(source.path for source in settings.source_set.files)
    newest, *others = sorted(settings.source_set.files, key=lambda source: states[str(source.path)][:1], reverse=True)

    def recall(sources: Sequence[Source]) -> dict[Source, Reading]:
        with without_collections():
            return dict(_unchanged(sources, settings, shelf))

    def recall_others() -> dict[Source, Reading]:
        found = recall(others)
        known.update(_shared(found))  # if that comes late, the source reads some of the headers' functions again
        meanwhile()
        return found

    if list(recall([newest, *others[:1]])) != others[:1] or not others:
        return recall([newest, *others])
    with ThreadPoolExecutor(1) as helper:
        recalled = helper.submit(recall_others)
        return read_all([newest], settings, known) | recalled.result()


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
    return {name for source, reading in readings.items() for name in reading.shared(source)}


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


def _unchanged(sources: Sequence[Source], settings: Settings, shelf: Shelf) -> Iterator[tuple[Source, Reading]]:
    """The cache's readings that still hold. Modules that parse a source in the same way share its record."""
    states: cache.FileStates = {}
    headers = set(settings.source_set.module_headers)
    for source in sources:
        if reading := shelf.load(source, lua_folders()):
            states |= cache.file_states(reading.inputs.keys() - states.keys())
            is_cured = any(header.name == os.path.basename(missing_header(reading.error)) for header in headers)
            if reading.inputs.items() <= states.items() and reading.module_headers <= headers and not is_cured:
                yield source, reading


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

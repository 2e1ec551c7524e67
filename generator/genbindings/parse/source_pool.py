"""Spreads the reading of sources over processes, which share precompiled headers."""

import os
import signal
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Concatenate, TypeVar

from genbindings.errors import Diagnostic, InputError
from genbindings.model.settings import Settings
from genbindings.model.sources import Source
from genbindings.parse import native
from genbindings.parse.cursors import STRUCTURES
from genbindings.parse.files import Files
from genbindings.parse.preambles import shared_preambles
from genbindings.parse.shelf import Shelf
from genbindings.parse.source_reader import Precompiled, Reading, extend, lua_folders, precompile, read_source
from genbindings.parse.toolchain import find_toolchain
from genbindings.progress import show_progress

_WORTH_PRECOMPILING = 4  # sources with the same flags
_Key = TypeVar("_Key")
_Outcome = TypeVar("_Outcome")


def read_all(sources: Sequence[Source], settings: Settings, known: set[str] | None) -> dict[Source, Reading]:
    """`known` is what other sources have. Without it, each reading stands alone."""
    readings: dict[Source, Reading] = {}
    if not sources:
        return readings
    try:
        show_progress(f"[0/{len(sources)}] reading the sources of {settings.name}")
        with tempfile.TemporaryDirectory(prefix="genbindings-") as folder, _team(sources, settings, known) as team:
            choices = _precompile(sources, settings, team, folder, known is not None)
            work = {source: (source, choices[source]) for source in sorted(sources, key=_size, reverse=True)}
            for source, reading in team.run(_Worker.read, work):
                readings[source] = reading
                show_progress(f"[{len(readings)}/{len(sources)}] read {source.path.name}")
    finally:
        show_progress("")
    return readings


def _size(source: Source) -> int:
    return source.path.stat().st_size if source.path.is_file() else 0


def _precompile(
    sources: Sequence[Source], settings: Settings, team: "_Team", folder: str, may_borrow: bool
) -> dict[Source, list[Precompiled]]:
    """What each source may start from, the best first."""
    choices: dict[Source, list[Precompiled]] = {source: [] for source in sources}
    alike: dict[tuple[str, ...], list[Source]] = {}
    for source in sources:
        alike.setdefault(source.arguments, []).append(source)
    work: dict[tuple[Source, ...], tuple[object, ...]] = {
        tuple(group): (arguments, os.path.join(folder, f"{number}.pch"))
        for number, (arguments, group) in enumerate(alike.items())
        if len(group) >= _WORTH_PRECOMPILING
    }
    preambles: dict[tuple[Source, ...], tuple[object, ...]] = {}
    for group, common in team.run(_Worker.precompile, work):
        if common:
            choices |= {source: [common] for source in group}
            arguments = group[0].arguments
            toolchain = find_toolchain(replace(settings, extra_arguments=arguments))
            for headers, paths in shared_preambles([one.path for one in group], toolchain) if may_borrow else ():
                users = tuple(Source(path, arguments) for path in paths)
                preambles[users] = common, headers, arguments, f"{common.path}.{len(preambles)}"
    for group, preamble in team.run(_Worker.extend, preambles):
        choices |= {source: [preamble, *choices[source]] for source in group if preamble}
    return choices


class _Worker:
    current: "_Worker"  # in a process of the pool

    def __init__(self, settings: Settings, known: set[str] | None) -> None:
        self._settings = settings
        self._shelf = Shelf(settings)
        self._known = known
        self._files = Files(settings, find_toolchain(settings))

    def precompile(self, arguments: tuple[str, ...], path: str) -> Precompiled | None:
        return precompile(self._settings, arguments, path)

    def extend(
        self, common: Precompiled, headers: Sequence[str], arguments: tuple[str, ...], path: str
    ) -> Precompiled | None:
        return extend(common, headers, self._settings, self._files, arguments, path)

    def read(self, source: Source, choices: Sequence[Precompiled]) -> Reading:
        known = set() if self._known is None else self._known
        common = next((one for one in choices if one.headers <= known), None)
        reading = read_source(source, self._settings, self._files, known, common)
        if self._known is not None:
            self._known.update(reading.shared(source))
        if reading.settled:
            self._shelf.store(source, reading, lua_folders())
        return reading


class _Team:
    """Workers in other processes, or one in this."""

    def __init__(self, workers: ProcessPoolExecutor | _Worker) -> None:
        self._workers = workers

    def run(
        self, method: Callable[Concatenate[_Worker, ...], _Outcome], work: Mapping[_Key, Sequence[object]]
    ) -> Iterator[tuple[_Key, _Outcome]]:
        """`work` has the arguments of each call."""
        if isinstance(workers := self._workers, _Worker):
            return ((key, method(workers, *arguments)) for key, arguments in work.items())
        futures = {workers.submit(_run_in_process, method, *arguments): key for key, arguments in work.items()}
        return ((futures.pop(future), future.result()) for future in as_completed(futures))


def _start_process(settings: Settings, known: set[str] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, even inside clang
    native.load(settings.libclang, STRUCTURES)
    _Worker.current = _Worker(settings, known)


def _run_in_process(method: Callable[..., Any], *arguments: object) -> Any:
    return method(_Worker.current, *arguments)


@contextmanager
def _team(sources: Sequence[Source], settings: Settings, known: set[str] | None) -> Iterator[_Team]:
    processes = min(len(sources), settings.source_set.jobs or os.cpu_count() or 1)
    if processes == 1:
        yield _Team(_Worker(settings, known))
        return
    pool = ProcessPoolExecutor(processes, initializer=_start_process, initargs=(settings, known))
    try:
        yield _Team(pool)
    except BrokenExecutor as error:
        remedy = "run with -j 1, which also needs less memory"
        raise InputError(Diagnostic(settings.where("sources"), "a process that read sources died", remedy)) from error
    finally:
        pool.shutdown(cancel_futures=True)

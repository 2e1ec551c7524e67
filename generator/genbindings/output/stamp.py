"""Remembers what a module was last generated from, so that a run with no change need not parse.

A stamp holds absolute paths and file times. It lives in the user's cache, because the output folder is committed.
"""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from genbindings.config.describe import describe
from genbindings.model.settings import Settings
from genbindings.output.folder import write_atomically
from genbindings.resources import PACKAGE_DIR

FileStates = dict[str, list[int]]  # by path; empty for a missing file

_SEARCH_PATH_VARIABLES = ("CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "SDKROOT")


class Stamp(NamedTuple):
    fingerprint: str
    call: str  # the options that can change a module's name
    ini: str
    section: str
    inputs: FileStates
    outputs: FileStates
    tally: str
    warnings: list[str]

    def is_fresh(self, fingerprint: str) -> bool:
        recorded = self.inputs | self.outputs
        return fingerprint == self.fingerprint and file_states(recorded) == recorded


def file_states(paths: Iterable[str | Path]) -> FileStates:
    states: FileStates = {}
    for path in map(str, paths):
        try:
            status = os.stat(path)
            # The change time catches a copy that keeps the modification time.
            states[path] = [status.st_ctime_ns, status.st_mtime_ns, status.st_size]
        except OSError:
            states[path] = []
    return states


def changed_between(states: FileStates, start_ns: int, end_ns: int) -> bool:
    return any(start_ns <= time <= end_ns for state in states.values() for time in state[:2])


def generator_files() -> list[str]:
    """The generator's own code and templates: an upgrade or an edit of them makes all output stale."""
    files = []
    for folder, subfolders, names in os.walk(PACKAGE_DIR):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        files += [os.path.join(folder, name) for name in sorted(names)]
    return files


def fingerprint(settings: Settings, reference: bool) -> str:
    """Covers all that decides the output, apart from the files that were read."""
    tools = [tool for tool in (shutil.which(settings.compiler), settings.libclang) if tool]
    environment = [os.environ.get(name) for name in _SEARCH_PATH_VARIABLES]
    # repr() has the line numbers that warnings quote, but cuts long regexes short; describe() has those.
    return _digest([repr(settings), describe(settings), reference, environment, file_states(tools + generator_files())])


def read_stamp(folder: Path, module: str) -> Stamp | None:
    try:
        return Stamp(**json.loads(_stamp_path(folder, module).read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


def write_stamp(folder: Path, module: str, stamp: Stamp) -> None:
    with contextlib.suppress(OSError):  # without a writable cache, every run is a full one
        write_atomically(_stamp_path(folder, module), json.dumps(stamp._asdict()))


def _stamp_path(folder: Path, module: str) -> Path:
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    return Path(cache, "genbindings", _digest([str(folder), module]) + ".json")


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:32]

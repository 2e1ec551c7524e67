"""Records that hold absolute paths and file times. They live in the user's cache, as the output is committed."""

import contextlib
import json
import os
import time
import zlib
from collections.abc import Iterable

FileStates = dict[str, list[int]]  # by path; empty for a missing file

_KEPT_SECONDS = 30 * 24 * 3600


def file_states(paths: Iterable[str | os.PathLike[str]]) -> FileStates:
    states: FileStates = {}
    for path in map(str, paths):
        try:
            status = os.stat(path)
            # The change time catches a copy that keeps the modification time.
            states[path] = [status.st_ctime_ns, status.st_mtime_ns, status.st_size]
        except OSError:
            states[path] = []
    return states


def changed_since(states: FileStates, start_ns: int) -> bool:
    """A time in the future is a wrong clock, not a change."""
    now = time.time_ns()
    return any(start_ns <= moment <= now for state in states.values() for moment in state[:2])


def search_environment() -> list[str | None]:
    """The variables that decide which compiler, headers and libraries are found."""
    return [os.environ.get(name) for name in ("CXX", "CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "SDKROOT")]


def load(key: str) -> object:
    try:
        with open(_path(key), "rb") as file:
            stored_key, record = json.load(file)
    except (OSError, ValueError, TypeError):
        return None
    return record if stored_key == key else None


def store(key: str, record: object) -> None:
    path = _path(key)
    with contextlib.suppress(OSError):  # without a writable cache, every run is a full one
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(f"{path}.{os.getpid()}", "w", encoding="ascii") as file:
            file.write(json.dumps([key, record]))
        os.replace(file.name, path)
        _drop_old_records(os.path.dirname(path))


def _drop_old_records(folder: str) -> None:
    for path in (os.path.join(folder, name) for name in os.listdir(folder)):
        if os.path.getmtime(path) < time.time() - _KEPT_SECONDS:
            os.remove(path)


def _path(key: str) -> str:
    root = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    name = f"{zlib.crc32(key.encode(errors='replace')):08x}"
    return os.path.join(root, "genbindings", name[:2], f"{name}.json")

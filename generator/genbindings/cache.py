"""Records that hold absolute paths and file times. They live in the user's cache, as the output is committed."""

import contextlib
import hashlib
import json
import os
import tempfile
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
            # The change time catches a copy that keeps the modification time, and the inode a link that has moved.
            states[path] = [status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino]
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
        with open(_path(key, ".json"), "rb") as file:
            stored_key, record = json.load(file)
    except (OSError, ValueError, TypeError):
        return None
    return record if stored_key == key else None


def store(key: str, record: object) -> None:
    _write(_path(key, ".json"), json.dumps([key, record]).encode())


def load_private(key: str, version: str) -> bytes | None:
    """For data that is as good as code: it is refused if another user could have written it, or if it is damaged."""
    try:
        with open(_path(key, ".bin"), "rb") as file:
            status = os.fstat(file.fileno())
            if os.name == "posix" and (status.st_uid != os.getuid() or status.st_mode & 0o022):
                return None
            label = _label(key, version)
            return zlib.decompress(file.read()) if file.read(len(label)) == label else None
    except (OSError, zlib.error):
        return None


def store_private(key: str, version: str, data: bytes) -> None:
    _write(_path(key, ".bin"), _label(key, version) + zlib.compress(data, 1))


def _label(key: str, version: str) -> bytes:
    return hashlib.sha256(ascii([key, version]).encode()).digest()


def _write(path: str, content: bytes) -> None:
    folder = os.path.dirname(path)
    with contextlib.suppress(OSError):  # without a writable cache, every run is a full one
        os.makedirs(folder, mode=0o700, exist_ok=True)
        descriptor, staged = tempfile.mkstemp(dir=folder)  # which only its owner can write
        with open(descriptor, "wb") as file:
            file.write(content)
        os.replace(staged, path)
        _drop_old_records(folder)


def _drop_old_records(folder: str) -> None:
    for path in (os.path.join(folder, name) for name in os.listdir(folder)):
        if os.path.getmtime(path) < time.time() - _KEPT_SECONDS:
            os.remove(path)


def _path(key: str, suffix: str) -> str:
    root = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    name = hashlib.sha256(ascii(key).encode()).hexdigest()[:20]
    return os.path.join(root, "genbindings", name[:2], name + suffix)

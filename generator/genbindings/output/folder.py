"""Works out which files to write and remove, and does so without touching anyone else's."""

import contextlib
import os
import re
import time
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from genbindings.errors import Diagnostic, InputError, shown
from genbindings.model.settings import Settings
from genbindings.output.report import SUFFIX, read_report
from genbindings.resources import has_mark

_STAGED = re.compile(r"\.(?P<name>.+)\.(?P<process>\d{1,9})\.tmp")
_LONGEST_WRITE_SECONDS = 600


@dataclass(frozen=True)
class Update:
    writes: Mapping[Path, bytes] = field(default_factory=dict)
    removals: tuple[Path, ...] = ()


def changed_files(settings: Settings, files: Mapping[str, str], earlier: Collection[str]) -> dict[Path, bytes]:
    """The files that differ from what is on disk. Raises if one of them is not ours to replace."""
    writes = {}
    refusals = []
    for name, text in files.items():
        path = settings.output_dir / name
        content, present = text.encode(errors="replace"), _read(path)
        # A checkout may have turned the line ends of committed output into CRLF.
        if present is not None and content in (present, present.replace(b"\r\n", b"\n")):
            continue
        if present and name not in earlier and not _may_replace(name, present, settings):
            remedy = "move it away, or choose another folder with -o or another name with -n"
            refusals.append(Diagnostic(shown(path), "will not overwrite a file that genbindings did not write", remedy))
        writes[path] = content
    if refusals:
        raise InputError(*refusals)
    return writes


def leftover_files(folder: Path, module: str, earlier: Iterable[str], wanted: Collection[str]) -> tuple[Path, ...]:
    """Earlier output that is no longer wanted. A file without our mark has been taken over by someone, and stays."""
    # Parts are also found by name: if the report is lost, a leftover one would break the link.
    part = re.compile(re.escape(module) + r"_part\d+\.cpp")
    parts = [path.name for path in folder.glob("*.cpp") if part.fullmatch(path.name)]
    paths = [folder / name for name in sorted({*earlier, *parts}) if name not in wanted]
    inside = [path for path in paths if Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))]
    shared = _files_of_other_modules(folder, module, wanted) if inside else set()
    return tuple(path for path in inside if path not in shared and has_mark(_read(path) or b""))


def _files_of_other_modules(folder: Path, module: str, wanted: Collection[str]) -> set[Path]:
    """What the modules that are not part of this run have in the folder."""
    paths = [path for path in folder.glob("*" + SUFFIX) if path.name != module + SUFFIX and path.name not in wanted]
    return {folder / name for path in paths if (report := read_report(path)) for name in report.files}


def apply_updates(updates: Collection[Update]) -> None:
    """Stages every file before it replaces any, so that a full disk or an interruption leaves the old output whole."""
    staged = {}
    try:
        for update in updates:
            for path, content in update.writes.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = _staging_path(path)
                staged[path].write_bytes(content)
        # Reports go last: until then the old ones still list what an interrupted run has yet to remove.
        removals = {path for update in updates for path in update.removals}
        for path in sorted({*removals, *staged}, key=lambda path: (path.name.endswith(SUFFIX), path)):
            if path in staged:
                staged[path].replace(path)
            else:
                path.unlink(missing_ok=True)
    finally:
        for temporary in staged.values():
            with contextlib.suppress(OSError):
                temporary.unlink()


def write_atomically(path: Path, text: str) -> None:
    remove_abandoned([path])
    apply_updates([Update({path: text.encode(errors="surrogateescape")})])


def remove_abandoned(outputs: Collection[Path]) -> None:
    """Removes what a killed run had staged for these files, or for others of ours beside them."""
    for path in (path for folder in {one.parent for one in outputs} for path in folder.glob(".*.tmp")):
        with contextlib.suppress(OSError):
            staged = _STAGED.fullmatch(path.name)
            if not staged or _may_be_writing(int(staged["process"]), path):
                continue
            if path.with_name(staged["name"]) in outputs or has_mark(path.read_bytes()):
                path.unlink()


def _may_be_writing(process: int, path: Path) -> bool:
    if os.name == "posix":  # elsewhere, this signal would end the process
        try:
            os.kill(process, 0)
        except ProcessLookupError:
            return False
        except PermissionError:
            pass
    return time.time() - path.stat().st_mtime < _LONGEST_WRITE_SECONDS


def _staging_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}.tmp")


def _read(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def _may_replace(name: str, present: bytes, settings: Settings) -> bool:
    old_entry_point = f"register_all_{settings.prefix}(lua_State* tolua_S)".encode()
    from_old_generator = name in (f"{settings.name}.cpp", f"{settings.name}.hpp") and old_entry_point in present
    return from_old_generator or name == settings.name + SUFFIX or has_mark(present)

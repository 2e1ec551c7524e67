"""Knows which files count, and how to name a file without an absolute path."""

import fnmatch
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from genbindings.errors import Diagnostic, InputError
from genbindings.model.declarations import Location
from genbindings.model.settings import Settings
from genbindings.parse.cursors import Cursor
from genbindings.parse.encodings import encoding_of
from genbindings.parse.native import clang
from genbindings.parse.toolchain import ANDROID_REMEDY, Toolchain
from genbindings.parse.unit import file_name
from genbindings.paths import relative_path
from genbindings.resources import RUNTIME_DIR


@dataclass(frozen=True)
class SourceFile:
    path: Path
    name: str
    counts: bool


def _absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(path))


def _below(path: Path, folders: Iterable[Path]) -> list[str]:
    """The path as seen from each of the folders that hold it."""
    name, folded = str(path), os.path.normcase(path)
    prefixes = (os.path.normcase(os.path.join(folder, "")) for folder in folders)
    return [name[len(prefix) :].replace(os.sep, "/") for prefix in prefixes if folded.startswith(prefix)]


def _first_found(name: str, folders: Iterable[Path]) -> Path | None:
    return next((_absolute(folder / name) for folder in folders if os.path.isfile(folder / name)), None)


class Files:
    def __init__(self, settings: Settings, toolchain: Toolchain) -> None:
        self._settings = settings
        self._toolchain = toolchain
        self._home = _absolute(settings.ini).parent
        self._system = (*toolchain.system_folders, RUNTIME_DIR / "include")
        self._searched = (*toolchain.include_folders, *self._system)
        self._globs = [re.compile(fnmatch.translate(os.path.normpath(glob))) for glob in settings.bind_from]
        self._by_handle: dict[int | None, SourceFile] = {None: SourceFile(self._home, "<built-in>", False)}
        self._short_names = {"": (Path(), "<built-in>")}
        self._encodings: dict[Path, str] = {}
        self.covers, self.real_if_covered = cache(self._covers), cache(self._real_if_covered)
        self.headers = self._find_headers()
        self._listed = {*self.headers, *(header.resolve() for header in self.headers)}
        # A library installed in a folder of its own, which the flags add, is not the system's.
        self._own_folders = [
            folder
            for folder in toolchain.include_folders
            if folder not in self._system
            and _below(folder, self._system)
            and any(_below(header, [folder]) for header in self.headers)
        ]

    def _find_headers(self) -> list[Path]:
        folders = (self._home, *self._toolchain.quote_folders, *self._searched)
        found = {name: _first_found(name, folders) for name in self._settings.headers}
        remedy = "give its path from the ini's folder, or add its folder to extra_arguments with -I"
        if self._toolchain.names_android:
            remedy += f"; {ANDROID_REMEDY}"
        where = self._settings.where("headers")
        if missing := [name for name, path in found.items() if not path]:
            raise InputError(*(Diagnostic(where, f"cannot find the header '{name}'", remedy) for name in missing))
        return list(dict.fromkeys(path for path in found.values() if path))

    @staticmethod
    def path_of(name: str) -> Path:
        path = _absolute(name)
        if ".." in name and not os.path.exists(path):  # `..` after a symbolic link
            return Path(os.path.realpath(name))
        return path

    def _real_if_covered(self, name: str) -> str:
        return os.path.realpath(path) if self.covers(path := self.path_of(name)) else ""

    def _covers(self, path: Path) -> bool:
        if self._globs:
            names = str(path), os.path.realpath(path)
            return any(glob.match(name) for glob in self._globs for name in names)
        return path in self._listed or not _below(path, self._system) or bool(_below(path, self._own_folders))

    def _short_name(self, path: Path) -> str:
        names = [] if _below(path, self._system) else _below(path, [self._home])
        names = names or _below(path, (*self._toolchain.quote_folders, *self._searched))
        return min(names, key=len) if names else relative_path(path, self._home)

    def _file(self, handle: int | None) -> SourceFile:
        file = self._by_handle.get(handle)
        if file is None:
            path = self.path_of(file_name(handle))
            file = self._by_handle[handle] = SourceFile(path, self._short_name(path), self.covers(path))
        return file

    def decode(self, content: bytes, path: Path) -> str:
        """`content` is the file at `path`, or a part of it."""
        if path not in self._encodings:
            self._encodings[path] = encoding_of(path)
        return content.decode(self._encodings[path], errors="replace").replace("\r\n", "\n")

    def comment_of(self, cursor: Cursor) -> str:
        if not (content := clang.Cursor_getRawCommentText(cursor).take()):
            return ""
        # It may stand at another declaration, in another file.
        handle = clang.getRangeStart(clang.Cursor_getCommentRange(cursor)).expand()[0]
        return self.decode(content, self._file(handle).path)

    def counts(self, cursor: Cursor) -> bool:
        return self._file(cursor.position()[0]).counts

    def locate(self, cursor: Cursor) -> tuple[Location, bool]:
        """Where a cursor is, and whether that file counts. Its translation unit must outlive this object's use."""
        handle, line, column = cursor.position()
        file = self._file(handle)
        return Location(file.path, file.name, line, column), file.counts

    def location(self, path: str, line: int) -> Location:
        if path not in self._short_names:
            self._short_names[path] = Path(path), self._short_name(Path(path))
        return Location(*self._short_names[path], line)

    def include_of(self, header: Path) -> str:
        """What follows `#include` in the generated code."""
        quoted = (*self._toolchain.quote_folders, *self._toolchain.include_folders)
        choices: Sequence[tuple[str, Sequence[Path], Sequence[Path]]] = (
            ("<{}>", self._searched, self._searched),
            ('"{}"', self._toolchain.quote_folders, quoted),
        )
        for form, holders, searched in choices:
            for name in sorted(_below(header, holders), key=len):
                if _first_found(name, searched) == header:  # and not another file of that name
                    return form.format(name)
        # The compiler follows `..` from where the output really is.
        output = os.path.realpath(self._settings.output_dir)
        return f'"{relative_path(os.path.realpath(header), output)}"'

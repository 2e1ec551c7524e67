"""Relative paths from generated files to the project's headers."""

import os
from pathlib import Path

from genbindings.model.declarations import Location
from genbindings.model.settings import Settings


class Links:
    """A header outside the project gets no link: the way there differs between machines, and the output must not."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self._folder = Path(os.path.realpath(folder))  # resolve() raises for a loop, which the writer explains
        self._ini_folder = settings.ini.resolve().parent
        self._project = _shared_folder(self._ini_folder, self._folder)
        self._paths: dict[tuple[Path, str], str] = {}

    def path(self, location: Location) -> str:
        """The header as seen from the folder, with forward slashes, or ""."""
        key = (location.path, location.file)
        if key not in self._paths:
            self._paths[key] = self._relative_path(location)
        return self._paths[key]

    def _relative_path(self, location: Location) -> str:
        header = location.path.resolve()
        if self._project is None or _shared_folder(header, self._folder) is None:
            return ""
        if not header.is_relative_to(self._project) and header != (self._ini_folder / location.file).resolve():
            return ""
        path = Path(os.path.relpath(header, self._folder)).as_posix()
        return path if path.isprintable() else ""


def _shared_folder(first: Path, second: Path) -> Path | None:
    """The deepest folder that holds both, unless that is the root."""
    shared = next((folder for folder in (first, *first.parents) if second.is_relative_to(folder)), None)
    return None if shared is None or shared == shared.parent else shared

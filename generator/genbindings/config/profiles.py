"""Finds and reads the profiles that lie under a section."""

import os
from collections.abc import Iterable
from pathlib import Path

from genbindings.config.ini import Section, read_ini
from genbindings.config.keys import PROFILE
from genbindings.config.text import Context, Problems, Text, suggest
from genbindings.config.values import split_items
from genbindings.config.variables import Variables
from genbindings.resources import PROFILES_DIR


class ProfileStack:
    """The profiles of one module, lowest first. One that is named twice, or names itself, is read once."""

    def __init__(self, variables: Variables, problems: Problems, paths_read: list[Path]) -> None:
        self.layers: list[Section] = []
        self._variables = variables
        self._problems = problems
        self._paths_read = paths_read
        self._seen: set[Path] = set()

    def add(self, names: Iterable[Text], folder: Path) -> None:
        for name in names:
            path = self._find(name, folder)
            if path and path.resolve() not in self._seen:
                self._seen.add(path.resolve())
                self._paths_read.append(path)
                sections = read_ini(path, self._problems).sections.values()
                layer = {key: entry for section in sections for key, entry in section.items()}
                self.add_named_in(layer, path.parent)
                self.layers.append(layer)

    def add_named_in(self, section: Section, folder: Path) -> None:
        if entry := section.get(PROFILE):
            names = split_items(self._variables.expand(entry.text), Context(PROFILE, folder, self._problems))
            self.add(names, folder)

    def _find(self, name: Text, folder: Path) -> Path | None:
        for path in (PROFILES_DIR / f"{name.string}.ini", folder / name.string):
            if os.path.isfile(path):
                return path
        shipped = sorted(path.stem for path in PROFILES_DIR.glob("*.ini"))
        remedy = "give the path of an ini file" + (f", or one of: {', '.join(shipped)}" if shipped else "")
        self._problems.error(name.where, f"no profile '{name.string}'", suggest(name.string, shipped) or remedy)
        return None

"""Keeps all that a module's headers showed, which an edit of one of its sources leaves as it was."""

import time
from dataclasses import dataclass, field, replace
from pathlib import Path

from genbindings import cache
from genbindings.errors import Diagnostic
from genbindings.model.declarations import Declarations
from genbindings.model.settings import Settings
from genbindings.model.sources import SourceSet
from genbindings.parse.bodies import UnitBodies
from genbindings.parse.shelf import Shelf
from genbindings.parse.toolchain import Toolchain


@dataclass
class Findings:
    declarations: Declarations
    headers: tuple[Path, ...]
    libraries: tuple[Path, ...]
    sought: tuple[Path, ...]
    warnings: tuple[Diagnostic, ...]
    # These come later.
    instances: tuple[Declarations, list[Diagnostic]] | None = None
    bodies: list[UnitBodies] | None = None
    answers: dict[str, str] = field(default_factory=dict)  # clang's message for each check, or ""


class HeaderMemory:
    """It does nothing for a module without sources, which runs only when its headers or its settings have changed."""

    def __init__(self, settings: Settings, toolchain: Toolchain) -> None:
        self._shelf = Shelf(settings) if settings.source_set.files else None
        self._key = "headers", settings.ini, settings.section, settings.name
        self._version = toolchain.arguments, cache.search_environment()
        self._settings = replace(settings, source_set=SourceSet())
        self._started = time.time_ns()

    def recall(self) -> Findings | None:
        record = self._shelf.load(self._key, self._version) if self._shelf else None
        settings, states, found = record or (None, {}, None)
        return found if settings == self._settings and cache.file_states(states) == states else None

    def store(self, found: Findings) -> None:
        if self._shelf:
            states = cache.file_states((*found.headers, *found.libraries, *found.sought))
            if not cache.changed_since(states, self._started):
                self._shelf.store(self._key, (self._settings, states, found), self._version)

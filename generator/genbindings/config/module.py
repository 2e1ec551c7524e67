"""Turns one section, with the layers around it, into Settings."""

import os
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from genbindings.config import keys
from genbindings.config.ini import Entry, IniFile, Section
from genbindings.config.text import Context, Problems
from genbindings.config.values import read_switch, read_words
from genbindings.config.variables import Variables
from genbindings.model.meanings import Meaning
from genbindings.model.settings import ClassList, Settings

_OWN_READERS = {keys.WINDOWS_ARGUMENTS: read_words, keys.LAST_RULE_WINS: read_switch}  # Settings has no such field


@dataclass(frozen=True)
class Layers:
    """Where a module's values come from, weakest first."""

    profiles: list[Section]
    userconf: Section  # variables only
    section: Section
    definitions: Section  # -D

    def variables(self) -> Section:
        layers = [*self.profiles, self.userconf, self.section, self.definitions]
        return {key: entry for layer in layers for key, entry in layer.items()}

    def setting(self, key: str) -> list[Section]:
        """The layers that have a say in a key."""
        if key in self.definitions:
            return [self.definitions]
        return [layer for layer in (*self.profiles, self.section) if key in layer]


def read_module(ini: IniFile, section: str, layers: Layers, problems: Problems) -> Settings:
    path = Path(os.path.abspath(ini.path))
    reader = _KeyReader(layers, path.parent, problems)
    if layers.setting(keys.LAST_RULE_WINS) and reader.read(keys.LAST_RULE_WINS):
        reader = _KeyReader(replace(layers, section=_last_only(layers.section, problems)), path.parent, problems)
    fields = {key: reader.read(key) for key in keys.READERS if layers.setting(key)}
    if sys.platform == "win32" and layers.setting(keys.WINDOWS_ARGUMENTS):
        fields["extra_arguments"] = fields.get("extra_arguments", ()) + reader.read(keys.WINDOWS_ARGUMENTS)
    if "prefix" not in fields:
        problems.error(ini.section_lines[section], f"[{section}] has no prefix", "add a line such as: prefix = game")
    if fields["headers"] == ():
        problems.error(reader.lines["headers"], "headers is empty", "list the headers to bind")

    fields["class_lists"] = {kind: items for kind in ClassList if (items := fields.pop(kind.value, ()))}
    fields["meanings"] = {kind: items for kind in Meaning if (items := fields.pop(kind.value, ()))}
    fields["compiler"] = fields.get("compiler") or os.environ.get("CXX") or "c++"
    fields["name"] = fields.setdefault("prefix", "")
    fields["headers"] = tuple(dict.fromkeys(fields["headers"] or ()))
    return Settings(ini=path, section=section, key_lines=reader.lines, **fields)


def _last_only(section: Section, problems: Problems) -> Section:
    repeated = {key: entry for key, entry in section.items() if entry.earlier}
    return section | {key: entry.replacing(key, entry.earlier[-1], problems) for key, entry in repeated.items()}


class _KeyReader:
    def __init__(self, layers: Layers, folder: Path, problems: Problems) -> None:
        self.lines: dict[str, str] = {}
        self._layers = layers
        self._folder = folder
        self._problems = problems
        self._variables = Variables(layers.variables(), problems)
        self._legacy = layers.section.keys() >= keys.LEGACY_REQUIRED

    def read(self, key: str) -> Any:
        """Lists add up from the lowest profile to the section. Of a single value only the top one is read."""
        *lower, (layer, top) = ((layer, entry) for layer in self._layers.setting(key) for entry in layer[key].repeats)
        self.lines[key] = top.text.where
        value = self._read_entry(key, layer, top)
        if not isinstance(value, tuple):
            return value
        return (*(item for layer, entry in lower for item in self._read_entry(key, layer, entry) or ()), *value)

    def _read_entry(self, key: str, layer: Section, entry: Entry) -> Any:
        in_profile = any(layer is profile for profile in self._layers.profiles)
        context = Context(key, self._folder, self._problems, in_profile, self._legacy and not in_profile)
        for where in entry.indented_comments:
            context.warn_if_legacy(where, "this comment is dropped; the old generator read it as data", "unindent it")
        errors_before = len(self._problems.errors)
        text = self._variables.expand(entry.text)
        if len(self._problems.errors) > errors_before:
            return None  # reading a value with a hole in it would only add misleading errors
        return (keys.READERS | _OWN_READERS)[key](text, context)

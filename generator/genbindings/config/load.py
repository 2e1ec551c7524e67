"""Finds the modules that a call asks for, and reads their settings."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from genbindings.config import keys
from genbindings.config.ini import DEFAULT, Entry, IniFile, Section, canonical_key, read_ini
from genbindings.config.module import Layers, read_module
from genbindings.config.profiles import ProfileStack
from genbindings.config.text import Problems, Text, suggest
from genbindings.config.variables import Variables, referenced_names
from genbindings.errors import Diagnostic, InputError
from genbindings.model.settings import Settings

CONFIG_DIR = Path("config")
USERCONF = "userconf.ini"


@dataclass(frozen=True)
class Config:
    modules: tuple[Settings, ...]
    warnings: tuple[Diagnostic, ...]


def load_config(
    paths: Sequence[Path] = (),
    *,
    section: str | None = None,
    definitions: Sequence[tuple[str, str]] = (),
    profiles: Sequence[str] = (),
    paths_read: list[Path] | None = None,
) -> Config:
    """Reads `paths`, or else every ini in ./config.

    `paths_read` receives each file that was read or looked for, even if the call fails.
    """
    loader = _Loader(definitions, profiles, [] if paths_read is None else paths_read)
    inis = [loader.read(path) for path in dict.fromkeys(paths or loader.default_inis())]
    problems = loader.problems
    chosen = [(ini, name) for ini in inis for name in ini.sections if name != DEFAULT and section in (None, name)]
    modules = [module for ini, name in chosen if (module := loader.module(ini, name))]
    loader.check_keys(inis)
    if not modules and not problems.errors:
        _explain_no_module(inis, section, problems)
    if problems.errors:
        raise InputError(*dict.fromkeys(problems.errors + loader.misspellings))
    return Config(tuple(modules), tuple(dict.fromkeys(problems.warnings + loader.misspellings)))


def _explain_no_module(inis: list[IniFile], section: str | None, problems: Problems) -> None:
    names = sorted({name for ini in inis for name in ini.sections} - {DEFAULT})
    where = str(inis[0].path if len(inis) == 1 else inis[0].path.parent)
    if section is not None and section not in names:
        problems.error(where, f"no section [{section}]", f"the sections are: {', '.join(names) or 'none'}")
    else:
        problems.error(where, "no section with headers", "a module is a [section] with the keys prefix and headers")


class _Loader:
    def __init__(self, definitions: Sequence[tuple[str, str]], profiles: Sequence[str], paths_read: list[Path]) -> None:
        self.problems = Problems()
        self.misspellings: list[Diagnostic] = []
        self._definitions = {canonical_key(key): Entry([Text.at(f"-D {key}", value)]) for key, value in definitions}
        self._profiles = [Text.at("--profile", name) for name in profiles]
        self._paths_read = paths_read
        self._checked_layers: list[Section] = [self._definitions]
        self._userconfs: list[Section] = []

    def default_inis(self) -> list[Path]:
        self._paths_read.append(CONFIG_DIR)
        found = sorted(path for path in CONFIG_DIR.glob("*.ini") if path.name != USERCONF and path.name[0] != ".")
        if not found:
            remedy = "name one on the command line, or write one with: genbindings --init HEADER"
            self.problems.error(str(CONFIG_DIR), "no ini file in this folder", remedy)
        return found

    def read(self, path: Path) -> IniFile:
        self._paths_read.append(path)
        return read_ini(path, self.problems)

    def module(self, ini: IniFile, name: str) -> Settings | None:
        section, userconf = ini.with_defaults(name), self._userconf(ini.path.parent)
        variables = Variables(userconf | section | self._definitions, self.problems)
        stack = ProfileStack(variables, self.problems, self._paths_read)
        stack.add(self._profiles, Path())
        stack.add_named_in(section | self._definitions, ini.path.parent)
        self._checked_layers += stack.layers
        self._userconfs.append(userconf)
        layers = Layers(stack.layers, userconf, section, self._definitions)
        if layers.setting("headers"):
            return read_module(ini, name, layers, self.problems)
        if "prefix" in ini.sections[name]:
            self.problems.warn(ini.section_lines[name], f"[{name}] has no headers, so it is not a module", "add them")
        return None

    def check_keys(self, inis: list[IniFile]) -> None:
        """Any key may be a variable, so an unknown one is suspect only if nothing uses it."""
        layers = [*self._checked_layers, *(section for ini in inis for section in ini.sections.values())]
        entries = [entry for layer in layers + self._userconfs for entry in layer.values()]
        used = {name for entry in entries for name in referenced_names(entry)}
        for layer in layers:
            for key, entry in layer.items():
                if key not in keys.KNOWN and key not in used and (remedy := suggest(key, keys.KNOWN, 0.8)):
                    self.misspellings.append(Diagnostic(entry.text.where, f"unknown key '{key}'", remedy))
                self._check_swallowed_keys(key, entry)

    def _check_swallowed_keys(self, key: str, entry: Entry) -> None:
        for line in (line for one in entry.repeats for line in one.lines[1:]):
            assignment = re.match(r"(\w+)\s*=", line.string)
            if assignment and canonical_key(assignment[1]) in keys.READERS:
                message = f"this line is indented, so it continues the value of {key}"
                self.misspellings.append(Diagnostic(line.where, message, f"unindent it to set {assignment[1]}"))

    def _userconf(self, folder: Path) -> Section:
        """The one in the current directory wins: a build script writes it there for this very run."""
        variables: Section = {}
        for path in dict.fromkeys((folder / USERCONF, Path(USERCONF))):
            self._paths_read.append(path)
            if os.path.exists(path):
                variables |= read_ini(path, self.problems).sections.get(DEFAULT, {})
        return variables

"""--source-list: a build's sources, each with the flags that compile it. docs/building.md gives the format."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from genbindings.driver.compile_flags import flags_from_file, parsing_flags
from genbindings.errors import Diagnostic, InputError
from genbindings.model.sources import ModuleHeader

_REMEDY = "start each line with flags, flag, include, folder, source, skip or modules"


@dataclass
class SourceList:
    arguments: dict[Path, list[str]] = field(default_factory=dict)
    module_headers: list[ModuleHeader] = field(default_factory=list)


def read_source_list(path: Path, paths_read: list[Path]) -> SourceList:
    paths_read.append(path)
    listed, home = SourceList(), path.absolute().parent
    flags: list[str] = []
    folders: list[Path] = []
    skipped = set()
    for number, line in enumerate(path.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines(), 1):
        match line.strip().split(" ", 1):
            case ["flags", name]:
                paths_read.append(home / name)
                flags, folders = flags_from_file(home / name), []
            case ["flag", argument]:
                flags = [*flags, argument]
            case ["include", name]:
                flags = [*flags, "-include", name.strip('<>"')]
            case ["folder", name]:
                folders.append(home / name)
            case ["source", name]:
                listed.arguments[_located(name, folders or [home])] = parsing_flags(flags, home)
            case ["skip", name]:
                skipped.add(_located(name, [home]))
            case ["modules", name]:
                paths_read.append(home / name)
                listed.module_headers += _module_headers(home / name)
            case [""] | ["flag"]:  # or a value that a condition of the build left empty
                pass
            case _:
                raise InputError(Diagnostic(f"{path}:{number}", f"cannot read '{line}'", _REMEDY))
    listed.arguments = {source: flags for source, flags in listed.arguments.items() if source not in skipped}
    return listed


def _located(name: str, folders: list[Path]) -> Path:
    """A file that is in none of the folders has yet to be generated, in the last."""
    folder = next((folder for folder in folders if os.path.exists(folder / name)), folders[-1])
    return Path(os.path.abspath(folder / name))


def _module_headers(path: Path) -> list[ModuleHeader]:
    try:
        return [
            ModuleHeader(f"{module['name']}.hpp", module["prefix"], (*module["hpp_headers"], *module["headers"]))
            for module in json.loads(path.read_bytes())
        ]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(Diagnostic(str(path), f"not a list of modules ({error})", "use --print-config")) from error

"""Remembers what a module was last generated from, so that it need not be parsed while that stays the same."""

import hashlib
import os
import shutil
from pathlib import Path
from typing import NamedTuple

from genbindings import cache
from genbindings.cache import FileStates, file_states
from genbindings.config.describe import describe
from genbindings.model.settings import Settings
from genbindings.resources import PACKAGE_DIR


class Stamp(NamedTuple):
    fingerprint: str  # empty if the stamp must not be trusted
    call: str  # the options that can change a module's name
    ini: str
    section: str
    inputs: FileStates
    outputs: FileStates
    tally: str
    warnings: list[str]


def generator_files() -> list[str]:
    """The generator's own code and templates: an upgrade or an edit of them makes all output stale."""
    files = []
    for folder, subfolders, names in os.walk(PACKAGE_DIR):
        subfolders[:] = sorted(set(subfolders) - {"__pycache__"})
        files += [os.path.join(folder, name) for name in sorted(names)]
    return files


def _tool_files(settings: Settings) -> list[str]:
    tools = (shutil.which(settings.compiler), settings.libclang)
    return [*(str(tool) for tool in tools if tool), *generator_files()]


def fingerprint(settings: Settings, reference: bool) -> str:
    """Covers all that decides the output, apart from the files that were read."""
    # repr() has the line numbers that warnings quote, but cuts long regexes short; describe() has those.
    facts = [settings, describe(settings), reference, cache.search_environment(), file_states(_tool_files(settings))]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def fresh_stamp(settings: Settings, fingerprint: str) -> Stamp | None:
    stamp = read_stamp(settings.output_dir, settings.name)
    if not stamp or stamp.fingerprint != fingerprint:
        return None
    recorded = stamp.inputs | stamp.outputs
    return stamp if file_states(recorded) == recorded else None


def read_stamp(folder: Path, module: str) -> Stamp | None:
    record = cache.load(str(folder / module))
    return Stamp(**record) if isinstance(record, dict) and tuple(record) == Stamp._fields else None


def write_stamp(folder: Path, module: str, stamp: Stamp) -> None:
    cache.store(str(folder / module), stamp._asdict())

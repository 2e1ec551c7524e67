"""Finds libraries as the linker would, and lists the symbols that they define."""

import os
import re
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from genbindings.errors import Diagnostic, InputError
from genbindings.model.settings import Settings
from genbindings.parse.toolchain import ask_compiler

_SUFFIXES = (".so", ".dylib", ".a")
_ALWAYS_LINKED = ("c", "m", "stdc++")
_DEFINITION = re.compile(r"^[0-9a-fA-F]+ [A-TV-Ziu] ([^@\s]+)", re.MULTILINE)
_SCRIPT_INPUTS = re.compile(r"\b(?:GROUP|INPUT)\s*\((.*)\)")


def _find(name: str, settings: Settings, folders: Sequence[Path]) -> Path | None:
    if os.path.isabs(name):
        return Path(name) if os.path.isfile(name) else None
    names = [name[1:]] if name.startswith(":") else [f"lib{name}{suffix}" for suffix in _SUFFIXES]
    for path in (folder / file for folder in folders for file in names):
        if path.is_file():
            return path
    for file in names:
        answer = ask_compiler(settings, f"-print-file-name={file}").stdout.strip()
        # The linker also looks in /usr/local/lib, of which the compiler knows nothing.
        for candidate in (answer, f"/usr/local/lib/{file}"):
            if os.path.isabs(candidate) and os.path.isfile(candidate):
                return Path(os.path.realpath(os.path.dirname(candidate)), file)
    return None


def _expand(path: Path, settings: Settings, folders: Sequence[Path]) -> list[Path]:
    """A `.so` may be a linker script that names the real files."""
    try:
        with path.open("rb") as file:
            start = file.read(4096)
    except OSError:
        return [path]  # nm says why
    script = None if b"\0" in start else _SCRIPT_INPUTS.search(start.decode(errors="replace"))
    if not script:
        return [path]
    words = re.sub(r"AS_NEEDED|[(),]", " ", script[1]).split()
    names = (word[2:] if word.startswith("-l") else word if os.path.isabs(word) else f":{word}" for word in words)
    return [found for name in names if (found := _find(name, settings, (path.parent, *folders)))]


def find_libraries(settings: Settings, folders: Sequence[Path]) -> list[Path]:
    found = {name: _find(name, settings, folders) for name in settings.libraries}
    remedy = "install it, give its path, or add its folder to extra_arguments with -L"
    if missing := [name for name, path in found.items() if not path]:
        where = settings.where("libraries")
        raise InputError(*(Diagnostic(where, f"cannot find the library '{name}'", remedy) for name in missing))
    return [file for path in found.values() if path for file in _expand(path, settings, folders)]


def system_libraries(settings: Settings) -> list[Path]:
    found = (_find(name, settings, ()) for name in _ALWAYS_LINKED)
    return [file for path in found if path for file in _expand(path, settings, ())]


def defined_symbols(libraries: Iterable[Path], settings: Settings) -> set[str]:
    where = settings.where("libraries")
    symbols: set[str] = set()
    for library in libraries:
        table = "-D" if ".so" in library.suffixes else "-g"
        try:
            listing = subprocess.run(["nm", "-p", table, str(library)], capture_output=True, errors="replace")
        except OSError as error:
            raise InputError(Diagnostic(where, f"cannot run nm ({error.strerror})", "install binutils")) from None
        if listing.returncode:
            message = f"cannot read the symbols of {library.name} ({listing.stderr.strip()})"
            raise InputError(Diagnostic(where, message, "name a shared or static library built for this machine"))
        symbols.update(_DEFINITION.findall(listing.stdout))
    return symbols

"""Finds libraries as the linker would, and lists the symbols that they define."""

import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from genbindings.errors import Diagnostic, InputError
from genbindings.model.settings import Settings
from genbindings.parse.target import ask_compiler, listed_folders
from genbindings.parse.toolchain import Toolchain

_NAMES = ("lib{}.so", "lib{}.dylib", "lib{}.tbd", "lib{}.a")
_WINDOWS_NAMES = ("lib{}.dll.a", "{}.dll.a", "lib{}.a", "{}.lib", "lib{}.lib", "lib{}.dll", "{}.dll")
_ALWAYS_LINKED = ("c", "m", "stdc++")
_DEFINITION = re.compile(r"^[0-9a-fA-F-]+ [A-TV-Ziu] (\?\S+|[^@\s]+)", re.MULTILINE)
# As binutils and LLVM print a DLL's table of names.
_EXPORTS = re.compile(r"^(?:\[Ordinal/Name Pointer\] Table| Ordinal +RVA +Name).*\n((?:[ \t].*\n)*)", re.MULTILINE)
_SCRIPT_INPUTS = re.compile(r"\b(?:GROUP|INPUT)\s*\(((?:[^()]|\([^()]*\))*)\)")
# An archive, ELF, PE, wasm, Mach-O alone or universal, and Apple's text stubs.
_LIBRARY_STARTS = (b"!<", b"\x7fELF", b"MZ", b"\0asm", b"\xcf\xfa\xed", b"\xce\xfa\xed", b"\xca\xfe\xba", b"---")


class UnreadableError(Exception):
    """A sound library whose symbols no tool here can list, so that nothing is known to be missing."""

    def __init__(self, warning: Diagnostic) -> None:
        super().__init__(warning)
        self.warning = warning


class Libraries:
    def __init__(self, settings: Settings, toolchain: Toolchain) -> None:
        self._settings = settings
        self.target = toolchain.target
        folders = [*toolchain.library_folders, *listed_folders("LIB") * self.target.has_microsoft_abi]
        found = {name: self._find(name, folders) for name in settings.libraries}
        remedy = "install it, give its path, or add its folder to extra_arguments with -L"
        if missing := [name for name, path in found.items() if not path]:
            where = settings.where("libraries")
            raise InputError(*(Diagnostic(where, f"cannot find the library '{name}'", remedy) for name in missing))
        self.files = [file for path in found.values() if path for file in self._expand(path, folders)]

    def symbols(self) -> set[str]:
        """Raises UnreadableError."""
        return {plain_symbol(symbol) for file in self.files for symbol in self._read(file)}

    def system_symbols(self) -> set[str]:
        found = filter(None, (self._find(name, ()) for name in _ALWAYS_LINKED))
        files = (file for path in found for file in self._expand(path, ()))
        return {plain_symbol(symbol) for file in files for symbol in self._listed(file)[0]}

    def _find(self, name: str, folders: Sequence[Path]) -> Path | None:
        if os.path.isabs(name):
            return Path(name) if os.path.isfile(name) else None
        forms = _WINDOWS_NAMES if re.search("windows|mingw|cygwin", self.target.triple) else _NAMES
        names = [name[1:]] if name.startswith(":") else [form.format(name) for form in forms]
        for path in (folder / file for folder in folders for file in names):
            if path.is_file():
                return path
        # The host's linker also looks in /usr/local/lib, of which the compiler knows nothing.
        local = ["/usr/local/lib"] * self.target.triple.startswith(platform.machine())
        for file in () if self.target.has_microsoft_abi else names:
            answer = ask_compiler(self._settings, f"-print-file-name={file}").stdout.strip()
            for candidate in (answer, *(f"{folder}/{file}" for folder in local)):
                if os.path.isabs(candidate) and os.path.isfile(candidate):
                    return Path(os.path.realpath(os.path.dirname(candidate)), file)
        return None

    def _expand(self, path: Path, folders: Sequence[Path]) -> list[Path]:
        """A `.so` may be a linker script that names the real files."""
        start = _start_of(path)
        text = "" if b"\0" in start else re.sub(r"/\*.*?\*/", " ", start.decode(errors="replace"), flags=re.DOTALL)
        if not (inputs := _SCRIPT_INPUTS.findall(text)):
            return [path]
        words = re.sub(r"AS_NEEDED|[(),]", " ", " ".join(inputs)).split()
        names = (word[2:] if word.startswith("-l") else word if os.path.isabs(word) else f":{word}" for word in words)
        found = filter(None, (self._find(name, (path.parent, *folders)) for name in names))
        return [file for one in found if one != path for file in self._expand(one, folders)]

    def _read(self, library: Path) -> list[str]:
        symbols, problem = self._listed(library)
        if not problem:
            return symbols
        where, message = self._settings.where("libraries"), f"cannot read the symbols of {library.name} ({problem})"
        if not _start_of(library).startswith(_LIBRARY_STARTS):
            raise InputError(Diagnostic(where, message, "name a shared or static library"))
        remedy = "put LLVM's llvm-nm and llvm-objdump on the PATH, or name a static library"
        raise UnreadableError(Diagnostic(where, f"{message}, so nothing is skipped as undefined", remedy))

    def _listed(self, library: Path) -> tuple[list[str], str]:
        """The symbols from the first tool that can read all of the file, or else a problem."""
        start = _start_of(library)
        is_dll, is_shared = start.startswith(b"MZ"), start.startswith(b"\x7fELF") and ".so" in library.suffixes
        tool, options = ("objdump", ["-p"]) if is_dll else ("nm", ["-p", "-D" if is_shared else "-g"])
        problem = f"{tool} is not installed"
        for program in self._tools(tool):
            listing = subprocess.run([program, *options, library], capture_output=True, errors="replace")
            complaints = [line for line in listing.stderr.splitlines() if line and "no symbols" not in line]
            symbols = list(_exports(listing.stdout)) if is_dll else _DEFINITION.findall(listing.stdout)
            if not listing.returncode and not complaints and (symbols or start.startswith((b"!<", b"\x7fELF"))):
                return symbols, ""
            problem = complaints[0] if complaints else "it lists none"
        return [], problem

    def _tools(self, name: str) -> Iterator[str]:
        yield from filter(None, map(shutil.which, (name, f"llvm-{name}")))
        if not self.target.has_microsoft_abi:
            own = shutil.which(ask_compiler(self._settings, f"-print-prog-name={name}").stdout.strip())
            yield from filter(None, [own])


def plain_symbol(symbol: str) -> str:
    """Without what import libraries put in front, and the underscore that some systems add to C++ names."""
    symbol = symbol.removeprefix("__imp_")
    return symbol[1:] if symbol.startswith("__Z") else symbol


def _exports(listing: str) -> Iterable[str]:
    return (line.split()[-1] for table in _EXPORTS.findall(listing) for line in table.splitlines() if line.strip())


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(4096)
    except OSError:
        return b""  # nm says why

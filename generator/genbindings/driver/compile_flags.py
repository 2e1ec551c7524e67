"""Takes from a build's compiler flags those that change what a header means."""

import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from genbindings.command_lines import gnu_arguments, is_cl, split_command
from genbindings.errors import Diagnostic, InputError

_FOLDER_FLAGS = ("-I", "-isystem", "-iquote", "-idirafter")
_PATH_FLAGS = (*_FOLDER_FLAGS, "-isysroot", "--sysroot", "--gcc-toolchain", "-F", "-include", "-imacros")
_WITH_VALUE = re.compile(rf"({'|'.join(_PATH_FLAGS)}|-D|-U|-target|--target|-arch(?=$))=?(.*)", re.DOTALL)
# Warnings, code generation and one compiler's own switches are left out: clang may refuse them.
_PLAIN = re.compile(
    r"--?std=.*|-stdlib=.*|-pthread|-m(?:32|x32|64|(?:no-)?(?:sse|ssse|avx|fma|bmi|simd128)[\w.]*)"
    r"|-m(?:arch|cpu|fpu|float-abi|\w+-version-min)=.*"
    r"|-f(?:no-)?(?:exceptions|rtti|char8_t|signed-char|unsigned-char|short-enums|short-wchar|ms-extensions)"
)
_FORWARDERS = ("-Xclang", "-Xlinker", "-Xassembler", "-Xpreprocessor", "-include-pch", "-o", "-MF", "-MT", "-MQ")
_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc")
SOURCE_SUFFIXES = (".cpp", ".cc", ".cxx", ".c++", ".C", ".mm")


class _Command(NamedTuple):
    source: Path
    folder: Path
    arguments: list[str]


def parsing_flags(arguments: Iterable[str], folder: Path, *, keep_all: bool = False) -> list[str]:
    """Filters `arguments`, unless `keep_all`, and makes their paths absolute from `folder`."""
    flags = []
    remaining = iter(gnu_arguments(arguments, folder))
    for argument in remaining:
        if argument in _FORWARDERS:
            value = next(remaining, "")
            flags += [argument, value] if keep_all else []
        elif match := _WITH_VALUE.fullmatch(argument):
            flag, value = match[1], match[2] or next(remaining, "")
            # A file to include that is not in the folder is looked up on the include path.
            if flag in _PATH_FLAGS and (flag not in ("-include", "-imacros") or os.path.exists(folder / value)):
                value = value if PureWindowsPath(value).is_absolute() else os.path.normpath(folder / value)
            if match[2] or value:
                flags += [flag + value] if len(flag) == 2 else [f"{flag}={value}"] if flag[1] == "-" else [flag, value]
        elif keep_all or _PLAIN.fullmatch(argument):
            flags.append(argument)
    return flags


def flags_from_file(path: Path) -> list[str]:
    """One argument a line, as in clangd's compile_flags.txt. CMake's `SHELL:` prefix marks a line of several."""
    arguments = []
    for line in path.read_text(encoding="utf-8-sig", errors="surrogateescape").splitlines():
        try:
            arguments += split_command(line.removeprefix("SHELL:")) if line.startswith("SHELL:") else [line.strip()]
        except ValueError as error:
            raise InputError(Diagnostic(str(path), f"cannot split '{line}': {error}", "close the quote")) from error
    return parsing_flags(arguments, path.absolute().parent)


class Database:
    """A compile_commands.json."""

    def __init__(self, path: Path, paths_read: list[Path]) -> None:
        if path.is_dir():
            path /= "compile_commands.json"
        paths_read.append(path)
        self._commands = _read_database(path)
        self._by_source = {command.source: command for command in self._commands}

    def best_fit(self, headers: Sequence[str]) -> tuple[str, list[str]]:
        """The compiler, if it is on this machine, and the flags of the entry that best fits these headers."""
        best = max(self._commands, key=lambda command: _fit(command, headers))
        compiler = next((word for word in best.arguments if Path(word).stem not in _LAUNCHERS), "")
        return compiler if shutil.which(compiler) else "", parsing_flags(best.arguments[1:], best.folder)

    def flags_of(self, source: Path) -> list[str] | None:
        command = self._by_source.get(source)
        return parsing_flags(command.arguments[1:], command.folder) if command else None


def _read_database(path: Path) -> list[_Command]:
    remedy = "have the build write it; with CMake, set CMAKE_EXPORT_COMPILE_COMMANDS=ON"
    commands = []
    try:
        for entry in json.loads(path.read_text(encoding="utf-8-sig", errors="surrogateescape")):
            folder = path.absolute().parent / entry["directory"]
            source = Path(os.path.normpath(folder / entry["file"]))
            if source.suffix in SOURCE_SUFFIXES:
                compiler, *arguments = entry.get("arguments") or split_command(entry["command"])
                # What cl does by default, which also shows how its other flags are spelt.
                commands.append(_Command(source, folder, [compiler, *["/EHs-"] * is_cl([compiler]), *arguments]))
    except OSError as error:
        raise InputError(Diagnostic(str(path), f"cannot read this file: {error.strerror}", remedy)) from error
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(Diagnostic(str(path), f"not a compilation database ({error})", remedy)) from error
    if not commands:
        raise InputError(Diagnostic(str(path), "no entry compiles a C++ file", remedy))
    return commands


def _fit(command: _Command, headers: Iterable[str]) -> tuple[int, int, int]:
    """Counts the headers that the entry can see, then those it is named after, then how near it lies to them."""
    folders = [command.source.parent, *_include_folders(command)]
    visible = namesakes = nearness = 0
    for header in map(Path, headers):
        if header.is_absolute():
            visible += any(header.is_relative_to(folder) for folder in folders)
            nearness += len(set(header.parents) & set(command.source.parents))
        else:
            visible += any(os.path.exists(folder / header) for folder in folders)
        namesakes += header.stem == command.source.stem
    return visible, namesakes, nearness


def _include_folders(command: _Command) -> Iterator[Path]:
    try:
        flags = iter(parsing_flags(command.arguments[1:], command.folder))
    except InputError:  # a response file is missing, which matters only if this entry is chosen
        return
    for flag in flags:
        if flag.startswith("-I"):
            yield Path(flag[2:])
        elif flag in _FOLDER_FLAGS:
            yield Path(next(flags))

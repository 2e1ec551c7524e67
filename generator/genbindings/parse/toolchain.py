"""Turns the user's compiler and flags into clang's arguments."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from genbindings.command_lines import gnu_arguments
from genbindings.model.settings import Settings
from genbindings.parse.native import builtin_headers
from genbindings.parse.target import Target, find_target
from genbindings.resources import RUNTIME_DIR

_INCLUDE_FLAGS = ("-I", "-isystem", "-iquote", "-idirafter")
_PATH_FLAGS = (*_INCLUDE_FLAGS, "-L", "-F", "-isysroot", "--sysroot=", "--sysroot")
_FILE_FLAGS = ("-include", "-imacros")
_DROPPED_WITH_VALUE = frozenset({"-x", "-o", "-MF", "-MT", "-MQ"})
_DROPPED = re.compile(
    r"-nostdinc(\+\+)?|-nostdlibinc|-c|-M[MDPG]*|-x.+|-W(?!p,).*|-pedantic.*|-l.+|-fsyntax-only|-fwasm-exceptions"
)
_CHOOSING = re.compile(r"-stdlib=.*|-m(32|x32|64)|--target=.*|--gcc-toolchain=.*|-m\w+-version-min=.*")
_OLD_STANDARD = re.compile(r"--?std=(c|gnu)\+\+(98|03|0x|11|1y|14)")
_ANDROID = re.compile(r"android|\bndk|/sources/cxx-stl/|/toolchains/llvm", re.IGNORECASE)
ANDROID_REMEDY = (
    "no NDK is needed: replace the Android flags with your own compiler's, "
    "for example with `-D android_flags= -D clang_flags=-std=c++17`"
)


@dataclass(frozen=True)
class Toolchain:
    arguments: tuple[str, ...]
    target: Target
    include_folders: tuple[Path, ...]  # from the flags, in order
    quote_folders: tuple[Path, ...]
    system_folders: tuple[Path, ...]
    library_folders: tuple[Path, ...]
    missing_folders: tuple[Path, ...]
    names_android: bool  # by a target, or by a folder that does not exist
    has_consteval: bool


def _split_flags(settings: Settings) -> Iterator[tuple[str, Path | None]]:
    """Yields each flag that matters to a parse, with its path made absolute if it takes one."""
    folder = settings.ini.absolute().parent
    words = iter(gnu_arguments(settings.extra_arguments, folder))
    for word in words:
        if word in _DROPPED_WITH_VALUE:
            next(words, None)
        elif word in ("-target", "-arch"):
            yield f"{'--target' if word == '-target' else word}={next(words, '')}", None
        elif word in _FILE_FLAGS:
            name = next(words, "")
            yield word, folder / name if (folder / name).is_file() else Path(name)
        elif flag := next((flag for flag in _PATH_FLAGS if word.startswith(flag)), None):
            yield flag.rstrip("="), Path(os.path.normpath(folder / (word[len(flag) :] or next(words, ""))))
        elif not _DROPPED.fullmatch(word):
            # The bindings are compiled as C++17 or later, so that is how the headers must be seen.
            yield _OLD_STANDARD.sub(r"-std=\1++17", word), None


def _is_builtin_folder(folder: Path) -> bool:
    """A compiler's private headers use its own intrinsics, which clang's library may not know."""
    return (folder / "stddef.h").is_file() and (folder / "stdarg.h").is_file() and not (folder / "stdio.h").is_file()


def find_toolchain(settings: Settings) -> Toolchain:
    flags = list(_split_flags(settings))

    def folders(*names: str) -> tuple[Path, ...]:
        return tuple(path for flag, path in flags if path and flag in names)

    choosing = [flag for flag, _ in flags if _CHOOSING.fullmatch(flag)]
    # One parse has one architecture, and the compiler's answer names it.
    choosing += next((flag.split("=") for flag, _ in flags if flag.startswith("-arch=")), [])
    target = find_target(settings, choosing + [f"--sysroot={path}" for path in folders("--sysroot", "-isysroot")])
    system = target.folders
    builtin = builtin_headers(settings.libclang)
    searched = [builtin if _is_builtin_folder(folder) else folder for folder in system]
    # GCC's folder comes last for the few headers that only it has, such as omp.h.
    searched = list(dict.fromkeys([*searched, builtin, *system]))

    arguments = ["-std=c++17", "-DGENBINDINGS_PARSING", "-nostdinc", "-nostdinc++", "-w", "-fno-spell-checking"]
    arguments += ["-fretain-comments-from-system-headers", "-ferror-limit=0", "-ftemplate-backtrace-limit=0"]
    # A target among the flags overrules the compiler's, and so do the details that go with it.
    named = [flag for flag in choosing if flag.startswith("--target=")]
    arguments += [word for word in target.arguments if not (named and word in ("-m32", "-m64"))]
    arguments += ["-fno-delayed-template-parsing"]
    for flag, path in flags:
        if flag != "-L" and not flag.startswith("-arch="):
            arguments += [flag, str(path)] if path else [flag]
    for folder in (RUNTIME_DIR / "include", *searched):
        arguments += ["-isystem", str(folder)]

    missing = tuple(path for path in folders(*_INCLUDE_FLAGS, "--sysroot", "-isysroot") if not path.is_dir())
    targets = [flag for flag, path in flags if not path and not flag.startswith(("-D", "-U"))]
    standard = [word for word in arguments if word.startswith(("-std=", "--std="))][-1]
    return Toolchain(
        arguments=tuple(arguments),
        target=replace(target, triple=named[-1].partition("=")[2]) if named else target,
        include_folders=folders("-I") + folders("-isystem") + folders("-idirafter"),
        quote_folders=folders("-iquote"),
        system_folders=tuple(searched),
        library_folders=folders("-L"),
        missing_folders=missing,
        names_android=any(_ANDROID.search(str(word)) for word in (*missing, *targets)),
        has_consteval="++2" in standard,
    )

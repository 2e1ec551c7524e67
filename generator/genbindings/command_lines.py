"""Reads a compiler's arguments as a build wrote them: with response files, and in cl's spelling or GCC's."""

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from genbindings.errors import Diagnostic, InputError, shown

_CL_NAME = re.compile(r"(?:.*[\\/])?(?:clang-)?cl(?:-\d+)?(?:\.exe)?|--driver-mode=cl", re.IGNORECASE)
_ONLY_CL_HAS = re.compile(
    r"[-/](?:EH[acrs-]+|std:.+|GR-?|nologo|TP|external:.+|imsvc.*|Zc:.+|M[DT]d)|/(?:M[DT]|[DU](?:\w+(?:[=#].*)?)?|F?I.*)"
)
_CL_WITH_VALUE = re.compile(r"[-/](external:I|imsvc|FI|I|D|U)(.*)", re.DOTALL)
_CL_PREFIXES = {"external:I": "-isystem", "imsvc": "-isystem", "FI": "-include", "I": "-I", "D": "-D", "U": "-U"}
_CL_SWITCHES = {
    "GR": "-frtti",
    "GR-": "-fno-rtti",
    "J": "-funsigned-char",
    "MD": "-D_MT -D_DLL",
    "MDd": "-D_MT -D_DLL -D_DEBUG",
    "MT": "-D_MT",
    "MTd": "-D_MT -D_DEBUG",
    "Zc:char8_t": "-fchar8_t",
    "Zc:char8_t-": "-fno-char8_t",
    "arch:AVX": "-mavx",
    "arch:AVX2": "-mavx2 -mfma",
    "arch:AVX512": "-mavx512f -mavx512cd -mavx512bw -mavx512dq -mavx512vl",
    "std:c++latest": "-std=c++23",
    "std:c++23preview": "-std=c++23",
}
# What clang-cl takes in clang's own spelling, and what CMake's list of flags holds for every compiler.
_SHARED_WITH_CL = re.compile(r"--?(?:std|target|sysroot)=.*|-[fm][\w=.+-]+")
_SHARED_WITH_VALUE = ("-isystem", "-include", "-iquote", "-idirafter", "-isysroot", "-target", "-Xclang")
_DRIVE = re.compile(r"[A-Za-z]:\\")
_WINDOWS_WORD = re.compile(r'(?:\\\\|\\"|"(?:\\\\|\\"|[^"])*"|\S)+')
_MAX_NESTING = 16


def is_cl(command: Iterable[str]) -> bool:
    """Whether a compiler's own words make it cl or clang-cl."""
    return any(map(_CL_NAME.fullmatch, command))


def split_command(line: str) -> list[str]:
    """By the rules of Windows, where a backslash is no escape, if the line comes from there. Raises ValueError."""
    words = _WINDOWS_WORD.findall(line)
    if os.name != "nt" and not _DRIVE.search(line) and not is_cl(words[:1]) and not _are_for_cl(words):
        return shlex.split(line)
    return [re.sub(r'(\\*)"', lambda run: "\\" * (len(run[1]) // 2) + '"' * (len(run[1]) % 2), word) for word in words]


def gnu_arguments(arguments: Iterable[str], folder: Path) -> list[str]:
    """With response files read, and cl's flags as GCC spells them."""
    words = list(_expanded(arguments, folder, _MAX_NESTING))
    return list(_from_cl(words)) if _are_for_cl(words) else words


def has_exceptions(arguments: Sequence[str]) -> bool:
    switches = [word for word in arguments if word in ("-fno-exceptions", "-fexceptions")]
    return switches[-1:] != ["-fno-exceptions"]


def _are_for_cl(words: Iterable[str]) -> bool:
    # /Images/a.cpp is a path.
    return any(_ONLY_CL_HAS.fullmatch(word) and not os.path.exists(word) for word in words)


def _expanded(arguments: Iterable[str], folder: Path, depth: int) -> Iterator[str]:
    for argument in arguments:
        if not argument.startswith("@") or argument.startswith(("@rpath", "@executable_path", "@loader_path")):
            yield argument
        elif not argument.endswith(".modmap"):  # CMake's list of C++ modules, which the build writes
            path = folder / argument[1:]
            if not depth:
                raise InputError(Diagnostic(shown(path), "this response file includes itself", "remove that argument"))
            try:
                words = split_command(path.read_text(encoding="utf-8-sig", errors="surrogateescape"))
            except (OSError, ValueError) as error:
                message = f"cannot read this response file ({getattr(error, 'strerror', error)})"
                raise InputError(Diagnostic(shown(path), message, "have the build write it first")) from error
            yield from _expanded(words, folder, depth - 1)


def _from_cl(arguments: Iterable[str]) -> Iterator[str]:
    words = iter(arguments)
    for word in words:
        switch = word[1:] if word.startswith(("/", "-")) else ""
        if switch == "link":
            return
        if word in _SHARED_WITH_VALUE:
            yield from (word, next(words, ""))
        elif found := _CL_WITH_VALUE.fullmatch(word):
            flag, value = _CL_PREFIXES[found[1]], found[2] or next(words, "")
            value = re.sub(r"^(\w+)#", r"\1=", value) if flag == "-D" else value
            value = value if flag == "-D" or _DRIVE.match(value) else value.replace("\\", os.sep)
            yield from [flag + value] if len(flag) == 2 else [flag, value]
        elif switch in _CL_SWITCHES:
            yield from _CL_SWITCHES[switch].split()
        elif switch.startswith("std:c++"):
            yield f"-std={switch.removeprefix('std:')}"
        elif switch.startswith("EH") and re.search("[as]", switch):
            yield "-fexceptions" if re.search("[as](?!-)", switch) else "-fno-exceptions"
        elif switch.startswith("clang:"):
            yield switch.removeprefix("clang:")
        elif _SHARED_WITH_CL.fullmatch(word) or word.startswith(_SHARED_WITH_VALUE) or word.startswith("-L"):
            yield word

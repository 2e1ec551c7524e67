"""Asks the user's compiler what it compiles for, and where its standard library is."""

import functools
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from genbindings.command_lines import is_cl, split_command
from genbindings.errors import Diagnostic, InputError
from genbindings.model.settings import Settings

_CL_BANNER = re.compile(r"\b(\d+\.\d+\.\d+)[.\d]*\b.*\b(x64|x86|ARM64EC|ARM64|ARM)\b")  # in any language
_CL_PROCESSORS = {"x64": "x86_64", "x86": "i686", "ARM64": "aarch64", "ARM64EC": "arm64ec", "ARM": "thumbv7"}
# GCC names its default target, whatever its flags or a wrapper have chosen.
_WIDTH_FLAGS = {"#define __i386__ ": "-m32", "#define __x86_64__ ": "-m64"}


@dataclass(frozen=True)
class Target:
    triple: str
    arguments: tuple[str, ...]  # make clang see what the compiler does
    folders: tuple[Path, ...]

    @property
    def has_microsoft_abi(self) -> bool:
        return "msvc" in self.triple


def ask_compiler(settings: Settings, *arguments: str) -> subprocess.CompletedProcess[str]:
    try:
        return _run((*_command(settings), *arguments))
    except (OSError, ValueError) as error:
        message = f"cannot run the compiler '{settings.compiler}' ({getattr(error, 'strerror', error)})"
        raise InputError(Diagnostic(settings.where("compiler"), message, "install it or name another")) from None


def _command(settings: Settings) -> list[str]:
    name, *arguments = [settings.compiler] if shutil.which(settings.compiler) else split_command(settings.compiler)
    return [shutil.which(name) or name, *arguments]  # Windows would not find a .bat file by itself


@functools.cache
def _run(command: tuple[str, ...]) -> subprocess.CompletedProcess[str]:
    environment = {**os.environ, "LC_ALL": "C"}
    return subprocess.run(command, input="", capture_output=True, errors="surrogateescape", env=environment)


def listed_folders(variable: str) -> list[Path]:
    """From one of the variables through which cl finds its headers and libraries."""
    return [Path(name) for name in os.environ.get(variable, "").split(";") if name]


def find_target(settings: Settings, flags: Sequence[str]) -> Target:
    """`flags` are those that choose a target or a standard library."""
    ask_cl = is_cl([settings.compiler, *settings.compiler.split()])
    if ask_cl and "clang" not in Path(settings.compiler).name.lower() and "--driver-mode" not in settings.compiler:
        return _cl_target(settings)
    question = ("/TP", "/E", "-v", "-") if ask_cl else ("-xc++", "-E", "-v", "-dM", "-")
    # GCC refuses clang's flags, and may still need the others.
    for asked in (flags, [flag for flag in flags if flag.startswith(("-m", "--sysroot"))], ()):
        answer = ask_compiler(settings, *asked, *question)
        listing = re.search(r"#include <\.\.\.> search starts here:\n(.*?)End of search list", answer.stderr, re.DOTALL)
        if listing:
            return _gnu_target(answer, listing[1].splitlines())
    message = f"the compiler '{settings.compiler}' did not list its include folders"
    raise InputError(Diagnostic(settings.where("compiler"), message, "name a GCC, Clang or MSVC C++ compiler"))


def _gnu_target(answer: subprocess.CompletedProcess[str], listing: Sequence[str]) -> Target:
    proper = re.search(r"^.*(?:cc1plus\S* | \"?-cc1\"? )-?.*", answer.stderr, re.MULTILINE)
    words = proper[0].replace('"', "") if proper else ""
    named = re.search(r" -triple (\S+)", words) or re.search(r"^Target: (\S+)", answer.stderr, re.MULTILINE)
    triple = named[1] if named else ""
    arguments = [f"--target={triple}"] if triple else []
    arguments += [flag for macro, flag in _WIDTH_FLAGS.items() if macro in answer.stdout]
    arguments += [f"-D{macro}" for macro in re.findall(r" -D ?(\w+(?:=[\w.]*)?)(?= )", words)]
    arguments += re.findall(r"(?<= )-fms-compatibility-version=\S+", words)
    folders = []
    for line in listing:
        folder, framework, _ = line.strip().partition(" (framework")
        if framework:
            arguments += ["-iframework", folder]
        else:
            folders.append(Path(os.path.normpath(folder)))
    return Target(triple, tuple(arguments), tuple(folders))


def _cl_target(settings: Settings) -> Target:
    answer = ask_compiler(settings)
    banner = _CL_BANNER.search(answer.stderr + answer.stdout)
    folders = (*listed_folders("INCLUDE"), *listed_folders("EXTERNAL_INCLUDE"))
    if not banner or not folders:
        problem = "has no include folders, since INCLUDE is not set" if banner else "did not give its version"
        message = f"the compiler '{settings.compiler}' {problem}"
        raise InputError(Diagnostic(settings.where("compiler"), message, "run from a Developer Command Prompt"))
    triple = f"{_CL_PROCESSORS[banner[2]]}-pc-windows-msvc"
    # Microsoft's library refuses a clang that is older than itself.
    version = f"-fms-compatibility-version={banner[1]}", "-D_ALLOW_COMPILER_AND_STL_VERSION_MISMATCH"
    return Target(triple, (f"--target={triple}", *version), folders)

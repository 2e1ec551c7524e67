"""The command line's options."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path


class Options(argparse.Namespace):
    configs: list[Path]
    section: str | None
    output_dir: Path
    name: str | None
    definitions: list[tuple[str, str]]
    profiles: list[str]
    reference: bool
    parts: int
    jobs: int
    quiet: bool
    check: bool
    fail_on_break: bool
    watch: bool
    explain: str | None
    audit: bool
    print_config: bool
    init: list[str] | None
    runtime_dir: bool
    cmake_dir: bool
    profile_dir: bool
    version: bool
    compiler: str | None
    libclang: Path | None
    clang_arguments: list[str]
    compile_commands: Path | None
    compile_flags: Path | None
    source_list: Path | None
    depfile: Path | None
    stamp: Path | None


def parse_options(arguments: Sequence[str]) -> Options:
    """Exits with code 2 if the call is wrong."""
    parser = argparse.ArgumentParser(
        prog="genbindings",
        usage="%(prog)s [CONFIG.ini ...] [options]",
        description="Generates Lua bindings, editor stubs and a report from C++ headers.",
        epilog="Exit code 0: done. 1: the input is wrong, or --check or --fail-on-break fails. 2: the call is wrong.",
        allow_abbrev=False,
    )
    parser.add_argument("configs", nargs="*", type=Path, metavar="CONFIG.ini", help="default: every ini in ./config")
    _add_module_options(parser)
    _add_modes(parser)
    _add_build_options(parser)
    options = parser.parse_intermixed_args(arguments, Options())
    if options.init and options.configs:
        parser.error("--init takes headers, and no ini file")
    if (options.depfile or options.stamp) and (
        options.check or options.explain or options.audit or options.print_config
    ):
        parser.error("--depfile and --stamp need a run that writes its output")
    return options


def _add_module_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("-s", "--section", help="generate only this section")
    add("-o", "--output-dir", type=Path, default=Path("generated"), metavar="DIR", help="default: generated")
    add("-n", "--name", type=_file_name, help="base name of the output files; default: the prefix")
    add("-t", "--target", choices=["lua"], help="the only target is lua")
    add("-D", dest="definitions", action="append", default=[], type=_definition, metavar="VAR=VALUE",
        help="set a variable or a key; beats the ini")  # fmt: skip
    add("--profile", dest="profiles", action="append", default=[], metavar="NAME|FILE",
        help="layer this ini under yours")  # fmt: skip
    add("--reference", action="store_true", help="also write the API reference as an HTML page")
    add("--fail-on-break", action="store_true", help="if a script could break, write nothing and fail")
    add("-j", "--jobs", type=_count, default=0, metavar="N", help="processes at once; default: one per core")
    add("-q", "--quiet", action="store_true", help="print only warnings and errors")


def _add_modes(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("modes").add_mutually_exclusive_group().add_argument
    add("--check", action="store_true", help="write nothing, and fail if the output is stale")
    add("--watch", action="store_true", help="generate again whenever an input changes")
    add("--explain", metavar="NAME", help="say how a C++ or Lua name was bound, or why not")
    add("--audit", action="store_true", help="list where safety rests on a guess, with the ini line for each")
    add("--print-config", action="store_true", help="print the resolved settings as JSON")
    add("--init", nargs="+", metavar="HEADER", help="write a first ini and a .luarc.json")
    add("--runtime-dir", action="store_true", help="print the folder with the runtime's include/ and src/")
    add("--cmake-dir", action="store_true", help="print the folder for find_package(genbindings)")
    add("--profile-dir", action="store_true", help="print the folder with the shipped profiles and their include/")
    add("--version", action="store_true", help="print the version")


def _add_build_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("build systems").add_argument
    add("--compile-commands", type=Path, metavar="FILE|DIR", help="take flags from a compile_commands.json")
    add("--compile-flags", type=Path, metavar="FILE", help="take flags from a file that has one on each line")
    add("--source-list", type=Path, metavar="FILE", help="read the bodies in the sources that this file lists")
    add("--clang-arg", dest="clang_arguments", action="append", default=[], metavar="ARG",
        help="append an argument for clang, as in --clang-arg=-DNDEBUG")  # fmt: skip
    add("--compiler", metavar="PROGRAM", help="the C++ compiler whose target and standard library are used")
    add("--libclang", type=Path, metavar="FILE", help="use this libclang instead of the bundled one")
    add("--parts", type=_count, default=0, metavar="N", help="always write exactly N files NAME_part*.cpp")
    add("--depfile", type=Path, metavar="FILE", help="write a Makefile rule that lists every input")
    add("--stamp", type=Path, metavar="FILE", help="touch this file on success, and make it the depfile's target")


def _definition(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"expected VAR=VALUE, got '{text}'; a macro goes in --clang-arg=-D{text}")
    return name.strip(), value.strip()


def _file_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]*", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a plain file name; the folder goes in -o")
    return text


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a whole number, got '{text}'")
    return int(text)

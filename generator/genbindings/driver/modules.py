"""The modules that a call asks for, with the command line's options applied."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from genbindings.config.load import load_config
from genbindings.driver.compile_flags import flags_from_database, flags_from_file, parsing_flags
from genbindings.driver.console import print_problems
from genbindings.driver.options import Options
from genbindings.errors import Diagnostic, InputError
from genbindings.model.settings import Settings


def load_modules(options: Options, paths_read: list[Path]) -> list[Settings]:
    """Also prints the warnings, which may explain an error that follows."""
    config = load_config(
        options.configs,
        section=options.section,
        definitions=options.definitions,
        profiles=options.profiles,
        paths_read=paths_read,
    )
    if options.libclang and not options.libclang.is_file():
        raise InputError(Diagnostic(str(options.libclang), "no such file", "give --libclang the library's path"))
    modules = [_apply_options(settings, options, paths_read) for settings in config.modules]
    _check_names_differ(modules, options)
    warnings = (*config.warnings, *_hidden_headers(modules))
    print_problems(warning.format("warning") for warning in warnings)
    return modules


def _apply_options(settings: Settings, options: Options, paths_read: list[Path]) -> Settings:
    arguments = list(settings.extra_arguments)
    compiler = settings.compiler
    if options.compile_commands:
        build_compiler, flags = flags_from_database(options.compile_commands, settings, paths_read)
        arguments += flags
        if build_compiler and "compiler" not in settings.key_lines:
            compiler = build_compiler
    if options.compile_flags:
        paths_read.append(options.compile_flags)
        arguments += flags_from_file(options.compile_flags)
    arguments += parsing_flags(options.clang_arguments, Path.cwd(), keep_all=True)
    return replace(
        settings,
        name=options.name or settings.name,
        output_dir=Path(os.path.abspath(options.output_dir)),
        compiler=options.compiler or compiler,
        libclang=options.libclang.absolute() if options.libclang else None,
        extra_arguments=tuple(arguments),
        parts=options.parts,
    )


def _check_names_differ(modules: Sequence[Settings], options: Options) -> None:
    first: dict[str, Settings] = {}
    clashes = []
    for module in modules:
        other = first.setdefault(module.name.lower(), module)  # some file systems ignore case
        if other is not module:
            message = f"[{module.section}] and [{other.section}] ({other.where('prefix')}) both write {module.name}.cpp"
            remedy = "-n names one module, so choose it with -s" if options.name else "give each its own prefix"
            clashes.append(Diagnostic(module.where("prefix"), message, remedy))
    if clashes:
        raise InputError(*clashes)


def _hidden_headers(modules: Sequence[Settings]) -> Iterator[Diagnostic]:
    for module in modules:
        header = f"{module.name}.hpp"
        if any(Path(path).name == header for path in module.headers):
            message = f"the generated {header} has the name of a header that it binds, and may hide it"
            yield Diagnostic(module.where("prefix"), message, "choose another prefix, or another name with -n")

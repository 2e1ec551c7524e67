"""The modules that a call asks for, with the command line's options applied."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from genbindings.command_lines import gnu_arguments, has_exceptions
from genbindings.config.load import load_config
from genbindings.driver.compile_flags import Database, flags_from_file, parsing_flags
from genbindings.driver.console import print_problems
from genbindings.driver.options import Options
from genbindings.driver.source_files import find_sources, module_header
from genbindings.driver.source_list import SourceList, read_source_list
from genbindings.errors import Diagnostic, InputError
from genbindings.model.settings import Settings
from genbindings.output.report import SUFFIX, read_report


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
    build = _Build(options, paths_read)
    warnings = list(config.warnings)
    modules = [_apply_options(settings, options, build, warnings) for settings in config.modules]
    _check_names_differ(modules, options)
    print_problems(warning.format("warning") for warning in (*warnings, *_hidden_headers(modules)))
    headers = (*build.listed.module_headers, *map(module_header, modules))
    return [
        replace(module, source_set=replace(module.source_set, module_headers=headers, jobs=options.jobs))
        if module.source_set.files
        else module
        for module in modules
    ]


class _Build:
    """What the command line tells about the user's build."""

    def __init__(self, options: Options, paths_read: list[Path]) -> None:
        self.database = Database(options.compile_commands, paths_read) if options.compile_commands else None
        self.listed = read_source_list(options.source_list, paths_read) if options.source_list else SourceList()
        self.flags = []
        if options.compile_flags:
            paths_read.append(options.compile_flags)
            self.flags = flags_from_file(options.compile_flags)

    def flags_of(self, source: Path) -> list[str] | None:
        if source in self.listed.arguments:
            return self.listed.arguments[source]
        own = self.database.flags_of(source) if self.database else None
        return None if own is None else [*own, *self.flags]


def _apply_options(settings: Settings, options: Options, build: _Build, warnings: list[Diagnostic]) -> Settings:
    build_compiler, fitting = build.database.best_fit(settings.headers) if build.database else ("", [])
    compiler = build_compiler if build_compiler and "compiler" not in settings.key_lines else settings.compiler
    last = parsing_flags(options.clang_arguments, Path.cwd(), keep_all=True)

    def arguments(own: list[str] | None = None) -> tuple[str, ...]:
        return (*settings.extra_arguments, *([*fitting, *build.flags] if own is None else own), *last)

    module = replace(
        settings,
        name=options.name or settings.name,
        output_dir=Path(os.path.abspath(options.output_dir)),
        compiler=options.compiler or compiler,
        libclang=options.libclang.absolute() if options.libclang else None,
        extra_arguments=arguments(),
        parts=_parts(options.name or settings.name, options),
    )
    if options.print_config:
        return module
    sources = find_sources(module, build.listed, lambda path: arguments(build.flags_of(path)), warnings)
    own = has_exceptions(gnu_arguments(module.extra_arguments, module.ini.parent))
    return replace(
        module,
        source_set=sources,
        has_exceptions=own and all(has_exceptions(source.arguments) for source in sources.files),
        # The bindings are compiled with exceptions, whatever the engine is, so that is how the headers must be seen.
        extra_arguments=module.extra_arguments if own else (*module.extra_arguments, "-fexceptions"),
    )


def _parts(name: str, options: Options) -> int:
    """A build system chooses the number, so --check cannot expect people to know it."""
    if options.parts or not options.check:
        return options.parts
    report = read_report(options.output_dir / (name + SUFFIX))
    return report.parts if report else 0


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

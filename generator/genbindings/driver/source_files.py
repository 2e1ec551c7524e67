"""Finds a module's sources: by the ini's globs, and in the list that a build writes."""

import glob
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from genbindings.config.values import absolute_path
from genbindings.driver.compile_flags import SOURCE_SUFFIXES
from genbindings.driver.source_list import SourceList
from genbindings.errors import Diagnostic
from genbindings.model.settings import Settings
from genbindings.model.sources import ModuleHeader, Source, SourceSet
from genbindings.resources import RUNTIME_DIR, is_generated


def module_header(settings: Settings) -> ModuleHeader:
    return ModuleHeader(f"{settings.name}.hpp", settings.prefix, (*settings.hpp_headers, *settings.headers))


def find_sources(
    settings: Settings, listed: SourceList, arguments_of: Callable[[Path], tuple[str, ...]], warnings: list[Diagnostic]
) -> SourceSet:
    """`arguments_of` gives the arguments with which to parse a file."""
    wanted = [pattern for pattern in settings.sources if not pattern.startswith("!")]
    matches = {pattern: _matches(pattern, settings) for pattern in wanted}
    unmatched = [pattern for pattern, paths in matches.items() if not paths]
    remedy = "globs start at the ini's folder; `*` stays within a folder, and `**/` crosses any number"
    warnings += [
        Diagnostic(settings.where("sources"), f"'{pattern}' in sources matches no C++ source", remedy)
        for pattern in unmatched
    ]
    excluded = {
        path.resolve()
        for pattern in settings.sources
        if pattern.startswith("!")
        for path in _matches(pattern[1:], settings)
    }
    built = [path for path in listed.arguments if path.suffix in SOURCE_SUFFIXES]
    # A file that has two names is read once, under the name that the build knows.
    paths = {path.resolve(): path for found in (*matches.values(), built) for path in found}
    files = [
        Source(path, arguments_of(path))
        for real, path in sorted(paths.items())
        if real not in excluded and not real.is_relative_to(RUNTIME_DIR.resolve()) and not is_generated(path)
    ]
    folders = dict.fromkeys(folder for pattern in wanted for folder in _folders_searched(pattern, settings))
    return SourceSet(tuple(files), all_found=not unmatched, folders=tuple(folders))


def _whole(pattern: str, home: Path) -> str:
    """A folder stands for all that is below it."""
    return os.path.join(glob.escape(pattern), "**", "*") if (home / pattern).is_dir() else pattern


def _matches(pattern: str, settings: Settings) -> list[Path]:
    home = settings.ini.parent
    if (home / pattern).is_file():
        return [_absolute(home / pattern)]
    return [path for path in _expand(_whole(pattern, home), home, tuple(SOURCE_SUFFIXES)) if path.is_file()]


def _folders_searched(pattern: str, settings: Settings) -> Iterator[Path]:
    home = settings.ini.parent
    if (home / pattern).is_file():
        return
    parts = Path(_whole(pattern, home)).parts
    fixed = _fixed_parts(parts)
    yield _absolute(home.joinpath(*fixed))
    for end in range(len(fixed) + 1, len(parts) + (parts[-1] == "**")):
        found = _expand(os.path.join(*parts[:end], ""), home)
        yield from (folder for folder in found if not folder.is_relative_to(settings.output_dir))


def _fixed_parts(parts: Sequence[str]) -> Sequence[str]:
    return parts[: next((index for index, part in enumerate(parts) if glob.has_magic(part)), len(parts) - 1)]


def _expand(pattern: str, home: Path, suffixes: tuple[str, ...] | str = "") -> list[Path]:
    """A wildcard does not lead into a CMake build folder, which has sources of CMake's own."""
    start = _absolute(home.joinpath(*_fixed_parts(Path(pattern).parts)))
    names = glob.glob(pattern, root_dir=home, recursive=True)
    paths = sorted(_absolute(home / name) for name in names if name.endswith(suffixes))
    folders = {folder for path in paths for folder in (path, *path.parents)} - {start, *start.parents}
    builds = [folder for folder in folders if os.path.isfile(folder / "CMakeCache.txt")]
    return [path for path in paths if not any(map(path.is_relative_to, builds))]


def _absolute(path: Path) -> Path:
    return Path(absolute_path(str(path), path.parent))

"""The source files whose function bodies a module reads."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Source:
    path: Path
    arguments: tuple[str, ...]  # in place of `extra_arguments`


@dataclass(frozen=True)
class ModuleHeader:
    """A generated `NAME.hpp`, which a source may include before it exists."""

    name: str
    prefix: str
    includes: tuple[str, ...]


@dataclass(frozen=True)
class SourceSet:
    files: tuple[Source, ...] = ()
    all_found: bool = True
    module_headers: tuple[ModuleHeader, ...] = ()
    folders: tuple[Path, ...] = field(default=(), repr=False)  # where a new file would match
    jobs: int = field(default=0, repr=False)  # what repr() leaves out has no bearing on the output

"""--init: a first ini, and the file that points the Lua language server at the stubs."""

import glob
import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from genbindings.config.load import CONFIG_DIR
from genbindings.driver.compile_flags import SOURCE_SUFFIXES
from genbindings.driver.options import Options
from genbindings.driver.system_headers import library_globs, system_folders
from genbindings.errors import Diagnostic, InputError
from genbindings.paths import relative_path
from genbindings.resources import is_generated

_LUARC = Path(".luarc.json")
_INI = """\
# Run genbindings from the folder above this one. Paths start at this file's folder.
[{prefix}]
# Scripts load the module with require("{prefix}").
prefix = {prefix}
# register_all_{prefix}(L) puts it into this global table.
target_namespace = {prefix}

headers = {headers}
{bind_from}# The function bodies in these files show what each call keeps, frees and refuses.
{sources}
# The include folders and definitions that the headers need.
extra_arguments = -std=c++17 {includes}

# What to bind: regular expressions that match whole names.
classes = .*
functions = .*
enums = .*
variables = .*

# To leave something out, or to give it another name:
# skip = Player::[debug.*], Internal::[*]
# rename_functions = Player::[getHitPoints=hp]
"""


def init(headers: Sequence[str], options: Options) -> None:
    system = system_folders(options.compiler or os.environ.get("CXX") or "c++")
    headers = [_located(header, system) for header in headers]
    name = _identifier(options.name or Path(headers[0]).stem)
    prefix = f"{name}_lua" if any(Path(header).name == f"{name}.hpp" for header in headers) else name
    ini = CONFIG_DIR / f"{prefix}.ini"
    problems = [
        Diagnostic(header, "no such header", "give its path from the current folder, or from a system folder")
        for header in headers
        if not os.path.isfile(header)
    ]
    if os.path.lexists(ini):
        problems.append(Diagnostic(str(ini), "exists already", "edit it, or choose another name with -n"))
    if problems:
        raise InputError(*problems)

    includes = dict.fromkeys(_from_config_dir(_include_root(Path(header))) for header in headers)
    sources = " ".join(map(_list_item, _source_globs(headers)))
    content = _INI.format(
        prefix=prefix,
        headers=" ".join(_list_item(_from_config_dir(Path(header))) for header in headers),
        bind_from=_bind_from(headers, system),
        sources=f"sources = {sources}" if sources else "# sources = ../src/**/*.cpp",
        includes=" ".join(_list_item(f"-I{folder}") for folder in includes),
    )
    CONFIG_DIR.mkdir(exist_ok=True)
    _create(ini, content)
    if prefix != name:
        print(f"the module is named {prefix}, since a generated {name}.hpp would hide the header")
    stubs = (options.output_dir / "api").as_posix()
    if os.path.lexists(_LUARC):
        print(f'kept {_LUARC}; for completion, its "workspace.library" should list "{stubs}"')
    else:
        _create(_LUARC, json.dumps({"runtime.version": "Lua 5.3", "workspace.library": [stubs]}, indent=2) + "\n")
    print("next, run: genbindings")


def _create(path: Path, content: str) -> None:
    with path.open("x", encoding="utf-8", errors="surrogateescape") as file:
        file.write(content)
    print(f"wrote {path}")


def _identifier(text: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_]+", "_", text).strip("_") or "bindings"
    return f"_{name}" if name[0].isdigit() else name


def _include_root(header: Path) -> Path:
    """Headers below a folder named include refer to each other from there."""
    return next((folder for folder in header.parents if folder.name == "include"), header.parent)


def _located(header: str, system: Sequence[Path]) -> str:
    """A library's header may be named as in an #include."""
    return next(filter(os.path.isfile, (header, *(str(folder / header) for folder in system))), header)


def _bind_from(headers: Sequence[str], system: Sequence[Path]) -> str:
    libraries = {Path(header): library_globs(Path(header), system) for header in headers}
    if not any(libraries.values()):
        return ""
    globs = [
        one
        for header, found in libraries.items()
        for one in found or [f"{glob.escape(_from_config_dir(_include_root(header)))}/*"]
    ]
    comment = "# The files whose declarations count. Without this, what a system header includes does not."
    return f"{comment}\nbind_from = {' '.join(map(_list_item, dict.fromkeys(globs)))}\n"


def _source_globs(headers: Sequence[str]) -> list[str]:
    """For the sources beside the headers, and those in a folder named src beside their folder named include."""
    places = [(Path(header).parent, "*") for header in headers]
    roots = [_include_root(Path(header)) for header in headers]
    places += [(root.parent / "src", "**/*") for root in roots if root.name == "include" and _is_in_project(root)]
    return [
        Path(glob.escape(_from_config_dir(folder)), pattern + suffix).as_posix()
        for folder, pattern in dict.fromkeys(places)
        for suffix in SOURCE_SUFFIXES
        if any(not is_generated(path) for path in folder.glob(pattern + suffix))
    ]


def _is_in_project(path: Path) -> bool:
    return not path.is_absolute() or path.is_relative_to(Path.cwd())


def _from_config_dir(path: Path) -> str:
    """Relative, so that the ini can be committed; an absolute path outside the project stays as it is."""
    if not _is_in_project(path):
        return path.as_posix()
    return relative_path(path, CONFIG_DIR)


def _list_item(text: str) -> str:
    return (f'"{text}"' if re.search(r"\s", text) else text).replace("%", "%%")

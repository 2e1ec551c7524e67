"""For --init: which files belong to a library that is installed in the compiler's system folders."""

import glob
import os
import re
from collections.abc import Sequence
from pathlib import Path

from genbindings.errors import InputError
from genbindings.model.settings import Settings

_QUOTED_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*"([^"\n\0]+)"', re.MULTILINE)


def system_folders(compiler: str) -> tuple[Path, ...]:
    from genbindings.parse.target import find_target

    try:
        return find_target(Settings(Path(), "", "", "", (), compiler=compiler), ()).folders
    except InputError:
        return ()  # the ini is still of use, and its first run explains the compiler


def library_globs(header: Path, system: Sequence[Path]) -> list[str]:
    """For `bind_from`. Empty for a header outside the system folders, since all that it includes counts anyway."""
    header = Path(os.path.abspath(header))
    holders = [folder for folder in system if header.is_relative_to(folder)]
    if not holders:
        return []
    root = max(holders, key=lambda folder: len(folder.parts))
    if header.parent != root:
        return [f"*/{glob.escape(header.parent.relative_to(root.parent).as_posix())}/*"]
    # It shares its folder with other libraries. Its own files are those that it quotes, and a folder of its name.
    files = [header]
    for path in files:
        quoted = (path.parent / os.fsdecode(name) for name in _QUOTED_INCLUDE.findall(path.read_bytes()))
        found = dict.fromkeys(Path(os.path.normpath(one)) for one in quoted if one.is_file())
        files += [one for one in found if one not in files and one.is_relative_to(root)]
    globs = [f"*/{glob.escape(path.relative_to(root.parent).as_posix())}" for path in files]
    return globs + [f"*/{glob.escape(f'{root.name}/{header.stem}')}/*"] * (root / header.stem).is_dir()

"""Paths as the output gives them."""

import os
from pathlib import Path


def relative_path(path: Path | str, start: Path | str) -> str:
    """With forward slashes. It stays absolute if it is on another drive."""
    if os.path.splitdrive(os.path.abspath(path))[0].lower() != os.path.splitdrive(os.path.abspath(start))[0].lower():
        return Path(os.path.abspath(path)).as_posix()
    return Path(os.path.relpath(path, start)).as_posix()

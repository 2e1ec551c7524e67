"""The encoding of a header's comments."""

from pathlib import Path

import chardet


def encoding_of(path: Path) -> str:
    # Pages of plain code would drown out a few comments.
    lines = [line for line in path.read_bytes().splitlines(keepends=True) if not line.isascii()]
    found = chardet.detect(b"".join(lines), encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True)
    return found["encoding"] or "utf-8"

"""The files that headers ask for with `__has_include`. Making or deleting one changes what the headers say."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from genbindings.parse.toolchain import Toolchain

_NAME = rb'[<"]([^<>"\n\0]+)[>"]'
_QUESTION = re.compile(rb"__has_include(?:_next)?\s*\(\s*(?:" + _NAME + rb"|(\w+))")


def sought_files(headers: Iterable[Path], toolchain: Toolchain) -> tuple[Path, ...]:
    """Each place where such a file could be. By text, so it may list too many, which does no harm."""
    texts = {path: path.read_bytes() for path in dict.fromkeys(headers) if path.is_file()}
    folders = (*toolchain.quote_folders, *toolchain.include_folders, *toolchain.system_folders)
    asked = [(path, name, macro) for path, text in texts.items() for name, macro in _QUESTION.findall(text)]
    macros: dict[bytes, list[bytes]] = {macro: [] for _, _, macro in asked if macro}
    if macros:
        definition = re.compile(rb"(?:define[ \t]+|-D\s*)(" + b"|".join(macros) + rb")[ \t=]+" + _NAME)
        for text in (*texts.values(), os.fsencode("\n".join(toolchain.arguments))):
            for macro, name in definition.findall(text):
                macros[macro].append(name)
    places = (
        Path(os.path.abspath(folder / os.fsdecode(one)))
        for path, name, macro in asked
        for one in macros.get(macro, [name])
        for folder in (path.parent, *folders)
    )
    return tuple(dict.fromkeys(places))

"""Keeps what was read from bodies in the user's cache, between runs."""

import gc
import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from genbindings import cache
from genbindings.model.settings import Settings
from genbindings.parse import native
from genbindings.parse.toolchain import find_toolchain
from genbindings.resources import PACKAGE_DIR


@contextmanager
def without_collections() -> Iterator[None]:
    """For work that makes millions of objects which all last. The collector would walk them again and again."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # with the next line, this makes them old without a look at them
        gc.unfreeze()
        gc.enable()


class Shelf:
    """A record is gone once the generator or the compiler's folders change. Keys and versions have a stable repr()."""

    def __init__(self, settings: Settings) -> None:
        code = sorted(path for folder in ("parse", "model", "select") for path in (PACKAGE_DIR / folder).rglob("*.py"))
        self._tools = ascii([cache.file_states([*code, native.clang.path]), find_toolchain(settings).system_folders])
        self._scope = ascii([PACKAGE_DIR, settings.ini.parent, settings.bind_from, settings.compiler])

    def load(self, key: object, version: object = None) -> Any:
        """None if there is no such record."""
        data = cache.load_private(self._scope + ascii(key), self._tools + ascii(version))
        return None if data is None else pickle.loads(data)

    def store(self, key: object, record: object, version: object = None) -> None:
        cache.store_private(self._scope + ascii(key), self._tools + ascii(version), pickle.dumps(record))

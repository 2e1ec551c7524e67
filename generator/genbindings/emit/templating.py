"""The Jinja environment that every renderer shares."""

from contextlib import suppress
from functools import cache

from jinja2 import BytecodeCache, Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket

from genbindings.resources import TEMPLATES_DIR


class _OptionalCache(FileSystemBytecodeCache):
    """The cache only saves time, so a full or read-only disk must not fail a run."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().dump_bytecode(bucket)


def render(template_name: str, **context: object) -> str:
    return _environment().get_template(template_name).render(context)


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(TEMPLATES_DIR),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
        autoescape=lambda name: name is not None and name.endswith(".html.j2"),
        auto_reload=False,
        bytecode_cache=_bytecode_cache(),
    )


def _bytecode_cache() -> BytecodeCache | None:
    try:
        return _OptionalCache()
    except (OSError, RuntimeError):  # no safe temporary folder
        return None

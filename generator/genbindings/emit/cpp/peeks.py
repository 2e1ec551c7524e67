"""Prints how generated code looks at a member of any access."""

from collections.abc import Iterable
from zlib import crc32

from genbindings.model.effects import Peek
from genbindings.model.naming import identifier


def _tag(peek: Peek) -> str:
    return f"genbindings_{identifier(peek.name)}_{crc32(peek.owner.encode()):08X}"


def peeking(peek: Peek, holder: str = "self") -> str:
    return f"{holder}.{peek.owner}::{peek.name}" if peek.public else f"gb::peek<{_tag(peek)}>({holder})"


def grants(peeks: Iterable[Peek]) -> list[str]:
    """What a source file must say first, outside all namespaces."""
    return [
        f"namespace {{ struct {tag}; }}\ntemplate struct genbindings::Grant<{tag}, &{peek.owner}::{peek.name}>;"
        for tag, peek in sorted({_tag(one): one for one in peeks if not one.public}.items())
    ]

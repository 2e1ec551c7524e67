"""Prints how generated code looks at a member of any access."""

from collections.abc import Iterable
from zlib import crc32

from genbindings.model.effects import Peek
from genbindings.model.naming import identifier


def tag_of(peek: Peek) -> str:
    return f"genbindings_{identifier(peek.name)}_{crc32(peek.owner.encode()):08X}"


def peeking(peek: Peek, holder: str = "self") -> str:
    return f"{holder}.{peek.owner}::{peek.name}" if peek.public else f"gb::peek<{tag_of(peek)}>({holder})"


def grant(peek: Peek, member_type: str = "") -> str:
    """What a source file must say first, outside all namespaces."""
    tag, member = tag_of(peek), f"&{peek.owner}::{peek.name}"
    chosen = f"static_cast<{member_type}>({member})" if member_type else member
    return f"namespace {{ struct {tag}; }}\ntemplate struct genbindings::Grant<{tag}, {chosen}>;"


def grants(peeks: Iterable[Peek]) -> set[str]:
    return {grant(one) for one in peeks if not one.public}

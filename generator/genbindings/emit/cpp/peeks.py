"""Prints how generated code looks at a member of any access."""

from collections.abc import Iterable
from zlib import crc32

from genbindings.model.effects import Peek
from genbindings.model.naming import identifier


def _qualified(peek: Peek) -> str:
    owner = f"std::remove_cv_t<decltype({_qualified(peek.through)})>" if peek.through else peek.owner
    return f"{owner}::{peek.name}" if owner else peek.name


def tag_of(peek: Peek) -> str:
    return f"genbindings_{identifier(peek.name)}_{crc32(_qualified(peek).encode()):08X}"


def peeking(peek: Peek, holder: str = "self") -> str:
    return f"{holder}.{_qualified(peek)}" if peek.public else f"gb::peek<{tag_of(peek)}>({holder})"


def member_pointer(peek: Peek) -> str:
    return f"&{_qualified(peek)}" if peek.public else f"gb::granted<{tag_of(peek)}>()"


def grant(peek: Peek, member_type: str = "") -> str:
    """What a source file must say first, outside all namespaces."""
    tag, member = tag_of(peek), f"&{_qualified(peek)}"
    chosen = f"static_cast<{member_type}>({member})" if member_type else member
    code = f"namespace {{ struct {tag}; }}\ntemplate struct genbindings::Grant<{tag}, {chosen}>;"
    return f"#ifndef HAS_{tag}\n#define HAS_{tag}\n{code}\n#endif"  # a unity build may see it twice


def grants(peeks: Iterable[Peek]) -> set[str]:
    return {grant(one) for one in peeks if not one.public}

"""Turns a declaration's comment into hover text that LuaLS cannot mistake for annotations."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from genbindings.emit.luals.doxygen import Comment, one_line
from genbindings.emit.luals.links import Links
from genbindings.model.api import Origin

# After `---`, `@` starts an annotation and `|` continues the type above.
_ANNOTATION_START = re.compile(r"^(\s*)([@|])")
# Markdown would take `vector<int>` for an HTML tag and hide it.
_TAG_OUTSIDE_CODE = re.compile(r"(`[^`]*`)|<(?=[A-Za-z/!?])")


@dataclass(frozen=True)
class Hover:
    lines: tuple[str, ...] = ()  # each follows `---`
    source: str = ""  # for `@source`
    deprecated: str | None = None  # follows `@deprecated`


def make_hover(origin: Origin, comment: Comment, links: Links, notes: Iterable[str] = ()) -> Hover:
    deprecated = deprecation(origin, comment)
    paragraphs = [*comment.paragraphs, *notes]
    if deprecated is not None:
        paragraphs.insert(0, f"**Deprecated.** {deprecated}".rstrip())
    lines = []
    for paragraph in paragraphs:
        text = paragraph if paragraph.startswith("```") else _escape_tags(paragraph)
        lines += [" " + _ANNOTATION_START.sub(r"\1\\\2", line) if line else "" for line in text.split("\n")]
        lines.append("")

    location = origin.location
    path = links.path(location)
    place = one_line(f"{location.file}:{location.line}")
    # LuaLS ends a link at the first closing parenthesis.
    lines.append(f" [{place}]({path})" if path and ")" not in path else f" `{place}`")
    return Hover(
        tuple(lines),
        f"{path}:{location.line}" if path else "",
        None if deprecated is None else tail_comment(deprecated),
    )


def deprecation(origin: Origin, comment: Comment) -> str | None:
    """The message, which may be empty, when an attribute or the comment deprecates the declaration."""
    if origin.deprecated is None and comment.deprecated is None:
        return None
    return one_line(origin.deprecated or comment.deprecated or "")


def tail_comment(text: str) -> str:
    """The text as the end of an annotation's line."""
    if not text:
        return ""
    # LuaLS cuts a comment that starts like a string literal down to that literal.
    escape = "\\" if text[0] in "\"'[" else ""
    return f" # {escape}{_escape_tags(text)}"


def _escape_tags(text: str) -> str:
    return _TAG_OUTSIDE_CODE.sub(lambda match: match[1] or "\\<", text) if "<" in text else text

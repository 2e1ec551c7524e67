"""Reads a raw Doxygen comment into Markdown, with the text for each parameter set apart."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

_LABELS = {
    "attention": "Attention",
    "bug": "Bug",
    "exception": "Throws",
    "note": "Note",
    "post": "Afterwards",
    "pre": "Requires",
    "remark": "Note",
    "remarks": "Note",
    "sa": "See",
    "see": "See",
    "since": "Since",
    "throw": "Throws",
    "throws": "Throws",
    "todo": "To do",
    "tparam": "Template parameter",
    "warning": "Warning",
}
_RETURNS = ("return", "returns", "result", "retval")
_COMMANDS = "|".join((*_LABELS, *_RETURNS, "brief", "short", "details", "deprecated", "param"))

_COMMENT = re.compile(r"//[/!]*<?(?P<line>[^\n]*)|/\*(?:[*!]<?)?(?P<block>.*?)(?:\*+/|\Z)", re.DOTALL)
_MARGIN = re.compile(r"^[ \t]*\*+(?=\s|$|[@\\])", re.MULTILINE)
_DECORATION = re.compile(r"^[ \t]*(?:[*/=-]{4,}|[@\\][{}])[ \t]*$", re.MULTILINE)
# Control characters, other line separators, and the surrogates that stand for bytes in an unknown encoding.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\x85\u2028\u2029\ud800-\udfff]")
_CODE = re.compile(
    r"(?<!\S)[@\\](?:code(?:\{[^}\n]*\})?|verbatim)(?!\w)(.*?)(?:[@\\]end(?:code|verbatim)|\Z)"
    r"|^[ \t]*```\w*(.*?)(?:```|\Z)",
    re.DOTALL | re.MULTILINE,
)
_COMMAND = re.compile(rf"(?<!\S)[@\\]({_COMMANDS})(?!\w)(?:\[[a-z, ]*\])?:?")
_INLINE = re.compile(r"(?<![^\s(])[@\\](?:[acp]|ref)[ \t]+(\w+(?:(?:::|\.)\w+)*(?:\(\))?)")
_EMPHASIS = re.compile(r"(?<![^\s(])[@\\](?:b|e|em)[ \t]+(\w+)")
_PARAMETER_NAMES = re.compile(r"(\w+(?:\s*,\s*\w+)*)\s*(?:[:-]\s)?(.*)", re.DOTALL)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")


@dataclass
class Comment:
    paragraphs: list[str] = field(default_factory=list)  # a fenced code block is one paragraph
    parameters: Mapping[str, str] = field(default_factory=dict)  # by C++ name, each on one line
    returns: str = ""
    deprecated: str | None = None


def parse_comment(raw: str) -> Comment:
    """An unknown command stays in the text as it was written."""
    comment = Comment()
    if not raw:
        return comment
    parameters: dict[str, str] = {}
    for command, text in _sections(_strip_markers(raw)):
        if command == "param":
            if match := _PARAMETER_NAMES.match(text):
                parameters.update((name.strip(), one_line(match[2])) for name in match[1].split(","))
        elif command in _RETURNS:
            comment.returns = one_line(f"{comment.returns} {text}")
        elif command == "deprecated":
            comment.deprecated = one_line(text)
        elif text:
            comment.paragraphs.append(f"**{_LABELS[command]}:** {text}" if command in _LABELS else text)
    comment.parameters = parameters
    return comment


def one_line(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def _strip_markers(raw: str) -> str:
    raw = raw.replace("\r\n", "\n").replace("\r", "\n")
    pieces = []
    for match in _COMMENT.finditer(raw):
        block = match["block"]
        pieces.append(match["line"] if block is None else _MARGIN.sub("", block.lstrip("*")))
    return _DECORATION.sub("", _UNPRINTABLE.sub("\ufffd", "\n".join(pieces) if pieces else raw))


def _sections(text: str) -> Iterator[tuple[str, str]]:
    """Yields (command, its text); the command is "" for plain paragraphs and code."""
    start = 0
    for code in _CODE.finditer(text):
        yield from _prose_sections(text[start : code.start()])
        body = textwrap.dedent(code[1] or code[2] or "").strip("\n").rstrip().replace("```", "'''")
        yield "", f"```cpp\n{body}\n```"
        start = code.end()
    yield from _prose_sections(text[start:])


def _prose_sections(text: str) -> Iterator[tuple[str, str]]:
    text = _EMPHASIS.sub(r"*\1*", _INLINE.sub(r"`\1`", text))
    for paragraph in _BLANK_LINE.split(text):
        pieces = ["", *_COMMAND.split(paragraph)]
        for command, body in zip(pieces[::2], pieces[1::2], strict=True):
            yield command, "\n".join(line.strip() for line in body.strip().split("\n"))

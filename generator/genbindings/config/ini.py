"""The file syntax: sections, keys, continued lines and comments.

configparser is of no use here: it forgets line numbers, and rejects files that the old generator accepted.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from genbindings.config.keys import ADDING
from genbindings.config.text import Problems, Text

DEFAULT = "DEFAULT"
_ALIASES = {"evaluated_args": "extra_arguments"}

_SECTION = re.compile(r"\[\s*([^\]]+?)\s*\]\s*(?:[#;].*)?")
_KEY = re.compile(r"([^\s=:\[\]]+)\s*(?:=|:(?!:))\s*(.*)")
_REM = re.compile(r"rem(?:$|\s+(?![\s=:]))", re.IGNORECASE)
# A # that opens a value is data, as in `macro_judgement = #if USE_3D`.
_TRAILING_COMMENT = re.compile(r"""(?P<quoted>"[^"]*")|\s;.*|(?<=[^\s=:])\s+#.*""")


@dataclass
class Entry:
    """A key's value, before its variables are expanded."""

    lines: list[Text]
    indented_comments: list[str] = field(default_factory=list)  # where they stand, when the value goes on below
    earlier: tuple["Entry", ...] = ()  # the values that the section has already given a key that adds up

    @property
    def text(self) -> Text:
        first, *rest = self.lines
        return Text.join([first, *(Text.at(line.where, "\n" + line.string) for line in rest)])

    @property
    def repeats(self) -> tuple["Entry", ...]:
        return (*self.earlier, self)

    def replacing(self, key: str, earlier: "Entry", problems: Problems) -> "Entry":
        problems.warn(self.text.where, f"'{key}' replaces its value at {earlier.text.where}", "keep one of the two")
        return replace(self, earlier=())


Section = dict[str, Entry]


@dataclass
class IniFile:
    path: Path
    sections: dict[str, Section] = field(default_factory=dict)
    section_lines: dict[str, str] = field(default_factory=dict)

    def with_defaults(self, name: str) -> Section:
        return self.sections.get(DEFAULT, {}) | self.sections.get(name, {})


def canonical_key(name: str) -> str:
    return _ALIASES.get(name.lower(), name.lower())


def read_ini(path: Path, problems: Problems) -> IniFile:
    reader = _Reader(IniFile(path), problems)
    try:
        # Bytes that are not UTF-8 are mostly comments; in a path they reach the file system unchanged.
        content = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError as error:
        problems.error(str(path), f"cannot read this file: {error.strerror}", "check the path")
        return reader.ini
    if "\0" in content:
        problems.error(f"{path}:1", "this file holds NUL bytes, as UTF-16 text does", "save it as UTF-8")
        return reader.ini
    for number, line in enumerate(content.split("\n"), start=1):
        reader.read_line(line, f"{path}:{number}")
    return reader.ini


class _Reader:
    def __init__(self, ini: IniFile, problems: Problems) -> None:
        self.ini = ini
        self._problems = problems
        self._section: Section | None = None
        self._entry: Entry | None = None
        self._key_indent = 0
        self._pending_comments: list[str] = []

    def read_line(self, line: str, where: str) -> None:
        indent = len(line.expandtabs()) - len(line.expandtabs().lstrip())
        content = _TRAILING_COMMENT.sub(lambda match: match["quoted"] or "", line).strip()
        if not content or content[0] in "#;" or _REM.match(line):
            if content and indent:
                self._pending_comments.append(where)
        elif self._entry and indent > self._key_indent:
            self._continue_value(self._entry, content, where)
        elif header := _SECTION.fullmatch(content):
            self._open_section(header[1], where)
        elif assignment := _KEY.fullmatch(content):
            self._key_indent = indent
            self._start_value(canonical_key(assignment[1]), assignment[2], where)
        elif self._entry and "::" in content:
            self._problems.warn(where, "read as part of the value above, although it is not indented", "indent it")
            self._continue_value(self._entry, content, where)
        else:
            self._problems.error(
                where,
                f"expected 'key = value' or '[section]', found '{content[:60]}'",
                "indent a line that continues a value, and start a comment with #",
            )

    def _open_section(self, name: str, where: str) -> None:
        self._section = self.ini.sections.setdefault(name, {})
        self.ini.section_lines.setdefault(name, where)
        self._entry = None

    def _start_value(self, key: str, value: str, where: str) -> None:
        if self._section is None:
            self._problems.error(where, f"'{key}' stands before any section", "add a line such as [game] above it")
            self._section = {}
        entry = Entry([Text.at(where, "" if value == '""' else value)])
        if (earlier := self._section.get(key)) and key in ADDING:
            entry.earlier = earlier.repeats
        elif earlier:
            entry = entry.replacing(key, earlier, self._problems)
        self._entry = self._section[key] = entry
        self._pending_comments = []

    def _continue_value(self, entry: Entry, content: str, where: str) -> None:
        entry.lines.append(Text.at(where, content))
        entry.indented_comments += self._pending_comments
        self._pending_comments = []

"""Finds, by text, the headers with which many sources begin, so that clang parses those once."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from genbindings.parse.toolchain import Toolchain

_WORTH_SHARING = 8  # sources
_COMMENT = re.compile(rb"/\*.*?\*/|//[^\n]*|\A\xef\xbb\xbf", re.DOTALL)
_GUARD = re.compile(rb"\s*#\s*(?:ifndef\s+(\w+)\s+#\s*define\s+\1\b[^\n]*(?:\s*#\s*pragma\s+once)?|pragma\s+once)")
_INCLUDE = re.compile(rb'\s*#\s*include\s*([<"])([^>"\n\0]+)[>"]')
_CONDITION = re.compile(rb"#[ \t]*(?:el)?if(?:n?def)?\b((?:\\\r?\n|.)*)")
_DEFINITION = re.compile(rb"#[ \t]*(?:define|undef)[ \t]+(\w+)")


def _code(path: str) -> bytes:
    return _COMMENT.sub(b" ", Path(path).read_bytes()) if os.path.isfile(path) else b""


def tested_macros(paths: Iterable[str]) -> set[bytes]:
    lines = (line for path in paths for line in _CONDITION.findall(_code(path)))
    return {word for line in lines for word in re.findall(rb"\w+", line)}


def defined_macros(path: str) -> set[bytes]:
    """Its guard, and those that it defines without asking first, as a default would."""
    code = _code(path)
    guard = _GUARD.match(code)
    return set(_DEFINITION.findall(code)) - tested_macros([path]) | ({guard[1]} if guard and guard[1] else set())


def shared_preambles(sources: Sequence[Path], toolchain: Toolchain) -> Iterator[tuple[list[str], list[Path]]]:
    """Lists of headers, each with the sources that include all of them before anything else. The largest go first."""
    includes = _Includes(toolchain)
    waiting = {source: includes.leading(str(source)) for source in sources}
    users: dict[str, list[Path]] = {}
    for source, headers in waiting.items():
        for header in headers:
            users.setdefault(header, []).append(source)
    popular = [header for header, some in users.items() if len(some) >= _WORTH_SHARING]
    for header in sorted(popular, key=includes.weight, reverse=True):
        group = [source for source in users[header] if source in waiting]
        if len(group) >= _WORTH_SHARING:
            first, *others = (waiting.pop(source) for source in group)
            yield [one for one in first if all(one in other for other in others)], group


class _Includes:
    """Knows the project's headers only."""

    def __init__(self, toolchain: Toolchain) -> None:
        self._toolchain = toolchain
        self._code, self._find, self._mentioned = cache(_code), cache(self._search), cache(self._all_in)

    def _search(self, beside: str, name: bytes) -> str:
        near = (Path(beside), *self._toolchain.quote_folders) if beside else ()
        folders = (*near, *self._toolchain.include_folders)
        paths = (os.path.join(folder, os.fsdecode(name)) for folder in folders)
        return next((os.path.realpath(path) for path in paths if os.path.isfile(path)), "")

    def _header(self, includer: str, line: re.Match[bytes]) -> str:
        return self._find(os.path.dirname(includer) if line[1] == b'"' else "", line[2])

    def _all_in(self, path: str) -> list[str]:
        lines = map(_INCLUDE.match, re.findall(rb"#\s*include.*", self._code(path)))
        return [header for line in lines if line and (header := self._header(path, line))]

    def weight(self, header: str) -> int:
        found, seen = [header], {header}
        for one in found:
            found += (new := [other for other in dict.fromkeys(self._mentioned(one)) if other not in seen])
            seen.update(new)
        return sum(len(self._code(one)) for one in found)

    def leading(self, path: str, start: int = 0, found: dict[str, None] | None = None) -> dict[str, None]:
        """The headers that it is sure to include, in order, up to any other line and any header without a guard."""
        found = {} if found is None else found
        while line := _INCLUDE.match(self._code(path), start):
            start, header = line.end(), self._header(path, line)
            if header and header not in found:
                if not (guard := _GUARD.match(self._code(header))):
                    break
                found[header] = None
                self.leading(header, guard.end(), found)
        return found

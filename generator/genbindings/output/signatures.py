"""Compares the Lua signatures and types of two reports. An earlier report is all that is left of an earlier API."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import accumulate
from typing import NamedTuple

_PARAMETER = re.compile(r"[\w.]*(\??): (.*)")


class _Parameter(NamedTuple):
    type: str
    optional: bool


class _Call(NamedTuple):
    parameters: list[_Parameter]
    results: list[str]

    @property
    def arities(self) -> range:
        least = max((count for count, one in enumerate(self.parameters, 1) if not one.optional), default=0)
        return range(least, len(self.parameters) + 1)


def _depths(text: str) -> list[int]:
    return list(accumulate((letter in "(<[{") - (letter in ")>]}") for letter in text))


def _split(text: str, separator: str) -> list[str]:
    """Cuts outside brackets."""
    depths = _depths(text)
    cuts = [found for found in re.finditer(separator, text) if not depths[found.start()]]
    starts, ends = [0, *(cut.end() for cut in cuts)], [*(cut.start() for cut in cuts), len(text)]
    return [text[start:end] for start, end in zip(starts, ends, strict=True)] if text else []


def _first_bracket_end(text: str) -> int:
    return [*_depths(text), 0].index(0) if text.startswith("(") else 0


def _call(signature: str) -> _Call | None:
    end = _first_bracket_end(signature)
    if not end or signature[end + 1 : end + 2] not in ("", ":"):
        return None
    parameters = []
    for text in _split(signature[1:end], r", (?=[\w.]*\??: )"):  # a callback's results have commas too
        found = _PARAMETER.fullmatch(text)
        parameters.append(_Parameter(found[2], bool(found[1])) if found else _Parameter(text, False))
    return _Call(parameters, _split(signature[end + 3 :], ", "))


def _options(lua_type: str) -> set[str]:
    if lua_type.startswith("fun("):
        return {lua_type}
    if len(parts := _split(lua_type, r"\|")) > 1:
        return {option for part in parts for option in _options(part)}
    if lua_type.endswith("?"):
        return {"nil", *_options(lua_type[:-1])}
    if _first_bracket_end(lua_type) == len(lua_type) - 1 > 0:
        return _options(lua_type[1:-1])
    return {lua_type}


class Types:
    """Where it cannot show that one type stands in for another, it says no."""

    def __init__(self, lineage: Callable[[str], Collection[str]]) -> None:
        self._lineage = lineage

    def fits(self, given: str, wanted: str) -> bool:
        return all(any(self._is_a(one, other) for other in _options(wanted)) for one in _options(given))

    def _is_a(self, given: str, wanted: str) -> bool:
        if given.endswith("[]") and wanted.endswith("[]") and not given.startswith("fun("):
            return self.fits(given[:-2], wanted[:-2])
        return wanted in ("any", *self._lineage(given)) or (given, wanted) == ("integer", "number")

    def still_serve(self, old: str, new: Collection[str], writable: bool) -> bool:
        """Whether every use of the old overload or field works with one of the new ones."""
        if not (call := _call(old)):
            return any(self.fits(one, old) and (not writable or self.fits(old, one)) for one in new)
        calls = [one for one in map(_call, new) if one and self._gives(one.results, call.results)]
        return all(any(self._takes(one, call.parameters[:count]) for one in calls) for count in call.arities)

    def _gives(self, new: Sequence[str], old: Sequence[str]) -> bool:
        return len(new) >= len(old) and all(map(self.fits, new, old))

    def _takes(self, call: _Call, arguments: Sequence[_Parameter]) -> bool:
        pairs = zip(arguments, call.parameters, strict=False)
        return len(arguments) in call.arities and all(self.fits(old.type, new.type) for old, new in pairs)

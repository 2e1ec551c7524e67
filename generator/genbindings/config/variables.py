"""Expands `%(name)s`."""

import re
from collections.abc import Mapping

from genbindings.config.ini import Entry, canonical_key
from genbindings.config.text import Problems, Text, suggest

_REFERENCE = re.compile(r"%%|%\((?P<name>[^()\s]+)\)(?P<suffix>s?)")


def referenced_names(entry: Entry) -> set[str]:
    matches = (match for one in entry.repeats for match in _REFERENCE.finditer(one.text.string))
    return {canonical_key(match["name"]) for match in matches if match["name"]}


class Variables:
    """Expands on demand, so an unknown name is an error only in a value that is used."""

    def __init__(self, entries: Mapping[str, Entry], problems: Problems) -> None:
        self._entries = entries
        self._problems = problems
        self._expanded: dict[str, Text] = {}
        self._expanding: list[str] = []

    def expand(self, text: Text) -> Text:
        pieces = []
        position = 0
        for reference in _REFERENCE.finditer(text.string):
            pieces.append(text.slice(position, reference.start()))
            pieces.append(self._replace(reference, text.where_at(reference.start())))
            position = reference.end()
        return Text.join([*pieces, text.slice(position, len(text.string))])

    def _replace(self, reference: re.Match[str], where: str) -> Text:
        if not reference["name"]:
            return Text.at(where, "%")
        name = canonical_key(reference["name"])
        if not reference["suffix"]:
            self._problems.error(where, f"'{reference[0]}' lacks its final s", f"write {reference[0]}s")
        elif name in self._expanding:
            cycle = " -> ".join([*self._expanding[self._expanding.index(name) :], name])
            self._problems.error(where, f"variable '{name}' refers to itself ({cycle})", "break the cycle")
        elif name not in self._entries:
            remedy = f"set it in the ini, in userconf.ini, or with -D {name}=VALUE"
            self._problems.error(where, f"unknown variable '{name}'", suggest(name, self._entries, 0.85) or remedy)
        else:
            return self._value_of(name)
        return Text.at(where, "")

    def _value_of(self, name: str) -> Text:
        if name not in self._expanded:
            self._expanding.append(name)
            whole = Entry([line for one in self._entries[name].repeats for line in one.lines])
            self._expanded[name] = self.expand(whole.text)
            self._expanding.pop()
        return self._expanded[name]

"""Renames in bulk, by `strip_prefixes` and `name_style`."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from genbindings.model.declarations import (
    Access,
    Declaration,
    Declarations,
    Enumeration,
    Function,
    FunctionKind,
    Variable,
)
from genbindings.model.settings import NameStyle, Settings

# Digits stay with the word before them, and a lone capital after them too, as in `Texture2D`.
_WORD = re.compile(
    r"(?:[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|(?=\d))(?:\d+(?:[A-Z](?![A-Za-z]{2})|[a-z]+)?)*"
)


def in_style(name: str, style: NameStyle | None) -> str:
    """A name in capitals is a constant's, and stays."""
    core = name.strip("_")
    words = list(filter(None, _WORD.findall(core)))
    if style is None or not words or not name.isascii() or (core.isupper() and len(core) > 1):
        return name
    if style is NameStyle.SNAKE:
        return name.replace(core, "_".join(words).lower())
    joined = "".join(word[0].upper() + word[1:] for word in words[1:])
    return name.replace(
        core, (words[0].lower() if style is NameStyle.CAMEL else words[0][0].upper() + words[0][1:]) + joined
    )


class Renaming:
    """A name that would clash with another of its scope, or be no name, stays as it is."""

    def __init__(self, settings: Settings, declarations: Declarations) -> None:
        self._prefixes = sorted(settings.strip_prefixes, key=len, reverse=True)
        self._style = settings.name_style
        self._declarations = declarations
        self._scopes: dict[object, dict[str, str]] = {}

    def of(self, declaration: Declaration) -> str | None:
        """None if it keeps its name."""
        if not self._prefixes and self._style is None:
            return None
        scope = declaration.parent or declaration.namespaces
        if scope not in self._scopes:
            wishes = dict(self._wishes(declaration))
            wanted = Counter(
                [*wishes, *["new"] * bool(declaration.parent), *(new for old, new in wishes.items() if new != old)]
            )
            self._scopes[scope] = {old: new for old, new in wishes.items() if new != old and wanted[new] == 1}
        return self._scopes[scope].get(declaration.name)

    def of_enumerator(self, enum: Enumeration, name: str) -> str:
        new = self._stripped(name)
        if new != name and enum.scoped:
            return new if [self._stripped(one.name) for one in enum.values].count(new) == 1 else name
        return name if new == name else self.of(replace(enum, name=name)) or name

    def _wishes(self, member: Declaration) -> Iterator[tuple[str, str]]:
        everything, owner = self._declarations, self._declarations.records.get(member.parent)
        declared: list[Declaration] = [*everything.records.values(), *everything.enums.values(), *everything.aliases]
        declared += [*owner.functions, *owner.variables] if owner else [*everything.functions, *everything.variables]
        for one in (*declared, *everything.constants):
            beside = (
                one.parent == member.parent and one.namespaces == member.namespaces and one.access is not Access.PRIVATE
            )
            if beside and one.name.isidentifier() and (one.counts or owner) and not _is_special(one):
                styled = isinstance(one, Function) or (isinstance(one, Variable) and not one.is_macro)
                yield one.name, in_style(self._stripped(one.name), self._style if styled else None)
        for enum in everything.enums.values():
            if (enum.parent, enum.namespaces) == (member.parent, member.namespaces) and not enum.scoped:
                yield from ((value.name, self._stripped(value.name)) for value in enum.values)

    def _stripped(self, name: str) -> str:
        rests = (name.removeprefix(prefix) for prefix in self._prefixes if name.startswith(prefix))
        return next(filter(str.isidentifier, rests), name)


def _is_special(declaration: Declaration) -> bool:
    return isinstance(declaration, Function) and declaration.kind is FunctionKind.CONSTRUCTOR

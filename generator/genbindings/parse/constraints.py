"""Finds the methods of a template instance that its requires-clauses rule out.

A call to one may well compile, by reaching another overload, so the compiler is asked which one it picks.
"""

import re
from dataclasses import replace
from functools import partial

from genbindings.model.declarations import Access, Function
from genbindings.parse.cursors import Cursor, Kind
from genbindings.parse.instances import call_of
from genbindings.parse.members import Members, written_methods
from genbindings.parse.probes import Probes
from genbindings.parse.tags import Tag

_OVERRULED = "a requires-clause gives its calls to another overload"


def _written(method: Cursor) -> tuple[tuple[int, int], str]:
    """Tells methods apart across translation units, also those that one macro has made."""
    pattern = method.pattern() or method
    return pattern.position()[1:], pattern.head()


def _is_constrained(method: Cursor) -> bool:
    return bool(re.search(r"\brequires\b", method.pattern().head()))


def rule_out_overloads(tag: Tag, members: Members, probes: Probes) -> None:
    """`members` is updated when the probes run."""
    methods = [method for method in written_methods(tag) if method.kind != Kind.DESTRUCTOR]
    pairs: list[tuple[Cursor, Function]] = list(zip(methods, members.functions, strict=False))  # templates come last
    names = {function.name for method, function in pairs if _is_constrained(method)}

    def compare(index: int, picked: Cursor) -> None:
        if _written(picked) != _written(methods[index]):
            members.functions[index] = replace(members.functions[index], uncallable=_OVERRULED)

    for index, (_, function) in enumerate(pairs):
        if function.name in names and function.access is Access.PUBLIC and tag.name.spelling:
            probes.ask_callee(call_of(function, tag.name.spelling), partial(compare, index))

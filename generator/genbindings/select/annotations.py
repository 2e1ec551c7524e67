"""Refuses an annotation that is unknown, or whose argument its rule does not take."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from genbindings.errors import Diagnostic, InputError
from genbindings.model.declarations import Annotation, Declaration, Declarations, Function
from genbindings.model.meanings import Meaning, Takes
from genbindings.model.settings import ClassList

_TEXT = ".+"
# Each annotation's name, and a regex for its argument.
_KNOWN = {
    **{meaning.value: f"{meaning.takes.value}|" for meaning in Meaning},
    **{kind.value: "" for kind in ClassList},
    **dict.fromkeys(("export", "skip", "properties", "sequence_templates", "map_templates"), ""),
    **dict.fromkeys(("retain", "release", "count", "starts_retained", "copied_containers"), ""),
    **dict.fromkeys(("smart_pointers", "result_templates"), ""),
    **dict.fromkeys(("name", "commands", "converters", "instance"), _TEXT),
}
_TAKES = {meaning.value: meaning.takes for meaning in Meaning}


def check_annotations(declarations: Declarations) -> None:
    problems = dict.fromkeys(filter(None, map(_problem_with, _annotations(declarations))))
    if problems:
        raise InputError(*problems)


def _annotations(declarations: Declarations) -> Iterator[Annotation]:
    records, enums = declarations.records.values(), declarations.enums.values()
    declared: list[Declaration] = [*records, *enums, *declarations.functions, *declarations.variables]
    declared += [*declarations.aliases, *declarations.class_templates]
    declared += [member for record in records for member in (*record.functions, *record.variables)]
    for declaration in declared:
        yield from declaration.annotations
        for parameter in declaration.parameters if isinstance(declaration, Function) else ():
            yield from parameter.annotations
    yield from (found for enum in enums for value in enum.values for found in value.annotations)


def _problem_with(found: Annotation) -> Diagnostic | None:
    where = f"{found.location.file}:{found.location.line}" if found.location else "genbindings"
    if found.name not in _KNOWN:
        near = get_close_matches(found.name, _KNOWN, n=1)
        remedy = f"did you mean 'gb:{near[0]}'?" if near else "use a macro of <genbindings/annotate.h>"
        return Diagnostic(where, f"there is no annotation 'gb:{found.name}'", remedy)
    if re.fullmatch(_KNOWN[found.name], found.argument):
        return None
    if _KNOWN[found.name] == _TEXT:
        return Diagnostic(where, f"'gb:{found.name}' has no argument", f"write 'gb:{found.name}=TEXT'")
    remedy = _TAKES.get(found.name, Takes.NOTHING).remedy
    return Diagnostic(where, f"'gb:{found.name}' does not take '{found.argument}'", remedy)

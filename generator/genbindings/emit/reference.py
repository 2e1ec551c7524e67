"""The API reference: one HTML page that holds its data as JSON and draws only what is looked at."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from genbindings.emit.luals.classes import class_notes, constructors
from genbindings.emit.luals.doxygen import parse_comment
from genbindings.emit.luals.hover import deprecation
from genbindings.emit.luals.links import Links
from genbindings.emit.luals.members import field_notes, result_texts, signature_notes
from genbindings.emit.luals.syntax import call_shape, parameter_names, type_text
from genbindings.emit.templating import render
from genbindings.model.api import Api, CallStyle, Class, Enumeration, Field, Function, Origin, Signature
from genbindings.model.result import ReportEntry
from genbindings.model.settings import Settings

Record = dict[str, Any]

_CLASS_KEYWORD = re.compile(r"^(?:class|struct|union) ")
_INNERMOST_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")


def render_reference(api: Api, entries: Sequence[ReportEntry], settings: Settings) -> dict[str, str]:
    records = _Records(api, entries, Links(settings, settings.output_dir))
    pages = [records.namespace(each.path, each.functions, each.fields) for each in api.namespaces]
    pages += sorted([*map(records.cls, api.classes), *map(records.enum, api.enums)], key=lambda page: page["id"])
    class_ids = {_scope_key(cls.origin.cpp): cls.type_name for cls in api.classes}
    skipped = [_skipped(entry, class_ids) for entry in entries if not entry.bound]
    page = render(
        "reference.html.j2",
        module=api.module,
        global_table=api.global_table,
        bound=len(entries) - len(skipped),
        skipped=len(skipped),
        pages_json=_json(pages),
        skipped_json=_json(skipped),
    )
    return {f"{settings.name}.html": page}


class _Records:
    def __init__(self, api: Api, entries: Sequence[ReportEntry], links: Links) -> None:
        self._root = api.global_table or api.module
        self._links = links
        self._notes = {entry.cpp: entry.notes for entry in entries if entry.notes}

    def namespace(self, path: tuple[str, ...], functions: Iterable[Function], fields: Iterable[Field]) -> Record:
        members = self._functions(functions) + [self._field(field, "Variables") for field in fields]
        return {"id": f"{self._place(path)}.*", "name": self._place(path), "kind": "namespace", "members": members}

    def cls(self, cls: Class) -> Record:
        members = [self._signature("new", each, "Constructors") for each in constructors(cls)]
        members += [self._field(field, "Fields") for field in cls.fields]
        members += sorted(self._functions(cls.functions), key=lambda member: member["group"])
        members += [self._field(field, "Static fields") for field in cls.static_fields]
        members += [self._signature(f"__{each.name}", each.signature, "Operators") for each in cls.operators]
        page = self._type(cls, "class", members, class_notes(cls))
        return page | _without_blanks(bases=cls.bases)

    def enum(self, enum: Enumeration) -> Record:
        return self._type(enum, "enum", [self._field(value, "Values") for value in enum.values], [])

    def _type(self, declared: Class | Enumeration, kind: str, members: list[Record], notes: list[str]) -> Record:
        places = [self._place(path) for path in declared.paths]
        page = {"id": declared.type_name, "name": declared.type_name, "kind": kind, "members": members}
        return page | _without_blanks(places=places) | self._described(declared.origin, notes)

    def _functions(self, functions: Iterable[Function]) -> list[Record]:
        groups = {CallStyle.FUNCTION: "Functions", CallStyle.METHOD: "Methods", CallStyle.STATIC: "Static functions"}
        return [
            self._signature(function.name, signature, groups[signature.style])
            for function in functions
            for signature in function.signatures
        ]

    def _signature(self, name: str, signature: Signature, group: str) -> Record:
        comment = parse_comment(signature.origin.comment)
        terms = [
            (lua_name, comment.parameters.get(parameter.cpp_name or parameter.name, ""))
            for lua_name, parameter in zip(parameter_names(signature.parameters), signature.parameters, strict=True)
        ]
        terms += [
            (f"returns {result.name}".rstrip(), text)
            for result, text in zip(signature.results, result_texts(signature, comment), strict=True)
        ]
        member = {"name": name, "group": group, "shape": call_shape(signature.parameters, signature.results)}
        described = self._described(signature.origin, signature_notes(signature))
        return member | _without_blanks(terms=[term for term in terms if term[1]]) | described

    def _field(self, field: Field, group: str) -> Record:
        member = {"name": field.name, "group": group, "shape": f": {type_text(field.type)}"}
        return member | self._described(field.origin, field_notes(field))

    def _described(self, origin: Origin, notes: list[str]) -> Record:
        comment = parse_comment(origin.comment)
        deprecated = deprecation(origin, comment)
        return _without_blanks(
            text=comment.paragraphs,
            notes=[*notes, *self._notes.get(origin.cpp, ())],
            deprecated="" if deprecated is None else f"Deprecated. {deprecated}".rstrip(),
            cpp=origin.cpp,
            location=f"{origin.location.file}:{origin.location.line}",
            link=self._links.path(origin.location),
        )

    def _place(self, path: tuple[str, ...]) -> str:
        return ".".join((self._root, *path))


def _skipped(entry: ReportEntry, class_ids: dict[str, str]) -> Record:
    scope = _scope_key(entry.cpp).partition("(")[0].partition("::operator")[0]
    owner = class_ids.get(scope) or class_ids.get(scope.rpartition("::")[0], "")
    return _without_blanks(
        cpp=entry.cpp, location=entry.location, reason=entry.reason, fix=entry.fix, blocker=entry.blocker, page=owner
    )


def _scope_key(cpp: str) -> str:
    """Hides the colons and parentheses in template arguments, so that the name can be cut at its own."""
    name = _CLASS_KEYWORD.sub("", cpp)
    replaced = 1
    while replaced:
        name, replaced = _INNERMOST_TEMPLATE_ARGUMENTS.subn(lambda match: re.sub(r"[<>:(]", "_", match[0]), name)
    return name


def _json(records: list[Record]) -> str:
    """One record a line. Without `<`, no text can end the script element or open a comment in it."""
    lines = ",\n".join(json.dumps(record, separators=(",", ":")) for record in records)
    return f"[\n{lines}\n]".replace("<", "\\u003c")


def _without_blanks(**fields: object) -> Record:
    return {name: value for name, value in fields.items() if value}

"""Walks the namespaces once, and sorts what the files that count declare."""

from dataclasses import dataclass, field

from genbindings.parse.cursors import Cursor, Kind
from genbindings.parse.files import Files
from genbindings.parse.native import clang

_FUNCTIONS = Kind.FUNCTIONS | {Kind.FUNCTION_TEMPLATE}
_VALUES = frozenset({Kind.FUNCTION, Kind.VARIABLE})
_SORTED = _FUNCTIONS | Kind.TAGS | Kind.ALIASES | {Kind.VARIABLE, Kind.CLASS_TEMPLATE, Kind.NAMESPACE}


@dataclass
class Scan:
    """Each list has one cursor for an entity, however often it is declared."""

    tags: list[Cursor] = field(default_factory=list)
    functions: list[Cursor] = field(default_factory=list)
    variables: list[Cursor] = field(default_factory=list)
    aliases: list[Cursor] = field(default_factory=list)
    class_templates: list[Cursor] = field(default_factory=list)
    usings: list[tuple[Cursor, Cursor]] = field(default_factory=list)  # a using-declaration, and one thing it names
    enum_usings: list[Cursor] = field(default_factory=list)
    # By identity; those at namespace scope, so a method's are its definitions outside its class.
    redeclarations: dict[int, list[Cursor]] = field(default_factory=dict)
    value_names: set[tuple[tuple[str, ...], str]] = field(default_factory=set)


def scan_unit(root: Cursor, files: Files) -> Scan:
    scan = Scan()
    _walk(root, (), files, scan)
    return scan


def _walk(scope: Cursor, namespaces: tuple[str, ...], files: Files, scan: Scan) -> None:
    for cursor in scope.children():
        kind = cursor.kind
        if kind in Kind.TRANSPARENT:
            _walk(cursor, namespaces, files, scan)
        elif kind == Kind.USING_ENUM and files.counts(cursor):
            scan.enum_usings.append(cursor)
        elif kind == Kind.USING and namespaces and files.counts(cursor):
            scan.usings += ((cursor, target) for target in cursor.named_by_using() if files.counts(target))
        elif kind in _SORTED:
            if kind in _VALUES and (not namespaces or cursor.parent().kind == Kind.NAMESPACE):
                scan.value_names.add((namespaces, cursor.name()))
            if not files.counts(cursor):
                continue
            if kind != Kind.NAMESPACE:
                _sort(cursor, scan)
            elif (name := cursor.name()) != "std" or namespaces:
                visible = name and not clang.Cursor_isInlineNamespace(cursor)
                _walk(cursor, (*namespaces, name) if visible else namespaces, files, scan)


def _sort(cursor: Cursor, scan: Scan) -> None:
    known = scan.redeclarations.setdefault(cursor.identity(), [])
    known.append(cursor)
    if len(known) > 1 or cursor.parent().kind not in (Kind.NAMESPACE, Kind.UNIT):
        return
    if cursor.kind in Kind.TAGS:
        scan.tags.append(cursor)
    elif cursor.kind in Kind.ALIASES:
        scan.aliases.append(cursor)
    elif cursor.kind == Kind.VARIABLE:
        scan.variables.append(cursor)
    elif cursor.kind == Kind.CLASS_TEMPLATE:
        scan.class_templates.append(cursor)
    elif not cursor.name().startswith("<"):  # a deduction guide
        scan.functions.append(cursor)

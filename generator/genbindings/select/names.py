"""Lua names, paths and type names, and the C++ identifiers of generated code."""

import re
from zlib import crc32

from genbindings.model.declarations import Declaration, Declarations, Enumeration, Record
from genbindings.model.lua_types import KEYWORDS
from genbindings.model.naming import identifier, unique_identifier
from genbindings.model.settings import Settings
from genbindings.model.types import Type
from genbindings.select.claims import Concessions, Way, identity_of
from genbindings.select.rules import RuleBook
from genbindings.select.selection import Selection, matching_namespace

Path = tuple[str, ...]


def lua_name(name: str) -> str:
    return f"{name}_" if name in KEYWORDS else name


class Names:
    def __init__(
        self,
        settings: Settings,
        declarations: Declarations,
        rules: RuleBook,
        selection: Selection,
        conceded: Concessions,
    ) -> None:
        self._conceded = conceded
        self._settings = settings
        self._records = declarations.records
        self._rules = rules
        self._selection = selection
        self._paths: dict[str, Path] = {}
        self._type_names: dict[str, str] = {}
        self._identifiers: set[str] = set()
        self.root = settings.target_namespace or settings.prefix
        declared: list[Record | Enumeration] = [*self._records.values(), *declarations.enums.values()]
        plain = [one for one in declared if one.name and not (isinstance(one, Record) and one.template)]
        self._declared_names = {one.name for one in [*plain, *declarations.functions, *declarations.aliases]}
        # What is selected has first pick of the type names.
        self._taken: dict[str, str] = {}
        for one in sorted(
            plain, key=lambda one: not (selection.selects(one) if isinstance(one, Record) else one.counts)
        ):
            self.type_name(one)

    def scope(self, declaration: Declaration, named: Declaration | None = None) -> Path:
        """The path of the table that holds it. An alias stands for what it has `named`."""
        if self._settings.flat_names:
            return ()
        if declaration.parent in self._records:
            return self.path(self._records[declaration.parent])
        dropped = matching_namespace(self._settings, declaration)
        if self._concedes(Way.KEEPS_NAMESPACE, named or declaration):
            dropped = 0
        return tuple(map(lua_name, declaration.namespaces[1 if dropped is None else dropped :]))

    def path(self, declared: Record | Enumeration) -> Path:
        if declared.key not in self._paths:
            self._paths[declared.key] = self._first_path(declared)
        return self._paths[declared.key]

    def alias_paths(self, record: Record) -> list[Path]:
        return [
            (*self.scope(alias, record if record.template else None), self._own_name(alias))
            for alias in self._selection.aliases.get(record.key, ())
            if (record.template and not alias.parent) or self._selection.picks(self._settings.classes, alias)
        ]

    def type_name(self, declared: Record | Enumeration) -> str:
        if declared.key not in self._type_names:
            standard = declared.namespaces[:1] == ("std",)
            prefix = "std" if standard else self._type_prefix(declared)
            name = ".".join(filter(None, [prefix, *self.path(declared)]))
            if self._taken.setdefault(name, declared.key) != declared.key:
                name = f"{name}_{crc32(declared.key.encode()):08x}"
            self._type_names[declared.key] = name
        return self._type_names[declared.key]

    def dotted(self, path: Path) -> str:
        return ".".join([self.root, *path])

    def unique_identifier(self, *parts: str) -> str:
        return unique_identifier(self._identifiers, *parts)

    def _concedes(self, way: Way, declaration: Declaration) -> bool:
        return bool(self._conceded) and (way, identity_of(declaration)) in self._conceded

    def _type_prefix(self, declaration: Declaration) -> str:
        """Of the innermost namespace that `type_names` lists. The global one stands only for itself."""
        prefixes = {entry.name: entry.value for entry in self._settings.type_names}
        namespaces = declaration.namespaces
        around = ["::".join(namespaces[:depth]) for depth in range(len(namespaces), 0, -1)] or [""]
        return next((prefixes[name] for name in around if name in prefixes), self.root)

    def _own_name(self, declaration: Declaration) -> str:
        name = self._rules.renamed_type(declaration) or declaration.name
        if self._settings.keep_class_names:
            return lua_name(declaration.name)
        prefix = self._settings.remove_prefix.match(name) if self._settings.remove_prefix else None
        rest = name[prefix.end() :] if prefix else name
        return lua_name(rest if rest.isidentifier() else name)

    def _first_path(self, declared: Record | Enumeration) -> Path:
        if not isinstance(declared, Record) or not declared.template:
            name = self._own_name(declared) or f"unnamed_{crc32(declared.key.encode()):08x}"
            if self._concedes(Way.TAKES_KEYWORD, declared):
                name = f"{declared.keyword if isinstance(declared, Record) else 'enum'}_{name}"
            return (*self.scope(declared), name)
        if declared.instance_name:
            return (*(self.scope(declared) if declared.counts and not declared.parent else ()), declared.instance_name)
        for alias in self._selection.aliases.get(declared.key, ()):
            if not alias.parent:
                return (*self.scope(alias, declared), self._own_name(alias))
        arguments = " ".join(one.display if isinstance(one, Type) else str(one) for one in declared.arguments)
        name = identifier(declared.name + " " + re.sub(r"\w+::", "", arguments).replace("-", " minus "))[:60]
        if name in self._declared_names:
            name = f"{name}_{crc32(declared.key.encode()):08x}"
        self._declared_names.add(name)
        return (*self.scope(declared), name)

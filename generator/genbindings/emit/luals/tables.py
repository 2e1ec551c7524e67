"""Gives every namespace, class and enum its place: in the module's table, and again among the globals."""

from collections.abc import Iterator
from dataclasses import replace

from genbindings.emit.luals.blocks import Block, ClassBlock, EnumBlock, Local
from genbindings.emit.luals.classes import Classes, table_type
from genbindings.emit.luals.links import Links
from genbindings.emit.luals.members import Members
from genbindings.emit.luals.syntax import identifier
from genbindings.model.api import Api, Enumeration, Namespace

LuaPath = tuple[str, ...]

_BUILT_IN_TYPES = frozenset({
    "any", "boolean", "false", "file", "function", "integer", "lightuserdata", "nil",
    "number", "self", "string", "table", "thread", "true", "unknown", "userdata",
})  # fmt: skip
# The hover of every function that takes the enum lists these.
_MAX_SUGGESTIONS = 300


class Outline:
    def __init__(self, api: Api, links: Links) -> None:
        self.module_name = api.module
        self._api = api
        self._members = Members(links)
        self._classes = Classes(api, self._members)
        self._global_path = tuple(api.global_table.split(".")) if api.global_table else ()
        self._taken_types = _BUILT_IN_TYPES | {c.type_name for c in api.classes} | {e.type_name for e in api.enums}

        self._types = {path: table_type(cls.type_name) for cls in api.classes for path in cls.paths}
        self._types |= {path: table_type(enum.type_name) for enum in api.enums for path in enum.paths}
        self._namespaces = {namespace.path: namespace for namespace in api.namespaces}
        for path in [(), *self._types, *self._namespaces]:
            for length in range(len(path) + 1):
                if path[:length] not in self._types:
                    self._namespaces.setdefault(path[:length], Namespace(path[:length]))
        self._types = {path: self._namespace_type(path) for path in self._namespaces} | self._types
        self._wanted_name = identifier(api.module.rpartition(".")[2])
        self.module = Local(identifier(self._wanted_name, self._global_names()), self._types[()])

    def blocks(self) -> Iterator[Block]:
        for length in range(1, len(self._global_path)):
            name = ".".join(self._global_path[:length])
            yield ClassBlock(f"_G.{name}", name)
        for path in sorted(self._namespaces):
            yield from self._namespace(self._namespaces[path])
        for enum in self._api.enums:
            yield from self._enum(enum)
        for cls in self._api.classes:
            table = self._classes.table(cls)
            yield from self._classes.object_types(cls, table)
            if table:
                yield from self._placed(table, cls.paths, cls.type_name)

    def _namespace_type(self, path: LuaPath) -> str:
        name = ".".join((self._api.module, *path))
        return f"{name}.namespace" if name in self._taken_types else name

    def _global_names(self) -> set[str]:
        """The globals that the stubs assign, which the module's local must not shadow."""
        if self._global_path:
            return {self._global_path[0]}
        root = self._namespaces[()]
        tables = {path[0] for path in self._types if path}
        return tables | {each.name for each in root.functions} | {each.name for each in root.fields}

    def _namespace(self, namespace: Namespace) -> Iterator[ClassBlock]:
        path = namespace.path
        table = ClassBlock(
            self._types[path],
            values=self._members.assigned(namespace.fields),
            functions=self._members.overloads(namespace.functions),
        )
        yield self._in_module(table, path) if path else replace(table, type_name="", variable=self.module.name)
        if name := ".".join(self._global_path + path):
            # Each module that shares the global adds itself as one more base.
            yield ClassBlock(f"_G.{name}", name, bases=(table.type_name,))
        else:
            yield replace(table, type_name="")

    def _enum(self, enum: Enumeration) -> Iterator[Block]:
        suggestions: tuple[str, ...] = ()
        if enum.paths and len(enum.values) <= _MAX_SUGGESTIONS:
            place = ".".join((self._api.global_table or self._wanted_name, *enum.paths[0]))
            suggestions = tuple(f"{place}.{value.name}" for value in enum.values)
        yield EnumBlock(enum.type_name, suggestions)
        if enum.paths:
            hover = self._members.hover(enum.origin)
            table = ClassBlock(table_type(enum.type_name), hover=hover, values=self._members.assigned(enum.values))
            yield from self._placed(table, enum.paths, enum.type_name)

    def _placed(self, table: ClassBlock, paths: tuple[LuaPath, ...], type_name: str) -> Iterator[ClassBlock]:
        """LuaLS checks a constructor's arguments only where the variable itself carries the overloads."""
        if not paths:
            yield replace(table, variable=identifier(type_name.rpartition(".")[2]), is_local=True)
            return
        again = ClassBlock(table.type_name, hover=table.hover, calls=table.calls)
        for index, path in enumerate(paths):
            yield self._in_module(again if index else table, path)
            yield replace(again, variable=".".join(self._global_path + path))

    def _in_module(self, table: ClassBlock, path: LuaPath) -> ClassBlock:
        if len(path) == 1:
            return replace(table, variable=f"{self.module.name}.{path[0]}")
        owner = Local(path[-2], self._types[path[:-1]])
        return replace(table, variable=f"{owner.name}.{path[-1]}", local=owner)

"""Gathers the declarations, spreading outwards from those that the module selects."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from genbindings.errors import Diagnostic, InputError
from genbindings.model.declarations import (
    Access,
    Alias,
    Declaration,
    Declarations,
    Enumeration,
    Function,
    Record,
    Variable,
)
from genbindings.model.settings import Settings
from genbindings.model.types import Array, RecordType, Type
from genbindings.model.wishes import Wishes
from genbindings.parse import spelling, standard
from genbindings.parse.compiler import Compiler
from genbindings.parse.constraints import rule_out_overloads
from genbindings.parse.cursors import Cursor, Kind
from genbindings.parse.deduction import Deduction
from genbindings.parse.entities import Entities
from genbindings.parse.enum_usings import EnumUsings
from genbindings.parse.instances import complete_members, find_friends
from genbindings.parse.macros import Macros
from genbindings.parse.members import Members, read_fields, read_members, read_record, written_methods
from genbindings.parse.native import clang
from genbindings.parse.probes import Probes
from genbindings.parse.requests import Requests
from genbindings.parse.scan import Scan
from genbindings.parse.tags import Argument, Tag
from genbindings.parse.traits import TraitFinder
from genbindings.parse.types import mentioned_keys
from genbindings.parse.usings import apply_usings

# A selected class is at distance 0, and what its members mention at 1. Instances can mention new ones without end.
_MAX_DISTANCE_WITH_MEMBERS = 3


class Reader:
    def __init__(self, compiler: Compiler, entities: Entities, scan: Scan) -> None:
        self._compiler = compiler
        self._entities = entities
        self._types = entities.types
        self._scan = scan
        self._probes = Probes(compiler)
        self._traits = TraitFinder(self._types, self._probes)
        self._requests = Requests(entities, self._probes, partial(self._reach, distance=1), self._reach_instance)
        self.macros = Macros(self._types, self._probes, lambda type_: self._reach_types([type_], 1))
        self._distances: dict[str, int] = {}
        self._queue: deque[Tag] = deque()
        self._members: dict[str, Members] = {}
        self._bases: set[str] = set()
        self._friends: set[int] = set()
        self._functions: list[Function] = []
        self._variables: list[Variable] = []
        self._aliases: list[Alias] = []
        self._class_templates: list[Declaration] = []
        self._records: dict[str, Record] = {}

    def read(self, settings: Settings, wanted: Callable[[Declaration], bool]) -> Declarations:
        for entry in settings.templates:
            self._requests.add_instance(entry)
        for cursor in self._scan.tags:
            self._list_tag(self._types.tag(cursor), wanted, look_inside=settings.flat_names)
        self._read_functions(wanted)
        self._read_others(wanted)
        self._read_usings(wanted)
        for entry in settings.converters:
            self._requests.add_converter(entry)
        self._spread()
        self._read_enum_usings()
        for key, entry in self._requests.class_instances.items():
            if self._types.tags[key].failure:
                self._requests.refuse(entry, self._types.tags[key].failure)
        if self._requests.problems:
            raise InputError(*self._requests.problems)
        self._traits.settle(self._compiler.failing)
        self._read_private_parts()
        return self._assemble()

    def add_instances(self, wishes: Wishes, known: Declarations) -> tuple[Declarations, list[Diagnostic]]:
        """The declarations again, with the instances of function templates and all that those lead to."""
        deduction = Deduction(self._compiler, self._entities, self._probes, known.records)
        instances = deduction.instances(wishes, known.functions)
        if not instances:
            return known, deduction.warnings
        self._requests.function_instances += instances
        for instance in instances:
            self._reach_types(_signature_types(instance), 1)
        self._spread()
        self._traits.settle(self._compiler.failing)
        self._records = {}
        return self._assemble(), deduction.warnings

    def _list_tag(self, tag: Tag, wanted: Callable[[Declaration], bool], look_inside: bool) -> None:
        """With `look_inside`, a class is also read for the sake of a type that is nested in it."""
        if tag.cursor.kind == Kind.ENUM:
            return
        common = self._entities.common(self._entities.tag_declarations(tag), tag.plain_name, tag.scope)
        if not common["counts"] or not tag.plain_name:
            return
        inner = [child.name() for child in tag.cursor.children() if child.kind in Kind.TAGS] if look_inside else []
        if any(wanted(Declaration(**{**common, "name": name})) for name in (tag.plain_name, *inner)):
            self._reach(tag.key, 0)

    def _read_functions(self, wanted: Callable[[Declaration], bool]) -> None:
        for cursor in self._scan.functions:
            scope = self._types.scope(cursor.parent())
            if cursor.kind == Kind.FUNCTION_TEMPLATE:
                self._requests.add_annotated(cursor, scope)
            elif cursor.pattern():
                continue  # an explicit specialisation is bound as any other instance is: when chosen
            function = self._entities.function(cursor, scope)
            self._functions.append(function)
            # An operator is selected by its operands' classes.
            if function.name.startswith("operator") or wanted(_bare(function)):
                self._reach_types(_signature_types(function), 1)

    def _read_others(self, wanted: Callable[[Declaration], bool]) -> None:
        for cursor in self._scan.variables:
            variable = self._entities.variable(cursor, self._types.scope(cursor.parent()))
            if variable.name.isidentifier():
                self._variables.append(variable)
                self._reach_types([variable.type], 1)
        for cursor in self._scan.aliases:
            if alias := self._entities.alias(cursor, self._types.scope(cursor.parent())):
                self._aliases.append(alias)
                if alias.annotations or wanted(_bare(alias)):
                    self._reach_types([alias.target], 1)
        for cursor in self._scan.class_templates:
            self._class_templates.append(self._entities.bare(cursor))
            self._requests.add_annotated(cursor, self._types.scope(cursor.parent()))

    def _read_usings(self, wanted: Callable[[Declaration], bool]) -> None:
        """Gives a function or class a second name, in the namespace that says `using`."""
        seen = set()
        for using, target in self._scan.usings:
            scope = self._types.scope(using.parent())
            common = self._entities.common([using], target.name(), scope)
            identity = (scope.namespaces, target.identity())
            if identity in seen or not wanted(Declaration(**common)):
                continue
            seen.add(identity)
            if target.kind == Kind.FUNCTION and not target.name().startswith("operator"):
                original = self._entities.function(target, self._types.scope(target.parent()))
                source = "::" + "::".join(original.namespaces)
                self._functions.append(replace(original, namespaces=scope.namespaces, inherited_from=source))
                self._reach_types(_signature_types(original), 1)
            elif target.kind in Kind.TAGS and isinstance(type_ := self._types.convert(target.type()), RecordType):
                self._aliases.append(Alias(**common, target=type_))

    def _read_enum_usings(self) -> None:
        usings = EnumUsings(self._entities, self._probes)
        for using in (*self._scan.enum_usings, *(using for using, _ in self._scan.usings)):
            usings.add(using, self._types.scope(using.parent()), self._variables)
        for key, members in list(self._members.items()):
            tag = self._types.tags[key]
            for child in tag.children():
                if child.kind in (Kind.USING_ENUM, Kind.USING) and child.is_public():
                    usings.add(child, spelling.members_of(tag), members.variables)
        self._probes.run()

    def _reach(self, key: str, distance: int) -> None:
        if distance < self._distances.get(key, distance + 1):
            self._distances[key] = distance
            self._queue.append(self._types.tags[key])

    def _reach_types(self, types: Iterable[Argument], distance: int) -> None:
        for type_ in types:
            for key in mentioned_keys(type_):
                self._reach(key, distance)

    def _reach_instance(self, function: Function) -> None:
        self._reach_types(_signature_types(function), 1)
        if function.parent:
            self._reach(function.parent, 1)

    def _spread(self) -> None:
        while True:
            waiting, visited = [], []
            while self._queue:
                tag = self._queue.popleft()
                # Arguments are followed at once, so that one probe instantiates a whole nest of templates.
                self._reach_types(tag.arguments[: tag.written], self._distances[tag.key])
                if not standard.known_traits(tag) and self._traits.force(tag):
                    waiting.append(tag)
                else:
                    self._visit(tag)
                    visited.append(tag)
            self._traits.prepare(visited)
            if not self._probes.run():
                return
            self._queue += waiting

    def _visit(self, tag: Tag) -> None:
        distance = self._distances[tag.key]
        if not tag.is_complete() or standard.known_traits(tag):
            return
        for base in tag.type().bases():
            key = self._types.tag(base.type().canonical().declaration()).key
            if key not in self._bases and (not tag.scope.standard or tag.key in self._bases):
                self._bases.add(key)
                self._queue.append(self._types.tags[key])  # a standard class shows its members only as a base
            if key in self._bases:
                self._reach(key, distance)
        if tag.scope.standard and (tag.is_instantiated() or tag.template or tag.key not in self._bases):
            return
        if distance <= _MAX_DISTANCE_WITH_MEMBERS:
            self._follow(self._members.get(tag.key) or self._read_members(tag), distance)

    def _read_members(self, tag: Tag) -> Members:
        members = self._members[tag.key] = read_members(tag, self._entities)
        add_friend = partial(self._add_friend, distance=self._distances[tag.key])
        if tag.is_instantiated():
            complete_members(tag, members, self._types, self._probes, partial(self._follow_later, tag))
            if self._entities.has_consteval and not tag.scope.standard:  # so it has constraints too
                rule_out_overloads(tag, members, self._probes)
            find_friends(tag, members, self._types, self._probes, add_friend)
        else:
            for friend in members.friends:
                add_friend(friend)
        self._aliases += members.aliases
        self._class_templates += members.class_templates
        for template in members.templates:
            self._requests.add_annotated(template, spelling.members_of(tag))
        return members

    def _add_friend(self, cursor: Cursor, distance: int) -> None:
        """Adds a friend that no namespace declares."""
        identity = cursor.identity()
        is_instance = cursor.kind == Kind.FUNCTION and clang.Cursor_getNumTemplateArguments(cursor) >= 0
        if is_instance or identity in self._scan.redeclarations or identity in self._friends:
            return
        self._friends.add(identity)
        function = self._entities.function(cursor, self._types.scope(cursor.parent()))
        self._functions.append(replace(function, hidden_friend=True, callee=function.name, access=Access.PUBLIC))
        self._reach_types(_signature_types(function), distance + 1)

    def _follow_later(self, tag: Tag, type_: Type) -> None:
        self._reach_types([type_], self._distances[tag.key] + 1)

    def _follow(self, members: Members, distance: int) -> None:
        for function in members.functions:
            if function.access is not Access.PRIVATE or function.virtual:
                self._reach_types(_signature_types(function), distance + 1)
        self._reach_types((v.type for v in members.variables if v.access is not Access.PRIVATE), distance + 1)
        self._reach_types((alias.target for alias in members.aliases if alias.annotations), distance + 1)
        for nested in members.nested:
            if nested.cursor.kind != Kind.ENUM and nested.name.spelling:
                self._reach(nested.key, distance)

    def _read_private_parts(self) -> None:
        """Of a class that only private fields hold, the fields alone are read, for what they can store and weigh."""
        held = [key for members in self._members.values() for one in members.variables for key in _held_keys(one.type)]
        for key in held:
            tag = self._types.tags[key]
            if key in self._members or key in self._distances or tag.scope.standard or not tag.is_complete():
                continue
            fields = read_fields(tag, self._entities)
            self._members[key] = Members(variables=fields)
            held += (inner for one in fields for inner in _held_keys(one.type))
            held += (self._types.tag(base.type().canonical().declaration()).key for base in tag.type().bases())

    def _record(self, key: str) -> Record:
        if key in self._records:
            return self._records[key]
        tag = self._types.tags[key]
        record = read_record(tag, self._entities)
        if key in self._distances:
            cleans_up = record.complete and not record.standard and any(map(_is_own_destructor, written_methods(tag)))
            record = replace(record, traits=self._traits.traits(tag), has_own_destructor=cleans_up)
            if standard.known_traits(tag):
                record = replace(record, complete=True)
            elif record.complete and (linker := self._entities.linker):
                missing_type_info, missing_vtable = linker.lacks_type_info(tag.cursor), linker.lacks_vtable(tag.cursor)
                record = replace(record, missing_type_info=missing_type_info, missing_vtable=missing_vtable)
        if entry := self._requests.class_instances.get(key):
            record = replace(record, instance_name=entry.name, counts=True)
        if members := self._members.get(key):
            chosen = (function for function in self._requests.function_instances if function.parent == key)
            record = replace(
                record,
                functions=(*members.functions, *chosen),
                variables=tuple(members.variables),
                member_types=frozenset(members.type_names),
            )
            if members.usings:
                record = apply_usings(record, members.usings, self._record, self._entities.unique_key)
        self._records[key] = record
        return record

    def _assemble(self) -> Declarations:
        enums: dict[str, Enumeration] = {}
        done = 0
        while fresh := list(self._types.tags.values())[done:]:  # reading a class can meet new ones: its bases
            done += len(fresh)
            for tag in fresh:
                if tag.cursor.kind == Kind.ENUM:
                    enums[tag.key] = self._entities.enumeration(tag)
                else:
                    self._record(tag.key)
        chosen = (function for function in self._requests.function_instances if not function.parent)
        return Declarations(
            records={key: self._records[key] for key in self._types.tags if key in self._records},
            enums=enums,
            functions=(*self._functions, *chosen),
            variables=tuple(self._variables),
            constants=tuple(self.macros.constants.values()),
            aliases=tuple(self._aliases),
            class_templates=tuple(self._class_templates),
            converter_types=self._requests.converter_types,
        )


def _held_keys(whole: Argument) -> Iterator[str]:
    if isinstance(whole, Array):
        yield from _held_keys(whole.element)
    elif isinstance(whole, RecordType):
        yield whole.key
        yield from (key for one in whole.arguments for key in _held_keys(one))


def _signature_types(function: Function) -> list[Type]:
    return [function.result, *(parameter.type for parameter in function.parameters)]


def _bare(declaration: Declaration) -> Declaration:
    return Declaration(**{name: getattr(declaration, name) for name in Declaration.__dataclass_fields__})


def _is_own_destructor(method: Cursor) -> bool:
    return method.kind == Kind.DESTRUCTOR and not clang.CXXMethod_isDefaulted(method)

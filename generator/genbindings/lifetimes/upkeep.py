"""What objects weigh for the collector, and how their end is noticed once C++ has them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from genbindings.errors import Diagnostic, InputError
from genbindings.lifetimes.call import Call, evidence_at
from genbindings.lifetimes.homes import Homes
from genbindings.model.bodies import Change
from genbindings.model.catalog import CONTAINERS, VIEWS, Family, family_of
from genbindings.model.declarations import Function, FunctionKind, Record, Variable
from genbindings.model.effects import RESULT, SELF, Effect, Peek, Source
from genbindings.model.meanings import Meaning
from genbindings.model.plan import Home
from genbindings.model.questions import CanDerive
from genbindings.model.settings import ClassList
from genbindings.model.type_queries import is_integer, parts_of, type_arguments
from genbindings.model.types import Array, Builtin, EnumType, Pointer, RecordType, Reference, Type
from genbindings.model.upkeep import Gauge, MayGrow, ReportEnd, Upkeep
from genbindings.select.context import Context

_ALLOCATING = {*CONTAINERS, Family.STRING, Family.ADAPTER}
_BOXES = {Family.ARRAY, Family.OPTIONAL, Family.VARIANT, Family.PAIR, Family.UNIQUE, Family.SHARED}
# Another thread may write to such a class's members, so they must not be read unasked.
_CONCURRENT = re.compile(r"std::(j?thread|\w*mutex|\w*future|condition_variable\w*)")
_FILLS = re.compile(
    r"resize|setSize|set_size|reserve|alloc|grow|load|read|decode|create|init|generate|fill|assign", re.I
)
_MOST_GAUGES = 24  # the nearest; each is compiled for every class that leads to it


def is_concurrent(field: Variable) -> bool:
    records = (part for part in parts_of(field.type) if isinstance(part, RecordType))
    return any(_CONCURRENT.fullmatch(one.template or one.key) for one in records)


class Upkeeper:
    def __init__(self, context: Context, homes: Homes) -> None:
        self._context = context
        self._homes = homes
        self._gauges: dict[str, tuple[Gauge, ...]] = {}

    def of_class(self, record: Record, is_subclass: bool) -> Upkeep:
        families = set(map(family_of, self._context.hierarchy.lineage(record)))
        gauges, reports = self._gauges_of(record), not is_subclass and self._reports_end(record)
        is_container = not record.standard and not families.isdisjoint(_ALLOCATING)
        return Upkeep(bool(gauges) or is_container, gauges, Family.SHARES_ITSELF in families, reports)

    def needs_others_to_end(self, record: Record) -> bool:
        return any(one.key in self._context.bodies.needing_others for one in self._held_by(record))

    def of_call(self, call: Call) -> Iterator[Effect]:
        function, owner = call.function, call.owner
        if owner is None:
            return
        if call.constructs and not function.copies_or_moves and self._reports_end(owner):
            yield ReportEnd(SELF, evidence_at(owner, Source.MEMBERS))
        elif call.changes_self and self._gauges_of(owner) and (source := self._growth_in(function, owner)):
            yield MayGrow(SELF, evidence_at(function, source))

    def _growth_in(self, function: Function, owner: Record) -> Source | None:
        """Text and objects are left out, since Lua has been charged for them."""
        summary, hinted = self._context.bodies.summaries.get(function.key), _FILLS.match(function.name)
        if summary is None or (hinted and any(one.method for one in self._gauges_of(owner))):
            return Source.NAME if hinted else None
        shrinks = {Change.POPS, Change.FREES_ARGUMENT}
        grows = any(one.place.holder == SELF and not one.changes <= shrinks for one in summary.disturbances)
        sized = bool(function.parameters) and all(
            isinstance(one.type, Builtin | EnumType) for one in function.parameters
        )
        return Source.BODY if grows and (hinted or sized) else None

    def _gauges_of(self, record: Record) -> tuple[Gauge, ...]:
        if record.key not in self._gauges:
            found: dict[Gauge, None] = {}
            for holder in self._held_by(record):
                found |= dict.fromkeys(self._own_gauges(holder))
            self._gauges[record.key] = tuple(found)[:_MOST_GAUGES]
        return self._gauges[record.key]

    def _own_gauges(self, record: Record) -> Iterator[Gauge]:
        # A grant may name a private class too.
        name = record.spelling or f"::{record.key}" * bool(re.fullmatch(r"[\w:]+", record.key))
        named = replace(record, spelling=name)
        if name and (method := self._size_method(record)):
            yield Gauge(Peek(name.removeprefix("struct ").removeprefix("class "), method.name, False), method)
        for field in self._read_fields(record):
            if field.name and self._may_weigh(field.type) and (peek := Peek.at(named, field)):
                yield Gauge(replace(peek, public=False))

    def _held_by(self, record: Record) -> list[Record]:
        """The class, and those of its bases and its parts that count, nearest first."""
        found = {record.key: record}
        for one in (queue := [record]):
            inner = [part for field in self._read_fields(one) for part in self._classes_in(field.type)]
            bases = [] if self._size_method(one) else [self._context.records[base.key] for base in one.bases]
            queue += [found.setdefault(part.key, part) for part in (*bases, *inner) if part.key not in found]
        return queue

    def _read_fields(self, record: Record) -> list[Variable]:
        fields = [one for one in record.variables if one.is_field and not one.in_union and not one.type.volatile]
        return [] if self._size_method(record) or any(map(is_concurrent, fields)) else fields

    def _classes_in(self, whole: Type) -> Iterator[Record]:
        """The user's classes that it holds by value, or owns."""
        for part in _owned_parts(whole):
            record = self._context.records.get(part.key)
            if record is not None and record.complete and not record.standard:
                yield record

    def _may_weigh(self, whole: Type) -> bool:
        records = (
            self._context.records.get(part.key) for part in _owned_parts(whole) if not part.key.startswith("std::")
        )
        if not all(one is not None and one.complete for one in records):
            return False
        if any(family_of(part) in _ALLOCATING for part in _owned_parts(whole)):
            return True
        holders = [holder for part in self._classes_in(whole) for holder in self._held_by(part)]
        parts = (part for holder in holders for one in self._read_fields(holder) for part in _owned_parts(one.type))
        return any(map(self._size_method, holders)) or any(family_of(part) in _ALLOCATING for part in parts)

    def _size_method(self, record: Record) -> Function | None:
        ruled = Meaning.SIZE in self._context.settings.meanings
        methods = (one for one in record.functions if ruled or one.annotations)
        named = [
            (one, said) for one in methods if (said := self._context.rules.meanings(one)[RESULT].get(Meaning.SIZE))
        ]
        fitting = (one for one, _ in named if one.kind is FunctionKind.METHOD and not one.parameters)
        method = next((one for one in fitting if is_integer(one.result) and not one.is_template), None)
        if named and method is None:
            message = f"{record.key}::{named[0][0].name} cannot give an object's size"
            remedy = "name a method without parameters that returns the number of bytes"
            raise InputError(Diagnostic(named[0][1].evidence.where, message, remedy))
        return method

    def _reports_end(self, record: Record) -> bool:
        """A subclass has another typeid, so only a class that needs it gets one."""
        context, traits = self._context, record.traits
        if not traits.virtual_destructor or traits.final or not record.has_rtti or context.declarations.uses_typeid:
            return False
        if self._homes.of(record, False) is not Home.HEAP or context.selection.inherits(ClassList.TRACKED, record):
            return False
        classes = [record, *context.hierarchy.all_bases(record)]
        pointers = {family for one in classes for family in self._smart_pointers.get(one.key, ())}
        if pointers == {Family.SHARED} or any(base.virtual for one in classes for base in one.bases):
            return False
        if any(one.virtual and one.undefined for member in classes for one in member.functions):
            return False
        return self._may_keep(classes) and not context.error_in(CanDerive(record.as_type()))

    def _may_keep(self, classes: list[Record]) -> bool:
        seen = {one.key for one in classes}
        for record in (queue := list(classes)):
            parts = [part for one in record.variables if one.is_field for part in parts_of(one.type)]
            if any(
                isinstance(one, Pointer | Reference) or family_of(one) in (*VIEWS, Family.FUNCTION) for one in parts
            ):
                return True
            keys = {*(one.key for one in parts if isinstance(one, RecordType)), *(one.key for one in record.bases)}
            inner = [self._context.records.get(key) for key in sorted(keys - seen)]
            if any(one is None or not (one.complete or one.standard) for one in inner):
                return True
            queue += filter(None, inner)
            seen |= keys
        return False

    @cached_property
    def _smart_pointers(self) -> dict[str, set[Family]]:
        """By class, the kinds through which functions take it."""
        declarations = self._context.declarations
        methods = (method for record in declarations.records.values() for method in record.functions)
        found: dict[str, set[Family]] = {}
        for function in (*declarations.functions, *methods):
            for part in (part for one in function.parameters for part in parts_of(one.type)):
                if family_of(part) in (Family.UNIQUE, Family.SHARED) and isinstance(
                    one := type_arguments(part)[0], RecordType
                ):
                    found.setdefault(one.key, set()).add(family_of(part))
        return found


def _owned_parts(whole: Type) -> Iterator[RecordType]:
    if isinstance(whole, Array):
        yield from _owned_parts(whole.element) if whole.length else ()
    elif isinstance(whole, RecordType):
        yield whole
        if family_of(whole) in _ALLOCATING or family_of(whole) in _BOXES:
            yield from (part for one in type_arguments(whole) for part in _owned_parts(one))

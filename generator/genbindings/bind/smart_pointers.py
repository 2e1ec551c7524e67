"""What the runtime must be told about a user's smart pointers and deleters."""

from collections.abc import Iterator

from genbindings.conversions.holders import has_own_deleter
from genbindings.model.catalog import Family, family_of
from genbindings.model.declarations import Access, Function, FunctionKind, Record, Traits
from genbindings.model.plan import SmartPointer
from genbindings.model.type_queries import decayed, is_simple_value, type_arguments
from genbindings.model.types import Pointer, RecordType, Type
from genbindings.select.context import Context
from genbindings.select.smart_pointers import raw_getter


def smart_pointer_facts(context: Context) -> Iterator[SmartPointer]:
    """Also of those in private members, which the runtime has to see through."""
    pointers = [one for one in context.records.values() if one.spelling and (one.like or has_own_deleter(one))]
    for record in pointers:
        fact = _smart_pointer(context, record, pointers)
        if record.like or fact.related:
            yield fact


def _smart_pointer(context: Context, record: Record, pointers: list[Record]) -> SmartPointer:
    pointee, getter = type_arguments(record)[0], raw_getter(context.records, record)
    target = context.records[pointee.key] if isinstance(pointee, RecordType) else None
    made_from_raw = any(_takes_raw(one) for member in context.hierarchy.lineage(record) for one in member.functions)
    counted = target is not None and bool(context.selection.count(target))
    # A pointer that is copied and has no room for a count keeps it in the object.
    fields = [one.type for member in context.hierarchy.lineage(record) for one in member.variables if one.is_field]
    lone = (
        len(fields) == 1 and isinstance(fields[0], Pointer) and decayed(fields[0].pointee) in _lineage(context, pointee)
    )
    intrusive = made_from_raw and family_of(record) is Family.SHARED and (counted or lone)
    related = tuple(one for one in pointers if one is not record and _are_related(context, record, one))
    traits = target.traits if target else Traits()
    deletes = traits.destructible and (traits.virtual_destructor or not traits.polymorphic)
    takes_new = made_from_raw and not has_own_deleter(record) and (deletes or intrusive)
    name = getter[0] if getter else "get"
    return SmartPointer(record, pointee, name, takes_new, intrusive, related, is_simple_value(pointee))


def _takes_raw(function: Function) -> bool:
    if function.kind is not FunctionKind.CONSTRUCTOR or function.access is not Access.PUBLIC or function.deleted:
        return False
    if function.is_template:
        return function.written_parameters.partition(",")[0].endswith("*")
    first, *others = function.parameters or [None]
    return first is not None and isinstance(first.type, Pointer) and all(one and one.has_default for one in others)


def _lineage(context: Context, pointee: Type) -> set[str]:
    record = context.records[pointee.key] if isinstance(pointee, RecordType) else None
    return {one.key for one in context.hierarchy.lineage(record)} if record else set()


def _are_related(context: Context, first: Record, second: Record) -> bool:
    if not first.template or (first.template, first.like) != (second.template, second.like):
        return False
    one, other = (type_arguments(each)[0] for each in (first, second))
    return decayed(one) in _lineage(context, other) or decayed(other) in _lineage(context, one)

"""Finds a class's virtual methods, and which of its bases' versions each one ends up at."""

from collections.abc import Iterator

from genbindings.model.declarations import Function, Record
from genbindings.model.type_queries import decayed
from genbindings.model.types import Reference
from genbindings.select.context import Context

# By signature: the final overriders, under their key and whether they came through a virtual base.
_Found = dict[object, dict[tuple[str, bool], Function]]


def final_overriders(context: Context, record: Record) -> Iterator[list[Function]]:
    """A list for each signature. It is longer than one where separate bases declare it: an override replaces all."""
    for found in _collect(context, record, {}).values():
        above = {
            base.key for one in found.values() for base in context.hierarchy.all_bases(context.records[one.parent])
        }
        yield list({key: one for (key, shared), one in found.items() if not (shared and one.parent in above)}.values())


def _collect(context: Context, record: Record, known: dict[str, _Found]) -> _Found:
    if record.key not in known:
        own: _Found = {}
        for function in record.functions:
            if function.virtual and not function.inherited_from and not function.deleted:
                own.setdefault(_signature(function), {(function.key, False): function})
        inherited: _Found = {}
        for base in record.bases:
            for signature, found in _collect(context, context.records[base.key], known).items():
                if signature not in own:
                    through = {(key, shared or base.virtual): one for (key, shared), one in found.items()}
                    inherited.setdefault(signature, {}).update(through)
        known[record.key] = own | inherited
    return known[record.key]


def _signature(function: Function) -> object:
    parameters = tuple((decayed(one.type), _reference_kind(one.type)) for one in function.parameters)
    return function.name, parameters, function.variadic, function.const, function.volatile, function.ref_qualifier


def _reference_kind(cpp_type: object) -> tuple[bool, bool] | None:
    return (cpp_type.rvalue, cpp_type.referent.const) if isinstance(cpp_type, Reference) else None

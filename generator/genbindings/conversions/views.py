"""Which values a script gets as live views, through which its writes reach C++."""

from collections.abc import Iterator
from dataclasses import replace

from genbindings.conversions.resolver import Resolver
from genbindings.model.binding import Giving, Result, View
from genbindings.model.catalog import BOXES, MAPS
from genbindings.model.crossing import Crossing, Kind, header
from genbindings.model.declarations import Declaration
from genbindings.model.type_queries import type_arguments
from genbindings.model.types import Type


def as_view(resolver: Resolver, declaration: Declaration, result: Result, light: bool, always: bool = False) -> Result:
    """For a result that is an lvalue. It stays a copy if it has no view, or unless `always` if a rule says so."""
    crossing, contents = result.crossing, resolver.contents
    if crossing is None or result.giving not in (Giving.VALUE, Giving.WHOLE) or crossing.kind is not Kind.COPIED:
        return result
    if not _is_live(resolver, crossing.type, light) or (
        not always and resolver.context.rules.copies_containers(declaration)
    ):
        return result
    types = list(contents.held_within(crossing.type))
    keys = [resolver.resolve(type_arguments(one)[0], light) for one in types if contents.family(one) in MAPS]
    if crossing.cannot_read and not all(key.is_key or key.is_plain() for key in keys):
        return result  # there may be no way to look one up
    readable = not crossing.cannot_read and all(_lasts(resolver, one) for one in _leaves(resolver, types, light))
    return replace(
        result, giving=Giving.LIVE, needs=result.needs | header("views.h"), borrows=True, view=View(readable)
    )


def as_part(resolver: Resolver, field: Declaration, copy: Result) -> Result:
    """For an object in a table class. A table gets a copy, and an element of a view gives the object itself."""
    if resolver.context.rules.copies_containers(field):
        return copy
    return replace(copy, giving=Giving.LIVE, needs=copy.needs | header("views.h"), borrows=True, view=View(True))


def _is_live(resolver: Resolver, cpp_type: Type, light: bool) -> bool:
    if resolver.contents.family(cpp_type) not in BOXES:
        return resolver.contents.has_view(cpp_type)
    items = type_arguments(cpp_type)
    return any(_is_live(resolver, one, light) or resolver.is_handle(resolver.resolve(one, light)) for one in items)


def _leaves(resolver: Resolver, types: list[Type], light: bool) -> Iterator[Crossing]:
    return (resolver.resolve(one, light) for one in types if not resolver.contents.held_directly(one))


def _lasts(resolver: Resolver, leaf: Crossing) -> bool:
    """Whether a copy of what a script supplies may stay in a container."""
    if leaf.kind is Kind.OBJECT and leaf.record is not None:
        return not resolver.contents.copy_may_free_twice(leaf.record)
    return leaf.assignable

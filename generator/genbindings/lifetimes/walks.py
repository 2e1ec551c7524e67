"""Refuses a callback's call that would change a container which its C++ caller is walking."""

import re
from collections.abc import Iterator
from functools import cached_property

from genbindings.lifetimes.call import Call, seen_at
from genbindings.lifetimes.lenders import Lenders
from genbindings.lifetimes.owners import Named
from genbindings.model.binding import Passing
from genbindings.model.bodies import Place, Route
from genbindings.model.catalog import Family, family_of
from genbindings.model.effects import SELF, STATIC, Effect
from genbindings.model.parts import Resize, Walk
from genbindings.model.type_queries import is_integer, referent_of, type_arguments
from genbindings.model.types import Array, EnumType, RecordType, Type

LINKED = re.compile(r"std::\w*(list|set|map)")
_KEYED = (Family.MAP, Family.ARRAY, Family.SEQUENCE)


class Walks:
    def __init__(self, lenders: Lenders) -> None:
        self._lenders = lenders

    def of_call(self, call: Call) -> Iterator[Effect]:
        if call.summary is None:
            return
        evidence = seen_at(call.summary.location)
        for route in call.summary.walks:
            if named := self._named(call, route):
                note = f"walks {named.variable.name}, which its callbacks cannot resize"
                yield Walk(route.holder, evidence, note, name=named.variable.name, peeks=named.peeks, key=route.key)
        for one in call.summary.resizings:
            route = one.route
            named = self._named(call, route) if (route.members[-1], route.key is None) in self._walked else None
            if named and (one.removes or not _is_linked(_container(named, route))):
                note = f"is refused while {named.variable.name} is being walked"
                yield Resize(route.holder, evidence, note, name=named.variable.name, peeks=named.peeks, key=route.key)

    @cached_property
    def _walked(self) -> frozenset[tuple[str, bool]]:
        summaries = self._lenders.bodies.summaries.values()
        return frozenset((one.members[-1], one.key is None) for summary in summaries for one in summary.walks)

    def _named(self, call: Call, route: Route) -> Named | None:
        if not self._lenders.reaches(call, Place(route.holder)) or not (route.key is None or _is_key(call, route.key)):
            return None
        found: list[Named] = []
        for member in route.members:
            holder = STATIC if route.holder == STATIC and not found else SELF
            named = self._lenders.owners.find(Place(holder, member.removeprefix("::")), None)
            if named is None:
                return None
            found.append(named)
        whole = found[-1].variable.type
        if route.key is not None and not (isinstance(whole, Array) or family_of(whole) in _KEYED):
            return None
        return Named(found[-1].variable, tuple(peek for one in found for peek in one.peeks))


def _is_key(call: Call, index: int) -> bool:
    argument = call.arguments[index] if index < len(call.arguments) else None
    if argument is None or argument.passing is not Passing.VALUE or argument.crossing is None:
        return False
    key = argument.crossing.type
    return (
        is_integer(key)
        or isinstance(key, EnumType)
        or (key.spelling == "std::string" and referent_of(argument.type).const)
    )


def _container(named: Named, route: Route) -> Type:
    whole = named.variable.type
    if route.key is None:
        return whole
    return whole.element if isinstance(whole, Array) else type_arguments(whole)[family_of(whole) is Family.MAP]


def _is_linked(container: Type) -> bool:
    return isinstance(container, RecordType) and bool(LINKED.fullmatch(container.template))

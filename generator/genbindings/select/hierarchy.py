"""Which bases a class converts to."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from genbindings.model.declarations import Access, Record
from genbindings.model.plan import Ancestor


@dataclass(frozen=True)
class _Route:
    key: str
    subobject: tuple[str, ...]  # the same for all routes to one virtual base
    distance: int
    virtual: bool
    public: bool


class Hierarchy:
    def __init__(self, records: Mapping[str, Record]) -> None:
        self._records = records
        self._routes: dict[str, list[_Route]] = {}
        self._ancestors: dict[str, tuple[Ancestor, ...]] = {}

    def ancestors(self, record: Record) -> tuple[Ancestor, ...]:
        """The unambiguous public bases, each before its own bases."""
        if record.key not in self._ancestors:
            routes = self._routes_from(record)
            copies = Counter(key for key, _ in {(route.key, route.subobject) for route in routes})
            nearest: dict[str, _Route] = {}
            for route in sorted(routes, key=lambda route: route.distance):
                if route.public and copies[route.key] == 1 and self._records[route.key].spelling:
                    nearest.setdefault(route.key, route)
            farthest = {route.key: route.distance for route in sorted(routes, key=lambda route: route.distance)}
            ordered = sorted(nearest.values(), key=lambda route: farthest[route.key])
            self._ancestors[record.key] = tuple(
                Ancestor(self._records[route.key], route.distance, route.virtual) for route in ordered
            )
        return self._ancestors[record.key]

    def lineage(self, record: Record) -> Iterator[Record]:
        yield record
        yield from (ancestor.record for ancestor in self.ancestors(record))

    def all_bases(self, record: Record) -> list[Record]:
        """Whatever their access, each before its own bases."""
        routes = sorted(self._routes_from(record), key=lambda route: route.distance)
        farthest = {route.key: route.distance for route in routes}
        return [self._records[key] for key in sorted(farthest, key=farthest.__getitem__)]

    def _routes_from(self, record: Record) -> list[_Route]:
        if record.key not in self._routes:
            routes: dict[_Route, None] = {}
            copies: dict[str, list[tuple[str, ...]]] = {}
            for base in record.bases:
                public = base.access is Access.PUBLIC
                start = ("virtual", base.key) if base.virtual else (base.key,)
                routes[_Route(base.key, start, 1, base.virtual, public)] = None
                for up in self._routes_from(self._records[base.key]):
                    subobject = up.subobject if up.subobject[0] == "virtual" else (*start, *up.subobject)
                    # Two copies make a base ambiguous. Telling more apart would be exponential in a ladder of diamonds.
                    known = copies.setdefault(up.key, [])
                    known += [subobject] * (subobject not in known and len(known) < 2)
                    subobject = subobject if subobject in known else known[-1]
                    virtual = up.virtual or base.virtual
                    routes[_Route(up.key, subobject, up.distance + 1, virtual, up.public and public)] = None
            self._routes[record.key] = list(routes)
        return self._routes[record.key]

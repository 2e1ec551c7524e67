"""What the standard library's common templates need of their arguments. Their own traits often hide that."""

from collections.abc import Iterator

from genbindings.model.catalog import CONTAINERS, MAPS, Family, row_named
from genbindings.model.declarations import Traits
from genbindings.model.types import Type
from genbindings.parse.shapes import Operation
from genbindings.parse.tags import Tag

_CONTAINERS = {*CONTAINERS, Family.ADAPTER}
_SELF_CONTAINED = {Family.STRING, Family.SHARED, Family.WEAK, Family.FUNCTION}
# The elements are inside, and the traits follow them.
_HOLDERS = {Family.PAIR, Family.TUPLE, Family.ARRAY, Family.OPTIONAL, Family.VARIANT}
_REGULAR = Traits(
    default_constructible=True, copyable=True, claims_copyable=True, movable=True, assignable=True, destructible=True
)


def known_traits(tag: Tag) -> Traits | None:
    """What the template claims, where that does not depend on its arguments."""
    family = row_named(tag.template).family
    if family in _SELF_CONTAINED:
        return _REGULAR
    plain = tag.written <= (2 if family in MAPS else 1)  # no comparator, allocator or deleter of the user's
    if plain and family in _CONTAINERS:
        return _REGULAR
    if plain and family is Family.UNIQUE:
        return Traits(default_constructible=True, movable=True, destructible=True)
    return None


def elements(tag: Tag) -> list[Type]:
    """The arguments whose own traits matter."""
    if row_named(tag.template).family in (*_SELF_CONTAINED, Family.STRING_VIEW):
        return []
    return [argument for argument in tag.arguments[: tag.written] if isinstance(argument, Type)]


def needs(tag: Tag, operation: Operation) -> Iterator[tuple[Operation, Type]]:
    """What must work for the operation to compile."""
    held, family = elements(tag), row_named(tag.template).family
    if family is Family.UNIQUE:
        if tag.written == 1:
            yield Operation.DESTROY, held[0]
        return
    for element in held:
        if family in _CONTAINERS or family in _HOLDERS:
            yield Operation.DESTROY, element
        if operation is Operation.COPY or (operation is Operation.ASSIGN and family is not Family.PAIR):
            yield Operation.COPY, element
        if operation is Operation.ASSIGN and family not in (Family.SET, *MAPS):
            yield Operation.ASSIGN, element
        if operation is Operation.MOVE and family in _HOLDERS:
            yield Operation.COPY if element.const else Operation.MOVE, element

"""What the standard library's common templates need of their arguments. Their own traits often hide that."""

from collections.abc import Iterator

from genbindings.model.declarations import Traits
from genbindings.model.types import Type
from genbindings.parse.shapes import Operation
from genbindings.parse.tags import Tag


def _names(text: str) -> frozenset[str]:
    return frozenset(f"std::{name}" for name in text.split())


_SEQUENCES = _names("vector deque list forward_list stack queue priority_queue")
_ASSOCIATIVE = _names(
    "set multiset map multimap unordered_set unordered_multiset unordered_map unordered_multimap",
)
_SELF_CONTAINED = _names("basic_string shared_ptr weak_ptr function")
_HOLDERS = _names("pair tuple array optional variant")  # the elements are inside, and the traits follow them
_UNIQUE = "std::unique_ptr"
_VIEW = "std::basic_string_view"

_REGULAR = Traits(
    default_constructible=True, copyable=True, claims_copyable=True, movable=True, assignable=True, destructible=True
)


def known_traits(tag: Tag) -> Traits | None:
    """What the template claims, where that does not depend on its arguments."""
    if tag.template in _SELF_CONTAINED:
        return _REGULAR
    plain = tag.written <= (2 if "map" in tag.template else 1)  # no comparator, allocator or deleter of the user's
    if plain and (tag.template in _SEQUENCES or tag.template in _ASSOCIATIVE):
        return _REGULAR
    if plain and tag.template == _UNIQUE:
        return Traits(default_constructible=True, movable=True, destructible=True)
    return None


def elements(tag: Tag) -> list[Type]:
    """The arguments whose own traits matter."""
    if tag.template in _SELF_CONTAINED or tag.template == _VIEW:
        return []
    return [argument for argument in tag.arguments[: tag.written] if isinstance(argument, Type)]


def needs(tag: Tag, operation: Operation) -> Iterator[tuple[Operation, Type]]:
    """What must work for the operation to compile."""
    held = elements(tag)
    if tag.template == _UNIQUE:
        if tag.written == 1:
            yield Operation.DESTROY, held[0]
        return
    is_container = tag.template in _SEQUENCES or tag.template in _ASSOCIATIVE
    for element in held:
        if is_container or tag.template in _HOLDERS:
            yield Operation.DESTROY, element
        if operation is Operation.COPY or (operation is Operation.ASSIGN and tag.template != "std::pair"):
            yield Operation.COPY, element
        if operation is Operation.ASSIGN and tag.template not in _ASSOCIATIVE:
            yield Operation.ASSIGN, element
        if operation is Operation.MOVE and tag.template in _HOLDERS:
            yield Operation.COPY if element.const else Operation.MOVE, element

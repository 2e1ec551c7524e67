"""A class or enum that some declaration mentions, and the scopes that hold them."""

from dataclasses import dataclass, field

from genbindings.model.types import Type
from genbindings.parse.cursors import CType, Cursor, Kind

Argument = Type | int | str
_MEMBERS = Kind.FUNCTIONS | {Kind.FIELD, Kind.BASE}


@dataclass(frozen=True)
class Name:
    key: str
    spelling: str  # "" when outside code cannot name it
    unchecked: str  # names it where access is not checked; "" when nothing does
    display: str


@dataclass(frozen=True)
class Scope:
    """Each part of `prefix` is ready for a member's name to be appended."""

    prefix: Name
    namespaces: tuple[str, ...] = ()
    parent: str = ""
    standard: bool = False
    nameable: bool = True
    reachable: bool = True  # `prefix.unchecked` is usable


@dataclass(eq=False)
class Tag:
    cursor: Cursor  # replaced by a probe's once that has instantiated it
    name: Name
    plain_name: str
    scope: Scope
    template: str = ""
    arguments: tuple[Argument, ...] = ()
    written: int = 0  # how many of the arguments differ from their defaults
    failure: str = ""  # why it cannot be instantiated
    _children: list[Cursor] | None = field(default=None, repr=False)

    @property
    def key(self) -> str:
        return self.name.key

    def type(self) -> CType:
        return self.cursor.type()

    def is_complete(self) -> bool:
        return not self.failure and self.type().size() >= 0

    def is_instantiated(self) -> bool:
        """Whether its members come from a template, as opposed to being written for it."""
        return self.source().node != self.cursor.node

    def source(self) -> Cursor:
        return _source_of(self.cursor)

    def children(self) -> list[Cursor]:
        """As written, so those of the template for an instance."""
        if self._children is None:
            self._children = self.source().children()
        return self._children

    def move_to(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self._children = None


def _source_of(record: Cursor) -> Cursor:
    """The definition that a class's members were written in."""
    pattern = record.pattern()
    if not pattern:
        return record
    # A member template of an instance was itself instantiated, and has no definition of its own.
    while not pattern.definition() and pattern.pattern():
        pattern = pattern.pattern()
    pattern = pattern.definition() or pattern
    return record if _is_explicit_specialization(record, pattern) else pattern


def _is_explicit_specialization(record: Cursor, pattern: Cursor) -> bool:
    """libclang has no question for this. An implicit instance is located at its template."""
    type_ = record.type()
    if type_.size() < 0 or record.position() == pattern.position():
        return False
    # That leaves explicit instantiations, which have members but show none as children.
    return any(child.kind in _MEMBERS for child in record.children()) or not (
        type_.methods() or type_.fields() or type_.bases()
    )

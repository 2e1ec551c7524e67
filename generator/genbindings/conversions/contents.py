"""What a class's members mean for its copies. Each class is looked at once."""

from collections.abc import Iterator

from genbindings.model.catalog import BOXES, CONTAINERS, MAPS, Family, family_of
from genbindings.model.declarations import Access, Record
from genbindings.model.type_queries import innermost, is_char, parts_of, type_arguments
from genbindings.model.types import Array, Pointer, RecordType, Type
from genbindings.select.context import Context


class Contents:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._points: dict[str, bool] = {}
        self._frees_twice: dict[str, bool] = {}

    def family(self, cpp_type: Type) -> Family:
        """With the user's own containers."""
        record = self._context.records.get(cpp_type.key) if isinstance(cpp_type, RecordType) else None
        return self._context.selection.family(record) if record else family_of(cpp_type)

    def has_view(self, cpp_type: Type) -> bool:
        is_text = isinstance(cpp_type, Array) and is_char(cpp_type.element)
        return bool(self.held_directly(cpp_type)) and not is_text and self.family(cpp_type) not in BOXES

    def held_directly(self, cpp_type: Type) -> list[Type]:
        """The types of the keys and elements of a container, a tuple or a box."""
        if isinstance(cpp_type, Array):
            return [cpp_type.element]
        family, arguments = self.family(cpp_type), type_arguments(cpp_type)
        if family in (Family.PAIR, Family.TUPLE, *BOXES):
            return arguments
        return arguments[: 2 if family in MAPS else family in (*CONTAINERS, Family.ARRAY)]

    def held_within(self, cpp_type: Type) -> Iterator[Type]:
        """The type, and those at any depth."""
        yield cpp_type
        for held in self.held_directly(cpp_type):
            yield from self.held_within(held)

    def has_pointers(self, record: Record) -> bool:
        """Whether a script can store an address in one of its fields."""
        if record.key not in self._points:
            self._points[record.key] = False
            fields = [v for one in self._context.hierarchy.lineage(record) for v in one.variables if v.is_field]
            parts = [part for field in fields if field.access is Access.PUBLIC for part in parts_of(field.type)]
            self._points[record.key] = any(
                isinstance(part, Pointer)
                or family_of(part) is Family.STRING_VIEW
                or (isinstance(part, RecordType) and self.has_pointers(self._context.records[part.key]))
                for part in parts
            )
        return self._points[record.key]

    def copy_may_free_twice(self, record: Record) -> bool:
        """A class with a destructor and raw pointers, but no copy constructor, was not written to be copied."""
        if record.key not in self._frees_twice:
            fields = [innermost(one.type) for one in record.variables if one.is_field]
            keys = [*(base.key for base in record.bases), *(one.key for one in fields if isinstance(one, RecordType))]
            deliberate = record.standard or any(one.copies_or_moves for one in record.functions)
            self._frees_twice[record.key] = not deliberate and (
                (record.has_own_destructor and any(isinstance(one, Pointer) for one in fields))
                or any(self.copy_may_free_twice(self._context.records[key]) for key in keys)
            )
        return self._frees_twice[record.key]

"""What a class's members mean for its copies. Each class is looked at once."""

from genbindings.model.catalog import Family, family_of
from genbindings.model.declarations import Access, Record
from genbindings.model.type_queries import innermost, parts_of
from genbindings.model.types import Pointer, RecordType
from genbindings.select.context import Context


class Contents:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._points: dict[str, bool] = {}
        self._frees_twice: dict[str, bool] = {}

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

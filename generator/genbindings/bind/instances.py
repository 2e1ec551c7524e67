"""Refuses the instances of a template that compile, but were never meant for that class."""

from genbindings.bind.planner import Planner
from genbindings.model.crossing import Unbindable
from genbindings.model.declarations import Function, Record
from genbindings.model.type_queries import is_mutable_reference, parts_of
from genbindings.model.types import Pointer, RecordType, Type


def refuse_unsound_instance(context: Planner, function: Function) -> None:
    for parameter in function.parameters if function.deduced_from else ():
        for part in parts_of(parameter.type):
            if not isinstance(part, RecordType):
                continue
            record = context.records[part.key]
            if function.may_copy and context.resolver.contents.copy_may_free_twice(record):
                raise Unbindable(f"it may copy a {record.key}, which was not written to be copied")
            # A store makes its components in raw memory, and the user has listed them.
            if function.takes_bytes and not function.component and not _is_only_bytes(context, record, parameter.type):
                raise Unbindable(f"it may treat a {record.key} as raw memory")


def _is_only_bytes(context: Planner, record: Record, passed_as: Type) -> bool:
    if isinstance(passed_as, Pointer) or not record.traits.trivially_copyable:
        return False
    return not (is_mutable_reference(passed_as) and context.resolver.contents.has_pointers(record))

"""What `leave_out` keeps from a class's members."""

from genbindings.model.api import Form
from genbindings.model.crossing import Unbindable
from genbindings.model.declarations import Access, Function, Record, Variable
from genbindings.model.naming import symbol_of
from genbindings.model.settings import ClassList, Omission
from genbindings.select.context import Context


def omits(context: Context, kind: Omission, record: Record) -> bool:
    """A class that is copied to and from tables needs its fields and its constructor, so it loses nothing."""
    return kind in context.settings.leave_out and context.selection.form(record) is not Form.TABLE


def why_left_out(context: Context, record: Record, member: Function | Variable) -> Unbindable | None:
    if not context.settings.leave_out:
        return None
    function = member if isinstance(member, Function) else None
    is_of_kind = {
        Omission.DEPRECATED: member.deprecated is not None,
        Omission.FIELDS: function is None,
        Omission.OPERATORS: function and symbol_of(function) and not context.rules.renamed(function),
        Omission.OVERRIDES: function and _base_serves(context, record, function),
    }
    for kind, holds in is_of_kind.items():
        if holds and omits(context, kind, record):
            return Unbindable(f"leave_out lists {kind.value}")
    return None


def _base_serves(context: Context, record: Record, function: Function) -> bool:
    """Whether it repeats a public method of that Lua name from the chain of first bases, be that one skipped or not."""
    if not function.marked_override and not function.inherited_from:
        return False
    rules = context.rules
    base = _first_base(context, record)
    while base is not None:
        namesakes = (one for one in base.functions if one.name == function.name and one.access is Access.PUBLIC)
        if any(rules.renamed(one) == rules.renamed(function) for one in namesakes):
            return True
        base = _first_base(context, base)
    return False


def _first_base(context: Context, record: Record) -> Record | None:
    if context.rules.lists(ClassList.NO_PARENTS, record):
        return None
    bases = (context.records[base.key] for base in record.bases)
    return next((base for base in bases if not context.rules.lists(ClassList.SKIPPED_BASE, base)), None)

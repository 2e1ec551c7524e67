"""What `leave_out` keeps from a class's members."""

from genbindings.model.api import Form
from genbindings.model.declarations import Function, Record, Variable
from genbindings.model.settings import Omission
from genbindings.plan.context import Context
from genbindings.plan.conversion import Unbindable
from genbindings.plan.operators import symbol_of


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
        Omission.OVERRIDES: function and function.marked_override and _first_bases_declare(context, record, function),
    }
    for kind, holds in is_of_kind.items():
        if holds and omits(context, kind, record):
            return Unbindable(f"leave_out lists {kind.value}", "")
    return None


def _first_bases_declare(context: Context, record: Record, function: Function) -> bool:
    """Only the chain of first bases counts: scripts would not otherwise reach what a second base declares."""
    while record.bases:
        record = context.records[record.bases[0].key]
        if any(one.name == function.name for one in record.functions):
            return True
    return False

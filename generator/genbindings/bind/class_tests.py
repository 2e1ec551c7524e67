"""Applies `class_of`: how an engine without RTTI tells an object's class."""

from dataclasses import replace

from genbindings.bind.planner import Planner
from genbindings.errors import Diagnostic, InputError
from genbindings.model.declarations import Access, Record
from genbindings.model.plan import Ancestor
from genbindings.model.questions import CanTestClass
from genbindings.model.settings import ClassTest


def class_test(context: Planner, record: Record) -> ClassTest | None:
    """That of the class itself, or of a base."""
    if not context.settings.class_of:
        return None
    return next(filter(None, map(context.rules.class_test, context.hierarchy.lineage(record))), None)


def with_test(context: Planner, record: Record, base: Ancestor) -> Ancestor:
    """The base, with the test for whether one of its objects is a `record`, if there is a sound one."""
    test = class_test(context, base.record)
    if test is None or base.virtual:
        return base
    # An inherited tag would take the base's own objects for this class.
    own = (one.name for one in (*record.functions, *record.variables) if one.access is Access.PUBLIC)
    if not test.cast and test.of_class not in own:
        return base
    is_static_data = any(one.name == test.of_class for one in record.variables)
    question = CanTestClass(record.as_type(), base.record.as_type(), test, is_static_data)
    if not (error := context.error_in(question)):
        return replace(base, test=question)
    if test.cast:  # it may well refuse some classes
        message = f"{test.cast} cannot tell whether a {base.record.key} is a {record.key} ({error})"
        context.warnings.append(Diagnostic(test.scope.where, message, "list its header in headers"))
        return base
    message = f"cannot compare {test.of_object}() with {record.key}::{test.of_class} ({error})"
    raise InputError(Diagnostic(test.scope.where, message, "correct the class_of rule"))

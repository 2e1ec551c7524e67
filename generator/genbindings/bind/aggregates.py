"""Makes an aggregate from its fields' values in their order, as C++ does."""

from contextlib import suppress
from dataclasses import replace

from genbindings.bind.functions import bind_function
from genbindings.bind.members import MemberSet
from genbindings.bind.planner import Planner
from genbindings.bind.variables import bind_variable
from genbindings.model import lua_types as lua
from genbindings.model.api import CallStyle, Form, Signature, Value
from genbindings.model.binding import (
    Accessors,
    Argument,
    Binding,
    Construct,
    Fill,
    Giving,
    Passing,
    Result,
    Storing,
    Trait,
)
from genbindings.model.crossing import Kind, Unbindable, combined, header
from genbindings.model.declarations import Function, Parameter, Record, Variable
from genbindings.model.naming import origin_of
from genbindings.model.questions import CanCall
from genbindings.model.settings import ClassList
from genbindings.model.type_queries import C_STRING, undeclared_constructor
from genbindings.model.types import Array, Builtin, EnumType
from genbindings.select.names import lua_name
from genbindings.select.omissions import why_left_out

_MOST_BRACED = 4  # a wrapper has one call for each number of arguments
_MOST_FIELDS = 100


def positional_fields(context: Planner, record: Record) -> list[Accessors]:
    """The bases' and its own, up to the first that a script cannot assign or that is in a union."""
    found: list[Accessors] = []
    for owner, field in _fields(context, record) if record.traits.aggregate else ():
        accessors = _accessors(context, record, owner, field)
        if accessors is None or not accessors.storing:
            break
        found.append(accessors)
        if field.in_union:
            break
    return found[:_MOST_FIELDS]


def add_constructor_by_position(members: MemberSet, record: Record, positional: list[Accessors]) -> None:
    context = members.context
    fields = [field for _, field in _fields(context, record)] if record.traits.aggregate else []
    fillable = record.traits.default_constructible and context.selection.form(record) is not Form.TABLE
    simple = all(isinstance(one.type, Builtin | EnumType) and not one.type.volatile for one in fields)
    flat = not record.bases and not any(one.in_union or one.bits or isinstance(one.type, Array) for one in fields)
    complete = len(positional) == len(fields)
    fixed = any(one.type.const for one in fields)
    if fields and flat and (not fillable or fixed or (simple and len(fields) <= _MOST_BRACED)):
        with suppress(Unbindable):
            return members.add("new", _braced(context, record, fields, complete), reported=False)
    return (
        members.add("new", _filling(context, record, positional), reported=False) if positional and fillable else None
    )


def _fields(context: Planner, record: Record) -> list[tuple[Record, Variable]]:
    """None at all if a base is more than its fields."""
    bases = [context.records[base.key] for base in record.bases]
    if not all(base.traits.aggregate and not base.standard for base in bases):
        return []
    inherited = [one for base in bases for one in _fields(context, base)]
    return [*inherited, *((record, one) for one in record.variables if one.is_field)]


def _accessors(context: Planner, record: Record, owner: Record, field: Variable) -> Accessors | None:
    rules, name = context.rules, lua_name(context.rules.renamed(field) or field.name)
    dropped = rules.lists(ClassList.NO_PARENTS, record) or rules.lists(ClassList.SKIPPED_BASE, owner)
    if (owner is not record and (dropped or context.selection.skips(owner))) or why_left_out(context, owner, field):
        return None
    try:
        return None if rules.skips(field, name, field.name) else bind_variable(context, field)
    except Unbindable:
        return None


def _constructor(record: Record, parameters: list[Parameter]) -> Function:
    return replace(undeclared_constructor(record, "by position", parameters), explicit=True)


def _braced(context: Planner, record: Record, fields: list[Variable], assignable: bool) -> Binding:
    """This is the faster, and also suits fields that are const or have no default."""
    if any(context.rules.skips(one) or why_left_out(context, record, one) for one in fields):
        raise Unbindable("a field is left out")
    optional = assignable and record.traits.default_constructible
    function = _constructor(record, [Parameter(one.name, one.type, optional and i > 0) for i, one in enumerate(fields)])
    if not optional:
        context.require(CanCall(function, Construct(braced=True), None, len(fields)))
    binding = bind_function(context, function, action=Construct(braced=True))
    if any(one.output or not one.value for one in binding.arguments) or len(binding.arguments) < len(fields):
        raise Unbindable("a field would refer to a copy")
    return binding


def _filling(context: Planner, record: Record, positional: list[Accessors]) -> Binding:
    arguments = [_argument(context, position, one) for position, one in enumerate(positional, 1)]
    function = _constructor(record, [Parameter(one.variable.name, one.variable.type) for one in positional])
    # A lone table is that of the whole.
    first = positional[0].stored
    least = 2 if len(arguments) > 1 and first and first.record and context.resolver.table_type_name(first.record) else 1
    values = tuple(replace(one.value, optional=one.position > least) for one in arguments if one.value)
    made = context.resolver.object(record)
    return Binding(
        function,
        function,
        Fill(),
        None,
        tuple(arguments),
        Result(Giving.MADE, (made.lua_out,), made.needs, made),
        (),
        Trait.those({Trait.CONSTRUCTOR: True, Trait.LENIENT: context.settings.lenient_arguments}),
        Signature(CallStyle.STATIC, values, (Value("", made.lua_out),), origin_of(function)),
        combined([header("aggregates.h"), made.needs, *(one.needs for one in positional)]),
        least=least,
    )


def _argument(context: Planner, position: int, accessors: Accessors) -> Argument:
    """It only ranks the overload; the field's setter reads the value."""
    field, name = accessors.variable, lua_name(accessors.variable.name)
    if accessors.storing is Storing.LIGHT:
        return Argument(Passing.LIGHT, field.type, Value(name, lua.LIGHT), position=position)
    crossing = accessors.stored or context.resolver.resolve(C_STRING).never_nil()
    passing = Passing.OBJECT if crossing.kind is Kind.OBJECT else Passing.VALUE
    return Argument(passing, crossing.type, Value(name, crossing.lua_in), position=position, crossing=crossing)

"""Lets a script use a class as the standard string or container that it derives from."""

from genbindings.bind.functions import bind_function
from genbindings.bind.members import MemberSet
from genbindings.conversions.derived import standard_base, text_constructor
from genbindings.conversions.resolver import implicit_source
from genbindings.conversions.views import as_view
from genbindings.model import lua_types as lua
from genbindings.model.api import CallStyle, Signature, Value
from genbindings.model.binding import Argument, Binding, Giving, Passing, Receiver, Result, ThroughBase, Trait
from genbindings.model.catalog import MAPS, Family, family_of
from genbindings.model.crossing import Needs, Unbindable, header
from genbindings.model.declarations import Function, FunctionKind, Parameter, Record
from genbindings.model.lua_types import LuaType
from genbindings.model.naming import origin_of
from genbindings.model.type_queries import VOID

_Shape = tuple[dict[str, LuaType], tuple[LuaType, ...]]  # the parameters and the results


def add_text_constructor(members: MemberSet, record: Record) -> None:
    context = members.context
    if lua.STRING in map(implicit_source, record.functions):
        return
    if found := text_constructor(context, record):
        members.add("new", bind_function(context, found[0], action=found[1]), reported=False)


def add_base_protocol(members: MemberSet, record: Record) -> None:
    """The class's own operators come first."""
    resolver = members.context.resolver
    if (base := standard_base(members.context, record)) is None:
        return
    try:
        crossing = resolver.resolve(base).pushable()
    except Unbindable:
        return
    viewed = as_view(resolver, record, Result(Giving.VALUE, (), crossing.needs, crossing), light=False, always=True)
    shapes: dict[str, _Shape] = {"__len": ({}, (lua.INTEGER,))}
    if family_of(base) is Family.STRING:
        shapes["__tostring"] = {}, (lua.STRING,)
    elif viewed.view is not None:
        key, value = crossing.lua_out.parts if family_of(base) in MAPS else (lua.INTEGER, *crossing.lua_out.parts)
        shapes["__pairs"] = {}, (key, value)
        shapes["__index"] = {"key": key}, (value,)
        shapes["__newindex"] = {"key": key, "value": crossing.lua_in.parts[-1]}, ()
    else:
        return
    needs = viewed.needs | header("derived.h") if viewed.view else viewed.needs
    indexes = "__index" in members.overloads
    for name, shape in shapes.items():
        if name not in members.overloads and not (indexes and name == "__newindex"):
            members.add(name, _binding(record, ThroughBase(base, name, viewed.view), shape, needs), reported=False)


def _binding(record: Record, action: ThroughBase, shape: _Shape, needs: Needs) -> Binding:
    values = tuple(Value(name, one) for name, one in shape[0].items())
    function = Function(
        name=action.metamethod,
        location=record.location,
        parent=record.key,
        key=f"{record.key} {action.metamethod}",
        kind=FunctionKind.METHOD,
        callee="",
        parameters=tuple(Parameter(one.name, VOID) for one in values),
        result=VOID,
    )
    arguments = tuple(Argument(Passing.UNREAD, VOID, one, position=at) for at, one in enumerate(values, 1))
    signature = Signature(CallStyle.METHOD, values, tuple(Value("", one) for one in shape[1]), origin_of(record))
    traits = Trait.METHOD | Trait.SELF_ESCAPES | (Trait.CONST if shape[1] else Trait.NONE)
    receiver, result = Receiver(record.as_type()), Result(Giving.NOTHING)
    return Binding(
        function, function, action, receiver, arguments, result, (), traits, signature, needs, least=len(values)
    )

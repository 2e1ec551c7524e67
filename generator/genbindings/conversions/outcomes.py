"""Results that hold a value or an error: std::expected, and what `result_templates` lists."""

from genbindings.conversions.resolver import Resolver
from genbindings.model import lua_types as lua
from genbindings.model.binding import Giving, Held, Outcome, Result
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import MISFIT, NOTHING, Kind, Needs, Unbindable, header
from genbindings.model.declarations import Function, Record
from genbindings.model.lua_types import LuaType
from genbindings.model.type_queries import is_void, referent_of, type_arguments
from genbindings.model.types import RecordType, Reference, Type, Unsupported
from genbindings.select.rules import annotation, names_of
from genbindings.select.smart_pointers import methods_of

# Without case and underscores, the likeliest first.
_TESTS = ("hasvalue", "isok", "ok", "issuccess", "success", "succeeded", "isvalid", "operator bool")
_VALUES = ("value", "getvalue", "unwrap", "get", "operator*")
_ERRORS = ("error", "geterror", "err", "unwraperr", "status")


def is_outcome(resolver: Resolver, cpp_type: Type) -> bool:
    if not isinstance(cpp_type, RecordType):
        return False
    context, record = resolver.context, resolver.context.records[cpp_type.key]
    listed = context.rules.selects(context.settings.result_templates, *names_of(record))
    marked = annotation(record.annotations, "result_templates") is not None
    return (listed or marked or family_of(record) is Family.EXPECTED) and not context.selection.converter_of(record)


def plan_outcome(resolver: Resolver, cpp_type: Type) -> Result:
    whole = referent_of(cpp_type)
    assert isinstance(whole, RecordType)
    record = resolver.context.records[whole.key]
    arguments, expires = type_arguments(whole), not isinstance(cpp_type, Reference) and not whole.const
    methods = list(methods_of(resolver.context.records, record))
    test = "has_value" if record.standard else _method(record, methods, _TESTS).name
    value, lua_type, needs = None, lua.BOOLEAN, NOTHING
    if not (arguments and is_void(arguments[0])) and (arguments or any(_plain(one) in _VALUES for one in methods)):
        getter, held = _getter(record, methods, _VALUES, arguments[:1])
        value, lua_type, needs = _held(resolver, getter, held, expires)
    error, error_type, error_needs = _held(resolver, *_getter(record, methods, _ERRORS, arguments[1:2]), expires)
    return Result(
        Giving.OUTCOME,
        (lua.or_nil(lua_type), lua.or_nil(error_type)),
        needs | error_needs | header("outcomes.h"),
        borrows=bool(needs.records),
        outcome=Outcome(test, value, error),
    )


def _plain(method: Function) -> str:
    return method.name.lower().replace("_", "")


def _method(record: Record, methods: list[Function], names: tuple[str, ...]) -> Function:
    found = [one for one in methods if _plain(one) in names]
    if not found:
        raise Unbindable(f"{record.key} has no method such as {', '.join(names[:3])}", MISFIT)
    return min(found, key=lambda one: names.index(_plain(one)))


def _getter(record: Record, methods: list[Function], names: tuple[str, ...], argument: list[Type]) -> tuple[str, Type]:
    """The template's argument tells the type where the method does not, and whether it is a reference."""
    if record.standard:
        return names[0], argument[0]
    method = _method(record, methods, names)
    unknown = isinstance(referent_of(method.result), Unsupported)
    if argument and (unknown or isinstance(argument[0], Reference)):
        return method.name, argument[0]
    return method.name, referent_of(method.result)


def _held(resolver: Resolver, getter: str, cpp_type: Type, expires: bool) -> tuple[Held, LuaType, Needs]:
    if isinstance(cpp_type, RecordType) and cpp_type.key == "std::error_code":
        return Held(getter, as_message=True), lua.STRING, NOTHING
    crossing = resolver.resolve(referent_of(cpp_type))
    if isinstance(cpp_type, Reference) and crossing.kind is Kind.OBJECT:
        return Held(getter, borrowed=True), crossing.lua_out, crossing.needs
    moves = expires and not isinstance(cpp_type, Reference) and (crossing.moves or bool(crossing.cannot_read))
    return Held(getter, moves), crossing.pushable().lua_out, crossing.needs

"""Getters and setters for fields, static members and a namespace's variables."""

from dataclasses import dataclass, replace

from genbindings.model.api import Form
from genbindings.model.declarations import Declaration, Variable
from genbindings.model.settings import Meaning
from genbindings.model.types import Array, Builtin, Category, Pointer, RecordType, Reference, Type
from genbindings.plan.context import Context
from genbindings.plan.conversion import NOTHING, Conversion, Kind, Needs, Unbindable, header
from genbindings.plan.results import VALUE, Outcome, length_expression, plan_outcome
from genbindings.plan.rules import RESULT, Meanings
from genbindings.plan.selection import parts_of
from genbindings.plan.type_queries import innermost, is_char, is_integer, is_small, referent_of


@dataclass(frozen=True)
class Accessors:
    lua_type: str
    getter: tuple[str, ...]
    setter: tuple[str, ...]
    get_flags: tuple[str, ...]
    set_flags: tuple[str, ...]
    needs: Needs


def bind_variable(context: Context, variable: Variable, lua_name: str) -> Accessors:
    if variable.undefined and not variable.constant_only:
        raise Unbindable("neither the headers nor the libraries define it", "an undefined variable")
    if variable.in_union and not _is_plain_data(context, variable):
        raise Unbindable("another member of its union may have overwritten it", "a pointer or object in a union")
    owner = context.records.get(variable.parent) if variable.is_field else None
    if owner is not None and "<" in owner.key:
        context.require(f"inline void @({owner.spelling}& self) {{ (void)self.{variable.expression}; }}")
    elif "<" in variable.parent:
        context.require(f"inline void @() {{ auto&& copy = {variable.expression}; (void)copy; }}")
    place = f"self.{variable.expression}" if owner else variable.expression
    meanings = context.rules.meanings(variable).get(RESULT, {})
    outcome = _reading(context, variable, meanings)
    setter, set_needs = _writing(context, variable, place, meanings, lua_name)
    start = [f"auto& self = call.self<{owner.spelling}>();"] if owner else []
    statement = [outcome.statement.replace(VALUE, place)] if outcome.statement else []
    method = ("kMethod",) if owner else ()
    escapes = ("kSelfEscapes",) if owner and outcome.borrows and is_small(owner) else ()
    only_reads = ("kOnlyReads",) if not meanings and _always_fits(variable.type) else ()
    lenient = ("kLenient",) if context.settings.lenient_arguments else ()
    return Accessors(
        outcome.lua_types[0],
        (*start, *statement, f"return {outcome.push.replace(VALUE, place)};"),
        (*start, *setter, "return 0;") if setter else (),
        (*method, "kConst", *escapes, *only_reads) if owner else (),
        (*method, *lenient),
        outcome.needs | set_needs,
    )


def _always_fits(cpp_type: Type) -> bool:
    """Whether every Lua can take any value of the type as it is."""
    if not isinstance(cpp_type, Builtin):
        return False
    return cpp_type.category in (Category.BOOL, Category.FLOAT) or (is_integer(cpp_type) and cpp_type.bits <= 32)


def _is_plain_data(context: Context, variable: Variable) -> bool:
    for part in parts_of(variable.type):
        if isinstance(part, Pointer):
            return Meaning.LIGHT in context.rules.meanings(variable).get(RESULT, {})
        if isinstance(part, RecordType):
            record = context.records[part.key]
            if not record.traits.trivially_copyable or context.resolver.has_pointers(record):
                return False
    return True


def _reading(context: Context, variable: Variable, meanings: Meanings) -> Outcome:
    cpp_type = variable.type
    length = length_expression(context, variable, meanings.get(Meaning.ARRAY) or meanings.get(Meaning.BYTES) or "")
    if not isinstance(cpp_type, Reference | Pointer):
        cpp_type = Reference(spelling="", display=cpp_type.display, referent=cpp_type)
    outcome = plan_outcome(context, variable, cpp_type, meanings, length)
    if outcome.push != f"call.result({VALUE})":
        return outcome
    conversion = context.resolver.resolve(referent_of(variable.type), Meaning.LIGHT in meanings)
    owner = context.records.get(variable.parent)
    in_table = variable.is_field and owner is not None and context.selection.form(owner) is Form.TABLE
    unaddressable = variable.bits is not None or variable.packed or variable.constant_only
    if isinstance(variable.type, Array) and variable.packed:
        raise Unbindable("an array in a packed struct may be misaligned", "a packed array")
    if unaddressable or variable.type.volatile or (in_table and conversion.kind is Kind.OBJECT):
        conversion.readable() if conversion.kind is Kind.OBJECT else conversion
        return replace(outcome, push=f"call.result(static_cast<{conversion.cpp}>({VALUE}))", borrows=False)
    if conversion.spread:
        push = f"gb::pushOutput(call, std::as_const({VALUE}))"
        return replace(outcome, push=push, lua_types=(conversion.lua_out,), needs=outcome.needs | header("buffers.h"))
    if conversion.kind is Kind.OBJECT and not isinstance(variable.type, Reference):
        return replace(outcome, push=f"call.member({VALUE})")
    return outcome


def _writing(
    context: Context, variable: Variable, place: str, meanings: Meanings, name: str
) -> tuple[list[str], Needs]:
    cpp_type = referent_of(variable.type)
    # What a reference to a pointer is given would outlive the object that keeps it.
    if cpp_type is not variable.type and any(isinstance(part, Pointer | Array) for part in parts_of(cpp_type)):
        return [], NOTHING
    if innermost(cpp_type).const or meanings.keys() & {Meaning.ARRAY, Meaning.BYTES} or _is_length(context, variable):
        return [], NOTHING
    if isinstance(cpp_type, Array) and is_char(cpp_type.element):
        return [f"gb::assignText(call, {place}, {cpp_type.length});"], header("buffers.h")
    try:
        conversion = context.resolver.resolve(cpp_type, Meaning.LIGHT in meanings).readable()
    except Unbindable:
        if isinstance(cpp_type, Pointer) and Meaning.LIGHT in meanings:
            return [f"{place} = static_cast<{cpp_type.spelling}>(call.arg<gb::LightPointer>(1).value);"], NOTHING
        return [], NOTHING
    if not conversion.assignable or (innermost(cpp_type).volatile and isinstance(cpp_type, Array)):
        return [], NOTHING
    if variable.bits is not None:
        return [f"{place} = gb::bitField<{conversion.cpp}>(call, {variable.bits});"], conversion.needs
    if conversion.moves:
        return _moving(variable, place, conversion), conversion.needs | header("genbindings.h")
    guard = ["call.refuseNil(1);"] if Meaning.NOT_NULL in meanings else []
    return guard + _assignment(variable, place, conversion, meanings, name), conversion.needs


def _is_length(context: Context, variable: Variable) -> bool:
    """Whether a rule takes the length of a field or a result from it."""
    owner = context.records.get(variable.parent)
    if owner is None or not is_integer(variable.type):
        return False
    pointers: list[Declaration] = [one for one in owner.variables if isinstance(one.type, Pointer)]
    pointers += [
        one
        for one in owner.functions
        if isinstance(one.result, Pointer) and all(parameter.name != variable.name for parameter in one.parameters)
    ]
    said = (context.rules.meanings(one).get(RESULT, {}) for one in pointers)
    return any(variable.name in (meanings.get(Meaning.ARRAY), meanings.get(Meaning.BYTES)) for meanings in said)


def _moving(variable: Variable, place: str, conversion: Conversion) -> list[str]:
    """Only for a lone unique_ptr, whose old object is known to die."""
    if not isinstance(variable.type, RecordType) or variable.type.template != "std::unique_ptr":
        return []
    read = f"auto& value = call.arg<{conversion.cpp}>(1);"
    unused = f"gb::requireUnused(call, {place}.get());"
    return [unused, read, f"gb::objectDestroyed(call.L, {place}.get());", f"{place} = std::move(value);"]


def _assignment(variable: Variable, place: str, conversion: Conversion, meanings: Meanings, name: str) -> list[str]:
    is_object = conversion.kind is Kind.OBJECT
    read = f"call.arg<{f'const {conversion.cpp}&' if is_object else conversion.cpp}>(1)"
    keeps = conversion.points and Meaning.NO_KEEP not in meanings
    no_unwind = conversion.kind is Kind.FUNCTION and Meaning.NO_UNWIND in meanings
    is_array = isinstance(variable.type, Array)
    owned = conversion.kind in (Kind.COPIED, Kind.FUNCTION)
    if not (keeps or no_unwind or is_array or owned):
        return [f"{place} = {read};"]
    lines = [f"auto&& value = {read};"]
    lines += [f'call.{"keepContents" if is_object else "keepLatest"}(1, "{name}");'] if keeps else []
    lines += ["gb::noUnwind(value);"] if no_unwind else []
    if is_array:
        return [*lines, f"gb::assignArray({place}, value.items);"]
    return [*lines, f"{place} = {'std::move(value)' if owned else 'value'};"]

"""Getters and setters for fields, static members and a namespace's variables."""

from dataclasses import replace

from genbindings.bind.planner import Planner
from genbindings.bind.unions import tag_of
from genbindings.conversions.results import length_named, plan_result
from genbindings.conversions.views import as_part, as_view
from genbindings.model.api import Form
from genbindings.model.binding import Accessors, FieldKind, Giving, Result, Storing, Trait
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import NOTHING, Crossing, Kind, Needs, Unbindable, header
from genbindings.model.declarations import Declaration, Variable
from genbindings.model.effects import RESULT
from genbindings.model.lua_types import or_nil
from genbindings.model.meanings import Meaning, Meanings, argument_of, length_in
from genbindings.model.questions import CanRead
from genbindings.model.type_queries import (
    innermost,
    is_char,
    is_integer,
    is_small,
    parts_of,
    referent_of,
    type_arguments,
)
from genbindings.model.types import Array, Builtin, Category, Pointer, Reference, Type

_READ_ONLY = None, None, NOTHING


def bind_variable(context: Planner, variable: Variable) -> Accessors:
    if variable.undefined and not variable.constant_only:
        raise Unbindable("neither the headers nor the libraries define it", "an undefined variable")
    meanings = context.lifetimes.meanings(variable)[RESULT]
    tag = tag_of(context, variable, meanings) if variable.in_union else None
    owner = context.records.get(variable.parent) if variable.is_field else None
    if "<" in variable.parent:
        context.require(CanRead(variable.expression, owner.as_type() if owner else None))
    result = _reading(context, variable, meanings)
    if tag is not None:
        result = replace(result, lua_types=tuple(map(or_nil, result.lua_types)))
    storing, stored, needs = _writing(context, variable, meanings)
    stores = context.lifetimes.of_assignment(variable, stored) if stored and storing is Storing.VALUE else ()
    effects = (*stores, *context.lifetimes.parts.of_field(variable, result, storing is not None))
    result = context.lifetimes.parts.describe_view(variable, result, effects)
    get_traits = set_traits = Trait.METHOD if owner else Trait.NONE
    if owner:
        get_traits |= Trait.CONST | (Trait.SELF_ESCAPES if result.borrows and is_small(owner) else Trait.NONE)
    set_traits |= Trait.LENIENT if context.settings.lenient_arguments else Trait.NONE
    if stored and "views.h" in stored.needs.headers and context.rules.copies_containers(variable):
        set_traits |= Trait.COPIES_CONTAINERS
    kind = _kind(variable, result) if owner and not meanings and tag is None else FieldKind.ANY
    return Accessors(
        variable, owner, result, storing, stored, effects, get_traits, set_traits, result.needs | needs, tag, kind
    )


def _kind(field: Variable, result: Result) -> FieldKind:
    if result.giving is Giving.MEMBER:
        return FieldKind.MEMBER
    return FieldKind.SCALAR if _always_fits(field.type) else FieldKind.ANY


def _always_fits(cpp_type: Type) -> bool:
    """Whether every Lua can take any value of the type as it is."""
    if not isinstance(cpp_type, Builtin):
        return False
    return cpp_type.category in (Category.BOOL, Category.FLOAT) or (is_integer(cpp_type) and cpp_type.bits <= 32)


def _reading(context: Planner, variable: Variable, meanings: Meanings) -> Result:
    cpp_type, length = variable.type, length_named(context, variable, length_in(meanings))
    if not isinstance(cpp_type, Pointer):  # a variable is an lvalue, even if it is declared as `T&&`
        cpp_type = Reference(spelling="", display=cpp_type.display, referent=referent_of(cpp_type))
    result = plan_result(context.resolver, variable, cpp_type, meanings, length)
    if result.giving is not Giving.VALUE or (crossing := result.crossing) is None:
        return result
    in_table = variable.is_field and context.selection.form(context.records[variable.parent]) is Form.TABLE
    unaddressable = variable.bits is not None or variable.packed or variable.constant_only
    if isinstance(variable.type, Array) and variable.packed:
        element = context.resolver.resolve(innermost(variable.type))
        if (
            element.points
            or (element.record and not element.record.traits.trivially_copyable)
            or element.kind is Kind.COPIED
        ):
            raise Unbindable("its elements may be misaligned, and cannot be copied as bytes", "a packed array")
        result, unaddressable = replace(result, needs=result.needs | header("packed.h")), False
    if unaddressable or variable.type.volatile or (in_table and crossing.kind is Kind.OBJECT):
        if crossing.kind is Kind.OBJECT:
            crossing.readable()
        copy = replace(result, giving=Giving.COPY, borrows=False)
        return copy if unaddressable or variable.type.volatile else as_part(context.resolver, variable, copy)
    if crossing.spread:
        needs = result.needs | header("buffers.h")
        result = replace(result, giving=Giving.WHOLE, lua_types=(crossing.lua_out,), needs=needs)
    if crossing.kind is Kind.OBJECT and not isinstance(variable.type, Reference):
        return replace(result, giving=Giving.MEMBER)
    return as_view(context.resolver, variable, result, Meaning.LIGHT in meanings)


def _writing(context: Planner, variable: Variable, meanings: Meanings) -> tuple[Storing | None, Crossing | None, Needs]:
    cpp_type = referent_of(variable.type)
    # What a reference to a pointer is given would outlive the object that keeps it.
    if cpp_type is not variable.type and any(isinstance(part, Pointer | Array) for part in parts_of(cpp_type)):
        return _READ_ONLY
    if innermost(cpp_type).const or meanings.keys() & {Meaning.ARRAY, Meaning.BYTES} or _is_length(context, variable):
        return _READ_ONLY
    if isinstance(cpp_type, Array) and is_char(cpp_type.element):
        return Storing.CHARACTERS, None, header("buffers.h")
    if family_of(cpp_type) is Family.ATOMIC and not context.resolver.refuses(value := type_arguments(cpp_type)[0]):
        cpp_type = value if context.resolver.resolve(value).kind is not Kind.OBJECT else cpp_type
    try:
        crossing = context.resolver.resolve(cpp_type, Meaning.LIGHT in meanings).readable()
    except Unbindable:
        is_light = isinstance(cpp_type, Pointer) and Meaning.LIGHT in meanings
        return (Storing.LIGHT, None, NOTHING) if is_light else _READ_ONLY
    if not crossing.assignable or (innermost(cpp_type).volatile and isinstance(cpp_type, Array)):
        return _READ_ONLY
    if crossing.moves:  # only a lone unique_ptr's old object is known to die
        alone = family_of(variable.type) is Family.UNIQUE
        return Storing.MOVED if alone else None, crossing, crossing.needs | header("genbindings.h")
    return Storing.VALUE if variable.bits is None else Storing.BITS, crossing, crossing.needs


def _is_length(context: Planner, variable: Variable) -> bool:
    """Whether a rule takes the length of a field or a result from it."""
    owner = context.records.get(variable.parent)
    if owner is None or not is_integer(variable.type):
        return False
    pointers: list[Declaration] = [one for one in owner.variables if isinstance(one.type, Pointer)]
    pointers += [
        one for one in owner.functions if isinstance(one.result, Pointer) and one.index_named(variable.name) is None
    ]
    said = (context.rules.meanings(one)[RESULT] for one in pointers)
    return any(argument_of(one, kind) == variable.name for one in said for kind in (Meaning.ARRAY, Meaning.BYTES))

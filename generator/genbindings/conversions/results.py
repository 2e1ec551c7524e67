"""How a function's result, or a variable's value, reaches Lua."""

import re
from dataclasses import replace

from genbindings.conversions.outcomes import is_outcome, plan_outcome
from genbindings.conversions.resolver import Resolver
from genbindings.model import lua_types as lua
from genbindings.model.binding import Giving, Invoke, Length, Result
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import MISFIT, Kind, Unbindable, header
from genbindings.model.declarations import Declaration, Function
from genbindings.model.effects import Source
from genbindings.model.lua_types import list_of, or_nil
from genbindings.model.meanings import Meaning, Meanings, argument_of
from genbindings.model.questions import CanCall
from genbindings.model.type_queries import BOOL, is_bytes, is_char, is_integer, is_void, referent_of, type_arguments
from genbindings.model.types import Array, FunctionType, Pointer, Reference, Type
from genbindings.select.context import Context
from genbindings.select.freers import undeclared_freer

_BUFFERS = header("buffers.h")


def plan_result(
    resolver: Resolver, declaration: Declaration, cpp_type: Type, meanings: Meanings, length: Length | None
) -> Result:
    try:
        if isinstance(cpp_type, Pointer) and (name := argument_of(meanings, Meaning.GIVES)):
            return _freed(resolver, declaration, cpp_type, name, meanings, length)
        if isinstance(declaration, Function) and is_outcome(resolver, referent_of(cpp_type)):
            return plan_outcome(resolver, cpp_type)
        return _by_rule(resolver, cpp_type, meanings, length) or _by_type(resolver, cpp_type, meanings)
    except Unbindable as problem:
        hint = {"inout": "out", "c_callbacks": ""}.get(problem.hint, problem.hint)
        is_function = isinstance(declaration, Function)
        target = "return" if is_function or problem.argument else ""
        item = ":".join(filter(None, [re.escape(declaration.name), target, problem.argument]))
        fix = problem.fix or (hint and f"{hint} = {resolver.context.rule_scope(declaration)}::[{item}]")
        raise Unbindable(f"{'the result: ' if is_function else ''}{problem.reason}", problem.blocker, fix=fix) from None


def length_named(context: Context, declaration: Declaration, name: str) -> Length | None:
    """A fixed count, or a method or field of the declaration's class."""
    if not name or name.isdigit():
        return Length(count=int(name)) if name else None
    owner = context.records.get(declaration.parent)
    for record in context.hierarchy.lineage(owner) if owner else ():
        if any(one.name == name and is_integer(one.result) and not one.parameters for one in record.functions):
            return Length(member=name, is_method=True)
        if any(one.name == name and is_integer(one.type) for one in record.variables):
            return Length(member=name)
    raise Unbindable(f"the rule's length '{name}' is no parameter, method or field", MISFIT)


def _freed(
    resolver: Resolver, giver: Declaration, pointer: Pointer, name: str, meanings: Meanings, length: Length | None
) -> Result:
    context, pointee = resolver.context, pointer.pointee
    if not isinstance(giver, Function):
        raise Unbindable("a variable's value cannot be given away", MISFIT)
    if (freer := context.freers.find(giver, pointee, name)) is None:
        freer = undeclared_freer(giver, replace(pointer, spelling=f"{pointee.spelling}*"), name)
        if error := context.error_in(CanCall(freer, Invoke(), None, 1)):
            raise Unbindable(f"'{name}' cannot free it: {error}", MISFIT)
    needs = header("ownership.h")
    if length and (copied := _by_rule(resolver, pointer, meanings, length)):
        return replace(copied, needs=copied.needs | needs, freer=freer, freed=pointee)
    if is_bytes(pointee) and not is_void(pointee):
        return Result(Giving.FREED, (or_nil(lua.STRING),), needs, freer=freer, freed=pointee)
    target = resolver.resolve(pointer)
    lua_type = (target.never_nil() if Meaning.NOT_NULL in meanings else target).lua_out
    if target.record is not None and context.selection.count(target.record):
        return Result(Giving.RETAINED, (lua_type,), target.needs | needs, target)
    return Result(Giving.FREED, (lua_type,), target.needs | needs, target, freer=freer, freed=pointee)


def _by_rule(resolver: Resolver, cpp_type: Type, meanings: Meanings, length: Length | None) -> Result | None:
    if not isinstance(cpp_type, Pointer) or isinstance(cpp_type.pointee, FunctionType) or not meanings:
        return None
    pointee = cpp_type.pointee
    if Meaning.BYTES in meanings and is_bytes(pointee) and length:
        return Result(Giving.BYTES, (or_nil(lua.STRING),), _BUFFERS, length=length)
    if Meaning.BYTES in meanings and is_bytes(pointee) and not is_void(pointee):
        return Result(Giving.C_STRING, (or_nil(lua.STRING),))
    if Meaning.ARRAY in meanings and length and not is_void(pointee):
        element = resolver.resolve(pointee, Meaning.LIGHT in meanings).pushable()
        lua_type = or_nil(list_of(element.lua_out))
        return Result(Giving.ELEMENTS, (lua_type,), element.needs | _BUFFERS, length=length, borrows=True)
    try:
        target = resolver.resolve(cpp_type)
    except Unbindable:
        if Meaning.LIGHT in meanings:
            return Result(Giving.LIGHT, (lua.LIGHT,))
        if not meanings.keys() & {Meaning.OUT, Meaning.INOUT} or is_void(pointee) or is_char(pointee):
            raise
        value = resolver.resolve(pointee).pushable()
        return Result(Giving.POINTEE, (or_nil(value.lua_out),), value.needs | _BUFFERS, borrows=True)
    if Meaning.GIVES not in meanings or target.record is None:
        return None
    counted = resolver.context.selection.count(target.record)
    if not counted and not target.record.traits.destructible:
        raise Unbindable(f"Lua cannot delete a {target.record.key}", MISFIT)
    lua_type = (target.never_nil() if Meaning.NOT_NULL in meanings else target).lua_out
    inferred = meanings[Meaning.GIVES].evidence.source is Source.BODY
    giving = Giving.RETAINED if counted else Giving.FRESH if inferred else Giving.OWNED
    return Result(giving, (lua_type,), target.needs | header("ownership.h"), target)


def _by_type(resolver: Resolver, cpp_type: Type, meanings: Meanings) -> Result:
    if is_void(cpp_type):
        return Result(Giving.NOTHING)
    value_type = referent_of(cpp_type)
    if resolver.is_bit(value_type):
        return Result(Giving.COPY, (lua.BOOLEAN,), crossing=resolver.resolve(BOOL))
    if family_of(value_type) is Family.SPAN:
        element = resolver.resolve(type_arguments(value_type)[0]).pushable()
        return Result(Giving.SPAN, (list_of(element.lua_out),), element.needs | _BUFFERS, borrows=True)
    crossing = resolver.resolve(value_type, Meaning.LIGHT in meanings)
    if Meaning.NOT_NULL in meanings:
        crossing = crossing.never_nil()
    is_lvalue = isinstance(cpp_type, Reference) and not cpp_type.rvalue
    lua_types = crossing.spread or (crossing.lua_out,)
    if crossing.kind is Kind.OBJECT and is_lvalue:
        return Result(Giving.VALUE, lua_types, crossing.needs, crossing, borrows=True)
    if (record := crossing.record) is not None and crossing.kind is Kind.OBJECT:
        if isinstance(cpp_type, Reference) or not record.complete:
            crossing.pushable()
        if not record.traits.destructible or record.missing_vtable:
            raise Unbindable(f"Lua cannot destroy a {record.key}", "a class that cannot be destroyed")
        return Result(Giving.MADE, lua_types, crossing.needs, crossing)
    if crossing.moves and value_type.const and not is_lvalue:
        raise Unbindable(f"nothing can be moved out of a {cpp_type.display}", "a const unique_ptr")
    crossing.pushable()
    if isinstance(value_type, Array) and is_char(value_type.element):
        return Result(Giving.CHARACTERS, (lua.STRING,), _BUFFERS, length=Length(count=value_type.length))
    giving = Giving.NEW_TEXT if cpp_type.spelling == "std::string" else Giving.VALUE
    borrows = bool(crossing.needs.records) or crossing.kind is Kind.FUNCTION
    return Result(giving, lua_types, crossing.needs, crossing, borrows=borrows)

"""How a function's result, or a variable's value, reaches Lua."""

import re
from dataclasses import dataclass

from genbindings.model.declarations import Declaration, Function
from genbindings.model.settings import Meaning
from genbindings.model.types import Array, FunctionType, Pointer, RecordType, Reference, Type
from genbindings.plan.context import Context
from genbindings.plan.conversion import NOTHING, Kind, Needs, Unbindable, header, list_of, or_nil
from genbindings.plan.resolver import LIGHT
from genbindings.plan.rules import Meanings
from genbindings.plan.type_queries import is_bytes, is_char, is_integer, is_void, referent_of, with_const

VALUE = "\0"  # stands for the C++ expression


@dataclass(frozen=True)
class Outcome:
    push: str  # an expression that pushes VALUE and gives the number of results; "" for void
    lua_types: tuple[str, ...] = ()
    needs: Needs = NOTHING
    statement: str = ""  # precedes `push`
    constructs: str = ""  # the class of an object that Lua will own
    borrows: bool = False
    note: str = ""
    new_text: bool = False  # a std::string by value


def plan_outcome(
    context: Context, declaration: Declaration, cpp_type: Type, meanings: Meanings, length: str
) -> Outcome:
    """`length` is the C++ expression for the length that an array rule names."""
    try:
        outcome = _by_rule(context, cpp_type, meanings, length) or _by_type(context, cpp_type, meanings)
    except Unbindable as problem:
        hint = {"inout": "out", "c_callbacks": ""}.get(problem.hint, problem.hint)
        is_function = isinstance(declaration, Function)
        target = "return" if is_function or problem.argument else ""
        item = ":".join(filter(None, [re.escape(declaration.name), target, problem.argument]))
        fix = problem.fix or (hint and f"{hint} = {context.rule_scope(declaration)}::[{item}]")
        raise Unbindable(f"{'the result: ' if is_function else ''}{problem.reason}", problem.blocker, fix=fix) from None
    return outcome


def length_expression(context: Context, declaration: Declaration, name: str) -> str:
    """A fixed count, or a method or field of the declaration's class."""
    if not name or name.isdigit():
        return name
    owner = context.records.get(declaration.parent)
    for record in context.hierarchy.lineage(owner) if owner else ():
        if any(one.name == name and is_integer(one.result) and not one.parameters for one in record.functions):
            return f"self.{name}()"
        if any(one.name == name and is_integer(one.type) for one in record.variables):
            return f"self.{name}"
    raise Unbindable(f"the rule's length '{name}' is no parameter, method or field", "a rule that does not fit")


def _by_rule(context: Context, cpp_type: Type, meanings: Meanings, length: str) -> Outcome | None:
    if not isinstance(cpp_type, Pointer) or isinstance(cpp_type.pointee, FunctionType) or not meanings:
        return None
    pointee, resolver, held = cpp_type.pointee, context.resolver, f"auto* result = {VALUE};"
    if Meaning.BYTES in meanings and is_bytes(pointee) and length:
        return Outcome(f"gb::pushBytes(call, result, {length})", ("string?",), header("buffers.h"), held)
    if Meaning.BYTES in meanings and is_bytes(pointee) and not is_void(pointee):
        return Outcome(f"call.result(reinterpret_cast<const char*>({VALUE}))", ("string?",))
    if Meaning.ARRAY in meanings and length and not is_void(pointee):
        element = resolver.resolve(pointee, Meaning.LIGHT in meanings).pushable()
        needs = element.needs | header("buffers.h")
        return Outcome(
            f"gb::pushArray(call, result, {length})", (or_nil(list_of(element.lua_out)),), needs, held, borrows=True
        )
    try:
        target = resolver.resolve(cpp_type)
    except Unbindable:
        if Meaning.LIGHT in meanings:
            return Outcome(f"call.result(gb::lightPointer({VALUE}))", (LIGHT,))
        if not meanings.keys() & {Meaning.OUT, Meaning.INOUT} or is_void(pointee) or is_char(pointee):
            raise
        value = resolver.resolve(pointee).pushable()
        push = "(result != nullptr ? gb::pushOutput(call, std::as_const(*result)) : call.push(nullptr))"
        return Outcome(push, (or_nil(value.lua_out),), value.needs | header("buffers.h"), held, borrows=True)
    if Meaning.GIVES not in meanings or target.record is None:
        return None
    lua_type = (target.never_nil() if Meaning.NOT_NULL in meanings else target).lua_out
    needs = target.needs | header("ownership.h")
    if context.selection.count(target.record):
        return Outcome(f"gb::pushRetained(call, {VALUE})", (lua_type,), needs, note="Lua takes over one reference")
    if not target.record.traits.destructible:
        raise Unbindable(f"Lua cannot delete a {target.record.key}", "a rule that does not fit")
    push = f"call.result(gb::Owned<{with_const(pointee)}>{{{VALUE}}})"
    return Outcome(push, (lua_type,), needs, note="Lua owns the result")


def _by_type(context: Context, cpp_type: Type, meanings: Meanings) -> Outcome:
    if is_void(cpp_type):
        return Outcome("")
    value_type = referent_of(cpp_type)
    if isinstance(value_type, RecordType) and value_type.template == "std::span":
        assert isinstance(value_type.arguments[0], Type)
        element = context.resolver.resolve(value_type.arguments[0]).pushable()
        needs = element.needs | header("buffers.h")
        push = "gb::pushSpan(call, result)"
        return Outcome(push, (list_of(element.lua_out),), needs, f"auto result = {VALUE};", borrows=True)
    conversion = context.resolver.resolve(value_type, Meaning.LIGHT in meanings)
    if Meaning.NOT_NULL in meanings:
        conversion = conversion.never_nil()
    is_lvalue = isinstance(cpp_type, Reference) and not cpp_type.rvalue
    lua_types = conversion.spread or (conversion.lua_out,)
    if conversion.kind is Kind.OBJECT and is_lvalue:
        return Outcome(f"call.result({VALUE})", lua_types, conversion.needs, borrows=True)
    if conversion.record is not None and conversion.kind is Kind.OBJECT:
        record = conversion.record
        if isinstance(cpp_type, Reference) or not record.complete:
            conversion.pushable()
        if not record.traits.destructible or record.missing_vtable:
            raise Unbindable(f"Lua cannot destroy a {record.key}", "a class that cannot be destroyed")
        return Outcome("call.adopt()", lua_types, conversion.needs, constructs=conversion.cpp)
    if conversion.moves and value_type.const and not is_lvalue:
        raise Unbindable(f"nothing can be moved out of a {cpp_type.display}", "a const unique_ptr")
    conversion.pushable()
    borrows = bool(conversion.needs.records) or conversion.kind is Kind.FUNCTION
    if isinstance(value_type, Array) and is_char(value_type.element):
        return Outcome(f"call.result(gb::textIn({VALUE}, {value_type.length}))", ("string",), header("buffers.h"))
    new_text = conversion.cpp == "std::string" and not isinstance(cpp_type, Reference)
    return Outcome(f"call.result({VALUE})", lua_types, conversion.needs, borrows=borrows, new_text=new_text)

"""Prints the methods of the subclass behind a class's Lua subclasses. Their parameters are a1, a2 and so on."""

from genbindings.emit.cpp.syntax import base_name, flag_names, parameter_spelling
from genbindings.model.binding import Handing, Handover, LuaCall, Override
from genbindings.model.declarations import Function, FunctionKind
from genbindings.model.types import Pointer, Reference

_HOLDERS = {Handing.OWNED: "gb::Owned", Handing.RETAINED: "gb::Retained"}


def declaration(override: Override) -> str:
    function, named = override.function, bool(override.call or override.door)
    parameters = [parameter_spelling(one.type) + f" a{i}" * named for i, one in enumerate(function.parameters, 1)]
    qualifiers = " const" * function.const + " volatile" * function.volatile + f" {function.ref_qualifier}".rstrip()
    qualifiers += " noexcept" * function.noexcept + " override" * (not override.door)
    result = "" if function.kind is FunctionKind.CONVERSION else f"{function.result.full_spelling} "
    return (
        f"{result}{override.door or function.callee}({', '.join(parameters + ['...'] * function.variadic)}){qualifiers}"
    )


def base_call(override: Override) -> str:
    types = (parameter_spelling(one.type) for one in override.function.parameters)
    forwarded = ", ".join(f"std::forward<{cpp}>(a{i})" for i, cpp in enumerate(types, 1))
    return f"this->{base_name(override.declared_in)}::{override.function.callee}({forwarded})"


def body(override: Override) -> list[str]:
    function, call = override.function, override.call
    if override.door:
        return [f"return {base_call(override)};"]
    if call is None:
        return [f'throw gb::ScriptError("Lua cannot override the pure virtual method {function.name}");']
    overrider = (
        "const_cast<const gb::Overrider&>(genbindingsOverrider)" if function.volatile else "genbindingsOverrider"
    )
    method = ", ".join(filter(None, [f'"{call.title}"', f'"{call.name}"', " | ".join(flag_names(call.traits))]))
    start = f"gb::OverrideCall genbindingsCall({overrider}, {{{method}}});"
    finish = f"return {_call_to_lua(function, call, overrider)};"
    if function.pure:
        return [start, finish]
    return [f"if ({start} genbindingsCall.exists())", f"    {finish}", f"return {base_call(override)};"]


def _call_to_lua(function: Function, call: LuaCall, overrider: str) -> str:
    result, cpp, around = call.result, call.result.type.spelling, "{}"
    if result.handing is Handing.LIGHT:
        cpp, around = "gb::LightPointer", f"static_cast<{cpp}>({{}}.value)"
    elif result.handing in _HOLDERS:
        cpp, around = f"{_HOLDERS[result.handing]}<{result.type.full_spelling}>", "{}.pointer"
    elif result.handing is Handing.HELD:
        around = f'{overrider}.hold("{call.name}", {{}})'
    arguments = [_argument(function, one) for one in call.arguments]
    types, values = [cpp, *(one for one, _ in arguments)], [one for _, one in arguments]
    return around.format(f"genbindingsCall.call<{', '.join(types)}>({', '.join(values)})")


def _argument(function: Function, handover: Handover) -> tuple[str, str]:
    """The type that the runtime is told, and the expression."""
    name, cpp, length = f"a{handover.index + 1}", handover.type.full_spelling, handover.length
    given = "gb::Given::" + ("Contents" if not handover.filled else "Nothing" if length.parameter is None else "Size")
    match handover.handing:
        case Handing.LIGHT:
            return "gb::LightPointer", f"gb::lightPointer({name})"
        case Handing.OWNED:  # it is deleted even if the call fails before Lua has it
            return f"std::unique_ptr<{cpp}>", f"std::unique_ptr<{cpp}>({name})"
        case Handing.RETAINED:
            cpp = f"gb::Retained<{cpp}>"
        case Handing.DOOMED:
            cpp = f"gb::Doomed<{handover.type.spelling}>"
        case Handing.PLACE:
            by_reference = isinstance(function.parameters[handover.index].type, Reference)
            cpp, name = f"gb::Place<{cpp}, {given}>", f"std::addressof({name})" if by_reference else name
        case Handing.BYTES:
            cpp, name = f"gb::Bytes<{cpp}, {given}>", _extent(function, handover, name)
        case Handing.ELEMENTS:
            cpp, name = (
                f"gb::Elements<{cpp}, {given}{', true' * (length.count is not None)}>",
                _extent(function, handover, name),
            )
        case _:
            return handover.type.spelling, name
    return cpp, f"{cpp}{{{name}}}"


def _extent(function: Function, buffer: Handover, name: str) -> str:
    count, index = buffer.length.count, buffer.length.parameter
    if index is None:
        return f"{name}.data(), {name}.size()" if count is None else f"{name}, {count}"
    is_end = isinstance(function.parameters[index].type, Pointer)
    return f"{name}, gb::sizeBetween({name}, a{index + 1})" if is_end else f"{name}, gb::sizeFrom(a{index + 1})"

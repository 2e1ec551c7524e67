"""Writes types and qualified names as C++ text."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from genbindings.model.types import Array, Builtin, EnumType, FunctionType, Pointer, RecordType, Reference, Type
from genbindings.parse.tags import Argument, Name, Scope, Tag

_STANDARD_NAMESPACES = frozenset({"std", "__gnu_cxx", "__gnu_debug", "__cxxabiv1"})
_CHARACTER_PREFIXES = {"char": "", "wchar_t": "w", "char8_t": "u8", "char16_t": "u16", "char32_t": "u32"}
_STRINGS = frozenset({"basic_string", "basic_string_view"})
_STREAMS = re.compile(r"basic_(ios|streambuf|(i|o|io)stream|[io]?(string|f)stream)")
_TOKEN = re.compile(r"'(?:\\.[^']*|[^'])'|->|.")


def _qualifiers(type_: Type) -> str:
    return "const " * type_.const + "volatile " * type_.volatile


def write(type_: Type, leaf: Callable[[Type], str], declarator: str = "", *, outermost: bool = False) -> str:
    """Writes a type around a declarator; "" if `leaf` has no text for one of its parts."""
    qualifiers = "" if outermost else _qualifiers(type_)
    if isinstance(type_, Pointer | Reference):
        target = type_.pointee if isinstance(type_, Pointer) else type_.referent
        sign = "*" if isinstance(type_, Pointer) else "&&" if type_.rvalue else "&"
        declarator = f"{sign} {qualifiers}".rstrip() + declarator
        return write(target, leaf, f"({declarator})" if isinstance(target, Array | FunctionType) else declarator)
    if isinstance(type_, Array):
        return write(type_.element, leaf, f"{declarator}[{'' if type_.length is None else type_.length}]")
    if isinstance(type_, FunctionType):
        parameters = [write(parameter, leaf) for parameter in type_.parameters] + ["..."] * type_.variadic
        suffix = f"({', '.join(parameters)}){' noexcept' * type_.noexcept}"
        return write(type_.result, leaf, declarator + suffix) if all(parameters) else ""
    name = leaf(type_)
    return name and f"{qualifiers}{name}{' ' * declarator.startswith(('(*', '(&'))}{declarator}"


def _spelling(type_: Type) -> str:
    return type_.spelling


def _display(type_: Type) -> str:
    return type_.display.removeprefix(_qualifiers(type_))


def _needs_declarator(type_: Type) -> bool:
    while isinstance(type_, Pointer | Reference):
        type_ = type_.pointee if isinstance(type_, Pointer) else type_.referent
    return isinstance(type_, Array | FunctionType)


def respell(type_: Type) -> Type:
    """Fills in the spelling and display of a compound type from its parts."""
    spelling = write(type_, _spelling, outermost=True)
    if spelling and isinstance(type_, Pointer | Reference) and _needs_declarator(type_):
        spelling = f"std::enable_if_t<true, {spelling}>"  # so that a name can follow it
    return replace(type_, spelling=spelling, display=write(type_, _display))


def qualify(type_: Type, const: bool, volatile: bool) -> Type:
    if not (const or volatile):
        return type_
    if isinstance(type_, Array):
        return respell(replace(type_, element=qualify(type_.element, const, volatile)))
    qualified = replace(type_, const=const or type_.const, volatile=volatile or type_.volatile)
    if isinstance(type_, Pointer):
        return respell(qualified)
    return replace(qualified, display=_qualifiers(qualified) + _display(type_))


def template_arguments(printed: str) -> list[str]:
    """The arguments in clang's `name<a, b>`, which leaves out those that equal their defaults."""
    arguments, depth = [""], 0
    for token in _TOKEN.findall(printed[printed.find("<") + 1 : -1]):
        depth += (token in "<([{") - (token in ">)]}")
        if token == "," and not depth:
            arguments.append("")
        else:
            arguments[-1] += token
    return [argument.strip().replace("(anonymous namespace)::", "") for argument in arguments if argument]


def instance(
    plain: str, arguments: Sequence[Argument], texts: Sequence[str], tags: Mapping[str, Tag], standard: bool
) -> Name:
    """The unqualified name of a template instance."""
    if standard and len(texts) == 1 and isinstance(arguments[0], Builtin):
        prefix = _CHARACTER_PREFIXES.get(arguments[0].spelling)
        if prefix is not None and (plain in _STRINGS or (prefix in ("", "w") and _STREAMS.fullmatch(plain))):
            short = prefix + plain.removeprefix("basic_")
            return Name(short, short, short, short)

    def key(type_: Type) -> str:
        return type_.key if isinstance(type_, RecordType | EnumType) else _display(type_)

    def unchecked(type_: Type) -> str:
        return tags[type_.key].name.unchecked if isinstance(type_, RecordType | EnumType) else type_.spelling

    def joined(leaf: Callable[[Type], str]) -> str:
        pairs = zip(arguments, texts, strict=False)
        parts = [write(argument, leaf) if isinstance(argument, Type) else printed for argument, printed in pairs]
        return f"{plain}<{', '.join(parts)}>" if all(parts) else ""

    return Name(joined(key), joined(_spelling), joined(unchecked), joined(_display))


def within(scope: Scope, own: Name) -> Name:
    prefix = scope.prefix
    return Name(
        prefix.key + own.key,
        prefix.spelling + own.spelling if scope.nameable and own.spelling else "",
        prefix.unchecked + own.unchecked if scope.reachable and own.unchecked else "",
        prefix.display + own.display,
    )


def through(scope: Scope, value: str, display: str, public: bool, is_array: bool = False) -> Name:
    """Names the type of a variable or enumerator, or of an array's elements."""
    name = within(scope, Name(value, value if public else "", value, value))
    spelling, unchecked = (text and f"decltype({text})" for text in (name.spelling, name.unchecked))
    if is_array:  # a probe may have no standard header
        spelling = spelling and f"std::remove_all_extents_t<{spelling}>"
        unchecked = unchecked and f"gb_probe::same<__remove_all_extents({unchecked})>"
    return Name(f"decltype({name.key})", spelling, unchecked, display)


def namespace(outer: Scope, name: str, inline: bool) -> Scope:
    if not name or (inline and outer.standard):
        return outer
    if outer.prefix.key == "" and name in _STANDARD_NAMESPACES:
        return Scope(Name(*[f"{name}::"] * 4), (name,), standard=True)
    prefix = within(outer, Name(*[f"{name}::"] * 4))
    if inline:
        return replace(outer, prefix=replace(prefix, display=outer.prefix.display))
    return replace(outer, prefix=prefix, namespaces=(*outer.namespaces, name))


def members_of(tag: Tag) -> Scope:
    name = tag.name
    # Only types are looked up before `::`, so a hidden class needs no keyword there.
    spelling, unchecked = (re.sub(r"^(struct|class|union) ", "", text) for text in (name.spelling, name.unchecked))
    prefix = Name(f"{name.key}::", f"{spelling}::", f"{unchecked}::", f"{name.display}::")
    return Scope(prefix, tag.scope.namespaces, tag.key, tag.scope.standard, bool(spelling), bool(unchecked))

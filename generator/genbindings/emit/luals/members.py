"""Describes functions and fields for the templates."""

from collections.abc import Iterable

from genbindings.emit.luals.blocks import AssignedField, DeclaredField, Overload
from genbindings.emit.luals.doxygen import Comment, parse_comment
from genbindings.emit.luals.hover import Hover, make_hover, tail_comment
from genbindings.emit.luals.links import Links
from genbindings.emit.luals.syntax import call_shape, identifier, integer_literal, parameter_names, type_text
from genbindings.model.api import CallStyle, Field, Function, Origin, Signature
from genbindings.model.lua_types import KEYWORDS

_VISIBILITIES = ("public", "protected", "private", "package")


def signature_notes(signature: Signature) -> list[str]:
    notes = []
    if signature.awaits:
        notes.append("Waits: call it inside a coroutine.")
    if signature.protected:
        # `---@protected` would also flag the methods of a subclass that carries no annotation.
        notes.append("Protected: for Lua subclasses only.")
    return notes


def field_notes(field: Field) -> list[str]:
    if field.value is not None:
        return [f"Value: {integer_literal(field.value)}"]
    return [] if field.writable else ["Read-only."]


def result_texts(signature: Signature, comment: Comment) -> list[str]:
    """`@return` describes the first of the function's own results; an out parameter keeps its `@param`."""
    texts = []
    own = comment.returns
    for result in signature.results:
        text = comment.parameters.get(result.cpp_name or result.name, "")
        if not text and not result.cpp_name:
            text, own = own, ""
        texts.append(text)
    return texts


def distinct(signatures: tuple[Signature, ...]) -> Iterable[Signature]:
    """Overloads on const or on an integer's width look alike in Lua. The most helpful one stands for them."""
    if len(signatures) < 2:
        return signatures
    alike: dict[object, list[Signature]] = {}
    for each in signatures:
        parameters = tuple((value.type, value.optional) for value in each.parameters)
        alike.setdefault((each.style, parameters, each.results, each.awaits), []).append(each)
    return [min(group, key=_unhelpfulness) for group in alike.values()]


def _unhelpfulness(signature: Signature) -> tuple[bool, bool, bool]:
    return signature.origin.deprecated is not None, signature.protected, not signature.origin.comment


class Members:
    def __init__(self, links: Links) -> None:
        self._links = links

    def hover(self, origin: Origin, notes: Iterable[str] = ()) -> Hover:
        return make_hover(origin, parse_comment(origin.comment), self._links, notes)

    def declared(self, field: Field, optional_type: str = "") -> DeclaredField:
        # LuaLS would read such a name as the field's visibility.
        name = f"public {field.name}" if field.name in _VISIBILITIES else field.name
        declaration = f"{name}? {optional_type}" if optional_type else f"{name} {type_text(field.type)}"
        return DeclaredField(field.name, self.hover(field.origin, field_notes(field)), declaration)

    def assigned(self, fields: Iterable[Field]) -> tuple[AssignedField, ...]:
        return tuple(
            AssignedField(
                field.name,
                self.hover(field.origin, field_notes(field)),
                type_text(field.type),
                "nil" if field.value is None else integer_literal(field.value),
            )
            for field in fields
        )

    def overloads(
        self, functions: Iterable[Function], table_type: str = "", self_type: str = ""
    ) -> tuple[Overload, ...]:
        """`table_type` is what a static takes for its colon. With a `self_type`, methods take the object by a dot."""
        return tuple(
            self._overload(function, signature, table_type, self_type)
            for function in functions
            if function.name not in KEYWORDS  # `function Class:end()` would not parse
            for signature in distinct(function.signatures)
        )

    def _overload(self, function: Function, signature: Signature, table_type: str, self_type: str) -> Overload:
        comment = parse_comment(signature.origin.comment)
        names = parameter_names(signature.parameters)
        parameters = [
            f"{lua_name}{'?' if parameter.optional else ''} {type_text(parameter.type)}"
            + tail_comment(comment.parameters.get(parameter.cpp_name or parameter.name, ""))
            for lua_name, parameter in zip(names, signature.parameters, strict=True)
        ]
        is_method = signature.style is CallStyle.METHOD
        if is_method and self_type:
            names.insert(0, "self")
            parameters.insert(0, f"self {self_type}")
        results = [
            type_text(result.type) + (f" {identifier(result.name)}" if result.name else "") + tail_comment(text)
            for result, text in zip(signature.results, result_texts(signature, comment), strict=True)
        ]
        takes_colon = signature.style is CallStyle.STATIC and table_type
        return Overload(
            function.name,
            make_hover(signature.origin, comment, self._links, signature_notes(signature)),
            colon=is_method and not self_type,
            arguments=", ".join(names),
            parameters=tuple(parameters),
            results=tuple(results),
            colon_form="fun" + call_shape(signature.parameters, signature.results, table_type) if takes_colon else "",
            awaits=signature.awaits,
            # LuaLS would apply one overload's mark to calls of the others.
            nodiscard=all(one.origin.nodiscard and one.results for one in function.signatures),
        )

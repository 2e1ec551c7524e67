"""Which arguments C++ may store, and so must be kept alive."""

import re
from dataclasses import dataclass, field

from genbindings.model.declarations import Function, FunctionKind, Record
from genbindings.model.settings import Meaning
from genbindings.model.types import Pointer, RecordType, Reference, Type
from genbindings.plan.arguments import Argument
from genbindings.plan.context import Context
from genbindings.plan.conversion import Kind
from genbindings.plan.rules import SELF, Meanings
from genbindings.plan.selection import parts_of
from genbindings.plan.type_queries import is_char, is_small

_SETTER = re.compile(r"[sS]et($|[A-Z_0-9])")


@dataclass
class Keeping:
    lines: dict[int, list[str]] = field(default_factory=dict)  # by parameter
    notes: list[str] = field(default_factory=list)


def plan_keeping(context: Context, function: Function, arguments: list[Argument], said: dict[int, Meanings]) -> Keeping:
    keeping = Keeping()
    owner = context.records.get(function.parent)
    setter = function.kind is FunctionKind.METHOD and not function.const and bool(_SETTER.match(function.name))
    for meaning, method in ((Meaning.DESTROYS, "destroys"), (Meaning.RELEASES, "release")):
        if meaning in said.get(SELF, {}) and (function.kind is FunctionKind.METHOD or method == "release"):
            keeping.lines.setdefault(SELF, []).append(f"call.{method}(0);")
    slots = 0
    for index, argument in enumerate(arguments):
        if argument.value is None:
            continue
        meanings, position, name = said.get(index, {}), argument.position, argument.value.name
        lines = keeping.lines.setdefault(index, [])
        is_object = argument.conversion is not None and argument.conversion.record is not None
        if Meaning.DESTROYS in meanings and is_object:
            lines.append(f"call.destroys({position});")
        if Meaning.RELEASES in meanings and is_object:
            lines.append(f"call.release({position});")
        if meanings.keys() & {Meaning.NO_KEEP, Meaning.DESTROYS, Meaning.RELEASES, Meaning.TAKES}:
            continue
        by_rule = bool(meanings.keys() & {Meaning.KEEP, Meaning.C_CALLBACK})
        stored = by_rule or _may_store(context, owner, function, index, argument, setter)
        copied = _copies_pointers(context, function, argument, setter)
        slots += stored or copied
        slot = function.name + (f" {slots}" if slots > 1 else "")
        if stored and (setter or meanings.get(Meaning.KEEP) == "latest"):
            keys = _key_arguments(arguments[:index])
            lines.append(f'call.keepLatest({position}, "{slot}"{f", {keys}" if keys else ""});')
            keeping.notes.append(f"keeps the latest '{name}'" + (" for each key" if keys else ""))
        elif stored:
            lines.append(f"call.keep({position});")
            keeping.notes.append(_note(context, owner, function, name))
        elif copied:
            lines.append(f'call.keepContents({position}, "{slot}");')
    return keeping


def _may_store(
    context: Context, owner: Record | None, function: Function, index: int, argument: Argument, setter: bool
) -> bool:
    conversion, cpp_type = argument.conversion, function.parameters[index].type
    constructs = function.kind is FunctionKind.CONSTRUCTOR
    if conversion is None or owner is None or argument.outputs:
        return False
    if not constructs and (function.kind is not FunctionKind.METHOD or function.const):
        return False
    if conversion.kind is Kind.OBJECT:
        if not isinstance(cpp_type, Reference) or cpp_type.rvalue or conversion.record is None:
            return False
        if constructs and not function.copies_or_moves:
            keys = {member.key for member in context.hierarchy.lineage(conversion.record)}
            return any(isinstance(one, RecordType) and one.key in keys for one in _stored_targets(context, owner))
        return setter and not is_small(conversion.record)
    if conversion.kind is Kind.TEXT:
        # Most classes copy their strings. One that has a member to point with may not.
        last = index == len(function.parameters) - 1 and index == 0
        return (constructs or (setter and last)) and any(map(is_char, _stored_targets(context, owner)))
    return conversion.points and (constructs or setter or conversion.points_mutably)


def _stored_targets(context: Context, owner: Record) -> list[Type]:
    """What the class's members, of any access, can point to."""
    targets: list[Type] = []
    for record in [owner, *context.hierarchy.all_bases(owner)]:
        for variable in record.variables:
            match variable.type:
                case Pointer(pointee=target) | Reference(referent=target) if variable.is_field:
                    targets.append(target)
                case RecordType(
                    template="std::basic_string_view" | "std::reference_wrapper", arguments=[Type() as target, *_]
                ):
                    targets.append(target)
    return targets


def _holds_addresses(context: Context, record: Record) -> bool:
    """In members of any access, since a method may have stored them."""
    records = [record, *context.hierarchy.all_bases(record)]
    types = [variable.type for one in records if not one.standard for variable in one.variables if variable.is_field]
    return any(isinstance(part, Pointer | Reference) for cpp_type in types for part in parts_of(cpp_type))


def _copies_pointers(context: Context, function: Function, argument: Argument, setter: bool) -> bool:
    conversion = argument.conversion
    copies = setter or function.kind is FunctionKind.CONSTRUCTOR
    if not copies or conversion is None or conversion.kind is not Kind.OBJECT or conversion.record is None:
        return False
    return conversion.points or _holds_addresses(context, conversion.record)


def may_copy_keeper(context: Context, function: Function) -> bool:
    """Whether a method returns its own class by value, and that may point to what its object keeps."""
    result = function.result
    own = function.kind is FunctionKind.METHOD and isinstance(result, RecordType) and result.key == function.parent
    return own and _holds_addresses(context, context.records[function.parent])


def _key_arguments(earlier: list[Argument]) -> int:
    """How many arguments at the start say which slot is set, as the 2 in `setChild(2, x)` does."""
    passed = [argument for argument in earlier if argument.position]
    return next((i for i, one in enumerate(passed) if not (one.conversion and one.conversion.is_key)), len(passed))


def _note(context: Context, owner: Record | None, function: Function, name: str) -> str:
    if owner is None or function.kind is FunctionKind.STATIC:
        return f"keeps '{name}' until it is released, or the state closes"
    if Meaning.RELEASES in context.settings.meanings or any(one.annotations for one in owner.functions):
        methods = [method for record in context.hierarchy.lineage(owner) for method in record.functions]
        said = [context.rules.meanings(method) for method in methods]
        if any(Meaning.RELEASES in meanings for one in said for meanings in one.values()):
            return f"keeps '{name}' until it is released"
    return f"keeps '{name}' until the {owner.name} dies, because no method is listed under releases"

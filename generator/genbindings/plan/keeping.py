"""Which arguments C++ may store, and so must be kept alive."""

from dataclasses import dataclass, field

from genbindings.model.declarations import Function, FunctionKind, Record
from genbindings.model.settings import Meaning
from genbindings.model.types import Reference, Type
from genbindings.plan.arguments import Argument
from genbindings.plan.context import Context
from genbindings.plan.conversion import Kind
from genbindings.plan.rules import SELF, Meanings
from genbindings.plan.storage import Keeper, addressed_by, held_by_value, is_setter
from genbindings.plan.type_queries import is_small, referent_of

_NOT_KEPT = {Meaning.NO_KEEP, Meaning.DESTROYS, Meaning.RELEASES, Meaning.TAKES}


@dataclass
class Keeping:
    lines: dict[int, list[str]] = field(default_factory=dict)  # by parameter
    by_result: list[int] = field(default_factory=list)  # the positions of the arguments that the result keeps
    notes: list[str] = field(default_factory=list)


def plan_keeping(context: Context, function: Function, arguments: list[Argument], said: dict[int, Meanings]) -> Keeping:
    keeping = Keeping()
    owner = context.records.get(function.parent)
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
        if meanings.keys() & _NOT_KEPT:
            continue
        by_rule = bool(meanings.keys() & {Meaning.KEEP, Meaning.C_CALLBACK})
        stored = by_rule or argument.keeper is Keeper.OBJECT or _may_store(context, function, index, argument)
        copied = _copies_pointers(context, function, argument)
        slots += stored or copied
        slot = function.name + (f" {slots}" if slots > 1 else "")
        replaces = is_setter(function) or meanings.get(Meaning.KEEP) == "latest"
        keys = _key_positions(context, function, arguments, index) if replaces and (stored or copied) else []
        named = f'{position}, "{slot}"' + (f", {{{', '.join(map(str, keys))}}}" if keys else "")
        if stored and replaces:
            lines.append(f"call.keepLatest({named});")
            keeping.notes.append(f"keeps the latest '{name}'" + (" for each key" if keys else ""))
        elif stored:
            lines.append(f"call.keep({position});")
            keeping.notes.append(_note(context, owner, function, name))
        elif copied:
            lines.append(f"call.keepContents({named if replaces else position});")
        if argument.keeper is Keeper.RESULT or _result_may_store(context, function, index, argument):
            keeping.by_result.append(position)
            keeping.notes.append(f"the result keeps '{name}'")
    return keeping


def _may_store(context: Context, function: Function, index: int, argument: Argument) -> bool:
    """For pointers, and values that hold some. A reference's keeper is known with its argument."""
    conversion, owner = argument.conversion, context.records.get(function.parent)
    constructs = function.kind is FunctionKind.CONSTRUCTOR
    if conversion is None or owner is None or argument.outputs or conversion.kind is Kind.OBJECT:
        return False
    if not constructs and (function.kind is not FunctionKind.METHOD or function.const):
        return False
    if conversion.kind is Kind.TEXT:
        # Most classes copy their strings. One that has a member to point with may not.
        alone = len(function.parameters) == 1
        return (constructs or (is_setter(function) and alone)) and context.storage.points_to_text(owner)
    return conversion.points and (constructs or is_setter(function) or conversion.points_mutably)


def _result_may_store(context: Context, function: Function, index: int, argument: Argument) -> bool:
    target = addressed_by(function.parameters[index].type)
    is_address = argument.conversion is not None and argument.conversion.kind in (Kind.POINTER, Kind.TEXT)
    return is_address and target is not None and context.storage.result_points_to(function, target)


def _copies_pointers(context: Context, function: Function, argument: Argument) -> bool:
    conversion, owner = argument.conversion, context.records.get(function.parent)
    if conversion is None or conversion.kind is not Kind.OBJECT or conversion.record is None or owner is None:
        return False
    changes = function.kind is FunctionKind.METHOD and not function.const
    collects = changes and context.storage.holds_copies(owner, conversion.record.key)
    copies = collects or is_setter(function) or function.kind is FunctionKind.CONSTRUCTOR
    return copies and (conversion.points or context.storage.holds_addresses(conversion.record))


def may_copy_keeper(context: Context, owner: Record, result: Type) -> bool:
    """Whether a member's result holds copies of the object or of its members, which point to what it keeps."""
    value = referent_of(result)
    for part in held_by_value(value):
        record = context.records[part.key]
        is_copy = part is not value or not isinstance(result, Reference) or (value.const and is_small(record))
        if is_copy and context.storage.holds_addresses(record):
            return part.key == owner.key or context.storage.holds_copies(owner, part.key)
    return False


def _key_positions(context: Context, function: Function, arguments: list[Argument], stored: int) -> list[int]:
    """The arguments that say which slot is set, as the 2 does in `setChild(2, x)` and in `setChild(x, 2)`."""
    owner, cpp_type = context.records.get(function.parent), function.parameters[stored].type
    one_slot = owner is not None and context.storage.has_one_slot_for(owner, addressed_by(cpp_type) or cpp_type)
    keys: list[int] = []
    for index, argument in enumerate(arguments):
        if argument.conversion is None or not argument.position:
            continue
        leads = index < stored and len(keys) == argument.position - 1
        if argument.conversion.is_key:
            keys += [argument.position] * (index != stored and (leads or not one_slot))
        elif owner is not None and (other := addressed_by(function.parameters[index].type)) is not None:
            keys += [argument.position] * context.storage.looks_up_by(owner, other)
    return keys


def _note(context: Context, owner: Record | None, function: Function, name: str) -> str:
    if owner is None or function.kind is FunctionKind.STATIC:
        return f"keeps '{name}' until it is released, or the state closes"
    if Meaning.RELEASES in context.settings.meanings or any(one.annotations for one in owner.functions):
        methods = [method for record in context.hierarchy.lineage(owner) for method in record.functions]
        said = [context.rules.meanings(method) for method in methods]
        if any(Meaning.RELEASES in meanings for one in said for meanings in one.values()):
            return f"keeps '{name}' until it is released"
    return f"keeps '{name}' until the {owner.name} dies, because no method is listed under releases"

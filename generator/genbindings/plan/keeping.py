"""Which arguments C++ may store, and so must be kept alive."""

import re
from dataclasses import dataclass, field

from genbindings.model.declarations import Function, FunctionKind, Record
from genbindings.model.settings import Meaning
from genbindings.model.types import RecordType
from genbindings.plan.arguments import Argument
from genbindings.plan.context import Context
from genbindings.plan.conversion import Kind
from genbindings.plan.rules import SELF, Meanings
from genbindings.plan.storage import NOT_KEPT, Keeper, addressed_by, is_setter

_SLOT = re.compile(r"(index|idx|slot|unit|channel|stage)_?$", re.IGNORECASE)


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
        if meanings.keys() & NOT_KEPT:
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
            keeping.notes.append(_note(context, owner, function, f"'{name}'"))
        elif copied:
            collects = not replaces and function.kind is FunctionKind.METHOD
            lines.append(f"call.keepContents({named if replaces else position});")
            keeping.notes += [_note(context, owner, function, f"what '{name}' points to")] * collects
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
    collects = changes and context.storage.collects(owner, conversion.record)
    copies = collects or is_setter(function) or function.kind is FunctionKind.CONSTRUCTOR
    return copies and (conversion.points or context.storage.holds_addresses(conversion.record))


def may_copy_keeper(context: Context, function: Function) -> bool:
    """Whether a method returns its own class by value, and that may point to what its object keeps."""
    result = function.result
    own = function.kind is FunctionKind.METHOD and isinstance(result, RecordType) and result.key == function.parent
    return own and context.storage.holds_addresses(context.records[function.parent])


def _key_positions(context: Context, function: Function, arguments: list[Argument], stored: int) -> list[int]:
    """The arguments that say which slot is set, as the 2 does in `setChild(2, x)`."""
    owner = context.records.get(function.parent)
    targets = [addressed_by(one.type) or one.type for one in function.parameters]
    many = owner is not None and context.storage.has_only_many(owner, targets[stored])
    keys: list[int] = []
    for index, argument in enumerate(arguments):
        if argument.conversion is None or not argument.position:
            continue
        if argument.conversion.is_key:
            leads = index < stored and len(keys) == argument.position - 1
            is_key = leads or (index != stored and (many or bool(_SLOT.search(function.parameters[index].name))))
        else:
            has_value = any(one.conversion and one.conversion.record for one in arguments[index + 1 :])
            is_key = has_value and owner is not None and context.storage.looks_up_by(owner, targets[index])
        keys += [argument.position] * is_key
    return keys


def _note(context: Context, owner: Record | None, function: Function, what: str) -> str:
    if owner is None or function.kind is FunctionKind.STATIC:
        return f"keeps {what} until it is released, or the state closes"
    if Meaning.RELEASES in context.settings.meanings or any(one.annotations for one in owner.functions):
        methods = [method for record in context.hierarchy.lineage(owner) for method in record.functions]
        said = [context.rules.meanings(method) for method in methods]
        if any(Meaning.RELEASES in meanings for one in said for meanings in one.values()):
            return f"keeps {what} until it is released"
    return f"keeps {what} until the {owner.name} dies, because no method is listed under releases"

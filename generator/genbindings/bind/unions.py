"""The members of a union that hold pointers, which only a rule makes safe to read."""

import re

from genbindings.bind.planner import Planner
from genbindings.model.binding import Tag
from genbindings.model.crossing import MISFIT, Unbindable
from genbindings.model.declarations import Variable
from genbindings.model.meanings import Meaning, Meanings
from genbindings.model.type_queries import parts_of
from genbindings.model.types import Builtin, EnumType, Pointer, RecordType


def tag_of(context: Planner, member: Variable, meanings: Meanings) -> Tag | None:
    """Raises unless the member can be bound."""
    parts = list(parts_of(member.type))
    records = [context.records[part.key] for part in parts if isinstance(part, RecordType)]
    is_light = Meaning.LIGHT in meanings and isinstance(member.type, Pointer)
    points = any(isinstance(part, Pointer) for part in parts) or any(
        map(context.resolver.contents.has_pointers, records)
    )
    by_value = [] if isinstance(member.type, Pointer) else records[:1]
    trivial, saying = all(one.traits.trivially_copyable for one in by_value), meanings.get(Meaning.UNION)
    if not trivial or (points and not is_light and not saying):
        fix = f"{Meaning.UNION.value} = {context.rule_scope(member) or '*'}::[{re.escape(member.name)}]" * trivial
        raise Unbindable(
            "another member of its union may have overwritten it", "a pointer or object in a union", fix=fix
        )
    if not saying or not saying.argument:
        return None
    field, _, values = saying.argument.replace(" ", "").partition("==")
    owner = context.records[member.parent]
    fields = (one for record in context.hierarchy.lineage(owner) for one in record.variables)
    if not any(one.name == field and isinstance(one.type, Builtin | EnumType) for one in fields):
        raise Unbindable(f"the rule's tag '{field}' is no integer or enum field of {owner.key}", MISFIT)
    return Tag(field, tuple(_value(context, member, name) for name in values.split("|")))


def _value(context: Planner, member: Variable, name: str) -> int:
    if re.fullmatch(r"-?(0|[1-9]\d*|0x[\da-fA-F]+)", name):
        return int(name, 0)
    enums = sorted(context.declarations.enums.values(), key=lambda enum: enum.parent != member.parent)
    for enum in enums:
        for value in enum.values:
            scopes = (enum.key, enum.parent or "::".join(enum.namespaces))
            if any(f"::{scope}::{value.name}".endswith("::" + name.strip(":")) for scope in scopes):
                return value.value
    for macro in context.declarations.constants:
        if macro.name == name and macro.value is not None:
            return macro.value
    raise Unbindable(f"the rule's value '{name}' is no integer, enumerator or bound macro", MISFIT)

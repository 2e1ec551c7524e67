"""Prints the rows of the constant tables that describe a module to the runtime, and the wrappers that they name."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from zlib import crc32

from genbindings.emit.cpp.syntax import flag_names, flags, quoted
from genbindings.emit.cpp.wrappers import WrapperPrinter, accessor_lines
from genbindings.emit.luals.syntax import parameter_list, type_text
from genbindings.model.binding import Accessors, Trait
from genbindings.model.naming import identifier, qualified_name
from genbindings.model.plan import (
    ClassPlan,
    EnumRange,
    Fact,
    FieldPlan,
    Home,
    Members,
    OverloadSet,
    OwnContainer,
    TablePlan,
)

_HEAPS = {Home.HEAP: "onHeap", Home.SHARED: "sharedOnHeap", Home.COUNTED: "countedOnHeap"}


@dataclass
class PrintedMembers:
    wrappers: list[tuple[str, str, list[str]]] = field(default_factory=list)  # identifier, comment, lines
    functions: list[str] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)


def print_members(members: Members) -> PrintedMembers:
    printed = PrintedMembers()
    for plan in members.fields:
        _add_field(printed, plan)
    for overloads in members.functions:
        _add_overloads(printed, overloads)
    return printed


def _add_field(printed: PrintedMembers, plan: FieldPlan) -> None:
    if isinstance(access := plan.access, Accessors):
        comments = f"{access.variable.type.display} {qualified_name(access.variable)}", ""
        printed.wrappers += zip(plan.wrappers, comments, accessor_lines(access), strict=False)
        traits = [access.get_traits, access.set_traits]
    else:
        named = list(zip(plan.wrappers, access, strict=True))[::-1]
        printed.wrappers += ((name, one.signature.origin.cpp, WrapperPrinter(one).lines()) for name, one in named)
        traits = [*(one.traits for one in access), Trait.NONE]
    cells = [
        quoted(plan.name),
        quoted(type_text(plan.type)),
        *[*plan.wrappers, "/* read-only */ nullptr"][:2],
        *map(flags, traits[:2]),
    ]
    printed.fields.append(", ".join(cells))


def _add_overloads(printed: PrintedMembers, overloads: OverloadSet) -> None:
    if not overloads.bindings:
        printed.functions.append(f"{quoted(overloads.name + '()')}, /* hides the inherited name */ nullptr, 0, 0")
    printers = [(one, printer := WrapperPrinter(one), printer.matchers()) for one in overloads.bindings]
    # Ties go to the first, so the order must not be the header's.
    printers.sort(key=lambda row: (len(row[2]), row[2], flag_names(row[0].traits)))
    for wrapper, (binding, printer, matchers) in zip(overloads.wrappers, printers, strict=True):
        printed.wrappers.append((wrapper, binding.signature.origin.cpp, printer.lines()))
        signature = quoted(overloads.name + parameter_list(binding.signature))
        row = f"{signature}, {wrapper}, {binding.least}, {len(matchers)}, {flags(binding.traits)}"
        ranked = len(printers) > 1 or overloads.name.startswith("__") or Trait.IMPLICIT in binding.traits
        printed.functions.append(f"{row}, gb::matchers<{', '.join(matchers)}>" if ranked and matchers else row)


def constant_rows(table: TablePlan) -> Iterator[str]:
    for constant in table.constants:
        value = constant.value or 0
        wrapped = value - (1 << 64) if value >= 1 << 63 else value
        text = "INT64_MIN" if wrapped == -(1 << 63) else wrapped
        yield f"{quoted(constant.name)}, {text}{', true' * (wrapped != value)}"


def spelling_of(plan: ClassPlan) -> str:
    return plan.subclass or plan.record.spelling


def base_rows(plan: ClassPlan) -> Iterator[str]:
    for base in plan.bases:
        maker = "polymorphicBase" if plan.record.has_rtti and base.record.has_rtti and not plan.subclass else "base"
        arguments = f"{min(base.distance, 255)}{', true' * base.virtual}"
        yield f"gb::{maker}<{spelling_of(plan)}, {base.record.spelling}>({arguments})"


def optional_parts(plan: ClassPlan) -> list[tuple[str, str]]:
    """The later members of a ClassInfo, up to the last that the class has."""
    name, spelling = plan.identifier, spelling_of(plan)
    parts = [
        ("bases", plan.bases and f"{name}_bases"),
        ("functions", plan.members.functions and f"{name}_functions"),
        ("fields", plan.members.fields and f"{name}_fields"),
        ("identify", plan.record.has_rtti and f"gb::identify<{spelling}>"),
        ("heap", plan.home in _HEAPS and f"&gb::{_HEAPS[plan.home]}<{spelling}>"),
        ("counting", plan.counting and f"&{name}_counting"),
    ]
    while parts and not parts[-1][1]:
        parts.pop()
    return [(label, str(value or "{}")) for label, value in parts]


def counting_rows(plan: ClassPlan) -> list[str]:
    def calling(name: str, statement: str = "{};") -> str:
        call = f"static_cast<{plan.record.spelling}*>(object)->{name}()"
        return f"[](void* object) {{ {statement.format(call)} }}" if name else "nullptr"

    if (count := plan.counting) is None:
        return []
    rows = {
        "retain": calling(count.retain),
        "release": calling(count.release),
        "count": calling(count.count, "return static_cast<long>({});"),
        "startsAtOne": str(count.starts_at_one or bool(count.hand_over)).lower(),
        "handOver": calling(count.hand_over),
    }
    return [f"/* {label} */ {value}" for label, value in rows.items()]


def specialization(fact: Fact) -> tuple[str, str]:
    """A guard, which lets two modules both state it, and the code."""
    if isinstance(fact, EnumRange):
        trait, key, spelling, base = "EnumRange", fact.enum.key, fact.enum.spelling, f"Range<{fact.least}, {fact.most}>"
    else:
        trait, key, spelling, base = "Copyable", fact.record.key, fact.record.spelling, "std::false_type"
    if isinstance(fact, OwnContainer):
        trait, parts = "Converter", ", ".join(one.full_spelling for one in fact.parts)
        base = f"{'Map' if len(fact.parts) == 2 else 'Sequence'}Converter<{spelling}, {parts}>"
    guard = f"GENBINDINGS_{trait.upper()}_{identifier(key)[:60]}_{crc32(key.encode()):08X}"
    return guard, f"template <>\nstruct {trait}<{spelling}> : {base} {{}};"

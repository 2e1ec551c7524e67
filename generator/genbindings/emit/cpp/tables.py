"""Prints the rows of the constant tables that describe a module to the runtime, and the wrappers that they name."""

from collections.abc import Iterator
from zlib import crc32

from genbindings.emit.cpp.old_calls import in_old_order
from genbindings.emit.cpp.questions import downcast
from genbindings.emit.cpp.syntax import flag_names, flags, quoted
from genbindings.emit.cpp.upkeep import upkeep_parts
from genbindings.emit.cpp.wrappers import WrapperPrinter, accessor_lines
from genbindings.emit.luals.syntax import parameter_list, type_text
from genbindings.model.binding import Accessors, Binding, FieldKind, Trait
from genbindings.model.catalog import Family, family_of
from genbindings.model.naming import identifier, qualified_name, unique_identifier
from genbindings.model.plan import (
    ClassPlan,
    EnumRange,
    Fact,
    FieldPlan,
    Home,
    Members,
    NeverNull,
    OwnContainer,
    SmartPointer,
    TablePlan,
)

_HEAPS = {Home.HEAP: "onHeap", Home.SHARED: "sharedOnHeap", Home.COUNTED: "countedOnHeap"}


class PrintedMembers:
    def __init__(self, members: Members, taken: set[str]) -> None:
        self.wrappers: list[tuple[str, str, list[str]]] = []  # identifier, comment, lines
        self._prefix, self._taken = members.prefix or ("module",), taken
        self._names: dict[Binding, str] = {}
        self.functions = [row for name, bindings in members.functions.items() for row in self._rows(name, bindings)]
        self.fields = list(map(self._field_row, members.fields))

    def _wrapper(self, name: str, comment: str, lines: list[str]) -> str:
        self.wrappers.append((unique_identifier(self._taken, *self._prefix, name), comment, lines))
        return self.wrappers[-1][0]

    def _wrapper_of(self, name: str, binding: Binding) -> str:
        """A property shares the wrappers of its methods."""
        if binding not in self._names:
            self._names[binding] = self._wrapper(name, binding.signature.origin.cpp, WrapperPrinter(binding).lines())
        return self._names[binding]

    def _field_row(self, plan: FieldPlan) -> str:
        names = f"get {plan.name}", f"set {plan.name}"
        if isinstance(access := plan.access, Accessors):
            comments = f"{access.variable.type.display} {qualified_name(access.variable)}", ""
            wrappers = list(map(self._wrapper, names, comments, accessor_lines(access)))
            traits = [access.get_traits, access.set_traits]
        else:
            wrappers = list(map(self._wrapper_of, names, access))
            traits = [access[0].traits | Trait.PROPERTY, access[1].traits if access[1:] else Trait.NONE]
            traits = [one & ~Trait.VIRTUAL for one in traits]  # it runs the override, even one of its own name
        wrappers.append("/* read-only */ nullptr")
        row = ", ".join([quoted(plan.name), quoted(type_text(plan.type)), *wrappers[:2], *map(flags, traits)])
        kind = access.kind if isinstance(access, Accessors) else FieldKind.ANY
        return row if kind is FieldKind.ANY else f"{row}, gb::FieldKind::{kind.name.title()}"

    def _rows(self, name: str, bindings: tuple[Binding, ...]) -> Iterator[str]:
        if not bindings:
            yield f"{quoted(name + '()')}, /* hides the inherited name */ nullptr, 0, 0"
        old_order = in_old_order(bindings)
        matched = [(WrapperPrinter(one).matchers(), one) for one in old_order or bindings]
        if not old_order:  # ties go to the first, so the order must not be the header's
            matched.sort(key=lambda row: (len(row[0]), row[0], flag_names(row[1].traits)))
        table = "compat::matchersInOrder" if old_order else "matchers"
        for matchers, one in matched:
            signature = quoted(name + parameter_list(one.signature))
            row = f"{signature}, {self._wrapper_of(name, one)}, {one.least}, {len(matchers)}, {flags(one.traits)}"
            ranked = len(bindings) > 1 or name.startswith("__") or Trait.IMPLICIT in one.traits
            yield f"{row}, gb::{table}<{', '.join(matchers)}>" if ranked and matchers else row


def constant_rows(table: TablePlan) -> Iterator[str]:
    for constant in table.constants:
        if constant.is_macro:
            row = f"gb::constant({quoted(constant.name)}, {constant.spelling})"
            yield f"{{\n#ifdef {constant.spelling}\n        {row}\n#endif\n    }}"
            continue
        if constant.spelling:
            yield f"gb::constant({quoted(constant.name)}, {constant.spelling})"
            continue
        value = constant.value
        wrapped = value - (1 << 64) if value >= 1 << 63 else value
        text = "INT64_MIN" if wrapped == -(1 << 63) else wrapped
        yield f"{{{quoted(constant.name)}, {text}{', true' * (wrapped != value)}}}"


def spelling_of(plan: ClassPlan) -> str:
    return plan.subclass or plan.record.spelling


def base_rows(plan: ClassPlan) -> Iterator[str]:
    for base in plan.bases:
        maker = "polymorphicBase" if plan.record.has_rtti and base.record.has_rtti and not plan.subclass else "base"
        arguments = f"{min(base.distance, 255)}{', true' * base.virtual}"
        if base.test:
            maker, arguments = "testedBase", f"{arguments}, {downcast(base.test)}"
        yield f"gb::{maker}<{spelling_of(plan)}, {base.record.spelling}>({arguments})"


def optional_parts(plan: ClassPlan) -> list[tuple[str, str]]:
    """The later members of a ClassInfo, up to the last that the class has."""
    name, spelling = plan.identifier, spelling_of(plan)
    identify = "identifyByRule" if plan.has_class_test else "identify" * plan.record.has_rtti
    parts = [
        ("bases", plan.bases and f"{name}_bases"),
        ("functions", plan.members.functions and f"{name}_functions"),
        ("fields", plan.members.fields and f"{name}_fields"),
        ("identify", identify and f"gb::{identify}<{spelling}>"),
        ("heap", plan.home in _HEAPS and f"&gb::{_HEAPS[plan.home]}<{spelling}>"),
        ("counting", plan.counting and f"&{name}_counting"),
        *upkeep_parts(plan.upkeep, spelling),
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
        base = f"ClosedRange<{spelling}, {fact.least}, {fact.most}>" if fact.closed else base
        if fact.spellings:
            base = f"{'ClosedRangeOf' if fact.closed else 'RangeOf'}<{', '.join([spelling, *fact.spellings])}>"
    else:
        trait, key, spelling, base = "Copyable", fact.record.key, fact.record.spelling, "std::false_type"
    if isinstance(fact, OwnContainer):
        trait, parts = "Converter", ", ".join(one.full_spelling for one in fact.parts)
        base = f"{'Map' if len(fact.parts) == 2 else 'Sequence'}Converter<{spelling}, {parts}>"
    elif isinstance(fact, NeverNull):
        trait, base = "Converter", f"NotNullConverter<{spelling}, {fact.pointer.spelling}>"
    body = ""
    if isinstance(fact, SmartPointer):
        trait, (base, body) = "Converter", _smart_pointer(fact)
    guard = f"GENBINDINGS_{trait.upper()}_{identifier(key)[:60]}_{crc32(key.encode()):08X}"
    return guard, f"template <>\nstruct {trait}<{spelling}> : {base} {{{body}}};"


def _smart_pointer(fact: SmartPointer) -> tuple[str, str]:
    """The converter's base and its body."""
    pointer, pointee = fact.record.spelling, fact.pointee.full_spelling
    shared = family_of(fact.record) is Family.SHARED
    switches = [str(one).lower() for one in (fact.takes_new, *[fact.intrusive] * shared)]
    arguments = ", ".join([pointer, pointee, *switches, *(one.spelling for one in fact.related)])
    base = (
        f"PointeeConverter<{pointer}, {pointee}>"
        if fact.to_value
        else f"{'Shared' if shared else 'Unique'}Converter<{arguments}>"
    )
    raw = f"pointer.{fact.getter}()" if fact.getter else "detail::throughArrow(pointer)"
    return (
        base,
        f"\n    static {pointee}* address(const {pointer}& pointer) {{ return const_cast<{pointee}*>({raw}); }}\n",
    )

"""Splits a module into source files, and fills their templates."""

from collections.abc import Iterator, Sequence
from zlib import crc32

from genbindings.emit.cpp import old_calls, overrides, tables
from genbindings.emit.cpp.effects import TABLED
from genbindings.emit.cpp.peeks import grants
from genbindings.emit.cpp.syntax import base_name, flags, quoted
from genbindings.emit.cpp.upkeep import gauge_grants, upkeep_headers
from genbindings.emit.templating import render
from genbindings.model.binding import Accessors, Binding
from genbindings.model.declarations import Record
from genbindings.model.effects import (
    CheckIndex,
    CheckLength,
    CheckNonzero,
    Effect,
    EscapeFormat,
    Listen,
    NeedKey,
    Outlast,
    Recheck,
    RefuseNil,
)
from genbindings.model.parts import (
    Bequeath,
    Disturb,
    Leave,
    Lend,
    Offer,
    Receive,
    Resize,
    Take,
    Tie,
    TieToElements,
    TieToWhole,
    Walk,
)
from genbindings.model.plan import (
    ClassPlan,
    FieldPlan,
    Home,
    Members,
    NeverNull,
    OwnContainer,
    Plan,
    SmartPointer,
    TablePlan,
)
from genbindings.model.settings import Settings
from genbindings.model.type_queries import type_arguments
from genbindings.model.types import RecordType
from genbindings.model.upkeep import MayGrow, ReportEnd

_EFFECT_HEADERS: dict[type[Effect], str] = {
    **dict.fromkeys((Outlast, TieToElements), "lasting.h"),
    MayGrow: "weights.h",
    ReportEnd: "reporting.h",
    RefuseNil: "nulls.h",
    **dict.fromkeys((CheckIndex, CheckNonzero, CheckLength, NeedKey, EscapeFormat), "bounds.h"),
    **dict.fromkeys((Lend, Offer, Receive, Bequeath, Disturb, Tie, TieToWhole), "parts.h"),
    **dict.fromkeys((Walk, Resize), "walks.h"),
    **dict.fromkeys((Take, Leave), "takings.h"),
    Listen: "listener.h",
    Recheck: "rechecks.h",
    **dict.fromkeys(TABLED, "effects.h"),
}
_FACT_HEADERS = {OwnContainer: "containers.h", NeverNull: "containers.h", SmartPointer: "ownership.h"}
# Each part parses the headers and instantiates the converters again, so a small module stays whole.
_CLASSES_IN_ONE_FILE = 64
_CLASSES_PER_PART = 32


def render_sources(plan: Plan, settings: Settings) -> dict[str, str]:
    parts = _split(plan.classes, settings.parts)
    own_classes = () if parts else plan.classes
    printers = {"quoted": quoted, "flags": flags, "rows": tables, "overrides": overrides, "old_calls": old_calls}
    taken = {name for one in plan.classes for name in (one.identifier, one.subclass)}
    shared = {
        "settings": settings,
        "taken": taken | {one.identifier for one in plan.tables},
        "ini": settings.ini.name,
        "first_instances": [one.record.spelling for one in plan.classes if _holds_its_own_user(one.record)],
        "base_name": base_name,
        **printers,
    }
    converts = sorted({_FACT_HEADERS[type(fact)] for fact in plan.facts if type(fact) in _FACT_HEADERS})
    files = {
        f"{settings.name}.hpp": render("module.hpp.j2", plan=plan, converts=converts, **shared),
        f"{settings.name}.cpp": render(
            "source.cpp.j2",
            part=0,
            classes=own_classes,
            tables=plan.tables,
            selected=old_calls.selected(plan),
            other_parts=[number for number, classes in enumerate(parts, 1) if classes],
            **_preamble([*own_classes, *plan.tables]),
            **shared,
        ),
    }
    for number in range(1, max(len(parts), settings.parts) + 1):
        classes = parts[number - 1] if number <= len(parts) else []
        template = "source.cpp.j2" if classes else "unused.cpp.j2"
        text = render(template, part=number, classes=classes, tables=(), **_preamble(classes), **shared)
        files[f"{settings.name}_part{number}.cpp"] = text
    return files


def _holds_its_own_user(record: Record) -> bool:
    """Whether it is an instance with a field whose template takes it. Instantiating that one first may fail."""
    fields = (one.type for one in record.variables if one.is_field and record.template)
    return any(
        isinstance(part, RecordType) and part.key == record.key for one in fields for part in type_arguments(one)
    )


def _split(classes: Sequence[ClassPlan], limit: int) -> list[list[ClassPlan]]:
    """A class's part follows from its name alone, so an edit rewrites one part. Their number only ever doubles."""
    count = 1
    while len(classes) > max(_CLASSES_IN_ONE_FILE, count * _CLASSES_PER_PART):
        count *= 2
    count = min(count, limit) if limit else count
    if count == 1:
        return []
    parts: list[list[ClassPlan]] = [[] for _ in range(count)]
    for plan in classes:
        parts[crc32(plan.record.key.encode()) % count].append(plan)
    return parts


def _preamble(owners: Sequence[ClassPlan | TablePlan]) -> dict[str, list[str]]:
    effects = [effect for one in owners for effect in _effects(one.members)]
    granted = grants(peek for effect in effects for peek in effect.peeks)
    upkeeps = [one.upkeep for one in owners if isinstance(one, ClassPlan)]
    granted |= gauge_grants(gauge for one in upkeeps for gauge in one.gauges)
    names = {"ownership.h" for one in owners if isinstance(one, ClassPlan) and one.home is Home.SHARED}
    names |= {name for one in upkeeps for name in upkeep_headers(one)}
    names |= {name for one in owners for name in one.members.headers}
    names |= {_EFFECT_HEADERS[kind] for kind in set(map(type, effects)) & _EFFECT_HEADERS.keys()}
    return {"headers": sorted([*names, *["peek.h"] * bool(granted)]), "grants": sorted(granted)}


def _effects(members: Members) -> Iterator[Effect]:
    bound = [binding for overloads in members.functions.values() for binding in overloads]
    accessors = [each for one in members.fields for each in _accessors(one)]
    return (effect for one in (*bound, *accessors) for effect in one.effects)


def _accessors(plan: FieldPlan) -> Sequence[Accessors | Binding]:
    return plan.access if isinstance(plan.access, tuple) else [plan.access]

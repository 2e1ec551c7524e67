"""Prints what lets the runtime weigh a class's objects, and follow them into C++."""

from collections.abc import Iterable

from genbindings.emit.cpp.peeks import grant, tag_of
from genbindings.model.binding import Action, Binding, Construct
from genbindings.model.upkeep import Gauge, MayGrow, ReportEnd, Upkeep


def action_of(binding: Binding) -> Action:
    made = binding.result.crossing
    reports = binding.action == Construct() and any(isinstance(one, ReportEnd) for one in binding.effects)
    return Construct(f"gb::Reporting<{made.type.spelling}>") if reports and made else binding.action


def upkeep_statements(binding: Binding) -> list[str]:
    return ["gb::mayGrow(call);" for one in binding.effects if isinstance(one, MayGrow)]


def upkeep_parts(upkeep: Upkeep, spelling: str) -> list[tuple[str, str]]:
    tags = "".join(f", {tag_of(one.peek)}" for one in upkeep.gauges)
    return [
        ("findShare", f"gb::findShare<{spelling}>" * upkeep.finds_share),
        ("weigh", f"gb::weigh<{spelling}{tags}>" * upkeep.is_weighed),
        ("watch", f"gb::Reporting<{spelling}>::watch" * upkeep.reports_end),
    ]


def upkeep_headers(upkeep: Upkeep) -> set[str]:
    needs = {"ownership.h": upkeep.finds_share, "weights.h": upkeep.is_weighed, "reporting.h": upkeep.reports_end}
    return {name for name, needed in needs.items() if needed}


def gauge_grants(gauges: Iterable[Gauge]) -> set[str]:
    return {grant(one.peek, _member_type(one)) for one in gauges}


def _member_type(gauge: Gauge) -> str:
    """It chooses among a method's overloads."""
    if (method := gauge.method) is None:
        return ""
    qualifiers = " const" * method.const + method.ref_qualifier
    return f"{method.result.spelling} ({gauge.peek.owner.removeprefix('::')}::*)(){qualifiers}"

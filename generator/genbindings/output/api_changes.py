"""Says how the Lua API differs between two reports, so that people know which scripts will break."""

from collections.abc import Iterable

from genbindings.model.result import ReportEntry

_ADDITIONS_SHOWN = 10


def describe_changes(before: Iterable[ReportEntry], after: Iterable[ReportEntry]) -> list[str]:
    """Lists all that can break a script, and the first few additions."""
    old, new = _signatures(before), _signatures(after)
    removed = [f"removed {name}" for name in sorted(old.keys() - new.keys())]
    added = [f"added   {name}" for name in sorted(new.keys() - old.keys())]
    changed = []
    for name in sorted(old.keys() & new.keys()):
        lost, gained = sorted(old[name] - new[name]), sorted(new[name] - old[name])
        if lost and gained:
            changed.append(f"changed {name}: {' and '.join(lost)} -> {' and '.join(gained)}")
        else:
            removed += [f"removed {name}{signature}, an overload" for signature in lost]
            added += [f"added   {name}{signature}, an overload" for signature in gained]
    if len(added) > _ADDITIONS_SHOWN:
        added[_ADDITIONS_SHOWN:] = [f"added   {len(added) - _ADDITIONS_SHOWN} more"]
    return removed + changed + added


def _signatures(entries: Iterable[ReportEntry]) -> dict[str, set[str]]:
    signatures: dict[str, set[str]] = {}
    for entry in entries:
        if entry.lua:
            signatures.setdefault(entry.lua, set()).add(entry.signature)
    return signatures

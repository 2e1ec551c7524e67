"""Writes and reads NAME.report.json."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from genbindings.model.result import ClassOutline, Doubt, Property, ReportEntry, Risk

FORMAT = 1
SUFFIX = ".report.json"


@dataclass(frozen=True)
class Report:
    files: tuple[str, ...]
    entries: tuple[ReportEntry, ...]
    classes: tuple[ClassOutline, ...] = ()
    parts: int = 0  # as --parts gave it


def render_report(report: Report) -> str:
    """One declaration a line, so that a diff of the report reads as a list of changes."""
    lists: dict[str, Iterable[object]] = {"files": sorted(report.files), "declarations": map(_to_json, report.entries)}
    if report.classes:
        lists["classes"] = map(asdict, report.classes)
    members = [f'  "format": {FORMAT}', *[f'  "parts": {report.parts}'] * bool(report.parts)]
    members += [f'  "{name}": [\n{_lines(rows)}\n  ]' for name, rows in lists.items()]
    return "{\n" + ",\n".join(members) + "\n}\n"


def _lines(rows: Iterable[object]) -> str:
    return ",\n".join("    " + json.dumps(row, ensure_ascii=False) for row in rows)


def read_report(path: Path) -> Report | None:
    """None if it is missing or damaged, as after a merge conflict: the next run simply writes a new one."""
    try:
        data = json.loads(path.read_text(encoding="utf-8", errors="replace"))
        return Report(
            tuple(map(str, data["files"])),
            tuple(map(_from_json, data["declarations"])),
            tuple(map(_outline, data.get("classes", ()))),
            int(data.get("parts", 0)),
        )
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _to_json(entry: ReportEntry) -> dict[str, object]:
    doubts = [{"risk": one.risk.value, "text": one.text, "fix": one.fix} for one in entry.doubts]
    return (
        {
            "cpp": entry.cpp,
            "location": entry.location,
            "status": "bound" if entry.bound else "skipped",
            "lua": entry.lua,
            "signature": entry.signature,
            "reason": entry.reason,
            "fix": entry.fix,
            "notes": entry.notes,
        }
        | ({"doubts": doubts} if doubts else {})
        | ({"offers": entry.offers} if entry.offers else {})
    )


def _from_json(row: dict[str, Any]) -> ReportEntry:
    texts = {key: str(row[key]) for key in ("cpp", "location", "lua", "signature", "reason", "fix")}
    doubts = tuple(Doubt(Risk(one["risk"]), one["text"], one["fix"]) for one in row.get("doubts", ()))
    return ReportEntry(
        bound=row["status"] == "bound",
        notes=tuple(row["notes"]),
        doubts=doubts,
        offers=tuple(map(str, row.get("offers", ()))),
        **texts,
    )


def _outline(row: dict[str, Any]) -> ClassOutline:
    lists = {key: tuple(map(str, row[key])) for key in ("bases", "offers", "hidden")}
    properties = (Property(str(one["name"]), str(one["type"]), bool(one["writable"])) for one in row["properties"])
    required = tuple(map(str, row.get("required", ())))
    return ClassOutline(name=str(row["name"]), properties=tuple(properties), required=required, **lists)

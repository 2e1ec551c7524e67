"""Writes and reads NAME.report.json."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genbindings.model.result import Doubt, ReportEntry, Risk

FORMAT = 1
SUFFIX = ".report.json"


@dataclass(frozen=True)
class Report:
    files: tuple[str, ...]
    entries: tuple[ReportEntry, ...]


def render_report(files: Iterable[str], entries: Iterable[ReportEntry]) -> str:
    """One declaration a line, so that a diff of the report reads as a list of changes."""
    rows = ",\n".join("    " + json.dumps(_to_json(entry), ensure_ascii=False) for entry in entries)
    names = ",\n".join("    " + json.dumps(name, ensure_ascii=False) for name in sorted(files))
    return f'{{\n  "format": {FORMAT},\n  "files": [\n{names}\n  ],\n  "declarations": [\n{rows}\n  ]\n}}\n'


def read_report(path: Path) -> Report | None:
    """None if it is missing or damaged, as after a merge conflict: the next run simply writes a new one."""
    try:
        data = json.loads(path.read_text(encoding="utf-8", errors="replace"))
        return Report(tuple(map(str, data["files"])), tuple(map(_from_json, data["declarations"])))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _to_json(entry: ReportEntry) -> dict[str, object]:
    doubts = [{"risk": one.risk.value, "text": one.text, "fix": one.fix} for one in entry.doubts]
    return {
        "cpp": entry.cpp,
        "location": entry.location,
        "status": "bound" if entry.bound else "skipped",
        "lua": entry.lua,
        "signature": entry.signature,
        "reason": entry.reason,
        "fix": entry.fix,
        "notes": entry.notes,
    } | ({"doubts": doubts} if doubts else {})


def _from_json(row: dict[str, Any]) -> ReportEntry:
    texts = {key: str(row[key]) for key in ("cpp", "location", "lua", "signature", "reason", "fix")}
    doubts = tuple(Doubt(Risk(one["risk"]), one["text"], one["fix"]) for one in row.get("doubts", ()))
    return ReportEntry(bound=row["status"] == "bound", notes=tuple(row["notes"]), doubts=doubts, **texts)

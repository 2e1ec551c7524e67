"""Splits a module into source files, and fills their templates."""

import json
from collections.abc import Iterable, Sequence
from zlib import crc32

from genbindings.model.plan import ClassPlan, Members, Plan
from genbindings.model.settings import Settings
from genbindings.templating import render

# Each part parses the headers and instantiates the converters again, so a small module stays whole.
_CLASSES_IN_ONE_FILE = 64
_CLASSES_PER_PART = 32


def render_sources(plan: Plan, settings: Settings) -> dict[str, str]:
    parts = _split(plan.classes, settings.parts)
    own_classes = () if parts else plan.classes
    shared = {"settings": settings, "quoted": _quoted, "flags": _flags, "ini": settings.ini.name}
    files = {
        f"{settings.name}.hpp": render("module.hpp.j2", plan=plan, **shared),
        f"{settings.name}.cpp": render(
            "source.cpp.j2",
            part=0,
            classes=own_classes,
            tables=plan.tables,
            other_parts=[number for number, classes in enumerate(parts, 1) if classes],
            headers=_headers([*(one.members for one in own_classes), *(one.members for one in plan.tables)]),
            **shared,
        ),
    }
    for number in range(1, max(len(parts), settings.parts) + 1):
        classes = parts[number - 1] if number <= len(parts) else []
        template = "source.cpp.j2" if classes else "unused.cpp.j2"
        headers = _headers(one.members for one in classes)
        text = render(template, part=number, classes=classes, tables=(), headers=headers, **shared)
        files[f"{settings.name}_part{number}.cpp"] = text
    return files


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
        parts[crc32(plan.group.encode()) % count].append(plan)
    return parts


def _headers(members: Iterable[Members]) -> list[str]:
    return sorted({name for one in members for name in one.headers})


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False).replace("??", "?\\?")  # or it might be a trigraph


def _flags(names: Sequence[str]) -> str:
    return " | ".join(f"gb::{name}" for name in names) or "0"

"""Settings as plain data under their ini keys, for --print-config."""

import dataclasses
import re
from collections.abc import Mapping
from pathlib import Path

from genbindings.model.settings import Assignment, ClassTest, NameStyle, Pattern, RefCount, Rule, Settings


def describe(settings: Settings) -> dict[str, object]:
    described: dict[str, object] = {}
    for field in dataclasses.fields(settings):
        value = getattr(settings, field.name)
        if field.name in ("key_lines", "source_set", "has_exceptions"):
            continue
        if isinstance(value, Mapping):
            described |= {kind.value: _plain(items) for kind, items in value.items()}
        else:
            described[field.name] = _plain(value)
    return described


def _plain(value: object) -> object:
    match value:
        case tuple():
            return [_plain(item) for item in value]
        case Path():
            return str(value)
        case NameStyle():
            return value.value
        case re.Pattern():
            return value.pattern
        case Pattern():
            return value.text
        case Rule(scope, member, target, argument):
            item = (member.text if member else "*") + (f":{target.text}" if target else "")
            return f"{scope.text}::[{item}{argument and (':' if target else '=') + argument}]"
        case frozenset():
            return sorted(item.value for item in value)
        case RefCount(scope, hand_over=method) if method:
            return f"{scope.text}::[hand_over={method}]"
        case RefCount(scope, retain, release, count, starts_at_one):
            options = (f" count={count}" if count else "") + (" starts=1" if starts_at_one else "")
            return f"{scope.text}::[{retain} {release}{options}]"
        case ClassTest(scope, of_object, of_class, cast):
            return f"{scope.text}::[{f'cast={cast}' if cast else f'{of_object} {of_class}'}]"
        case Assignment():
            return f"{value.name}={value.value}"
    return value

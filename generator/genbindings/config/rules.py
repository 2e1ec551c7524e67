"""Readers for the keys whose entries are `Scope::[item item ...]`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from genbindings.config.patterns import literal_pattern, name_pattern
from genbindings.config.text import Context, Text
from genbindings.config.values import NAME, NAME_REMEDY, SWITCH, read_switch
from genbindings.model.meanings import Meaning
from genbindings.model.settings import ClassTest, Pattern, RefCount, Rule

# An item may hold escapes, character classes, counts such as {1,2}, and `operator[]`.
_ITEM = r"(?:\\\S|\[(?:\\\S|[^\]\s])*+\]|\{\d*,\d*\}|[^\s,\[\]])++"
_OPENING = r"(?P<scope>(?:<[^\n\[]*>|[^\s,])*?) *::\s*\["
_ENTRY = re.compile(rf"{_OPENING}(?P<body>(?:[\s,]|{_ITEM})*+)\]")
_BETWEEN_ENTRIES = re.compile(r"(?:[\s,]|#.*)*")
_REMARK = re.compile(r" *#.*|(?![^\n]*?::)[^\n,]*")
_FIELD_COLON = re.compile(r"\(\?[a-zA-Z-]*:|\[[^\]]*\]|\\.|(?P<colon>:)")
_TAKES = {meaning.value: meaning.takes for meaning in Meaning}


class _Entry(NamedTuple):
    scope: Pattern
    body: Text
    items: list[Text]


def read_skips(text: Text, context: Context) -> tuple[Rule, ...]:
    rules = []
    first_lines: dict[str, str] = {}
    for entry in _split_entries(text, context):
        scope = entry.scope
        if scope.text in first_lines:
            message = f"{scope.text} is also listed at {first_lines[scope.text]}, and both entries apply"
            context.problems.warn(scope.where, message, "merge them (the old generator kept only the later one)")
        first_lines.setdefault(scope.text, scope.where)
        if spaces := re.search(r"^ |[^\s]  +\S| $", entry.body.string):
            message = f"a stray space in {scope.text}::[...] is ignored"
            remedy = "remove it (the old generator skipped every method of the class)"
            context.problems.warn(entry.body.where_at(spaces.start()), message, remedy)
        rules += [Rule(scope, _member(item, entry, context, start_only=True)) for item in entry.items]
    return tuple(rules)


def read_members(text: Text, context: Context) -> tuple[Rule, ...]:
    entries = _split_entries(text, context)
    return tuple(Rule(entry.scope, _member(item, entry, context)) for entry in entries for item in entry.items)


def read_selection(text: Text, context: Context) -> tuple[Rule, ...]:
    """`yes`, `no`, or a list of classes and of `Scope::[member ...]`."""
    if text.string.strip().lower() in SWITCH:
        everywhere = replace(name_pattern(Text.at(text.where, "*"), context), warn_unmatched=False)
        return (Rule(everywhere, None, argument="" if read_switch(text, context) else "no"),)
    rules: list[Rule] = []
    for item in re.finditer(rf"{_ENTRY.pattern}|[^\s,]+", text.string):
        entry = text.slice(*item.span())
        rules += read_members(entry, context) if item["body"] else [Rule(name_pattern(entry, context), None)]
    return tuple(rules)


def read_meanings(text: Text, context: Context) -> tuple[Rule, ...]:
    """Items are `member`, `member:target` or `member:target:argument`."""
    rules = []
    for entry in _split_entries(text, context):
        for item in entry.items:
            fields = _split_fields(item)
            if len(fields) == 1:
                rules.append(Rule(entry.scope, _member(item, entry, context)))
            elif all(field.string for field in fields):
                member, target = (name_pattern(field, context) for field in fields[:2])
                argument, takes = fields[2].string if len(fields) == 3 else "", _TAKES[context.key]
                if argument and not re.fullmatch(takes.value, argument):
                    context.problems.error(item.where, f"{context.key} does not take '{argument}'", takes.remedy)
                rules.append(Rule(entry.scope, member, target, argument))
            else:
                remedy = "write member, member:target or member:target:argument"
                context.problems.error(item.where, f"'{item.string}' in {context.key} has an empty part", remedy)
    return tuple(rules)


def read_renames(text: Text, context: Context) -> tuple[Rule, ...]:
    rules = []
    for entry in _split_entries(text, context):
        for item in entry.items:
            cpp, _, lua = item.string.rpartition("=")
            if not cpp or not lua:
                message = f"'{item.string}' in {context.key} is not cppName=luaName"
                context.problems.error(item.where, message, "write both names, with no space around the =")
            elif not NAME.fullmatch(lua):
                context.problems.error(item.where, f"'{lua}' in {context.key} is not a Lua name", NAME_REMEDY)
            else:
                rules.append(Rule(entry.scope, literal_pattern(Text.at(item.where, cpp), context), argument=lua))
    return tuple(rules)


def read_ref_counts(text: Text, context: Context) -> tuple[RefCount, ...]:
    counts = []
    for entry in _split_entries(text, context):
        words = [item.string for item in entry.items]
        methods = [word for word in words if "=" not in word]
        options = dict(word.split("=", 1) for word in words if "=" in word)
        count, starts = options.pop("count", ""), options.pop("starts", "0")
        named = all(NAME.fullmatch(name) for name in (*methods, count or "_"))
        if len(words) == 1 and NAME.fullmatch(options.get("hand_over", "")):
            counts.append(RefCount(entry.scope, "", "", hand_over=options["hand_over"]))
        elif len(methods) == 2 and named and starts in ("0", "1") and not options:
            counts.append(RefCount(entry.scope, methods[0], methods[1], count, starts == "1"))
        else:
            context.problems.error(
                entry.scope.where,
                f"cannot read '{' '.join(words)}' in {context.key}",
                "write Class::[retain release], then optionally count=method and starts=1; "
                "or Class::[hand_over=method]",
            )
    return tuple(counts)


def read_class_tests(text: Text, context: Context) -> tuple[ClassTest, ...]:
    tests = []
    for entry in _split_entries(text, context):
        words = " ".join(item.string for item in entry.items)
        if found := re.fullmatch(r"(\w+) (\w+)|cast=(?:::)?(\w+(?:::\w+)*)", words):
            tests.append(ClassTest(entry.scope, *found.groups("")))
        else:
            remedy = "write Root::[classOfObject staticClass], or Root::[cast=ns::function]"
            context.problems.error(entry.scope.where, f"cannot read '{words}' in {context.key}", remedy)
    return tuple(tests)


def _member(item: Text, entry: _Entry, context: Context, *, start_only: bool = False) -> Pattern | None:
    if item.string != "*":
        return name_pattern(item, context, start_only=start_only)
    if len(entry.items) > 1:
        remedy = "write [*] alone for the class itself, or .* for every member"
        context.problems.error(item.where, f"* stands beside other items in {context.key}", remedy)
    return None


def _split_fields(item: Text) -> list[Text]:
    colons = [match.start() for match in _FIELD_COLON.finditer(item.string) if match["colon"]][:2]
    starts, ends = [0, *(colon + 1 for colon in colons)], [*colons, len(item.string)]
    return [item.slice(start, end) for start, end in zip(starts, ends, strict=True)]


def _split_entries(text: Text, context: Context) -> Iterator[_Entry]:
    position = 0
    while (start := _skip(_BETWEEN_ENTRIES, text, position)) < len(text.string):
        match = _ENTRY.match(text.string, start)
        if not match:
            position = _refuse_entry(text, start, context)
            continue
        _warn_about_separator(text.string[position:start], position == 0, text.where_at(start), context)
        yield _make_entry(text.slice(*match.span("scope")), text.slice(*match.span("body")), context)
        position = _skip(_REMARK, text, match.end())
        remark = text.string[match.end() : position].strip()
        if remark and not remark.startswith("#"):
            context.problems.warn(text.where_at(match.end()), f"'{remark}' after the ] is ignored", "remove it")


def _make_entry(scope: Text, body: Text, context: Context) -> _Entry:
    items = [body.slice(*match.span()) for match in re.finditer(_ITEM, body.string)]
    if not items:
        remedy = "name a member, or write [*] for the class itself"
        context.problems.error(scope.where, f"{scope.string}::[] in {context.key} is empty", remedy)
    if "," in re.sub(_ITEM, "", body.string):
        context.warn_if_legacy(body.where, "a comma inside the brackets is read as a space", "remove it")
    if "\n" in body.string.strip():
        context.warn_if_legacy(body.where, "the old generator fused the items around a line break; now they all count")
    unrooted = Text.at(scope.where, scope.string.removeprefix("::"))
    return _Entry(name_pattern(unrooted, context), body, items)


def _warn_about_separator(separator: str, first: bool, where: str, context: Context) -> None:
    if not first and "," not in separator:
        context.warn_if_legacy(where, "the comma before this entry is missing; it is read as a new entry", "add it")
    elif separator.rpartition(",")[2] not in (("",) if first else ("", "\n")):
        context.warn_if_legacy(where, "this entry applies; the old generator ignored it for the white space before it")


def _refuse_entry(text: Text, start: int, context: Context) -> int:
    """Reports the entry at `start`, and returns the end of its line, where reading can go on."""
    line = text.string[start:].partition("\n")[0]
    if re.match(_OPENING, line):
        message, remedy = f"a [ in '{line[:60]}' is not closed", "add the ]"
    else:
        message, remedy = f"cannot read '{line[:60]}' in {context.key}", "write Class::[member member ...]"
    context.problems.error(text.where_at(start), message, remedy)
    return start + len(line)


def _skip(optional: re.Pattern[str], text: Text, position: int) -> int:
    match = optional.match(text.string, position)
    return match.end() if match else position

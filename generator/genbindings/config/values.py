"""Readers for single values and for lists that white space separates."""

import glob
import os
import re
from pathlib import Path

from genbindings.config.patterns import compile_regex, name_pattern
from genbindings.config.text import Context, Text
from genbindings.model.settings import NameStyle, Omission, Pattern

NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
NAME_REMEDY = "use letters, digits and underscores, and no digit first"

# A single quote counts only around a whole item, so that an apostrophe in a path needs no care.
_ITEM = re.compile(r"""#.*|'(?P<single>[^'\n]*)'(?!\S)|(?:"[^"\n]*"|\S)+""")
_LIBRARY_FILE = re.compile(r"[/\\]|\.(?:a|o|obj|lib|dll|wasm|tbd|dylib|so(?:\.\d+)*)$")
_GROUPED = re.compile(r"\\.|\[[^\]]*\]|\(.*\)")
SWITCH = {"yes": True, "true": True, "on": True, "1": True, "no": False, "false": False, "off": False, "0": False}


def split_items(text: Text, context: Context) -> list[Text]:
    items = []
    for match in _ITEM.finditer(text.string):
        where = text.where_at(match.start())
        if match[0].startswith("#"):
            context.warn_if_legacy(where, "this comment is dropped; the old generator read it as data")
        elif match["single"] is None and match[0].count('"') % 2:
            context.problems.error(where, f"a quote in {context.key} is not closed", "close it on the same line")
        elif item := match["single"] if match["single"] is not None else match[0].replace('"', ""):
            items.append(Text.at(where, item))
    return items


def absolute_path(name: str, folder: Path) -> str:
    path = folder / name.replace("\\", "/")
    tidy = os.path.abspath(path)
    # Dropping "link/.." as text would name another file.
    return tidy if os.path.realpath(tidy) == os.path.realpath(path) else os.path.realpath(path)


def read_text(text: Text, context: Context) -> str:
    value = " ".join(text.string.strip().split("\n"))
    return value[1:-1] if re.fullmatch(r'"[^"]*"', value) else value


def read_prefix(text: Text, context: Context) -> str:
    value = read_text(text, context)
    if not NAME.fullmatch(value):
        context.problems.error(text.where, f"prefix '{value}' is not a C identifier", NAME_REMEDY)
    return value


def read_table_name(text: Text, context: Context) -> str:
    value = read_text(text, context)
    if value and not all(NAME.fullmatch(part) for part in value.split(".")):
        context.problems.error(text.where, f"{context.key} '{value}' is not a Lua name", NAME_REMEDY)
    return value


def read_condition(text: Text, context: Context) -> str:
    value = read_text(text, context)
    if value and not re.match(r"#\s*if", value):
        context.problems.error(text.where, f"{context.key} is not an #if line", f"write #if {value}")
    return value


def read_switch(text: Text, context: Context) -> bool:
    value = read_text(text, context) or "no"
    if value.lower() not in SWITCH:
        context.problems.error(text.where, f"{context.key} is '{value}'", "write yes or no")
    return SWITCH.get(value.lower(), False)


def read_count(text: Text, context: Context) -> int:
    value = read_text(text, context)
    if not re.fullmatch(r"[0-9]{1,6}", value):
        context.problems.error(text.where, f"{context.key} is '{value}'", "write a whole number, such as 100")
        return 0
    return int(value)


def read_omissions(text: Text, context: Context) -> frozenset[Omission]:
    kinds = {kind.value: kind for kind in Omission}
    items = _split_names(text, context)
    for item in items:
        if item.string not in kinds:
            context.problems.error(item.where, f"{context.key} has '{item.string}'", f"choose from: {' '.join(kinds)}")
    return frozenset(kinds[item.string] for item in items if item.string in kinds)


def read_name_style(text: Text, context: Context) -> NameStyle | None:
    value, styles = read_text(text, context), {style.value: style for style in NameStyle}
    if value and value not in styles:
        context.problems.error(text.where, f"{context.key} is '{value}'", f"choose from: {' '.join(styles)}")
    return styles.get(value)


def read_prefixes(text: Text, context: Context) -> tuple[str, ...]:
    items = _split_names(text, context)
    for item in items:
        if not item.string.isidentifier():
            remedy = "write the start of a name as plain text, such as GFX_"
            context.problems.error(item.where, f"'{item.string}' in {context.key} cannot start a name", remedy)
    return tuple(item.string for item in items)


def read_template_names(text: Text, context: Context) -> tuple[Pattern, ...]:
    return tuple(
        name_pattern(Text.at(one.where, one.string.strip(":")), context) for one in _split_names(text, context)
    )


def read_program(text: Text, context: Context) -> str:
    value = read_text(text, context)
    return absolute_path(value, context.folder) if "/" in value and (context.folder / value).is_file() else value


def read_regex(text: Text, context: Context) -> re.Pattern[str] | None:
    value = read_text(text, context)
    return compile_regex(value, Text.at(text.where, value), context) if value else None


def read_words(text: Text, context: Context) -> tuple[str, ...]:
    return tuple(item.string for item in split_items(text, context))


def read_cpp_names(text: Text, context: Context) -> tuple[str, ...]:
    items = _split_names(text, context)
    for item in items:
        if not re.fullmatch(r"(?:::)?\w+(?:::\w+)*(?:::)?", item.string):
            context.problems.error(item.where, f"'{item.string}' in {context.key} is not a C++ name", "write ns::name")
    return tuple(item.string.strip(":") for item in items)


def read_patterns(text: Text, context: Context) -> tuple[Pattern, ...]:
    items = _split_names(text, context)
    if "\n" in text.string.strip():
        message = f"the old generator fused the names around each line break of {context.key}; now they all count"
        context.warn_if_legacy(text.where, message)
    for item in items:
        if "|" in _GROUPED.sub("", item.string):
            message = f"each side of '{item.string}' must match a whole name; the old generator matched the start"
            context.warn_if_legacy(item.where, message, "add .* where more may follow")
    return tuple(name_pattern(item, context) for item in items)


def read_headers(text: Text, context: Context) -> tuple[str, ...]:
    names = [re.sub(r"^<(.*)>$", r"\1", word).replace("\\", "/") for word in read_words(text, context)]
    return tuple(
        absolute_path(name, context.folder) if os.path.isfile(context.folder / name) else name for name in names
    )


def read_paths(text: Text, context: Context) -> tuple[str, ...]:
    return tuple(word.replace("\\", "/") for word in read_words(text, context))


def read_globs(text: Text, context: Context) -> tuple[str, ...]:
    """A glob that starts with * matches anywhere, so it is not tied to the ini's folder."""
    folder = glob.escape(str(context.folder))
    globs = [word.replace("\\", "/") for word in read_words(text, context)]
    return tuple(item if item.startswith("*") else os.path.normpath(os.path.join(folder, item)) for item in globs)


def read_libraries(text: Text, context: Context) -> tuple[str, ...]:
    return tuple(
        absolute_path(word, context.folder) if _LIBRARY_FILE.search(word) else word.removeprefix("-l")
        for word in read_words(text, context)
    )


def _split_names(text: Text, context: Context) -> list[Text]:
    """No name holds a comma, so one between names is taken for the separator that it was meant as."""
    return [
        Text.at(item.where, name)
        for item in split_items(text, context)
        for name in re.split(r"[,\s](?![^{<]*[}>])", item.string)
        if name
    ]

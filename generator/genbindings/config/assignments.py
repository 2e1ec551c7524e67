"""Readers for the keys whose entries pair two names or types."""

from collections.abc import Iterator

from genbindings.config.text import Context, Text
from genbindings.config.values import NAME, NAME_REMEDY
from genbindings.model.settings import Assignment


def read_class_renames(text: Text, context: Context) -> tuple[Assignment, ...]:
    renames = []
    for entry in _split_entries(text, context, separators=", \t\n"):
        old, _, new = entry.string.rpartition("::")
        if not old:
            context.problems.error(entry.where, f"cannot read '{entry.string}' in {context.key}", "write Old::New")
        elif _check_lua_name(new, entry, context):
            renames.append(_assignment(old.removeprefix("::"), new, entry, context))
    return tuple(renames)


def read_templates(text: Text, context: Context) -> tuple[Assignment, ...]:
    instances = []
    for entry in _split_entries(text, context):
        lua, _, cpp = (side.strip() for side in entry.string.partition("="))
        if not cpp:
            remedy = "write LuaName=ns::Template<int>"
            context.problems.error(entry.where, f"cannot read '{entry.string}' in {context.key}", remedy)
        elif _check_lua_name(lua, entry, context):
            instances.append(_assignment(lua, cpp, entry, context))
    return tuple(instances)


def read_converters(text: Text, context: Context) -> tuple[Assignment, ...]:
    converters = []
    for entry in _split_entries(text, context):
        cpp, _, stub = (side.strip() for side in entry.string.partition("="))
        if cpp:
            converters.append(_assignment(cpp, stub or "any", entry, context))
        else:
            remedy = "write ns::Type, or ns::Type=stubType"
            context.problems.error(entry.where, f"cannot read '{entry.string}' in {context.key}", remedy)
    return tuple(converters)


def read_type_names(text: Text, context: Context) -> tuple[Assignment, ...]:
    prefixes = []
    for entry in _split_entries(text, context, separators=", \t\n"):
        namespace, equals, prefix = entry.string.partition("=")
        if not equals:
            context.problems.error(
                entry.where, f"cannot read '{entry.string}' in {context.key}", "write ns::inner=prefix"
            )
        elif not prefix or all(_check_lua_name(part, entry, context) for part in prefix.split(".")):
            prefixes.append(_assignment(namespace.strip(":"), prefix, entry, context))
    return tuple(prefixes)


def _assignment(name: str, value: str, entry: Text, context: Context) -> Assignment:
    return Assignment(name, value, entry.where, warn_unmatched=not context.in_profile)


def _check_lua_name(name: str, entry: Text, context: Context) -> bool:
    if not NAME.fullmatch(name):
        context.problems.error(entry.where, f"'{name}' in {context.key} is not a Lua name", NAME_REMEDY)
        return False
    return True


def _split_entries(text: Text, context: Context, separators: str = ",\n") -> Iterator[Text]:
    """Cuts at the separators that stand outside brackets."""
    start = depth = 0
    for position, character in enumerate(text.string + "\n"):
        if character in "<([{":
            depth += 1
        elif character in ">)]}" and not text.string.endswith("->", 0, position + 1):
            depth -= 1
        elif character in separators and depth == 0:
            if entry := " ".join(text.string[start:position].split()):
                yield Text.at(text.where_at(start), entry)
            start = position + 1
    if depth:
        line = text.string[start:].strip().partition("\n")[0]
        context.problems.error(text.where_at(start), f"the brackets of '{line}' do not pair up", "add the missing one")

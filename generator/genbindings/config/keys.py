"""The table of keys. A new key is a line here and a field of the same name in Settings."""

from collections.abc import Callable
from typing import Any

from genbindings.config import assignments, rules, values
from genbindings.config.text import Context, Text
from genbindings.model.meanings import Meaning
from genbindings.model.settings import ClassList

# A reader that returns a tuple makes a key whose values add up across profiles; any other is overridden.
READERS: dict[str, Callable[[Text, Context], Any]] = {
    "prefix": values.read_prefix,
    "target_namespace": values.read_table_name,
    "headers": values.read_headers,
    "compiler": values.read_program,
    "extra_arguments": values.read_words,
    "cpp_namespace": values.read_cpp_names,
    "bind_from": values.read_globs,
    "sources": values.read_paths,
    "libraries": values.read_libraries,
    "hpp_headers": values.read_words,
    "cpp_headers": values.read_words,
    "macro_judgement": values.read_condition,
    "script_control_cpp": values.read_switch,
    "classes": values.read_patterns,
    "functions": values.read_patterns,
    "enums": values.read_patterns,
    "variables": values.read_patterns,
    "macros": values.read_patterns,
    "skip": rules.read_skips,
    "rename_functions": rules.read_renames,
    "rename_classes": assignments.read_class_renames,
    "remove_prefix": values.read_regex,
    "strip_prefixes": values.read_prefixes,
    "name_style": values.read_name_style,
    "properties": rules.read_members,
    "commands": rules.read_renames,
    "copied_containers": rules.read_selection,
    "ref_counted": rules.read_ref_counts,
    "class_of": rules.read_class_tests,
    "templates": assignments.read_templates,
    "max_instances": values.read_count,
    "converters": assignments.read_converters,
    "sequence_templates": values.read_cpp_names,
    "map_templates": values.read_cpp_names,
    "smart_pointers": values.read_template_names,
    "result_templates": values.read_template_names,
    "lenient_arguments": values.read_switch,
    "old_arguments": values.read_switch,
    "external_names": values.read_switch,
    "void_returns_self": values.read_switch,
    "writable_constants": values.read_switch,
    "flat_names": values.read_switch,
    "keep_class_names": values.read_switch,
    "classes_name_enums": values.read_switch,
    "skip_by_lua_name": values.read_switch,
    "leave_out": values.read_omissions,
    "type_names": assignments.read_type_names,
    "on_open": values.read_cpp_names,
    "on_class": values.read_cpp_names,
    **{kind.value: values.read_patterns for kind in ClassList},
    **{meaning.value: rules.read_meanings for meaning in Meaning},
}

# These add up when a section repeats them, so that the lines which the report suggests can be pasted.
ADDING = frozenset(
    {
        *("headers", "classes", "functions", "enums", "variables", "macros"),
        *("skip", "rename_functions", "rename_classes", "properties", "commands", "copied_containers"),
        *("ref_counted", "class_of", "templates", "converters"),
        *("sequence_templates", "map_templates", "smart_pointers", "result_templates"),
        *(kind.value for kind in (*ClassList, *Meaning)),
    }
)

PROFILE = "profile"
LAST_RULE_WINS = "last_rule_wins"
WINDOWS_ARGUMENTS = "win32_clang_flags"

# The old generator's files carry these, but they never reached Lua.
IGNORED = frozenset({"field", "replace_headers", "events", "name", "base_objects", "rename", "classes_have_type_info"})

# The old generator refused a section without these, so a section that has them all was written for it.
LEGACY_REQUIRED = frozenset(
    {"skip", "rename_functions", "rename_classes", "remove_prefix", "abstract_classes", "classes_have_no_parents"}
)

KNOWN = frozenset({*READERS, PROFILE, LAST_RULE_WINS, WINDOWS_ARGUMENTS, *IGNORED})

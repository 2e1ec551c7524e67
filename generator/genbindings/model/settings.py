"""One module's resolved settings: an ini section with its profile, variables and flags applied."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

from genbindings.model.meanings import Meaning
from genbindings.model.sources import SourceSet


@dataclass(frozen=True)
class Pattern:
    """A list item. `regex` is tested with `fullmatch`; a start-anchored item is compiled with a trailing `.*`."""

    text: str
    regex: re.Pattern[str]
    where: str  # "file:line"
    warn_unmatched: bool = True  # off for a profile's items

    def matches(self, *names: str) -> bool:
        return any(self.regex.fullmatch(name) for name in names)


@dataclass(frozen=True)
class Rule:
    """One item of `Scope::[member:target:argument]` or `Scope::[member=argument]`."""

    scope: Pattern  # a class or namespace, plain or qualified; "" (written `::[f]`) is any namespace, `*` is any scope
    member: Pattern | None  # None for `[*]`, the scope itself
    target: Pattern | None = None  # a parameter's name, `@2` for its position, `return` or `self`
    argument: str = ""


@dataclass(frozen=True)
class Assignment:
    """An entry `name=value` whose sides are plain text."""

    name: str
    value: str
    where: str
    warn_unmatched: bool = True


class ClassList(Enum):
    """Keys that list classes or enums by pattern. The value is the ini key."""

    ABSTRACT = "abstract_classes"
    NO_PARENTS = "classes_have_no_parents"
    SKIPPED_BASE = "base_classes_to_skip"
    SUBCLASSABLE = "classes_need_extend"
    EXTENSIBLE = "extensible_classes"
    TABLE = "table_classes"
    HANDLE = "handle_classes"
    LIGHT = "light_classes"
    HEAP = "heap_classes"
    COMPONENT = "component_classes"
    TRACKED = "tracked_classes"  # the host owns these and reports their deaths
    OPEN_ENUMS = "open_enums"


class Omission(Enum):
    """A kind of declaration that `leave_out` names. The value is the word in the ini."""

    STRUCTS = "structs"
    NESTED_TYPES = "nested_types"
    FIELDS = "fields"
    OPERATORS = "operators"
    DEPRECATED = "deprecated"
    OVERRIDES = "overrides"
    IMPLICIT_CONSTRUCTORS = "implicit_constructors"
    TEMPLATES = "templates"
    UNSELECTED_MEMBERS = "unselected_members"


class NameStyle(Enum):
    """The value is the word in the ini."""

    SNAKE = "snake_case"
    CAMEL = "camelCase"
    PASCAL = "PascalCase"


@dataclass(frozen=True)
class RefCount:
    """An entry of `ref_counted`: `Class::[retain release]`, then optionally `count=method` and `starts=1`."""

    scope: Pattern
    retain: str
    release: str
    count: str = ""
    starts_at_one: bool = False
    hand_over: str = ""  # `Class::[hand_over=method]`: Lua holds no count, and gives a new object to this method


@dataclass(frozen=True)
class ClassTest:
    """An entry of `class_of`: `Root::[ofObject ofClass]`, or `Root::[cast=function]`."""

    scope: Pattern
    of_object: str = ""  # a method, whose result equals that of the object's class's `of_class`
    of_class: str = ""
    cast: str = ""  # a function template that gives null for an object of another class


@dataclass(frozen=True)
class Settings:
    ini: Path
    section: str
    prefix: str
    name: str  # base name of the output files
    headers: tuple[str, ...]  # an absolute path when found on disk, else a name for the include path
    output_dir: Path = Path("generated")
    key_lines: Mapping[str, str] = field(default_factory=dict)  # key to "file:line"
    target_namespace: str = ""
    compiler: str = "c++"  # asked for its standard library and system folders
    libclang: Path | None = None
    has_exceptions: bool = True  # the bound code is compiled with them, so an error may unwind its frames
    extra_arguments: tuple[str, ...] = ()  # relative paths in them start at the ini's folder
    cpp_namespace: tuple[str, ...] = ()
    bind_from: tuple[str, ...] = ()  # globs over absolute paths; a relative one was joined to the ini's folder
    sources: tuple[str, ...] = ()  # globs from the ini's folder; `!` before one leaves its files out
    source_set: SourceSet = field(default_factory=SourceSet)  # what they and the build name
    libraries: tuple[str, ...] = ()  # names as for -l, or absolute paths
    hpp_headers: tuple[str, ...] = ()
    cpp_headers: tuple[str, ...] = ()
    macro_judgement: str = ""
    script_control_cpp: bool = False  # the old generator's switch: Lua's collector deletes what `new` makes
    parts: int = 0  # exactly this many NAME_part*.cpp files; 0 lets the module's size decide
    lenient_arguments: bool = False
    old_arguments: bool = False  # nil and numeric strings choose and convert as with the old generator
    external_names: bool = False  # `lua_<prefix>_<Class>_<method>` exist
    void_returns_self: bool = False
    writable_constants: bool = False

    classes: tuple[Pattern, ...] = ()
    functions: tuple[Pattern, ...] = ()
    enums: tuple[Pattern, ...] = ()
    variables: tuple[Pattern, ...] = ()
    macros: tuple[Pattern, ...] = ()
    skip: tuple[Rule, ...] = ()  # members are anchored at the start only
    class_lists: Mapping[ClassList, tuple[Pattern, ...]] = field(default_factory=dict)

    rename_functions: tuple[Rule, ...] = ()  # the member is literal text, so `operator+==add` works
    rename_classes: tuple[Assignment, ...] = ()  # `Old::New`; Old may be qualified
    remove_prefix: re.Pattern[str] | None = None
    strip_prefixes: tuple[str, ...] = ()
    name_style: NameStyle | None = None
    properties: tuple[Rule, ...] = ()
    commands: tuple[Rule, ...] = ()  # the member is literal text

    meanings: Mapping[Meaning, tuple[Rule, ...]] = field(default_factory=dict)
    copied_containers: tuple[Rule, ...] = ()  # the last that matches counts, and the argument "no" means not
    ref_counted: tuple[RefCount, ...] = ()
    class_of: tuple[ClassTest, ...] = ()
    templates: tuple[Assignment, ...] = ()  # `LuaName=ns::Template<int, 3>`, for classes and functions
    max_instances: int = 64  # of each function template
    converters: tuple[Assignment, ...] = ()  # `Json::Value=table|string`: a C++ type and its stub type
    sequence_templates: tuple[str, ...] = ()  # qualified template names
    map_templates: tuple[str, ...] = ()
    smart_pointers: tuple[Pattern, ...] = ()
    result_templates: tuple[Pattern, ...] = ()

    leave_out: frozenset[Omission] = frozenset()
    flat_names: bool = False  # classes stand directly in the module's table, and `cpp_namespace` selects
    keep_class_names: bool = False  # `rename_classes` and `remove_prefix` have no effect
    classes_name_enums: bool = False  # an item of `classes` that is exactly an enum's name selects it
    skip_by_lua_name: bool = False  # `skip` does not see the C++ name of a renamed function
    type_names: tuple[Assignment, ...] = ()  # `ns::ui=nsui`: a C++ namespace, and the prefix of its type names
    on_open: tuple[str, ...] = ()  # C++ functions that get the lua_State once the module is open
    on_class: tuple[str, ...] = ()  # function templates that get each selected class before that

    def where(self, key: str) -> str:
        return self.key_lines.get(key, str(self.ini))

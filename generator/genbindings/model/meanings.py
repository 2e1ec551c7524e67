"""The table of rules. A new rule is one row, and the line in annotate.h that a test asks for."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Self

from genbindings.model.effects import Evidence


class About(Enum):
    """What a rule without a target is about."""

    ALL = auto()  # the result and each parameter
    FUNCTION = auto()  # the function as a whole, which is filed under its result
    OBJECT = auto()  # a method's own object, or a free function's parameters
    PARAMETERS = auto()  # those, or a method's own object if it has none


class Takes(Enum):
    """A rule's valid arguments, as a regex. Each may be left out."""

    NOTHING = ""
    LENGTH = r"\w+|@\d+"  # a parameter, method, field or count
    PARAMETER = r"[^\W\d]\w*|@\d+"
    LATEST = "latest|all"
    FUNCTION = r"(::)?\w+(::\w+)*"
    TAG = r"\w+ ?== ?[-\w:]+( ?\| ?[-\w:]+)*"

    @property
    def remedy(self) -> str:
        return {
            Takes.NOTHING: "it takes no argument, so remove that",
            Takes.LENGTH: "give a count, or the name of the parameter, method or field that has the length",
            Takes.FUNCTION: "give the name of the function that frees the result",
            Takes.TAG: "give the field that tells the members apart and its values, as in type==Click|Drag",
            Takes.PARAMETER: "give a parameter's name, or its position as in @2",
        }.get(self, f"write {' or '.join(map(repr, self.value.split('|')))}, or nothing")


class Meaning(Enum):
    """What a rule or its annotation says about a signature. The value is the ini key."""

    macro: str
    about: About
    takes: Takes
    group: str  # the ini's rule overrules the annotations of its group

    def __new__(
        cls, key: str, macro: str, about: About = About.ALL, takes: Takes = Takes.NOTHING, group: str = ""
    ) -> Self:
        row = object.__new__(cls)
        row._value_, row.macro, row.about, row.takes, row.group = key, macro, about, takes, group or key
        return row

    OUT = "out", "GB_OUT", About.ALL, Takes.NOTHING, "direction"
    INOUT = "inout", "GB_INOUT", About.ALL, Takes.NOTHING, "direction"
    ARRAY = "arrays", "GB_ARRAY", About.ALL, Takes.LENGTH, "pointee"
    BYTES = "bytes", "GB_BYTES", About.ALL, Takes.LENGTH, "pointee"
    LIGHT = "light_pointers", "GB_LIGHT", About.ALL, Takes.NOTHING, "pointee"
    STACKED = "stack_results", "GB_STACK_RESULT", About.FUNCTION
    C_CALLBACK = "c_callbacks", "GB_CALLBACK", About.ALL, Takes.PARAMETER
    PRINTF = "printf_like", "GB_PRINTF", About.FUNCTION
    TAKES = "takes_ownership", "GB_TAKES_OWNERSHIP"
    GIVES = "gives_ownership", "GB_GIVES_OWNERSHIP", About.FUNCTION, Takes.FUNCTION
    DESTROYS = "destroys", "GB_DESTROYS", About.OBJECT
    VIEW = "views", "GB_VIEW", About.FUNCTION
    KEEP = "keep", "GB_KEEP", About.ALL, Takes.LATEST, "keeping"
    NO_KEEP = "no_keep", "GB_NO_KEEP", About.ALL, Takes.NOTHING, "keeping"
    RELEASES = "releases", "GB_RELEASES", About.PARAMETERS
    NOT_NULL = "not_null", "GB_NOT_NULL", About.ALL, Takes.NOTHING, "null"
    NULLABLE = "nullable", "GB_NULLABLE", About.ALL, Takes.NOTHING, "null"
    UNBOUNDED = "unbounded", "GB_UNBOUNDED"
    UNION = "union_members", "GB_UNION_MEMBER", About.FUNCTION, Takes.TAG
    NO_UNWIND = "no_unwind", "GB_NO_UNWIND", About.FUNCTION
    SIZE = "object_sizes", "GB_OBJECT_SIZE", About.FUNCTION
    COMPONENT = "component_functions", "GB_COMPONENT_FUNCTION", About.FUNCTION
    AWAIT = "await", "GB_AWAIT", About.FUNCTION


@dataclass(frozen=True)
class Saying:
    evidence: Evidence
    argument: str = ""


Meanings = Mapping[Meaning, Saying]


class Said(dict[int, Meanings]):
    """What is said about each parameter (by index), the RESULT or a variable's value, and SELF."""

    def __missing__(self, subject: int) -> Meanings:
        return {}

    def add(self, subject: int, meaning: Meaning, saying: Saying) -> None:
        self[subject] = {**self[subject], meaning: saying}


def argument_of(meanings: Meanings, *wanted: Meaning) -> str:
    return next(filter(None, (meanings[one].argument for one in wanted if one in meanings)), "")


def length_in(meanings: Meanings) -> str:
    return argument_of(meanings, Meaning.ARRAY, Meaning.BYTES)

"""What the stub templates print. A block stands alone, so it may go to any of a module's files."""

from dataclasses import dataclass, field

from genbindings.emit.luals.hover import Hover


@dataclass(frozen=True)
class Member:
    name: str
    hover: Hover


@dataclass(frozen=True)
class DeclaredField(Member):
    """A `---@field` line."""

    declaration: str


@dataclass(frozen=True)
class AssignedField(Member):
    """An assignment. Unlike a `---@field`, it can be deprecated, and a table literal may leave it out."""

    type: str
    value: str


@dataclass(frozen=True)
class Overload(Member):
    colon: bool
    arguments: str
    parameters: tuple[str, ...]  # each follows `@param`
    results: tuple[str, ...]  # each follows `@return`
    colon_form: str  # of a static: its type when called with a colon
    awaits: bool
    nodiscard: bool


@dataclass(frozen=True)
class Local:
    """A variable that reopens a LuaLS class, so that members can be added to it."""

    name: str
    type_name: str


@dataclass(frozen=True)
class ClassBlock:
    """A `---@class`, and the variable that defines its members. With neither name nor variable, they are globals."""

    type_name: str
    variable: str = ""
    local: Local | None = None  # declared first, when `variable` is a field of it
    is_local: bool = False
    hover: Hover = field(default_factory=Hover)
    bases: tuple[str, ...] = ()
    calls: tuple[str, ...] = ()  # each follows `@overload`
    operators: tuple[str, ...] = ()  # each follows `@operator`
    fields: tuple[DeclaredField, ...] = ()
    values: tuple[AssignedField, ...] = ()
    functions: tuple[Overload, ...] = ()


@dataclass(frozen=True)
class EnumBlock:
    """An enum's type: any integer but another enum's, with the constants that completion offers."""

    type_name: str
    suggestions: tuple[str, ...]


Block = ClassBlock | EnumBlock

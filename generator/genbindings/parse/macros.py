"""Finds the macros that `macros` selects, and asks the compiler which of them are constants."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from genbindings.model.declarations import Location, Variable
from genbindings.model.settings import Pattern
from genbindings.model.type_queries import is_integer
from genbindings.model.types import EnumType, RecordType, Type, Unsupported
from genbindings.parse.cursors import Cursor
from genbindings.parse.files import Files
from genbindings.parse.native import clang
from genbindings.parse.probes import Probes
from genbindings.parse.types import Types

_COMMENT = r"//(?:\\\n|[^\n])*|/\*.*?\*/"
_LITERAL = r""" "(?:\\.|[^"\\\n])*" | (?<!\w)'(?:\\.|[^'\\\n])+' """
_DEFINITION = re.compile(
    rf"(?P<comment>{_COMMENT}) | {_LITERAL} |"
    rf"^[ \t]*\#[ \t]*define[ \t]+(?P<name>\w+)(?P<body>(?:{_COMMENT}|{_LITERAL}|\\\n|[^\n])*)",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
_NOT_CODE = re.compile(rf"(?P<comment>{_COMMENT}) | {_LITERAL}", re.DOTALL | re.VERBOSE)


@dataclass(frozen=True)
class _Macro:
    name: str
    code: str  # without comments and the contents of literals
    comment: str
    location: Location
    counts: bool

    def is_whole(self) -> bool:
        """One that is not might derail the questions after it."""
        return ";" not in self.code and all(self.code.count(a) == self.code.count(b) for a, b in ("()", "[]", "{}"))


class Macros:
    """`constants` is filled as the probes run. `on_type` hears of each one's type at once."""

    def __init__(self, types: Types, probes: Probes, on_type: Callable[[Type], None]) -> None:
        self._types = types
        self._probes = probes
        self._on_type = on_type
        self.constants: dict[str, Variable] = {}

    def ask(self, patterns: Sequence[Pattern], headers: Iterable[Path], files: Files) -> None:
        found = [macro for path in headers if path.is_file() for macro in _defined_in(path, files)]
        partial_ones = _not_whole(found)
        chosen = {one.name: one for one in found if one.counts and any(each.matches(one.name) for each in patterns)}
        for name, macro in chosen.items():
            if macro.code.startswith("("):
                self._refuse(macro, "a macro with parameters")
            elif name in partial_ones:
                self._refuse(macro, "no constant")
            elif macro.code.strip():
                self._refuse(macro, "no constant")  # until the compiler says otherwise
                self._probes.ask_variable(
                    f"constexpr auto @ = {name};", partial(self._accept, macro), partial(self._retry, macro)
                )

    def _retry(self, macro: _Macro, message: str) -> None:
        """A class need not have a constexpr constructor."""

        def accept_object(answer: Cursor) -> None:
            if isinstance(self._types.convert(answer.type().canonical()), RecordType):
                self._accept(macro, answer)

        if f"undeclared identifier '{macro.name}'" in message:  # under an #if that is false
            del self.constants[macro.name]
        elif "constant expression" in message or "literal" in message:
            line = f"static_assert(!__is_reference(decltype(({macro.name})))); const auto @ = {macro.name};"
            self._probes.ask_variable(line, accept_object)

    def _refuse(self, macro: _Macro, what: str) -> None:
        self._add(macro, Unsupported(spelling="", display=macro.name, what=what), None)

    def _accept(self, macro: _Macro, answer: Cursor) -> None:
        cpp_type, value = self._types.convert(answer.type().canonical()), None
        if (is_integer(cpp_type) or isinstance(cpp_type, EnumType)) and (result := clang.Cursor_Evaluate(answer)):
            value = clang.EvalResult_getAsLongLong(result)
            clang.EvalResult_dispose(result)
        self._add(macro, replace(cpp_type, const=True), value)
        self._on_type(cpp_type)

    def _add(self, macro: _Macro, cpp_type: Type, value: int | None) -> None:
        name, location = macro.name, macro.location
        self.constants[name] = Variable(
            name=name,
            location=location,
            comment=macro.comment,
            type=cpp_type,
            expression=name,
            is_macro=True,
            value=value,
        )


def _defined_in(path: Path, files: Files) -> Iterable[_Macro]:
    text, counts = files.decode(path.read_bytes(), path), files.covers(path)
    start, line, position, above = files.location(str(path), 1), 1, 0, None
    for found in _DEFINITION.finditer(text):
        if found["name"]:
            line, position = line + text.count("\n", position, found.start()), found.start()
            code = _NOT_CODE.sub(lambda part: " " if part["comment"] else "0", found["body"]).replace("\\\n", " ")
            comments = [part["comment"] or "" for part in _NOT_CODE.finditer(found["body"])]
            comments += [above["comment"] or ""] if above and not text[above.end() : found.start()].strip() else []
            comment = next((one for one in comments if re.match(r"/(\*\*|\*!|//|/!)", one)), "")
            yield _Macro(found["name"], code, comment, replace(start, line=line), counts)
        above = found


def _not_whole(macros: Sequence[_Macro]) -> set[str]:
    """With those that use one."""
    names = {one.name for one in macros if not one.is_whole()}
    uses = [(one.name, set(re.findall(r"\w+", one.code))) for one in macros]
    while more := {name for name, used in uses if not used.isdisjoint(names)} - names:
        names |= more
    return names

"""Reads the bodies in a module's headers, and has clang instantiate those of templates."""

from collections.abc import Iterator

from genbindings.model.declarations import Access, Declarations, Function
from genbindings.parse.bodies import UnitBodies, read_bodies
from genbindings.parse.compiler import Compiler
from genbindings.parse.files import Files
from genbindings.parse.instances import call_of

_PRELUDE = "namespace gb_probe { template <class T> T&& value(); }\n"


def read_header_bodies(compiler: Compiler, declarations: Declarations, files: Files) -> list[UnitBodies]:
    written = read_bodies(compiler.unit_with_bodies(), files)
    uses = list(dict.fromkeys(_uses_of_templates(declarations, written)))
    if not uses:
        return [written]
    lines = [f"void gb_use_{number}() {{ {use}; }}" for number, use in enumerate(uses)]
    return [written, read_bodies(compiler.unit_after_headers(_PRELUDE, lines), files, written.functions)]


def symbols_of(declarations: Declarations) -> dict[str, str]:
    records = [record for record in declarations.records.values() if not record.standard]
    members = (function for record in records for function in record.functions)
    functions = {one.key: one.symbol for one in (*members, *declarations.functions)}
    return {record.key: record.symbol for record in records} | functions


def _uses_of_templates(declarations: Declarations, known: UnitBodies) -> Iterator[str]:
    def is_missing(function: Function) -> bool:
        is_callable = function.access is Access.PUBLIC and not (function.deleted or function.is_template)
        return (
            is_callable and function.instantiated and bool(function.callee) and function.symbol not in known.functions
        )

    for record in declarations.records.values():
        missing = list(filter(is_missing, record.functions)) if record.spelling and not record.standard else []
        yield from (call_of(function, record.spelling) for function in missing)
        if missing and record.traits.destructible:
            yield f"using T = {record.spelling}; gb_probe::value<T&>().~T()"
    yield from (call_of(function, "") for function in declarations.functions if is_missing(function))

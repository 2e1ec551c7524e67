"""How declarations are known to people."""

import re
from itertools import count

from genbindings.model.api import Origin
from genbindings.model.declarations import Declaration, Function, FunctionKind, Record

# What joined names could spell, but C++ cannot declare. A lone word is left of a name that has only underscores.
_RESERVED = re.compile(r"\d.*|[^_]*|\w+_(cast|eq)|co_(await|return|yield)|static_assert|thread_local")


def qualified_name(declaration: Declaration) -> str:
    if isinstance(declaration, Record) and declaration.template:
        return declaration.key
    return "::".join([*([declaration.parent] if declaration.parent else declaration.namespaces), declaration.name])


def describe(declaration: Declaration) -> str:
    name = qualified_name(declaration)
    if not isinstance(declaration, Function):
        return name
    is_explicit = declaration.instance_name or declaration.component
    if is_explicit and "<" in declaration.callee and declaration.kind is not FunctionKind.CONSTRUCTOR:
        name += declaration.callee[
            declaration.callee.rindex(declaration.name + "<" * bool(declaration.component)) + len(declaration.name) :
        ]
    parameters = [f"{one.type.display} {one.name}".rstrip() for one in declaration.parameters]
    listed = ", ".join(parameters + ["..."] * declaration.variadic)
    listed = declaration.written_parameters if declaration.is_template else listed
    qualifiers = " const" * declaration.const + f" {declaration.ref_qualifier}".rstrip()
    return f"{name}({listed}){qualifiers}"


def origin_of(declaration: Declaration) -> Origin:
    nodiscard = isinstance(declaration, Function) and declaration.nodiscard
    return Origin(describe(declaration), declaration.location, declaration.comment, declaration.deprecated, nodiscard)


def symbol_of(function: Function) -> str:
    """ "+" for `operator+`, and "" for a function with an ordinary name."""
    found = re.match(r"operator\b\s*(.+)", function.name)
    return found[1] if found else ""


def identifier(text: str) -> str:
    text = text.replace("*", " ptr ").replace("&", " ref ")
    return re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_") or "unnamed"


def unique_identifier(taken: set[str], *parts: str) -> str:
    base = identifier(re.sub(r"[^\0-\x7f]", lambda found: f"u{ord(found[0]):x}", " ".join(parts)))
    base = f"named_{base}" if _RESERVED.fullmatch(base) else base
    name = next(one for n in count(1) if (one := base if n == 1 else f"{base}_{n}") not in taken)
    taken.add(name)
    return name

"""Writes a function's summary as one short line, for tests to compare."""

from genbindings.model.bodies import Certainty, Null
from genbindings.model.effects import RESULT, SELF, STATIC, Term

HOLDERS = {RESULT: "result", SELF: "self", STATIC: "static"}


def place(one):
    return f"{HOLDERS.get(one.holder, one.holder)}.{one.name.rpartition('::')[2] or '?'}"


def flags(fact, *names):
    keys = "".join(f"[{key}]" for key in getattr(fact, "keys", ()))
    return place(fact.place) + keys + "".join(f" {name}" for name in names if getattr(fact, name))


def keeping(facts):
    yield from (f"stored {flags(one, 'replaces', 'repeats', 'owning', 'copied')}" for one in facts.stores)
    yield from (f"removed {flags(one, 'every', 'disowns')}" for one in facts.removals)
    yield from ["unread"] * bool(facts.unread_at)
    yield from [f"deleted {facts.deleted.name.lower()}"] * (facts.deleted is not Certainty.NEVER)


def dotted(steps):
    return ".".join(str(getattr(step, "name", step)) for step in steps)


def formula(one):
    if one.term is Term.FIELD:
        return f"{formula(one.operands[0])}.{dotted(one.operands[1:])}"
    if not one.term.value.isalpha():
        return f"({one.term.value.removeprefix('is').join(map(formula, one.operands))})"
    return {Term.PARAMETER: "@", Term.SIZE: "#"}.get(one.term, "") + dotted(one.operands)


def index(subscript):
    parts = (subscript.length, dotted(subscript.route), subscript.size_method)
    conditions = (f"if {formula(one)}" for one in subscript.conditions)
    return " ".join(["position" if subscript.or_end else "index", *map(str, filter(None, parts)), *conditions])


def parting(one):
    via = f" via {one.via.name}" if one.via else "".join(f" and {member.name}" for member in one.members[1:])
    via += " inexact" * (not one.is_exact) + " unsteady" * (not one.is_steady)
    return f"rechecks {place(one.place)}{via}" + f" for {HOLDERS.get(one.subject, one.subject)}" * (
        one.subject is not None
    )


def route(one):
    key = f"[{one.key}]" * (one.key is not None)
    return dotted([HOLDERS.get(one.holder, one.holder), *(name.rpartition("::")[2] for name in one.members)]) + key


def checks(facts):
    yield from map(index, facts.subscripts)
    yield from [f"key of {dotted(facts.looked_up.route)}"] if facts.looked_up else ()
    yield from (f"length of {pointer}" for pointer in facts.length_of)
    yield from ["format"] * bool(facts.format_at)


def null(facts):
    return [facts.null.name.lower()] * (facts.null is not Null.UNKNOWN)


def by_parameter(summary, words):
    named = (*enumerate(summary.parameters), ("this", summary.this))
    return [f"{name} {word}" for name, facts in named for word in words(facts)]


SUBJECTS = {
    "keeping": lambda summary: by_parameter(summary, keeping) + [f"clears {flags(one)}" for one in summary.clearings],
    "null": lambda summary: by_parameter(summary, null),
    "checks": lambda summary: [
        *by_parameter(summary, checks),
        *(f"{formula(one.formula)} {index(one)}" for one in summary.reckoned),
        *(formula(one.formula) + " divides" * (not one.formula.is_relation) for one in summary.nonzero),
    ],
    "partings": lambda summary: list(map(parting, summary.partings)),
    "walks": lambda summary: [
        *(f"walks {route(one)}" for one in summary.walks),
        *(f"{'shrinks' if one.removes else 'extends'} {route(one.route)}" for one in summary.resizings),
    ],
    "parts": lambda summary: [
        *["fresh"] * bool(summary.fresh_at),
        *(f"lends {place(one.place)} {one.part.name.lower()}" for one in summary.loans),
        *(f"{one.change.name.lower()} {place(one.place)}" for one in summary.disturbances),
    ],
}


def describe(summary, subjects=tuple(SUBJECTS)):
    return "; ".join(word for subject in subjects for word in SUBJECTS[subject](summary))

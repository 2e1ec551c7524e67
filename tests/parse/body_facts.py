"""Writes a function's summary as one short line, for tests to compare."""

from genbindings.model.bodies import Certainty, Null
from genbindings.model.effects import RESULT, SELF, STATIC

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


def checks(facts):
    if subscript := facts.subscript:
        parts = (
            subscript.length,
            ".".join(str(getattr(step, "name", step)) for step in subscript.route),
            subscript.size_method,
        )
        yield " ".join(["index", *map(str, filter(None, parts))])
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
    "checks": lambda summary: by_parameter(summary, checks),
    "parts": lambda summary: [
        *["fresh"] * bool(summary.fresh_at),
        *(f"lends {place(one.place)} {one.part.name.lower()}" for one in summary.loans),
        *(f"{one.change.name.lower()} {place(one.place)}" for one in summary.disturbances),
    ],
}


def describe(summary, subjects=tuple(SUBJECTS)):
    return "; ".join(word for subject in subjects for word in SUBJECTS[subject](summary))

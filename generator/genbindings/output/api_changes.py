"""Says how the Lua API differs between two reports, so that people know which scripts will break."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from genbindings.model.result import READ_ONLY, SUBCLASSABLE
from genbindings.output.report import Report
from genbindings.output.signatures import Types

_ADDITIONS_SHOWN = 10


@dataclass(frozen=True)
class ApiChanges:
    breaks: tuple[str, ...] = ()
    additions: tuple[str, ...] = ()  # the first few


@dataclass
class _Name:
    """All the overloads behind one Lua name."""

    signatures: set[str] = field(default_factory=set)
    offers: set[str] = field(default_factory=set)
    writable: bool = True


class _Api:
    def __init__(self, report: Report) -> None:
        self.classes = {one.name: one for one in report.classes}
        self.names: dict[str, _Name] = {}
        for entry in report.entries:
            if entry.lua:
                name = self.names.setdefault(entry.lua, _Name())
                name.signatures.add(entry.signature)
                name.offers.update(entry.offers)
                name.writable &= READ_ONLY not in entry.notes
        for outline in report.classes:
            for one in outline.properties:
                self.names[f"{outline.name}.{one.name}"] = _Name({one.type}, writable=one.writable)

    def lineage(self, name: str) -> list[str]:
        """The class, then its bases."""
        found = [name]
        for one in found:
            found += [base for base in self.classes[one].bases if base not in found] if one in self.classes else []
        return found

    def find(self, name: str) -> _Name | None:
        """A member that has moved to a base is still there. A constructor is not inherited."""
        owner, _, member = name.rpartition(".")
        for one in self.lineage(owner) if member != "new" else [owner]:
            if found := self.names.get(f"{one}.{member}"):
                return found
            if one in self.classes and member in self.classes[one].hidden:
                break
        return self.names.get(name)


def describe_changes(before: Report, after: Report) -> ApiChanges:
    old, new = _Api(before), _Api(after)
    types = Types(new.lineage)
    # A class also loses an inherited member by hiding it, or by declaring another of that name.
    hidden = (f"{one.name}.{member}" for one in after.classes for member in one.hidden)
    breaks, added = list(_class_losses(old, new)), []
    for name in sorted({*old.names, *new.names, *hidden}):
        was, now = old.find(name), new.find(name)
        if was and now:
            breaks += _losses(name, was, now, types)
            gained = (one for one in now.signatures - was.signatures if one.startswith("("))
            if len(now.signatures) > len(was.signatures):
                fresh = sorted(one for one in gained if not types.still_serve(one, was.signatures, False))
                added += [f"added   {name}{signature}, an overload" for signature in fresh]
        elif was:
            breaks.append(f"removed {name}")
        elif now:
            added.append(f"added   {name}")
    if len(added) > _ADDITIONS_SHOWN:
        added[_ADDITIONS_SHOWN:] = [f"added   {len(added) - _ADDITIONS_SHOWN} more"]
    breaks.sort(key=lambda line: (line.startswith("changed"), line.endswith("an overload")))
    return ApiChanges(tuple(breaks), tuple(added))


def _class_losses(old: _Api, new: _Api) -> Iterator[str]:
    for name in sorted(old.classes.keys() & new.classes.keys()):
        lost = [f"its base {base}" for base in old.lineage(name) if base not in new.lineage(name)]
        lost += [one for one in old.classes[name].offers if one not in new.classes[name].offers]
        yield from (f"changed {name}: lost {one}" for one in lost)
        if SUBCLASSABLE in old.classes[name].offers:
            required = (one for one in new.classes[name].required if one not in old.classes[name].required)
            yield from (f"changed {name}: a Lua subclass must define {one}" for one in required)


def _losses(name: str, was: _Name, now: _Name, types: Types) -> Iterator[str]:
    missing = sorted(was.signatures - now.signatures)
    lost = [one for one in missing if not types.still_serve(one, now.signatures, was.writable)]
    if lost and (gained := sorted(now.signatures - was.signatures)):
        yield f"changed {name}: {' and '.join(lost)} -> {' and '.join(gained)}"
    elif lost:
        yield from (f"removed {name}{signature}, an overload" for signature in lost)
    else:
        yield from (f"changed {name}: lost {one}" for one in sorted(was.offers - now.offers))
    if was.writable and not now.writable:
        yield f"changed {name}: became read-only"

"""--explain: how a declaration was bound, or why it was not."""

import difflib
import re
from collections.abc import Iterable, Sequence

from genbindings.driver.modules import load_modules
from genbindings.driver.options import Options
from genbindings.driver.workers import Generate, generate_all
from genbindings.errors import Diagnostic, InputError
from genbindings.model.result import ReportEntry
from genbindings.output.report import SUFFIX, read_report
from genbindings.output.stamp import fingerprint, fresh_stamp

_Name = tuple[str, ...]

_TEMPLATE_ARGUMENTS = re.compile(r"<[^<>]*>")
_OPERATOR = re.compile(r"\boperator\b\s*(\(\)|[^(]*)")


def explain(name: str, options: Options, generate: Generate) -> None:
    entries = current_entries(options, generate)
    wanted = _split_name(name)
    found = [entry for entry in entries if any(known[-len(wanted) :] == wanted for known in _names_of(entry))]
    if not found:
        raise InputError(Diagnostic("--explain", f"no declaration '{name}' is selected", _remedy(wanted, entries)))
    print("\n\n".join("\n".join(_describe(entry, entries)) for entry in found))


def current_entries(options: Options, generate: Generate) -> list[ReportEntry]:
    entries: list[ReportEntry] = []
    stale = []
    for settings in load_modules(options, []):
        is_fresh = fresh_stamp(settings, fingerprint(settings, options.reference))
        if is_fresh and (report := read_report(settings.output_dir / (settings.name + SUFFIX))):
            entries += report.entries
        else:
            stale.append(settings)
    return entries + [
        entry for result in generate_all(generate, stale, False, options.jobs) for entry in result.entries
    ]


def _split_name(name: str) -> _Name:
    """`ns::Box<int>::get(int) const` and `ns.Box:get` both give (ns, Box, get)."""
    operator = _OPERATOR.search(name)
    path = name[: operator.start()] if operator else name
    while _TEMPLATE_ARGUMENTS.search(path):
        path = _TEMPLATE_ARGUMENTS.sub("", path)
    parts = re.findall(r"[^\s.:]+", path.partition("(")[0])
    return (*parts, "operator" + operator[1].replace(" ", "")) if operator else tuple(parts)


def _names_of(entry: ReportEntry) -> list[_Name]:
    return [_split_name(name) for name in (entry.cpp, entry.lua) if name]


def _describe(entry: ReportEntry, entries: Iterable[ReportEntry]) -> list[str]:
    lines = [f"{entry.location}: {entry.cpp}"]
    if entry.bound:
        separator = ": " if entry.signature and not entry.signature.startswith("(") else ""
        lines.append(f"  bound as {entry.lua}{separator}{entry.signature}")
    else:
        lines.append(f"  skipped: {entry.reason}")
    lines += [f"  note: {note}" for note in entry.notes]
    lines += [f"  doubt: {doubt.text}; {doubt.fix}" for doubt in entry.doubts]
    lines += [f"  fix: {entry.fix}"] if entry.fix else []
    scope = _split_name(entry.cpp)
    skipped = [other for other in entries if not other.bound and _split_name(other.cpp)[:-1] == scope]
    return lines + [f"  skips {other.cpp}: {other.reason}" for other in skipped]


def _remedy(wanted: _Name, entries: Sequence[ReportEntry]) -> str:
    scope = wanted[:-1]
    for entry in entries:
        if scope and not entry.bound and _split_name(entry.cpp)[-len(scope) :] == scope:
            return f"{entry.cpp} is skipped: {entry.reason}" + (f"; {entry.fix}" if entry.fix else "")
    # Compared without case and separators, and shown as written; where both agree, the C++ spelling stays.
    spellings = {}
    for separator, names in ((".", (entry.lua for entry in entries)), ("::", (entry.cpp for entry in entries))):
        for parts in (_split_name(name)[-len(wanted) :] for name in names):
            spellings[".".join(parts).lower()] = separator.join(parts)
    close = difflib.get_close_matches(".".join(wanted).lower(), spellings, n=3, cutoff=0.7)
    suggestion = f"did you mean {' or '.join(spellings[name] for name in close)}? Otherwise " if close else ""
    return (
        f"{suggestion}check that it is public, that its file is within bind_from, "
        "and that it or its class is listed under classes, functions, enums or variables"
    )

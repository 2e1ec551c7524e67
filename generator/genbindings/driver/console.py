"""Results go to standard output; problems and progress go to standard error."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence

from genbindings.errors import InputError
from genbindings.model.result import ReportEntry

_BLOCKERS_SHOWN = 3


def print_problems(lines: Iterable[str]) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def print_failure(error: InputError | OSError) -> None:
    if isinstance(error, OSError):
        where = error.filename2 or error.filename or "genbindings"
        print_problems([f"{where}: error: {error.strerror or error}; check the path and its permissions"])
    else:
        print_problems([str(error)])


def tally(entries: Sequence[ReportEntry]) -> str:
    """For example "120 bound, 9 skipped (most by void*: 6, varargs: 2)"."""
    bound = sum(entry.bound for entry in entries)
    blockers = Counter(entry.blocker for entry in entries if entry.blocker and not entry.bound)
    ranking = ", ".join(f"{blocker}: {count}" for blocker, count in blockers.most_common(_BLOCKERS_SHOWN))
    return f"{bound} bound, {len(entries) - bound} skipped" + (f" (most by {ranking})" if ranking else "")


def count_files(count: int) -> str:
    return f"{count} file" + ("" if count == 1 else "s")

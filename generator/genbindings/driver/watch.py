"""--watch: runs again whenever an input changes. Polling needs no library, and works on network drives."""

import os
import re
import time
from pathlib import Path
from typing import NoReturn

from genbindings.cache import changed_since, file_states
from genbindings.driver.console import print_failure, print_problems
from genbindings.driver.options import Options
from genbindings.driver.run import run
from genbindings.driver.workers import Generate
from genbindings.errors import InputError

_POLL_SECONDS = 0.2
_RETRY_SECONDS = 2.0


def watch(options: Options, generate: Generate) -> NoReturn:
    watched: set[Path] = set()
    last_failure = None
    while True:
        started = time.time_ns()
        paths_read: list[Path] = []
        try:
            run(options, generate, paths_read)
            watched, last_failure = set(paths_read), None
        except (InputError, OSError) as error:
            watched |= {*paths_read, *_files_blamed(error)}
            if str(error) == last_failure:
                _wait_for_change(watched, started, _RETRY_SECONDS)
                continue
            last_failure = str(error)
            print_failure(error)
        print_problems(["watching for changes; press Ctrl-C to stop"])
        # A failed parse does not tell which headers it read or missed, so the cure may lie in a file we do not know.
        _wait_for_change(watched, started, _RETRY_SECONDS if last_failure else float("inf"))


def _files_blamed(error: InputError | OSError) -> list[Path]:
    places = [problem.where for problem in error.diagnostics] if isinstance(error, InputError) else []
    return [Path(name) for place in places if os.path.isfile(name := re.sub(r"(:\d+)+$", "", place))]


def _wait_for_change(paths: set[Path], since_ns: int, timeout: float) -> None:
    before = file_states(paths)
    deadline = time.monotonic() + timeout
    if not changed_since(before, since_ns):
        while file_states(paths) == before and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
    time.sleep(_POLL_SECONDS)  # lets an editor or a checkout finish writing

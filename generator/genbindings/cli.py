"""The `genbindings` command."""

import io
import sys
from collections.abc import Sequence

from genbindings.driver.dispatch import dispatch
from genbindings.driver.workers import Generate

_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None, generate: Generate | None = None) -> int:
    """Returns the exit code. `generate` stands in for the pipeline."""
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name that the terminal cannot show is no failure
    try:
        return dispatch(arguments, generate)
    except BrokenPipeError:
        sys.stdout = None  # the reader has left, so Python must not try to flush on exit
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED

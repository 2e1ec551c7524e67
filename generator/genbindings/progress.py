"""The line on a terminal that says what a long run is doing."""

import sys


def show_progress(text: str) -> None:
    """Replaces the current line of a terminal. Empty text clears it."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{text[:79]}", end="", file=sys.stderr, flush=True)

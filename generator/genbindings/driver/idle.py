"""Answers a repeated call from memory while none of its files has changed.

Loading the option parser and the ini reader would take several times as long as all of this.
"""

import os
import sys
from collections.abc import Sequence

from genbindings.output import cache


def remember(arguments: Sequence[str], states: cache.FileStates, warnings: list[str], summary: list[str]) -> None:
    cache.store(_key(arguments), [states, warnings, summary])


def answer_from_memory(arguments: Sequence[str]) -> bool:
    match cache.load(_key(arguments)):
        case [dict(states), list(warnings), list(summary)] if cache.file_states(states) == states:
            sys.stderr.writelines(f"{line}\n" for line in warnings)
            sys.stdout.writelines(f"{line}\n" for line in summary)
            return True
    return False


def _key(arguments: Sequence[str]) -> str:
    return repr([__file__, os.getcwd(), *arguments, os.environ.get("PATH"), cache.search_environment()])

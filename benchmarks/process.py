"""Runs a command and says what it cost."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]


class CommandError(Exception):
    pass


class Run(NamedTuple):
    output: str
    seconds: float  # of CPU time, with the command's children
    peak_bytes: int  # of its largest process


def run(command: Command, environment: Mapping[str, str] | None = None) -> Run:
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        try:
            process = subprocess.Popen(words, stdout=output, stderr=errors, env={**os.environ, **(environment or {})})
        except FileNotFoundError:
            raise CommandError(f"{words[0]} is not installed") from None
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            raise CommandError(f"{shlex.join(words)} failed with {process.returncode}:\n{output.read()}{errors.read()}")
        return Run(output.read(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024)

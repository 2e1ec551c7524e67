"""A Makefile rule that tells a build system when to run the generator again."""

import re
from collections.abc import Iterable


def render_depfile(targets: Iterable[str], inputs: Iterable[str]) -> str:
    names = [_escape(path) for path in dict.fromkeys(inputs)]
    rule = " \\\n  ".join([" ".join(map(_escape, targets)) + ":", *names])
    # An empty rule for each input keeps make going after a header is deleted.
    return "\n".join([rule, *(f"{name}:" for name in names)]) + "\n"


def _escape(path: str) -> str:
    return re.sub(r"([ #])", r"\\\1", path).replace("$", "$$")

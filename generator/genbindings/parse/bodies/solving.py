"""Folds callees into their callers, until nothing changes."""

from collections.abc import Mapping, Sequence

from genbindings.model.bodies import Bodies
from genbindings.parse.bodies.code import UnitBodies
from genbindings.parse.files import Files


def summarise(units: Sequence[UnitBodies], complete: bool, symbols: Mapping[str, str], files: Files) -> Bodies:
    """`symbols` maps the keys of the functions and classes that are asked about to their USRs.

    `complete` says that the units show every override. Of two bodies with one USR, the earlier unit's is taken.
    """
    return Bodies()

"""Finds the bodies of a translation unit."""

from collections.abc import Container, Iterable

from genbindings.parse.bodies.code import UnitBodies
from genbindings.parse.cursors import Cursor
from genbindings.parse.files import Files
from genbindings.parse.unit import Unit


def read_bodies(
    unit: Unit, files: Files, skip: Container[str] = frozenset(), roots: Iterable[Cursor] = ()
) -> UnitBodies:
    """Reads the definitions in the main file and in the files that count, `roots`, and all that these call.

    The unit must be parsed with its bodies, and best with `-UNDEBUG`. `skip` is the `contents()` of other units.
    """
    return UnitBodies()

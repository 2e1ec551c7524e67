"""Works out what functions do with their arguments, by reading their bodies."""

from genbindings.parse.bodies.code import UnitBodies
from genbindings.parse.bodies.reading import read_bodies
from genbindings.parse.bodies.solving import Program
from genbindings.parse.bodies.summaries import summarise

__all__ = ["Program", "UnitBodies", "read_bodies", "summarise"]

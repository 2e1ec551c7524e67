"""Solves a module's bodies, and remembers the steps of a large module for the run after an edit."""

import pickle
from collections.abc import Mapping, Sequence

from genbindings import cache
from genbindings.model.bodies import Bodies
from genbindings.model.settings import Settings
from genbindings.parse.bodies import Program, UnitBodies, summarise
from genbindings.parse.bodies.steps import Step
from genbindings.parse.files import Files
from genbindings.parse.shelf import without_collections
from genbindings.resources import PACKAGE_DIR

_WORTH_STORING = 1000  # new steps, which take about as long as writing the record of a whole engine


def recall_steps(settings: Settings) -> Mapping[bytes, Step]:
    with without_collections():
        stored = cache.load_private(*_record(settings))
        return pickle.loads(stored) if stored else {}


def _record(settings: Settings) -> tuple[str, str]:
    """Its key and its version."""
    code = sorted((PACKAGE_DIR / "parse" / "bodies").glob("*.py"))
    return ascii(["steps", settings.ini, settings.section, PACKAGE_DIR]), ascii(cache.file_states(code))


def solve(
    units: Sequence[UnitBodies],
    complete: bool,
    earlier: Mapping[bytes, Step],
    symbols: Mapping[str, str],
    files: Files,
    settings: Settings,
) -> Bodies:
    with without_collections():
        program = Program(units, complete, earlier)
        if len(program.steps.keys() - earlier.keys()) >= _WORTH_STORING:
            cache.store_private(*_record(settings), pickle.dumps(program.steps))
        return summarise(program, symbols, files)

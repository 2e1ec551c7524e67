"""Solves a module's bodies, and remembers the steps of a large module for the run after an edit."""

import gc
import pickle
from collections.abc import Mapping, Sequence

from genbindings import cache
from genbindings.model.bodies import Bodies
from genbindings.model.settings import Settings
from genbindings.parse.bodies import Program, UnitBodies, summarise
from genbindings.parse.files import Files
from genbindings.resources import PACKAGE_DIR

_WORTH_STORING = 1000  # new steps, which take about as long as writing the record of a whole engine


def solve(
    units: Sequence[UnitBodies], complete: bool, symbols: Mapping[str, str], files: Files, settings: Settings
) -> Bodies:
    key = ascii(["steps", settings.ini, settings.section, PACKAGE_DIR])
    version = ascii(cache.file_states(sorted((PACKAGE_DIR / "parse" / "bodies").glob("*.py"))))
    gc.disable()  # it would walk all bodies again and again
    try:
        stored = cache.load_private(key, version)
        earlier = pickle.loads(stored) if stored else {}
        program = Program(units, complete, earlier)
        if len(program.steps.keys() - earlier.keys()) >= _WORTH_STORING:
            cache.store_private(key, version, pickle.dumps(program.steps))
        return summarise(program, symbols, files)
    finally:
        gc.enable()

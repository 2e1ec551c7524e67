"""Builds the samples under sanitizers, once in a process. Tests that use them share one xdist group."""

import atexit
import json
import shutil
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import harness
import pytest

FOLDER = harness.ROOT / "samples"
CHECKED_IN = harness.ROOT / "generated"
HOST = FOLDER / "host/script_host.cpp"
BOX2D_INI = harness.ROOT / "config/libraries/box2d_sample.ini"
ONE_WORKER = pytest.mark.xdist_group("samples")


@dataclass(frozen=True)
class Sample:
    script: str
    sources: str  # a glob
    namespace: str
    libraries: tuple[str, ...] = ()
    without: str = ""  # the source of a neighbour


SAMPLES = {
    "pets": Sample("pets/pets.lua", "pets/*.cpp", "pp", ("-ljsoncpp",)),
    "duel": Sample("duel/duel.lua", "duel/*.cpp", "duel", without="arena_main.cpp"),
    "arena": Sample("duel/arena.lua", "duel/*.cpp", "", without="duel_main.cpp"),
    "cutscene": Sample("cutscene/cutscene.lua", "cutscene/*.cpp", "scene"),
    "box2d": Sample("box2d/box2d.lua", "box2d/*.cpp", "b2", ("-lbox2d",)),
}


@cache
def _scratch():
    folder = tempfile.mkdtemp(prefix="samples-")
    atexit.register(shutil.rmtree, folder)
    return Path(folder)


@cache
def output_of(name):
    """The folder with a sample's generated files."""
    if name != "box2d":
        return CHECKED_IN
    harness.generate(BOX2D_INI, _scratch() / "generated")
    return _scratch() / "generated"


@cache
def _objects(name, toolchain):
    sample, output = SAMPLES[name], output_of(name)
    files = json.loads((output / f"{name}.report.json").read_text(encoding="utf-8"))["files"]
    sources = [output / file for file in files if file.endswith(".cpp")]
    sources += [source for source in sorted(FOLDER.glob(sample.sources)) if source.name != sample.without]
    work = _scratch() / f"{name}-{toolchain.sanitizer}-{toolchain.lua}"
    work.mkdir(exist_ok=True)
    includes = [f"-I{FOLDER}", f"-I{output}", *harness.package_flags("--cflags", "jsoncpp")]
    # As one unit, the standard headers are read once.
    unit = "".join(f'#include "{source}"\n' for source in sources)
    harness.run([*toolchain.command, *harness.WARNINGS, *includes, "-xc++", "-c", "-", "-o", "all.o"], work, input=unit)
    return work / "all.o"


@cache
def program(name, toolchain=harness.DEFAULT, host=HOST):
    objects = _objects(name, toolchain)
    host_object = toolchain.cached_object(host, f"-I{FOLDER}", *harness.WARNINGS)
    return toolchain.link([objects, host_object], objects.with_name(host.stem), *SAMPLES[name].libraries)


def play(name, script=None, **build):
    """Runs a script, by default the sample's own, and returns the finished process."""
    return harness.run([program(name, **build), script or FOLDER / SAMPLES[name].script])

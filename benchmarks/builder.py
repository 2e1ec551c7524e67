"""Builds the Lua modules under test, all with the same compiler and flags."""

import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from benchmarks.process import Run, run

INPUTS = Path(__file__).resolve().parent / "inputs"
GENERATOR = (sys.executable, "-m", "genbindings")
LUA = "lua5.3"

OURS, FLOOR, SWIG = "genbindings", "floor", "SWIG"


class Module(NamedTuple):
    name: str
    search_path: str  # for LUA_CPATH


def generate(ini: Path, folder: Path) -> Run:
    """A full run: with an empty cache folder, no stamp can tell the generator that there is nothing to do."""
    with tempfile.TemporaryDirectory() as cache:
        return run([*GENERATOR, ini, "-o", folder], {"XDG_CACHE_HOME": cache})


def generate_with_swig(interface: Path, source: Path) -> Run:
    source.parent.mkdir(parents=True, exist_ok=True)
    return run(["swig", "-c++", "-lua", "-O", "-squash-bases", "-o", source, interface])


def _is_fresh(target: Path, sources: Iterable[Path]) -> bool:
    return target.exists() and all(
        source.exists() and source.stat().st_mtime_ns <= target.stat().st_mtime_ns for source in sources
    )


def _dependencies(object_file: Path) -> list[Path]:
    depfile = object_file.with_suffix(".d")
    if not depfile.exists():
        return [depfile]
    return [Path(word) for word in depfile.read_text().replace("\\\n", " ").split()[1:]]


class Builder:
    def __init__(self, folder: Path, lua: str = LUA) -> None:
        self.compiler = os.environ.get("CXX", "g++")
        self.home = folder
        self.folder = folder.resolve() / (Path(self.compiler).name + f"-{lua}" * (lua != LUA))
        self.runtime = Path(run([*GENERATOR, "--runtime-dir"]).output.strip())
        lua_flags = run(["pkg-config", "--cflags", lua]).output.split()
        self.flags = ["-std=c++17", "-O2", "-fPIC", *lua_flags, f"-I{self.runtime / 'include'}", f"-I{INPUTS}"]

    def compile(self, source: Path, object_file: Path, *flags: str) -> Run:
        object_file.parent.mkdir(parents=True, exist_ok=True)
        return run([self.compiler, *self.flags, *flags, "-MMD", "-c", source, "-o", object_file])

    def objects(self, sources: Iterable[Path], folder: Path, *flags: str) -> list[Path]:
        """Compiles those that have changed."""
        objects = {folder / f"{source.stem}.o": source for source in sorted(sources)}
        for object_file, source in objects.items():
            if not _is_fresh(object_file, _dependencies(object_file)):
                self.compile(source, object_file, *flags)
        return list(objects)

    def link(self, name: str, objects: Sequence[Path], folder: Path) -> Module:
        folder.mkdir(parents=True, exist_ok=True)
        run([self.compiler, "-shared", *objects, "-o", folder / f"{name}.so"])
        return Module(name, f"{folder}/?.so;{self._probe_folder}/?.so")

    def code_bytes(self, objects: Sequence[Path]) -> int:
        """Code and data as `size` counts them, with what several files instantiate counted once."""
        with tempfile.TemporaryDirectory() as folder:
            run([self.compiler, "-r", "-nostdlib", *objects, "-o", f"{folder}/all.o"])
            text, data = run(["size", f"{folder}/all.o"]).output.splitlines()[1].split()[:2]
        return int(text) + int(data)

    @cached_property
    def runtime_objects(self) -> list[Path]:
        return self.objects(self.runtime.glob("src/*.cpp"), self.folder / "runtime")

    @cached_property
    def workload(self) -> dict[str, Module]:
        """workload.h through each binder."""
        library = self.objects([INPUTS / "workload.cpp"], self.folder)
        floor, swig = self.folder / "floor", self.folder / "swig"
        if not _is_fresh(swig / "wrap.cpp", [INPUTS / "workload.i", INPUTS / "workload.h"]):
            generate_with_swig(INPUTS / "workload.i", swig / "wrap.cpp")
        return {
            FLOOR: self.link("wl", [*self.objects([INPUTS / "floor.cpp"], floor), *library], floor),
            OURS: self._bind("wl", INPUTS / "workload.ini", library),
            SWIG: self.link("wl", [*self.objects([swig / "wrap.cpp"], swig), *library], swig),
        }

    @cached_property
    def shapes(self) -> Module:
        return self._bind("shapes", INPUTS / "shapes.ini", [])

    @cached_property
    def game(self) -> Module:
        return self._bind("game", INPUTS / "game.ini", [])

    def _bind(self, name: str, ini: Path, library: Sequence[Path]) -> Module:
        folder = self.folder / ini.stem
        generate(ini, folder / "generated")
        bindings = self.objects(folder.glob("generated/*.cpp"), folder)
        return self.link(name, [*bindings, *library, *self.runtime_objects], folder)

    @cached_property
    def _probe_folder(self) -> Path:
        folder = self.folder / "probe"
        run([self.compiler, "-shared", *self.objects([INPUTS / "probe.cpp"], folder), "-o", folder / "probe.so"])
        return folder

"""Builds the Lua modules under test, all with the same compiler and flags."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.process import Run, run

ROOT = Path(__file__).resolve().parent.parent
INPUTS = ROOT / "benchmarks" / "inputs"
COMPILER = os.environ.get("CXX", "g++")
GENERATOR = (sys.executable, "-m", "genbindings")
LUA_NAMES = {"lua5.3": "Lua 5.3", "lua5.4": "Lua 5.4", "luajit": "LuaJIT"}  # by program and pkg-config package

OURS, PUBLIC_API, FLOOR, SWIG = "Ours", "Public API", "Floor", "SWIG"


class Module(NamedTuple):
    name: str
    lua: str
    search_path: str  # for LUA_CPATH


def generate_with_swig(interface: Path, source: Path) -> Run:
    source.parent.mkdir(parents=True, exist_ok=True)
    return run(["swig", "-c++", "-lua", "-O", "-squash-bases", "-o", source, interface])


def build_all(jobs: Mapping[str, Callable[[], Module]]) -> dict[str, Module]:
    """Uses every core, so it must not overlap a measurement."""
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return dict(zip(jobs, pool.map(lambda job: job(), jobs.values()), strict=True))


def code_bytes(objects: Sequence[Path]) -> int:
    """Code and data as `size` counts them, with what several files instantiate counted once."""
    with tempfile.TemporaryDirectory() as folder:
        run([COMPILER, "-r", "-nostdlib", *objects, "-o", f"{folder}/all.o"])
        text, data = run(["size", f"{folder}/all.o"]).output.splitlines()[1].split()[:2]
    return int(text) + int(data)


def _is_fresh(target: Path, sources: Iterable[Path]) -> bool:
    return target.exists() and all(
        source.exists() and source.stat().st_mtime_ns <= target.stat().st_mtime_ns for source in sources
    )


def _dependencies(object_file: Path) -> list[Path]:
    depfile = object_file.with_suffix(".d")
    if not depfile.exists():
        return [depfile]
    return [Path(word) for word in depfile.read_text().replace("\\\n", " ").split()[1:]]


@dataclass(frozen=True)
class Builder:
    """One revision of genbindings, built in one way for one Lua."""

    home: Path
    lua: str = "lua5.3"
    public_api: bool = False
    checkout: Path = ROOT

    @property
    def folder(self) -> Path:
        revision = [] if self.checkout == ROOT else [self.checkout.name]
        return self.home / "-".join([Path(COMPILER).name, self.lua, *["public"] * self.public_api, *revision])

    def on(self, lua: str) -> "Builder":
        return replace(self, lua=lua)

    def both_ways(self) -> dict[str, "Builder"]:
        """With the default runtime, and with one that keeps to Lua's public API where the default does not."""
        return {OURS: self} if self.lua == "luajit" else {OURS: self, PUBLIC_API: replace(self, public_api=True)}

    def at_revision(self, revision: str) -> "Builder":
        git = ("git", "-C", ROOT)
        commit = run([*git, "rev-parse", "--verify", "--short=12", f"{revision}^{{commit}}"]).output.strip()
        checkout = self.home / "revisions" / commit
        if not checkout.exists():
            checkout.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=checkout.parent) as scratch:
                run([*git, "archive", "--prefix=tree/", "-o", f"{scratch}/tree.tar", commit])
                run(["tar", "-xf", f"{scratch}/tree.tar", "-C", scratch])
                Path(scratch, "tree").rename(checkout)
        return replace(self, checkout=checkout)

    def generate(self, ini: Path, folder: Path) -> Run:
        """A full run: with an empty cache folder, no stamp can tell the generator that there is nothing to do."""
        with tempfile.TemporaryDirectory() as cache:
            environment = {"XDG_CACHE_HOME": cache, "PYTHONPATH": str(self.checkout / "generator")}
            return run([*GENERATOR, ini, "-o", folder], environment)

    def compile(self, source: Path, object_file: Path, *flags: str) -> Run:
        object_file.parent.mkdir(parents=True, exist_ok=True)
        lua_flags = run(["pkg-config", "--cflags", self.lua]).output.split()
        includes = [*lua_flags, f"-I{self.checkout / 'runtime' / 'include'}", f"-I{INPUTS}"]
        common = ["-std=c++17", "-O2", "-fPIC", *["-DGB_PUBLIC_LUA_API"] * self.public_api, *includes]
        return run([COMPILER, *common, *flags, "-MMD", "-c", source, "-o", object_file])

    def objects(self, sources: Iterable[Path], folder: Path, *flags: str) -> list[Path]:
        """Compiles those that have changed."""
        objects = {folder / f"{source.stem}.o": source for source in sorted(sources)}
        for object_file, source in objects.items():
            if not _is_fresh(object_file, _dependencies(object_file)):
                self.compile(source, object_file, *flags)
        return list(objects)

    def link(self, name: str, objects: Sequence[Path], folder: Path) -> Module:
        run([COMPILER, "-shared", *objects, "-o", folder / f"{name}.so"])
        return Module(name, self.lua, f"{folder}/?.so")

    def runtime_sources(self) -> list[Path]:
        return list(self.checkout.glob("runtime/src/*.cpp"))

    def runtime_objects(self) -> list[Path]:
        return self.objects(self.runtime_sources(), self.folder / "runtime")

    def ours(self, name: str) -> Module:
        """Binds inputs/NAME.h by inputs/NAME.ini."""
        folder = self.folder / name
        self.generate(INPUTS / f"{name}.ini", folder / "generated")
        return self._module(name, folder.glob("generated/*.cpp"), folder, self.runtime_objects())

    def swig(self, name: str) -> Module:
        """Binds inputs/NAME.h by inputs/NAME.i."""
        wrapper = self.folder / f"{name}-swig" / "wrap.cpp"
        if not _is_fresh(wrapper, [INPUTS / f"{name}.i", INPUTS / f"{name}.h"]):
            generate_with_swig(INPUTS / f"{name}.i", wrapper)
        return self._module(name, [wrapper], wrapper.parent)

    def floor(self) -> Module:
        return self._module("workload", [INPUTS / "floor.cpp"], self.folder / "workload-floor")

    def with_probe(self, module: Module) -> Module:
        """Lets the module's scripts require inputs/probe.cpp."""
        probe = self._module("probe", [], self.folder / "probe")
        return module._replace(search_path=f"{module.search_path};{probe.search_path}")

    def _module(self, name: str, bindings: Iterable[Path], folder: Path, runtime: Sequence[Path] = ()) -> Module:
        library = self.objects(INPUTS.glob(f"{name}.cpp"), folder / "library")
        return self.link(name, [*self.objects(bindings, folder), *library, *runtime], folder)

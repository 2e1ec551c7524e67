"""What it costs to generate, compile and load bindings for a large synthetic API."""

import shutil
from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

from benchmarks import measure, synth
from benchmarks.builder import OURS, SWIG, Builder, Module, code_bytes, generate_with_swig
from benchmarks.options import Options
from benchmarks.process import Run
from benchmarks.report import print_table

CLASSES = 50
LOADS = 20  # in each round, since one takes milliseconds
MEGABYTE = 1 << 20

INI = "[synth]\nprefix = synth\nheaders = synth.h\nclasses = C[0-9]+\n"
INTERFACE = '%module synth\n%{\n#include "synth.h"\n%}\n%include <std_string.i>\n%include "synth.h"\n'


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def _total(runs: Iterable[Run]) -> Cost:
    finished = list(runs)
    return Cost(sum(run.seconds for run in finished), max(run.peak_bytes for run in finished))


class Project:
    """A synthetic API, with a folder for each binder's output."""

    def __init__(self, builder: Builder, classes: int) -> None:
        self.builder = builder
        self.folder = builder.folder / f"synth{classes}"
        synth.write(classes, self.folder)
        (self.folder / "synth.ini").write_text(INI)
        (self.folder / "synth.i").write_text(INTERFACE)

    def generate_ours(self) -> Cost:
        shutil.rmtree(self.folder / OURS, ignore_errors=True)
        return _total([self.builder.generate(self.folder / "synth.ini", self.folder / OURS)])

    def generate_swig(self) -> Cost:
        return _total([generate_with_swig(self.folder / "synth.i", self.folder / SWIG / "wrap.cpp")])

    def compile(self, binder: str) -> Cost:
        sources = (self.folder / binder).glob("*.cpp")
        return _total(self.builder.compile(path, path.with_suffix(".o"), f"-I{self.folder}") for path in sources)

    def bindings(self, binder: str) -> list[Path]:
        return list((self.folder / binder).glob("*.o"))

    def objects(self, binder: str) -> list[Path]:
        return [*self.bindings(binder), *(self.builder.runtime_objects() if binder == OURS else [])]

    def link(self, binder: str) -> Module:
        library = self.builder.objects([self.folder / "synth.cpp"], self.folder, "-O0")  # never timed
        return self.builder.link("synth", [*self.objects(binder), *library], self.folder / binder)


def _row(label: str, numerator: float, denominator: float, digits: int) -> list[str]:
    return [label, f"{numerator:,.{digits}f}", f"{denominator:,.{digits}f}", f"{numerator / denominator:.2f}"]


def measure_build(builder: Builder, options: Options) -> None:
    classes, binders, seconds = options.scaled(CLASSES), (OURS, SWIG), attrgetter("seconds")
    project = Project(builder, classes)
    generating = measure.best({OURS: project.generate_ours, SWIG: project.generate_swig}, options.rounds, seconds)
    compiling = measure.best({binder: partial(project.compile, binder) for binder in binders}, options.rounds, seconds)
    loads = {binder: partial(measure.figure, project.link(binder), "load.lua") for binder in binders}
    loading = measure.best(loads, LOADS * options.rounds, float)

    def row(label: str, figure: Callable[[str], float], digits: int) -> list[str]:
        ours, swig = map(figure, binders)
        return [label, f"{ours:,.{digits}f}", f"{swig:,.{digits}f}", f"{ours / swig:.2f}"]

    rows = [
        row("Generation, s", lambda binder: generating[binder].seconds, 2),
        row("Compiling the generated code, s", lambda binder: compiling[binder].seconds, 1),
        row("Peak compiler memory, MB", lambda binder: compiling[binder].peak_bytes / MEGABYTE, 0),
        row("Object code without the runtime, KB", lambda binder: code_bytes(project.bindings(binder)) / 1024, 0),
        row("Object code with the runtime, KB", lambda binder: code_bytes(project.objects(binder)) / 1024, 0),
        row("Loading, ms", lambda binder: loading[binder] * 1000, 2),
    ]
    print_table(f"{classes} classes of {synth.METHODS_PER_CLASS} methods", ["Measure", *binders, "Ratio"], rows)


def measure_runtime(builder: Builder, _: Options) -> None:
    objects = {builder.folder / "runtime" / f"{source.stem}.o": source for source in builder.runtime_sources()}
    cost = _total(builder.compile(source, object_file) for object_file, source in objects.items())
    figures = [f"{cost.seconds:.1f}", f"{code_bytes(list(objects)) / 1024:.0f}"]
    print_table("The runtime, built once", ["Compiling, s", "Object code, KB"], [figures])

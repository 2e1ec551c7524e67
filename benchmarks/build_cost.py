"""What it costs to generate, compile and load bindings for a large synthetic API."""

import shutil
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks import measure, synth
from benchmarks.builder import OURS, SWIG, Builder, Module, generate, generate_with_swig
from benchmarks.options import Options
from benchmarks.process import Run
from benchmarks.report import print_table

CLASSES = 50
GROWTH = 10
MEGABYTE = 1 << 20

INI = "[synth]\nprefix = synth\nheaders = synth.h\nclasses = C[0-9]+\n"
INTERFACE = '%module synth\n%{\n#include "synth.h"\n%}\n%include <std_string.i>\n%include "synth.h"\n'


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int


def _total(runs: Iterable[Run]) -> Cost:
    finished = list(runs)
    return Cost(sum(run.seconds for run in finished), max(run.peak_bytes for run in finished))


def _best(jobs: Mapping[str, Callable[[], Cost]], rounds: int) -> dict[str, Cost]:
    turns = [{label: job() for label, job in jobs.items()} for _ in range(rounds)]
    return {label: min(turn[label] for turn in turns) for label in jobs}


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
        return _total([generate(self.folder / "synth.ini", self.folder / OURS)])

    def generate_swig(self) -> Cost:
        return _total([generate_with_swig(self.folder / "synth.i", self.folder / SWIG / "wrap.cpp")])

    def compile(self, binder: str) -> Cost:
        sources = (self.folder / binder).glob("*.cpp")
        return _total(self.builder.compile(path, path.with_suffix(".o"), f"-I{self.folder}") for path in sources)

    def objects(self, binder: str) -> list[Path]:
        return [*(self.folder / binder).glob("*.o"), *(self.builder.runtime_objects if binder == OURS else [])]

    def link(self, binder: str) -> Module:
        library = self.builder.objects([self.folder / "synth.cpp"], self.folder, "-O0")  # never timed
        return self.builder.link("synth", [*self.objects(binder), *library], self.folder / binder)


def _row(label: str, numerator: float, denominator: float, digits: int) -> list[str]:
    return [label, f"{numerator:,.{digits}f}", f"{denominator:,.{digits}f}", f"{numerator / denominator:.2f}"]


def measure_build(builder: Builder, options: Options) -> None:
    project = Project(builder, CLASSES)
    generating = _best({OURS: project.generate_ours, SWIG: project.generate_swig}, 2 * options.build_rounds)
    compiling = _best({OURS: lambda: project.compile(OURS), SWIG: lambda: project.compile(SWIG)}, options.build_rounds)
    loading = measure.load_seconds({binder: project.link(binder) for binder in (OURS, SWIG)}, options.rounds)
    code = {binder: builder.code_bytes(project.objects(binder)) for binder in (OURS, SWIG)}
    rows = [
        _row("Generation, s", generating[OURS].seconds, generating[SWIG].seconds, 2),
        _row("Compiling the generated code, s", compiling[OURS].seconds, compiling[SWIG].seconds, 1),
        _row(
            "Peak compiler memory, MB", compiling[OURS].peak_bytes / MEGABYTE, compiling[SWIG].peak_bytes / MEGABYTE, 0
        ),
        _row("Object code with the runtime, KB", code[OURS] / 1024, code[SWIG] / 1024, 0),
        _row("Loading, ms", loading[OURS] * 1000, loading[SWIG] * 1000, 2),
    ]
    print_table(f"{CLASSES} classes of {synth.METHODS_PER_CLASS} methods", ["Measure", OURS, SWIG, "Ratio"], rows)


def measure_runtime(builder: Builder, _: Options) -> None:
    objects = {builder.folder / "runtime" / f"{source.stem}.o": source for source in builder.runtime.glob("src/*.cpp")}
    cost = _total(builder.compile(source, object_file) for object_file, source in objects.items())
    figures = [f"{cost.seconds:.1f}", f"{builder.code_bytes(list(objects)) / 1024:.0f}"]
    print_table("The runtime, built once", ["Compiling, s", "Object code, KB"], [figures])


def measure_scaling(builder: Builder, options: Options) -> None:
    projects = {"small": Project(builder, CLASSES), "large": Project(builder, CLASSES * GROWTH)}
    generating = _best({size: project.generate_ours for size, project in projects.items()}, options.build_rounds)
    compiling = {size: project.compile(OURS) for size, project in projects.items()}
    loading = measure.load_seconds({size: project.link(OURS) for size, project in projects.items()}, options.rounds)

    def row(label: str, figure: Callable[[str], float], digits: int) -> list[str]:
        return _row(label, figure("large"), figure("small"), digits)

    rows = [
        row("Generation, s", lambda size: generating[size].seconds, 2),
        row("Peak generator memory, MB", lambda size: generating[size].peak_bytes / MEGABYTE, 0),
        row("Compiling the generated code, s", lambda size: compiling[size].seconds, 1),
        row("Peak compiler memory, MB", lambda size: compiling[size].peak_bytes / MEGABYTE, 0),
        row("Loading, ms", lambda size: loading[size] * 1000, 2),
    ]
    print_table("Ten times the input", ["Measure", f"{CLASSES * GROWTH} classes", f"{CLASSES} classes", "Ratio"], rows)

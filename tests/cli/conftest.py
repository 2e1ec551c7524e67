from pathlib import Path
from typing import NamedTuple

import pytest
import stand_in_pipeline
from genbindings.cli import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class Project:
    """The current folder, with a module `pets` whose header the stand-in pipeline reads."""

    def __init__(self, capsys):
        self._capsys = capsys
        self.add_module("pets", "Pet\nPet::feed(int)\nPet::raw(void*)\n")

    def add_module(self, name, header):
        Path("config").mkdir(exist_ok=True)
        Path(f"config/{name}.ini").write_text(f"[{name}]\nprefix = {name}\nheaders = ../{name}.h\n")
        Path(f"{name}.h").write_text(header)

    def append(self, path, text):
        with Path(path).open("a") as file:
            file.write(text)

    def run(self, *arguments, generate=stand_in_pipeline.generate):
        try:
            code = main(arguments, generate)
        except SystemExit as refusal:
            code = refusal.code
        return Outcome(code, *self._capsys.readouterr())

    @property
    def parses(self):
        """The module and the process id of each parse so far."""
        log = Path("parses.log")
        return [tuple(line.split()) for line in log.read_text().splitlines()] if log.exists() else []

    @property
    def output(self):
        """Each output file's content and identity, which changes when it is written again."""
        files = sorted(path for path in Path("generated").rglob("*") if path.is_file())
        return {str(path.relative_to("generated")): (path.read_bytes(), path.stat().st_ino) for path in files}


@pytest.fixture
def empty_folder(tmp_path, monkeypatch):
    folder = tmp_path / "mon été"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def project(empty_folder, capsys):
    return Project(capsys)

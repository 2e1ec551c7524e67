"""The samples' stubs, against their scripts and against the modules as they load."""

import shutil
from collections import defaultdict
from pathlib import Path

import harness
import luals
import pytest
from sample_programs import FOLDER, ONE_WORKER, SAMPLES, output_of, play

HERE = Path(__file__).parent
MISTAKES = (HERE / "sample_mistakes.lua").read_text()
pytestmark = ONE_WORKER


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workspace")
    for name in SAMPLES:
        shutil.copytree(output_of(name) / "api", folder / "api", dirs_exist_ok=True)
    patrol = tmp_path_factory.mktemp("patrol")
    harness.generate(FOLDER / "patrol/patrol.ini", patrol)
    shutil.copytree(patrol / "api", folder / "api", dirs_exist_ok=True)
    luals.write_files(folder, {script.name: script.read_text() for script in FOLDER.glob("*/*.lua")})
    luals.write_files(folder, {"mistakes.lua": MISTAKES})
    return folder


@pytest.fixture(scope="module")
def findings(workspace):
    return luals.check(workspace)


@pytest.fixture(scope="module")
def editor(workspace):
    with luals.Editor(workspace) as started:
        yield started


def test_the_scripts_and_the_stubs_are_clean(findings):
    assert [each for each in findings if each.file != "mistakes.lua"] == []


def test_mistakes_are_flagged(findings):
    assert luals.surprises(findings, "mistakes.lua", MISTAKES) == []


def test_a_hover_shows_the_headers_comment(editor):
    hover = editor.hover('pp.PetModel("Cinder", pp.Element.Fire):tra$in()')
    assert "From 0 to 1000." in hover and "Whether the pet gained a level." in hover


@pytest.mark.parametrize("name", SAMPLES)
def test_the_stubs_have_exactly_the_modules_names(editor, name, tmp_path):
    root = SAMPLES[name].namespace or "_G"
    (tmp_path / "walk.lua").write_text(f'dofile([[{HERE / "list_names.lua"}]])("{root}")')
    loaded = defaultdict(set)
    for line in play(name, tmp_path / "walk.lua").stdout.splitlines():
        table, member = line.split()
        loaded[table].add(member)
    assert len(loaded) >= 4

    def declared(table):
        if table == "_G":
            return editor.members(name)
        type_name = table.replace("_G", name)
        return editor.completions(f"print({table}.$)") | editor.completions(
            f"---@type {type_name}\nlocal o\nprint(o.$)"
        )

    assert {table: declared(table) for table in loaded} == loaded

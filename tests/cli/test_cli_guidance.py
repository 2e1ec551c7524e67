import json
from pathlib import Path

import pytest
from genbindings.config.load import load_config


@pytest.mark.parametrize("name", ["Pet::feed", "feed", "pets.pet.feed", "pet:feed", "::Pet::feed(int)"])
def test_explain_takes_cpp_and_lua_names(project, name):
    assert (
        project.run("--explain", name).out == "pets.h:2: Pet::feed(int)\n  bound as pets.pet.feed(int)\n  note: kept\n"
    )
    assert not project.output


def test_explain_gives_the_reason_and_the_fix_from_a_fresh_report(project):
    project.run()
    outcome = project.run("--explain", "Pet::raw")
    assert outcome.out == "pets.h:3: Pet::raw(void*)\n  skipped: takes void*\n  fix: light_pointers = x\n"
    assert len(project.parses) == 1


def test_explain_lists_what_a_class_skips(project):
    assert project.run("--explain", "Pet").out.endswith("  skips Pet::raw(void*): takes void*\n")


@pytest.mark.parametrize(
    ("name", "found"),
    [("Box::get", "Box<A<int>>::get()"), ("operator<", "Pet::operator<(Pet)"), ("operator()", "Pet::operator()(int)")],
)
def test_explain_copes_with_templates_and_operators(project, name, found):
    project.append("pets.h", "Box<A<int>>::get()\nPet::operator<(Pet)\nPet::operator<<(int)\nPet::operator()(int)\n")
    lines = project.run("--explain", name).out.splitlines()
    assert [line.split(": ", 1)[1] for line in lines if line.startswith("pets.h")] == [found]


def test_explain_suggests_near_names(project):
    outcome = project.run("--explain", "Pet::fed")
    assert outcome.code == 1
    assert "did you mean Pet::feed" in outcome.err


def test_init_writes_an_ini_that_finds_its_headers(project):
    header = Path("my lib/include/zoo/100% cat-pen.h")
    header.parent.mkdir(parents=True)
    header.touch()
    assert project.run("--init", str(header), "pets.h").code == 0
    config = load_config([Path("config/_100_cat_pen.ini")])
    assert config.modules[0].headers == (str(header.absolute()), str(Path("pets.h").absolute()))
    assert config.modules[0].extra_arguments == ("-std=c++17", "-I../my lib/include", "-I..")
    assert not config.warnings
    assert json.loads(Path(".luarc.json").read_text())["workspace.library"] == ["generated/api"]


def test_init_overwrites_nothing(project):
    Path(".luarc.json").write_text("{}")
    before = Path("config/pets.ini").read_text()
    assert "config/pets.ini: error: exists already" in project.run("--init", "pets.h").err
    assert "kept .luarc.json" in project.run("--init", "pets.h", "-n", "zoo").out
    assert (Path("config/pets.ini").read_text(), Path(".luarc.json").read_text()) == (before, "{}")


def test_init_refuses_a_missing_header(project):
    assert project.run("--init", "nope.h").err.startswith("nope.h: error: no such header")
    assert not Path("config/nope.ini").exists()


def test_the_generated_header_should_not_hide_a_bound_one(project):
    Path("zoo.hpp").touch()
    project.run("--init", "zoo.hpp")
    assert project.run("config/zoo_lua.ini").err == ""
    assert (
        "warning: the generated zoo.hpp has the name of a header" in project.run("config/zoo_lua.ini", "-n", "zoo").err
    )

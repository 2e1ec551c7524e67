import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


def test_a_run_writes_the_files_and_one_line(project):
    project.append("pets.h", "Pet::log(...)\nPet::other(void*)\n")
    summary = "pets: 2 bound, 3 skipped (most by void*: 2, ...: 1); 3 files written to generated\n"
    assert project.run() == (0, summary, "")
    assert list(project.output) == ["pets.cpp", "pets.hpp", "pets.report.json"]


def test_the_report(project):
    project.run("--quiet")
    report = json.loads(Path("generated/pets.report.json").read_text())
    assert (report["format"], report["files"]) == (1, ["pets.cpp", "pets.hpp"])
    assert report["declarations"][1] == {
        "cpp": "Pet::feed(int)",
        "location": "pets.h:2",
        "status": "bound",
        "lua": "pets.pet.feed",
        "signature": "(int)",
        "reason": "",
        "fix": "",
        "notes": ["kept"],
    }
    assert report["declarations"][2]["status"] == "skipped"


def test_the_old_generators_call(project):
    assert project.run("config/pets.ini", "-s", "pets", "-t", "lua", "-o", "a/b", "-n", "lua_pets_auto").code == 0
    assert sorted(os.listdir("a/b")) == ["lua_pets_auto.cpp", "lua_pets_auto.hpp", "lua_pets_auto.report.json"]


def test_reference_reaches_the_pipeline(project):
    project.run()
    project.run("--reference")
    assert "pets.html" in project.output


@pytest.mark.parametrize(
    "call",
    [
        "--nope",
        "-t js",
        "-D NAME",
        "-n a/b",
        "--parts -1",
        "--check --watch",
        "a.ini --init a.h",
        "--check --depfile d",
    ],
)
def test_a_wrong_call_exits_with_2(project, call):
    outcome = project.run(*call.split())
    assert outcome.code == 2
    assert "genbindings: error:" in outcome.err


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("nope.ini", "nope.ini: error: cannot read this file: No such file or directory"),
        ("config", "config: error: cannot read this file: Is a directory"),
        ("-s nope", "no section [nope]; the sections are: pets"),
        ("-D prefix=1", "-D prefix: error: prefix '1' is not a C identifier"),
        ("-o pets.h", "error: Not a directory"),
        ("--libclang nope.so", "nope.so: error: no such file"),
        ("--compile-flags nope.txt", "nope.txt: error: No such file or directory"),
        ("--compile-commands pets.h", "pets.h: error: not a compilation database"),
    ],
)
def test_wrong_input_exits_with_1(project, call, expected):
    outcome = project.run(*call.split())
    assert outcome.code == 1
    assert expected in outcome.err


def test_a_folder_without_an_ini_points_at_init(project):
    Path("config/pets.ini").unlink()
    assert "genbindings --init HEADER" in project.run().err


def test_print_config_opens_no_header(project):
    outcome = project.run("--print-config", "-D", "skip=Pet::[a b]", "--parts", "3")
    (settings,) = json.loads(outcome.out)
    assert (settings["name"], settings["skip"], settings["parts"]) == ("pets", ["Pet::[a]", "Pet::[b]"], 3)
    assert not project.parses


def test_folders_and_version(project):
    assert Path(project.run("--runtime-dir").out.strip(), "include/genbindings/annotate.h").is_file()
    assert Path(project.run("--cmake-dir").out.strip(), "genbindingsConfig.cmake").is_file()
    assert re.fullmatch(r"genbindings \d+\.\d+\.\d+\n", project.run("--version").out)


def test_an_idle_run_imports_little(project):
    project.run()
    command = [sys.executable, "-X", "importtime", "-m", "genbindings"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.stdout.endswith("up to date\n")
    assert not re.search(r"\| +(clang|jinja2|concurrent)", run.stderr)


def test_modules_are_generated_in_other_processes(project):
    project.add_module("duel", "Dice\n")
    outcome = project.run("-j", "2")
    assert [line.split(":")[0] for line in outcome.out.splitlines()] == ["duel", "pets"]
    assert {name for name, process in project.parses if process != str(os.getpid())} == {"duel", "pets"}


def test_progress_shows_on_a_terminal(project, monkeypatch):
    project.add_module("duel", "Dice\n")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    progress = project.run("-j", "2").err
    assert "[0/2] generating duel, pets" in progress
    assert progress.endswith("\r\x1b[K")


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_failures_are_all_shown_and_leave_every_modules_output(project, jobs):
    project.add_module("duel", "Dice\n")
    project.add_module("shop", "Shop\n")
    project.run()
    before = project.output
    for header, line in (("duel.h", "error\n"), ("pets.h", "Cat\n"), ("shop.h", "error\n")):
        project.append(header, line)
    errors = "".join(f"{name}.h:2: error: unknown type; include its header\n" for name in ("duel", "shop"))
    assert project.run("-j", jobs) == (1, "", errors)
    assert project.output == before


def test_a_dead_worker_is_an_error(project):
    project.add_module("duel", "die\n")
    outcome = project.run("-j", "2")
    assert (outcome.code, project.output) == (1, {})
    assert "a worker process died" in outcome.err


def test_two_modules_cannot_have_one_name(project):
    project.add_module("duel", "Dice\n")
    assert "both write x.cpp; -n names one module" in project.run("-n", "x").err
    assert "both write x.cpp; give each its own prefix" in project.run("-D", "prefix=x").err


def test_two_modules_share_a_file_only_if_they_agree_on_it(project):
    project.add_module("duel", "file api/shared.lua same\n")
    project.append("pets.h", "file api/shared.lua same\n")
    assert project.run().code == 0
    Path("pets.h").write_text("file api/shared.lua different\n")
    assert "modules duel and pets both write api/shared.lua" in project.run().err

import errno
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
import stand_in_pipeline
from genbindings.cache import file_states
from genbindings.output import stamp


def test_a_run_with_no_change_does_not_parse_but_still_warns(project):
    project.append("pets.h", "warn\n")
    project.run()
    before = project.output
    assert project.run() == (0, "pets: 2 bound, 1 skipped (most by void*: 1); up to date\n", "pets.h:4: warning: odd\n")
    assert len(project.parses) == 1
    assert project.output == before


def test_another_call_with_the_same_settings_does_not_parse(project):
    project.run()
    assert project.run("-s", "pets").out.endswith("up to date\n")
    assert len(project.parses) == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("config/pets.ini", "classes = Pet\n"),
        ("userconf.ini", "[DEFAULT]\nflags = -DA\n"),
        ("config/more.ini", "[more]\nprefix = more\nheaders = ../pets.h\n"),
        ("config/pets.h", "Nearer\n"),
    ],
)
def test_a_repeated_call_notices_new_and_changed_files(project, path, text):
    Path("config/pets.ini").write_text("[pets]\nprefix = pets\nheaders = pets.h\nextra_arguments = %(flags)s\n")
    Path("config/userconf.ini").write_text("[DEFAULT]\nflags =\n")
    project.run()
    project.append(path, text)
    project.run()
    assert len(project.parses) == 2


def test_a_repeated_call_notices_another_compiler(project, monkeypatch):
    project.run()
    monkeypatch.setenv("CXX", "other++")
    project.run()
    assert len(project.parses) == 2


def test_only_the_changed_module_is_parsed_and_only_changed_files_are_written(project):
    project.add_module("duel", "Dice\n")
    project.run()
    before = project.output
    project.append("pets.h", "Cat\n")
    project.run()
    assert [name for name, _ in project.parses[2:]] == ["pets"]
    assert [name for name in before if project.output[name] != before[name]] == ["pets.cpp", "pets.report.json"]


@pytest.mark.parametrize("call", ["-D classes=A", "--clang-arg=-DX", "--parts 2", "--compiler other++"])
def test_other_settings_parse_again(project, call):
    project.run()
    project.run(*call.split())
    assert len(project.parses) == 2


def test_another_generator_parses_again(project, tmp_path, monkeypatch):
    monkeypatch.setattr(stamp, "PACKAGE_DIR", tmp_path / "package")
    (tmp_path / "package").mkdir()
    (tmp_path / "package/module.cpp.j2").touch()
    project.run()
    (tmp_path / "package/module.cpp.j2").write_text("new")
    project.run()
    assert len(project.parses) == 2


def test_an_edit_that_keeps_size_and_time_is_noticed(project):
    project.run()
    header = Path("pets.h")
    status = header.stat()
    header.write_text(header.read_text().replace("feed", "walk"))
    os.utime(header, ns=(status.st_atime_ns, status.st_mtime_ns))
    project.run()
    assert b"walk" in project.output["pets.cpp"][0]


def test_an_edit_during_the_run_is_not_lost(project):
    def generate_then_edit(settings, *, reference):
        generated = stand_in_pipeline.generate(settings)
        time.sleep(0.05)  # file times lag behind the clock by a tick, which any real parse outlasts
        project.append("pets.h", "Cat\n")
        return generated

    project.run(generate=generate_then_edit)
    project.run()
    assert b"Cat" in project.output["pets.cpp"][0]


def test_deleted_and_edited_output_is_restored(project):
    project.run()
    expected = {name: content for name, (content, _) in project.output.items()}
    for damage in (Path.unlink, lambda path: path.write_text("mine")):
        for name in expected:
            damage(Path("generated", name))
            assert project.run().code == 0
            assert {name: content for name, (content, _) in project.output.items()} == expected


def test_a_cache_that_is_damaged_or_cannot_be_written_costs_only_time(project, tmp_path, monkeypatch):
    project.run()
    for path in (tmp_path / "cache").rglob("*.json"):
        path.write_text("[")
    assert project.run().out.endswith("up to date\n")
    monkeypatch.setenv("XDG_CACHE_HOME", os.path.abspath("pets.h"))
    assert project.run().out.endswith("up to date\n")


def test_output_that_is_no_longer_generated_is_removed_and_nothing_else(project):
    project.add_module("duel", "file api/shared.lua same\n")
    project.append("pets.h", "file api/cat.lua a\nfile api/adopted.lua b\nfile api/shared.lua same\n")
    project.run()
    Path("generated/api/adopted.lua").write_text("mine now")
    Path("generated/pets_manual.cpp").write_text("mine")
    Path("pets.h").write_text("Pet\n")
    assert project.run("config/pets.ini").out.endswith("1 file removed\n")
    assert sorted(os.listdir("generated/api")) == ["adopted.lua", "shared.lua"]
    assert "pets_manual.cpp" in project.output


def test_a_leftover_part_is_removed_even_without_the_report(project):
    project.append("pets.h", "file pets_part1.cpp a\n")
    project.run()
    Path("generated/pets.report.json").write_text("<<<<<<< HEAD")
    Path("pets.h").write_text("Pet\n")
    project.run()
    assert list(project.output) == ["pets.cpp", "pets.hpp", "pets.report.json"]


def test_a_report_cannot_name_files_outside_its_folder(project):
    project.run()
    Path("elsewhere.cpp").write_text(stand_in_pipeline.MARK)
    Path("generated/pets.report.json").write_text(json.dumps({"files": ["../elsewhere.cpp"], "declarations": []}))
    project.run()
    assert Path("elsewhere.cpp").exists()


def test_a_renamed_module_takes_its_old_files_away(project):
    project.run()
    Path("config/pets.ini").write_text("[pets]\nprefix = zoo\nheaders = ../pets.h\n")
    assert project.run().out.startswith("pets: no longer configured; 3 files removed\n")
    assert list(project.output) == ["zoo.cpp", "zoo.hpp", "zoo.report.json"]


def test_modules_from_other_calls_stay(project):
    project.add_module("duel", "Dice\n")
    project.append("config/duel.ini", "[more]\nprefix = more\nheaders = ../duel.h\n")
    for call in ("config/pets.ini -n other", "config/pets.ini", "-s duel", "-s more", "config/pets.ini"):
        project.run(*call.split())
    assert [name for name in project.output if name.endswith(".cpp")] == [
        "duel.cpp",
        "more.cpp",
        "other.cpp",
        "pets.cpp",
    ]


def test_someone_elses_file_is_not_overwritten(project):
    Path("generated").mkdir()
    Path("generated/pets.hpp").write_text("int mine;")
    outcome = project.run()
    assert outcome.code == 1
    assert outcome.err.startswith("generated/pets.hpp: error: will not overwrite a file that genbindings did not write")
    assert list(project.output) == ["pets.hpp"]


def test_the_old_generators_output_is_replaced(project):
    Path("generated").mkdir()
    Path("generated/pets.hpp").write_text("int register_all_pets(lua_State* tolua_S);")
    assert project.run().code == 0


def test_a_full_disk_leaves_the_old_output_whole(project, monkeypatch):
    project.run()
    before = project.output
    project.append("pets.h", "Cat\n")
    write_bytes = Path.write_bytes

    def fail_on_the_report(path, content):
        write_bytes(path, content[:5])
        if "report" in path.name:
            raise OSError(errno.ENOSPC, "No space left on device", str(path))

    monkeypatch.setattr(Path, "write_bytes", fail_on_the_report)
    assert "No space left on device" in project.run().err
    assert project.output == before


def test_check_names_stale_files_and_writes_nothing(project, tmp_path):
    assert "generated/pets.cpp: error: missing; run genbindings without --check" in project.run("--check").err
    assert not Path("generated").exists()
    assert not (tmp_path / "cache").exists()
    project.run("--reference")
    assert project.run("--check", "--reference").code == 0
    before = project.output
    project.append("pets.h", "Cat\n")
    outcome = project.run("--check")
    assert (outcome.code, project.output) == (1, before)
    assert "pets.cpp: error: out of date" in outcome.err
    assert "pets.html: error: no longer generated" in outcome.err


def test_check_accepts_a_fresh_clone_with_crlf(project, tmp_path, monkeypatch):
    project.run()
    monkeypatch.chdir(shutil.copytree(".", tmp_path / "clone"))
    for path in Path("generated").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert project.run("--check").code == 0


def test_a_run_lists_the_changes_to_the_lua_api(project):
    Path("pets.h").write_text("A::gone()\nA::moved(int)\nA::both(int)\nA::both(bool)\nA::same()\n")
    project.run()
    Path("pets.h").write_text("A::fresh()\nA::moved(float)\nA::both(int)\nA::same()\n")
    assert project.run().out.splitlines()[:-1] == [
        "pets: the Lua API changed",
        "  removed pets.a.gone",
        "  removed pets.a.both(bool), an overload",
        "  changed pets.a.moved: (int) -> (float)",
        "  added   pets.a.fresh",
    ]


def test_make_understands_the_depfile(project):
    project.run()
    project.run("--depfile", "deps/pets.d", "--stamp", "deps/pets.stamp")
    Path("Makefile").write_text("deps/pets.stamp:\n\tfalse\ninclude deps/pets.d\n")
    assert subprocess.run(["make", "--question"]).returncode == 0
    for changed in ("pets.h", "config/pets.ini"):
        assert subprocess.run(["make", "--question", "--what-if", os.path.abspath(changed)]).returncode == 1


def test_without_a_stamp_the_depfile_names_the_sources(project):
    project.run("--depfile", "pets.d")
    assert Path("pets.d").read_text().startswith("generated/pets.cpp generated/pets.hpp: \\\n")


def test_fail_on_break_keeps_the_old_output_until_the_break_is_accepted(project):
    assert "no report to compare with" in project.run("--fail-on-break").err
    project.append("pets.h", "Cat\n")
    assert project.run("--fail-on-break").code == 0
    before = project.output
    Path("pets.h").write_text("Pet\nCat\n")
    for _ in range(2):
        outcome = project.run("--fail-on-break", "-q")
        assert (outcome.code, project.output) == (1, before)
        assert "removed pets.pet.feed" in outcome.out
    assert (project.run().code, project.run("--fail-on-break").code) == (0, 0)
    project.append("generated/pets.report.json", "<<<<<<<")
    assert "damaged report" in project.run("--fail-on-break").err


def test_check_takes_the_number_of_parts_from_the_report(project):
    project.run("--parts", "3")
    assert (project.run("--check").code, project.run("--check", "--parts", "2").code) == (0, 1)


def test_a_run_removes_what_a_killed_one_had_staged(project):
    project.run()
    with subprocess.Popen(["true"]) as ended:
        pass
    names = [f".pets.cpp.{ended.pid}.tmp", f".notes.txt.{ended.pid}.tmp", f".pets.cpp.{os.getppid()}.tmp"]
    for name in names:
        Path("generated", name).touch()
    project.run()
    assert [Path("generated", name).exists() for name in names] == [False, True, True]


def test_a_link_that_moves_to_a_twin_is_a_change(project):
    for name in ("Cat", "Dog"):
        Path(name).write_text(name)
    Path("link.h").symlink_to("Cat")
    before = file_states(["link.h"])["link.h"]
    Path("link.h").unlink()
    Path("link.h").symlink_to("Dog")
    assert file_states(["link.h"])["link.h"][2:] != before[2:]  # apart from the times, which may be equal

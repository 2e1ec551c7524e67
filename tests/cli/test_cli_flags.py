import json
from pathlib import Path

import pytest


def resolved(project, *arguments):
    (settings,) = json.loads(project.run("--print-config", *arguments).out)
    return settings


def write_database(*entries):
    Path("build").mkdir()
    rows = [{"directory": str(Path("build").absolute()), **entry} for entry in entries]
    Path("build/compile_commands.json").write_text(json.dumps(rows))


def test_only_the_flags_that_change_a_headers_meaning_are_taken(project, empty_folder):
    command = (
        "ccache sh -I.. -isystem ../third -D A=1 '-DB=\"x y\"' -UC -std=gnu++20 -O2 -Wall -Werror -fno-rtti "
        "-fconcepts-diagnostics-depth=2 -include pch.h -Xclang -include-pch -Xclang x.pch -MF a.d -o a.o -c ../a.cpp"
    )
    write_database({"file": "../a.cpp", "command": command})
    settings = resolved(project, "--compile-commands", "build", "-D", "extra_arguments=-DFIRST")
    assert settings["compiler"] == "sh"
    assert settings["extra_arguments"] == [
        *("-DFIRST", f"-I{empty_folder}", "-isystem", f"{empty_folder}/third", "-DA=1", '-DB="x y"', "-UC"),
        *("-std=gnu++20", "-fno-rtti", "-include", "pch.h"),
    ]


@pytest.mark.parametrize(
    ("loser", "winner"),
    [
        pytest.param(["../tools/pets.cpp"], ["../src/main.cpp", "-I.."], id="sees-the-header"),
        pytest.param(["../main.cpp"], ["../src/pets.cpp", "-I.."], id="namesake"),
        pytest.param(["/far/a.cpp", "-I.."], ["../src/a.cpp", "-I.."], id="nearer"),
        pytest.param(["../pets.c"], ["/far/a.cpp"], id="not-c"),
    ],
)
def test_the_entry_that_fits_the_headers_is_chosen(project, loser, winner):
    write_database(
        {"file": loser[0], "arguments": ["absent++", *loser, "-DLOSER"]},
        {"file": winner[0], "arguments": ["absent++", *winner, "-DWINNER"]},
    )
    settings = resolved(project, "--compile-commands", "build/compile_commands.json")
    assert settings["extra_arguments"][-1] == "-DWINNER"
    assert settings["compiler"] != "absent++"


def test_a_flags_file_has_one_argument_a_line(project, empty_folder):
    Path("flags.txt").write_text('-Imy dir\n\n-DA="b c"\n-Wall\nSHELL:-O3 -D NDEBUG\n')
    expected = [f"-I{empty_folder}/my dir", '-DA="b c"', "-DNDEBUG"]
    assert resolved(project, "--compile-flags", "flags.txt")["extra_arguments"] == expected


def test_clang_arguments_are_not_filtered_and_their_paths_start_here(project, empty_folder):
    settings = resolved(project, "--clang-arg=-Wno-everything", "--clang-arg=-Iinc")
    assert settings["extra_arguments"] == ["-Wno-everything", f"-I{empty_folder}/inc"]

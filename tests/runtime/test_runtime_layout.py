"""The runtime's folders use each other in one direction, which is their order in src/genbindings.cpp."""

import re

import harness

SOURCES = harness.RUNTIME / "src"
FOLDERS = ["core", "convert", "lifetime", "dispatch", "callback", "library"]


def private_includes(file):
    names = re.findall(r'^#include "(?!genbindings/)(.+)"', file.read_text(), re.MULTILINE)
    return [(file.parent / name).resolve() for name in names]


def symbols(folder, tmp_path):
    """What the folder defines for others, and what it needs. Without optimisation, every call leaves a trace."""
    unit = "".join(f'#include "{file}"\n' for file in sorted((SOURCES / folder).glob("*.cpp")))
    compiled = tmp_path / f"{folder}.o"
    command = harness.Toolchain(sanitizer="none").command
    harness.run([*command, *harness.WARNINGS, "-g0", "-O0", "-xc++", "-c", "-", "-o", compiled], input=unit)
    listed = re.findall(r"^\w*\s+(\w) (.+)$", harness.run(["nm", "--demangle", compiled]).stdout, re.MULTILINE)
    return {name for kind, name in listed if kind in "TDBR"}, {name for kind, name in listed if kind == "U"}


def test_one_file_is_the_whole_runtime():
    assert [file.name for file in SOURCES.glob("*.cpp")] == ["genbindings.cpp"]
    included = private_includes(SOURCES / "genbindings.cpp")
    assert sorted(included) == sorted(SOURCES.glob("*/**/*.cpp"))
    assert list(dict.fromkeys(file.parent.name for file in included)) == FOLDERS


def test_a_folder_includes_only_earlier_ones():
    upward = [
        f"{file.relative_to(SOURCES)} includes {header}"
        for position, folder in enumerate(FOLDERS)
        for file in (SOURCES / folder).iterdir()
        for header in private_includes(file)
        if header.parent not in [SOURCES / allowed for allowed in FOLDERS[: position + 1]]
    ]
    assert upward == []


def test_a_folder_links_only_to_earlier_ones(tmp_path):
    available = set()
    for folder in FOLDERS:
        defined, needed = symbols(folder, tmp_path)
        assert defined
        assert {name for name in needed - available if "genbindings::" in name} == set(), f"needed by {folder}/"
        available |= defined


def test_a_header_declares_only_its_own_files_functions():
    declared = {
        header: re.findall(r"^(?!static_assert)[\w\[][^=({\n]*\b(\w+)\([^{};]*;$", header.read_text(), re.MULTILINE)
        for header in SOURCES.glob("*/*.h")
    }
    assert "stateOf" in declared[SOURCES / "dispatch/open_state.h"]
    foreign = [
        f"{header.name}: {name}"
        for header, names in declared.items()
        for name in names
        if not re.search(rf"^[\w\[].*\b{name}\(", header.with_suffix(".cpp").read_text(), re.MULTILINE)
    ]
    assert foreign == []

"""Files written for the old generator: what it misread is read as meant, with a warning."""

import sys

import pytest
from genbindings.config.describe import describe

OLD_STYLE = """\
[DEFAULT]
skip =
rename_functions =
rename_classes = ""
remove_prefix =
abstract_classes =
classes_have_no_parents =
script_control_cpp = yes
field = A::[x]
replace_headers = a.h::b.h
[game]
prefix = game
headers = a.h  b.h
"""


def test_the_old_keys_are_accepted(ini):
    config = ini.load("", head=OLD_STYLE)
    assert config.modules[0].script_control_cpp
    assert config.modules[0].headers == ("a.h", "b.h")
    assert not config.warnings


def test_evaluated_args_is_extra_arguments(ini):
    assert ini.settings("evaluated_args = -DA\n").extra_arguments == ("-DA",)
    assert ini.settings("evaluated_args = -DA\n", definitions=[("extra_arguments", "-DB")]).extra_arguments == ("-DB",)


@pytest.mark.parametrize(("platform", "expected"), [("win32", ("-DA", "-DW")), ("linux", ("-DA",))])
def test_windows_flags_apply_on_windows_only(ini, monkeypatch, platform, expected):
    monkeypatch.setattr(sys, "platform", platform)
    assert ini.settings("extra_arguments = -DA\nwin32_clang_flags = -DW\n").extra_arguments == expected


@pytest.mark.parametrize(
    ("key", "value", "expected", "warning"),
    [
        ("skip", "A::[f],\n  A::[g]", ["A::[f]", "A::[g]"], ":15: warning: A is also listed at game.ini:14"),
        ("skip", "A::[f  g]", ["A::[f]", "A::[g]"], ":14: warning: a stray space in A::[...] is ignored"),
        ("skip", "A::[f ]", ["A::[f]"], ":14: warning: a stray space"),
        ("skip", "A::[f]\n  B::[g]", ["A::[f]", "B::[g]"], ":15: warning: the comma before this entry is missing"),
        ("skip", "A::[f, g]", ["A::[f]", "A::[g]"], ":14: warning: a comma inside the brackets"),
        ("skip", "A::[f], B::[g]", ["A::[f]", "B::[g]"], ":14: warning: this entry applies"),
        ("skip", "\n  A::[f]", ["A::[f]"], ":15: warning: this entry applies"),
        ("skip", "A::[f\n  g]", ["A::[f]", "A::[g]"], ":14: warning: the old generator fused"),
        ("skip", "A::[f],\n  # B::[*],\n  C::[g]", ["A::[f]", "C::[g]"], ":15: warning: this comment is dropped"),
        ("skip", "A::[f],\nB::[g]", ["A::[f]", "B::[g]"], ":15: warning: read as part of the value above"),
        ("skip", "A::[f] g", ["A::[f]"], ":14: warning: 'g' after the ] is ignored"),
        ("classes", "A\n  B", ["A", "B"], ":14: warning: the old generator fused"),
        ("classes", "A|B", ["A|B"], ":14: warning: each side of 'A|B' must match a whole name"),
    ],
)
def test_what_the_old_generator_misread(ini, key, value, expected, warning):
    text = f"{key} = {value}\n"
    assert describe(ini.settings(text, head=OLD_STYLE))[key] == expected
    (given,) = ini.warnings(text, head=OLD_STYLE)
    assert given.startswith("game.ini" + warning)


def test_a_glob_is_read_as_meant(ini):
    config = ini.load("classes = Node*\n")
    assert config.modules[0].classes[0].matches("NodeGrid")
    assert config.warnings[0].remedy == "write Node.*"


def test_a_new_file_hears_nothing_of_good_syntax_that_the_old_generator_lacked(ini):
    assert ini.warnings("classes = A\n  B|C\nskip =\n  A::[f], B::[g\n  h]\n  # why\n  C::[*]\n") == []

from pathlib import Path

from genbindings.config import profiles
from genbindings.model.settings import ClassList


def test_variables_nest_and_ignore_case(ini):
    settings = ini.settings("Root = /sdk\ninc = -I%(root)s/inc\nextra_arguments = %(INC)s -DA=5%% -DB=5%2\n")
    assert settings.extra_arguments == ("-I/sdk/inc", "-DA=5%", "-DB=5%2")


def test_an_unknown_variable_is_reported_at_its_line(ini):
    assert ini.errors("inc = -I%(sdk)s\nextra_arguments = %(inc)s\n") == [
        "game.ini:4: error: unknown variable 'sdk'; set it in the ini, in userconf.ini, or with -D sdk=VALUE"
    ]


def test_an_unknown_variable_is_harmless_where_it_is_not_read(ini):
    text = "unused = %(a)s\nflags = %(b)s\nextra_arguments = %(flags)s\nclasses = %(c)s\n"
    assert ini.settings(text, definitions=[("flags", "-DX"), ("classes", "")]).extra_arguments == ("-DX",)


def test_a_cycle_is_spelled_out(ini):
    assert "(a -> b -> a)" in ini.errors("a = %(b)s\nb = %(a)s\nclasses = %(a)s\n")[0]


def test_precedence_of_variables(ini):
    Path("config").mkdir()
    ini.path = Path("config/game.ini")
    Path("base.ini").write_text("[DEFAULT]\n" + "".join(f"{name} = profile\n" for name in "abcde"))
    Path("config/userconf.ini").write_text("[DEFAULT]\n" + "".join(f"{name} = beside\n" for name in "bcde"))
    Path("userconf.ini").write_text("[DEFAULT]\n" + "".join(f"{name} = current\n" for name in "cde"))
    text = "d = ini\ne = ini\nextra_arguments = %(a)s %(b)s %(c)s %(d)s %(e)s\n"
    settings = ini.settings(text, profiles=["base.ini"], definitions=[("E", "option")])
    assert settings.extra_arguments == ("profile", "beside", "current", "ini", "option")


def test_a_profile_adds_to_lists_and_yields_on_single_values(ini):
    Path("base.ini").write_text("[p]\ntarget_namespace = base\ncompiler = g++\ntable_classes = Vec\nskip = A::[f]\n")
    settings = ini.settings("profile = base.ini\ntarget_namespace = mine\ntable_classes = Rect\n")
    assert (settings.target_namespace, settings.compiler) == ("mine", "g++")
    tables = settings.class_lists[ClassList.TABLE]
    assert [(item.text, item.warn_unmatched) for item in tables] == [("Vec", False), ("Rect", True)]
    assert not settings.skip[0].member.warn_unmatched


def test_a_definition_replaces_the_profiles_items_too(ini):
    Path("base.ini").write_text("[p]\nlibraries = a\n")
    settings = ini.settings("libraries = b\n", profiles=["base.ini"], definitions=[("libraries", "c")])
    assert settings.libraries == ("c",)


def test_shipped_profiles_are_found_by_name_and_may_build_on_each_other(ini, tmp_path, monkeypatch):
    shipped = tmp_path / "shipped"
    shipped.mkdir()
    monkeypatch.setattr(profiles, "PROFILES_DIR", shipped)
    (shipped / "engine.ini").write_text("[p]\nprofile = engine2\nlibraries = one\n")
    (shipped / "engine2.ini").write_text("[p]\nprofile = engine\nlibraries = two\n")
    assert ini.settings("profile = engine2\n", profiles=["engine2"]).libraries == ("one", "two")
    assert ini.errors("", profiles=["enginr"]) == ["--profile: error: no profile 'enginr'; did you mean 'engine'?"]


def test_the_compiler_comes_from_the_key_then_the_environment(ini, monkeypatch):
    monkeypatch.setenv("CXX", "clang++")
    assert ini.settings("").compiler == "clang++"
    assert ini.settings("compiler = g++\n").compiler == "g++"

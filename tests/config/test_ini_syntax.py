from pathlib import Path

import pytest
from genbindings.config.describe import describe
from genbindings.config.load import load_config
from genbindings.errors import InputError

PLAIN = (
    "# pets\n[game]\nprefix = game\nheaders = a.h\n    b.h\nclasses = Pet Skill\nskip = Pet::[a b],\n    Skill::[*]\n"
)


def texts(patterns):
    return [pattern.text for pattern in patterns]


def test_only_prefix_and_headers_are_required(ini):
    settings = ini.settings("")
    assert (settings.prefix, settings.name, settings.headers, settings.compiler) == ("game", "game", ("game.h",), "c++")


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(b"\xef\xbb\xbf" + PLAIN.encode(), id="bom"),
        pytest.param(PLAIN.replace("\n", "\r\n").encode(), id="crlf"),
        pytest.param(PLAIN.replace("    ", "\t").replace(" = ", "\t=\t").encode(), id="tabs"),
        pytest.param(PLAIN.replace("pets", "宠物表").encode("gbk"), id="gbk-comment"),
        pytest.param(PLAIN.replace(" = ", ": ").encode(), id="colons"),
        pytest.param(PLAIN.replace("classes", "Classes").encode(), id="key-case"),
        pytest.param(PLAIN.replace("\n", "\n  ").encode(), id="all-indented"),
        pytest.param(PLAIN.replace("\n", "\n\n").encode(), id="blank-lines"),
        pytest.param(PLAIN.replace("\n", " ; why\n").encode(), id="trailing-comments"),
        pytest.param(PLAIN.replace("\n", "  # why\n").encode(), id="trailing-hashes"),
        pytest.param(PLAIN.replace("= game", '= "game"').replace("Pet Skill", '"Pet Skill"').encode(), id="quotes"),
        pytest.param(PLAIN.replace("\n", "\n# a\n; b\nrem c\n   # d\n").encode(), id="comment-lines"),
        pytest.param(PLAIN.rstrip().encode(), id="no-final-newline"),
    ],
)
def test_the_ways_people_save_a_file_read_alike(ini, saved):
    expected = describe(ini.settings(PLAIN, head=""))
    ini.path.write_bytes(saved)
    config = load_config([ini.path])
    assert describe(config.modules[0]) == expected
    assert not config.warnings


def test_utf16_is_refused_by_name(ini):
    ini.path.write_bytes(PLAIN.encode("utf-16"))
    with pytest.raises(InputError, match=r"game\.ini:1: .*UTF-16.*save it as UTF-8"):
        load_config([ini.path])


def test_each_item_remembers_its_line(ini):
    settings = ini.settings("more = C\nclasses = A\n# between\n  B %(more)s D\n")
    assert [pattern.where for pattern in settings.classes] == ["game.ini:5", "game.ini:7", "game.ini:4", "game.ini:7"]
    assert settings.where("classes") == "game.ini:5"


def test_a_hash_starts_a_condition_but_ends_a_list(ini):
    settings = ini.settings("macro_judgement = #if USE_3D\nclasses = A # not B\n  C\n")
    assert settings.macro_judgement == "#if USE_3D"
    assert texts(settings.classes) == ["A", "C"]


def test_quotes_protect_spaces(ini):
    settings = ini.settings("""extra_arguments = -I"my dir" "-Ia ;b" '-DNAME="x y"' -Ibob's -Iann's C:\\sdk\n""")
    assert settings.extra_arguments == ("-Imy dir", "-Ia ;b", '-DNAME="x y"', "-Ibob's", "-Iann's", "C:\\sdk")


def test_paths_start_at_the_ini(ini, tmp_path):
    folder = tmp_path / "mes [clés]"
    (folder / "config").mkdir(parents=True)
    (folder / "été 1.h").touch()
    ini.path = folder / "config" / "game.ini"
    settings = ini.settings(
        'headers = "../été 1.h" <zlib.h>\nbind_from = ../src/* */zlib.h\nlibraries = z -lm ../libx.a\n',
        head="[game]\nprefix = game\n",
    )
    assert settings.headers == (str(folder / "été 1.h"), "zlib.h")
    assert settings.bind_from == (f"{tmp_path}/mes [[]clés]/src/*", "*/zlib.h")
    assert settings.libraries == ("z", "m", str(folder / "libx.a"))


def test_default_feeds_every_section_and_each_with_headers_is_a_module(ini):
    text = "[DEFAULT]\nclasses = A\n[a]\nprefix = a\nheaders = a.h\n[notes]\nx = 1\n[b]\nprefix = b\nheaders = b.h\n"
    modules = ini.load(text, head="").modules
    assert [(module.section, texts(module.classes)) for module in modules] == [("a", ["A"]), ("b", ["A"])]
    assert ini.settings(text, head="", section="b").prefix == "b"
    assert ini.errors(text, head="", section="c") == ["game.ini: error: no section [c]; the sections are: a, b, notes"]


def test_no_path_means_every_ini_directly_in_config(ini):
    Path("config/deeper").mkdir(parents=True)
    for path in ("config/b.ini", "config/a.ini", "config/deeper/c.ini"):
        Path(path).write_text(f"[m]\nprefix = {Path(path).stem}\nheaders = x.h\n")
    assert [module.prefix for module in load_config().modules] == ["a", "b"]


def test_a_repeated_key_wins_with_a_warning(ini):
    text = "cpp_namespace = a\ncpp_namespace = b\n"
    assert ini.settings(text).cpp_namespace == ("b",)
    assert ini.warnings(text) == [
        "game.ini:5: warning: 'cpp_namespace' replaces its value at game.ini:4; keep one of the two"
    ]


def test_a_repeated_rule_adds_up(ini):
    text = "skip = A::[a]\nopen_enums = E\nskip = A::[b],\n  B::[c]\nskip =\nopen_enums = F\nproperties = %(skip)s\n"
    settings = ini.settings(text)
    assert [(rule.member.text, rule.member.where) for rule in settings.skip] == [
        ("a", "game.ini:4"),
        ("b", "game.ini:6"),
        ("c", "game.ini:7"),
    ]
    assert [rule.member.text for rule in settings.properties] == ["a", "b", "c"]
    assert [texts(patterns) for patterns in settings.class_lists.values()] == [["E", "F"]]
    assert ini.warnings(text) == []


def test_a_repeated_selection_adds_up(ini):
    settings = ini.settings("classes = A\nclasses = B\nheaders = more.h\n")
    assert (texts(settings.classes), settings.headers) == (["A", "B"], ("game.h", "more.h"))


def test_the_cocos_profiles_read_only_the_last_of_a_repeated_rule(ini):
    text = "skip = A::[a]\nskip = B::[b]\nprofile = cocos2d-x\n"
    assert [rule.scope.text for rule in ini.settings(text).skip] == ["B"]
    assert ini.warnings(text) == ["game.ini:5: warning: 'skip' replaces its value at game.ini:4; keep one of the two"]


def test_a_misspelt_key_gets_a_suggestion_unless_it_is_a_variable(ini):
    assert ini.warnings("clases = A\n") == ["game.ini:4: warning: unknown key 'clases'; did you mean 'classes'?"]
    assert ini.warnings("clases = A\nclasses = %(clases)s\nsdk = /opt\n") == []


def test_a_misspelt_required_key_is_named_with_the_error(ini):
    assert "did you mean 'headers'?" in ini.errors("[game]\nprefix = game\nheader = a.h\n", head="")[-1]


def test_a_key_indented_by_mistake_is_pointed_out(ini):
    assert ini.warnings("  classes = A\n") == [
        "game.ini:4: warning: this line is indented, so it continues the value of headers; unindent it to set classes"
    ]


def test_one_run_shows_every_problem(ini):
    errors = ini.errors("[game]\nprefix = 2d\nheaders = a.h\nstray\nclasses = (\nskip = A\n", head="")
    assert sorted(error.split(": ")[0] for error in errors) == ["game.ini:2", "game.ini:4", "game.ini:5", "game.ini:6"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("prefix = a\n", "game.ini:1: error: 'prefix' stands before any section; add a line such as [game] above it"),
        ("[a]\nheaders = a.h\n", "game.ini:1: error: [a] has no prefix; add a line such as: prefix = game"),
        ("[a]\nprefix = a\nheaders =\n", "game.ini:3: error: headers is empty; list the headers to bind"),
        ("[a]\nprefix = a-b\nheaders = a.h\n", "game.ini:2: error: prefix 'a-b' is not a C identifier; use letters"),
        ('[a]\nprefix = a\nheaders = "a.h\n', "game.ini:3: error: a quote in headers is not closed; close it"),
        ("[a\n", "game.ini:1: error: expected 'key = value' or '[section]', found '[a'"),
        ("", "game.ini: error: no section with headers"),
    ],
)
def test_malformed_files(ini, text, expected):
    assert ini.errors(text, head="")[0].startswith(expected)

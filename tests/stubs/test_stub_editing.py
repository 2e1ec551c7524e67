"""What a scripter sees in the editor: completions, hovers and the jump to the header."""

import luals
import pytest
from genbindings.emit.luals import render_stubs
from sample_api import game_api, settings_for

PRELUDE = 'local game, gb = require("game"), require("genbindings")\nlocal node = game.Node()\n'


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return tmp_path_factory.mktemp("my project").resolve()


@pytest.fixture(scope="module")
def editor(project):
    api = game_api(project)
    luals.write_files(project / "generated", render_stubs(api, settings_for(api, project)))
    with luals.Editor(project) as editor:
        yield editor


@pytest.mark.parametrize(
    ("script", "offered", "withheld"),
    [
        ('game.Sprite("a"):$', {"move", "parent", "draw"}, {"length"}),
        ("node.$", {"position", "id"}, {"injected"}),
        ("game.Sprite.$", {"new", "find", "count", "drawn"}, {"position"}),
        ("game.Scene.$", {"move", "find"}, {"new", "reset"}),
        ("gm.$", {"Node", "Point", "render", "gravity", "audio"}, {"Drawable", "Texture"}),
        ("game.Color.$", {"Red", "Green"}, {"Bold"}),
        ("game.paint($)", {"gm.Color.Red", "gm.Color.Green"}, {"gm.Flags.Bold"}),
        ("game.spawn({$})", {"name", "at", "package"}, {"x"}),
        ("local Orc = gb.extend(game.Brain)\nfunction Orc:f() self.$ end", {"level", "damage", "think"}, {"move"}),
        ("local Orc = gb.extend(game.Brain)\nlocal orc = Orc(1)\norc:$", {"damage"}, {"move"}),
    ],
)
def test_completion(editor, script, offered, withheld):
    assert editor.completions(PRELUDE + script) & (offered | withheld) == offered


def test_a_table_has_exactly_its_names(editor):
    assert editor.members("game", "Point") == {"new", "length", "polar", "ZERO"}
    assert editor.members("game", "Node", "State") == {"Idle", "Busy"}
    assert editor.members("game", "audio") == {"mixer"}


def test_hover_describes_each_parameter_and_links_to_the_header(editor, project):
    hover = editor.hover(PRELUDE + "node:mo$ve(1)")
    assert "move(dx: number, dy?: number)" in hover
    assert "Moves the node." in hover
    assert "**Note:** Children follow." in hover
    assert "`dx` — Pixels to the right." in hover
    assert "`dy` — Pixels up, or down when negative." in hover
    assert "@*return* — Whether it moved." in hover
    assert f"game.h:41]({(project / 'include/game.h').as_uri()})" in hover


@pytest.mark.parametrize("script", ["game.awk$ward()", "print(node.i$d)"])
def test_comment_text_stays_text(editor, script):
    hover = editor.hover(PRELUDE + script)
    for text in ("]] and ]=] early, 生命值", "@class Injected", "---@type string", "| a | table |", "a backslash \\"):
        assert text in hover


def test_a_parameter_comment_that_looks_like_a_string_is_kept_whole(editor):
    assert '"first" or "last"' in editor.hover(PRELUDE + "game.awk$ward()")


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("game.ol$d()", "**Deprecated.** Use render."),
        ("print(node.i$d)", "Read-only."),
        ("print(game.Flags.A$ll)", "Value: -1"),
        ("game.Po$int(1, 2)", "A point in the plane."),
        ("gm.Ve$c2(1, 2)", "A point in the plane."),
        ('game.net.Client():g$et("/")', "inside a coroutine"),
    ],
)
def test_hover(editor, script, text):
    assert text in editor.hover(PRELUDE + script)


@pytest.mark.parametrize(
    ("script", "line"), [("node:mo$ve(1)", 41), ("print(node.position.$x)", 12), ("gm.No$de()", 3)]
)
def test_definition_leads_to_the_header(editor, project, script, line):
    assert (project / "include/game.h", line) in editor.definitions(PRELUDE + script)

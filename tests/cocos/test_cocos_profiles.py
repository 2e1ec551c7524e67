"""The shipped profiles, and the keys that exist for them, without compiling anything."""

import json
import subprocess

import harness
import pytest

HEADER = """
namespace ax {
class Object { public: Object* autorelease(); };
using Ref = Object;
class Vec2 { public: float x, y; };
class Node : public Object {
public:
    enum Kind { PLAIN };
    class Iterator { public: void next(); };
    Node();
    void moveTo(const Vec2& where);
    void end();
    void getAlpha();
    void getBeta();
    virtual void clear();
protected:
    virtual void layOut();
};
class Sprite : public Node {
public:
    using Node::moveTo;
    void clear() override;
    void layOut() override;
};
class Outer { public: class Inner { public: void run(); }; };
namespace ui { class Node { public: void other(); }; }
}
"""
INI = """[engine]
prefix = engine
target_namespace = ax
headers = engine.h
classes = Object Node Sprite Iterator Inner
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "engine.h").write_text(HEADER)
    return tmp_path


def bound_names(project, extra=""):
    (project / "engine.ini").write_text(INI + extra)
    harness.generate("engine.ini", "out", "--profile", "axmol", cwd=project)
    entries = json.loads((project / "out" / "engine.report.json").read_text())["declarations"]
    return {entry["lua"].removeprefix("ax.") for entry in entries if entry["status"] == "bound"}


def test_the_old_selection(project):
    extra = "skip = Node::[get], Object::[autorelease]\nrename_functions = Node::[getAlpha=alpha]\n"
    assert bound_names(project, extra) == {
        *("Object", "Node", "Sprite"),
        *("Node.new", "Node.moveTo", "Node.clear", "Node.end"),
        "Node.alpha",  # the skip sees the new name
        "Sprite.layOut",  # the base's is not public
        *("Inner", "Inner.run"),  # a nested class counts only where its outer class is not selected
    }


def test_an_ini_can_ask_for_more_than_the_profile(project):
    assert {"Sprite.clear", "Iterator.next"} <= bound_names(project, "leave_out = structs\n")


def test_the_axmol_header_suits_the_generated_code(project):
    bound_names(project)
    includes = [f"-I{harness.RUNTIME}/compat/include", f"-I{profile_dir()}/include"]
    harness.run([*harness.DEFAULT.command, *harness.WARNINGS, *includes, "-fsyntax-only", "out/engine.cpp"], project)
    assert "->autorelease()" in (project / "out" / "engine.cpp").read_text()


def profile_dir():
    return harness.run([*harness.GENBINDINGS, "--profile-dir"]).stdout.strip()


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("leave_out = methods", "choose from: structs"),
        ("type_names = ax::ui", "write ns::inner=prefix"),
        ("type_names = ax=1x", "is not a Lua name"),
        ("ref_counted = Object::[retain hand_over=autorelease]", "hand_over=method"),
    ],
)
def test_a_wrong_value_is_refused_with_its_line(project, line, complaint):
    (project / "engine.ini").write_text(f"{INI}{line}\n")
    command = [*harness.GENBINDINGS, "engine.ini", "--print-config"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert done.returncode == 1
    assert "engine.ini:6" in done.stderr
    assert complaint in done.stderr

"""The shipped profiles, and the keys that exist for them, without compiling anything."""

import json
import re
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


def test_the_condition_around_a_module_sees_the_engine_s_settings(project):
    (project / "base").mkdir()
    (project / "base" / "ccConfig.h").write_text("#define USE_PHYSICS 1\n")
    (project / "engine.ini").write_text(INI + "macro_judgement = #if USE_PHYSICS\n")
    harness.generate("engine.ini", "out", "--profile", "cocos2d-x", cwd=project)
    (project / "host.cpp").write_text('#include "out/engine.hpp"\nauto entry = register_all_engine;\n')
    includes = ["-I.", f"-I{harness.RUNTIME}/compat/include", f"-I{profile_dir()}/include"]
    harness.run([*harness.DEFAULT.command, "-std=c++11", *includes, "-fsyntax-only", "host.cpp"], project)


LENDING = """
#include <vector>
namespace ax {
class Object { public: virtual ~Object(); Object* autorelease(); };
class Part { public: int size() const; };
class Unselected { public: Part& hidden() { return parts[0]; } std::vector<Part> parts; };
class Node : public Object {
public:
    Node* child() { return &children[0]; }
    Part& shape() { return shapes[0]; }
    void clear() { children.clear(); shapes.clear(); other.parts.clear(); }
private:
    std::vector<Node> children;
    std::vector<Part> shapes;
    Unselected other;
};
}
"""


def test_a_call_pays_only_for_parts_that_scripts_can_borrow(project):
    (project / "engine.h").write_text(LENDING)
    bound_names(project, "classes = Object Node Part\n")
    assert re.findall(r'gb::disturbs\(.*?"(\w+)"', (project / "out" / "engine.cpp").read_text()) == ["shapes"]


def generating(project, ini):
    (project / "engine.ini").write_text(ini)
    command = [*harness.GENBINDINGS, "engine.ini", "--profile", "axmol", "-o", "out"]
    return subprocess.run(command, cwd=project, capture_output=True, text=True)


def test_leftover_skips_share_one_warning(project):
    leftovers = [f"Gone{number}::[*]" for number in range(9)]
    warnings = generating(project, f"{INI}classes = Node Sprit\nskip = {','.join(leftovers)}\n").stderr.splitlines()
    assert [line.split(" ", 2)[2].split(";")[0] for line in warnings if "nothing" in line] == [
        "'Sprit' matches nothing",
        f"9 items of skip match nothing: {', '.join(leftovers)}",
    ]


def test_a_module_for_another_platform_is_refused_until_that_is_parsed(project):
    (project / "engine.h").write_text(f"#ifdef ANDROID\n{HEADER}#endif\n")
    done = generating(project, INI)
    assert done.returncode == 1
    assert "engine.ini:4: error: [engine] binds nothing" in done.stderr
    assert "-DANDROID" in done.stderr
    assert not (project / "out" / "engine.cpp").exists()
    assert "Node.moveTo" in bound_names(project, "extra_arguments = -DANDROID\n")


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

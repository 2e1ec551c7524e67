"""Which changes to a header can break a script."""

import json
from dataclasses import replace

from genbindings.emit.report import class_outlines, report_entry
from genbindings.output.api_changes import describe_changes
from genbindings.output.report import Report, read_report, render_report


def report_of(module):
    return Report((), tuple(map(report_entry, module.plan.entries)), class_outlines(module.plan))


def test_each_kind_of_break_is_listed(bind, tmp_path):
    before = bind(
        """struct Asset { virtual ~Asset(); int id() const; }; struct Texture : Asset {}; struct Sound : Asset {};
        struct Node { virtual ~Node(); float getAlpha() const; int layer; int depth() const; Asset* asset(); };
        void draw(Asset* asset = nullptr); void show(const Asset& asset); void pad(int by = 1);""",
        "properties = Node::[Alpha]\nclasses_need_extend = Node\n",
    )
    after = bind(
        """struct Asset { virtual ~Asset(); int id() const; }; struct Texture {};
        struct Sound : Asset { private: int id() const; };
        struct Node { virtual ~Node(); float getAlpha() const; const int layer = 0; int depth();
                      const Asset* asset(); };
        void draw(Asset& asset); void show(Asset& asset); void pad(int by);"""
    )
    path = tmp_path / "api.report.json"
    path.write_text(render_report(report_of(before)))
    assert read_report(path) == report_of(before)
    assert set(describe_changes(read_report(path), report_of(after)).breaks) >= {
        "removed api.Node.alpha",
        "removed api.Sound.id",
        "changed api.Texture: lost its base api.Asset",
        "changed api.Node: lost Lua subclasses",
        "changed api.Node.layer: became read-only",
        "changed api.Node.depth: lost calls on a const object",
        "changed api.Node.asset: lost a mutable result",
        "changed api.show: lost taking a const object as argument 1",
        "changed api.draw: (asset?: api.Asset?) -> (asset: api.Asset)",
        "changed api.pad: (by?: integer) -> (by: integer)",
    }


def test_a_new_pure_method_breaks_lua_subclasses(bind, tmp_path):
    rules = "classes_need_extend = Brain\n"
    before = bind("struct Brain { virtual ~Brain(); virtual void think() = 0; virtual void rest(); };", rules)
    header = """struct Brain { virtual ~Brain(); virtual void think() = 0; virtual void rest() = 0; virtual void nap();
                private: virtual void stop() = 0; };"""
    path = tmp_path / "api.report.json"
    path.write_text(render_report(report_of(before)))
    assert describe_changes(read_report(path), report_of(bind(header, rules))).breaks == (
        "changed api.Brain: a Lua subclass must define rest",
        "changed api.Brain: a Lua subclass must define stop",
    )
    assert describe_changes(report_of(bind(header)), report_of(bind(header, rules))).breaks == ()


def test_what_scripts_cannot_notice_is_no_break(bind):
    before = bind(
        """struct Asset { virtual ~Asset(); }; struct Texture : Asset { int id(); };
        void pad(int by); void use(Texture& texture); Asset* load(); void split(int a, int b = 0);"""
    )
    after = bind(
        """struct Asset { virtual ~Asset(); int id() const; }; struct Image : Asset {}; struct Texture : Image {};
        void pad(float width, int more = 0); void use(const Asset& asset); Texture& load();
        void split(int a); void split(int a, int b);"""
    )
    assert describe_changes(report_of(before), report_of(after)).breaks == ()


def test_a_report_without_the_optional_members_is_compared_too(bind, tmp_path):
    report = report_of(bind("struct A {}; struct B : A { int size() const; void run(); };"))
    data = json.loads(render_report(report))
    del data["classes"]
    for row in data["declarations"]:
        row.pop("offers", None)
    path = tmp_path / "api.report.json"
    path.write_text(json.dumps(data))
    assert describe_changes(read_report(path), report).breaks == ()
    fewer = replace(report, entries=tuple(one for one in report.entries if one.lua != "api.B.run"))
    assert describe_changes(read_report(path), fewer).breaks == ("removed api.B.run",)

"""What the planner says and writes, without compiling it."""

import json
import subprocess

import pytest
from harness import DEFAULT_INI, GENBINDINGS, run


@pytest.fixture
def generate(tmp_path):
    def generate(header, rules=""):
        (tmp_path / "api.h").write_text(f"#pragma once\n{header}\n")
        (tmp_path / "api.ini").write_text(DEFAULT_INI + rules)
        return subprocess.run([*GENBINDINGS, "api.ini", "-o", "out"], cwd=tmp_path, capture_output=True, text=True)

    return generate


def report(tmp_path):
    return json.loads((tmp_path / "out" / "api.report.json").read_text())["declarations"]


@pytest.mark.parametrize(
    "declaration",
    [
        "void f(int* count);",
        "int f(const float* values, int count);",
        "struct S { void f(const unsigned char* data, unsigned size); };",
        "struct S { void* f(); };",
        "struct S { void* f; };",
        "void f(void (*callback)(int, void*), void* data);",
        "void f(const char* format, ...);",
        "int* f();",
        "struct S { explicit operator bool() const; };",
        "struct S { operator const char*() const; };",
        "struct S { int end() const; int end_(); };",
        "struct S { int end() const; int end_; };",
    ],
)
def test_the_suggested_line_binds_the_declaration(generate, tmp_path, declaration):
    header = f"namespace api {{ {declaration} }}"
    generate(header)
    [skipped] = [entry for entry in report(tmp_path) if entry["status"] == "skipped"]
    assert skipped["location"].startswith("api.h:2:")
    assert generate(header, skipped["fix"].replace("LUA_NAME", "named") + "\n").stderr == ""
    assert all(entry["status"] == "bound" for entry in report(tmp_path))


def test_two_declarations_with_one_name_are_an_error_that_names_both(generate, tmp_path):
    done = generate("namespace api {\nextern int end;\nint end_();\n}")
    assert done.returncode == 1
    assert "api.h:3:12: error: api::end and api::end_ (api.h:4:5) both want the Lua name 'end_'" in done.stderr
    assert not (tmp_path / "out" / "api.cpp").exists()


def test_a_header_of_class_templates_gets_its_report(generate, tmp_path):
    assert generate("namespace api { template <class T> struct Box { T value; }; }").returncode == 0
    assert [entry["fix"] for entry in report(tmp_path)] == ["templates = LUA_NAME=api::Box<ARGUMENTS>"]


def test_a_class_outside_the_namespace_gets_the_line_that_selects_it(generate, tmp_path):
    far = "namespace other { struct Far {}; }"
    assert "binds nothing; to select other::Far, add `cpp_namespace = api other`" in generate(far).stderr
    generate(far + "namespace api { void near(); }")
    assert [entry["fix"] for entry in report(tmp_path) if entry.get("fix")] == ["cpp_namespace = api other"]


def test_renames_and_skips(generate, tmp_path):
    header = (
        "namespace api { struct CCNode { void add(); void addAll(); void drop(); }; struct Old {}; struct Gone {}; }"
    )
    rules = "remove_prefix = CC\nrename_classes = Old::New\nrename_functions = CCNode::[drop=remove]\n"
    assert generate(header, rules + "skip = CCNode::[add], Gone::[*]\n").stderr == ""
    bound = {entry["lua"] for entry in report(tmp_path) if entry["status"] == "bound"}
    assert bound == {"api.Node", "api.Node.new", "api.Node.remove", "api.New", "api.New.new"}


def test_a_pattern_that_matches_nothing_warns_with_a_suggestion(generate):
    done = generate("namespace api { struct Player {}; }", "extensible_classes = Plaeyr\n")
    assert done.returncode == 0
    assert "api.ini:10: warning: 'Plaeyr' matches nothing; did you mean 'Player'?" in done.stderr


def test_a_hidden_destructor_gets_the_line_that_counts_references(generate, tmp_path):
    header = "namespace api { struct R { R(); void ref(); void unref(); protected: virtual ~R(); }; }"
    generate(header)
    fixes = {entry["fix"] for entry in report(tmp_path) if entry.get("reason") == "Lua could not destroy the object"}
    assert fixes == {"ref_counted = R::[ref unref]"}
    generate(header, f"{fixes.pop()}\n")
    assert "api.R.new" in {entry.get("lua") for entry in report(tmp_path) if entry["status"] == "bound"}


def test_a_table_class_with_private_state_warns(generate):
    done = generate("namespace api { class Color { int bits; }; }", "table_classes = Color\n")
    assert "api.h:2:" in done.stderr and "api::Color loses its member 'bits' in a table" in done.stderr


@pytest.mark.parametrize("form", ["table_classes", "handle_classes", "light_classes"])
def test_operators_that_a_form_cannot_have_are_reported(generate, tmp_path, form):
    generate("namespace api { struct V { V operator+(int) const; }; }", f"{form} = V\n")
    [skipped] = [entry for entry in report(tmp_path) if entry["status"] == "skipped"]
    assert skipped["reason"] == "only full userdata have operators"
    assert skipped["fix"] == "rename_functions = V::[operator+=LUA_NAME]"


def test_a_counted_class_is_not_shared_as_well(generate, tmp_path):
    header = "#include <memory>\nnamespace api { struct C { void up(); void down(); }; std::shared_ptr<C> make(); }"
    generate(header, "ref_counted = C::[up down]\n")
    [entry] = [entry for entry in report(tmp_path) if entry["cpp"] == "api::make()"]
    assert entry["reason"] == "the result: api::C has a reference count of its own"


def test_the_report_says_what_is_kept_for_good(generate, tmp_path):
    generate("namespace api { struct Node { void add(Node* child); }; }")
    [entry] = [entry for entry in report(tmp_path) if entry.get("lua") == "api.Node.add"]
    assert "keeps 'child' for good, unless a releases rule lets go (signature, api.h:2)" in entry["notes"]


def test_a_new_method_rewrites_under_a_quarter_of_a_large_module(generate, tmp_path):
    def sources(extra):
        classes = (f"struct C{i} {{ int f(int); {extra * (i == 7)} }};" for i in range(250))
        assert generate(f"namespace api {{ {' '.join(classes)} }}").returncode == 0
        return {file.name: file.read_bytes() for file in (tmp_path / "out").glob("*.?pp")}

    before, after = sources(""), sources("void added();")
    rewritten = sum(len(text) for name, text in after.items() if before.get(name) != text)
    # Whichever class it had been, the largest part is the most that it could rewrite.
    assert 0 < rewritten <= max(map(len, after.values())) < sum(map(len, after.values())) / 4


def test_a_template_with_too_many_instances_warns(generate):
    done = generate("namespace api { struct A {}; template <class T> void touch(const T&) {} }", "max_instances = 2\n")
    assert "api::touch(const T&) is bound for 2 sets of types; max_instances = 2 stopped the search" in done.stderr


def test_stubs_with_names_outside_ascii_are_valid_lua(generate, tmp_path):
    generate("namespace api { struct Maß { int größe(int); int n(); }; enum Farbe { Grün }; int zählen(); }")
    run(["luac5.3", "-p", tmp_path / "out" / "api" / "api.lua"])


def test_the_audit_ranks_its_doubts_and_explain_gives_the_evidence(tmp_path):
    (tmp_path / "api.h").write_text(
        "namespace api { struct T {}; struct W { void removeT(T* t = nullptr); void destroyT(T* t = nullptr);\n"
        "void hold(T* t) { held = t; } private: T* held; }; }"
    )
    (tmp_path / "api.ini").write_text(DEFAULT_INI)
    for _ in ("from the headers", "from the report"):
        lines = run([*GENBINDINGS, "api.ini", "--audit"], tmp_path).stdout.splitlines()
        fixes = [line.strip() for line in lines if line.startswith(" ")]
        assert fixes == ["destroys = W::[destroyT:t]", "releases = W::[removeT:t]"]
        run([*GENBINDINGS, "api.ini"], tmp_path)
    assert (
        "keeps the latest 't' (body, api.h:2)" in run([*GENBINDINGS, "api.ini", "--explain", "hold"], tmp_path).stdout
    )

"""Each header in bodies/ states, after `//=`, the facts of the function on that line."""

import re
from pathlib import Path

import pytest
from body_facts import describe
from genbindings.model.bodies import Member
from genbindings.model.settings import Assignment
from genbindings.model.sources import Source, SourceSet
from genbindings.parse import solved
from genbindings.parse.bodies import solving

FOLDER = Path(__file__).parent / "bodies"
SUBJECTS = {
    "stores": "keeping",
    "removals": "keeping",
    "nulls": "null",
    "numbers": "checks",
    "parts": "parts",
    "partings": "partings",
    "walks": "walks",
}


def functions_of(headers):
    declarations = headers.declarations
    return [*declarations.functions, *(one for record in declarations.records.values() for one in record.functions)]


def words(facts):
    return sorted(filter(None, re.sub(r"\b \(\S+\)", "", facts).strip().split("; ")))


@pytest.mark.parametrize("name", SUBJECTS)
def test_facts_are_as_stated(parse, name):
    source = (FOLDER / f"{name}.h").read_text()
    headers = parse(source, extra_arguments=(f"-I{FOLDER}", "-std=c++20"))
    own = (one for one in functions_of(headers) if one.location.file == "api.h" and not one.inherited_from)
    summaries = {one.location.line: headers.bodies.summaries.get(one.key) for one in own}
    wrong = []
    for number, line in enumerate(source.splitlines(), 1):
        code, marker, expected = line.partition("//=")
        if marker:
            found = describe(summaries[number], [SUBJECTS[name]]) if summaries[number] else "no summary"
            wrong += [f"{name}.h:{number}: {code.strip()} gives: {found}"] * (words(found) != words(expected))
    assert not wrong, "\n".join(wrong)


def facts_by_name(headers, subjects=("keeping",)):
    return {key.partition("(")[0]: describe(one, subjects) for key, one in headers.bodies.summaries.items()}


def with_source(parse, tmp_path, header, source):
    (tmp_path / "api.cpp").write_text(f'#include "api.h"\n{source}')
    return parse(header, source_set=SourceSet(files=(Source(tmp_path / "api.cpp", ()),)))


def test_sources_show_hidden_members_and_all_overrides(parse, tmp_path):
    header = """struct T;
        struct Mixer { ~Mixer(); void loop(T*); virtual void agreed(T*); virtual void disputed(T*);
                       void missing(T*) const; struct State; State* state; T *a, *b; };"""
    source = """struct Mixer::State { T* looping; };
        Mixer::~Mixer() { delete state; }
        void Mixer::loop(T* p) { state->looping = p; }
        void Mixer::agreed(T* p) { a = p; }
        void Mixer::disputed(T* p) { b = p; }
        namespace { struct Quiet : Mixer { void agreed(T* p) override { a = p; } void disputed(T*) override {} }; }"""
    headers = with_source(parse, tmp_path, header, source)
    assert facts_by_name(headers) == {
        "Mixer::loop": "0 stored self.state.looping replaces",
        "Mixer::agreed": "0 stored self.a replaces",
        "Mixer::disputed": "0 stored self.b",
    }
    assert not any(one.overridable for one in headers.bodies.summaries.values())


def test_a_result_that_a_script_may_override_is_not_fresh(parse, tmp_path):
    header = "struct T {}; struct Factory { virtual T* make() { return new T; } T* forward() { return make(); } };"
    summaries = with_source(parse, tmp_path, header, "").bodies.summaries
    assert [key.partition("(")[0] for key, one in summaries.items() if one.fresh_at] == ["Factory::make"]


def test_an_edit_repeats_only_the_steps_that_depend_on_it(parse, tmp_path, monkeypatch):
    header = "struct T; struct S { void set(T* p) { put(p); } void put(T*); void other(T* p) { b = p; } T *a, *b; };"
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(solved, "_WORTH_STORING", 1)
    first = facts_by_name(with_source(parse, tmp_path, header, "void S::put(T* p) { a = p; }"))
    runs, interpret = [], solving.interpret
    monkeypatch.setattr(solving, "interpret", lambda *given: runs.append(given) or interpret(*given))
    second = facts_by_name(with_source(parse, tmp_path, header, "void S::put(T* p) {\n if (p) a = p; }"))
    assert (first["S::set"], second["S::set"]) == ("0 stored self.a replaces", "0 stored self.a")
    assert second["S::other"] == "0 stored self.b replaces"
    assert len(runs) == 2
    # Lines that move concern no caller, and are still reported rightly.
    moved = with_source(parse, tmp_path, header, "void S::put(T* p) {\n\n if (p) a = p; }").bodies.summaries
    assert [one.parameters[0].stores[0].location.line for key, one in moved.items() if "S::set" in key] == [4]
    assert len(runs) == 3


def test_a_release_build_still_shows_its_assertions(parse):
    headers = parse("#include <cassert>\ninline void f(int* p) { assert(p); }", extra_arguments=("-DNDEBUG",))
    assert facts_by_name(headers, ["null"]) == {"f": "0 fatal"}


def test_chosen_instances_and_inherited_members_have_facts(parse):
    source = """struct T;
        struct Base { explicit Base(T* p) : held(p) {} protected: void set(T* p) { held = p; } T* held; };
        struct Heir : Base { using Base::Base; using Base::set; };
        template <class U> void keep(Heir& heir, U* p) { heir.set(p); }"""
    facts = facts_by_name(parse(source, templates=(Assignment("keepT", "keep<T>", "api.ini:9"),)))
    assert facts["Heir::using Base::Base"] == facts["Heir::using Base::set"] == "0 stored self.held replaces"
    assert facts["keep"] == "1 stored 0.held replaces"


def test_public_fields_and_counted_classes(parse):
    source = """struct T {};
        inline T* last;
        struct S { ~S() { delete owned; } void show() { last = shown; } T *plain, *owned, *shown; int number; };
        struct Counted { void release() { if (!--count) delete this; } int count; };
        struct Sprite : Counted {};"""
    bodies = parse(source).bodies
    fields = {member: (facts.place, facts.owning, facts.escapes) for member, facts in bodies.fields.items()}
    assert fields == {
        Member("S", "plain"): ("S::plain", False, False),
        Member("S", "owned"): ("S::owned", True, False),
        Member("S", "shown"): ("", False, True),
    }
    assert bodies.self_deleting == {"Counted", "Sprite"}


def test_what_is_not_understood_is_unread(parse):
    source = """struct T;
        inline void assembly(T* p) { asm("" : : "r"(p)); }
        inline void block(T* p) { ({ T* q = p; q; }); }
        inline void caller(T* p) { assembly(p); }"""
    assert facts_by_name(parse(source)) == {"caller": "0 unread"}

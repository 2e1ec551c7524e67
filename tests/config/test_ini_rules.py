import dataclasses

import pytest
from genbindings.config.describe import describe
from genbindings.config.keys import READERS
from genbindings.model.meanings import Meaning
from genbindings.model.settings import ClassList, Settings


def test_every_key_has_a_place_in_the_settings():
    places = {field.name for field in dataclasses.fields(Settings)} | {kind.value for kind in (*ClassList, *Meaning)}
    assert READERS.keys() <= places


@pytest.mark.parametrize(
    ("item", "matched", "unmatched"),
    [
        ("Node", "Node", "NodeGrid"),
        ("^Node$", "Node", "ANode"),
        ("A|B", "A", "AB"),
        ("Event(?!.*Physics).*", "EventTouch", "EventPhysics"),
        ("Vec[2-4]{1,2}", "Vec23", "Vec5"),
        ("ui::.*", "ui::Button", "Button"),
    ],
)
def test_a_list_item_matches_a_whole_name(ini, item, matched, unmatched):
    (pattern,) = ini.settings(f"classes = {item}\n").classes
    assert pattern.matches(matched)
    assert not pattern.matches(unmatched)


@pytest.mark.parametrize(
    ("item", "matched", "unmatched"),
    [
        ("create", "createWithFile", "recreate"),
        ("getPosition$", "getPosition", "getPositionX"),
        ("[gs]etData", "setDataAt", "resetData"),
        ("(g|s)et", "getX", "let"),
        ("draw|visit", "drawLine", "redraw"),
        ("operator=", "operator=", "operator=="),
        ("operator[]", "operator[]", "operator+"),
        ("operator()", "operator()", "operator+"),
        ("operator*", "operator*", "operator+"),
        ("operator.*", "operator+", "cooperator"),
    ],
)
def test_a_skip_item_matches_the_start_of_a_name(ini, item, matched, unmatched):
    (rule,) = ini.settings(f"skip = A::[{item}]\n").skip
    assert rule.member.matches(matched)
    assert not rule.member.matches(unmatched)


def test_scopes(ini):
    rules = ini.settings("skip = ns::A::[f], ::[g], *::[h], [A-C]x::[*], Box<int, 3>::[i],\n").skip
    assert [rule.scope.text for rule in rules] == ["ns::A", "", "*", "[A-C]x", "Box<int, 3>"]
    assert rules[2].scope.matches("Any")
    assert not rules[1].scope.matches("Any")
    assert rules[3].member is None


def test_meanings_have_a_member_a_target_and_an_argument(ini):
    rules = ini.settings("arrays = A::[f (?:g|h):@2 i:data:size j:return:count *:(?:x|y):3]\n").meanings[Meaning.ARRAY]
    assert [(rule.member.text, rule.target and rule.target.text, rule.argument) for rule in rules] == [
        ("f", None, ""),
        ("(?:g|h)", "@2", ""),
        ("i", "data", "size"),
        ("j", "return", "count"),
        ("*", "(?:x|y)", "3"),
    ]
    assert not rules[0].member.matches("fx")


@pytest.mark.parametrize("key", ["rename_functions", "commands"])
def test_renamed_members_are_literal(ini, key):
    rules = getattr(ini.settings(f"{key} = A::[operator+==add operator[]=at operator()=call operator===eq]\n"), key)
    names = ["operator+=", "operator[]", "operator()", "operator=="]
    assert [rule.argument for rule in rules] == ["add", "at", "call", "eq"]
    assert [[name for name in names if rule.member.matches(name)] for rule in rules] == [[name] for name in names]


@pytest.mark.parametrize(
    ("key", "value", "expected"),
    [
        ("rename_classes", "A::B, ns::C::D\n  E::F", ["A=B", "ns::C=D", "E=F"]),
        ("templates", "V3=ns::Vec<int, 3>, F = f<int>\n  G=g<A<B>>", ["V3=ns::Vec<int, 3>", "F=f<int>", "G=g<A<B>>"]),
        (
            "converters",
            "J::V=table<string, any>|nil, Id\n  F=fun(a, b)",
            ["J::V=table<string, any>|nil", "Id=any", "F=fun(a, b)"],
        ),
        (
            "ref_counted",
            "Ref::[up down count=refs starts=1], B::[a b]",
            ["Ref::[up down count=refs starts=1]", "B::[a b]"],
        ),
        ("properties", "Actor::[Health Name] # a remark, A::[B]", ["Actor::[Health]", "Actor::[Name]"]),
        ("classes", "A, B,C", ["A", "B", "C"]),
        ("cpp_namespace", "::a b::c::", ["a", "b::c"]),
        ("remove_prefix", "^(CC|b2)", "^(CC|b2)"),
    ],
)
def test_values(ini, key, value, expected):
    assert describe(ini.settings(f"{key} = {value}\n"))[key] == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("classes = *Delegate", "bad regex '*Delegate' in classes: nothing to repeat; write .* for any text"),
        ("skip = A::[a)(b]", "bad regex 'a)(b' in skip: unbalanced parenthesis"),
        ("skip = A::[f", "a [ in 'A::[f' is not closed; add the ]"),
        ("skip = A::[f, B::[g]", "a [ in 'A::[f, B::[g]' is not closed; add the ]"),
        ("skip = A::f", "cannot read 'A::f' in skip; write Class::[member member ...]"),
        ("skip = A::[]", "A::[] in skip is empty; name a member, or write [*] for the class itself"),
        ("skip = A::[* f]", "* stands beside other items in skip"),
        ("out = A::[f:]", "'f:' in out has an empty part"),
        ("rename_functions = A::[f]", "'f' in rename_functions is not cppName=luaName"),
        ("rename_functions = A::[f=2g]", "'2g' in rename_functions is not a Lua name"),
        ("rename_classes = A=B", "cannot read 'A=B' in rename_classes; write Old::New"),
        ("ref_counted = A::[retain]", "cannot read 'retain' in ref_counted; write Class::[retain release]"),
        ("templates = Box<int>", "cannot read 'Box<int>' in templates; write LuaName=ns::Template<int>"),
        ("templates = B=Box<int", "the brackets of 'B=Box<int' do not pair up"),
        ("target_namespace = my game", "target_namespace 'my game' is not a Lua name"),
        ("macro_judgement = USE_3D", "macro_judgement is not an #if line; write #if USE_3D"),
        ("script_control_cpp = maybe", "script_control_cpp is 'maybe'; write yes or no"),
        ("classes = %(prefix)", "'%(prefix)' lacks its final s; write %(prefix)s"),
    ],
)
def test_mistakes_have_a_line_and_a_remedy(ini, line, expected):
    (error,) = ini.errors(line + "\n")
    assert error.startswith("game.ini:4: error: " + expected)

"""Which getters become properties."""

import pytest


def members(module, name):
    found = next(one for one in module.plan.api.classes if one.type_name == f"api.{name}")
    return {field.name: field.writable for field in found.fields}, {one.name for one in found.functions}


@pytest.mark.parametrize(
    ("getter", "setter", "item"),
    [("size", "setSize", "size"), ("size", "set_size", "Size"), ("Size", "SetSize", "(Size|Other)")],
)
def test_a_getter_without_a_prefix_finds_its_setter(bind, getter, setter, item):
    module = bind(f"struct Box {{ int {getter}() const; void {setter}(int); }};", f"properties = Box::[{item}]\n")
    assert members(module, "Box") == ({"size": True}, {getter, setter} - {"size"})


def test_a_wildcard_leaves_such_a_getter_a_method(bind):
    module = bind("struct Box { int size() const; void setSize(int); bool isOpen() const; };", "properties = *::[.*]\n")
    assert members(module, "Box") == ({"open": False}, {"size", "setSize", "isOpen"})


def test_a_marked_getter_stays_a_property_where_it_is_overridden(bind):
    module = bind(
        """struct Box { virtual ~Box(); GB_PROPERTY virtual int size() const; void setSize(int); };
        struct Crate : Box { int size() const override; };""",
        includes="genbindings/annotate.h",
    )
    assert members(module, "Crate") == ({"size": True}, set())

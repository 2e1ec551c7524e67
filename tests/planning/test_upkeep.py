"""What objects weigh, and which report their end."""

import pytest
from genbindings.errors import InputError
from genbindings.model.upkeep import MayGrow, ReportEnd

INCLUDES = "memory mutex string vector"
MOVABLE = """
    struct Part { virtual ~Part() = default; Part* next; };
    struct Plain { virtual ~Plain() = default; int value; };
    struct Sealed final : Part {};
    struct Joint : virtual Part {};
    struct Common { virtual ~Common() = default; Part* part; };
    void take(std::unique_ptr<Part>, std::unique_ptr<Plain>, std::shared_ptr<Common>);
"""


def upkeeps(module):
    return {plan.record.name: plan.upkeep for plan in module.plan.classes}


def test_members_are_weighed_at_any_depth(bind):
    module = bind(
        """
        class Atlas { struct Page { std::string bytes; int size; }; std::vector<Page> pages; Page* last; };
        class Guarded { std::mutex mutex; std::vector<int> queue; };
        struct Viewer { Atlas* atlas; };
        """,
        includes=INCLUDES,
    )
    names = {name: [one.peek.name for one in upkeep.gauges] for name, upkeep in upkeeps(module).items()}
    assert names == {"Atlas": ["pages", "bytes"], "Guarded": [], "Viewer": []}


def test_only_a_call_that_may_fill_an_object_weighs_it(bind):
    module = bind(
        """
        class Image {
            std::vector<int> pixels; std::string name; int depth;
        public:
            void setSide(int side) { pixels.resize(side * side); }
            void setDepth(int bits) { depth = bits; }
            void setName(const std::string& text) { name = text; }
            void loadFile(const char* path);
            void flip();
        };
        """,
        includes=INCLUDES,
    )
    names = ["setSide", "setDepth", "setName", "loadFile", "flip"]
    assert [name for name in names if MayGrow in map(type, module[name].effects)] == ["setSide", "loadFile"]


def test_a_size_rule_must_name_a_fitting_method(bind):
    with pytest.raises(InputError, match="Image::scale cannot give an object's size"):
        bind("struct Image { void scale(int); };", "object_sizes = Image::[scale]")


def test_only_a_movable_keeper_reports_its_end(bind):
    module = bind(MOVABLE, includes=INCLUDES)
    assert [name for name, upkeep in upkeeps(module).items() if upkeep.reports_end] == ["Part"]
    assert ReportEnd in map(type, module["Part.new"].effects)


def test_a_library_that_looks_at_types_gets_no_subclass(bind):
    code = MOVABLE + "inline bool isPart(Part& part) { return typeid(part) == typeid(Part); }"
    assert not any(upkeep.reports_end for upkeep in upkeeps(bind(code, includes=INCLUDES + " typeinfo")).values())

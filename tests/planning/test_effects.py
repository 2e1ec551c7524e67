"""What a call keeps, and on what evidence."""

from genbindings.model.effects import RESULT, SELF, Borrow, Destroy, Keep, Outlast, Release, Source


def kinds(binding, *wanted):
    return [(type(one), one.subject, one.evidence.source) for one in binding.effects if isinstance(one, wanted)]


def test_a_setter_replaces(bind):
    module = bind("struct T; struct M { void setTexture(T* t); T* texture; };")
    assert [one.note for one in module["setTexture"].effects if isinstance(one, Keep)] == ["keeps the latest 't'"]


def test_rules_and_annotations_carry_their_line(bind):
    module = bind(
        "struct T {}; struct M { void use(GB_KEEP const T* t) const; void drop(T* t); void quit(); T* first(); };",
        "releases = M::[drop]\ndestroys = M::[quit]\nviews = M::[first]\n",
        "genbindings/annotate.h",
    )
    assert kinds(module["use"], Keep) == [(Keep, 0, Source.ANNOTATION)]
    assert kinds(module["drop"], Keep, Release) == [(Release, 0, Source.RULE)]
    assert kinds(module["quit"], Destroy) == [(Destroy, SELF, Source.RULE)]
    assert kinds(module["first"], Borrow) == [(Borrow, SELF, Source.RULE)]
    assert module["quit"].effects[0].evidence.where.endswith("api.ini:11")


def test_member_types_show_who_points_to_a_reference(bind):
    module = bind(
        "struct T {}; class Cursor { const T* at; }; Cursor over(const T& t);"
        "class Label { public: Label(const std::string& text); private: const std::string* text; };",
        includes="string",
    )
    assert [(one.subject, one.holder) for one in module["over"].effects if isinstance(one, Keep)] == [(0, RESULT)]
    assert kinds(module["Label.new"], Outlast, Keep) == [(Outlast, 0, Source.MEMBERS), (Keep, 0, Source.MEMBERS)]

"""What a call keeps, and on what evidence."""

from genbindings.model.effects import (
    RESULT,
    SELF,
    STATIC,
    Borrow,
    Destroy,
    Escape,
    Keep,
    Outlast,
    Release,
    Source,
    Tenure,
    Transfer,
)
from genbindings.model.result import Risk


def kinds(binding, *wanted):
    return [(type(one), one.subject, one.evidence.source) for one in binding.effects if isinstance(one, wanted)]


def test_a_setter_replaces(bind):
    module = bind("struct T; struct M { void setTexture(T* t); T* texture; };")
    assert [one.tenure for one in module["setTexture"].effects if isinstance(one, Keep)] == [Tenure.LATEST]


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


def keeps(binding):
    return [(one.holder, one.tenure, one.keys) for one in binding.effects if isinstance(one, Keep)]


def test_an_unread_setter_replaces_by_its_members_and_not_by_its_parameters_names(bind):
    module = bind(
        "struct T {}; class One { T* t; public: void setT(T* t, int frame); };"
        "class Two { T *a, *b; public: void setT(T* t, int layer, float weight); void setOn(T* t, bool on); };"
        "class Deep { struct Cursor { std::optional<const T*> at; }; std::vector<Cursor> all;"
        " public: void attach(const T& t); void setT(T* t, int any); };"
        "class Blind { int n; public: void look(const T& t); };",
        includes="optional vector",
    )
    assert keeps(module["One.setT"]) == [(SELF, Tenure.LATEST, ())]
    assert keeps(module["Two.setT"]) == [(SELF, Tenure.LATEST, (1, 2))]
    assert keeps(module["Two.setOn"]) == keeps(module["Deep.attach"]) == [(SELF, Tenure.ONCE, ())]
    assert keeps(module["Deep.setT"]) == [(SELF, Tenure.LATEST, (1,))]
    assert keeps(module["Blind.look"]) == []


def test_an_unread_free_function_keeps_a_polymorphic_object(bind):
    module = bind("struct T { virtual ~T(); }; struct U {}; void installT(T* t); void use(T* t); U* wrap(T* t);")
    assert [keeps(module[name]) for name in ("installT", "use", "wrap")] == [
        [(STATIC, Tenure.ONCE, ())],
        [],
        [(RESULT, Tenure.ONCE, ())],
    ]


def test_a_body_that_adds_overrules_the_setters_name(bind):
    module = bind(
        "struct T {}; void show(T*); class M { std::vector<T*> all; T* one; public:"
        " void setTag(T* t) { all.push_back(t); }"
        " virtual void setOne(T* t) { one = t; } void draw() { for (T* t : all) show(t); } };",
        includes="vector",
    )
    assert keeps(module["setTag"]) == [(SELF, Tenure.ONCE, ())]
    assert [tenure for _, tenure, _ in keeps(module["setOne"])] == [Tenure.LATEST]


def test_a_fresh_object_stops_being_luas_where_an_unread_destructor_may_delete_it(bind):
    module = bind(
        "struct T {}; inline T* make() { return new T; } class Known { T* t; public: void hold(T* a) { t = a; } };"
        "class Hidden { T* t; public: ~Hidden(); void hold(T* a) { t = a; } };"
    )
    assert kinds(module["make"], Transfer) == [(Transfer, RESULT, Source.BODY)]
    assert not kinds(module["Known.hold"], Escape) and kinds(module["Hidden.hold"], Escape)


def test_doubts_come_with_the_line_that_settles_them(bind):
    header = (
        "struct T { void grab(); void drop(); }; class W { T* t; public: void destroyT(T* t); void removeT(T* t);"
        " T* createT(); void maybe(T* a, bool b) { if (b) delete a; } void read(T* a) { t = a; } };"
    )
    names = ("drop", "destroyT", "removeT", "createT", "maybe", "read")
    module = bind(header)
    fixes = [one.fix for name in names for one in module[name].doubts if one.risk is not Risk.SLIGHT]
    assert fixes == [
        "ref_counted = T::[grab drop]",
        "destroys = W::[destroyT:t]",
        "releases = W::[removeT:t]",
        "gives_ownership = W::[createT]",
        "takes_ownership = W::[maybe:a]",
    ]
    settled = bind(header, "\n".join(fixes[1:]) + "\n")
    assert [one for name in names[1:] for one in settled[name].doubts if one.risk is not Risk.SLIGHT] == []

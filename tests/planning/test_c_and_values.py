"""Pointers to one value, a user's smart pointers, bulk renaming, and what the report says is of no use."""

import pytest
from genbindings.model.binding import Passing
from genbindings.model.effects import Destroy, Keep
from genbindings.model.settings import NameStyle
from genbindings.select.renaming import in_style

REF = """template <class T> class Ref {
    T* object_ = nullptr;
public:
    T* operator->() const { return object_; }
    explicit operator bool() const { return object_ != nullptr; }
};
struct Item { int id; };
"""


def entry(module, name):
    return next(one.entry for one in module.plan.entries if one.entry.lua.endswith(f".{name}"))


def test_a_pointer_is_one_value_only_where_every_use_shows_it(bind):
    single = {
        "writes": "*p = 1;",
        "tests": "if (p != nullptr && !!p) p[0] += 1;",
        "forwards": "writes(p);",
        "recurses": "if (*p) recurses(p);",
    }
    many = {
        "indexes": "p[1] = 0;",
        "steps": "*p++ = 0; *p = 0;",
        "offsets": "*(p + 1) = 0;",
        "clears": "*p = 0; std::memset(p, 0, 8);",
        "casts": "*reinterpret_cast<long*>(p) = 0;",
        "copies": "int* q = p; *p = q[1];",
        "addresses": "(&*p)[1] = 0;",
        "hides": "*p = 0; unread(p);",
        "passes": "*p = 0; indexes(p);",
        "captures": "static auto later = [p] { *p = 1; }; later();",
        "frees": "*p = 0; delete p;",
        "ignores": "",
    }
    functions = "".join(f"inline void {name}(int* p) {{ {body} }}\n" for name, body in (single | many).items())
    module = bind("void unread(int*);\n" + functions, includes="cstring")
    assert [module[name].arguments[0].passing for name in single] == [Passing.IN_OUT] * len(single)
    assert [name for name in many if "one value or many" not in module.skipped(name).reason] == []


def test_a_users_pointer_takes_nil_where_bodies_show_it_welcome(bind):
    code = """inline int tests(Ref<Item> item) { return item ? item->id : 0; }
    inline int follows(const Ref<Item>& item) { return item->id; }
    int unread(Ref<Item> item);
    class Bag { Ref<Item> safe_, risky_; public:
        void setSafe(const Ref<Item>& item) { safe_ = item; }
        void setRisky(const Ref<Item>& item) { risky_ = item; }
        int sum() const { return (safe_ ? safe_->id : 0) + risky_->id; } };"""
    module = bind(REF + code, "smart_pointers = api::Ref\n")
    names = ["tests", "follows", "unread", "setSafe", "setRisky"]
    assert [name for name in names if module[name].arguments[0].nullable] == ["tests", "setSafe"]


def test_a_users_pointer_keeps_its_object_by_itself(bind):
    code = """template <class T> class Shared {
        struct Block { T* object; int count; }* block_ = nullptr;
    public:
        Shared() = default;
        Shared(const Shared& other) : block_(other.block_) { if (block_) ++block_->count; }
        Shared& operator=(Shared other) { std::swap(block_, other.block_); return *this; }
        ~Shared() { if (block_ && --block_->count == 0) { delete block_->object; delete block_; } }
        T* get() const { return block_ ? block_->object : nullptr; }
    };
    struct Item {};
    class Bag { Shared<Item> item_; public: void set(Shared<Item> item) { item_ = item; } };"""
    module = bind(code, "smart_pointers = api::Shared\n", "utility")
    assert not any(isinstance(one, Keep) for one in module["set"].effects)


def test_the_report_names_the_fix_for_what_scripts_cannot_use(bind):
    code = """Ref<Item> load();
    template <class T> struct Maybe { bool ok() const; T value() const; int error() const; };
    Maybe<int> parse();
    std::future<int> start();
    void store(std::any value);
    struct Handle; Handle* open(); void use(Handle*);
    struct Unmade; void need(Unmade&);
    union Event { Item* item; int code; };"""
    module = bind(REF + code, includes="any future")
    assert entry(module, "load").fix == "smart_pointers = api::Ref"
    assert entry(module, "parse").fix == "result_templates = api::Maybe"
    assert not entry(module, "start").bound and entry(module, "store").fix == "converters = std::any"
    assert not entry(module, "use").fix and not entry(module, "open").fix
    assert "neither make nor read" in entry(module, "need").notes[0]
    assert [one.entry.fix for one in module.plan.entries if one.entry.cpp == "api::Event::item"] == [
        "union_members = Event::[item]"
    ]


@pytest.mark.parametrize(
    ("name", "snake", "camel", "pascal"),
    [
        ("SumRGB", "sum_rgb", "sumRGB", "SumRGB"),
        ("URLPath", "url_path", "urlPath", "URLPath"),
        ("load_texture2D", "load_texture2d", "loadTexture2D", "LoadTexture2D"),
        ("GL_SwapWindow", "gl_swap_window", "glSwapWindow", "GLSwapWindow"),
        ("Vec3Add", "vec3_add", "vec3Add", "Vec3Add"),
        ("count_", "count_", "count_", "Count_"),
        ("MAX_SIZE", "MAX_SIZE", "MAX_SIZE", "MAX_SIZE"),
    ],
)
def test_name_styles(name, snake, camel, pascal):
    assert [in_style(name, style) for style in NameStyle] == [snake, camel, pascal]


def test_the_rules_have_annotations(bind):
    code = """Ref<Item> load();
    template <class T> struct GB_RESULT Maybe { bool ok() const; T value() const; const char* error() const; };
    Maybe<int> parse();
    struct Window; void close(Window*); GB_FREED_BY(close) Window* open();
    struct Event { int type; union { GB_UNION_MEMBER(type == 1 | 3) Item* item; int code; }; };"""
    module = bind(REF.replace("class Ref", "class GB_SMART_POINTER Ref") + code, includes="genbindings/annotate.h")
    assert module["load"].result.lua_types[0].mentions("api.Item")
    assert module["parse"].result.outcome.test == "ok"
    assert module["open"].result.freer.name == "close"
    assert any(isinstance(one, Destroy) for one in module["close"].effects)
    assert module["item"].access.tag.values == (1, 3)

"""Which calls note a walk, and which look for one."""

from genbindings.model.parts import Resize, Walk

WORLD = """struct World {
    void each(std::function<void()> f) { for (int one : all) f(); for (int one : all) f(); }
    void eachLink(std::function<void()> f) { for (int one : links) f(); }
    void drain(std::function<void()> f) { for (int one : all) f(); rest.clear(); }
    void add() { all.push_back(1); }
    void link() { links.push_back(1); }
    void unlink() { links.pop_back(); }
    void addToRest() { rest.push_back(1); }
    private: std::vector<int> all, rest; std::list<int> links;
};"""
NAMES = ("each", "eachLink", "drain", "add", "link", "unlink", "addToRest")


def guarded(bind, code=WORLD, rules=""):
    module = bind(code, rules, includes="functional list vector")
    return {name: type(one) for name in NAMES for one in module[name].effects if isinstance(one, Walk | Resize)}


def test_only_what_can_break_a_walk_is_checked(bind):
    assert guarded(bind) == {"each": Walk, "eachLink": Walk, "drain": Walk, "add": Resize, "unlink": Resize}


def test_a_destructor_may_run_a_script_after_the_walk(bind):
    found = guarded(bind, "struct Dying { ~Dying() { last(); } std::function<void()> last; };" + WORLD)
    assert "each" in found
    assert "drain" not in found


def test_a_destructor_cannot_change_the_container_that_ends_it(bind):
    dying = "struct Dying { ~Dying() { last(); } std::function<void()> last; };"
    module = bind(dying + WORLD.replace("rest.clear()", "all.clear()"), includes="functional list vector")
    assert Walk in map(type, module["drain"].effects)


def test_a_lenient_module_refuses_nothing(bind):
    assert guarded(bind, rules="lenient_arguments = yes\n") == {}

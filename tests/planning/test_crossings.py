"""How types and parameters cross, as data."""

from genbindings.model import lua_types as lua
from genbindings.model.binding import Giving, Handing, Length, Passing
from genbindings.model.crossing import Kind


def test_lua_types_are_trees(bind):
    module = bind(
        "struct Node {}; std::map<std::string, std::vector<Node*>> index(std::optional<int> limit);",
        includes="map optional string vector",
    )
    binding = module["index"]
    assert binding.result.lua_types == (lua.map_of(lua.STRING, lua.list_of(lua.or_nil(lua.named("api.Node")))),)
    assert binding.result.crossing.kind is Kind.COPIED and binding.result.needs.records == {"api::Node"}
    assert binding.signature.parameters[0].type == lua.or_nil(lua.INTEGER) and binding.least == 0


def test_a_catalog_row_gives_the_lua_type_and_the_header(bind):
    binding = bind("void open(const std::filesystem::path& path);", includes="filesystem")["open"]
    assert binding.signature.parameters[0].type == lua.STRING and "paths.h" in binding.needs.headers


def test_a_wrapper_and_an_override_read_the_rules_alike(bind):
    module = bind(
        "struct Pen { virtual ~Pen(); virtual bool draw(const float* xs, int count, int* drawn); };",
        "arrays = Pen::[draw:xs:count]\nout = Pen::[draw:drawn]\nclasses_need_extend = Pen\n",
    )
    wrapper = [(one.passing, one.position) for one in module["draw"].arguments]
    assert wrapper == [(Passing.ELEMENTS, 1), (Passing.LENGTH, 0), (Passing.OUT, 0)]
    override = [
        (one.handing, one.length, one.filled) for one in module.plan.classes[0].trampoline.methods[0].call.arguments
    ]
    assert override == [(Handing.ELEMENTS, Length(parameter=1), False), (Handing.PLACE, Length(), True)]


def test_results_and_arities(bind):
    module = bind(
        "struct Node {}; Node make(int a, int b = 1, int c = 2); Node* adopt(); std::string name();",
        "gives_ownership = ::[adopt]\n",
        "string",
    )
    assert [module[name].result.giving for name in ("make", "adopt", "name")] == [
        Giving.MADE,
        Giving.OWNED,
        Giving.NEW_TEXT,
    ]
    assert module["make"].cuts == {1, 2} and module["make"].least == 1


def test_what_cannot_cross_names_its_rule(bind):
    entry = bind("int sum(const int* values, int count);").skipped("sum")
    assert entry.fix == "arrays = ::[sum:values:count]" and "may be one value or many" in entry.reason


def test_doubling_members_and_ladders_of_diamonds_are_walked_once(bind):
    """Each would take 2^24 or 2^12 steps otherwise."""
    members = "".join(f"struct S{n + 1} {{ S{n} a, b; }};" for n in range(24))
    ladder = "".join(
        f"struct L{n} : virtual D{n} {{}}; struct R{n} : virtual D{n} {{}}; struct D{n + 1} : L{n}, R{n} {{}};"
        for n in range(12)
    )
    module = bind(
        f"struct S0 {{ char c; }}; {members} struct D0 {{ virtual void f(); }}; {ladder}", "classes_need_extend = D12\n"
    )
    assert module["S24.a"].access.storing is not None
    assert [
        one.function.name for plan in module.plan.classes if plan.trampoline for one in plan.trampoline.methods
    ] == ["f"]

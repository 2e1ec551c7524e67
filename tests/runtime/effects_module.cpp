// The module `api` for effects.lua, written by hand so that each effect is tested apart from what the generator infers.
#include <genbindings/genbindings.h>

#include <algorithm>
#include <map>
#include <thread>

namespace {

namespace gb = genbindings;
using gb::Call;
using gb::kResult;
using gb::kSelf;
using gb::kState;
using Listener = std::function<void()>;

std::string deaths;
int alive = 0;
std::vector<Listener> outbox;

template <class List, class T>
void eraseOne(List& list, T item) {
    if (const auto found = std::find(list.begin(), list.end(), item); found != list.end()) list.erase(found);
}

struct Node {
    explicit Node(std::string title) : name(std::move(title)) { ++alive; }
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    virtual ~Node() {
        if (farewell == "call") listener();
        if (farewell == "copy") outbox.push_back(listener);
        if (farewell == "move") outbox.push_back(std::move(listener));
        if (farewell == "look") deaths += "(" + slots.begin()->second->name + ")";
        for (Node* node : owned) delete node;
        deaths += name;
        --alive;
    }

    std::string name;
    std::string farewell;
    std::vector<Node*> children;
    std::vector<Node*> owned;
    std::map<double, Node*> slots;
    Node* parent = nullptr;
    Listener listener;
    std::vector<Listener> listeners;
};

Node* current = nullptr;
std::shared_ptr<Node> shared;
std::unique_ptr<Node> moved;

Node& self(Call& call) { return call.self<Node>(); }
Node* node(Call& call, int position = 1) { return call.arg<Node*>(position); }

template <class... Effects>
void apply(Call& call, Effects... effects) {
    const gb::Effect table[] = {effects...};
    gb::apply(call, table);
}

/// Calls the optional function at that position, as a body might in the middle of its work.
void meanwhile(Call& call, int position) {
    if (!call.omits(position)) call.arg<Listener>(position)();
}

int construct(Call& call) {
    std::string name = call.arg<std::string>(1);
    Node* owner = call.omits(2) ? nullptr : node(call, 2);
    auto* made = ::new (call.storage<Node>()) Node(std::move(name));
    if (owner != nullptr) owner->owned.push_back(made);
    static constexpr gb::Effect kEffects[] = {gb::adopts(2, kResult, "owned")};
    return owner != nullptr ? gb::applyToResult(call, kEffects, call.adopt()) : call.adopt();
}

int add(Call& call) {
    Node* child = node(call);
    apply(call, gb::adds(kSelf, 1, "children"), gb::replaces(1, kSelf, "parent"));
    meanwhile(call, 2);
    self(call).children.push_back(child);
    child->parent = &self(call);
    return 0;
}

int addAll(Call& call) {
    const auto& list = call.arg<std::vector<Node*>>(1);
    apply(call, gb::adds(kSelf, 1, "children"), gb::replaces(1, kSelf, "parent"));
    for (Node* child : list) self(call).children.emplace_back(child)->parent = &self(call);
    return 0;
}

int addTwice(Call& call) {
    Node* child = node(call);
    apply(call, gb::addsMany(kSelf, 1, "children"));
    self(call).children.insert(self(call).children.end(), 2, child);
    return 0;
}

int remove(Call& call) {
    static const char kEqualPlace[] = "children";  // at another address
    Node* child = node(call);
    apply(call, gb::removes(kSelf, 1, kEqualPlace), gb::clears(1, "parent"));
    eraseOne(self(call).children, child);
    child->parent = nullptr;
    meanwhile(call, 2);
    return 0;
}

int removeEvery(Call& call) {
    Node* child = node(call);
    apply(call, gb::removesEvery(kSelf, 1, "children"));
    auto& list = self(call).children;
    list.erase(std::remove(list.begin(), list.end(), child), list.end());
    return 0;
}

int clear(Call& call) {
    apply(call, gb::clears(kSelf, "children"));
    self(call).children.clear();
    meanwhile(call, 1);
    return 0;
}

int set(Call& call) {
    const double key = lua_type(call.L, call.stackIndex(1)) == LUA_TNUMBER ? call.arg<double>(1) : -1;
    Node* value = node(call, 2);
    apply(call, gb::replaces(kSelf, 2, "slots", {{1}}));
    meanwhile(call, 3);
    if (key == key) self(call).slots[key] = value;  // NOLINT(misc-redundant-expression)
    return 0;
}

int follow(Call& call) {
    Node* leader = node(call);
    apply(call, gb::replaces(kSelf, 1, "parent"));
    meanwhile(call, 2);
    self(call).parent = leader;
    return 0;
}

int visit(Call& call) {
    const auto& visitor = call.arg<std::function<void(Node*)>>(1);
    std::string names;
    for (Node* child : std::vector<Node*>(self(call).children)) {
        visitor(child);
        visitor(nullptr);
        names += child->name;
    }
    return call.result(names);
}

int own(Call& call) {
    Node* first = node(call);
    Node* second = call.omits(2) ? nullptr : node(call, 2);
    apply(call, gb::adopts(kSelf, 1, "owned").as<Node>(), gb::adopts(kSelf, 2, "owned"));
    self(call).owned.push_back(first);
    if (second != nullptr) self(call).owned.push_back(second);
    return 0;
}

int spawn(Call& call) { return call.result(self(call).owned.emplace_back(new Node(call.arg<std::string>(1)))); }

int takeLast(Call& call) {
    Node* last = self(call).owned.back();
    self(call).owned.pop_back();
    return call.result(gb::Fresh<Node>{last});
}

int disown(Call& call) {
    Node* part = node(call);
    apply(call, gb::disowns(kSelf, 1, "owned"));
    eraseOne(self(call).owned, part);
    return 0;
}

int handOver(Call& call) {
    Node* part = node(call);
    Node* heir = node(call, 2);
    apply(call, gb::adopts(2, 1, "owned"), gb::disowns(kSelf, 1, "owned"));
    eraseOne(self(call).owned, part);
    heir->owned.push_back(part);
    return 0;
}

int kill(Call& call) {
    Node* doomed = node(call);
    apply(call, gb::deletes(1).as<Node>(), gb::removes(kSelf, 1, "children"));
    eraseOne(self(call).children, doomed);
    eraseOne(self(call).owned, doomed);
    delete doomed;
    return 0;
}

int killAll(Call& call) {
    apply(call, gb::clears(kSelf, "owned"));
    for (Node* part : std::exchange(self(call).owned, {})) delete part;
    return 0;
}

int listen(Call& call) {
    const auto& listener = call.arg<Listener>(1);
    gb::listens(call, kSelf, listener);
    self(call).listener = listener;
    self(call).farewell = call.omits(2) ? "" : call.arg<std::string>(2);
    return 0;
}

int listenAll(Call& call) {
    auto& listeners = call.arg<std::vector<Listener>>(1);
    gb::listens(call, kSelf, listeners);
    self(call).listeners = std::move(listeners);
    return 0;
}

int fire(Call& call) {
    if (Listener copy = self(call).listener) copy();
    for (const Listener& listener : self(call).listeners) listener();
    return 0;
}

int post(Call& call) {
    const auto copy = [&] { outbox.push_back(self(call).listener); };
    call.arg<bool>(1) ? std::thread(copy).join() : copy();
    return 0;
}

int flush(Call& /*call*/) {
    for (const Listener& listener : std::exchange(outbox, {})) listener();
    return 0;
}

int setCurrent(Call& call) {
    Node* value = node(call);
    apply(call, gb::replaces(kState, 1, "current"));
    current = value;
    return 0;
}

int consume(Call& call) {
    Node* value = node(call);
    apply(call, gb::escapes(1));
    if (call.arg<bool>(2)) delete value;
    return 0;
}

#define METHOD(name, body) {name "()", [](Call& call) -> int { body; }, 0, 3, gb::kMethod}
#define FUNCTION(name, body) {name "()", []([[maybe_unused]] Call& call) -> int { body; }, 0, 2}

constexpr gb::Overload kMethods[] = {
    {"new()", construct, 1, 2, gb::kConstructor},
    METHOD("add", return add(call)),
    METHOD("addAll", return addAll(call)),
    METHOD("addTwice", return addTwice(call)),
    METHOD("remove", return remove(call)),
    METHOD("removeEvery", return removeEvery(call)),
    METHOD("clear", return clear(call)),
    METHOD("set", return set(call)),
    METHOD("follow", return follow(call)),
    METHOD("unset", apply(call, gb::clears(kSelf, "slots", {{1}})); return 0),
    METHOD("release", node(call); apply(call, gb::releases(kSelf, 1)); return 0),
    METHOD("releaseAll", apply(call, gb::releasesAll(kSelf)); return 0),
    METHOD("visit", return visit(call)),
    METHOD("name", return call.result(self(call).name)),
    METHOD("farewell", self(call).farewell = call.arg<std::string>(1); return 0),
    METHOD("child", return call.result(self(call).children.back())),
    METHOD("parent", return call.result(self(call).parent)),
    METHOD("slot", return call.result(self(call).slots.at(call.arg<double>(1)))),
    METHOD("part", return call.result(self(call).owned.back())),
    METHOD("own", return own(call)),
    METHOD("spawn", return spawn(call)),
    METHOD("takeLast", return takeLast(call)),
    METHOD("disown", return disown(call)),
    METHOD("handOver", return handOver(call)),
    METHOD("kill", return kill(call)),
    METHOD("killAll", return killAll(call)),
    METHOD("listen", return listen(call)),
    METHOD("listenAll", return listenAll(call)),
    METHOD("listener", return call.result(self(call).listener)),
    METHOD("fire", return fire(call)),
    METHOD("post", return post(call)),
};

constexpr gb::Overload kFunctions[] = {
    FUNCTION("alive", return call.result(alive)),
    FUNCTION("deaths", return call.result(std::exchange(deaths, ""))),
    FUNCTION("setCurrent", return setCurrent(call)),
    FUNCTION("current", return call.result(current)),
    FUNCTION("fresh", return call.result(gb::Fresh<Node>{new Node(call.arg<std::string>(1))})),
    FUNCTION("borrowed", return call.result(new Node(call.arg<std::string>(1)))),
    FUNCTION("consume", return consume(call)),
    FUNCTION("delete", Node* doomed = node(call); apply(call, gb::deletes(1)); delete doomed; return 0),
    FUNCTION("perhaps", node(call); apply(call, gb::mayDelete(1, "add a rule")); return 0),
    FUNCTION("share", shared = call.arg<std::shared_ptr<Node>>(1); return 0),
    FUNCTION("move", moved = std::move(call.arg<std::unique_ptr<Node>>(1)); return 0),
    FUNCTION("fireHeld", (shared ? *shared : *moved).listener(); return 0),
    FUNCTION("flush", return flush(call)),
};

constexpr gb::ClassInfo kNode{"Node",   "Node", gb::typeKey<Node>,  sizeof(Node),     gb::kExtensible, {},
                              kMethods, {},     gb::identify<Node>, &gb::onHeap<Node>};
constexpr const gb::ClassInfo* kClasses[] = {&kNode};
constexpr gb::TableInfo kTables[] = {{"", "api", kFunctions, {}, {}}};
constexpr gb::ModulePart kPart{kClasses, kTables};
constexpr const gb::ModulePart* kParts[] = {&kPart};
constexpr gb::ModuleInfo kModule{kParts};

}  // namespace

extern "C" int luaopen_api(lua_State* L) {
    gb::setErrorHandler(L, [](const std::string& error) { deaths += "[" + error + "]"; });
    return gb::openModule(L, kModule);
}

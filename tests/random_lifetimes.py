"""Random classes whose bodies store, replace, erase, delete, forward and lend, and random scripts over them.

A model follows each script. It says which items C++ or the script can still reach, and which must have been destroyed.
"""

import random
from dataclasses import dataclass, field

PRELUDE = """#pragma once
#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>
namespace api {
inline std::set<int>& living() { static std::set<int> ids; return ids; }
inline bool lives(int id) { return living().count(id) != 0; }
struct Item {
    explicit Item(int number) : id(number) { living().insert(id); }
    Item(const Item&) = delete;
    ~Item() { living().erase(id); }
    int weight() const { return id + static_cast<int>(text.size()) - 40; }
    int id;
    std::string text = std::string(40, 'x');
};
inline Item* create(int id) { return new Item(id); }
inline void dispose(Item* item) { delete item; }
"""
FIND = "std::find(@.begin(), @.end(), p)"
WHERE = "std::find_if(@.begin(), @.end(), [&](auto& one) { return one.get() == p; })"
SUM = "for (auto& one : @) sum += one->weight();"
# By kind of member: its declarations, what reads it, and the spellings of each action. `@` is its name.
KINDS = {
    "single": (["Item* @ = nullptr;", "const Item* @ = nullptr;"], "if (@) sum += @->weight();", {
        "replace": ["@ = p;", "if (@ == p) return; @ = p;", "auto* copy = p; @ = copy;"],
        "erase": ["if (@ == p) @ = nullptr;"],
        "clear": ["@ = nullptr;", "@ = {};"],
    }),
    "list": (["std::vector<Item*> @;", "std::list<Item*> @;"], SUM, {
        "add": ["@.push_back(p);", "@.insert(@.begin(), p);", "auto& all = @; all.emplace_back(p);"],
        "erase_one": [f"auto at = {FIND}; if (at != @.end()) @.erase(at);"],
        "erase": ["@.erase(std::remove(@.begin(), @.end(), p), @.end());"],
        "clear": ["@.clear();", "@ = {};"],
    }),
    "set": (["std::set<Item*> @;"], SUM, {
        "insert": ["@.insert(p);"], "erase": ["@.erase(p);"], "clear": ["@.clear();"],
    }),
    "map": (["std::map<int, Item*> @;"], "for (auto& one : @) sum += one.second->weight();", {
        "put": ["@[n] = p;", "@.insert_or_assign(n, p);"], "unput": ["@.erase(n);"], "clear": ["@.clear();"],
    }),
    # Each looks like a replacement, and is none.
    "history": (["Item *@{}, *@old{};"], "for (Item* one : {@, @old}) if (one) sum += one->weight();", {
        "shift": ["@old = @; @ = p;", "std::swap(@, @old); @ = p;", "@old = std::exchange(@, p);"],
    }),
    "guarded": (["Item* @ = nullptr;"], "if (@) sum += @->weight();", {
        "first": ["if (!@) @ = p;", "if (@ != nullptr) return; @ = p;", "@ = @ ? @ : p;"],
    }),
    "owner": (["std::vector<Item*> @;"], SUM, {
        "adopt": ["@.push_back(p);"],
        "free": [f"@.erase({FIND}); delete p;", f"auto at = {FIND}; if (at != @.end()) {{ @.erase(at); delete p; }}"],
        "disown": ["@.erase(std::remove(@.begin(), @.end(), p), @.end());"],
        "free_all": ["for (Item* one : @) delete one; @.clear();"],
    }),
    "lender": (["std::vector<std::unique_ptr<Item>> @;", "std::list<std::unique_ptr<Item>> @;"], SUM, {
        "lend": ["@.push_back(std::make_unique<Item>(n)); return @.back().get();"],
        "free": [f"@.erase({WHERE});"],
        "free_all": ["@.clear();"],
    }),
}  # fmt: skip
NO_ITEM = {"clear", "unput", "free_all", "lend"}
NUMBERED = {"put", "unput", "lend"}
# What Lua may go on keeping of these, it may keep until their holder dies.
IMPRECISE = {"history", "guarded"}


@dataclass(eq=False)
class Item:
    id: int
    owner: "Holder | None" = None
    stored: bool = False
    freed: bool = False


@dataclass(eq=False)
class Holder:
    members: dict  # name -> kind
    held: dict = field(default_factory=dict)  # name -> [(key, item)]
    doubtful: list = field(default_factory=list)

    def items(self):
        return [item for entries in self.held.values() for _, item in entries]


class RandomLifetimes:
    def __init__(self, seed, classes=6, steps=1500):
        self.random = random.Random(seed)
        self.classes = [{f"m{n}_": self.random.choice(list(KINDS)) for n in range(4)} for _ in range(classes)]
        self.header = PRELUDE + "".join(map(self._class, range(classes))) + "}\n"
        self.items, self.variables = [], {}
        lines = [line for _ in range(steps) for line in self._step()]
        self.variables = {}
        lines += ["v = nil", *self._check()]
        # Each in a function of its own, so that no register holds on to an object.
        self.script = "local api, v = require('api'), {}\n" + "".join(f";(function() {line} end)()\n" for line in lines)

    def _class(self, number):
        members, methods, reads, deletes = [], [], [], []
        for name, kind in self.classes[number].items():
            declarations, read, actions = KINDS[kind]
            members.append(self.random.choice(declarations).replace("@", name))
            reads.append(read.replace("@", name))
            deletes += [f"for (Item* one : {name}) delete one;"] * (kind == "owner")
            for action, bodies in actions.items():
                parameters = ["int n"] * (action in NUMBERED) + ["Item* p"] * (action not in NO_ITEM)
                start = f"{'Item*' if action == 'lend' else 'void'} %s({', '.join(parameters)})"
                method, body = self._method(action, name), self.random.choice(bodies).replace("@", name)
                if self.random.random() < 0.4:
                    members.append(f"{start % f'{method}Inside'} {{ {body} }}")
                    body = f"return {method}Inside({', '.join(one.split()[1] for one in parameters)});"
                methods.append(f"{start % method} {{ {body} }}")
        name = f"Holder{number}"
        methods.append(f"{name}() = default; {name}(const {name}&) = delete; ~{name}() {{ {' '.join(deletes)} }}")
        methods.append(f"int total() const {{ int sum = 0; {' '.join(reads)} return sum; }}")
        return "\n".join([f"class {name} {{", *members, "public:", *methods, "};\n"])

    @staticmethod
    def _method(action, member):
        """Named like a setter, which must mislead nothing."""
        return f"set_{action}_{member}"

    def _pick(self, kind, test=lambda _: True):
        names = [name for name, value in self.variables.items() if isinstance(value, kind) and test(value)]
        return self.random.choice(names) if names else None

    def _new_item(self, owner=None):
        self.items.append(Item(len(self.items) + 1, owner))
        name = f"v[{self.random.randrange(12)}]"
        self.variables[name] = self.items[-1]
        return name, self.items[-1]

    def _step(self):
        roll = self.random.random()
        if roll < 0.04 or not self._pick(Holder):
            number, name = self.random.randrange(len(self.classes)), f"v[{self.random.randrange(20, 24)}]"
            self.variables[name] = Holder(self.classes[number])
            return [f"{name} = api.Holder{number}()"]
        if roll < 0.28:
            name, item = self._new_item()
            return [f"{name} = api.{self.random.choice(['Item', 'create'])}({item.id})"]
        if roll < 0.30 and (name := self._pick(Item, _is_free)):
            self.variables[name].freed = True
            return [f"api.dispose({name})"]
        if roll < 0.34:
            return ["collectgarbage('step')"]
        return self._check() if roll < 0.37 else self._call(self._pick(Holder))

    def _call(self, name):
        holder = self.variables[name]
        member, kind = self.random.choice(list(holder.members.items()))
        action, key = self.random.choice(list(KINDS[kind][2])), self.random.randrange(3)
        entries, call = holder.held.setdefault(member, []), f"{name}:{self._method(action, member)}"
        if action == "lend":
            variable, item = self._new_item(holder)
            entries.append((None, item))
            return [f"{variable} = {call}({item.id})"]
        fits = {"adopt": _is_free, **dict.fromkeys(("free", "disown"), lambda one: (None, one) in entries)}
        variable = self._pick(Item, fits.get(action, lambda one: not (one.freed or one.owner)))
        if variable is None and action not in NO_ITEM:
            return []
        _apply(action, holder, entries, key, None if action in NO_ITEM else self.variables[variable])
        holder.doubtful += [self.variables[variable]] if kind in IMPRECISE else []
        return [f"{call}({', '.join([str(key)] * (action in NUMBERED) + [variable] * (action not in NO_ITEM))})"]

    def _check(self):
        values = list(self.variables.values())
        holders = {one if isinstance(one, Holder) else one.owner for one in values if not getattr(one, "freed", False)}
        reached = {*values, *(item for one in holders if one for item in one.items())}
        allowed = {item for one in holders if one for item in one.doubtful}
        lines = ["for _ = 1, 6 do collectgarbage() end"]
        for name, value in self.variables.items():
            if isinstance(value, Holder):
                lines.append(f"assert({name}:total() == {sum(item.id for item in value.items())})")
            elif value.freed:
                lines.append(f"assert(not pcall({name}.weight, {name}))")
            else:
                lines.append(f"assert({name}:weight() == {value.id})")
        gone = [one for one in self.items if one.freed or one not in reached | allowed]
        ids = ", ".join(str(one.id) for one in gone)
        return [*lines, f"for _, id in ipairs({{{ids}}}) do assert(not api.lives(id), id .. ' lives') end"]


def _is_free(item):
    """Whether it may be deleted or given away."""
    return not (item.freed or item.owner or item.stored)


def _apply(action, holder, entries, key, item):
    entry = (key if action in NUMBERED else None, item)
    if action in ("free", "free_all"):
        for _, one in [entry] if item else entries:
            one.freed = True
    if action in ("adopt", "disown"):
        item.owner = holder if action == "adopt" else None
    elif item:
        item.stored = True
    if action in ("erase_one", "free", "disown") and entry in entries:
        entries.remove(entry)
    elif action in ("replace", "clear", "free_all"):
        entries[:] = [entry] * (action == "replace")
    elif action in ("erase", "insert", "put", "unput"):
        others = [one for one in entries if (one[0] != key if action in NUMBERED else one != entry)]
        entries[:] = others + [entry] * (action in ("insert", "put"))
    elif action in ("add", "adopt") or (action == "first" and not entries):
        entries.append(entry)
    elif action == "shift":
        entries[:] = [*entries[-1:], entry]

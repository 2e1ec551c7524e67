"""Writes a random valid header, and a script that sends random values through it and back."""

import random
from dataclasses import dataclass, field

INTEGERS = {
    "signed char": (-128, 127),
    "std::uint8_t": (0, 255),
    "short": (-32768, 32767),
    "unsigned": (0, 2**32 - 1),
    "int": (-(2**31), 2**31 - 1),
    "long long": (-(2**63) + 1, 2**63 - 1),
    "std::size_t": (0, 2**63 - 1),
}
NAMES = ["value", "call", "self", "end", "then", "result", "L", "gb", "index", "nil", ""]
INCLUDES = "array cstdint deque functional list map optional set string unordered_map utility vector"
PRELUDE = """local api = require("api")
local function equal(actual, expected)
  if type(expected) ~= "table" then return actual == expected end
  for key, item in pairs(expected) do if not equal(actual[key], item) then return false end end
  for key in pairs(type(actual) == "table" and actual or {}) do if expected[key] == nil then return false end end
  return true
end
"""


@dataclass
class Kind:
    cpp: str
    sample: object  # a function that writes a Lua expression
    is_object: bool = False


@dataclass
class RandomApi:
    seed: int
    declarations: list = field(default_factory=list)
    checks: list = field(default_factory=list)

    def __post_init__(self):
        self.dice = random.Random(self.seed)
        self.count = 0
        for _ in range(4):
            self._add_class()
        for _ in range(8):
            self._add_function()

    @property
    def header(self):
        includes = [f"#include <{name}>" for name in INCLUDES.split()]
        return "\n".join(["#pragma once", *includes, "namespace api {", *self.declarations, "}", ""])

    @property
    def script(self):
        return PRELUDE + "\n".join(self.checks) + "\n"

    def _name(self, stem):
        self.count += 1
        return f"{stem}{self.count}"

    def _key(self):
        if self.dice.random() < 0.3:
            return Kind(
                "std::string",
                lambda: '"' + "".join(f"\\{b:03}" for b in self.dice.randbytes(self.dice.randrange(30))) + '"',
            )
        cpp, (low, high) = self.dice.choice(list(INTEGERS.items()))
        return Kind(cpp, lambda: str(self.dice.choice([low, high, self.dice.randint(low, high)])))

    def _enum(self):
        name, values = self._name("Enum"), self.dice.sample(range(-9, 99), 3)
        listed = ", ".join(f"{name}v{i} = {value}" for i, value in enumerate(values))
        self.declarations.append(
            f"enum {self.dice.choice(['', 'class'])} {name} {self.dice.choice(['', ': short'])} {{ {listed} }};"
        )
        return Kind(name, lambda: f"api.{name}.{name}v{self.dice.randrange(3)}")

    def _struct(self, depth):
        members = [self._kind(depth + 1) for _ in range(self.dice.randint(1, 3))]
        name = self._name("Struct")
        fields = " ".join(f"{kind.cpp} f{i}{{}};" for i, kind in enumerate(members))
        self.declarations.append(f"struct {self.dice.choice(['', '', 'alignas(32)'])} {name} {{ {fields} }};")
        return Kind(
            name, lambda: "{" + ", ".join(f"f{i} = {kind.sample()}" for i, kind in enumerate(members)) + "}", True
        )

    def _container(self, depth):
        item, key = self._kind(depth + 1), self._key()

        def items(count):
            return "{" + ", ".join(item.sample() for _ in range(count)) + "}"

        sequence = self.dice.choice(["vector", "deque", "list"])
        mapping = self.dice.choice(["map", "unordered_map"])
        return self.dice.choice(
            [
                Kind(f"std::{sequence}<{item.cpp}>", lambda: items(self.dice.randrange(12))),
                Kind(f"std::array<{item.cpp}, 2>", lambda: items(2)),
                Kind(f"std::{mapping}<{key.cpp}, {item.cpp}>", lambda: f"{{[{key.sample()}] = {item.sample()}}}"),
                Kind(f"std::set<{key.cpp}>", lambda: f"{{{key.sample()}}}"),
                Kind(f"std::optional<{item.cpp}>", item.sample),
                Kind(
                    f"std::vector<std::pair<{key.cpp}, {item.cpp}>>", lambda: f"{{{{{key.sample()}, {item.sample()}}}}}"
                ),
            ]
        )

    def _kind(self, depth=0):
        makers = [
            self._key,
            self._enum,
            lambda: Kind("bool", lambda: self.dice.choice(["true", "false"])),
            lambda: Kind(self.dice.choice(["float", "double"]), lambda: str(self.dice.randint(-999, 999) / 8)),
        ]
        if depth < 2:
            makers += [lambda: self._struct(depth), *[lambda: self._container(depth)] * 3]
        kind = self.dice.choice(makers)()
        if self.dice.random() < 0.2:
            alias = self._name("Alias")
            self.declarations.append(self.dice.choice([f"using {alias} = {kind.cpp};", f"typedef {kind.cpp} {alias};"]))
            return Kind(alias, kind.sample, kind.is_object)
        return kind

    def _parameter(self, kind):
        name = self.dice.choice(NAMES) or "x"
        return f"{self.dice.choice(['{}', 'const {}&', '{}&&', '{} const']).format(kind.cpp)} {name}", name

    def _check(self, kind, statement):
        self.checks.append(f"do local v = {kind.sample()}; {statement} end")

    def _add_function(self):
        kind, name = self._kind(), self._name("f")
        parameter, local = self._parameter(kind)
        shape = self.dice.randrange(3)
        if shape == 0:
            self.declarations.append(f"inline {kind.cpp} {name}({parameter}, int = 1) {{ return {local}; }}")
            self._check(kind, f"assert(equal(api.{name}(v), v) and equal(api.{name}(v, 2), v))")
        elif shape == 1 and not kind.is_object:
            self.declarations.append(f"inline void {name}({parameter}, {kind.cpp}& out) {{ out = {local}; }}")
            self._check(kind, f"assert(equal(api.{name}(v), v))")
        else:
            callback = f"const std::function<{kind.cpp}({kind.cpp})>& f"
            self.declarations.append(f"inline auto {name}({parameter}, {callback}) {{ return f({local}); }}")
            self._check(kind, f"assert(equal(api.{name}(v, function(x) assert(equal(x, v)); return x end), v))")

    def _add_class(self):
        kind, base, other, name = self._kind(), self._name("Base"), self._name("Other"), self._name("Class")
        parameter, local = self._parameter(kind)
        virtual = [self.dice.choice(["", "virtual "]) for _ in range(3)]
        bases = self.dice.sample([f"{virtual[0]}{base}", other], 2)
        self.declarations += [
            f"struct {base} {{ {virtual[1]}~{base}() = default; {kind.cpp} held{{}};",
            f"  void put({parameter}) {{ held = {local}; }} const {kind.cpp}& get() const {{ return held; }} }};",
            f"struct {other} {{ {virtual[2]}~{other}() = default; char padding[{self.dice.randint(1, 99)}] = {{}}; }};",
            f"struct {name} final : {', '.join(bases)} {{ {base}* up() {{ return this; }} }};",
        ]
        make = f"local o = api.{name}(); assert(rawequal(o:up(), o));"
        self._check(kind, f"{make} o:put(v); assert(equal(o.held, v))")
        self._check(kind, f"{make} o.held = v; assert(equal(o:get(), v))")

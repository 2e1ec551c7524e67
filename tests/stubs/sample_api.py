"""Hand-built Api values that use every feature of the stubs."""

from pathlib import Path

from genbindings.model.api import (
    Api,
    CallStyle,
    Class,
    Enumeration,
    Field,
    Form,
    Function,
    Namespace,
    Operator,
    Origin,
    Signature,
    Value,
)
from genbindings.model.declarations import Location
from genbindings.model.lua_types import named
from genbindings.model.settings import Settings

PROJECT = Path("/project")

AWKWARD_COMMENT = """/** Closes ]] and ]=] early, 生命值 </script><!-- vector<int>
 * @class Injected
 * ---@type string
 * @field injected integer
 * @diagnostic disable
 * | a | table |
 * ends in a backslash \\
 * @param end "first" or "last"
 * @return [0, 1] */"""

MOVE_COMMENT = """/// @brief Moves the node.
/// @param dx Pixels to the right.
/// \\param[in] dy Pixels up,
///   or down when negative.
/// @return Whether it moved.
/// @note Children follow."""


def settings_for(api, project=PROJECT):
    return Settings(project / "config/game.ini", api.module, api.module, api.module, (), project / "generated")


def values(*texts):
    """From "name: type", "name?: type" or ": type"."""
    pairs = (text.partition(": ")[::2] for text in texts)
    return tuple(Value(name.rstrip("?"), named(type_text), name.endswith("?")) for name, type_text in pairs)


class Builder:
    def __init__(self, project=PROJECT):
        self._header = project / "include/game.h"

    def origin(self, cpp="declaration", comment="", deprecated=None, line=7):
        return Origin(cpp, Location(self._header, "../include/game.h", line), comment, deprecated)

    def signature(self, *parameters, returns=(), style=CallStyle.METHOD, awaits=False, protected=False, **origin):
        results = values(f": {returns}") if isinstance(returns, str) else values(*returns)
        return Signature(style, values(*parameters), results, self.origin(**origin), awaits, protected)

    def method(self, name, *parameters, **options):
        return Function(name, (self.signature(*parameters, **options),))

    def static(self, name, *parameters, **options):
        return self.method(name, *parameters, style=CallStyle.STATIC, **options)

    def function(self, name, *parameters, **options):
        return self.method(name, *parameters, style=CallStyle.FUNCTION, **options)

    def field(self, name, type_text, writable=True, value=None, **origin):
        return Field(name, named(type_text), writable, self.origin(**origin), value)

    def operator(self, name, *operands, returns=()):
        return Operator(name, self.signature(*(f"_: {operand}" for operand in operands), returns=returns))

    def enum(self, path, **constants):
        fields = tuple(self.field(name, f"gm.{path}", False, value) for name, value in constants.items())
        return Enumeration(f"gm.{path}", fields, self.origin(f"game::{path}"), (tuple(path.split(".")),))

    def cls(self, path, *constructors, comment="", deprecated=None, **options):
        """Each constructor is a tuple of parameters."""
        options.setdefault("paths", (tuple(path.split(".")),))
        origin = self.origin("game::" + path.replace(".", "::"), comment, deprecated, line=3)
        made = tuple(self.signature(*each, returns=f"gm.{path}", style=CallStyle.STATIC) for each in constructors)
        return Class(f"gm.{path}", origin, constructors=made, **options)


def game_api(project=PROJECT):
    b = Builder(project)
    classes = (*_values(b), *_nodes(b), *_containers(b), *_forms(b), *_subclassable(b))
    enums = (
        b.enum("Color", Red=0, Green=1),
        b.enum("Flags", Bold=1, Italic=2, Top=2**63, All=2**64 - 1),
        b.enum("Node.State", Idle=0, Busy=1),
        Enumeration("gm.Mentioned", (), b.origin()),
    )
    audio = Namespace(("audio", "mixer"), (b.function("play", "name: string", returns="boolean"),))
    return Api("game", "gm", (_root(b), audio), classes, enums)


def physics_api(project=PROJECT):
    """Shares the global table, a namespace, an enum and two types with `game_api`."""
    b = Builder(project)
    root = Namespace((), (b.function("attach", "node: gm.Node", "texture: gm.Texture?", "color?: gm.Color"),))
    audio = Namespace(("audio",), (b.function("thud"),))
    classes = (
        b.cls("Body", (), fields=(b.field("mass", "number"),)),
        b.cls("Node", paths=()),
        b.cls("Texture", paths=()),
    )
    return Api("physics", "gm", (root, audio), classes, (Enumeration("gm.Color", (), b.origin()),))


def globals_api(project=PROJECT):
    """Registers straight into the globals, one of which has the module's name."""
    b = Builder(project)
    functions = (b.function("roll", "sides: integer", returns="integer"), b.function("dice", returns="integer"))
    root = Namespace((), functions, (b.field("seed", "integer"),))
    cup = b.cls("Cup", ("count: integer",), functions=(b.method("shake"),))
    return Api("dice", "", (root,), (cup,), (b.enum("Face", One=1),))


def large_api(classes, methods, functions=0, extra_method_in=None):
    b = Builder()
    parameters = ("dx: number", "dy?: number")

    def make_class(index):
        count = methods + (index == extra_method_in)
        own = tuple(
            b.method(f"m{index}_{n}", *parameters, returns="boolean", comment=MOVE_COMMENT) for n in range(count)
        )
        return b.cls(f"Big{index}", (), functions=own, bases=(f"gm.Big{index // 2}",) if index else ())

    free = tuple(b.function(f"f{n}", *parameters, comment=MOVE_COMMENT) for n in range(functions))
    return Api("big", "big", (Namespace((), free),), tuple(map(make_class, range(classes))), ())


def _root(b):
    free = CallStyle.FUNCTION
    functions = (
        b.function("render", "drawable: gm.Drawable"),
        b.function("paint", "color: gm.Color", "flags?: gm.Flags", returns="gm.Color"),
        b.function("divide", "a: integer", "b: integer", returns=(": boolean", "quotient: integer", "rest: string")),
        b.function("tally", "words: string[]", returns="table<string, gm.Vec2>"),
        b.function("each", "visit: fun(node: gm.Node): boolean", "limit: integer"),
        b.function("spawn", "options: gm.Options|gm.Options.table"),
        b.function("texture", "level?: gm.Mentioned", returns="gm.Texture"),
        b.function("describe", "brain: gm.Brain", returns="string"),
        b.function("newKnight", "health: integer", returns="gm.Knight"),
        b.function("newSword", returns="gm.Sword"),
        b.function("old", deprecated="Use render."),
        b.function("older", comment="/// @deprecated Since 2.0."),
        b.function("awkward", "end: string", "self: integer", ": integer", returns="number", comment=AWKWARD_COMMENT),
        Function("parse", (
            b.signature("text: string", returns="gm.Node", style=free),
            b.signature("id: integer", returns="gm.Vec2", style=free),
        )),
    )  # fmt: skip
    fields = (b.field("gravity", "number"), b.field("Bold", "gm.Flags", False, 1), b.field("focus", "gm.Node?"))
    return Namespace((), functions, fields)


def _values(b):
    vec = "gm.Vec2"
    yield b.cls(
        "Vec2", (), ("x: number", "y: number"),
        comment="/// A point in the plane.",
        paths=(("Vec2",), ("Point",), ("math", "Vector")),
        table_type_name="gm.Vec2.table",
        fields=(b.field("x", "number", comment="///< To the right.", line=12), b.field("y", "number")),
        static_fields=(b.field("ZERO", vec, False),),
        functions=(b.method("length", returns="number"), b.static("polar", "angle: number", returns=vec)),
        operators=(
            b.operator("add", vec, vec, returns=vec),
            b.operator("mul", vec, vec, returns="number"),
            b.operator("mul", "number", vec, returns=vec),
            b.operator("div", vec, "number", returns=vec),
            b.operator("unm", vec, returns=vec),
            b.operator("eq", vec, vec, returns="boolean"),
            b.operator("call", vec, "integer", returns="number"),
            b.operator("tostring", vec, returns="string"),
        ),
    )  # fmt: skip
    yield b.cls("Offset", (), bases=(vec,))
    fields = (b.field("name", "string"), b.field("at", vec), b.field("package", "string", comment="/// Its origin."))
    yield b.cls("Options", (), table_type_name="gm.Options.table", fields=fields)
    yield b.cls("Texture", paths=())
    yield b.cls("Legacy", (), deprecated="")


def _nodes(b):
    move = {"returns": "boolean", "comment": MOVE_COMMENT, "line": 41, "cpp": "game::Node::move(float dx, float dy)"}
    yield b.cls(
        "Node", (), ("name: string",),
        comment="/** Something in the scene. */",
        fields=(
            b.field("position", "gm.Vec2"),
            b.field("id", "integer", False, comment=AWKWARD_COMMENT),
            b.field("tag", "integer", deprecated="Use id."),
        ),
        static_fields=(b.field("count", "integer"), b.field("Idle", "gm.Node.State", False, 0)),
        functions=(
            b.method("move", "dx: number", "dy?: number", **move),
            b.method("parent", returns="gm.Node?"),
            b.method("children", returns="gm.Node[]"),
            b.method("reset"),
            b.static("find", "name: string", returns="gm.Node"),
            b.static("visit", "test: fun(node: gm.Node): boolean", "depth: integer", returns="integer"),
            Function("place", (b.signature("x: number", "y: number"), b.signature("at: gm.Vec2", deprecated=""))),
        ),
    )  # fmt: skip
    yield b.cls("Node.Link", ("length: number",), fields=(b.field("length", "number"),))
    yield b.cls(
        "Drawable", paths=(), functions=(b.method("draw", "color: gm.Color"), b.static("drawn", returns="integer"))
    )
    yield b.cls("Sprite", ("file: string",), bases=("gm.Node", "gm.Drawable"))
    yield b.cls("Scene", bases=("gm.Node",), hidden=("reset",), functions=(b.method("move", "to: string"),))
    get = Function("get", (
        b.signature("path: string", "done: fun(status: integer, body: string)"),
        b.signature("path: string", returns=("status: integer", "body: string"), awaits=True),
    ))  # fmt: skip
    yield b.cls("net.Client", (), functions=(get,))


def _containers(b):
    yield b.cls("Path", (), functions=(b.method("clear"),), operators=(
        b.operator("len", "gm.Path", returns="integer"),
        b.operator("index", "gm.Path", "integer", returns="gm.Vec2"),
        b.operator("newindex", "gm.Path", "integer", "gm.Vec2"),
        b.operator("pairs", "gm.Path", returns=("key: integer", "value: gm.Vec2")),
    ))  # fmt: skip
    yield b.cls("Loop", (), bases=("gm.Path",))
    yield b.cls("Registry", (), functions=(b.method("size", returns="integer"),), operators=(
        b.operator("index", "gm.Registry", "string", returns="gm.Node"),
        b.operator("pairs", "gm.Registry", returns=("key: string", "value: gm.Node")),
    ))  # fmt: skip


def _forms(b):
    size = (b.field("width", "number"), b.field("height", "number"))
    yield b.cls("Size", (), form=Form.TABLE, fields=size, functions=(b.method("area", returns="number"),))
    yield b.cls("Knight", form=Form.ID, functions=(b.method("heal", "amount: integer", returns="integer"),))
    yield b.cls("Sword", form=Form.ID)
    yield b.cls("Spark", (), form=Form.LIGHT, functions=(b.method("fade"),))
    yield b.cls("Dust", (), form=Form.LIGHT)
    yield b.cls("Actor", (), bases=("gm.Node",), extensible=True, fields=(b.field("size", "gm.Size"),))


def _subclassable(b):
    yield b.cls("Brain", ("level: integer",), subclassable=True, fields=(b.field("level", "integer"),), functions=(
        b.method("name", returns="string"),
        b.method("damage", "roll: integer", returns="integer"),
        b.method("think", protected=True),
    ))  # fmt: skip
    yield b.cls("Listener", subclassable=True, functions=(b.method("hear", "node: gm.Node"),))

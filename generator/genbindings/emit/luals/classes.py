"""The LuaLS types of a bound class.

`T.class` is the class table, with the methods and statics; it extends the bases' class tables.
`T` is an object, with the fields and operators; it extends `T.class` and the bases.
So a method is declared once for `obj:method()` and `Class.method(obj)`, and a class table is no object.
The suffixes are C++ keywords, which no nested type can have as its name.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from genbindings.emit.luals.blocks import ClassBlock, DeclaredField
from genbindings.emit.luals.hover import Hover
from genbindings.emit.luals.members import Members, distinct
from genbindings.emit.luals.syntax import call_shape, enclosed, identifier, type_text
from genbindings.model.api import Api, CallStyle, Class, Field, Form, Function, Operator, Signature, Value
from genbindings.model.lua_types import LuaType, named, one_of

_UNARY = frozenset({"unm", "bnot", "len"})
_BINARY = frozenset({"add", "sub", "mul", "div", "mod", "pow", "idiv", "band", "bor", "bxor", "shl", "shr", "concat"})
_FORM_BASES = {Form.ID: ("genbindings.Integer",), Form.LIGHT: ("genbindings.Light",)}
_FORM_NOTES = {
    Form.TABLE: "A plain table, copied to and from C++.",
    Form.ID: "An integer id.",
    Form.LIGHT: "Light userdata.",
}


def table_type(type_name: str) -> str:
    return f"{type_name}.class"


def class_notes(cls: Class) -> list[str]:
    notes = [_FORM_NOTES[cls.form]] if cls.form in _FORM_NOTES else []
    if cls.extensible:
        notes.append("Scripts may store their own fields on it.")
    if cls.subclassable:
        notes.append("Scripts may subclass it with `extend`.")
    return notes


def constructors(cls: Class) -> tuple[Signature, ...]:
    made = (Value("", named(cls.type_name)),)
    return tuple(replace(each, style=CallStyle.STATIC, results=each.results or made) for each in cls.constructors)


class Classes:
    def __init__(self, api: Api, members: Members) -> None:
        self._members = members
        self._by_name = {cls.type_name: cls for cls in api.classes}
        self._base_names = {base for cls in api.classes for base in cls.bases}

    def table(self, cls: Class) -> ClassBlock | None:
        """The class table, not yet given a place. An opaque class has none."""
        if not (cls.paths or cls.bases or cls.functions or cls.static_fields or cls.type_name in self._base_names):
            return None
        made = constructors(cls)
        functions = (Function("new", made), *cls.functions)
        name = table_type(cls.type_name)
        calls = tuple("fun" + call_shape(each.parameters, each.results) for each in distinct(made))
        if cls.subclassable and not calls:
            # `extend` learns the type of the objects from what a call returns.
            calls = (f"fun(abstract: genbindings.Abstract): {cls.type_name}",)
        return ClassBlock(
            name,
            hover=self._members.hover(cls.origin, class_notes(cls)),
            bases=tuple(table_type(base) for base in cls.bases),
            calls=calls,
            fields=tuple(DeclaredField(each, Hover(), f"private {each} nil") for each in self._hidden(cls)),
            values=self._members.assigned(cls.static_fields),
            functions=self._members.overloads(functions, name, "" if _takes_colon(cls) else cls.type_name),
        )

    def object_types(self, cls: Class, table: ClassBlock | None) -> Iterator[ClassBlock]:
        lineage = self._lineage(cls)
        # LuaLS does not look for operators in the bases.
        operators = [(owner, operator) for owner in lineage for operator in owner.operators]
        bases = [table.type_name] if table and _takes_colon(cls) else []
        bases += [*cls.bases, *_FORM_BASES.get(cls.form, ())]
        bases += _iteration([operator for _, operator in operators])
        # Catch-all keys come in the last bases, where they cannot cover an inherited member.
        if indexing := _indexing(cls):
            bases.append(indexing.type_name)
            yield indexing
        if cls.extensible:
            bases.append("genbindings.Extensible")

        declared = [(field, self._members.declared(field)) for field in cls.fields]
        deprecated = [field for field, line in declared if line.hover.deprecated is not None]
        hover = table.hover if table else self._members.hover(cls.origin, class_notes(cls))
        yield ClassBlock(
            cls.type_name,
            variable=identifier(cls.type_name.rpartition(".")[2]) if deprecated else "",
            is_local=bool(deprecated),
            hover=replace(hover, deprecated=None),
            bases=tuple(bases),
            calls=tuple(dict.fromkeys(_call(each.signature) for _, each in operators if each.name == "call")),
            operators=_arithmetic(operators),
            fields=tuple(line for _, line in declared if line.hover.deprecated is None),
            values=self._members.assigned(deprecated),
        )
        if cls.table_type_name and cls.table_type_name != cls.type_name:
            yield self._table_of_fields(cls, lineage)

    def _lineage(self, cls: Class) -> list[Class]:
        """The class and its ancestors, nearest first."""
        lineage = [cls]
        seen = {cls.type_name}
        for each in lineage:
            lineage += [self._by_name[base] for base in each.bases if base not in seen]
            seen.update(each.bases)
        return lineage

    def _hidden(self, cls: Class) -> list[str]:
        own = {each.name for each in cls.functions} | {each.name for each in (*cls.fields, *cls.static_fields)}
        hidden = list(cls.hidden)
        # Constructors are not inherited. A Lua subclass always has a `new`, which must stay visible.
        if not cls.constructors and not cls.subclassable and any(each.constructors for each in self._lineage(cls)):
            hidden.append("new")
        return [name for name in dict.fromkeys(hidden) if name not in own]

    def _table_of_fields(self, cls: Class, lineage: list[Class]) -> ClassBlock:
        fields: dict[str, Field] = {}
        for owner in lineage:
            for field in owner.fields:
                if field.writable and field.name not in cls.hidden:
                    fields.setdefault(field.name, field)
        lines = [self._members.declared(field, self._or_table(field.type)) for field in fields.values()]
        for position, name in enumerate(takewhile(fields.__contains__, cls.positional), 1):
            lines.append(DeclaredField(name, Hover(), f"[{position}]? {self._or_table(fields[name].type)}"))
        return ClassBlock(cls.table_type_name, fields=tuple(lines))

    def _or_table(self, whole: LuaType) -> str:
        """Lets a nested aggregate be a table of some of its fields, too."""

        def widen(part: LuaType) -> LuaType:
            cls = self._by_name.get(part.name)
            if cls is None or not cls.table_type_name or whole.mentions(cls.table_type_name):
                return part
            return one_of([one_of([part, named(cls.table_type_name)])])

        return type_text(whole.with_names(widen))


def _takes_colon(cls: Class) -> bool:
    return cls.form not in (Form.TABLE, Form.ID)


def _call(signature: Signature) -> str:
    return "fun" + call_shape(signature.parameters[1:], signature.results)


def _arithmetic(operators: list[tuple[Class, Operator]]) -> tuple[str, ...]:
    """LuaLS knows no operand order: it takes the first match on the left operand, then on the right one."""
    as_left, as_right = [], []
    for owner, operator in operators:
        operands, results = operator.signature.parameters, operator.signature.results
        result = type_text(results[0].type) if results else "nil"
        if operator.name in _UNARY:
            as_left.append(f"{operator.name}: {result}")
        elif operator.name in _BINARY:
            left, right = (operand.type for operand in operands)
            if right.mentions(owner.type_name) and not left.mentions(owner.type_name):
                as_right.append(f"{operator.name}({type_text(left)}): {result}")
            else:
                as_left.append(f"{operator.name}({type_text(right)}): {result}")
    return tuple(dict.fromkeys(as_left + as_right))


def _iteration(operators: list[Operator]) -> list[str]:
    """Only a table type among the bases gives `pairs` its key and value."""
    for operator in operators:
        if operator.name == "pairs":
            key, value = operator.signature.results
            return [f"{{ [{type_text(key.type)}]: {enclosed(value.type)} }}"]
    return []


def _indexing(cls: Class) -> ClassBlock | None:
    elements: dict[str, str] = {}
    for operator in sorted(cls.operators, key=lambda each: each.name):  # a read's type wins over a write's
        operands = operator.signature.parameters
        if operator.name == "index" and len(operands) > 1 and operator.signature.results:
            elements.setdefault(type_text(operands[1].type), type_text(operator.signature.results[0].type))
        elif operator.name == "newindex" and len(operands) > 2:
            elements.setdefault(type_text(operands[1].type), type_text(operands[2].type))
    lines = tuple(DeclaredField(key, Hover(), f"[{key}] {value}") for key, value in elements.items())
    return ClassBlock(f"{cls.type_name}.operator", fields=lines) if lines else None

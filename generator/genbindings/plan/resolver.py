"""The one place that turns a C++ type into its converter and its Lua type, or into a reason to skip."""

from collections.abc import Callable
from dataclasses import replace

from genbindings.model.api import Form
from genbindings.model.declarations import Access, Declarations, Function, FunctionKind, Record
from genbindings.model.types import (
    Array,
    Builtin,
    Category,
    EnumType,
    FunctionType,
    Pointer,
    RecordType,
    Reference,
    Type,
    Unsupported,
)
from genbindings.plan.conversion import (
    Conversion,
    Kind,
    Needs,
    Unbindable,
    combined,
    composite,
    header,
    list_of,
    one_of,
    or_nil,
)
from genbindings.plan.hierarchy import Hierarchy
from genbindings.plan.names import Names
from genbindings.plan.selection import Selection, parts_of
from genbindings.plan.type_queries import (
    MAPS,
    MULTIMAPS,
    innermost,
    is_char,
    is_mutable_reference,
    is_void,
    referent_of,
)

_SEQUENCES = {
    f"std::{name}"
    for name in ("vector", "deque", "list", "forward_list", "set", "multiset", "unordered_set", "unordered_multiset")
}
_WIDE_STRINGS = {"wchar_t", "char16_t", "char32_t"}
_SCALARS = {Category.BOOL: "boolean", Category.FLOAT: "number", Category.NULLPTR: "nil"}
LIGHT = "lightuserdata?"


class Resolver:
    def __init__(
        self,
        declarations: Declarations,
        selection: Selection,
        hierarchy: Hierarchy,
        names: Names,
        error_in: Callable[[str], str],
    ) -> None:
        self._error_in = error_in
        self._declarations = declarations
        self._selection = selection
        self._hierarchy = hierarchy
        self._names = names
        self._known: dict[tuple[int, bool], tuple[Type, Conversion]] = {}
        self._points: dict[str, bool] = {}

    def resolve(self, cpp_type: Type, light: bool = False) -> Conversion:
        """For a type that is no reference. `light` allows `void*` in it."""
        key = (id(cpp_type), light)
        if key not in self._known:
            self._known[key] = (cpp_type, self._resolve(cpp_type, light))
        return self._known[key][1]

    def refuses(self, cpp_type: Type) -> bool:
        try:
            self.resolve(cpp_type)
        except Unbindable:
            return True
        return False

    def object(self, record: Record) -> Conversion:
        traits = record.traits
        name = self._names.type_name(record)
        problem = "" if record.complete else f"{record.key} is incomplete"
        return Conversion(
            record.spelling,
            Kind.OBJECT,
            one_of([name, *self._stand_ins(record)]),
            name,
            Needs(records=frozenset([record.key])),
            cannot_read=problem or ("" if traits.copyable and traits.movable else f"{record.key} cannot be copied"),
            cannot_push=problem or ("" if traits.movable else f"{record.key} cannot be moved"),
            points=self.has_pointers(record),
            has_default=traits.default_constructible,
            assignable=traits.assignable and not self.copy_may_free_twice(record),
            record=record,
        )

    def is_table(self, conversion: Conversion) -> bool:
        return conversion.record is not None and self._selection.form(conversion.record) is Form.TABLE

    def reads_from_table(self, record: Record) -> bool:
        if not record.traits.default_constructible or not record.traits.destructible:
            return False
        bound = self._selection.selects(record) or (bool(record.template) and self._selection.can_bind(record))
        return self._selection.form(record) is Form.TABLE or (record.traits.aggregate and bound)

    def has_stand_ins(self, record: Record) -> bool:
        """Whether a script may pass a plain value, from which the call makes the object."""
        return bool(self._stand_ins(record))

    def has_pointers(self, record: Record) -> bool:
        """Whether a script can store an address in one of its fields."""
        if record.key not in self._points:
            self._points[record.key] = False
            fields = [v for one in self._hierarchy.lineage(record) for v in one.variables if v.is_field]
            parts = [part for field in fields if field.access is Access.PUBLIC for part in parts_of(field.type)]
            self._points[record.key] = any(
                isinstance(part, Pointer)
                or (isinstance(part, RecordType) and part.template == "std::basic_string_view")
                or (isinstance(part, RecordType) and self.has_pointers(self._declarations.records[part.key]))
                for part in parts
            )
        return self._points[record.key]

    def copy_may_free_twice(self, record: Record) -> bool:
        """A class with a destructor and raw pointers, but no copy constructor, was not written to be copied."""
        if record.standard or any(one.copies_or_moves for one in record.functions):
            return False
        fields = [innermost(one.type) for one in record.variables if one.is_field]
        if record.has_own_destructor and any(isinstance(one, Pointer) for one in fields):
            return True
        keys = [*(base.key for base in record.bases), *(one.key for one in fields if isinstance(one, RecordType))]
        return any(self.copy_may_free_twice(self._declarations.records[key]) for key in keys)

    def callback(self, signature: FunctionType, light: bool = False) -> Conversion:
        """A Lua function that C++ calls, or the reverse."""
        if signature.variadic:
            raise Unbindable("the callback takes varargs", "varargs")
        parameters = [self._callback_parameter(one, light) for one in signature.parameters]
        results = [] if is_void(signature.result) else [self._callback_result(signature.result, light)]
        results += [conversion for conversion, in_out in parameters if in_out]
        inputs = [conversion for conversion, _ in parameters]

        def lua_type(to_lua: bool) -> str:
            listed = ", ".join(f"arg{i + 1}: {one.lua_out if to_lua else one.lua_in}" for i, one in enumerate(inputs))
            types = [one.lua_in if to_lua else one.lua_out for one in results]
            if not is_void(signature.result) and results[0].spread:
                types[:1] = results[0].spread
            returned = ", ".join(one_of([one]) for one in types)
            return f"fun({listed})" + (f": {returned}" if returned else "")

        problems_in = [one.cannot_push for one in inputs] + [one.cannot_read for one in results]
        problems_out = [one.cannot_read for one in inputs] + [one.cannot_push for one in results]
        if any(one.moves for one in inputs):
            problems_out.append("the function takes ownership of an argument")
        return Conversion(
            "",
            Kind.FUNCTION,
            or_nil(lua_type(True)),
            or_nil(lua_type(False)),
            combined([header("callback.h"), *(one.needs for one in inputs + results)]),
            cannot_read=next(filter(None, problems_in), ""),
            cannot_push=next(filter(None, problems_out + problems_in), ""),
            nullable=True,
        )

    def _resolve(self, cpp_type: Type, light: bool) -> Conversion:
        if isinstance(cpp_type, Unsupported):
            raise Unbindable(f"{cpp_type.display} is {cpp_type.what}", cpp_type.what)
        if isinstance(cpp_type, Array):
            return self._array(cpp_type, light)
        if not cpp_type.spelling:
            raise Unbindable(f"{cpp_type.display} cannot be named outside its class", "a private type")
        match cpp_type:
            case Builtin(category=category) if category is not Category.VOID:
                name = _SCALARS.get(category, "integer")
                lua_in = "integer|string" if category is Category.CHAR else name
                return Conversion(cpp_type.spelling, Kind.SCALAR, lua_in, name, is_key=name != "number")
            case EnumType(key=key):
                enum = self._declarations.enums[key]
                name = self._names.type_name(enum) if enum.name and enum.values else "integer"
                return Conversion(
                    cpp_type.spelling, Kind.SCALAR, name, name, Needs(enums=frozenset([key])), is_key=True
                )
            case Pointer():
                return self._pointer(cpp_type, light)
            case RecordType() if not cpp_type.volatile:
                return self._record(cpp_type, light)
        raise Unbindable(f"{cpp_type.display} has no Lua value", cpp_type.display)

    def _pointer(self, pointer: Pointer, light: bool) -> Conversion:
        pointee = pointer.pointee
        if is_char(pointee) and pointee.const and not pointee.volatile:
            return Conversion("const char*", Kind.TEXT, "string?", "string?", nullable=True, points=True, is_key=True)
        if isinstance(pointee, Builtin) and pointee.spelling == "wchar_t" and pointee.const:
            return Conversion(
                pointer.spelling,
                Kind.SCALAR,
                "string?",
                "string?",
                header("buffers.h"),
                nullable=True,
                assignable=False,
            )
        if is_void(pointee):
            if light and not pointee.volatile:
                return Conversion(pointer.spelling, Kind.SCALAR, LIGHT, LIGHT, nullable=True)
            raise Unbindable(f"nothing says what {pointer.display} points to", "void*", "light_pointers")
        if isinstance(pointee, FunctionType):
            raise Unbindable(f"{pointer.display} is a C callback", "a C callback", "c_callbacks", "USER_DATA")
        target = self.resolve(pointee) if isinstance(pointee, RecordType) else None
        if target is None or target.kind is not Kind.OBJECT:
            bytewise = isinstance(pointee, Builtin) and pointee.bits == 8 and pointee.category is not Category.BOOL
            hint, length = ("bytes", "LENGTH") if bytewise else ("arrays", "LENGTH") if pointee.const else ("inout", "")
            raise Unbindable(f"{pointer.display} may be one value or many", "a pointer to a value", hint, length)
        as_table = self.is_table(target)
        return Conversion(
            pointer.spelling,
            Kind.POINTER,
            or_nil(target.lua_in if as_table else target.lua_out),
            or_nil(target.lua_out),
            target.needs,
            cannot_read=f"{pointer.display} points to a table's copy" if as_table and not pointee.const else "",
            nullable=True,
            points=not as_table,
            points_mutably=not pointee.const,
            assignable=not as_table,
            record=target.record,
        )

    def _array(self, array: Array, light: bool) -> Conversion:
        if not array.length:
            raise Unbindable(f"{array.display} has no length", "a pointer to a value", "arrays", "LENGTH")
        element = self.resolve(array.element, light)
        extents, inner = "", array.element
        while isinstance(inner, Array):
            extents, inner = f"{extents}[{inner.length}]", inner.element
        cpp = f"gb::FixedArray<{inner.spelling}{extents}, {array.length}>"
        return self._fixed(cpp, element)

    @staticmethod
    def _fixed(cpp: str, element: Conversion) -> Conversion:
        whole = composite(cpp, list_of(element.lua_in), list_of(element.lua_out), [element], "containers.h")
        if element.has_default and element.assignable:
            return whole
        return replace(whole, cannot_read="its elements cannot be made and then assigned", assignable=False)

    def _record(self, cpp_type: RecordType, light: bool) -> Conversion:
        record = self._declarations.records[cpp_type.key]
        template, cpp = cpp_type.template, cpp_type.spelling
        arguments = [one for one in cpp_type.arguments if isinstance(one, Type)]
        sequence = template in _SEQUENCES or self._selection.is_sequence(record)
        if arguments and (sequence or template in MAPS or self._selection.is_map(record)):
            count = 1 if sequence else 2
            whole = self._container(cpp, record, arguments[:count], light)
            if record.standard and (needy := next(filter(self._needs_value, arguments[count:]), None)):
                return replace(whole, cannot_read=f"a table cannot supply its {needy.display}", has_default=False)
            return whole
        if stub_type := self._selection.converter_of(record):
            own = replace(self.object(record), kind=Kind.COPIED, lua_in=stub_type, lua_out=stub_type, record=None)
            return replace(own, needs=header("containers.h"), points=False, cannot_read=own.cannot_push, cannot_push="")
        if record.standard and (standard := self._standard(cpp_type, arguments, light)):
            return standard
        return self.object(record)

    def _needs_value(self, policy: Type) -> bool:
        """Whether a container's comparator, hash or allocator is of no use when made by default."""
        if not isinstance(policy, RecordType):
            return True
        record = self._declarations.records[policy.key]
        return policy.template == "std::function" or not (record.standard or record.traits.default_constructible)

    def _container(self, cpp: str, record: Record, arguments: list[Type], light: bool) -> Conversion:
        parts = [self.resolve(argument, light) for argument in arguments]
        if len(parts) == 1:
            lua_in, lua_out = list_of(parts[0].lua_in), list_of(parts[0].lua_out)
        else:
            key, value = (part.never_nil() for part in parts)
            if record.template in MULTIMAPS:
                value = replace(value, lua_in=list_of(parts[1].lua_in), lua_out=list_of(parts[1].lua_out))
            lua_in, lua_out = f"table<{key.lua_in}, {value.lua_in}>", f"table<{key.lua_out}, {value.lua_out}>"
        whole = composite(cpp, lua_in, lua_out, parts, "containers.h")
        constant = len(parts) == 2 or "set" in record.template
        if constant and (parts[0].moves or (parts[0].kind is Kind.OBJECT and parts[0].cannot_read)):
            whole = replace(whole, cannot_push="its keys can be neither copied nor moved out")
        if record.template in MULTIMAPS and parts[0].moves:
            whole = replace(whole, cannot_read="its keys cannot be copied")
        if constant and record.standard and not parts[0].is_key and parts[0].kind not in (Kind.SCALAR, Kind.POINTER):
            lookup = f"inline void @({cpp}& all, const {parts[0].cpp}& key) {{ (void)all.count(key); }}"
            if self._error_in(lookup):
                whole = replace(whole, cannot_read="its keys cannot be compared")
        if not record.standard:
            whole = replace(whole, needs=whole.needs | Needs(records=frozenset([record.key])))
        return whole

    def _standard(self, cpp_type: RecordType, arguments: list[Type], light: bool) -> Conversion | None:
        cpp = cpp_type.spelling
        name = cpp_type.template.removeprefix("std::") or cpp_type.key.removeprefix("std::")
        if cpp == "std::string":
            return Conversion(cpp, Kind.COPIED, "string", "string", is_key=True)
        if cpp == "std::string_view":
            return Conversion(cpp, Kind.TEXT, "string", "string", points=True, is_key=True)
        if name == "basic_string" and arguments[0].spelling in _WIDE_STRINGS and "<" not in cpp:
            return Conversion(cpp, Kind.COPIED, "string", "string", header("buffers.h"))
        if name == "filesystem::path":
            return Conversion(cpp, Kind.COPIED, "string", "string", header("paths.h"))
        if name == "monostate":
            return Conversion(cpp, Kind.SCALAR, "nil", "nil", header("containers.h"), nullable=True)
        if name == "function" and isinstance(arguments[0], FunctionType):
            return replace(self.callback(arguments[0], light), cpp=cpp)
        if name in ("unique_ptr", "shared_ptr", "weak_ptr"):
            return self._smart_pointer(cpp, name, arguments)
        if name == "array":
            return self._fixed(cpp, self.resolve(arguments[0], light))
        if name in ("optional", "variant", "pair", "tuple") and arguments:
            return self._compound(cpp, name, arguments, light)
        if name == "reference_wrapper" and isinstance(arguments[0], RecordType):
            target = self.resolve(arguments[0])
            if target.kind is Kind.OBJECT and not self.is_table(target):
                whole = Conversion(
                    cpp, Kind.COPIED, target.lua_out, target.lua_out, target.needs | header("containers.h")
                )
                return replace(whole, points=True, points_mutably=not arguments[0].const, has_default=False)
        if name in ("initializer_list", "span", "tuple", "basic_string", "basic_string_view", "reference_wrapper"):
            raise Unbindable(f"{cpp_type.display} has no converter", f"std::{name}", fix=f"converters = {cpp_type.key}")
        return None

    def _compound(self, cpp: str, name: str, arguments: list[Type], light: bool) -> Conversion:
        parts = [self.resolve(referent_of(argument), light) for argument in arguments]
        ins, outs = [part.lua_in for part in parts], [part.lua_out for part in parts]
        if name == "optional":
            whole = replace(composite(cpp, or_nil(ins[0]), or_nil(outs[0]), parts, "containers.h"), nullable=True)
        elif name == "variant":
            whole = composite(cpp, one_of(ins), one_of(outs), parts, "containers.h")
            whole = replace(whole, has_default=parts[0].has_default, nullable=any(part.nullable for part in parts))
        else:
            whole = composite(cpp, f"[{', '.join(ins)}]", f"[{', '.join(outs)}]", parts, "containers.h")
            whole = replace(whole, spread=tuple(outs), has_default=all(part.has_default for part in parts))
        if any(isinstance(argument, Reference) for argument in arguments):
            whole = replace(whole, cannot_read="it holds references")
        assignable = all(part.assignable for part in parts) and not any(argument.const for argument in arguments)
        return replace(whole, assignable=assignable)

    def _smart_pointer(self, cpp: str, name: str, arguments: list[Type]) -> Conversion:
        target = self.resolve(arguments[0]) if isinstance(arguments[0], RecordType) else None
        if target is None or target.record is None:
            raise Unbindable(f"{cpp} does not point to an object", "a smart pointer to a value")
        lua_type = or_nil(target.lua_out)
        whole = Conversion(cpp, Kind.COPIED, lua_type, lua_type, target.needs | header("ownership.h"), nullable=True)
        if self.is_table(target):
            whole = replace(whole, cannot_read="it points to a class that Lua sees as a table")
        if name != "unique_ptr" and self._selection.count(target.record):
            problem = f"{target.record.key} has a reference count of its own"
            return replace(whole, cannot_read=problem, cannot_push=problem)
        if name != "unique_ptr":
            return whole
        if getattr(arguments[1], "template", "") != "std::default_delete":
            return replace(whole, moves=True, cannot_read="Lua's objects cannot be given to a custom deleter")
        if not target.record.traits.destructible:
            problem = f"{target.record.key} cannot be deleted here"
            return replace(whole, moves=True, cannot_read=problem, cannot_push=problem)
        return replace(whole, moves=True)

    def _callback_parameter(self, cpp_type: Type, light: bool) -> tuple[Conversion, bool]:
        """The conversion, and whether the Lua function may return a new value for it."""
        if isinstance(referent_of(cpp_type), Array):
            raise Unbindable("the callback takes an array", "an array in a callback")
        conversion = self.resolve(referent_of(cpp_type), light)
        if conversion.kind is Kind.OBJECT and isinstance(cpp_type, Reference) and not cpp_type.rvalue:
            return replace(conversion, cannot_read="", cannot_push=""), False
        in_out = is_mutable_reference(cpp_type)
        if in_out and (conversion.points or conversion.moves or not conversion.assignable):
            raise Unbindable(f"the callback's {cpp_type.display} cannot be assigned safely", "a callback's reference")
        return conversion, in_out

    def _callback_result(self, cpp_type: Type, light: bool) -> Conversion:
        conversion = self.resolve(referent_of(cpp_type), light)
        if isinstance(cpp_type, Reference):
            if conversion.kind is Kind.OBJECT and not cpp_type.rvalue and not self.is_table(conversion):
                return replace(conversion, cannot_read="", cannot_push="", lua_in=conversion.lua_out)
            return replace(conversion, cannot_read=f"nothing would hold the {cpp_type.display} that Lua returns")
        transient = conversion.kind is Kind.COPIED and conversion.points
        if transient or (conversion.kind is not Kind.OBJECT and not conversion.assignable and conversion.nullable):
            return replace(conversion, cannot_read=f"nothing would hold what the returned {cpp_type.display} points to")
        return conversion

    def _stand_ins(self, record: Record) -> list[str]:
        """The plain Lua values that convert to the class."""
        found = [f"{self._names.type_name(record)}.table"] if self.reads_from_table(record) else []
        for constructor in record.functions:
            if stand_in := implicit_source(constructor):
                found.append(stand_in)
        return found


def implicit_source(function: Function) -> str:
    """The Lua type that this constructor converts implicitly, if any."""
    parameters = function.parameters
    if function.kind is not FunctionKind.CONSTRUCTOR or function.explicit or function.deleted or not parameters:
        return ""
    if function.access is not Access.PUBLIC or not all(later.has_default for later in parameters[1:]):
        return ""
    if function.uncallable or is_mutable_reference(parameters[0].type):
        return ""
    source = referent_of(parameters[0].type)
    if isinstance(source, EnumType):
        return "integer"
    if isinstance(source, Builtin):
        return {Category.NULLPTR: "", Category.VOID: ""}.get(source.category, _SCALARS.get(source.category, "integer"))
    is_c_string = isinstance(source, Pointer) and is_char(source.pointee) and source.pointee.const
    return "string" if is_c_string or source.spelling in ("std::string", "std::string_view") else ""

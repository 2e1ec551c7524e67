"""The one place that turns a C++ type into its crossing, or into a reason to skip."""

from dataclasses import replace

from genbindings.conversions import holders
from genbindings.conversions.contents import Contents
from genbindings.conversions.derived import text_constructor
from genbindings.model import lua_types as lua
from genbindings.model.api import Form
from genbindings.model.catalog import CONTAINERS, MAPS, SMART_POINTERS, Family, Row, family_of, is_pointer_like, row_of
from genbindings.model.crossing import Crossing, Kind, Needs, Unbindable, combined, header
from genbindings.model.declarations import Access, Function, FunctionKind, Record
from genbindings.model.lua_types import LuaType, list_of, named, one_of, or_nil
from genbindings.model.questions import CanLookUp
from genbindings.model.type_queries import (
    C_STRING,
    is_c_string,
    is_mutable_reference,
    is_simple_value,
    is_void,
    referent_of,
    type_arguments,
)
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
from genbindings.select.context import Context

_WIDE_STRINGS = {"std::wstring", "std::u16string", "std::u32string"}
_SCALARS = {Category.BOOL: lua.BOOLEAN, Category.FLOAT: lua.NUMBER, Category.NULLPTR: lua.NIL}
_TEXT = or_nil(lua.STRING)
_CONTAINERS = header("containers.h")


class Resolver:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.contents = Contents(context)
        self._selection = context.selection
        self._known: dict[tuple[int, bool], tuple[Type, Crossing]] = {}

    def resolve(self, cpp_type: Type, light: bool = False) -> Crossing:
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

    def object(self, record: Record) -> Crossing:
        traits = record.traits
        name = named(self.context.names.type_name(record))
        problem = "" if record.complete else f"{record.key} is incomplete"
        return Crossing(
            record.as_type(),
            Kind.OBJECT,
            one_of([name, *self.stand_ins(record)]),
            name,
            Needs(records=frozenset([record.key])),
            cannot_read=problem or ("" if traits.copyable and traits.movable else f"{record.key} cannot be copied"),
            cannot_push=problem or ("" if traits.movable else f"{record.key} cannot be moved"),
            points=self.contents.has_pointers(record),
            has_default=traits.default_constructible,
            assignable=traits.assignable and not self.contents.copy_may_free_twice(record),
            record=record,
        )

    def is_table(self, crossing: Crossing) -> bool:
        return crossing.record is not None and self._selection.form(crossing.record) is Form.TABLE

    def is_handle(self, crossing: Crossing) -> bool:
        """Whether it is an object that stays where it is while a script uses it."""
        return crossing.kind is Kind.OBJECT and not self.is_table(crossing)

    def table_type_name(self, record: Record) -> str:
        """Of a table of its fields, if a script may pass one for it."""
        if not record.traits.default_constructible or not record.traits.destructible:
            return ""
        bound = self._selection.selects(record) or (bool(record.template) and self._selection.can_bind(record))
        reads = self._selection.form(record) is Form.TABLE or (record.traits.aggregate and bound)
        return f"{self.context.names.type_name(record)}.table" if reads else ""

    def is_bit(self, cpp_type: Type) -> bool:
        return isinstance(cpp_type, RecordType) and holders.is_bit_proxy(self.context.records[cpp_type.key])

    def stand_ins(self, record: Record) -> list[LuaType]:
        """The plain Lua values from which a call makes an object of the class."""
        table = self.table_type_name(record)
        sources = list(filter(None, map(implicit_source, record.functions)))
        inherits = lua.STRING not in sources and text_constructor(self.context, record) is not None
        return [named(table)] * bool(table) + sources + [lua.STRING] * inherits

    def callback(self, signature: FunctionType, light: bool = False) -> Crossing:
        """A Lua function that C++ calls, or the reverse."""
        if signature.variadic:
            raise Unbindable("the callback takes varargs", "varargs")
        parameters = [self._callback_parameter(one, light) for one in signature.parameters]
        results = [] if is_void(signature.result) else [self._callback_result(signature.result, light)]
        results += [crossing for crossing, in_out in parameters if in_out]
        inputs = [crossing for crossing, _ in parameters]

        def lua_type(to_lua: bool) -> LuaType:
            types = [one.lua_in if to_lua else one.lua_out for one in results]
            if not is_void(signature.result) and results[0].spread:
                types[:1] = results[0].spread
            return or_nil(lua.function_of((one.lua_out if to_lua else one.lua_in for one in inputs), types))

        problems_in = [one.cannot_push for one in inputs] + [one.cannot_read for one in results]
        problems_out = [one.cannot_read for one in inputs] + [one.cannot_push for one in results]
        if any(one.moves for one in inputs):
            problems_out.append("the function takes ownership of an argument")
        return Crossing(
            signature,
            Kind.FUNCTION,
            lua_type(True),
            lua_type(False),
            combined([header("callback.h"), *(one.needs for one in inputs + results)]),
            cannot_read=next(filter(None, problems_in), ""),
            cannot_push=next(filter(None, problems_out + problems_in), ""),
            nullable=True,
        )

    def _resolve(self, cpp_type: Type, light: bool) -> Crossing:
        if isinstance(cpp_type, Unsupported):
            raise Unbindable(f"{cpp_type.display} is {cpp_type.what}", cpp_type.what)
        if isinstance(cpp_type, Array):
            if not cpp_type.length:
                raise Unbindable(f"{cpp_type.display} has no length", "a pointer to a value", "arrays", "LENGTH")
            return _fixed(cpp_type, self.resolve(cpp_type.element, light))
        if not cpp_type.spelling:
            raise Unbindable(f"{cpp_type.display} cannot be named outside its class", "a private type")
        match cpp_type:
            case Builtin(category=category) if category is not Category.VOID:
                name = _SCALARS.get(category, lua.INTEGER)
                lua_in = one_of([name, lua.STRING]) if category is Category.CHAR else name
                return Crossing(cpp_type, Kind.SCALAR, lua_in, name, is_key=name != lua.NUMBER)
            case EnumType(key=key):
                enum = self.context.declarations.enums[key]
                name = named(self.context.names.type_name(enum)) if enum.name and enum.values else lua.INTEGER
                return Crossing(cpp_type, Kind.SCALAR, name, name, Needs(enums=frozenset([key])), is_key=True)
            case Pointer():
                return self._pointer(cpp_type, light)
            case RecordType() if not cpp_type.volatile:
                return self._record(cpp_type, light)
        raise Unbindable(f"{cpp_type.display} has no Lua value", cpp_type.display)

    def _pointer(self, pointer: Pointer, light: bool) -> Crossing:
        pointee = pointer.pointee
        if is_c_string(pointer) and not pointee.volatile:
            return Crossing(C_STRING, Kind.TEXT, _TEXT, _TEXT, nullable=True, points=True, is_key=True)
        if isinstance(pointee, Builtin) and pointee.spelling == "wchar_t" and pointee.const:
            return Crossing(pointer, Kind.SCALAR, _TEXT, _TEXT, header("buffers.h"), nullable=True, assignable=False)
        if is_void(pointee):
            if light and not pointee.volatile:
                return Crossing(pointer, Kind.SCALAR, lua.LIGHT, lua.LIGHT, nullable=True)
            raise Unbindable(f"nothing says what {pointer.display} points to", "void*", "light_pointers")
        if isinstance(pointee, FunctionType):
            raise Unbindable(f"{pointer.display} is a C callback", "a C callback", "c_callbacks", "USER_DATA")
        target = self.resolve(pointee) if isinstance(pointee, RecordType) else None
        if target is None or target.kind is not Kind.OBJECT:
            bytewise = isinstance(pointee, Builtin) and pointee.bits == 8 and pointee.category is not Category.BOOL
            hint, length = ("bytes", "LENGTH") if bytewise else ("arrays", "LENGTH") if pointee.const else ("inout", "")
            raise Unbindable(f"{pointer.display} may be one value or many", "a pointer to a value", hint, length)
        as_table = self.is_table(target)
        return Crossing(
            pointer,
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

    def _record(self, cpp_type: RecordType, light: bool) -> Crossing:
        record, arguments = self.context.records[cpp_type.key], type_arguments(cpp_type)
        family = self._selection.family(record)
        if arguments and family in CONTAINERS:
            count = 2 if family in MAPS else 1
            whole = self._container(cpp_type, record, family, [self.resolve(one, light) for one in arguments[:count]])
            if record.standard and (needy := next(filter(self._needs_value, arguments[count:]), None)):
                return replace(whole, cannot_read=f"a table cannot supply its {needy.display}", has_default=False)
            return whole
        if family is Family.NOT_NULL and arguments:
            return self._not_null(cpp_type, self.resolve(arguments[0], light))
        if not record.like and (stub_type := self._selection.converter_of(record)):
            own = replace(self.object(record), kind=Kind.COPIED, lua_in=named(stub_type), lua_out=named(stub_type))
            return replace(
                own, needs=_CONTAINERS, points=False, cannot_read=own.cannot_push, cannot_push="", record=None
            )
        return self._standard(cpp_type, row_of(record), arguments, light) or self.object(record)

    def _not_null(self, cpp_type: RecordType, pointer: Crossing) -> Crossing:
        if pointer.moves or not pointer.nullable:
            raise Unbindable(f"{cpp_type.display} has no converter", cpp_type.template)
        needs = pointer.needs | Needs(frozenset([cpp_type.key]))
        return replace(pointer.never_nil(), type=cpp_type, needs=needs, has_default=False)

    def _needs_value(self, policy: Type) -> bool:
        """Whether a container's comparator, hash or allocator is of no use when made by default."""
        if not isinstance(policy, RecordType) or family_of(policy) is Family.FUNCTION:
            return True
        record = self.context.records[policy.key]
        return not (record.standard or record.traits.default_constructible)

    def _container(self, cpp_type: Type, record: Record, family: Family, parts: list[Crossing]) -> Crossing:
        first, last = parts[0], parts[-1]
        lua_in, lua_out = list_of(as_part(last)), list_of(last.lua_out)
        if family is Family.MAP:
            lua_in, lua_out = last.never_nil().lua_in, last.never_nil().lua_out
        if family in MAPS:
            key = first.never_nil()
            lua_in, lua_out = lua.map_of(key.lua_in, lua_in), lua.map_of(key.lua_out, lua_out)
        whole = _composite(cpp_type, lua_in, lua_out, parts)
        keyed = family is not Family.SEQUENCE
        if keyed and (first.moves or (first.kind is Kind.OBJECT and first.cannot_read)):
            whole = replace(whole, cannot_push="its keys can be neither copied nor moved out")
        if family is Family.MULTIMAP and first.moves:
            whole = replace(whole, cannot_read="its keys cannot be copied")
        doubtful = keyed and record.standard and not first.is_key and first.kind not in (Kind.SCALAR, Kind.POINTER)
        if doubtful and self.context.error_in(CanLookUp(cpp_type, first.type)):
            whole = replace(whole, cannot_read="its keys cannot be compared")
        return whole if record.standard else replace(whole, needs=whole.needs | Needs(frozenset([record.key])))

    def _standard(self, cpp_type: RecordType, row: Row, arguments: list[Type], light: bool) -> Crossing | None:
        family = row.family
        if cpp_type.spelling == "std::string":
            return Crossing(cpp_type, Kind.COPIED, row.lua, row.lua, is_key=True)
        if cpp_type.spelling == "std::string_view":
            return Crossing(cpp_type, Kind.TEXT, row.lua, row.lua, points=True, is_key=True)
        if family is Family.VALUE or cpp_type.spelling in _WIDE_STRINGS:
            kind = Kind.COPIED if row.lua == lua.STRING else Kind.SCALAR
            return Crossing(cpp_type, kind, row.lua, row.lua, header(row.header), nullable=row.lua == lua.NIL)
        if family is Family.FUNCTION and isinstance(arguments[0], FunctionType):
            return replace(self.callback(arguments[0], light), type=cpp_type)
        if family in SMART_POINTERS:
            return self._smart_pointer(cpp_type, arguments[0])
        if family is Family.ATOMIC:
            return None if self.refuses(arguments[0]) else holders.atomic(cpp_type, self.resolve(arguments[0]))
        if family is Family.BITSET:
            return holders.bitset(cpp_type)
        if family is Family.ARRAY:
            element = self.resolve(arguments[0], light)
            return _fixed(cpp_type, replace(element, assignable=False) if arguments[0].const else element)
        if family in (Family.OPTIONAL, Family.VARIANT, Family.PAIR, Family.TUPLE) and arguments:
            return self._compound(cpp_type, family, arguments, light)
        if family is Family.REFERENCE and isinstance(arguments[0], RecordType):
            target = self.resolve(arguments[0])
            if self.is_handle(target):
                whole = Crossing(cpp_type, Kind.COPIED, target.lua_out, target.lua_out, target.needs | _CONTAINERS)
                return replace(whole, points=True, points_mutably=not arguments[0].const, has_default=False)
        if family in (Family.TRANSIENT, Family.SPAN, Family.TUPLE, Family.STRING, Family.STRING_VIEW, Family.REFERENCE):
            fix = f"converters = {cpp_type.key}"
            raise Unbindable(f"{cpp_type.display} has no converter", cpp_type.template, fix=fix)
        return None

    def _compound(self, cpp_type: Type, family: Family, arguments: list[Type], light: bool) -> Crossing:
        parts = [self.resolve(referent_of(argument), light) for argument in arguments]
        ins, outs = [as_part(part) for part in parts], [part.lua_out for part in parts]
        if family is Family.OPTIONAL:
            whole = replace(_composite(cpp_type, or_nil(ins[0]), or_nil(outs[0]), parts), nullable=True)
        elif family is Family.VARIANT:
            whole = _composite(cpp_type, one_of(ins), one_of(outs), parts)
            whole = replace(whole, has_default=parts[0].has_default, nullable=any(map(_takes_nil_as_part, parts)))
        else:
            whole = _composite(cpp_type, lua.tuple_of(ins), lua.tuple_of(outs), parts)
            whole = replace(whole, spread=tuple(outs), has_default=all(part.has_default for part in parts))
        if any(isinstance(argument, Reference) for argument in arguments):
            whole = replace(whole, cannot_read="it holds references")
        assignable = all(part.assignable for part in parts) and not any(argument.const for argument in arguments)
        return replace(whole, assignable=assignable)

    def _smart_pointer(self, cpp_type: RecordType, pointee: Type) -> Crossing:
        if not isinstance(pointee, RecordType) and not is_simple_value(pointee):
            raise Unbindable(f"{cpp_type.display} may point to one value or many", "a smart pointer to a value")
        target = self.resolve(pointee)
        return holders.smart_pointer(self.context, cpp_type, target, self.is_table(target))

    def _callback_parameter(self, cpp_type: Type, light: bool) -> tuple[Crossing, bool]:
        """The crossing, and whether the Lua function may return a new value for it."""
        if isinstance(referent_of(cpp_type), Array):
            raise Unbindable("the callback takes an array", "an array in a callback")
        crossing = self.resolve(referent_of(cpp_type), light)
        if crossing.kind is Kind.OBJECT and isinstance(cpp_type, Reference) and not cpp_type.rvalue:
            return replace(crossing, cannot_read="", cannot_push=""), False
        in_out = is_mutable_reference(cpp_type)
        if in_out and self.contents.has_view(crossing.type) and crossing.assignable and not crossing.moves:
            return replace(crossing, lua_in=or_nil(crossing.lua_in), needs=crossing.needs | header("views.h")), True
        if in_out and (crossing.points or crossing.moves or not crossing.assignable):
            raise Unbindable(f"the callback's {cpp_type.display} cannot be assigned safely", "a callback's reference")
        return crossing, in_out

    def _callback_result(self, cpp_type: Type, light: bool) -> Crossing:
        crossing = self.resolve(referent_of(cpp_type), light)
        if not self.context.settings.has_exceptions and (isinstance(cpp_type, Reference) or not crossing.has_default):
            reason = f"without exceptions, C++ would need some {cpp_type.display} from a Lua function that failed"
            return replace(crossing, cannot_read=reason)
        if isinstance(cpp_type, Reference):
            if self.is_handle(crossing) and not cpp_type.rvalue:
                return replace(crossing, cannot_read="", cannot_push="", lua_in=crossing.lua_out)
            return replace(crossing, cannot_read=f"nothing would hold the {cpp_type.display} that Lua returns")
        transient = crossing.kind is Kind.COPIED and crossing.points
        if transient or (crossing.kind is not Kind.OBJECT and not crossing.assignable and crossing.nullable):
            return replace(crossing, cannot_read=f"nothing would hold what the returned {cpp_type.display} points to")
        return crossing


def _takes_nil_as_part(crossing: Crossing) -> bool:
    return crossing.nullable and not (is_pointer_like(crossing.type) or crossing.kind is Kind.FUNCTION)


def as_part(crossing: Crossing) -> LuaType:
    """What a script gives for it inside a list, tuple or variant."""
    refuses = crossing.nullable and not _takes_nil_as_part(crossing)
    return lua.without_nil(crossing.lua_in) if refuses else crossing.lua_in


def _composite(cpp_type: Type, lua_in: LuaType, lua_out: LuaType, parts: list[Crossing]) -> Crossing:
    """A value that is copied, and made of other values."""
    return Crossing(
        cpp_type,
        Kind.COPIED,
        lua_in,
        lua_out,
        combined([header(row_of(cpp_type).header), *(part.needs for part in parts)]),
        cannot_read=next((part.cannot_read for part in parts if part.cannot_read), ""),
        cannot_push=next((part.cannot_push for part in parts if part.cannot_push), ""),
        moves=any(part.moves for part in parts),
        points=any(part.points for part in parts),
        points_mutably=any(part.points_mutably for part in parts),
    )


def _fixed(cpp_type: Type, element: Crossing) -> Crossing:
    whole = _composite(cpp_type, list_of(as_part(element)), list_of(element.lua_out), [element])
    if element.has_default and element.assignable:
        return whole
    return replace(whole, cannot_read="its elements cannot be made and then assigned", assignable=False)


def implicit_source(function: Function) -> LuaType | None:
    """The Lua type that this constructor converts implicitly, if any."""
    parameters = function.parameters
    if function.kind is not FunctionKind.CONSTRUCTOR or function.explicit or function.deleted or not parameters:
        return None
    if function.access is not Access.PUBLIC or not all(later.has_default for later in parameters[1:]):
        return None
    if function.uncallable or is_mutable_reference(parameters[0].type):
        return None
    source = referent_of(parameters[0].type)
    if isinstance(source, EnumType):
        return lua.INTEGER
    if isinstance(source, Builtin):
        return None if source.category is Category.NULLPTR else _SCALARS.get(source.category, lua.INTEGER)
    return lua.STRING if is_c_string(source) or source.spelling in ("std::string", "std::string_view") else None

"""`for`, `#` and indexing for classes that act as containers."""

from collections.abc import Sequence
from dataclasses import replace

from genbindings.model import api
from genbindings.model.declarations import Access, Function, Parameter, Record
from genbindings.model.settings import Meaning
from genbindings.model.types import Pointer, RecordType, Type
from genbindings.plan.context import Context, has_self, origin_of, symbol_of
from genbindings.plan.conversion import Conversion, Kind, Needs, Unbindable, header
from genbindings.plan.members import MemberSet
from genbindings.plan.rules import RESULT
from genbindings.plan.type_queries import VOID, is_integer, is_mutable_reference, is_small, referent_of
from genbindings.plan.wrappers import PLAIN, Bound, Reading, Variation, bind_function

_POINTER_WRAPPERS = ("__normal_iterator", "__wrap_iter")


def _method(context: Context, record: Record, name: str) -> Function | None:
    """The public method of that name that needs no argument; the const one if there are two."""
    for member in context.hierarchy.lineage(record):
        named = [one for one in member.functions if one.name == name]
        usable = [
            one
            for one in named
            if has_self(one) and one.access is Access.PUBLIC and not one.parameters
            if not (one.deleted or one.uncallable or one.undefined or one.is_template or one.ref_qualifier == "&&")
        ]
        if named:
            return min(usable, key=lambda one: not one.const, default=None)
    return None


def _size_of(context: Context, record: Record) -> Function | None:
    size = _method(context, record, "size")
    return size if size is not None and size.const and is_integer(referent_of(size.result)) else None


def _is_sequence(context: Context, record: Record, index: Function) -> bool:
    keyed = any({"key_type", "mapped_type"} & one.member_types for one in context.hierarchy.lineage(record))
    element = _element_type(context, record)
    pairs = element is not None and getattr(referent_of(element), "template", "") == "std::pair"
    counted = is_integer(referent_of(index.parameters[0].type)) and _size_of(context, record) is not None
    return counted and not keyed and not (pairs and getattr(referent_of(index.result), "template", "") != "std::pair")


def bind_indexing(context: Context, function: Function, siblings: Sequence[Function]) -> list[tuple[str, Bound]]:
    record = context.records[function.parent]
    element = context.resolver.resolve(referent_of(function.result))
    key_type = referent_of(function.parameters[0].type).spelling
    position = Reading("std::int64_t", f"gb::sequenceIndex<{key_type}>(call, self.size())", header("ranges.h"))
    reading, writing = PLAIN, Variation("self[{0}] = {1}", doubtful=len(siblings) > 2)
    if _is_sequence(context, record, function):
        reading = Variation(opening=("if (!gb::inSequence(call, self.size())) return 0;",), first=position)
        writing = replace(writing, first=position)
    found = []
    # Reading must not insert, so the const overload serves where the value is copied anyway.
    has_const_twin = any(other.const and other.parameters == function.parameters for other in siblings)
    if function.const or element.kind is Kind.OBJECT or not has_const_twin:
        found.append(("index", bind_function(context, function, siblings, reading)))
    if is_mutable_reference(function.result) and element.assignable and not (element.cannot_read or element.moves):
        value = Parameter("value", replace(referent_of(function.result), const=False))
        # Named like a setter, so that a stored pointer is kept for its key.
        assignment = replace(function, name="setElement", parameters=(*function.parameters, value), result=VOID)
        setter = bind_function(context, assignment, variation=writing)
        signature = replace(setter.signature, origin=origin_of(function))
        found.append(("newindex", replace(setter, function=function, signature=signature)))
    return found


def _element_type(context: Context, record: Record) -> Type | None:
    begin = _method(context, record, "begin")
    if begin is None or _method(context, record, "end") is None:
        return None
    iterator: Type | int | str = referent_of(begin.result)
    while isinstance(iterator, RecordType):
        declared = context.records[iterator.key]
        if not declared.standard:
            dereference = _method(context, declared, "operator*")
            return dereference.result if dereference else None
        if not iterator.arguments:
            return None
        if not declared.name.endswith((*_POINTER_WRAPPERS, "reverse_iterator")):
            return iterator.arguments[0] if isinstance(iterator.arguments[0], Type) else None
        iterator = iterator.arguments[0]
    return iterator.pointee if isinstance(iterator, Pointer) else None


def add_container_protocol(members: MemberSet, record: Record) -> None:
    context = members.context
    own = {one.name for one in record.functions if not context.rules.skips(one)}
    size = _size_of(context, record)
    try:
        if size is not None and "size" in own:
            members.add("__len", bind_function(context, size), reported=False)
        for bound in _iteration(context, record, own):
            members.add("__pairs", bound, reported=False)
    except Unbindable:
        return  # the methods themselves are reported


def _iteration(context: Context, record: Record, own: set[str]) -> list[Bound]:
    element = _element_type(context, record) if "begin" in own else None
    if element is not None:
        begins = [one for one in record.functions if one.name == "begin" and has_self(one) and not one.parameters]
        item = referent_of(element)
        keyed = isinstance(item, RecordType) and item.template == "std::pair"
        parts = (
            [one for one in item.arguments if isinstance(one, Type)]
            if isinstance(item, RecordType) and keyed
            else [item]
        )
        call, check = f"gb::iterate<{str(keyed).lower()}>(call, self)", "for (auto&& element : self) (void)element;"
    else:
        begins = [
            one
            for one in record.functions
            if symbol_of(one) == "[]" and "operator[]" in own and len(one.parameters) == 1
        ]
        begins = [one for one in begins if one.access is Access.PUBLIC and _is_sequence(context, record, one)]
        if not begins:
            return []
        index_type = referent_of(begins[0].parameters[0].type).spelling
        parts = [referent_of(begins[0].result)]
        call, check = (
            f"gb::iterateByIndex<{index_type}>(call, self)",
            f"(void)self[static_cast<{index_type}>(self.size())];",
        )
    if Meaning.VIEW in context.rules.meanings(begins[0]).get(RESULT, {}):
        call = f"{call.removesuffix(')')}, true)"
    conversions = [_visited(context, part) for part in parts]
    results = [api.Value("", "integer")] * (len(parts) == 1) + [api.Value("", one.lua_out) for one in conversions]
    needs = header("ranges.h") | conversions[0].needs | conversions[-1].needs
    found = []
    for const in sorted({one.const for one in begins}):
        self_type = f"{'const ' * const}{record.spelling}"
        if not context.error_in(f"inline void @({self_type}& self) {{ {check} }}"):
            found.append(_pairs(record, begins[0], self_type, call, results, needs))
    return found


def _visited(context: Context, part: Type) -> Conversion:
    conversion = context.resolver.resolve(part)
    return (
        conversion
        if conversion.kind is Kind.OBJECT and conversion.record and conversion.record.complete
        else conversion.pushable()
    )


def _pairs(
    record: Record, source: Function, self_type: str, call: str, results: list[api.Value], needs: Needs
) -> Bound:
    flags = ("kMethod", *["kConst"] * self_type.startswith("const "), *["kSelfEscapes"] * is_small(record))
    signature = api.Signature(api.CallStyle.METHOD, (), tuple(results), origin_of(source))
    return Bound(source, (f"auto& self = call.self<{self_type}>();", f"return {call};"), 0, (), flags, signature, needs)

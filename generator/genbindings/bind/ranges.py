"""`for`, `#` and indexing for classes that act as containers."""

from collections.abc import Sequence
from dataclasses import replace

from genbindings.bind.functions import bind_function
from genbindings.bind.members import MemberSet
from genbindings.bind.planner import Planner
from genbindings.lifetimes.call import Call
from genbindings.model import api
from genbindings.model.binding import AssignElement, Binding, Giving, Iterate, Passing, Receiver, Result, Trait
from genbindings.model.catalog import Family, family_of
from genbindings.model.crossing import Crossing, Kind, Unbindable, header
from genbindings.model.declarations import Access, Function, Parameter, Record
from genbindings.model.effects import RESULT, SELF, Borrow, CheckIndex, CheckNonzero, Effect, NeedKey
from genbindings.model.lua_types import INTEGER
from genbindings.model.meanings import Meaning, Said
from genbindings.model.naming import origin_of, symbol_of
from genbindings.model.questions import CanIterate
from genbindings.model.type_queries import (
    BOOL,
    VOID,
    is_integer,
    is_mutable_reference,
    is_small,
    referent_of,
    type_arguments,
)
from genbindings.model.types import Pointer, RecordType, Type

_POINTER_WRAPPERS = ("__normal_iterator", "__wrap_iter")


def _method(context: Planner, record: Record, name: str) -> Function | None:
    """The public method of that name that needs no argument; the const one if there are two."""
    for member in context.hierarchy.lineage(record):
        named = [one for one in member.functions if one.name == name]
        usable = [
            one
            for one in named
            if one.has_self and one.access is Access.PUBLIC and not one.parameters
            if not (one.deleted or one.uncallable or one.undefined or one.is_template or one.ref_qualifier == "&&")
        ]
        if named:
            return min(usable, key=lambda one: not one.const, default=None)
    return None


def _size_of(context: Planner, record: Record) -> Function | None:
    size = _method(context, record, "size")
    return size if size is not None and size.const and is_integer(referent_of(size.result)) else None


def _is_sequence(context: Planner, record: Record, index: Function) -> bool:
    keyed = any({"key_type", "mapped_type"} & one.member_types for one in context.hierarchy.lineage(record))
    keyed = keyed or context.lifetimes.indices.looks_up(index) or context.lifetimes.indices.shifts_key(index)
    element = _element_type(context, record)
    pairs = element is not None and family_of(referent_of(element)) is Family.PAIR
    counted = is_integer(referent_of(index.parameters[0].type)) and _size_of(context, record) is not None
    return counted and not keyed and not (pairs and family_of(referent_of(index.result)) is not Family.PAIR)


def bind_indexing(context: Planner, function: Function, siblings: Sequence[Function]) -> list[tuple[str, Binding]]:
    record = context.records[function.parent]
    is_bit = context.resolver.is_bit(function.result)
    element = context.resolver.resolve(BOOL if is_bit else referent_of(function.result))
    found = []
    # Reading must not insert, so the const overload serves where the value is copied anyway.
    has_const_twin = any(other.const and other.parameters == function.parameters for other in siblings)
    in_place = element.kind is Kind.OBJECT or context.resolver.contents.has_view(element.type)
    if function.const or in_place or not has_const_twin:
        found.append(("index", bind_function(context, function, siblings)))
    writable = is_mutable_reference(function.result) or (is_bit and not function.const)
    if writable and element.assignable and not (element.cannot_read or element.moves):
        value = Parameter("value", BOOL if is_bit else replace(referent_of(function.result), const=False))
        assignment = replace(function, parameters=(*function.parameters, value), result=VOID)
        setter = bind_function(context, assignment, action=AssignElement(rivals=len(siblings) > 2))
        signature = replace(setter.signature, origin=origin_of(function))
        found.append(("newindex", replace(setter, declared=function, signature=signature)))
    if _is_sequence(context, record, function):
        return [(name, _from_one(one)) for name, one in found]
    return [(name, _by_key(context, one, reads=name == "index")) for name, one in found]


def _from_one(binding: Binding) -> Binding:
    key, *others = binding.arguments
    arguments = (replace(key, passing=Passing.POSITION), *others)
    effects = tuple(one for one in binding.effects if not isinstance(one, CheckIndex) or one.formula)
    return replace(binding, arguments=arguments, effects=effects, needs=binding.needs | header("ranges.h"))


def _by_key(context: Planner, binding: Binding, reads: bool) -> Binding:
    """Where there is no such element, a read gives nil."""
    function = binding.declared
    checks = context.lifetimes.indices.of_key(context.records[function.parent], function, reads)
    effects = [*(checks if binding.arguments[0].passing in (Passing.VALUE, Passing.OBJECT) else ()), *binding.effects]
    return replace(
        binding,
        effects=tuple(
            replace(one, or_nil=reads) if isinstance(one, CheckIndex | CheckNonzero | NeedKey) else one
            for one in effects
        ),
    )


def _element_type(context: Planner, record: Record) -> Type | None:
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


def _iteration(context: Planner, record: Record, own: set[str]) -> list[Binding]:
    element = _element_type(context, record) if "begin" in own else None
    if element is not None:
        begins = [one for one in record.functions if one.name == "begin" and one.has_self and not one.parameters]
        item = referent_of(element)
        action = Iterate(None, keyed=family_of(item) is Family.PAIR)
    else:
        begins = [one for one in record.functions if symbol_of(one) == "[]" and one.name in own]
        begins = [one for one in begins if one.access is Access.PUBLIC and len(one.parameters) == 1]
        if not (begins := [one for one in begins if _is_sequence(context, record, one)]):
            return []
        item, action = referent_of(begins[0].result), Iterate(referent_of(begins[0].parameters[0].type))
    source = begins[0]
    view = context.rules.meanings(source)[RESULT].get(Meaning.VIEW)
    crossings = [_visited(context, part) for part in (type_arguments(item) if action.keyed else [item])]
    lua_types = (*[INTEGER] * (not action.keyed), *(one.lua_out for one in crossings))
    result = Result(Giving.ITERATION, lua_types, header("ranges.h") | crossings[0].needs | crossings[-1].needs)
    rows, copies = crossings[-1], context.rules.copies_containers(source)
    if context.resolver.contents.has_view(rows.type) and not (rows.cannot_read or rows.moves or copies):
        result = replace(result, needs=result.needs | header("views.h"))
    effects: tuple[Effect, ...] = (Borrow(SELF, view.evidence),) if view else ()
    effects += tuple(context.lifetimes.parts.of_result(Call(source, record, Said(), ()), result))
    signature = api.Signature(
        api.CallStyle.METHOD, (), tuple(api.Value("", one) for one in lua_types), origin_of(source)
    )
    found = []
    for const in sorted({one.const for one in begins}):
        if not context.error_in(CanIterate(record.as_type(const), action.index)):
            traits = Trait.those({Trait.METHOD: True, Trait.CONST: const, Trait.SELF_ESCAPES: is_small(record)})
            if context.resolver.contents.has_view(rows.type) and "views.h" not in result.needs.headers:
                traits |= Trait.COPIES_CONTAINERS
            receiver = Receiver(record.as_type(const))
            found.append(
                Binding(source, source, action, receiver, (), result, effects, traits, signature, result.needs)
            )
    return found


def _visited(context: Planner, part: Type) -> Crossing:
    crossing = context.resolver.resolve(part)
    borrowed = crossing.kind is Kind.OBJECT and crossing.record and crossing.record.complete
    return crossing if borrowed else crossing.pushable()

"""How a component is found again, and which calls need it to be there. Only names tell `has` from `remove`."""

import re
from collections.abc import Iterator, Sequence

from genbindings.lifetimes.call import Call, evidence_at
from genbindings.model.binding import Argument, Giving, Passing, Result
from genbindings.model.components import Follow, Lookup, NeedComponent, NeedEntity
from genbindings.model.crossing import MISFIT, Kind, Unbindable
from genbindings.model.declarations import Access, Function
from genbindings.model.effects import RESULT, SELF, Effect, Source
from genbindings.model.type_queries import BOOL, decayed, is_mutable_reference, is_small, pointee_of, referent_of
from genbindings.model.types import Pointer, Reference, Type
from genbindings.select.context import Context

_TESTS = re.compile(r"(has|contains|owns)(_?component)?|(all|any)_?of", re.IGNORECASE)
_CHANGES = re.compile(
    r"add|assign|attach|create|emplace|ensure|insert|make|new|patch|put|replace|set|give|require"
    r"|remove|erase|detach|destroy|delete|release|take|pop|.*(_or_|(?-i:[a-z]Or[A-Z]))",
    re.IGNORECASE,
)
_NEEDS_ONE = re.compile(r"(get|erase|replace|patch)(_?component)?", re.IGNORECASE)
_NEEDS_NONE = re.compile(r"emplace(_?component)?", re.IGNORECASE)
_IS_ALIVE = re.compile(r"(is_?)?(valid|alive)", re.IGNORECASE)


def gives_component(function: Function) -> bool:
    """By pointer or reference."""
    result = function.result
    target = result.referent if isinstance(result, Reference) and not result.rvalue else pointee_of(result)
    return function.component is not None and target is not None and decayed(target) == function.component.key


class Components:
    def __init__(self, context: Context) -> None:
        self._context = context

    def of_call(self, call: Call, result: Result) -> Iterator[Effect]:
        function = call.function
        lookup, evidence = self._lookup(call), evidence_at(function, Source.NAME)
        if _CHANGES.match(function.name) and (method := self._validator(call)):
            yield NeedEntity(0, evidence, f"refuses what {method} does not accept", method=method)
        can_tell = lookup and (lookup.tester or (lookup.getter and isinstance(lookup.getter.result, Pointer)))
        needs_one = bool(_NEEDS_ONE.fullmatch(function.name)) and not isinstance(function.result, Pointer)
        if lookup and can_tell and (needs_one or _NEEDS_NONE.fullmatch(function.name)):
            note = f"needs the component {'to exist' if needs_one else 'not to exist yet'}"
            yield NeedComponent(SELF, evidence, note, lookup=lookup, exists=needs_one)
        if gives_component(function) and result.giving is Giving.VALUE and result.crossing and result.crossing.record:
            if lookup is None or lookup.getter is None:
                fix = f"component_functions = {self._context.rule_scope(function)}::[GETTER]"
                raise Unbindable("no function could find the component again once it has moved", MISFIT, fix=fix)
            yield Follow(RESULT, evidence, f"follows the component through {lookup.getter.name}", lookup=lookup)

    def _siblings(self, call: Call) -> list[Function]:
        function = call.function
        lineage = self._context.hierarchy.lineage(call.owner) if call.owner else ()
        members = [one for record in lineage for one in record.functions]
        return [
            one
            for one in members or self._context.declarations.functions
            if one.component == function.component and one.has_self == function.has_self
        ]

    def _lookup(self, call: Call) -> Lookup | None:
        function, arguments = call.function, call.arguments
        by_argument = not function.has_self and bool(arguments) and _is_holder(arguments[0])
        holder: Type | None = call.owner.as_type() if call.owner and function.has_self else None
        if by_argument and arguments[0].crossing and arguments[0].crossing.record:
            holder = arguments[0].crossing.record.as_type()
        usable = int(by_argument)
        while usable < len(arguments) and _is_key(arguments[usable]) and not function.parameters[usable].has_default:
            usable += 1
        queries = [one for one in self._siblings(call) if one.const or not _CHANGES.match(one.name)]
        queries = [one for one in queries if by_argument <= len(one.parameters) <= usable and _leads(one, function)]
        getters = sorted(
            filter(gives_component, queries),
            key=lambda one: (-len(one.parameters), not isinstance(one.result, Pointer), not one.const),
        )
        tests = [one for one in queries if _TESTS.fullmatch(one.name)]
        if not getters:
            return Lookup(len(tests[0].parameters), holder, None, tests[0]) if tests else None
        getter, count = getters[0], len(getters[0].parameters)
        testers = (one for one in tests if len(one.parameters) == count)
        is_sure = isinstance(getter.result, Pointer) and getter.name.lower().startswith(("try", "find"))
        return Lookup(count, holder, getter, None if is_sure else next(testers, None))

    def _validator(self, call: Call) -> str:
        """The method that says whether the first argument is a live entity."""
        if not call.function.has_self or not call.owner or not call.arguments or not _is_key(call.arguments[0]):
            return ""
        methods: Sequence[Function] = call.owner.functions
        for one in (one for one in methods if one.access is Access.PUBLIC and one.const and not one.is_template):
            is_test = _IS_ALIVE.fullmatch(one.name) and one.result.spelling == BOOL.spelling and not one.component
            if is_test and len(one.parameters) == 1 and _leads(one, call.function):
                return one.name
        return ""


def _leads(query: Function, function: Function) -> bool:
    """Whether the function's parameters start with the query's."""
    own = [decayed(one.type) for one in query.parameters]
    return own == [decayed(one.type) for one in function.parameters[: len(own)]]


def _is_holder(argument: Argument) -> bool:
    record = argument.crossing.record if argument.crossing else None
    if record is None or not isinstance(argument.type, Pointer | Reference):
        return False
    return not _is_key(argument)


def _is_key(argument: Argument) -> bool:
    """Whether a copy of it will do later."""
    crossing = argument.crossing
    if crossing is None or argument.passing not in (Passing.VALUE, Passing.OBJECT, Passing.COPY):
        return False
    if crossing.kind is Kind.OBJECT and crossing.record:
        return is_small(crossing.record) and crossing.record.traits.copyable and not is_mutable_reference(argument.type)
    is_number = crossing.kind is Kind.SCALAR and not isinstance(crossing.type, Pointer)
    return is_number or referent_of(argument.type).spelling == "std::string"

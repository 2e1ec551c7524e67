"""Which arguments pick an element, and how a call finds out whether there is one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from genbindings.lifetimes.call import Call, evidence_at, seen_at
from genbindings.lifetimes.facts import Facts
from genbindings.lifetimes.upkeep import is_concurrent
from genbindings.model.binding import Argument, Passing
from genbindings.model.bodies import Change, Member, Subscript
from genbindings.model.catalog import MAPS, family_of
from genbindings.model.declarations import Access, Function, FunctionKind, Record, Variable
from genbindings.model.effects import (
    RESULT,
    SELF,
    CheckIndex,
    CheckNonzero,
    Effect,
    Formula,
    NeedKey,
    Peek,
    Source,
    Term,
)
from genbindings.model.meanings import Meaning
from genbindings.model.type_queries import (
    BOOL,
    decayed,
    is_c_string,
    is_integer,
    pointee_of,
    referent_of,
    type_arguments,
)
from genbindings.model.types import EnumType, Pointer, RecordType, Type
from genbindings.select.context import Context

# The likeliest to count elements comes first.
_SIZES = [
    re.compile(rf"(get)?(element|item)?{word}(of)?(elements|items)?") for word in ("count", "num", "len(gth)?", "size")
]
_TESTS = re.compile(r"(contains|has)(key|member)?|ismember|exists|count")


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def _is_text(cpp_type: Type) -> bool:
    return is_c_string(cpp_type) or cpp_type.spelling in ("std::string", "std::string_view")


class Indices:
    def __init__(self, context: Context, facts: Facts) -> None:
        self._context = context
        self._facts = facts

    def of_call(self, call: Call) -> Iterator[Effect]:
        subscripts = [
            (index, subscript)
            for index, argument in enumerate(call.arguments)
            if (shown := self._facts.of(call.function, index)) and _is_index(argument)
            if Meaning.UNBOUNDED not in call.said[index]
            for subscript in shown.subscripts
        ]
        checks: list[CheckIndex] = []
        # In `rows[y][x]`, only a valid y leads to the size for x.
        for index, subscript in sorted(subscripts, key=lambda found: len(found[1].route)):
            checks += self._subscript(call, index, subscript, checks)
        yield from checks
        summary = self._facts.summary(call.function)
        yield from self._nonzero(call, _valid(checks, ()))
        yield from self._lookups(call)
        for subscript in summary.reckoned if summary else ():
            formula = subscript.formula and self._checkable(call, subscript.formula)
            if formula is None:
                continue
            for check in self._subscript(call, _subject(formula), subscript, checks):
                peeks = (*check.peeks, *_peeks(formula))
                yield replace(check, formula=formula, peeks=peeks, note="checks that the body's element is there")

    def _nonzero(self, call: Call, checked: set[int]) -> Iterator[CheckNonzero]:
        """Scripts that were written for unchecked bindings may get away with a failed assertion."""
        summary = self._facts.summary(call.function)
        for one in summary.nonzero if summary else ():
            formula = self._checkable(call, one.formula)
            is_needless = self._context.settings.lenient_arguments or set(one.formula.each(Term.PARAMETER)) <= checked
            if formula and not (formula.is_relation and is_needless):
                note = "checks what the body asserts" if formula.is_relation else "refuses to divide by zero"
                yield CheckNonzero(
                    _subject(formula), seen_at(one.location), note, formula=formula, peeks=_peeks(formula)
                )

    def _lookups(self, call: Call) -> Iterator[NeedKey]:
        """A string that comes by value may have been changed before it is looked up."""
        for index, argument in enumerate(call.arguments):
            shown, key = self._facts.of(call.function, index), referent_of(argument.type)
            is_text = argument.passing is Passing.VALUE and _is_text(key) and key.const
            if shown and shown.looked_up and self._argument(call, index) and (is_text or _is_index(argument)):
                route = self._route(call, shown.looked_up.route, set())
                if peeks := tuple(one for one in route if isinstance(one, Peek) and not self._is_shared(call)):
                    note = f"checks that {peeks[-1].name} has the key"
                    yield NeedKey(index, seen_at(shown.looked_up.location), note, peeks=peeks, or_nil=False)

    def _is_shared(self, call: Call) -> bool:
        lineage = self._context.hierarchy.lineage(call.owner) if call.owner else ()
        return any(is_concurrent(field) for record in lineage for field in record.variables)

    def _checkable(self, call: Call, formula: Formula) -> Formula | None:
        """Without a parameter it depends on the object alone, which another thread may be about to change."""
        if _subject(formula) == SELF and (self._is_shared(call) or Meaning.UNBOUNDED in call.said[RESULT]):
            return None
        return self._in_reach(call, formula)

    def _in_reach(self, call: Call, formula: Formula) -> Formula | None:
        """With peeks for its members. None unless generated code has all that it needs."""
        if formula.term is Term.PARAMETER:
            argument = self._argument(call, formula.operands[0])
            return formula if argument and (_is_index(argument) or _is_flag(argument)) else None
        if formula.term is Term.FIELD:
            parameter, *members = formula.operands
            argument = self._argument(call, parameter.operands[0])
            is_object = argument and argument.passing in (Passing.OBJECT, Passing.COPY)
            route = self._route_in(referent_of(argument.type), members, set()) if argument and is_object else ()
            return replace(formula, operands=(parameter, *route)) if route else None
        if formula.term in (Term.MEMBER, Term.SIZE) and formula.operands:
            route = self._route(call, formula.operands, set())
            return replace(formula, operands=route) if route else None
        operands = tuple(self._in_reach(call, one) if isinstance(one, Formula) else one for one in formula.operands)
        return None if None in operands else replace(formula, operands=operands)

    def _argument(self, call: Call, index: int) -> Argument | None:
        """None unless it is still the body's parameter of that index, and may be checked."""
        summary = self._facts.summary(call.function)
        is_same = (
            index < len(call.arguments)
            and summary
            and self._facts.of(call.function, index) is summary.parameters[index]
        )
        return call.arguments[index] if is_same and Meaning.UNBOUNDED not in call.said[index] else None

    def _subscript(
        self, call: Call, index: int, subscript: Subscript, earlier: Sequence[CheckIndex]
    ) -> list[CheckIndex]:
        """A condition that is out of reach makes the check stricter, which will not do where it tests the index."""
        reached = {one: self._in_reach(call, one) for one in subscript.conditions}
        own = set(subscript.formula.each(Term.PARAMETER)) if subscript.formula else {index}
        if any(found is None and own.intersection(one.each(Term.PARAMETER)) for one, found in reached.items()):
            return []
        conditions = tuple(filter(None, reached.values()))
        name = "" if index == SELF else call.function.parameters[index].name or f"@{index + 1}"
        check = CheckIndex(index, seen_at(subscript.location), f"checks '{name}' as an index", or_end=subscript.or_end)
        check = replace(check, conditions=conditions, peeks=tuple(peek for one in conditions for peek in _peeks(one)))
        if subscript.length is not None:
            return [replace(check, count=subscript.length)]
        if call.owner is None or not call.function.has_self:
            return []
        if any(one.name == subscript.size_method and one.const for one in self._methods(call.owner, 0)):
            return [replace(check, method=subscript.size_method)]
        route = self._route(call, subscript.route, _valid(earlier, conditions))
        peeks = (*(step for step in route if isinstance(step, Peek)), *check.peeks)
        return [replace(check, route=route, peeks=peeks)] * bool(route)

    def _route(self, call: Call, steps: Sequence[Member | int], checked: set[int]) -> tuple[Peek | int, ...]:
        return self._route_in(call.owner.as_type(), steps, checked) if call.owner and call.function.has_self else ()

    def _route_in(self, holder: Type, steps: Sequence[Member | int], checked: set[int]) -> tuple[Peek | int, ...]:
        route: list[Peek | int] = []
        for step in steps:
            if isinstance(step, int) and step in checked:
                route.append(step)
                holder = pointee_of(holder) or next(iter(type_arguments(holder)), holder)
            elif isinstance(step, Member) and (found := self._peek(holder, step)):
                route.append(found[0])
                holder = found[1]
            else:
                return ()
        return tuple(route)

    def looks_up(self, function: Function) -> bool:
        """Whether its body takes the result from a map."""
        summary, owner = self._facts.summary(function), self._context.records[function.parent].as_type()
        members = (self._peek(owner, loan.member) for loan in (summary.loans if summary else ()) if loan.member)
        return any(found and family_of(found[1]) in MAPS for found in members)

    def shifts_key(self, function: Function) -> bool:
        """Whether its body does not count from 0, as with `v[i - 1]`."""
        summary = self._facts.summary(function)
        formulas = (one.formula for one in (summary.reckoned if summary else ()) if one.formula)
        differences = (one.operands for one in formulas if one.term is Term.DIFFERENCE)
        return any((left.term, right.term) == (Term.PARAMETER, Term.CONSTANT) for left, right in differences)

    def of_key(self, owner: Record, function: Function, reads: bool) -> Iterator[Effect]:
        """For an `operator[]` that gets its key unchanged."""
        if Meaning.UNBOUNDED in self._context.rules.meanings(function)[0]:
            return
        lineage = list(self._context.hierarchy.lineage(owner))
        maps = [(record, one) for record in lineage for one in record.variables if family_of(one.type) in MAPS]
        keyed = maps or any({"key_type", "mapped_type"} & one.member_types for one in lineage)
        shown = self._facts.of(function, 0)
        if is_integer(referent_of(function.parameters[0].type)) and (not keyed or (shown and shown.subscripts)):
            yield from self._within_size(owner, function, reads)
        elif reads and not function.const:
            yield from self._present(owner, function, maps)

    def _within_size(self, owner: Record, function: Function, reads: bool) -> Iterator[CheckIndex]:
        summary = self._facts.summary(function)
        if not reads and summary and any(one.change is Change.GROWS for one in summary.disturbances):
            return
        if self.shifts_key(function):  # its formula is checked instead
            return
        sizes = [
            method
            for pattern in _SIZES
            for method in self._methods(owner, 0)
            if pattern.fullmatch(_plain(method.name)) and is_integer(referent_of(method.result))
            if method.const or method.kind is FunctionKind.STATIC or not function.const
        ]
        for size in sizes[:1]:
            yield CheckIndex(
                0, evidence_at(size, Source.NAME), f"checks the key against {size.name}()", method=size.name
            )

    def _present(self, owner: Record, function: Function, maps: list[tuple[Record, Variable]]) -> Iterator[NeedKey]:
        key, note = referent_of(function.parameters[0].type), "gives nil for a missing key"
        ends = [one.result.spelling for one in self._methods(owner, 0) if one.name == "end"]
        for method in self._methods(owner, 1):
            wanted, name = referent_of(method.parameters[0].type), _plain(method.name)
            if decayed(wanted) != decayed(key) and not (is_c_string(key) and _is_text(wanted)):
                continue
            tells = _TESTS.fullmatch(name) and (is_integer(method.result) or method.result.spelling == BOOL.spelling)
            to_end = name == "find" and method.result.spelling in ends
            if tells or to_end or (name == "find" and isinstance(method.result, Pointer)):
                yield NeedKey(0, evidence_at(method, Source.NAME), note, method=method.name, to_end=to_end)
                return
        summary = self._facts.summary(function)
        lent = {loan.member for loan in summary.loans} if summary else set()
        fitting = [
            member
            for record, variable in maps
            if decayed(own := type_arguments(variable.type)[0]) == decayed(key) or (_is_text(key) and _is_text(own))
            if (member := Member(record.key, variable.name)) in lent or not lent
        ]
        if len(fitting) == 1 and len(lent) < 2 and (found := self._peek(owner.as_type(), fitting[0])):
            yield NeedKey(0, evidence_at(function, Source.MEMBERS), note, peeks=found[:1])

    def _methods(self, owner: Record, arity: int) -> Iterator[Function]:
        """Those that generated code can call on an object of the class."""
        hidden: set[str] = set()
        for record in self._context.hierarchy.lineage(owner):
            for one in record.functions:
                usable = not (one.deleted or one.uncallable or one.undefined or one.is_template or one.ref_qualifier)
                if usable and one.access is Access.PUBLIC and len(one.parameters) == arity and one.name not in hidden:
                    yield one
            hidden |= {one.name for one in record.functions}

    def _peek(self, holder: Type, member: Member) -> tuple[Peek, Type] | None:
        """A member of that class, and its type."""
        owner = self._context.records.get(holder.key) if isinstance(holder, RecordType) else None
        for record in self._context.hierarchy.lineage(owner) if owner else ():
            for variable in (one for one in record.variables if member == Member(record.key, one.name)):
                if not record.spelling and variable.access is Access.PUBLIC and variable.is_field:
                    return Peek("", variable.name, public=True), variable.type
                return (peek, variable.type) if (peek := Peek.at(record, variable)) else None
        return None


def _valid(checks: Sequence[CheckIndex], conditions: Sequence[Formula]) -> set[int]:
    """The parameters that pick an element, where those conditions hold."""
    return {one.subject for one in checks if not one.or_end and set(one.conditions) <= set(conditions)}


def _subject(formula: Formula) -> int:
    return int(max(formula.each(Term.PARAMETER), default=SELF))


def _peeks(formula: Formula) -> tuple[Peek, ...]:
    return tuple(one for one in formula.each(Term.MEMBER, Term.SIZE, Term.FIELD) if isinstance(one, Peek))


def _is_index(argument: Argument) -> bool:
    value_type = referent_of(argument.type)
    return argument.passing is Passing.VALUE and (is_integer(value_type) or isinstance(value_type, EnumType))


def _is_flag(argument: Argument) -> bool:
    return argument.passing is Passing.VALUE and referent_of(argument.type).spelling == BOOL.spelling

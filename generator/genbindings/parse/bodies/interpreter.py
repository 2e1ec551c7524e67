"""Works out one function's effects from its code and its callees' effects."""

import pickle
from collections.abc import Callable, Sequence
from functools import lru_cache

from genbindings.model.effects import RESULT, SELF, STATIC
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import formulas, paths
from genbindings.parse.bodies import knowledge as known
from genbindings.parse.bodies.code import SKIP, Body, Code
from genbindings.parse.bodies.control import Control
from genbindings.parse.bodies.effects import Effects, is_flow
from genbindings.parse.bodies.formulas import is_formula, is_index
from genbindings.parse.bodies.knowledge import UNREACHABLE, Fact, Facts, is_unreachable, join
from genbindings.parse.bodies.operations import Branches, stepped
from genbindings.parse.bodies.paths import (
    ANY_NUMBER,
    ANYTHING,
    BEYOND,
    COPY,
    NOTHING,
    NUMBER,
    POINTERS,
    SHARED,
    SINKS,
    UNIQUE,
    Chosen,
    Path,
    Value,
    is_argument,
    is_given,
    is_local,
    last_field,
    only,
    plain,
)

Callee = tuple[str, bool]  # a symbol, and whether the call is virtual
_MAX_RESULTS = 8
_OF_VALUES = (known.NOT_NULL, known.NULL_HERE, known.TESTED, known.COMPARED)


def interpret(symbol: str, body: Body, effects_of: Callable[[Callee], Effects | None]) -> Effects:
    return _Interpreter(symbol, body, effects_of).finish()


class _Binding:
    """Says what a callee's paths are in its caller."""

    def __init__(self, caller: Control, roots: dict[int, Value]) -> None:
        self._caller, self.roots = caller, roots

    def resolve(self, path: Path) -> Value:
        if path[0] == NUMBER:
            return self._number(path)
        value = self.roots.get(path[0], ANYTHING if path[0] >= 0 else frozenset({path[:1]}))
        if len(path) == 1:
            return value
        if not self._caller.has_held and (outside := _resolved(value, path)) is not None:
            return outside
        for step in path[1:]:
            if step in POINTERS:
                value = self._caller.load(value, step)
            elif step == BEYOND:
                given = ((one[0], BEYOND) for one in value if is_given(one))
                value = frozenset((*self._caller.reachable(value), *given))
            elif step == paths.SOME_FIELD:
                value = frozenset(
                    one if is_local(one) or last_field(one) else paths.extend(one, (step,)) for one in value
                )
            else:
                value = stepped(value, (self._chosen(step) if type(step) is Chosen and step.who else step,))
        return value

    def slots(self, slot: Path) -> Value:
        if slot[0] in SINKS or not paths.is_slot(slot):
            return frozenset({slot}) if slot[0] in SINKS else NOTHING
        return stepped(self.resolve(slot[:-1]) or ANYTHING, slot[-1:])

    def _chosen(self, step: Chosen) -> Chosen | str:
        who = only(self.resolve(step.who))
        return step._replace(who=who) if who and (is_index(who) or is_argument(who)) else step.kind

    def _number(self, path: Path) -> Value:
        if is_index(path):
            given = self.roots.get(path[1], ANY_NUMBER)
            numbers = frozenset(one for one in given if one[0] == NUMBER)
            return numbers | self._caller.load(given - numbers, paths.COPY)
        if is_formula(path):
            return formulas.reckon(path[1], self._number(path[2]), self._number(path[3]))
        if path[1:2] == (formulas.CONSTANT,):
            return frozenset({path})
        if path[1:2] == (formulas.MEMBER,):
            member = only(self.resolve(path[2]))
            return frozenset({(*path[:2], member)}) if member and formulas.is_member(member) else ANY_NUMBER
        elements = only(self.resolve(path[2])) if path[1:2] == (paths.SIZE,) else None
        return frozenset({(NUMBER, paths.SIZE, elements)}) if elements and not is_local(elements) else ANY_NUMBER

    def facts(self, facts: Facts, kinds: Sequence[str] | None) -> Facts:
        if is_unreachable(facts):
            return UNREACHABLE
        found = [fact for fact in facts if fact.kind == known.FAILED and not kinds]
        for kind, path, who in facts:
            if not path or kind == known.VAGUE or (kinds and kind not in kinds):
                continue
            if kind == known.TRUE:
                found += (Fact(kind, one) for one in self.conditions([path]))
                continue
            is_slot = kind in (known.ONLY, known.GONE, known.ALL_GONE) and paths.is_slot(path)
            own = only(self.slots(path) if is_slot else self.resolve(path))
            whom = only(self.resolve(who)) if who else ()
            if not own or is_local(own) or whom is None or (who and not is_argument(whom)):
                continue
            if kind == known.CLEARED or kind == known.ONLY:
                target = own[:-1] if is_slot else own
                if paths.is_single(target) and target[-1] != paths.RAW:
                    found.append(Fact(kind, paths.keyed(own), whom))
            elif not who or (_elements(own) == _elements(path) and (is_given(own) or own[0] == STATIC)):
                found.append(Fact(kind, own, whom))
                is_vague = kind == known.COMPARED and (kinds or not self._states(facts, path))
                found += known.vague(own) if is_vague else ()
        return frozenset(found)

    def _states(self, facts: Facts, number: Path) -> bool:
        """Whether the caller learns all that the callee's comparisons have shown of the number."""
        own = [fact.path for fact in facts if fact.kind == known.TRUE and number in formulas.terms(fact.path)]
        return bool(own) and Fact(known.VAGUE, number) not in facts and len(self.conditions(own)) == len(own)

    def conditions(self, relations: Sequence[Path]) -> list[Path]:
        """Those that say something about how the caller was called."""
        found = (formulas.relation(one[1].removeprefix("is"), *map(self._number, one[2:])) for one in relations)
        return [one for one in found if one and self._caller.is_as_given(one)]


@lru_cache(maxsize=1 << 17)
def _resolved(roots: Value, path: Path) -> Value | None:
    """The commonest case, which depends on nothing else in the caller: no local object, and no chosen element."""
    is_plain = all(type(step) is not Chosen for one in (path, *roots) for step in one)
    if not is_plain or BEYOND in path or paths.SOME_FIELD in path or any(map(is_local, roots)):
        return None
    for step in path[1:]:
        roots = stepped((one for one in roots if one[0] != paths.NULL or step not in POINTERS), (step,))
    return roots


def _elements(path: Path) -> int:
    return sum(step in paths.ELEMENTS for step in plain(path))


class _Interpreter(Control):
    def __init__(self, symbol: str, body: Body, effects_of: Callable[[Callee], Effects | None]) -> None:
        super().__init__((symbol, 0))
        self._code: Code = pickle.loads(body.code)
        self._body, self._effects_of = body, effects_of
        self.has_numbers = body.result.endswith(COPY) or any(passing.endswith(COPY) for passing in body.parameters)
        if not any(passing.endswith(paths.BAG) for passing in body.parameters):  # so no caller's lambda can be called
            self.callback_sink = paths.SHOWN

    def do_call(self, *operands: object) -> Value:
        value, branches = self._call(*operands)  # type: ignore[arg-type]
        self.facts = join(*branches)
        return value

    def test_call(self, *operands: object) -> Branches:
        branches = self._call(*operands)[1]  # type: ignore[arg-type]
        self.doubt()
        return branches

    def _call(
        self, callee: Callee, this: Code | None, arguments: Sequence[Code], target: Code | None, site: int
    ) -> tuple[Value, Branches]:
        roots = {SELF: self.run(this) if this else NOTHING, **dict(enumerate(map(self.run, arguments)))}
        roots[RESULT] = self.run(target) if target else frozenset({(site,)})
        roots[paths.FRESH] = frozenset({(site - paths.HEAP + paths.BLOCK,)})
        given = NOTHING.union(*roots.values())
        functions = given | self.reachable(given) if self.lambdas else NOTHING
        self.passed_on.update(path[0] for path in functions)
        effects, value = self._effects_of(callee), NOTHING
        if stale := [one for one in self.facts if one.kind == known.HOLDS and not paths.has_elements(one.path)]:
            self.facts = self.facts.difference(stale)
        if not effects or effects.unread:
            value = self._call_unread(roots, len(arguments), bool(target))
        binding = _Binding(self, roots)
        if not effects or effects.unread or callee[1]:
            self.call_out(site)
        elif effects.walks is not None:
            walked = (only(binding.resolve(path)) for path in effects.walks)
            self.call_out(site, (path for path in walked if path and may.has_route(path)))
        if not effects:
            return value, (self.facts, self.facts)
        # A script may override a virtual method, so what that is sure to release or delete counts for nothing.
        kinds = _OF_VALUES if callee[1] else None
        holds = binding.facts(effects.if_true, kinds)
        fails = holds if effects.if_false == effects.if_true else binding.facts(effects.if_false, kinds)
        guards = self.guards
        if callee[1]:  # and its override may put a change off
            self.doubt()
        value = self._shortened(value | self._apply(effects, binding, functions))
        self.guards = guards
        if callee[1] and any(map(is_local, value)):  # and what its override returns need not be new
            value |= ANYTHING
        if effects.fills:
            self.fills = True
            self.vague.update(path[0] for path in given if is_local(path))
        return value, (self.facts | holds, self.facts | fails)

    def _shortened(self, value: Value) -> Value:
        """A result that may be any of many members is given up on, as if unread code had chosen it."""
        members = frozenset(path for path in value if last_field(path) and not is_local(path))
        if len(members) <= _MAX_RESULTS:
            return value
        self.store(members, (paths.UNREAD,))
        return (
            (value - members)
            | ANYTHING
            | {(path[0], paths.SOME_FIELD, paths.RAW) for path in members if is_given(path)}
        )

    def _call_unread(self, roots: dict[int, Value], count: int, makes_object: bool) -> Value:
        arguments, this = [roots[index] for index in range(count)], roots[SELF]
        self.unknown_call(arguments)
        meets_others = any(is_given(path) for argument in arguments for path in argument)
        self.escape(this, paths.TOUCHED)
        self.recount(this)
        self.store(frozenset(filter(is_argument, this)) if meets_others else NOTHING, (paths.SHOWN,))
        if makes_object:
            self.vague.update(path[0] for path in roots[RESULT])
        owners = [path for path in this if not is_local(path)]
        return ANYTHING | stepped(owners, (paths.SOME_FIELD, paths.RAW))

    def _apply(self, effects: Effects, binding: _Binding, functions: Value) -> Value:
        outer, repeating, result = self.where, self.repeating, NOTHING
        stores, recounted = [], NOTHING
        for (kind, path, other), self.where in effects.may.items():
            if kind in (may.STORE, may.RELAY):
                stores.append((len(other), kind, path, other, self.where))
            elif kind == may.SUBSCRIPT:
                self._apply_subscript(path, other[:-1], other[-1], binding)
            elif kind == may.RECOUNT:
                recounted |= binding.resolve(path)
            elif kind not in (may.RETURN, may.REPEAT):
                self._apply_one(kind, binding.resolve(path), other, binding, path == (SELF,) and effects)
        self.recount(recounted)
        self.recount(frozenset((SELF,) for root, value in binding.roots.items() if root >= 0 and (SELF,) in value))
        shown: set[Path] = set()
        # A new object comes before what is stored in it.
        for _, kind, source, slot, self.where in sorted(stores, key=lambda store: store[0]):
            value = binding.resolve(source)
            shown |= value if slot[0] == paths.CALLED else NOTHING
            self.repeating = repeating or (may.REPEAT, source, slot) in effects.may
            is_relay = kind == may.RELAY or is_flow(source, slot)
            for own in [(self.callback_sink,)] if slot[0] == paths.CALLED else binding.slots(slot):
                self.store(value, own, may.RELAY if is_relay else may.STORE, is_checked=bool(last_field(slot)))
                if is_local(own) and own[-1] == UNIQUE:
                    self.adopt(value)
        self.where, self.repeating = outer, repeating
        for _ in self._rounds() if shown and functions else ():
            with self.elsewhere():
                self.run_lambdas(functions, lambda *_: frozenset(shown))
        for kind, path, _ in effects.may:
            result |= (binding.resolve(path) or ANYTHING) if kind == may.RETURN else NOTHING
        return result

    def _apply_subscript(self, number: Path, element: Path, reach: may.Reach, binding: _Binding) -> None:
        """A condition that is lost makes the check stricter, which will not do where it tests the number itself."""
        needed = [one for one in reach.conditions if formulas.parameters_of(one) & formulas.parameters_of(number)]
        own, container = only(binding.resolve(number)), only(binding.resolve(element))
        if own and container and len(binding.conditions(needed)) == len(needed):
            self.subscript(own, paths.keyed(container), reach.length, binding.conditions(reach.conditions))

    def _apply_one(self, kind: str, value: Value, other: Path, binding: _Binding, own: Effects | bool) -> None:
        if kind in (may.FOLLOW, may.USE):
            self.follow(value, kind)
        elif kind in may.NULL_USES:
            for path in value:
                self.use(path, kind, other)
        elif kind == may.DELETE or kind == may.RELEASE:
            is_counted = isinstance(own, Effects) and Fact(known.DELETED, (SELF,)) not in own.must
            self.delete(value, False, may.RELEASE if is_counted else kind)
        elif kind == may.ADOPT:
            self.adopted.update({plain(path): self.where for path in value if is_given(path)})
        elif kind == may.BOUND:
            self.bound(value, binding.resolve(other))
        elif kind == may.LOOKUP:
            if (container := only(value)) and (key := only(binding.resolve(other))):
                self.look_up(container, key)
        elif kind in (may.DIVIDE, may.ASSERT):
            self.require(kind, only(value) or (NUMBER,))
        elif kind == may.SPARE and (number := only(value)) and is_formula(number):
            self.note(kind, number)
        elif kind in may.RESIZES:
            self.resize(value, kind)
        elif kind == may.BLANK:
            self.blank(value)
        elif kind == may.SEEK:
            for slot in value:
                self.seek(slot, only(binding.resolve(other)))
        else:
            self.change(value, kind)

    def _run_all(self) -> bool:
        """False if a lambda or a destructor has changed a variable that the body reads."""
        self.facts, self.guards, self.turns = known.NO_FACTS, NOTHING, frozenset()
        self.run(("then", self._code, ("return", SKIP, False)))
        self.facts, version = known.NO_FACTS, self.version
        self.lasting.update(path[0] for path in self.exits.values)
        self.doubt()  # a destructor runs only if its variable was reached
        for code in self.deferred:
            self.run(code)
        for root, (_, facts) in list(self.lambdas.items()):
            self.facts, self.is_late = facts, root in self.lasting
            if self.is_late or root in self.passed_on or root not in self.called:
                with self.elsewhere():
                    exits = self.run_lambdas(frozenset({(root,)}), lambda _, by: ANY_NUMBER if by == COPY else ANYTHING)
                self.store(frozenset(filter(paths.is_slot, exits.values)), (paths.UNREAD,))  # its caller may keep it
        self.is_late = False
        return version == self.version

    def finish(self) -> Effects:
        while not self._run_all():
            pass
        self.note_resizes()
        exits = self.exits
        self.facts = known.NO_FACTS
        self.where = max(exits.values.values(), default=self.where)
        for path in self.settle(list(exits.values)):
            self._note_result(path)
        self._forward_through_arguments()
        deleted = self._end_adoptions(join(exits.if_true, exits.if_false))
        if_true, if_false = exits.if_true | deleted, exits.if_false | deleted
        return Effects(may.in_order(self.effects), self.fills, if_true, if_false, walks=self.walks())

    def _note_result(self, path: Path) -> None:
        if path[0] == NUMBER:
            if self._body.result.endswith(paths.COPY):
                other = path if is_formula(path) or is_index(path) or path[1:2] == (formulas.MEMBER,) else (NUMBER,)
                self.note(may.RETURN, (NUMBER, paths.SIZE, plain(path[2])) if path[1:2] == (paths.SIZE,) else other)
        elif self._body.result != f":{paths.COPY}":
            lasting = (paths.BEGIN, paths.END, paths.KEY, paths.MATCH, paths.RECKONED)
            self.note(may.RETURN, tuple(s.kind if type(s) is Chosen and s.tag not in lasting else s for s in path))

    def _forward_through_arguments(self) -> None:
        """What is put into an argument goes wherever the argument's contents go."""
        stores = [key[1:] for key in self.effects if key[0] in (may.STORE, may.RELAY) and is_given(key[1])]
        onwards: dict[Path, list[Path]] = {}
        for held, slot in stores:
            onwards.setdefault(held, []).append(slot)
        stores = [(source, slot) for source, slot in stores if slot[0] >= 0 and not paths.depth(source[2:])]
        for source, slot in stores:
            for onward in (*onwards.get(plain(slot), ()), *onwards.get((slot[0], BEYOND), ())):
                if (may.REPEAT, source, onward) not in self.effects:
                    self.note(may.STORE, source, onward)
                    self.note(may.REPEAT, source, onward)
                    stores += [(source, onward)] * (onward[0] >= 0)

    def _end_adoptions(self, facts: Facts) -> Facts:
        """A local smart pointer deletes what it has not handed on."""
        for path, where in self.adopted.items():
            self.where = where
            slots = [slot for kind, source, slot in self.effects if kind in (may.STORE, may.RELAY) and source == path]
            lasting = [slot for slot in slots if slot[0] not in SINKS]
            if any(slot[-1] in (UNIQUE, SHARED) for slot in lasting) or (lasting and path in self.rescued):
                continue
            if (may.RETURN, path, ()) in self.effects:
                self.change([path] * (self._body.result[-1] != paths.RAW), may.ADOPT)
            else:
                is_shared = any(slot[0] == paths.UNREAD or slot[-1] == paths.BAG for slot in slots)
                self.delete(frozenset({path}), Fact(known.ADOPTED, path) in facts and not is_shared)
        return self.facts

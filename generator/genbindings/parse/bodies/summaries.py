"""States the effects of the functions that scripts call as the model's facts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import itemgetter

from genbindings.model.bodies import (
    Bodies,
    Certainty,
    Change,
    Clearing,
    Disturbance,
    Fate,
    Null,
    ParameterFacts,
    Place,
    Removal,
    Store,
    Summary,
    Taking,
)
from genbindings.model.declarations import Location
from genbindings.model.effects import RESULT, SELF, STATIC
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import knowledge as known
from genbindings.parse.bodies import paths
from genbindings.parse.bodies.code import Line
from genbindings.parse.bodies.effects import Effects, either
from genbindings.parse.bodies.knowledge import NO_FACTS, Fact
from genbindings.parse.bodies.lending import loans_of_output, loans_of_result
from genbindings.parse.bodies.memory import is_distinct
from genbindings.parse.bodies.module import Module
from genbindings.parse.bodies.partings import partings
from genbindings.parse.bodies.paths import (
    NUMBER,
    POINTERS,
    RAW,
    SINKS,
    Chosen,
    Path,
    anywhere,
    depth,
    has_elements,
    is_field,
    is_slot,
    last_field,
    plain,
    starts_with,
)
from genbindings.parse.bodies.single_values import is_one_value
from genbindings.parse.bodies.solving import Program
from genbindings.parse.bodies.subscripts import lookup_of, nonzero, of_parameter, reckoned, subscripts
from genbindings.parse.bodies.takings import is_sole_owner, leaves_stale, taken_from, taking
from genbindings.parse.bodies.walks import resizings, walks
from genbindings.parse.files import Files

_OVERWRITING = (known.ONLY, known.CLEARED)
_CHANGES = {
    may.APPEND: Change.APPENDS,
    may.GROW: Change.GROWS,
    may.POP: Change.POPS,
    may.FREE_ARGUMENT: Change.FREES_ARGUMENT,
    may.FREE: Change.FREES,
}


def summarise(program: Program, symbols: Mapping[str, str], files: Files) -> Bodies:
    """`symbols` maps the keys of the functions and classes that are asked about to their symbols."""
    choices = {key: program.implementations(symbol) for key, symbol in symbols.items()}
    module = Module(program, {one for some in choices.values() for one in some if one in program.read}, symbols, files)
    functions = {}
    for key, some in choices.items():
        read = [one for one in some if one in program.read]
        if read and (symbols[key] in read or symbols[key] not in some):
            effects = either([program.effects(one) for one in read], len(read) < len(some))
            functions[key] = _Function(module, read, effects, program.is_overridable(symbols[key]))
    fields = dict(module.fields())
    # What a clearing or a disturbance covers is known only once all stores and loans are.
    summaries = {key: function.finish() for key, function in functions.items()}
    classes = (module.self_deleting(), module.partly_unread(), module.needing_others())
    return Bodies(summaries, fields, dict(module.answers(symbols)), *map(frozenset, classes))


class _Function:
    def __init__(self, module: Module, symbols: Sequence[str], effects: Effects, overridable: bool) -> None:
        body = module.program.bodies[symbols[0]]
        self._module, self._places, self._body = module, module.places, body
        self._overridable, self._unread, self._marks = overridable, effects.unread, module.program.marks(symbols)
        self._symbols, self._walks = list(symbols), walks(module, effects)
        self._is_sole = len(symbols) == 1 and not overridable and not effects.unread
        self._choosers = body.choosers if self._is_sole else ()
        self._location: Location = module.locate(body.where)
        self._effects: dict[str, dict[tuple[Path, Path], Line]] = {}
        located = ((effect, module.program.line_of(where)) for effect, where in effects.may.items())
        for (kind, path, other), where in sorted(located, key=itemgetter(1)):
            other = other if kind == may.SUBSCRIPT else self._own(other, True)
            entries = self._effects.setdefault(may.STORE if kind == may.RELAY else kind, {})
            entries.setdefault((self._own(path, False), other), where)
        self._stores_from: dict[int, list[tuple[Path, Path, Location]]] = {}  # by their root
        for stored in self._each(may.STORE):
            self._stores_from.setdefault(stored[0][0], []).append(stored)
        self._addressed = {path for kind, path, slot in effects.may if kind == may.STORE and slot[0] not in SINKS}
        must = NO_FACTS if known.is_unreachable(effects.must) else effects.must
        self._must = frozenset(
            Fact(kind, self._own(path, kind in (known.ONLY, known.GONE, known.ALL_GONE)), self._own(who, False))
            for kind, path, who in must
            if path and (not overridable or kind == known.NOT_NULL)
        )
        self._overwritten = [self._own(one.path, one.kind == known.ONLY) for one in must if one.kind in _OVERWRITING]
        self._stores = {index: self._stores_of(index) for index in (SELF, *range(len(body.parameters)))}
        for store in (one for stores in self._stores.values() for one in stores if self._choosers):
            module.chosen_by.setdefault(store.place, set()).add(symbols[0])
        self._subscripts = list(subscripts(module, self._each))
        self._loans = loans_of_result(module, self._each, body.result)
        outputs = (index for index, passing in enumerate(body.parameters) if passing.startswith("&") or RAW in passing)
        self._outputs = {index: loans_of_output(module, self._each, index) for index in outputs}

    def _own(self, path: Path, is_target: bool) -> Path:
        """A pointer that is passed by reference is still the script's argument."""
        passings = self._body.parameters
        if len(path) > 1 + is_target and 0 <= path[0] < len(passings) and passings[path[0]] == f"&:{path[1]}":
            path = (path[0], *path[2:])
        if plain(path) == path:
            return path
        return tuple(step._replace(who=self._own(step.who, False)) if type(step) is Chosen else step for step in path)

    def _each(self, kind: str) -> Iterator[tuple[Path, Path, Location]]:
        return ((*key, self._module.locate(where)) for key, where in self._effects.get(kind, {}).items())

    def _first(self, kinds: Iterable[str], path: Path) -> Location | None:
        places = (self._effects.get(kind, {}).get((path, ())) for kind in kinds)
        return next((self._module.locate(where) for where in places if where), None)

    def _is_copy(self, root: int) -> bool:
        """A class that is passed by value is nothing of the script's."""
        return root >= 0 and self._body.parameters[root] == ":"

    def _is_holder(self, path: Path) -> bool:
        return not self._is_copy(path[0]) and self._places.is_anchored(path)

    def _keys(self, path: Path) -> tuple[int, ...] | None:
        """The parameters that choose its elements; None if they do not choose the same one in every call."""
        keys = []
        for index, step in enumerate(path):
            if type(step) is Chosen:
                key = step.who[1] if step.who[0] == NUMBER else step.who[0]
                owner = last_field(path[:index])
                may_shift = step.kind not in (paths.LINKED, paths.DISTINCT) and owner in self._places.shuffled
                may_shift |= step.kind == paths.MOVING and owner in self._places.opened
                is_changed = any((((key,), ())) in self._effects.get(kind, ()) for kind in may.CHANGES)
                if (
                    may_shift
                    or is_changed
                    or key < 0
                    or has_elements(tuple(s for s in path[:index] if type(s) is not Chosen))
                ):
                    return None
                keys.append(key)
        return tuple(keys)

    def _stores_of(self, index: int) -> dict[Store, Path]:
        """Each with its slot, if that has a name."""
        found: dict[tuple[Place, tuple[int, ...], bool], tuple[Store, Path]] = {}
        for source, slot, location in self._stores_from.get(index, ()):
            if not self._needs_keeping(source, slot):
                continue
            copied = len(self._places.whole(source)) > 1
            repeats = copied or (source, slot) in self._effects.get(may.REPEAT, ())
            owning = (len(source) == 1 or copied) and self._places.is_given_up(plain(slot))
            for store, path in self._placed(Store(Place(STATIC), location, False, (), repeats, owning, copied), slot):
                key = store.place, store.keys, copied
                if last_field(source) and not depth(source):
                    self._module.with_members.add(store.place.name)
                if last_field(source) or has_elements(source) != copied:
                    self._module.inexact.add(store.place.name)
                if key in found:  # by another part of the argument
                    twin = found[key][0]
                    store = replace(twin, repeats=twin.repeats or has_elements(path), owning=twin.owning or owning)
                found[key] = store, path
        return dict(found.values())

    def _needs_keeping(self, source: Path, slot: Path) -> bool:
        if slot[0] in SINKS or paths.BEYOND in source or (slot[0] == source[0] and self._places.is_anchored(slot)):
            return False
        if self._is_in_own_part(source, slot) or (source[-1] in (paths.UNIQUE, paths.SHARED) and slot[-1] != RAW):
            return False
        # What other objects hold, and what `self` hands to them, is the affair of the places that it comes from.
        whole, is_in_result = self._places.whole(source), slot[0] == RESULT and bool(last_field(slot))
        return len(whole) == 1 or (self._places.is_anchored(whole) and (source[0] != SELF or is_in_result))

    def _is_in_own_part(self, source: Path, slot: Path) -> bool:
        """As with `child->parent = this`, where the child comes in a `unique_ptr` and goes into the parent."""
        if slot[0] < 0 or not self._body.parameters[slot[0]].endswith(paths.UNIQUE):
            return False
        places = self._places
        homes = [plain(home) for part, home, _ in self._stores_from.get(slot[0], ()) if part == slot[:1]]
        is_held = all(home[0] == source[0] and home[-1] == paths.UNIQUE for home in homes)
        is_held &= not any(last_field(one) in places.opened or places.closure(one[1:]).vague for one in homes)
        is_returned = self._body.result.endswith(paths.UNIQUE) or not homes
        return is_held and not is_returned and all(places.is_anchored((*home, *slot[1:])) for home in homes)

    def _placed(self, store: Store, slot: Path) -> Iterator[tuple[Store, Path]]:
        holder, steps = slot[0], plain(slot[1:])
        if not self._is_holder(slot):
            yield from () if self._places.is_anchored(slot) else [(store, ())]
            return
        closure, store = self._places.closure(steps), replace(store, entry=Place(holder, self._places.name(steps)))
        is_alone = len(closure.places) == 1 and not closure.circles
        if is_alone and self._keys(slot) is not None and anywhere(slot) not in self._places.hoarded:
            store = replace(store, overwrites=any(start and self._covers(start, slot) for start in self._overwritten))
        # What has left the place meanwhile may still be on its way there.
        is_late = self._marks & self._module.program.mark(may.LATE, last_field(slot))
        if closure.vague or is_late or not self._places.name(steps):
            yield replace(store, place=Place(holder)), ()
            yield from [(store, ())] * closure.foreign
            return
        for place in closure.places:
            self._module.stored.setdefault(place[0], {})[place] = None
            named = replace(store, place=Place(holder, self._places.name(place)))
            if is_alone:
                yield replace(named, keys=self._keys(slot) or ()), slot
            else:
                yield (
                    replace(named, repeats=True, owning=store.owning and self._places.owns((holder, *place))),
                    (holder, *place),
                )

    def _may_fill(self, slot: Path) -> bool:
        return bool(self._marks & self._module.program.mark(may.FILL, last_field(slot)))

    def _is_rid_of(self, slot: Path, who: Path | None) -> bool:
        """Whether nothing that was taken from the place can come back to it."""
        steps = plain(slot[1:])
        sources = self._places.sources(steps)
        if (
            sources is None
            or not self._is_holder(slot)
            or self._places.closure(steps).vague
            or not self._places.name(steps)
        ):
            return False
        others = [(slot[0], *source) for source in sources]
        return not any(self._may_fill(one) for one in (slot, *others)) and all(
            known.is_cleared(one, self._must) or Fact(known.ALL_GONE, one, who or ()) in self._must for one in others
        )

    def _covers(self, start: Path, slot: Path) -> bool:
        """Overwriting a pointer empties what it pointed to only if no other pointer is known to lead there."""
        crossed = (slot[: n + 1] for n in range(len(start), len(slot) - 1) if slot[n] in POINTERS)
        return starts_with(slot, start) and not any(map(self._places.is_aliased, crossed))

    def _with_tenure(self, index: int, store: Store, slot: Path) -> Store:
        if not self._may_replace(index, store, slot):
            return store
        if self._is_overwritten(index, store, slot):
            return replace(store, replaces=True)
        keys = self._choosers
        # In another setter, the same keys may choose another member.
        is_chosen = keys and len(self._module.chosen_by[store.place]) == 1
        is_chosen = is_chosen and all(self._body.parameters[key] == f":{paths.COPY}" for key in keys)
        is_member = slot[0] == SELF and slot[2:] == (RAW,) and not store.owning
        return replace(store, replaces=True, keys=keys) if is_chosen and is_member else store

    def _may_replace(self, index: int, store: Store, slot: Path) -> bool:
        if not slot or store.repeats or not self._is_rid_of(slot, None) or self._keys(slot) is None:
            return False
        others = (one for other, stores in self._stores.items() if other != index for one in stores)
        return sum(one.place == store.place for one in (*others, *self._stores[index])) == 1

    def _is_overwritten(self, index: int, store: Store, slot: Path) -> bool:
        starts = (
            fact.path
            for fact in self._must
            if fact.kind == known.CLEARED or (fact.kind, fact.who) == (known.ONLY, (index,))
        )
        return any(self._covers(start, slot) and self._keys(start) == store.keys for start in starts)

    def _emptied_of(self, index: int) -> list[Path]:
        gone = (fact.path for fact in self._must if fact.kind == known.GONE and fact.who == (index,))
        return sorted(filter(is_slot, gone), key=repr)

    def _removals(self, index: int, is_taken: bool) -> Iterator[Removal]:
        places, stored = self._places, {store.place for store in self._stores[index]}
        for slot in self._emptied_of(index):
            yield from () if stored or is_taken else self._removals_beyond(slot)
            place = Place(slot[0], places.name(slot[1:]))
            if self._is_rid_of(slot, (index,)) and place not in stored and place.name not in self._module.with_members:
                is_unique = anywhere(slot) not in places.duplicated and last_field(slot) not in places.opened
                every = Fact(known.ALL_GONE, slot, (index,)) in self._must or is_distinct(slot) or is_unique
                is_moved = any(source == slot for source, _, _ in self._stores_from.get(slot[0], ()))
                disowns = places.owns_alone(slot) and not (stored or is_taken or is_moved)
                yield Removal(place, self._location, every, disowns)

    def _removals_beyond(self, slot: Path) -> Iterator[Removal]:
        """From an owner that a member only points to, as in `parent_->removeChild(this)`."""
        via, inner = self._module.member(slot[1:2]), (SELF, *slot[3:])
        if not (via and slot[2:3] == (RAW,) and paths.is_given(slot) and last_field(inner)) or self._is_holder(slot):
            return
        is_moved = any(plain(source) == plain(slot) for source, _, _ in self._stores_from.get(slot[0], ()))
        if self._places.owns_alone(inner) and self._is_rid_of(inner, None) and not is_moved:
            yield Removal(Place(slot[0], self._places.name(inner[1:])), self._location, True, True, via)

    def _with_origins(self, index: int, facts: ParameterFacts) -> ParameterFacts:
        targets = {plain(slot) for store, slot in self._stores[index].items() if store.owning and slot}
        facts = replace(facts, origins=tuple(dict.fromkeys(self._origins(index, targets))))
        slot = paths.only(frozenset(targets))
        if slot and (owners := self._places.doomed_from(slot)):
            is_blind = not (is_distinct(slot) or facts.origins or self._first([may.GUARDED], slot[:-2]))
            doomed_in = tuple(Place(slot[0], name) for name in sorted(owners))
            return replace(facts, doomed_in=doomed_in, is_doomed_blindly=is_blind)
        is_untouched = not (facts.origins or facts.deleted_at or facts.unread_at)
        is_only_owner = slot and sum(one.owning for one in facts.stores) == 1 and self._is_sole_owner(slot)
        return replace(facts, may_be_declined=bool(is_untouched and is_only_owner))

    def _answer(self, index: int) -> Fate | None:
        """For a callback that the function calls, or stores for others to call."""
        fields = (last_field(slot) for _, slot, _ in self._stores_from.get(index, ()) if slot[-1] == paths.BAG)
        onward = (last_field(slot) for slot in self._stores[index].values() if slot)
        return self._places.fate_of(*(f"{symbol} {index}" for symbol in self._symbols), *fields, *onward)

    def _origins(self, index: int, targets: set[Path]) -> Iterator[Place]:
        emptied = self._emptied_of(index)
        for slot in (*emptied, *(slot for slot, who, _ in self._each(may.SEEK) if who == (index,))):
            marks = sum(self._module.program.mark(kind, last_field(slot)) for kind in may.REMOVING)
            shrinks = slot in emptied or self._first(may.REMOVING, slot[:-2]) or self._marks & marks
            if last_field(slot) and self._places.is_given_up(slot) and (shrinks or slot in targets):
                yield Place(slot[0] if self._is_holder(slot) else STATIC, last_field(slot))

    def _deleted_at(self, index: int) -> Location | None:
        """It may also go as one of those that the place held, from which it is taken."""
        found = [self._first([may.DELETE, may.RELEASE, may.ADOPT], (index,))]
        for slot in self._emptied_of(index):
            found.append(self._first([may.DELETE, may.ADOPT], slot))
            found += (self._first([may.FREE], slot[:end]) for end in range(2, len(slot)) if slot[-1] == paths.UNIQUE)
        return next(filter(None, found), None)

    def _null(self, path: Path) -> tuple[Null, Location | None]:
        tested = self._first([may.TEST], path)
        required, followed = self._first([may.REQUIRE], path), self._first([may.FOLLOW], path)
        if required or Fact(known.NOT_NULL, path) in self._must or (followed and not tested):
            return Null.FATAL, required or followed or self._location
        members = [(slot, location) for source, slot, location in self._each(may.BARE) if source == path]
        risky = [location for slot, location in members if slot in self._places.used_untested or len(members) > 1]
        doubt = followed or self._first([may.USE], path) or next(iter(risky), self._location if self._unread else None)
        return (Null.UNKNOWN, doubt) if doubt else (Null.WELCOME, tested or self._location)

    def _null_inside(self, index: int) -> Null:
        """For the pointers that an argument holds, as a smart pointer does."""
        used = (path for kind in (may.FOLLOW, may.REQUIRE) for path, _, _ in self._each(kind))
        if self._unread_at(index) or any(path[0] == index and last_field(path) for path in used):
            return Null.UNKNOWN
        slots = (paths.fields_of(slot) for _, slot, _ in self._stores_from.get(index, ()))
        followed = self._module.followed_untested
        risky = any(fields[start:] in followed for fields in slots for start in range(len(fields) - 1))
        return Null.UNKNOWN if risky else Null.WELCOME

    def _unread_at(self, index: int) -> Location | None:
        passing = self._body.parameters[index] if index >= 0 else ""
        for source, slot, location in self._stores_from.get(index, ()):
            if slot[0] in SINKS and slot[0] != paths.TOUCHED:
                is_held = paths.BEYOND in source or (depth(source) and last_field(source))
                if not is_held or (passing.endswith(":") and slot[0] == paths.UNREAD):
                    return location
        return self._location if self._unread else None

    def _argument(self, index: int) -> ParameterFacts:
        looked_up = lookup_of(self._module, self._each, index) if self._is_sole else None
        return self._with_origins(index, replace(self._parameter(index), looked_up=looked_up))

    def _parameter(self, index: int) -> ParameterFacts:
        path, passing = (index,), self._body.parameters[index] if index >= 0 else "&:"
        if passing.endswith(paths.COPY) and not self._stores[index]:
            return self._number(index)
        null, null_at = self._null(path) if passing[-1] != ":" and passing[-1] != paths.COPY else (Null.UNKNOWN, None)
        deleted_at, unread_at = self._deleted_at(index), self._unread_at(index)
        is_whole = not (self._overridable or self._unread)
        always = Fact(known.DELETED, path) in self._must
        stores = (self._with_tenure(index, one, slot) for one, slot in self._stores[index].items())
        return ParameterFacts(
            null=null,
            null_inside=self._null_inside(index),
            is_one_value=is_whole and is_one_value(self._module.program.bodies, self._symbols, index),
            null_at=null_at,
            unread_at=unread_at,
            stores=tuple(stores),
            address_stored=passing.startswith("&") and path in self._addressed,
            removals=tuple(self._removals(index, bool(deleted_at or unread_at))),
            answer=self._answer(index) if passing.endswith(paths.BAG) else None,
            loans=self._outputs.get(index, ()),
            deleted=Certainty.NEVER if not deleted_at else Certainty.ALWAYS if always else Certainty.MAYBE,
            deleted_at=deleted_at,
            format_at=next(
                (at for text, _, at in self._each(may.FORMAT) if text[0] == index and not last_field(text)), None
            ),
        )

    def _number(self, index: int) -> ParameterFacts:
        facts = ParameterFacts()
        for pointer, count, location in self._each(may.BOUND):
            if count == (NUMBER, index) and pointer[0] >= 0 and self._body.parameters[pointer[0]] == f":{RAW}":
                facts = replace(facts, length_of=tuple(sorted({*facts.length_of, pointer[0]})), length_at=location)
        return replace(facts, subscripts=of_parameter(self._subscripts, index))

    def _clearings(self, replaced: set[tuple[Place, tuple[int, ...]]]) -> Iterator[Clearing]:
        for start in sorted(
            (fact.path for fact in self._must if fact.kind == known.CLEARED and len(fact.path) > 1), key=repr
        ):
            keys = self._keys(start)
            for steps in self._module.stored.get(start[1], ()):
                if (
                    keys is not None
                    and self._covers(plain(start), (start[0], *steps))
                    and self._is_rid_of((start[0], *steps), None)
                ):
                    place = Place(start[0], self._places.name(steps))
                    yield from [Clearing(place, self._location, keys)] * ((place, keys) not in replaced)

    def _disturbances(self, is_fresh: bool) -> Iterator[Disturbance]:
        found: dict[Place, Disturbance] = {}
        for kind, change in _CHANGES.items():  # the worst comes last
            given_away = [(path[:-1], (), at) for path, _, at in self._each(may.RETURN) if len(path) > 1 and is_fresh]
            for path, _, location in (*self._each(kind), *given_away * (kind == may.FREE)):
                end = max((n + 1 for n, step in enumerate(path) if is_field(step)), default=1)
                holder, steps = path[0], path[1:end]
                is_deleted = kind == may.FREE and ((*path, RAW), ()) in self._effects.get(may.DELETE, ())
                is_stale = is_deleted and leaves_stale(self._each, self._must, path)
                if self._is_copy(holder):
                    continue
                if not self._places.is_anchored((*path[:end], RAW)):
                    holder, steps = STATIC, steps[-1:]
                inner = (one for one in self._module.lent.get(steps[0], ()) if starts_with(one, steps)) if steps else ()
                for one in (steps, *inner) if steps or holder >= 0 else ():
                    if one == steps or change in (Change.FREES, Change.POPS) or not depth(one[len(steps) :]):
                        place = Place(holder, self._places.name((*one, RAW)))
                        member = self._module.member(one) if holder != STATIC else None
                        others = found[place].changes if place in found else frozenset()
                        clears = change is Change.FREES and (self._frees_all((holder, *steps)) or is_stale)
                        clears |= place in found and found[place].clears
                        found[place] = Disturbance(place, change, location, member, others | {change}, clears)
            for place in self._module.lent_by_marks(kind, self._marks):
                others = found[place].changes if place in found else frozenset()
                if change not in others:
                    found[place] = Disturbance(place, change, self._location, None, others | {change})
        return iter(found.values())

    def _frees_all(self, start: Path) -> bool:
        spared = (source for source, _ in self._effects.get(may.STORE, ()) if starts_with(plain(source), start))
        return Fact(known.CLEARED, start) in self._must and not any(spared)

    def _fresh_at(self) -> Location | None:
        results = [(path, at) for path, _, at in self._each(may.RETURN) if path[0] != paths.NULL]
        is_sure = results and self._body.result == f":{RAW}" and not (self._overridable or self._unread)
        return results[0][1] if is_sure and all(self._is_handed_over(path) for path, _ in results) else None

    def _is_handed_over(self, path: Path) -> bool:
        if path == (RESULT,):
            return True
        is_owned = is_slot(path) and self._places.owns_alone(path) and self._is_holder(path)
        is_kept = any(source == path for kind in (may.STORE, may.DELETE) for source, _, _ in self._each(kind))
        # What the function has just put there is what it reads back.
        is_kept |= self._may_fill(path) or any(plain(slot) == plain(path) for _, slot, _ in self._each(may.STORE))
        is_alone = is_owned and len(self._places.closure(plain(path[1:])).places) == 1
        is_alone = is_alone and last_field(path) not in self._places.twinned
        return is_alone and not is_kept and Fact(known.CLEARED, path[:-1]) in self._must and self._is_rid_of(path, None)

    def _is_sole_owner(self, slot: Path) -> bool:
        is_all_read = not (self._overridable or self._unread)
        return is_all_read and self._is_holder(slot) and is_sole_owner(self._module, self._each, slot)

    def _taking(self) -> Taking | None:
        slot = taken_from(self._each) if self._body.result == f":{RAW}" else None
        return taking(self._module, self._each, slot) if slot and self._is_sole_owner(slot) else None

    def finish(self) -> Summary:
        parameters = tuple(map(self._argument, range(len(self._body.parameters))))
        this, fresh_at = self._with_origins(SELF, self._parameter(SELF)), self._fresh_at()
        replaced = {(store.place, store.keys) for one in (*parameters, this) for store in one.stores if store.replaces}
        clearings = tuple(dict.fromkeys(self._clearings(replaced)))
        proved = {place for place, _ in replaced} | {one.place for one in clearings}
        proved |= {one.place for facts in (*parameters, this) for one in facts.removals}
        hinted = () if self._overridable or self._unread else partings(self._module, self._each)
        return Summary(
            location=self._location,
            parameters=parameters,
            this=this,
            clearings=clearings,
            partings=tuple(one for one in hinted if one.via or one.place not in proved),
            reckoned=tuple(reckoned(self._module, self._each, self._subscripts, self._is_sole)),
            nonzero=tuple(nonzero(self._module, self._each)) if self._is_sole else (),
            disturbances=tuple(self._disturbances(bool(fresh_at))),
            loans=() if fresh_at else self._loans,
            walks=self._walks,
            resizings=() if self._unread else resizings(self._module, self._symbols),
            fresh_at=fresh_at,
            taking=None if fresh_at else self._taking(),
            overridable=self._overridable,
            element=self._places.of_element([path for path, _, _ in self._each(may.RETURN)], self._body.result),
        )

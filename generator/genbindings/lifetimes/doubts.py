"""What `--audit` lists: where neither a rule nor a body has settled what a function does, and the line that would."""

import re
from collections.abc import Iterator, Sequence

from genbindings.lifetimes.call import Call
from genbindings.model.binding import Giving, Result
from genbindings.model.crossing import Kind
from genbindings.model.declarations import Access, Record
from genbindings.model.effects import (
    RESULT,
    SELF,
    CheckLength,
    Delete,
    Effect,
    Keep,
    MayDelete,
    RefuseNil,
    Source,
    Tenure,
)
from genbindings.model.meanings import Meaning
from genbindings.model.result import Doubt, Risk
from genbindings.model.type_queries import is_small
from genbindings.select.context import Context


def _verbs(words: str) -> re.Pattern[str]:
    """Any of them as a word of a name, such as `SDL_FreeSurface` or `remove_child`."""
    return re.compile("|".join(rf"(?:(?<![A-Za-z]){word}|{word.title()})(?![a-z])" for word in words.split()))


_DESTROYS = _verbs("delete destroy free dispose kill")
_RELEASES = _verbs("remove erase detach unregister unsubscribe disconnect clear reset")
_CREATES = _verbs("create make new clone duplicate alloc allocate")
_RETAIN = re.compile(r"retain|grab|(add|inc)?_?ref(erence)?", re.IGNORECASE)
_RELEASE = re.compile(r"release|drop|(un|de|dec|release|remove)_?ref(erence)?", re.IGNORECASE)
_SETTLING = {Meaning.KEEP, Meaning.NO_KEEP, Meaning.DESTROYS, Meaning.RELEASES, Meaning.TAKES, Meaning.C_CALLBACK}


def counting_rule(context: Context, record: Record) -> str:
    """The `ref_counted` line that its methods' names hint at, if any."""
    for member in reversed(list(context.hierarchy.lineage(record))):
        names = [one.name for one in member.functions if one.access is Access.PUBLIC and not one.parameters]
        pair = [next(filter(pattern.fullmatch, names), None) for pattern in (_RETAIN, _RELEASE)]
        if all(pair):
            return f"ref_counted = {member.name}::[{pair[0]} {pair[1]}]"
    return ""


class Doubts:
    def __init__(self, context: Context, call: Call, effects: Sequence[Effect]) -> None:
        self._context = context
        self._call = call
        self._effects = effects

    def find(self, result: Result) -> Iterator[Doubt]:
        call = self._call
        yield from self._of_self() if call.function.has_self and not call.said[SELF].keys() & _SETTLING else ()
        for index, argument in enumerate(call.arguments):
            if argument.value and argument.crossing and not call.said[index].keys() & _SETTLING:
                yield from self._of_argument(index, f"'{argument.value.name}'")
        for effect in self._effects:
            if isinstance(effect, CheckLength) and effect.evidence.source is Source.NAME:
                text = "an integer is taken for a length by its name"
                yield Doubt(Risk.SLIGHT, text, self._rule(Meaning.UNBOUNDED, effect.subject))
            elif isinstance(effect, RefuseNil) and effect.takes_null:
                text = "nil is refused, since nothing shows whether null is welcome"
                yield Doubt(Risk.SLIGHT, text, self._rule(Meaning.NULLABLE, effect.subject))
        crossing = result.crossing
        borrowed = result.giving is Giving.VALUE and crossing is not None and crossing.kind is Kind.POINTER
        if borrowed and call.summary is None and not call.said[RESULT] and _CREATES.search(call.function.name):
            yield Doubt(
                Risk.LEAK, "its result is borrowed, but the name suggests a new object", self._rule(Meaning.GIVES)
            )

    def _rule(self, meaning: Meaning, index: int | None = None, argument: str = "") -> str:
        function = self._call.function
        target = "" if index is None else function.parameters[index].name or f"@{index + 1}"
        item = ":".join(filter(None, [".*".join(map(re.escape, function.name.split())), target, argument]))
        return f"{meaning.value} = {self._context.rule_scope(function)}::[{item}]"

    def _of_self(self) -> Iterator[Doubt]:
        call, name = self._call, self._call.function.name
        assert call.owner is not None
        counts = _RELEASE.fullmatch(name) and not self._context.selection.count(call.owner)
        if counts and (rule := counting_rule(self._context, call.owner)):
            yield Doubt(Risk.CRASH, "the class seems to count its references", rule)
        elif refusal := next(
            (one for one in self._effects if isinstance(one, MayDelete) and one.subject == SELF), None
        ):
            yield Doubt(Risk.CRASH, "it may or may not delete its object", refusal.rule)
        elif call.changes_self and call.is_unread(SELF) and not any(map(call.record_of, range(len(call.arguments)))):
            if _DESTROYS.search(name):
                yield Doubt(
                    Risk.CRASH, "it is unread, and may free its object or a part of it", self._rule(Meaning.DESTROYS)
                )
            elif _RELEASES.search(name):
                rule = self._rule(Meaning.RELEASES, argument="self")
                yield Doubt(Risk.LEAK, "it is unread, and may let go of what its object keeps, or free a part", rule)

    def _of_argument(self, index: int, name: str) -> Iterator[Doubt]:
        call, record = self._call, self._call.record_of(index)
        effects = [one for one in self._effects if one.subject == index]
        keeps = [one for one in effects if isinstance(one, Keep) and not one.contents and one.holder != RESULT]
        guessed = [one for one in keeps if one.evidence.source is not Source.BODY]
        unread = call.is_unread(index) and record is not None
        if any(isinstance(one, MayDelete) for one in effects) and not any(isinstance(one, Delete) for one in effects):
            yield Doubt(Risk.CRASH, f"it may or may not delete {name}", self._rule(Meaning.TAKES, index))
        elif unread and _DESTROYS.search(call.function.name) and not any(isinstance(one, Delete) for one in effects):
            yield Doubt(Risk.CRASH, f"it is unread, and may delete {name}", self._rule(Meaning.DESTROYS, index))
        elif unread and guessed and _RELEASES.search(call.function.name):
            yield Doubt(Risk.LEAK, f"it keeps {name}, but may well let go of it", self._rule(Meaning.RELEASES, index))
        elif any(one.tenure is Tenure.LATEST for one in guessed):
            yield Doubt(Risk.GUESS, f"it is taken to replace its last {name}", self._rule(Meaning.KEEP, index, "all"))
        elif guessed:
            yield Doubt(
                Risk.LEAK, f"it keeps {name} for good, in case it stores it", self._rule(Meaning.NO_KEEP, index)
            )
        elif any(not one.place for one in keeps):
            text = f"it stores {name} where nothing is seen to take it out again"
            yield Doubt(Risk.LEAK, text, self._rule(Meaning.KEEP, index, "latest"))
        elif unread and record is not None and not keeps and call.has_address(index):
            risk = Risk.SLIGHT if is_small(record) or call.function.const else Risk.GUESS
            yield Doubt(risk, f"it is unread, and may store {name}, which is not kept", self._rule(Meaning.KEEP, index))

"""Prints lifetime effects as the constant tables of the runtime's effects.h."""

from collections.abc import Callable, Iterator, Sequence

from genbindings.emit.cpp.syntax import quoted
from genbindings.model import effects as model
from genbindings.model.effects import RESULT, SELF, STATIC, Effect, Extent, Source, Tenure

# Without a line number, which would rewrite the output after every edit above it.
_REASONS = {
    Source.RULE: "a rule says so",
    Source.ANNOTATION: "an annotation says so",
    Source.ATTRIBUTE: "an attribute says so",
    Source.BODY: "the body shows it",
    Source.MEMBERS: "a member can point to it",
    Source.SIGNATURE: "the signature allows it",
    Source.NAME: "the name suggests it",
}
_SUBJECTS = {SELF: "gb::kSelf", RESULT: "gb::kResult", STATIC: "gb::kState"}
_KEEPING = {Tenure.ONCE: "adds", Tenure.MANY: "addsMany", Tenure.LATEST: "replaces"}
_RELEASING = {
    Extent.ONE: "removes",
    Extent.EVERY: "removesEvery",
    Extent.DISOWN: "disowns",
    Extent.ANYWHERE: "releases",
}
_ASIDES = ("clears", "takesFrom", "leavesIn", "wanders")
TABLED = (model.Keep, model.Release, model.Clear, model.Adopt, model.Delete, model.MayDelete, model.Escape)


def _only_keeps(effect: Effect) -> bool:
    """Whether `self` stores an argument once, in a place that has no name."""
    if not isinstance(effect, model.Keep) or effect.subject in _SUBJECTS:
        return False
    return effect.holder == SELF and effect.tenure is Tenure.ONCE and not effect.place and not effect.contents


class EffectPrinter:
    def __init__(self, effects: Sequence[Effect], position: Callable[[int], int], constructs: bool = False) -> None:
        """`position` gives a parameter's place among the Lua arguments."""
        self._effects = effects
        self._position = position
        self._constructs = constructs
        tabled = [one for one in effects if isinstance(one, TABLED)]
        early = [one for one in tabled if not self._is_late(one)]
        # The commonest effects of unread code need no table, which would be a sixth of a wrapper's size.
        self._plain_keeps = early if all(map(_only_keeps, early)) else []
        self._before = [row for one in early if not self._plain_keeps for row in self._rows(one)]
        self._after = [row for one in tabled if self._is_late(one) for row in self._rows(one)]

    def tables(self) -> Iterator[str]:
        for name, rows in (("effects", self._before), ("resultEffects", self._after)):
            if rows:
                yield from (f"static constexpr gb::Effect {name}[] = {{", *(f"    {row}" for row in rows), "};")

    def statements(self, values: Sequence[str]) -> Iterator[str]:
        """They go between reading the arguments, which `values` names, and calling C++."""
        given = [one for one in self._effects if one.subject < len(values)]
        for one in (one for one in given if isinstance(one, model.Destroy)):
            yield f"call.destroys({0 if one.subject == SELF else self._position(one.subject)});"
        yield from ["gb::apply(call, effects);"] * bool(self._before)
        for kept in (one for one in self._plain_keeps if one.subject < len(values)):
            yield f"call.keep({self._name(kept.subject)});  // {_REASONS[kept.evidence.source]}"
        for answer in (one for one in given if isinstance(one, model.Answer)):
            yield f"gb::answers({values[answer.subject]}, gb::kResultIs{'Owned' if answer.is_owned else 'Stored'});"
        for listener in (one for one in given if isinstance(one, model.Listen)):
            yield f"gb::listens(call, {self._name(listener.holder)}, {values[listener.subject]});"

    def around_result(self, push: str, count: int) -> str:
        if view := next((one for one in self._effects if isinstance(one, model.Borrow) and one.subject < count), None):
            push = f"call.view({0 if view.subject == SELF else self._position(view.subject)}, {push})"
        return f"gb::applyToResult(call, resultEffects, {push})" if self._after else push

    def _is_late(self, effect: Effect) -> bool:
        """An object can be given away only once it has been constructed."""
        gives_itself = self._constructs and isinstance(effect, model.Adopt) and effect.subject == SELF
        return gives_itself or (isinstance(effect, model.Placed) and effect.holder == RESULT)

    def _name(self, subject: int) -> str:
        return _SUBJECTS.get(subject) or str(self._position(subject))

    def _rows(self, effect: Effect) -> Iterator[str]:
        for verb, arguments in self._calls(effect):
            exact = effect.exact if isinstance(effect, model.Adopt | model.Delete) and verb not in _ASIDES else None
            checked = f".as<{exact.spelling}>()" if exact else ""
            yield f"gb::{verb}({', '.join(arguments)}){checked},  // {_REASONS[effect.evidence.source]}"

    def _calls(self, effect: Effect) -> Iterator[tuple[str, list[str]]]:
        value = self._name(
            RESULT if self._constructs and effect.subject == SELF and self._is_late(effect) else effect.subject
        )
        if not isinstance(effect, model.Placed):
            if isinstance(effect, model.MayDelete):
                yield "mayDelete", [value, quoted(f"add '{effect.rule}' to the ini if it does")]
            else:
                yield "deletes" if isinstance(effect, model.Delete) else "escapes", [value]
            return
        holder = value if isinstance(effect, model.Clear) else self._name(effect.holder)
        keys = [f"{{{{{', '.join(map(self._name, effect.keys))}}}}}"] * bool(effect.keys)
        place = [quoted(effect.place), *keys] * bool(effect.place)
        copies_over = isinstance(effect, model.Keep) and effect.contents and effect.tenure is Tenure.LATEST
        if copies_over or isinstance(effect, model.Clear) or (isinstance(effect, model.Adopt) and effect.replaces):
            yield "clears", [holder, *place]
        if isinstance(effect, model.Keep):
            yield "copies" if effect.contents else _KEEPING[effect.tenure], [holder, value, *place]
        elif isinstance(effect, model.Adopt):
            yield from (("takesFrom", [self._name(owner), value, quoted(name)]) for owner, name in effect.origins)
            yield from (("leavesIn", [self._name(owner), value, quoted(name)]) for owner, name in effect.stays_in)
            yield "adopts", [holder, value, *place]
            yield from [("wanders", [value])] * effect.wanders
        elif isinstance(effect, model.Release):
            whole = effect.extent is Extent.ANYWHERE and effect.subject == SELF
            yield ("releasesAll", [holder]) if whole else (_RELEASING[effect.extent], [holder, value, *place])

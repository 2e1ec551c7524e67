"""Prints the lifetime effects that come between reading the arguments and calling C++, or wrap the result."""

from collections.abc import Callable, Iterable, Iterator

from genbindings.model.effects import RESULT, Borrow, Destroy, Effect, Keep, Release, Source

# From a subject to its place among the Lua arguments; 0 is the object.
Positions = Callable[[int], int]
# Without a line number, which would rewrite the output after every edit above it.
_REASONS = {
    Source.RULE: "a rule says so",
    Source.ANNOTATION: "an annotation says so",
    Source.ATTRIBUTE: "an attribute says so",
    Source.BODY: "the body shows it",
    Source.MEMBERS: "a member can point to it",
    Source.SIGNATURE: "the signature lets C++ store it",
    Source.NAME: "the name suggests it",
}


def statements(effects: Iterable[Effect], position: Positions) -> Iterator[str]:
    for effect in effects:
        if isinstance(effect, Destroy | Release):
            yield f"call.{'destroys' if isinstance(effect, Destroy) else 'release'}({position(effect.subject)});"
        elif isinstance(effect, Keep) and effect.holder != RESULT:
            slot = [f'"{effect.slot}"'] * bool(effect.slot)
            keys = [f"{{{', '.join(str(position(key)) for key in effect.keys)}}}"] * bool(effect.keys)
            verb = "keepContents" if effect.contents else "keepLatest" if effect.slot else "keep"
            listed = ", ".join([str(position(effect.subject)), *slot, *keys])
            yield f"call.{verb}({listed});  // {_REASONS[effect.evidence.source]}"


def around_result(push: str, effects: list[Effect], position: Positions) -> str:
    keeps = [one for one in effects if isinstance(one, Keep) and one.holder == RESULT]
    if view := next((one for one in effects if isinstance(one, Borrow)), None):
        push = f"call.view({position(view.subject)}, {push})"
    elif any(one.contents for one in keeps):
        push = f"call.keepLikeSelf({push})"
    for keep in keeps:
        push = push if keep.contents else f"call.resultKeeps({position(keep.subject)}, {push})"
    return push

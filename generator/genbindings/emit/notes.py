"""Says in the report what each effect does, and on what evidence."""

from collections.abc import Callable
from pathlib import PurePath

from genbindings.model import effects as model
from genbindings.model.effects import RESULT, SELF, STATIC, Effect, Extent, Source, Tenure

_SUBJECTS = {SELF: "its object", RESULT: "the result", STATIC: "the state"}


def note_on(effect: Effect, parameter_name: Callable[[int], str]) -> str:
    """Empty for an effect that needs no word."""
    text = effect.note or _text(effect, lambda subject: _SUBJECTS.get(subject) or f"'{parameter_name(subject)}'")
    source, where = effect.evidence.source, effect.evidence.where
    # The way to the ini depends on where the command was run, and the output must not.
    return text and f"{text} ({source.value}, {PurePath(where).name if source is Source.RULE else where})"


def _text(effect: Effect, name: Callable[[int], str]) -> str:
    what = name(effect.subject)
    match effect:
        case model.Keep(holder=holder):
            what = f"what {what} points to" if effect.contents else what
            who = "" if holder == SELF else f"{name(holder)} "
            if effect.tenure is Tenure.LATEST:
                return f"{who}keeps the latest {what.removeprefix('its ')}" + " for each key" * bool(effect.keys)
            return f"{who}keeps {what}" + (
                f" in {_member(effect.place)}" if effect.place else " for good, unless a releases rule lets go"
            )
        case model.Release(extent=Extent.ANYWHERE):
            return f"releases {'all that is kept' if effect.subject == SELF else what}"
        case model.Release(extent=Extent.DISOWN):
            return f"takes {what} out of {_member(effect.place)}, and gives it to Lua"
        case model.Release():
            return f"releases {what} from {_member(effect.place)}"
        case model.Clear():
            return f"releases what {what} has in {_member(effect.place)}" + " under the key" * bool(effect.keys)
        case model.Adopt():
            return f"{name(effect.holder)} takes {what} over, and will delete it"
        case model.Delete() | model.Destroy():
            return f"destroys {what}"
        case model.MayDelete():
            return f"refuses {what} if Lua owns it, since it may delete it"
        case model.Escape():
            return f"{what} becomes a borrow if it was Lua's as a fresh result"
        case model.Listen():
            return f"{what} is collected with {name(effect.holder)}"
        case model.Borrow():
            return f"the result is a view into {what}"
    return ""


def _member(place: str) -> str:
    return place.rpartition("::")[2]

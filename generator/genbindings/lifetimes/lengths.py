"""Which integers say how much of another argument C++ may use."""

import re
from collections.abc import Iterator

from genbindings.lifetimes.call import Call, evidence_at, seen_at
from genbindings.lifetimes.facts import Facts
from genbindings.model.binding import Argument, Passing
from genbindings.model.crossing import Kind
from genbindings.model.declarations import Default, Parameter
from genbindings.model.effects import CheckLength, Evidence, Source
from genbindings.model.lua_types import STRING, without_nil
from genbindings.model.meanings import Meaning
from genbindings.model.type_queries import is_integer, pointee_of, referent_of


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_LENGTHS = _set("len length bytes nbytes nbyte chars nchars")
_AMOUNTS = _set("size sz count cnt n num number")
_MANY = _set("data buf buffer bytes chars src source mem memory ptr contents payload input array list")
_TEXTS = _set("text str string s byte char of in")
# A size beside one of these is that of the thing which it names.
_NAMES = _set("name path filename id key tag type url")
# These have a size of their own, which is not that of their text.
_SIZED = _set("file label title caption font family face icon image texture sprite")


def lengths_of(call: Call, facts: Facts) -> Iterator[CheckLength]:
    parameters = call.function.parameters
    for index, argument in enumerate(call.arguments):
        if argument.passing is not Passing.VALUE or not is_integer(referent_of(argument.type)):
            continue
        if Meaning.UNBOUNDED in call.said[index]:
            continue
        or_all = parameters[index].default is Default.ALL_BITS
        for pointer, evidence in _bounded(call, index, facts):
            names = (parameters[one].name or f"@{one + 1}" for one in (index, pointer))
            yield CheckLength(
                index, evidence, "checks '{}' as the length of '{}'".format(*names), pointer=pointer, or_all=or_all
            )


def _bounded(call: Call, index: int, facts: Facts) -> list[tuple[int, Evidence]]:
    shown = facts.of(call.function, index)
    if shown is not None and shown.length_at is not None:
        given = (one for one in shown.length_of if one < len(call.arguments) and _has_extent(call.arguments[one]))
        return [(one, seen_at(shown.length_at)) for one in given]
    if index == 0 or not _has_extent(pointer := call.arguments[index - 1]) or pointer.partner is not None:
        return []
    if any(one.passing is Passing.LENGTH and one.partner == index - 1 for one in call.arguments):
        return []
    reached = facts.of(call.function, index - 1)
    if reached is not None and reached.unread_at is None:
        return []
    named = _is_named_like_length(pointer, *call.function.parameters[index - 1 : index + 1])
    return [(index - 1, evidence_at(call.function, Source.NAME))] * named


def _has_extent(argument: Argument) -> bool:
    """Whether it is a pointer, and the call knows to how much."""
    if pointee_of(argument.type) is None:
        return False
    if argument.passing is Passing.VALUE and argument.crossing is not None:
        return not argument.crossing.is_plain() or argument.crossing.kind is Kind.POINTER or _is_text(argument)
    return argument.passing in (Passing.IN_OUT, Passing.OUT, Passing.ELEMENTS, Passing.BYTES)


def _is_text(argument: Argument) -> bool:
    return argument.value is not None and without_nil(argument.value.type) == STRING


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _is_named_like_length(argument: Argument, pointer: Parameter, length: Parameter) -> bool:
    """`(data, size)` and `(points, count)` are, but neither `(fontName, fontSize)` nor `(item, count)`."""
    own, words = _words(pointer.name), set(_words(length.name))
    if not words & (_LENGTHS | _AMOUNTS):
        return False
    subject = words - _LENGTHS - _AMOUNTS
    if not _is_text(argument):
        same = all(word in _MANY or any(word[:4] == other[:4] for other in own) for word in subject)
        return _suggests_many(argument, own) and (same or bool(words & {"num", "count", "n"}))
    if not subject <= {*own, *_MANY, *_TEXTS}:
        return False
    is_size = referent_of(length.type).spelling == "std::size_t" or words == {"n"}
    if not own or own[-1] not in _NAMES | _SIZED or _MANY.intersection(own):
        return bool(subject or words & _LENGTHS or _MANY.intersection(own)) or is_size
    if subject - _TEXTS:  # it says what it measures
        return own[-1] in subject and (own[-1] in _NAMES or is_size or bool(words & _LENGTHS))
    return bool(subject - {"of", "in"}) or (bool(words & _LENGTHS) and "size" not in words)


def _suggests_many(argument: Argument, words: list[str]) -> bool:
    record = argument.crossing.record if argument.crossing else None
    if record is not None and (record.traits.polymorphic or not record.complete):
        return False
    last = words[-1] if words else ""
    if record is not None and last in _words(record.name):
        return False
    plural = last.endswith("s") and not last.endswith(("ss", "us", "pos", "axis", "settings", "options", "params"))
    return plural or last in _MANY or (len(last) < 2 and (record is None or record.traits.trivially_copyable))

"""Integers that a body reckons from its parameters and members, as in `y * width_ + x`.

A formula is a path: (NUMBER, operator, left, right), (NUMBER, CONSTANT, value) or (NUMBER, MEMBER, path to a field).
Its operands may also be parameters and sizes. An operator whose result depends on its type has that after a space, as
in "/ std::int32_t". A span stands for every value of a loop's counter, and its operator is the loop's test.
A comparison's operator begins with "is".
"""

from collections.abc import Iterable, Iterator

from genbindings.parse.bodies.paths import ANY_NUMBER, NUMBER, SIZE, Path, Value, is_field, is_given, only

CONSTANT, MEMBER = "constant", "member"
WRAPPING = ("+", "-", "*")  # the same in every type, as long as the result is a valid index
DIVIDING = ("/", "%")
_OPPOSITES = {"<": ">=", ">": "<=", "<=": ">", ">=": "<", "==": "!=", "!=": "=="}
_SPANS = ("< ", "<= ", "!= ")
_MAX_TERMS = 21  # so that a recursion ends


def is_index(path: Path | None) -> bool:
    """Whether it is a number that a parameter gave."""
    return bool(path and path[0] == NUMBER and len(path) == 2 and type(path[1]) is int)


def is_formula(path: Path) -> bool:
    return len(path) == 4 and path[0] == NUMBER


def is_member(path: Path) -> bool:
    return is_given(path) and len(path) > 1 and all(map(is_field, path[1:]))


def terms(number: Path) -> Iterator[Path]:
    """Itself, and its operands at any depth."""
    yield number
    for operand in number[2:] if is_formula(number) else ():
        yield from terms(operand)


def parameters_of(number: Path) -> set[int]:
    return {one[1] for one in terms(number) if is_index(one)}


def spans_of(number: Path) -> set[Path]:
    return {one for one in terms(number) if is_formula(one) and one[1].startswith(_SPANS)}


def variables_of(number: Path) -> set[int | Path]:
    return {*parameters_of(number), *spans_of(number)}


def is_steady(number: Path) -> bool:
    """Whether it is made of parameters and constants by `+`, `-` and `*`, so that equal arguments make it equal."""
    return all(is_index(one) or one[1] in (CONSTANT, *WRAPPING) for one in terms(number))


def reckon(operator: str, first: Value, second: Value) -> Value:
    left, right = only(first), only(second)
    if not (left and right and is_known(left) and is_known(right)):
        return ANY_NUMBER
    formula = (NUMBER, operator, left, right)
    return frozenset({formula}) if len(list(terms(formula))) <= _MAX_TERMS else ANY_NUMBER


def is_known(number: Path) -> bool:
    return is_index(number) or is_formula(number) or number[:2] in {(NUMBER, one) for one in (CONSTANT, MEMBER, SIZE)}


def relation(operator: str, first: Value, second: Value) -> Path | None:
    """None for one with a division, which only the tests before it make safe to reckon."""
    found = only(reckon(f"is{operator}", first, second))
    if not (found and is_formula(found)) or found[2][1] == found[3][1] == CONSTANT:
        return None
    return None if any(is_formula(one) and one[1].startswith(DIVIDING) for one in terms(found)) else found


def opposite(relation: Path) -> Path:
    symbol, type_ = relation[1].removeprefix("is").split()
    return (NUMBER, f"is{_OPPOSITES[symbol]} {type_}", *relation[2:])


def is_bounded(number: Path, relations: Iterable[Path]) -> bool:
    """Whether they hold it from both sides. A negative number is too large for a test without a sign."""
    below = above = False
    for _, operator, left, _ in (one for one in relations if number in one[2:]):
        symbol, type_ = operator.removeprefix("is").split()
        is_upper = symbol[0] == ("<" if left == number else ">")
        is_lower = symbol[0] == (">" if left == number else "<")
        above |= is_upper or symbol == "=="
        below |= is_lower or symbol == "==" or (is_upper and type_.startswith("std::u"))
    return below and above

"""Integers that a body reckons from its parameters and members, as in `y * width_ + x`.

A formula is a path: (NUMBER, operator, left, right), (NUMBER, CONSTANT, value) or (NUMBER, MEMBER, path to a field).
Its operands may also be parameters and sizes. An operator whose result depends on its type has that after a space, as
in "/ std::int32_t". A span stands for every value of a loop's counter, and its operator is the loop's test.
A comparison's operator begins with "is".
"""

from collections.abc import Iterator

from genbindings.parse.bodies.paths import ANY_NUMBER, NUMBER, SIZE, Path, Value, is_field, is_given, only

CONSTANT, MEMBER = "constant", "member"
WRAPPING = ("+", "-", "*")  # the same in every type, as long as the result is a valid index
DIVIDING = ("/", "%")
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

"""States the subscripts, divisors and assertions that generated code can check."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from genbindings.model.bodies import Nonzero, Subscript
from genbindings.model.declarations import Location
from genbindings.model.effects import SELF, Formula, Term
from genbindings.parse.bodies import effects as may
from genbindings.parse.bodies import formulas
from genbindings.parse.bodies.module import Each, Module
from genbindings.parse.bodies.paths import NUMBER, Path, has_elements, plain

Found = tuple[Path, Path, Subscript]  # with its number and its element


def subscripts(module: Module, each: Each) -> Iterator[Found]:
    """All but those that another's check covers."""
    found = list(each(may.SUBSCRIPT))
    for number, (*steps, reach), location in found:
        element = tuple(steps)
        rivals = (one[-1] for other, one, _ in found if (other, one[:-1]) == (number, element) and one[-1] != reach)
        if any(_covers(rival, reach) for rival in rivals):
            continue
        stated = {one: _stated(module, one, plain(element)) for one in reach.conditions}
        own = formulas.parameters_of(number)
        is_lost = any(formula is None and own & formulas.parameters_of(one) for one, formula in stated.items())
        if not is_lost and (subscript := _subscript(module, element, reach.length, location)):
            yield number, plain(element), replace(subscript, conditions=tuple(filter(None, stated.values())))


def _covers(first: may.Reach, second: may.Reach) -> bool:
    """One that may stand at the end gives way to one that may not."""
    return set(first.conditions) <= set(second.conditions) and first.length in (second.length, max(second.length, 0))


def _subscript(module: Module, element: Path, length: int, location: Location) -> Subscript | None:
    is_own = element[0] == SELF and len(element) > 2
    route = module.route(element[1:-1]) if is_own else ()
    is_lone = is_own and not has_elements(element[:-1])
    size = module.size_method(element) if is_lone else ""
    subscript = Subscript(location, length if length > 0 else None, route, size, or_end=length == may.OR_END)
    return subscript if length > 0 or is_lone or route else None


def reckoned(module: Module, each: Each, found: Iterable[Found], is_sole: bool) -> Iterator[Subscript]:
    """Where a body chooses between `v[i - 1]` and `v[i + 1]`, neither says what `i` may be.

    `is_sole` says that no other body may run in its place. Only then is a subscript without parameters certain.
    """
    numbers = {number for number, _, _ in each(may.SUBSCRIPT)}
    optional = {number for number, _, _ in each(may.SPARE)}
    for number, element, subscript in found:
        own = formulas.parameters_of(number)
        has_rivals = any(other != number and own & formulas.parameters_of(other) for other in numbers)
        formula = None if formulas.is_index(number) else _stated(module, number, element)
        is_known_valid = number[1] == formulas.CONSTANT and (subscript.length or (subscript.or_end and not number[2]))
        if formula and (own or is_sole) and not is_known_valid and not (has_rivals and number in optional):
            yield replace(subscript, formula=formula)


def of_parameter(found: Iterable[Found], index: int) -> tuple[Subscript, ...]:
    """Where unknown conditions choose between containers, the first has to stand for all."""
    firsts: dict[tuple[Formula, ...], Subscript] = {}
    for one in sorted((one for number, _, one in found if number == (NUMBER, index)), key=lambda one: one.or_end):
        firsts.setdefault(one.conditions, one)
    return tuple(firsts.values())


def lookup_of(module: Module, each: Each, index: int) -> Subscript | None:
    own = ((path, at) for path, key, at in each(may.LOOKUP) if key in ((index,), (NUMBER, index)))
    return next((Subscript(at, route=route) for path, at in own if (route := module.route(path[1:]))), None)


def nonzero(module: Module, each: Each) -> Iterator[Nonzero]:
    for number, _, location in (*each(may.DIVIDE), *each(may.ASSERT)):
        if formula := _stated(module, number, ()):
            yield Nonzero(location, formula)


def _stated(module: Module, number: Path, element: Path) -> Formula | None:
    if formulas.is_index(number):
        return Formula(Term.PARAMETER, number[1:])
    symbol, _, type_ = number[1].partition(" ")
    term = Term(symbol)
    if term is Term.SIZE and plain(number[2]) == element and not has_elements(element[:-1]):
        return Formula(term)
    if term in (Term.SIZE, Term.MEMBER):
        path = number[2][:-1] if term is Term.SIZE else number[2]
        route = module.route(path[1:]) if formulas.is_member(path) else ()
        if route and path[0] != SELF:
            return Formula(Term.FIELD, (Formula(Term.PARAMETER, path[:1]), *route)) if term is Term.MEMBER else None
        return Formula(term, route) if route else None
    operands = number[2:] if term is Term.CONSTANT else tuple(_stated(module, one, element) for one in number[2:])
    return None if None in operands else Formula(term, operands, type_)

"""Notices declarations that want one Lua name, and says which must give way."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from genbindings.errors import Diagnostic
from genbindings.model.declarations import Declaration, Enumeration, Function, Record
from genbindings.model.naming import qualified_name

Path = tuple[str, ...]


class Way(Enum):
    """How a declaration gives way."""

    KEEPS_NAMESPACE = auto()
    TAKES_KEYWORD = auto()  # a class or enum that a value hides, as in C
    WITHDRAWS = auto()


Concessions = frozenset[tuple[Way, str]]


def identity_of(declaration: Declaration) -> str:
    """Overloads share one."""
    is_type = isinstance(declaration, Record | Enumeration)
    return f"{'type ' * is_type}{qualified_name(declaration)}"


def _is_named_by_alias(declaration: Declaration) -> bool:
    """Its own namespace then says nothing of where it stands."""
    return isinstance(declaration, Record) and bool(declaration.template)


@dataclass(frozen=True)
class _Claim:
    declaration: Declaration
    group: str
    weak: bool


class Claims:
    def __init__(self, conceded: Concessions) -> None:
        self._conceded = conceded
        self._claims: dict[Path, dict[str, _Claim]] = {}

    def is_free(self, path: Path) -> bool:
        return path not in self._claims

    def claim(self, path: Path, declaration: Declaration, group: str = "", weak: bool = False) -> bool:
        """Declarations of one group, such as overloads, may share a name. Only a weak claim can be refused."""
        group = group or f"{type(declaration).__name__} {qualified_name(declaration)}"
        if weak and (Way.WITHDRAWS, f"{group} {path}") in self._conceded:
            return False
        rivals = self._claims.setdefault(path, {})
        if group not in rivals or rivals[group].weak:
            rivals[group] = _Claim(declaration, group, weak)
        return True

    def concessions(self) -> Concessions:
        """With those that the next plan needs."""
        clashes = self._clashes()
        outermost = (path for path in clashes if not any(path[:length] in clashes for length in range(len(path))))
        return self._conceded.union(*(self._settle(path, clashes[path]) for path in outermost))

    def problems(self) -> Iterator[Diagnostic]:
        for path, (first, *_, last) in self._clashes().items():
            yield Diagnostic(
                str(last.declaration.location),
                f"{qualified_name(last.declaration)} and {qualified_name(first.declaration)} "
                f"({first.declaration.location}) both want the Lua name '{'.'.join(path)}'",
                "rename one with rename_classes or rename_functions, or list it under skip",
            )

    def _clashes(self) -> dict[Path, list[_Claim]]:
        return {path: list(rivals.values()) for path, rivals in self._claims.items() if len(rivals) > 1}

    def _settle(self, path: Path, rivals: list[_Claim]) -> Iterator[tuple[Way, str]]:
        if weak := [one for one in rivals if one.weak]:
            for one in weak:
                moving = Way.KEEPS_NAMESPACE, identity_of(one.declaration)
                can_move = isinstance(one.declaration, Function) and moving not in self._conceded
                yield moving if can_move else (Way.WITHDRAWS, f"{one.group} {path}")
            return
        declared = [one.declaration for one in rivals]
        names = list(map(qualified_name, declared))
        hidden = [
            one for one in declared if isinstance(one, Record | Enumeration) and names.count(qualified_name(one)) > 1
        ]
        if hidden:
            yield from ((Way.TAKES_KEYWORD, identity_of(one)) for one in hidden)
        elif len({one.namespaces for one in declared}) > 1 or any(map(_is_named_by_alias, declared)):
            yield from ((Way.KEEPS_NAMESPACE, identity_of(one)) for one in declared if not one.parent)

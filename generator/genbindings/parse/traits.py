"""Works out what outside code can really do with a class.

The compiler's traits only say that a member is declared and accessible: they are its claims. A claim holds if
everything that the member's implicit or instantiated body needs holds too.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from genbindings.model.declarations import Traits
from genbindings.model.types import RecordType, Type
from genbindings.parse import standard
from genbindings.parse.cursors import CType
from genbindings.parse.probes import Probes
from genbindings.parse.shapes import Operation, Shape, evident_traits, innermost, is_regular, read_shape
from genbindings.parse.tags import Tag
from genbindings.parse.types import Types

_CHECKS = {
    Operation.MAKE: "inline void @(void* p) {{ ::new (p) {0}(); }}",
    Operation.COPY: "inline void @(void* p, const {0}& x) {{ ::new (p) {0}(x); }}",
    Operation.MOVE: "inline void @(void* p, {0}& x) {{ ::new (p) {0}(std::move(x)); }}",
    Operation.ASSIGN: "inline void @({0}& x, const {0}& y) {{ x = y; }}",
    Operation.DESTROY: "inline void @({0}& x) {{ using T = {0}; x.T::~T(); }}",
}
# An operation on a class; True when it is done from outside, so that the class must also claim to allow it.
_Need = tuple[Operation, str, bool]
_IMPOSSIBLE: _Need = (Operation.DESTROY, "", True)


class TraitFinder:
    def __init__(self, types: Types, probes: Probes) -> None:
        self._types = types
        self._probes = probes
        self._shapes: dict[str, Shape] = {}
        self._claims: dict[str, Traits] = {}
        self._evident: set[str] = set()
        self._with_usable_new: set[str] = set()
        self._prepared: set[str] = set()
        self._forced: set[str] = set()
        self._waiting: dict[Tag, None] = {}
        self._holds: dict[_Need, bool] = {_IMPOSSIBLE: False}
        self._compiled: dict[tuple[Operation, str], bool] = {}

    def force(self, tag: Tag) -> bool:
        """Asks for an instance to be instantiated. True while the answer is pending."""
        if tag.failure or tag.is_complete() or not tag.cursor.pattern() or not tag.name.unchecked:
            return False
        if tag.key in self._forced:
            return True

        def instantiated(type_: CType) -> None:
            tag.move_to(type_.declaration().definition() or tag.cursor)
            tag.failure = "" if tag.is_complete() else "it is not valid"

        def failed(message: str) -> None:
            tag.failure = message

        self._forced.add(tag.key)
        self._probes.ask_complete(tag.name.unchecked, instantiated, failed)
        self._ask_claims(tag)
        return True

    def _ask_claims(self, tag: Tag) -> None:
        def answered(claims: Traits, has_usable_new: bool) -> None:
            self._claims[tag.key] = claims
            if has_usable_new:
                self._with_usable_new.add(tag.key)

        if tag.name.unchecked:
            self._probes.ask_traits(tag.name.unchecked, answered)

    def prepare(self, tags: Iterable[Tag]) -> None:
        """Finds, or asks for, the claims of these classes and their parts. Call it again after each probe."""
        stack = [(tag, False) for tag in (*self._waiting, *tags)]
        self._waiting = {}
        while stack:
            tag, parts_done = stack.pop()
            if parts_done:
                self._find_claims(tag)
            elif tag.key not in self._prepared:
                if not standard.known_traits(tag) and self.force(tag):
                    self._waiting[tag] = None
                else:
                    self._prepared.add(tag.key)
                    stack.append((tag, True))
                    stack += ((self._types.tags[key], False) for key in self._part_keys(tag))

    def _part_keys(self, tag: Tag) -> list[str]:
        parts: list[Type] = []
        if tag.scope.standard:
            parts = standard.elements(tag)
        elif tag.is_complete():
            shape = self._shapes[tag.key] = read_shape(tag, self._types)
            parts = shape.parts()
            # Arguments can nest without end, so only those that clang has met already are followed.
            parts += (a for a in tag.arguments if isinstance(a, RecordType) and self._types.tags[a.key].is_complete())
        return [part.key for part in map(innermost, parts) if isinstance(part, RecordType)]

    def _find_claims(self, tag: Tag) -> None:
        shape = self._shapes.get(tag.key)
        if shape:
            bases = (self._shapes.get(base.key) for base in shape.bases if isinstance(base, RecordType))
            shape.allocators.update(*(base.allocators for base in bases if base))
        claims = evident_traits(tag, shape, self._as_part) if shape else standard.known_traits(tag)
        if claims:
            self._claims[tag.key] = claims
            self._evident.add(tag.key)
        elif tag.is_complete() and tag.key not in self._forced:
            self._ask_claims(tag)

    def _as_part(self, key: str) -> Traits | None:
        if key not in self._evident:
            return None
        claims = self._claims[key]
        shape = self._shapes.get(key)
        # An interface that declares no more than a destructor restricts nothing, though it cannot be made itself.
        is_interface = bool(shape and not shape.has_constructors and shape.specials.keys() <= {Operation.DESTROY})
        return claims if is_regular(claims) or (claims.abstract and claims.destructible and is_interface) else None

    def settle(self, failing: Callable[[Sequence[str]], dict[str, str]]) -> None:
        """Compiles the special members of those template instances whose arguments put them in doubt."""
        checks = {}
        for key, shape in self._shapes.items():
            tag = self._types.tags[key]
            if tag.name.spelling and tag.is_instantiated():
                for operation, check in _CHECKS.items():
                    special = shape.specials.get(operation)
                    claimed = getattr(self._claims.get(key), operation.value, False)
                    is_new = (operation, key) not in self._compiled
                    doubtful = is_new and claimed and special and not special.defaulted
                    if doubtful and not self._check((operation, key, False)):
                        checks[check.format(tag.name.spelling)] = operation, key
        failures = failing(list(checks))
        self._compiled |= {subject: check not in failures for check, subject in checks.items()}
        self._holds = {need: holds for need, holds in self._holds.items() if holds or need == _IMPOSSIBLE}

    def traits(self, tag: Tag) -> Traits:
        claims = self._claims.get(tag.key)
        if claims is None or tag.failure:
            return Traits()
        real = {operation.value: self._check((operation, tag.key, True)) for operation in _CHECKS}
        for operation in (Operation.COPY, Operation.MOVE):
            real[operation.value] &= real[Operation.DESTROY.value]
        allocators = self._shapes[tag.key].allocators if tag.key in self._shapes else None
        if allocators:
            allocates = "operator new" not in allocators or tag.key in self._with_usable_new
            real["heap_allocatable"] = allocates and claims.heap_allocatable
        else:
            real["heap_allocatable"] = True
        return replace(claims, size=max(tag.type().size(), 0), **real)

    def _check(self, root: _Need) -> bool:
        """A need holds unless it leads to one that fails, so a class may hold a vector of itself."""
        seen, stack = {root}, [root]
        while stack:
            need = stack.pop()
            known = self._holds.get(need)
            if known is False:
                self._holds[root] = False
                return False
            if known is None:
                fresh = set(self._needs(*need)) - seen
                seen |= fresh
                stack += fresh
        self._holds.update(dict.fromkeys(seen, True))
        return True

    def _needs(self, operation: Operation, key: str, from_outside: bool) -> Iterator[_Need]:
        tag = self._types.tags[key]
        claims = self._claims.get(key)
        shape = self._shapes.get(key)
        if from_outside:
            yield (operation, key, False) if getattr(claims, operation.value, False) else _IMPOSSIBLE
        elif claims and claims.trivially_copyable and operation is not Operation.MAKE:
            return
        elif tag.scope.standard:
            for inner, element in standard.needs(tag, operation):
                yield from _needs_of(inner, element, True)
        elif shape:
            yield from self._needs_of_body(operation, tag, shape)
        else:
            yield _IMPOSSIBLE

    def _needs_of_body(self, operation: Operation, tag: Tag, shape: Shape) -> Iterator[_Need]:
        special = shape.specials.get(operation)
        if operation is Operation.MOVE and shape.moves_by_copy():
            yield Operation.COPY, tag.key, False
        elif not special or special.defaulted:
            for part in shape.parts():
                copies = operation is Operation.MOVE and part.const
                yield from _needs_of(Operation.COPY if copies else operation, part, False)
                if operation is not Operation.ASSIGN:  # a constructor that throws destroys what it has made
                    yield from _needs_of(Operation.DESTROY, part, False)
        elif (compiled := self._compiled.get((operation, tag.key))) is not None:
            yield from () if compiled else (_IMPOSSIBLE,)
        elif special.inline or tag.is_instantiated():
            if operation is Operation.DESTROY:
                for part in shape.parts():
                    yield from _needs_of(operation, part, False)
            # A template's own copy may do anything with its arguments, such as default-construct them.
            assumed = (operation,) if operation in (Operation.MAKE, Operation.DESTROY) else tuple(_CHECKS)
            for argument in self._template_arguments(tag):
                for each in assumed:
                    yield from _needs_of(each, argument, True)

    def _template_arguments(self, tag: Tag) -> Iterator[Type]:
        """Its own, and those of the instances around it."""
        while tag.is_instantiated():
            yield from (argument for argument in tag.arguments if isinstance(argument, Type))
            if not tag.scope.parent:
                return
            tag = self._types.tags[tag.scope.parent]


def _needs_of(operation: Operation, type_: Type, from_outside: bool) -> Iterator[_Need]:
    type_ = innermost(type_)
    if from_outside and operation is Operation.ASSIGN and type_.const:
        yield _IMPOSSIBLE
    elif isinstance(type_, RecordType):
        yield operation, type_.key, from_outside

"""Instantiates function templates, wherever the compiler accepts the call and the body."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice, product
from os.path import basename

from genbindings.errors import Diagnostic
from genbindings.model.declarations import Function, FunctionKind, Record
from genbindings.model.naming import describe
from genbindings.model.type_queries import C_STRING, lua_shape, referent_of
from genbindings.model.wishes import Wishes
from genbindings.parse.compiler import Compiler
from genbindings.parse.cursors import Cursor, Kind
from genbindings.parse.entities import Entities, with_distinct_parameters
from genbindings.parse.instance_bodies import Body, read_instance_bodies
from genbindings.parse.instances import values_of
from genbindings.parse.native import clang
from genbindings.parse.probes import Probes
from genbindings.parse.trials import Trial, Trials
from genbindings.parse.unit import file_name

_TRIALS_PER_INSTANCE = 8
_MOST_PER_COMPONENT = 8
_FROM_THE_TEMPLATE = (
    "component",
    "parent",
    "callee",
    "hidden_friend",
    "access",
    "location",
    "counts",
    "comment",
    "annotations",
)


def _origin(template: Cursor) -> tuple[str, int, int]:
    """The same in every translation unit, and for a member template of every instance."""
    while template.pattern():
        template = template.pattern()
    file, line, column = clang.getCanonicalCursor(template).position()
    return basename(file_name(file)), line, column


def _distinct(trials: Iterator[Trial]) -> Iterator[Trial]:
    seen: set[Trial] = set()
    for trial in trials:
        if trial not in seen:
            seen.add(trial)
            yield trial


@dataclass(frozen=True)
class _Candidate:
    """A call that resolves. Most have no valid body, so their signatures are read last."""

    template: Function
    trial: Trial
    call: str
    cursor: Cursor

    @property
    def by_text(self) -> bool:
        """The way from a string of any length may lead through another constructor, even an explicit one."""
        return bool(self.trial.texts) and self.template.kind is FunctionKind.CONSTRUCTOR


class Deduction:
    def __init__(self, compiler: Compiler, entities: Entities, probes: Probes, records: Mapping[str, Record]) -> None:
        self._compiler = compiler
        self._entities = entities
        self._probes = probes
        self._records = records
        self._found: dict[tuple[str, int], _Candidate] = {}  # by the template's key and the instance's identity
        self._unfinished: set[str] = set()
        self.warnings: list[Diagnostic] = []

    def instances(self, wishes: Wishes, declared: Sequence[Function]) -> list[Function]:
        """`declared` are the free functions that the module has without these."""
        self._find(wishes)
        bodies = read_instance_bodies(self._compiler, [one.call for one in self._found.values()])
        overloads = _Overloads([*declared, *(one for record in self._records.values() for one in record.functions)])
        kept: dict[str, list[Function]] = {}
        for candidate, body in zip(self._found.values(), bodies, strict=True):
            if Body.UNUSABLE in body:
                continue
            instances = kept.setdefault(candidate.template.key, [])
            if len(instances) >= wishes.limit and not candidate.template.component:
                self._unfinished.add(candidate.template.key)
            elif overloads.admit(instance := self._read(candidate, body), body):
                instances.append(instance)
        for template in wishes.templates:
            if template.key in self._unfinished and kept.get(template.key):
                self._warn(template, wishes.limit, len(kept[template.key]))
        return [one for instances in kept.values() for one in instances]

    def _warn(self, template: Function, limit: int, count: int) -> None:
        message = f"{describe(template)} is bound for {count} sets of types; max_instances = {limit} stopped the search"
        remedy = "raise max_instances, name the instances under templates, or list it under skip"
        self.warnings.append(Diagnostic(str(template.location), message, remedy))

    def _find(self, wishes: Wishes) -> None:
        trials, cursors = Trials(wishes, self._records, self._entities.types), self._entities.templates
        for template in wishes.templates:
            self._ask(template, trials.of(template, cursors[template.key]), wishes.limit)
        for template, record in product(wishes.component_templates, wishes.components):
            given = replace(template, callee=f"{template.callee}<{record.spelling}>", component=record.as_type())
            self._ask(given, trials.of_component(template, cursors[template.key], record), _MOST_PER_COMPONENT)
        self._probes.run()

    def _ask(self, template: Function, trials: Iterator[Trial], limit: int) -> None:
        callee, origin = template.callee, _origin(self._entities.templates[template.key])
        if template.has_self:
            receiver = f"{'const ' * template.const}{self._records[template.parent].spelling}&"
            callee = f"{values_of([receiver])}.{callee}"

        def add(trial: Trial, call: str, cursor: Cursor) -> None:
            candidate, pattern = _Candidate(template, trial, call, cursor), cursor.pattern()
            if candidate.by_text or (pattern.kind == Kind.FUNCTION_TEMPLATE and _origin(pattern) == origin):
                self._found.setdefault((template.key, cursor.identity()), candidate)

        trials = _distinct(trials)
        for trial in islice(trials, limit * _TRIALS_PER_INSTANCE):
            if template.callee and all(trial.arguments):
                call = f"{callee}({values_of(trial.arguments)})"
                self._probes.ask_callee(call, partial(add, trial, call))
        if next(trials, None):
            self._unfinished.add(template.key)

    def _read(self, candidate: _Candidate, body: Body) -> Function:
        template, trial, cursor = candidate.template, candidate.trial, candidate.cursor
        function = self._entities.function(cursor, self._entities.types.scope(cursor.parent()))
        if candidate.by_text:
            parameters = function.parameters[: len(trial.arguments)]
            texts = (replace(one, type=C_STRING) if i in trial.texts else one for i, one in enumerate(parameters))
            function = replace(function, parameters=tuple(texts), symbol="", explicit=template.explicit)
        shared = {name: getattr(template, name) for name in _FROM_THE_TEMPLATE}
        return replace(
            with_distinct_parameters(function),
            deduced_from=template.key,
            may_copy=Body.COPIES in body,
            takes_bytes=Body.BYTES in body,
            **shared,
        )


class _Overloads:
    """Lets an instance in only if a script could not reach an earlier overload with the same values."""

    def __init__(self, declared: Sequence[Function]) -> None:
        self._declared: dict[object, list[Function]] = {}
        for function in declared:
            if not function.is_template:
                self._declared.setdefault(self._group(function), []).append(function)
        self._taken: set[object] = set()

    @staticmethod
    def _group(function: Function) -> object:
        name = "" if function.kind is FunctionKind.CONSTRUCTOR else function.instance_name or function.name
        return function.parent or function.namespaces, name, function.component

    def admit(self, instance: Function, body: Body) -> bool:
        shape = tuple(lua_shape(one.type) for one in instance.parameters)
        as_floats = tuple(lua_shape(one.type, as_float=True) for one in instance.parameters)
        group, first = self._group(instance), [referent_of(one.type).spelling for one in instance.parameters[:1]]
        if instance.kind is FunctionKind.CONSTRUCTOR and len(shape) == 1 and first == [instance.callee]:
            return False  # a copy
        if any(_covers(one, shape, as_floats) for one in self._declared.get(group, ())):
            return False
        # As in Lua, `half(3)` is 1.5, and `ratio(1, 0)` does not trap.
        yields = Body.FRACTIONS in body and (group, instance.const, as_floats) in self._taken
        if yields or (group, instance.const, shape) in self._taken:
            return False
        self._taken.add((group, instance.const, shape))
        return True


def _covers(declared: Function, shape: tuple[str, ...], as_floats: tuple[str, ...]) -> bool:
    parameters = declared.parameters
    if not sum(not one.has_default for one in parameters) <= len(shape) <= len(parameters):
        return False
    return all(lua_shape(one.type) in fitting for one, *fitting in zip(parameters, shape, as_floats, strict=False))
